/* What all kernels share. kernels.py says how Python calls them, and setup.py how they are built. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define PI 3.14159265358979323846
#define MIN(a, b) ((b) < (a) ? (b) : (a))
#define MAX(a, b) ((b) > (a) ? (b) : (a))
#define CLAMP(value, low, high) MIN(high, MAX(low, value))

typedef int64_t Int;
typedef uint8_t Byte;

/* The first fields of a NumPy array, which its C interface fixes. Every array that a kernel gets is contiguous. */
typedef const struct {
    char python_header[PYTHON_HEADER];
    void *data;
    int dimensions;
    intptr_t *shape;
} *Array;

/* A place or a direction in the plane. It is laid out as a row of x and y is, and as a complex number is. */
typedef struct {
    double x, y;
} Point;

static inline Point plus(Point a, Point b) { return (Point){a.x + b.x, a.y + b.y}; }
static inline Point minus(Point a, Point b) { return (Point){a.x - b.x, a.y - b.y}; }
static inline Point scaled(Point a, double factor) { return (Point){a.x * factor, a.y * factor}; }
static inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
static inline double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
static inline double length_of(Point a) { return sqrt(dot(a, a)); }
static inline double turn_between(Point from, Point to) { return atan2(cross(from, to), dot(from, to)); }
static inline double squared(double value) { return value * value; }

/* The place of an index in a ring of `count` items, if it is less than one turn outside. */
static inline Int wrapped(Int index, Int count) { return index + count * ((index < 0) - (index >= count)); }

/* The squared distance of an offset from the point that lies a share of the way along a step, or from its nearer end.
 */
static inline double squared_distance(Point offset, Point step, double share) {
    Point rest = minus(offset, scaled(step, CLAMP(share, 0.0, 1.0)));
    return dot(rest, rest);
}

/* Working memory, which the caller frees. None is larger than a few times an array that Python already holds. */
static inline void *allocate(Int count, size_t size) {
    void *memory = malloc((count + 1) * size);
    if (!memory) abort();
    return memory;
}
