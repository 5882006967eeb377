/* Runs of points on a closed curve, and the sides that are fitted to them. runs.py describes the method. */
#include "kernels.h"

typedef struct {
    double x, y, xx, xy, yy;
} Moments;
typedef struct {
    const Point *points;
    const Moments *sums;
    Int total;
} Curve;
/* This is `runs.SIDE`, which describes the fields. */
typedef struct {
    Point centre, heading, corner;
    double length, points, variance, middle_variance, bow, turn, overhang;
} Side;

static inline Curve curve_of(Array points, Array sums) { return (Curve){points->data, sums->data, points->shape[0]}; }
static inline Point point_at(Curve curve, Int index) { return curve.points[wrapped(index, curve.total)]; }

void fit_runs(Curve curve, const int32_t *starts, Int count, double trim, Side *sides);
