#include "kernels.h"

enum { MOST_SLICES = 32 };

typedef struct {
    double mean, slope, squared_residual;
} Trend;

static Trend trend_of(const double *values, int count) {
    double total = 0, moment = 0, squares = 0;
    for (int index = 0; index < count; index++) {
        total += values[index], squares += squared(values[index]);
        moment += values[index] * (index - (count - 1) / 2.0);
    }
    double slope = moment / (count * (count * count - 1) / 12.0);
    return (Trend){total / count, slope, MAX(0.0, squares - total * total / count - slope * moment)};
}

typedef struct {
    Point start, end;      /* of its centre line */
    double width, breadth; /* the mean, and the whole */
    double bow, swelling;  /* the ranges of its centre line and of its width */
    double folding;        /* its travel along the axis, over its length */
    double bend, bend_fit; /* the angle of the best two legs, and their residual over that of one */
} Profile;

/* Slice a mark across its long axis, and measure it as a stroke. */
Profile stroke_profile(Array contour) {
    const Point *points = contour->data;
    Int total = contour->shape[0];
    Point centre = {0, 0}, low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    double xx = 0, xy = 0, yy = 0, area = 0, travel = 0;
    for (Int index = 0; index < total; index++)
        centre.x += points[index].x / total, centre.y += points[index].y / total;
    for (Int index = 0; index < total; index++) {
        Point it = minus(points[index], centre);
        xx += it.x * it.x, xy += it.x * it.y, yy += it.y * it.y;
    }
    double angle = atan2(2 * xy, xx - yy) / 2;
    Point axis = {cos(angle), sin(angle)}, normal = {-axis.y, axis.x};
    Point *ring = allocate(total + 1, sizeof *ring), *local = ring + 1; /* x runs along the axis, and y across it */
    for (Int index = 0; index < total; index++) {
        Point offset = minus(points[index], centre),
              it = local[index] = (Point){dot(offset, axis), cross(axis, offset)};
        low = (Point){MIN(low.x, it.x), MIN(low.y, it.y)}, high = (Point){MAX(high.x, it.x), MAX(high.y, it.y)};
    }
    local[-1] = local[total - 1];
    for (Point *it = local; it < local + total; it++)
        area -= (it->x - it[-1].x) * (it->y + it[-1].y) / 2, travel += fabs(it->x - it[-1].x);
    double length = high.x - low.x, width = area / length, cap = MIN(0.6 * width + 0.5, length / 4);
    int slices = CLAMP((length - 2 * cap) / 2.5, 3, MOST_SLICES);
    double pitch = (length - 2 * cap) / slices, travels[MOST_SLICES][2] = {{0}}, moments[MOST_SLICES][2] = {{0}};
    for (Point *it = local; it < local + total; it++) { /* the two edges of the stroke run opposite ways */
        double step = it->x - it[-1].x, place = ((it->x + it[-1].x) / 2 - low.x - cap) / pitch;
        if (!(0 <= place && place < slices)) continue;
        travels[(int)place][step <= 0] += fabs(step);
        moments[(int)place][step <= 0] += fabs(step) * (it->y + it[-1].y) / 2;
    }
    free(ring);
    double middle[MOST_SLICES], thinnest = INFINITY, thickest = 0, before = 0, lowest = 0, highest = 0;
    for (int at = 0; at < slices; at++) {
        double one = moments[at][0] / MAX(travels[at][0], 1e-9), other = moments[at][1] / MAX(travels[at][1], 1e-9);
        middle[at] = (one + other) / 2, thinnest = MIN(thinnest, other - one);
        thickest = MAX(thickest, MIN(before, other - one)), before = other - one; /* one thick slice is a speck */
    }
    Trend line = trend_of(middle, slices);
    for (int at = 0; at < slices; at++) {
        double error = middle[at] - line.mean - line.slope * (at - (slices - 1) / 2.0);
        lowest = MIN(lowest, error), highest = MAX(highest, error);
    }
    double bend = 0, bend_fit = 1, rise = line.slope / pitch * length / 2;
    for (int leg = MAX(3, slices / 4), knee = leg; knee <= slices - leg; knee++) {
        Trend first = trend_of(middle, knee), second = trend_of(middle + knee, slices - knee);
        double fit = sqrt((first.squared_residual + second.squared_residual) / MAX(line.squared_residual, 1e-9));
        if (fit < bend_fit) bend = fabs(atan(second.slope / pitch) - atan(first.slope / pitch)), bend_fit = fit;
    }
    Point start = plus(plus(centre, scaled(axis, low.x)), scaled(normal, line.mean - rise));
    Point end = plus(plus(centre, scaled(axis, high.x)), scaled(normal, line.mean + rise));
    double folding = travel / (2 * length);
    return (Profile){start, end, width, high.y - low.y, highest - lowest, thickest - thinnest, folding, bend, bend_fit};
}
