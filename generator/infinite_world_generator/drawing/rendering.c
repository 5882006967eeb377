#include "kernels.h"

static void cover_stroke(Byte *cover, Int size, Point start, Point end, double half_width) {
    Point step = minus(end, start);
    double reach = half_width + 0.5, square = MAX(dot(step, step), 1e-18); /* a stroke of no length is a dot */
    Int top = MIN(start.y, end.y) - reach, bottom = MAX(start.y, end.y) + reach;
    for (Int y = MAX(0, top); y < MIN(size, bottom + 1); y++) {
        double down = y + 0.5 - start.y, left = MIN(0.0, step.x) - reach, right = MAX(0.0, step.x) + reach;
        if (step.y != 0) {
            double crossing = down * step.x / step.y, spread = reach * sqrt(square) / fabs(step.y);
            left = MAX(left, crossing - spread), right = MIN(right, crossing + spread);
        }
        Int first = CLAMP(start.x + left, 0, size), last = CLAMP(start.x + right, -1, size - 1);
        for (Int x = first; x <= last; x++) {
            Point offset = {x + 0.5 - start.x, down};
            double share = reach - sqrt(squared_distance(offset, step, dot(offset, step) / square));
            int ink = 255 * CLAMP(share, 0.0, 1.0) + 0.5;
            cover[y * size + x] = MAX(cover[y * size + x], ink);
        }
    }
}

/* Inside the polygon, what a bare edge covered is what the fill lacks. */
static void cover_inside(Byte *cover, Int size, const Point *vertices, Int count) {
    double *crossings = allocate(count, sizeof *crossings);
    for (Int y = 0; y < size; y++) {
        Int found = 0;
        for (Int index = 0; index < count; index++) {
            Point a = vertices[wrapped(index - 1, count)], b = vertices[index];
            if ((a.y > y + 0.5) == (b.y > y + 0.5)) continue;
            double crossing = a.x + (y + 0.5 - a.y) * (b.x - a.x) / (b.y - a.y);
            Int place = found++;
            for (; place && crossings[place - 1] > crossing; place--) crossings[place] = crossings[place - 1];
            crossings[place] = crossing;
        }
        for (Int pair = 0; pair < found; pair += 2) {
            Int first = ceil(crossings[pair] - 0.5), stop = ceil(crossings[pair + 1] - 0.5);
            for (Int x = MAX(0, first); x < MIN(size, stop); x++) cover[y * size + x] ^= 255;
        }
    }
    free(crossings);
}

/* Write each pixel's share of ink into a square of zeros. */
void cover_paths(Array paths, double stroke, Int is_closed, Int is_filled, Array cover) {
    Int size = cover->shape[0], count = paths->shape[1];
    const Point *first = paths->data, *stop = first + paths->shape[0] * count;
    for (const Point *path = first; path < stop; path += count)
        for (Int index = !is_closed; index < count; index++)
            cover_stroke(cover->data, size, path[wrapped(index - 1, count)], path[index], is_filled ? 0 : stroke / 2);
    for (const Point *path = first; is_filled && path < stop; path += count)
        cover_inside(cover->data, size, path, count);
}
