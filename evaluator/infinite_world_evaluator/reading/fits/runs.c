#include "runs.h"

enum { LONGEST = 40 }; /* points in a run of the first split; it bounds the cost, and merging undoes the cuts */

/* Write points evenly along a closed curve, lightly smoothed. Further columns are carried along. */
void resample_curve(Array points, Array even) {
    Int total = points->shape[0], columns = points->shape[1], count = even->shape[0];
    const double *rough = points->data;
    double *along = allocate((total + 1) * (columns + 1), sizeof *along), *smooth = along + total + 1,
           *out = even->data;
    for (Int index = 0; index <= total; index++) {
        Int here = wrapped(index, total), before = wrapped(here - 1, total), after = wrapped(here + 1, total);
        double *row = smooth + index * columns;
        for (Int c = 0; c < columns; c++)
            row[c] = (rough[before * columns + c] + rough[after * columns + c] + 2 * rough[here * columns + c]) / 4;
        along[index] = index ? along[index - 1] + length_of(minus(*(Point *)row, *(Point *)(row - columns))) + 1e-9 : 0;
    }
    for (Int sample = 0, index = 0; sample < count; sample++) {
        double place = sample * along[total] / count;
        while (along[index + 1] < place) index++;
        double share = (place - along[index]) / (along[index + 1] - along[index]), *row = smooth + index * columns;
        for (Int c = 0; c < columns; c++) *out++ = row[c] * (1 - share) + row[columns + c] * share;
    }
    free(along);
}

/* Write the sums of the points' moments before each index, twice round. */
void sum_moments(Array points, Array sums) {
    Moments *out = sums->data, sum = out[0] = (Moments){0};
    for (Int index = 0, total = points->shape[0]; index < 2 * total; index++) {
        Point it = ((Point *)points->data)[wrapped(index, total)];
        sum.x += it.x, sum.y += it.y, sum.xx += it.x * it.x, sum.xy += it.x * it.y, sum.yy += it.y * it.y;
        out[index + 1] = sum;
    }
}

/* Return the mean of a run's points, and their scatter about it. */
static inline Moments scatter_of(Curve curve, Int start, Int stop) {
    Moments a = curve.sums[start], b = curve.sums[stop];
    double share = 1.0 / (stop - start), x = b.x - a.x, y = b.y - a.y;
    double xx = b.xx - a.xx - x * x * share, xy = b.xy - a.xy - x * y * share, yy = b.yy - a.yy - y * y * share;
    return (Moments){x * share, y * share, xx, xy, yy};
}

static inline double spread_of(Moments m) { return sqrt(squared(m.xx - m.yy) / 4 + m.xy * m.xy); }

/* Return the squared distances of a run's points from their best line. */
static inline double cost_of(Curve curve, Int start, Int stop) {
    Moments m = scatter_of(curve, start, stop);
    double cost = (m.xx + m.yy) / 2 - spread_of(m);
    return MAX(0.0, cost);
}

/* Return how many points lie in some runs, from the given one on. */
static inline Int span_of(Curve curve, const int32_t *starts, Int count, Int run, Int runs) {
    return wrapped(starts[wrapped(run + runs, count)] - starts[run] - 1, curve.total) + 1;
}

typedef struct {
    Int place;
    double cost;
} Cut;

/* Return where to cut some points into two runs. It is looked for coarsely, and then finely. */
static Cut halve(Curve curve, Int start, Int size) {
    Int stride = MAX(1, (Int)sqrt(size / 3.0)), low = 2, high = size - 2;
    Cut best = {size / 2, INFINITY};
    for (int pass = 0; pass < (stride > 1 ? 2 : 1); pass++) {
        Int step = pass ? 1 : stride;
        for (Int trial = low; trial <= high; trial += step) {
            double cost = cost_of(curve, start, start + trial) + cost_of(curve, start + trial, start + size);
            if (cost < best.cost) best = (Cut){trial, cost};
        }
        low = MAX(2, best.place - stride + 1), high = MIN(size - 2, best.place + stride - 1);
    }
    return best;
}

/* Move the start of a run to where it and the run before it fit best. */
static void settle(Curve curve, int32_t *starts, Int count, Int run) {
    Int before = wrapped(run - 1, count), size = span_of(curve, starts, count, before, 2);
    starts[run] = (starts[before] + halve(curve, starts[before], size).place) % curve.total;
}

/* Write the starts of the cheapest runs all the way round, from the sharpest corner on, and return how many. */
Int split_finely(Array points, Array sums, double penalty, Array run_starts) {
    Curve curve = curve_of(points, sums);
    Int total = curve.total, first = 0, count = 0, *last = allocate(total + 1, sizeof *last);
    double sharpest = 0, *best = allocate(total + 1, sizeof *best);
    for (Int start = 0; start < total; start++) {
        double cost = cost_of(curve, start, start + 7);
        if (cost > sharpest) first = (start + 3) % total, sharpest = cost;
    }
    best[0] = 0;
    for (Int stop = 1; stop <= total; stop++) {
        best[stop] = INFINITY, last[stop] = 0;
        for (Int size = 2, most = MIN(stop, MIN(LONGEST, total / 4)); size <= most; size++) {
            double cost = cost_of(curve, first + stop - size, first + stop), whole = best[stop - size] + cost + penalty;
            if (cost > 3 * penalty) break; /* splitting this run would pay, and so for any longer one */
            if (whole < best[stop]) best[stop] = whole, last[stop] = size;
        }
        if (!last[stop]) last[stop] = MIN(stop, 3), best[stop] = stop == 1 ? INFINITY : 1e9;
    }
    int32_t *starts = run_starts->data;
    for (Int stop = total; stop > 0; stop -= last[stop]) count++;
    for (Int stop = total, run = count; run > 0;) stop -= last[stop], starts[--run] = (first + stop) % total;
    settle(curve, starts, count, 0);
    free(best), free(last);
    return count;
}

