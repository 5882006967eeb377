/* Each kernel writes a figure's points, and returns its stroke width. layouts.py describes the units. */
#include "kernels.h"

static const double GRID = 64;                      /* steps a pixel */
static const double MARGIN = 2.0;                   /* pixels between ink and the image's edge */
static const double THINNEST = 1.2, THICKEST = 2.6; /* pixels at size 64; strokes grow as the fourth root of the size */
static const double SMALLEST = 0.28, LARGEST = 0.45; /* of a radius, as a share of the size */
static const double LEAST_RADIUS = 0.09;             /* pixels for each squared side of a regular polygon */
static const double SHORTEST = 0.3, LONGEST = 0.8;   /* of a line, as a share of the size */
static const double LINE_GAP = 2.8; /* pixels of ground between lines, growing as strokes do where there is room */
static const double MOST_INK_SHIFT = 1.75; /* the factor by which few lines may be given more ink each, and many less */
static const double UNEVENNESS = 0.3;      /* the most by which the gaps and lengths of one figure's lines differ */
static const double LEAST_TURN = 30 * (PI / 180), MOST_TURN = 150 * (PI / 180); /* in an irregular polygon */
static const double LEAST_SIDE = 8.0;                                           /* pixels */
static const double LEAST_SIDE_SHARE = 0.45;                                    /* of the mean side */
static const double CLEARANCE = 4.5;  /* pixels of ground between a corner and any side but its own */
static const double SIDE_RATIO = 1.6; /* longest side over shortest, from which a polygon is clearly irregular */
static const double TURN_SPREAD = 30 * (PI / 180); /* and the same for its sharpest turn less its flattest */

static double between(double low, double high, double draw) { return low + (high - low) * draw; }
static double stroke_of(double draw, Int size) { return between(THINNEST, THICKEST, draw) * sqrt(sqrt(size / 64.0)); }
static double on_grid(double value) { return rint(value * GRID) / GRID; }
static Point polar(double radius, double angle) { return (Point){radius * cos(angle), radius * sin(angle)}; }

/* Turn points by any angle, and move them to anywhere that they fit. Three draws decide. */
static double place(Point *points, Int count, double stroke, Int size, const double *draws) {
    Point turn = polar(1, 2 * PI * draws[0]), low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (Point *it = points; it < points + count; it++) {
        *it = (Point){it->x * turn.x - it->y * turn.y, it->x * turn.y + it->y * turn.x};
        low = (Point){MIN(low.x, it->x), MIN(low.y, it->y)}, high = (Point){MAX(high.x, it->x), MAX(high.y, it->y)};
    }
    double edge = MARGIN + stroke / 2;
    double x = between(edge - low.x, size - edge - high.x, draws[1]);
    double y = between(edge - low.y, size - edge - high.y, draws[2]);
    for (Point *it = points; it < points + count; it++) *it = (Point){on_grid(it->x + x), on_grid(it->y + y)};
    return on_grid(stroke);
}

double lay_out_lines(Array uniform, Int size, double usual_count, Array points) {
    const double *draws = uniform->data;
    Int count = points->shape[0] / 2;
    double thinnest = stroke_of(0, size), thickest = stroke_of(1, size), room = size - 2 * MARGIN - thickest;
    double most_pitch = 0.8 * room / (count - 1), gap = fmin(LINE_GAP * thinnest / THINNEST, most_pitch / 2);
    thickest = fmin(1.2 * thickest, most_pitch - gap), thinnest = fmin(thinnest, 0.8 * thickest);
    double shortest = SHORTEST * size, longest = LONGEST * size;
    double shift = CLAMP(usual_count / count, 1 / MOST_INK_SHIFT, MOST_INK_SHIFT);
    double ink = shift * between(shortest, longest, draws[0]) * between(thinnest, thickest, draws[1]);
    double length =
        between(CLAMP(ink / thickest, shortest, longest), CLAMP(ink / thinnest, shortest, longest), draws[2]);
    double stroke = CLAMP(ink / length, thinnest, thickest), tightest = stroke + gap;
    length = fmin(length, sqrt(squared(room) - squared(tightest * (count - 1))));
    double widest = fmax(tightest, fmin(0.5 * length, sqrt(squared(room) - squared(length)) / (count - 1)));
    double pitch = between(tightest, widest, draws[3]), across = 0;
    double unevenness = UNEVENNESS * fmax(0, 2 * draws[4] - 1); /* half of the figures are even */
    Point *ends = points->data;
    for (Int line = 0; line < count; line++) {
        double half = length / 2 * (1 - unevenness * draws[8 + 2 * line]);
        ends[2 * line] = (Point){-half, across}, ends[2 * line + 1] = (Point){half, across};
        across += fmax(tightest, pitch * (1 - unevenness * draws[9 + 2 * line]));
    }
    return place(ends, 2 * count, stroke, size, draws + 5);
}

