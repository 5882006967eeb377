#include "kernels.h"

typedef struct {
    double signed_area, length, size, points;
} Measures;

static Measures measure(const Point *points, Int count) {
    double area = 0, length = 0;
    Point low = points[0], high = points[0], last = points[count - 1];
    for (Int index = 0; index < count; last = points[index++]) {
        Point here = points[index];
        area += cross(last, here) / 2, length += length_of(minus(here, last));
        low = (Point){MIN(low.x, here.x), MIN(low.y, here.y)}, high = (Point){MAX(high.x, here.x), MAX(high.y, here.y)};
    }
    return (Measures){area, length, MAX(high.x - low.x, high.y - low.y), count};
}

/* Return how many points the contours of a field have. Its margin is not positive. */
Int count_crossings(Array field) {
    const float *value = field->data;
    Int width = field->shape[1], crossings = 0;
    for (Int y = 0; y < field->shape[0] - 1; y++, value += width) {
        int in_row = 0;
        for (Int x = 0; x < width - 1; x++)
            in_row += ((value[x] > 0) != (value[x + 1] > 0)) + ((value[x] > 0) != (value[x + width] > 0));
        crossings += in_row;
    }
    return crossings;
}

/* Trace contours by marching squares, until `measures` is full, and return how many there are.

   Diagonal neighbours are joined, so that a one-pixel line holds together. */
Int trace_contours(Array field, Array points, Array measures) {
    const float *value = field->data;
    Int height = field->shape[0], width = field->shape[1], count = 0;
    Byte *seen = memset(allocate(height * width, 1), 0, height * width);
    Point *next = points->data;
    for (Int start = width; start < (height - 1) * width && count < measures->shape[0]; start++) {
        if (value[start] <= 0 || value[start - 1] > 0 || seen[start]) continue;
        Point *first = next;
        Int x = start % width, y = start / width, dx = -1, dy = 0; /* an ink pixel, and the step to the background */
        for (Int at = start; !(dx == -1 && seen[at]); at = y * width + x) {
            seen[at] |= dx == -1;
            Int ahead_x = -dy, ahead_y = dx, outside = dy * width + dx, ahead = ahead_y * width + ahead_x;
            double share = value[at] / (value[at] - value[at + outside]);
            *next++ = (Point){x + share * dx, y + share * dy};
            if (value[at + ahead + outside] > 0) x += ahead_x + dx, y += ahead_y + dy, dx = -ahead_x, dy = -ahead_y;
            else if (value[at + ahead] > 0) x += ahead_x, y += ahead_y;
            else dx = ahead_x, dy = ahead_y;
        }
        ((Measures *)measures->data)[count++] = measure(first, next - first);
    }
    free(seen);
    return count;
}
