#include "kernels.h"

typedef struct {
    Int top, bottom, left, right;
} Box;

/* Return the box round the levels above `least`. */
Box ink_bounds(Array levels, double least) {
    Int height = levels->shape[0], width = levels->shape[1];
    Byte *restrict columns = memset(allocate(width, 1), 0, width);
    Box box = {height, 0, width, 0};
    for (Int y = 0; y < height; y++) {
        const Byte *row = (Byte *)levels->data + y * width;
        Byte strongest = 0;
        for (Int x = 0; x < width; x++) strongest = MAX(strongest, row[x]), columns[x] = MAX(columns[x], row[x]);
        if (strongest > least) box.top = MIN(box.top, y), box.bottom = y + 1;
    }
    for (Int x = 0; x < width; x++)
        if (columns[x] > least) box.left = MIN(box.left, x), box.right = x + 1;
    free(columns);
    return box;
}

static inline void raise_to(Byte *restrict levels, const Byte *restrict others, Int count) {
    for (Int at = 0; at < count; at++) levels[at] = MAX(levels[at], others[at]);
}

/* Write the largest level within `reach` rows and columns of each pixel, over zeros. OpenCV's is slow on small images.
 */
void strongest_nearby(Array levels, Int reach, Array nearby) {
    Int height = levels->shape[0], width = levels->shape[1];
    Byte *columns = allocate(width + 2 * reach, 1);
    for (Int y = 0; y < height; y++) {
        memset(columns, 0, width + 2 * reach);
        for (Int row = MAX(0, y - reach); row < MIN(height, y + reach + 1); row++)
            raise_to(columns + reach, (Byte *)levels->data + row * width, width);
        for (Int shift = 0; shift <= 2 * reach; shift++)
            raise_to((Byte *)nearby->data + y * width, columns + shift, width);
    }
    free(columns);
}

typedef struct {
    double width, blended;
} Edge;

/* Return the pixels that ink takes to rise to its peak, and the share of its edge that is blended with the background.
 */
Edge edge_width(Array levels, Int peak) {
    const Byte *level = levels->data;
    Int height = levels->shape[0], width = levels->shape[1], steps[257] = {0}, half = (peak + 1) / 2;
    Int total = 0, blended = 0;
    for (Int y = 1; y < height - 1; y++)
        for (Int at = y * width + 1; at < (y + 1) * width - 1; at++) {
            if (level[at] < half) continue;
            int across = MIN(level[at - 1], level[at + 1]), down = MIN(level[at - width], level[at + width]);
            if (MIN(across, down) >= half) continue;
            int step = length_of((Point){MAX(0, level[at] - across), MAX(0, level[at] - down)});
            steps[MIN(256, step)]++, total++;
            blended += level[at] - MIN(across, down) < 0.9 * peak;
        }
    Int median = 256;
    for (Int above = steps[256]; 2 * above < total;) above += steps[--median];
    return (Edge){(double)peak / MAX(1, median), (double)blended / MAX(1, total)};
}

/* Write each pixel's level less its threshold, which is a share of the strongest ink nearby. */
void ink_field(Array levels, Array nearby, Int peak, double cut, double floor, Array field) {
    const Byte *level = levels->data, *strongest = nearby->data;
    float *out = field->data;
    double thresholds[256];
    for (int value = 0; value < 256; value++) thresholds[value] = MAX(floor, cut * MIN((int)peak, value));
    for (Int at = 0, total = levels->shape[0] * levels->shape[1]; at < total; at++)
        out[at] = level[at] - thresholds[strongest[at]];
}
