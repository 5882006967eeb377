#include "kernels.h"

enum { CHUNK = 8 }; /* pixels that are compared with the background at once */

static inline int level_of(double r, double g, double b, const double *weights) {
    double total = 0;
    for (int axis = 0; axis < 9; axis += 3)
        total += squared(weights[axis] * r + weights[axis + 1] * g + weights[axis + 2] * b);
    int level = sqrt(total) + 0.5;
    return MIN(255, level);
}

/* Write each pixel's level on a flat background, and count the levels. Both arrays start as zeros. */
void levels_on_color(Array rgb, Array background, Array weights, Array levels, Array counts) {
    const Byte *pixels = rgb->data;
    const double *color = background->data;
    Byte *out = levels->data, bare[3 * CHUNK];
    Int total = rgb->shape[0] * rgb->shape[1], *count = counts->data;
    for (int index = 0; index < 3 * CHUNK; index++) bare[index] = (int)color[index % 3];
    int none = bare[0] << 16 | bare[1] << 8 | bare[2], last = -1, level = 0;
    for (Int start = 0; start < total; start += CHUNK) {
        if (start + CHUNK <= total && !memcmp(pixels + 3 * start, bare, sizeof bare)) continue;
        for (Int index = start; index < MIN(total, start + CHUNK); index++) {
            int r = pixels[3 * index], g = pixels[3 * index + 1], b = pixels[3 * index + 2];
            int packed = r << 16 | g << 8 | b;
            if (packed == none) continue;
            if (packed != last) level = level_of(r - color[0], g - color[1], b - color[2], weights->data);
            last = packed; /* a fill repeats its colour */
            count[out[index] = level]++;
        }
    }
}

/* Do the same on a shaded background, whose coefficients are those of `Background.surface`. */
void levels_on_surface(Array rgb, Array surface, Array weights, Array levels, Array counts) {
    Int height = rgb->shape[0], width = rgb->shape[1], *count = counts->data;
    double (*s)[3] = surface->data, *xs = allocate(4 * width, sizeof *xs), *offsets = xs + width, w[9];
    memcpy(w, weights->data, sizeof w);
    for (Int column = 0; column < width; column++) xs[column] = (2.0 * column + 1) / width - 1;
    for (Int row = 0; row < height; row++) {
        const Byte *pixels = (Byte *)rgb->data + 3 * row * width;
        Byte *out = (Byte *)levels->data + row * width;
        double y = (2.0 * row + 1) / height - 1;
        for (int c = 0; c < 3; c++) {
            double constant = s[0][c] + y * (s[2][c] + y * s[5][c]), slope = s[1][c] + y * s[4][c], curve = s[3][c];
            for (Int x = 0; x < width; x++)
                offsets[c * width + x] = pixels[3 * x + c] - constant - xs[x] * (slope + xs[x] * curve);
        }
        for (Int x = 0; x < width; x++) out[x] = level_of(offsets[x], offsets[width + x], offsets[2 * width + x], w);
        for (Int x = 0; x < width; x++) count[out[x]]++;
    }
    free(xs);
}

static Int count_between(const Int *counts, Int first, Int stop) {
    Int total = 0;
    for (Int level = first; level < MIN(stop, 256); level++) total += counts[level];
    return total;
}

typedef struct {
    Int level;
    double haze;
} Peak;

/* Return a quantile of the levels that are above `least` and not faint, or 0; and the haze. */
Peak peak_level(Array counts, double least, double faint, double quantile) {
    Int *count = counts->data, top = 255;
    while (top > 0 && !count[top]) top--;
    Int first = (Int)MAX(least, faint * top) + 1, total = count_between(count, first, 256), below = 0;
    for (Int level = first; level <= top; level++)
        if ((below += count[level]) >= quantile * total) {
            double edge = count_between(count, first, (Int)(0.8 * level) + 1);
            return (Peak){level, count_between(count, 1, first) / (1 + edge)};
        }
    return (Peak){0, 0};
}

/* Say whether a pixel below the peak is a tone of its own, and not ink that is blended with the background. */
static bool is_another_tone(Array levels, Int y, Int x, Int peak) {
    Int height = levels->shape[0], width = levels->shape[1], left = MAX(0, x - 1), right = MIN(width - 1, x + 1);
    int lowest = 255, highest = 0;
    for (Int row = MAX(0, y - 1); row < MIN(height, y + 2); row++) {
        const Byte *line = (Byte *)levels->data + row * width;
        lowest = MIN(MIN(lowest, line[x]), MIN(line[left], line[right]));
        highest = MAX(MAX(highest, line[x]), MAX(line[left], line[right]));
    }
    return highest == lowest || highest < (lowest > 0.1 * peak ? 0.9 : 0.55) * peak;
}

