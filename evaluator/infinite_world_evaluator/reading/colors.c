#include "kernels.h"

enum { BINS = 7, STRENGTHS = 512 }; /* of a direction along each axis, and of a distance from the background */

typedef struct {
    double r, g, b, norm;
} Offset; /* of a colour from the background */
typedef struct {
    double r, g, b, plateau;
} Ray;

static void add(Offset *sum, Offset offset, double weight) {
    sum->r += offset.r * weight, sum->g += offset.g * weight, sum->b += offset.b * weight;
    sum->norm += offset.norm * weight;
}

static Offset offset_of(double r, double g, double b) { return (Offset){r, g, b, sqrt(r * r + g * g + b * b) + 1e-9}; }

/* Return the commonest ink's offset from the background in a box, and the share of it that is at full strength.

   Pixels vote for a direction. Those within the cosine `same` of the winner then refine it. */
Ray commonest_ink(Array rgb, Array levels, Int top, Int bottom, Int left, Int right, Array background, double floor,
                  double same) {
    const double *base = background->data;
    Int stride = 1 + (bottom - top) * (right - left) / 250000, width = levels->shape[1], count = 0, winner = 0;
    Offset *offsets = allocate(((bottom - top) / stride + 1) * (right - left), sizeof *offsets);
    Offset votes[BINS * BINS * BINS] = {{0}};
    int above_half = floor / 2;
    for (Int y = top; y < bottom; y += stride)
        for (Int at = y * width + left; at < y * width + right; at++) {
            const Byte level = ((Byte *)levels->data)[at], *pixel = (Byte *)rgb->data + 3 * at;
            if (level <= above_half) continue;
            Offset it = offsets[count++] = offset_of(pixel[0] - base[0], pixel[1] - base[1], pixel[2] - base[2]);
            if (level <= floor) continue;
            double unit = 3 / it.norm;
            int r = it.r * unit + 3.5, g = it.g * unit + 3.5, b = it.b * unit + 3.5;
            add(&votes[(r * BINS + g) * BINS + b], it, 1 / sqrt(it.norm));
        }
    for (int cell = 0; cell < BINS * BINS * BINS; cell++)
        if (votes[cell].norm > votes[winner].norm) winner = cell;
    Offset sum = votes[winner], unit;
    int strengths[STRENGTHS] = {0};
    for (int round = 0; round < 3; round++) {
        double norm = offset_of(sum.r, sum.g, sum.b).norm;
        unit = (Offset){sum.r / norm, sum.g / norm, sum.b / norm, 1}, sum = (Offset){0};
        for (Int index = 0; index < count; index++) {
            double along = offsets[index].r * unit.r + offsets[index].g * unit.g + offsets[index].b * unit.b;
            if (along <= same * offsets[index].norm) continue;
            if (round < 2) add(&sum, offsets[index], 1);
            else strengths[MIN(STRENGTHS - 1, (int)along)]++;
        }
    }
    free(offsets);
    int peak = STRENGTHS - 1, body = 0, full = 0;
    while (peak > 0 && !strengths[peak]) peak--;
    for (int round = 0; round < 2; round++) { /* the upper quartile of the stroke's pixels, those above half of it */
        body = 0;
        for (int strength = peak / 2; strength < STRENGTHS; strength++) body += strengths[strength];
        peak = STRENGTHS;
        for (int above = 0; peak > 0 && 4 * above < body;) above += strengths[--peak];
    }
    for (int strength = 0.93 * peak; strength < MIN(STRENGTHS, (int)(1.07 * peak) + 1); strength++)
        full += strengths[strength];
    return (Ray){unit.r * (peak + 0.5), unit.g * (peak + 0.5), unit.b * (peak + 0.5), (double)full / MAX(1, body)};
}
