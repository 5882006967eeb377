#include "kernels.h"

/* Write the border's median into `color`, and return the share of the border that has it. */
double border_color(Array rgb, Array color) {
    const Byte *pixels = rgb->data;
    Int height = rgb->shape[0], width = rgb->shape[1], counts[3][256] = {{0}}, total = 0;
    for (Int y = 0; y < height; y++)
        for (Int x = 0; x < width; x += y == 0 || y == height - 1 ? 1 : MAX(1, width - 1), total++)
            for (int channel = 0; channel < 3; channel++) counts[channel][pixels[3 * (y * width + x) + channel]]++;
    Int least = total;
    for (int channel = 0; channel < 3; channel++) {
        Int *count = counts[channel], median = 0, near = 0;
        for (Int below = count[0]; 2 * below < total;) below += count[++median];
        for (Int value = MAX(0, median - 1); value < MIN(256, median + 2); value++) near += count[value];
        ((double *)color->data)[channel] = median;
        least = MIN(least, near);
    }
    return (double)least / total;
}