typedef struct {
    Int is_one_hue, is_one_tone;
} Inks;

/* Count the pixels of another hue, and those of another tint or tone, until there are too many of each. */
Inks count_inks(Array rgb, Array levels, Array background, Int peak, Int least) {
    const Byte *pixels = rgb->data, *level_at = levels->data;
    const double *base = background->data;
    Int height = levels->shape[0], width = levels->shape[1], inked = 0, bold = 0, sums[3] = {0};
    for (Int at = 0; at < height * width; at++)
        if (level_at[at] > least) {
            int is_bold = 2 * level_at[at] >= peak;
            inked++, bold += is_bold;
            for (int channel = 0; channel < 3; channel++) sums[channel] += is_bold * pixels[3 * at + channel];
        }
    double red = sums[0] - bold * base[0], green = sums[1] - bold * base[1], blue = sums[2] - bold * base[2];
    double scale = 1 / (red * red + green * green + blue * blue + 1e-9);
    Int spare_hues = bold / 25, spare_tones = MIN(inked / 50.0, 2 * sqrt(inked));
    int last = -1, last_level = -1;
    bool is_off_hue = false, is_off_tone = false;
    for (Int y = 0; y < height && (spare_hues >= 0 || spare_tones >= 0); y++)
        for (Int x = 0, at = y * width; x < width; x++, at++) {
            int level = level_at[at];
            if (level <= least) continue;
            int packed = pixels[3 * at] << 16 | pixels[3 * at + 1] << 8 | pixels[3 * at + 2];
            if (packed != last || level != last_level) { /* a fill repeats its colour */
                double r = pixels[3 * at] - base[0], g = pixels[3 * at + 1] - base[1], b = pixels[3 * at + 2] - base[2];
                double askew = r * r + g * g + b * b - squared(r * red + g * green + b * blue) * scale;
                is_off_hue = 2 * level >= peak && askew > 3 * squared(least + 0.25 * level);
                is_off_tone = level > 1.5 * peak || (2 * level >= peak && askew > 3 * squared(least + 0.04 * level));
                last = packed, last_level = level;
            }
            spare_hues -= is_off_hue;
            spare_tones -=
                is_off_tone || (level < 0.97 * peak && spare_tones >= 0 && is_another_tone(levels, y, x, peak));
        }
    return (Inks){spare_hues >= 0, spare_tones >= 0};
}

typedef struct {
    double luma, chroma;
} Energy; /* both are squared */

static Energy energy_of(double r, double g, double b) {
    double luma = 0.299 * r + 0.587 * g + 0.114 * b;
    return (Energy){luma * luma, squared(r - luma) + squared(b - luma)};
}

static double chroma_share(Energy energy) { return energy.chroma / (energy.chroma + 20 * energy.luma); }

/* Return how steep chroma is across the ink, over how steep luma is. Unsmeared inks give 1. */
double chroma_sharpness(Array rgb, Array levels, double floor, Array background) {
    const Byte *level = levels->data, (*pixels)[3] = rgb->data;
    const double *base = background->data;
    Int height = levels->shape[0], width = levels->shape[1], steps = 0, askew = 0, beside[] = {1, width, -1, -width};
    Energy ink = {0, 0}, edges = {0, 0};
    for (Int y = 1; y < height - 1; y++)
        for (Int at = y * width + 1; at < (y + 1) * width - 1; at++) {
            if (level[at] <= floor) continue;
            const Byte *here = pixels[at];
            Energy own = energy_of(here[0] - base[0], here[1] - base[1], here[2] - base[2]);
            ink.luma += own.luma, ink.chroma += own.chroma;
            for (int side = 0; side < 4; side++) {
                if (level[at + beside[side]] == level[at]) continue;
                const Byte *there = pixels[at + beside[side]];
                Energy step = energy_of(here[0] - there[0], here[1] - there[1], here[2] - there[2]);
                edges.luma += step.luma, edges.chroma += step.chroma;
                if (step.chroma + step.luma > 100) steps++, askew += fabs(chroma_share(step) - chroma_share(own)) > 0.1;
            }
        }
    if (3 * askew <= steps || ink.chroma < 0.05 * ink.luma || ink.luma < 0.002 * ink.chroma)
        return 1; /* only one of the two carries the figure */
    return (edges.chroma / ink.chroma) / (edges.luma / ink.luma);
}