double lay_out_regular(Array uniform, Int size, Array points) {
    const double *draws = uniform->data;
    Point *corners = points->data;
    Int count = points->shape[0];
    double stroke = stroke_of(draws[0], size), largest = fmin(LARGEST * size, (size - stroke) / 2 - MARGIN);
    double radius = between(fmax(SMALLEST * size, LEAST_RADIUS * (count * count)), largest, draws[1]);
    for (Int corner = 0; corner < count; corner++) corners[corner] = polar(radius, 2 * PI * corner / count);
    return place(corners, count, stroke, size, draws + 2);
}

static Point side_after(const Point *corners, Int count, Int corner) {
    return minus(corners[wrapped(corner + 1, count)], corners[wrapped(corner, count)]);
}

static double turn_at(const Point *corners, Int count, Int corner) {
    return turn_between(side_after(corners, count, corner - 1), side_after(corners, count, corner));
}

/* Return a corner that is too flat, too sharp or too near a side, or -1. */
static Int hidden_corner(const Point *corners, Int count, Int start, double least_side, double clearance) {
    for (Int offset = 0; offset < count; offset++) {
        Int corner = wrapped(start - 2 + offset, count);
        double turn = fabs(turn_at(corners, count, corner));
        if (length_of(side_after(corners, count, corner)) < least_side || turn < LEAST_TURN || turn > MOST_TURN)
            return corner;
    }
    for (Int corner = 0; corner < count; corner++)
        for (Int offset = 1; offset < count - 1; offset++) {
            Int other = wrapped(corner + offset, count);
            Point side = side_after(corners, count, other), local = minus(corners[corner], corners[other]);
            if (squared_distance(local, side, dot(local, side) / dot(side, side)) < squared(clearance)) return corner;
        }
    return -1;
}

/* Its sides and angles differ plainly, it winds once, and it is no star: two convex corners stand side by side. */
static bool is_irregular(const Point *corners, Int count) {
    double last = turn_at(corners, count, count - 1), least = last, most = last;
    double shortest = INFINITY, longest = 0, turning = 0;
    Int convex_pairs = 0;
    for (Int corner = 0; corner < count; corner++) {
        double side = length_of(side_after(corners, count, corner)), turn = turn_at(corners, count, corner);
        shortest = MIN(shortest, side), longest = MAX(longest, side), least = MIN(least, turn), most = MAX(most, turn);
        turning += turn, convex_pairs += turn > 0 && last > 0, last = turn;
    }
    bool is_uneven = longest >= SIDE_RATIO * shortest && most - least >= TURN_SPREAD;
    return is_uneven && fabs(turning - 2 * PI) < 1 && convex_pairs >= 2;
}

/* If the draws run out before every corner is plain to see, the stroke width is 0. */
double lay_out_irregular(Array uniform, Int size, Array points) {
    const double *draws = uniform->data;
    Point *corners = points->data;
    Int count = points->shape[0], corner = 0;
    double stroke = stroke_of(draws[0], size);
    double radius = between((SMALLEST + LARGEST) / 2 * size, (size - stroke) / 2 - MARGIN, draws[1]);
    double depth =
        fmin(between(0.2, 0.75, draws[2]), 12.0 / count); /* shallow ones are convex; deep ones make a star */
    double least_side = fmax(LEAST_SIDE, LEAST_SIDE_SHARE * 2 * radius * (1 - depth / 2) * sin(PI / count));
    for (Int step = 0, at = 6; at < uniform->shape[0] - 2; step++, at += 3) {
        corner = step < count ? step : wrapped(corner + (Int)(3 * draws[at]) - 1, count);
        corners[corner] = polar(radius * (1 - depth * draws[at + 2]), 2 * PI * (corner + 0.9 * draws[at + 1]) / count);
        if (step < count - 1) continue;
        corner = hidden_corner(corners, count, corner, least_side, stroke + CLEARANCE);
        if (corner < 0 && is_irregular(corners, count)) return place(corners, count, stroke, size, draws + 3);
        if (corner < 0) corner = step % count;
    }
    return 0;
}