/* Merge runs down to three. Row k of the table gets the starts of k runs, and its last row has them to begin with. */
void merge_runs(Array points, Array sums, Array table) {
    Curve curve = curve_of(points, sums);
    Int width = table->shape[1], stale = width, changed = 0;
    Cut *cuts = allocate(width, sizeof *cuts); /* of each three runs into two, with the cost that this adds */
    for (Int count = width; count > 3;) {
        int32_t *starts = (int32_t *)table->data + count * width;
        for (Int step = 0; step < MIN(stale, count); step++) {
            Int run = wrapped(changed + step, count);
            cuts[run] = halve(curve, starts[run], span_of(curve, starts, count, run, 3));
            for (Int offset = 0; offset < 3; offset++) {
                Int part = wrapped(run + offset, count);
                cuts[run].cost -= cost_of(curve, starts[part], starts[part] + span_of(curve, starts, count, part, 1));
            }
        }
        Int cheapest = 0;
        for (Int run = 0; run < count; run++)
            if (cuts[run].cost < cuts[cheapest].cost) cheapest = run;
        Int moved = wrapped(cheapest + 1, count), gone = wrapped(cheapest + 2, count);
        int32_t *fewer = starts - width, middle = (starts[cheapest] + cuts[cheapest].place) % curve.total;
        for (Int run = 0; run < count; run++)
            if (run != gone) fewer[run - (run > gone)] = run == moved ? middle : starts[run];
        memmove(cuts + gone, cuts + gone + 1, (--count - gone) * sizeof *cuts);
        cheapest -= gone < cheapest;
        settle(curve, fewer, count, cheapest);
        settle(curve, fewer, count, wrapped(cheapest + 2, count));
        settle(curve, fewer, count, wrapped(cheapest + 1, count));
        stale = 6, changed = cheapest - 3;
    }
    free(cuts);
}

/* Return a side that has only its centre, its heading and the variance across that. */
static Side line_through(Curve curve, Int start, Int stop) {
    Moments m = scatter_of(curve, start, stop);
    double largest = (m.xx + m.yy) / 2 + spread_of(m);
    Point axis = m.xx >= m.yy ? (Point){largest - m.yy, m.xy} : (Point){m.xy, largest - m.xx};
    double ahead = dot(minus(point_at(curve, stop - 1), point_at(curve, start)), axis);
    double variance = MAX(0.0, m.xx + m.yy - largest) / MAX(1, stop - start - 2);
    Point heading = scaled(axis, copysign(1 / (length_of(axis) + 1e-12), ahead));
    return (Side){.centre = {m.x, m.y}, .heading = heading, .middle_variance = variance};
}

/* Fit a side to each run. `trim` is the share of each end that belongs to the corner. */
void fit_runs(Curve curve, const int32_t *starts, Int count, double trim, Side *sides) {
    for (Int run = 0; run < count; run++) {
        Int start = starts[run], size = span_of(curve, starts, count, run, 1), skip = size > 4 ? trim * size + 0.5 : 0;
        Int first = start + skip, stop = start + size - skip, half = (size - 2 * skip + 1) / 2;
        Side side = line_through(curve, first, stop);
        double chord = dot(minus(point_at(curve, start + size - 1), point_at(curve, start)), side.heading);
        side.points = size, side.length = MAX(1e-3, chord) * size / MAX(1, size - 1);
        side.variance = cost_of(curve, start, start + size) / MAX(1, size - 2);
        if (half > 1) {
            Side early = line_through(curve, first, first + half), late = line_through(curve, stop - half, stop);
            side.bow = turn_between(early.heading, late.heading) * size / (stop - first - half);
        }
        sides[run] = side;
    }
    for (Int run = 0; run < count; run++) {
        Side *before = &sides[wrapped(run - 1, count)], *side = &sides[run];
        double sine = cross(before->heading, side->heading), both = side->length + before->length;
        double along = cross(minus(side->centre, before->centre), side->heading) / (sine + 1e-12);
        Point joint = scaled(plus(point_at(curve, starts[run] - 1), point_at(curve, starts[run])), 0.5);
        Point corner = plus(before->centre, scaled(before->heading, along));
        double overhang = length_of(minus(corner, joint));
        side->turn = turn_between(before->heading, side->heading);
        side->overhang = MIN(overhang, both), side->corner = overhang < both ? corner : joint;
    }
}

void fit_sides(Array points, Array sums, Array starts, double trim, Array sides) {
    fit_runs(curve_of(points, sums), starts->data, starts->shape[0], trim, sides->data);
}

/* Write the places at which each side meets the one before, once all are moved `outward`. */
void move_corners(Array fitted, double outward, Array vertices) {
    const Side *sides = fitted->data;
    for (Int run = 0, count = fitted->shape[0]; run < count; run++) {
        Point sum = plus(sides[wrapped(run - 1, count)].heading, sides[run].heading);
        double divisor = 1.001 + cos(sides[run].turn);
        Point mitre = {sum.y / divisor, -sum.x / divisor};
        ((Point *)vertices->data)[run] = plus(sides[run].corner, scaled(mitre, outward));
    }
}
