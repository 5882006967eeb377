/* The flaws of a polygon that was fitted to a curve. `tolerances.PolygonCosts` describes each, and gives its price. */
#include "runs.h"

typedef struct {
    double base, turning, crooked, most_crooked, worst_side, stubs, uneven, dull, flat;
    double hand, hand_count, soft, cut_off, unlike, kink, notches, flares;
} Flaws;
/* This is `runs.Scales`, which describes the fields. */
typedef struct {
    double size, noise, floor, wobble, stub, notch, corner, trim;
} Scales;

static inline double excess(double ratio) { return ratio > 1 ? log(ratio) : 0; }

/* The angle at each point between the chords to the points `reach` before it and after it. */
typedef struct {
    double *angles;
    Int reach;
} Bending;

static Bending bending_of(Curve curve, Int reach) {
    Bending bending = {allocate(curve.total, sizeof(double)), reach};
    for (Int index = 0; index < curve.total; index++) bending.angles[index] = NAN;
    return bending;
}

/* Most polygons need few of the angles, so each is measured when it is first asked for. */
static double angle_at(Curve curve, Bending bending, Int index) {
    index = wrapped(index, curve.total);
    if (isnan(bending.angles[index])) {
        Point here = curve.points[index], before = point_at(curve, index - bending.reach);
        bending.angles[index] = turn_between(minus(here, before), minus(point_at(curve, index + bending.reach), here));
    }
    return bending.angles[index];
}

/* Return the greatest angle that the curve makes near a corner, in the direction of the corner's turn. */
static double sharpness_of(Curve curve, Bending bending, Int start, double turn) {
    double sharpest = 0.05;
    for (Int index = start - bending.reach / 2 - 1; index <= start + bending.reach / 2; index++) {
        double angle = angle_at(curve, bending, index) * copysign(1, turn);
        sharpest = MAX(sharpest, angle);
    }
    return sharpest;
}

static Flaws flaws_of(Curve curve, const int32_t *starts, const Side *sides, Int count, Scales s, Bending near,
                      Bending far) {
    double middle = 0, worst = 0, turning = 0, perimeter = 0, overhang = 0;
    for (const Side *side = sides; side < sides + count; side++) {
        middle += side->middle_variance * side->points, turning += fabs(side->turn), perimeter += side->length;
        worst = MAX(worst, side->variance), overhang = MAX(overhang, side->overhang);
    }
    double residual = sqrt(middle / curve.total + squared(s.wobble)), usual = turning / count + 1e-9;
    double hand = fmin(1, excess(residual / s.noise)), maybe_hand = fmin(1, excess(residual / s.noise / 0.6));
    double most_crooked = 0, kink = 0, sharpest = 0, softest = PI, few = MIN(1.0, 6.0 / count);
    Flaws f = {.base = 1, .turning = log(usual * count / (2 * PI)), .hand = hand, .hand_count = hand * log(count)};
    for (Int run = 0; run < count; run++) {
        const Side *before = &sides[wrapped(run - 1, count)], *side = &sides[run],
                   *after = &sides[wrapped(run + 1, count)];
        double turn = fabs(side->turn) + 1e-6, shortness = excess(perimeter / count / 2 / side->length);
        /* An arc of this length and turn rises by length * turn / 8, and leaves 0.298 of that as its residual. */
        double arc = squared(0.298 / 8 * side->length * (turn + fabs(after->turn)) / 2);
        double dullness = (side->bow + before->bow) / copysign(2 * turn, side->turn);
        f.crooked += log((side->middle_variance + squared(s.floor) + squared(s.wobble)) / arc) / (2 * count);
        most_crooked = MAX(most_crooked, (side->variance + squared(s.floor) + squared(s.wobble)) / arc);
        f.stubs += excess((s.stub + s.notch * (side->turn < 0 && after->turn < 0)) / side->length);
        f.stubs += excess(2 * side->overhang / MAX(side->length, before->length)); /* a hairpin has a tip */
        f.uneven += shortness * (usual < 1.4 * s.corner);
        f.dull += CLAMP(dullness, 0.4, 1.5) - 0.4;
        f.flat += excess(MIN(0.4 * usual, 0.7 * s.corner) / turn);
        f.notches += maybe_hand * (side->turn < 0) * few * few * few;
        f.flares += maybe_hand * shortness * (MIN(turn, fabs(after->turn)) < 3 * s.corner);
        if (!hand) continue;
        double sharpness = sharpness_of(curve, far, starts[run], side->turn);
        softest = MIN(softest, sharpness), sharpest = MAX(sharpest, sharpness);
        f.soft += hand * excess(MIN(0.7 * usual, 2 * s.corner) / sharpness_of(curve, near, starts[run], side->turn));
        for (Int offset = near.reach + 1; offset < side->points - near.reach - 1; offset++)
            kink = fmax(kink, fabs(angle_at(curve, near, starts[run] + offset)));
    }
    f.most_crooked = log(most_crooked) / 2, f.worst_side = log(1 + worst / squared(s.noise)) / 2;
    f.cut_off = hand * excess(overhang / s.size / 0.03), f.unlike = hand * excess(MIN(sharpest, PI / 2) / softest);
    f.kink = hand * excess(2.5 * kink / (s.corner + 1e-9));
    return f;
}

/* Write the flaws of the polygon with k + 3 sides into row k, and return how many rows are worth a look. */
Int measure_flaws(Array points, Array sums, Array table, Array scales, Array rows) {
    Curve curve = curve_of(points, sums);
    Scales s = *(Scales *)scales->data;
    Int last = rows->shape[0] + 2;
    Side *sides = allocate(last, sizeof *sides);
    Bending near = bending_of(curve, MAX(3, (curve.total + 25) / 50)),
            far = bending_of(curve, MAX(4, (curve.total + 10) / 20));
    for (Int count = 3; count <= last; count++) {
        const int32_t *starts = (int32_t *)table->data + count * table->shape[1];
        fit_runs(curve, starts, count, s.trim, sides);
        *(Flaws *)((double *)rows->data + (count - 3) * rows->shape[1]) =
            flaws_of(curve, starts, sides, count, s, near, far);
        bool are_straight = true;
        for (Int run = 0; run < count; run++) are_straight &= sides[run].variance <= squared(s.noise);
        if (are_straight) last = MIN(last, count * 3 / 2 + 1); /* many more sides would only trace the pixels */
    }
    free(sides), free(near.angles), free(far.angles);
    return last - 2;
}
