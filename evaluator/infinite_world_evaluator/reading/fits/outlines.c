#include "kernels.h"

typedef struct {
    double stray, bluntness;
} Departures;

/* Return how far a ring's outer edge strays from a polygon, and how far short of a bevel it stops at a corner. */
Departures ring_departures(Array edge, Array vertices, Array turns, double stroke) {
    const Point *points = edge->data, *corners = vertices->data;
    Int total = edge->shape[0], count = vertices->shape[0];
    double stray = 0, bluntness = 0;
    for (Int index = 0; index < total; index += 1 + total / 1000) {
        double nearest = INFINITY;
        for (Int side = 0; side < count; side++) {
            Point start = corners[wrapped(side - 1, count)];
            Point local = minus(points[index], start), step = minus(corners[side], start);
            double distance = squared_distance(local, step, dot(local, step) / (dot(step, step) + 1e-12));
            nearest = MIN(nearest, distance);
        }
        stray = MAX(stray, nearest);
    }
    for (Int corner = 0; corner < count; corner++) {
        double turn = ((double *)turns->data)[corner], nearest = INFINITY, cosine = cos(turn / 2);
        if (turn <= 0) continue;
        for (Int index = 0; index < total; index++) {
            Point offset = minus(points[index], corners[corner]);
            nearest = MIN(nearest, dot(offset, offset));
        }
        bluntness = MAX(bluntness, sqrt(nearest) - stroke / 2 * (1 / cosine - cosine));
    }
    return (Departures){sqrt(stray), bluntness};
}
