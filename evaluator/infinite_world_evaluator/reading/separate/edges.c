#include "kernels.h"

/* A pixel's structure tensor, and the part of its trace that is brightness. */
typedef struct {
    double xx, xy, yy, bright;
} Tensor;
typedef struct {
    double x, y, angle, strength, chroma, sharpness;
} Ridge;

static inline Tensor tensor_of(const int16_t *dx, const int16_t *dy, const float *axes) {
    Tensor sum = {0};
    for (int axis = 6; axis >= 0; axis -= 3) {
        float across = axes[axis] * dx[0] + axes[axis + 1] * dx[1] + axes[axis + 2] * dx[2];
        float down = axes[axis] * dy[0] + axes[axis + 1] * dy[1] + axes[axis + 2] * dy[2];
        sum.xx += across * across, sum.xy += across * down, sum.yy += down * down;
        sum.bright = across * across + down * down;
    }
    return sum;
}

/* Write the gradient, which starts as zeros and has a margin of two pixels. List its ridges' pixels, and count them. */
Int find_ridges(Array across, Array down, Array axes, Int least, Array gradient, Array ridges) {
    Int height = across->shape[0], width = across->shape[1], pitch = width + 4, count = 0;
    const int16_t (*dx)[3] = across->data, (*dy)[3] = down->data;
    float *field = (float *)gradient->data + 2 * pitch + 2;
    for (Int y = 0, at = 0; y < height; y++)
        for (Int x = 0; x < width; x++, at++)
            if (dx[at][0] | dx[at][1] | dx[at][2] | dy[at][0] | dy[at][1] | dy[at][2]) {
                Tensor t = tensor_of(dx[at], dy[at], axes->data);
                field[y * pitch + x] = sqrt(t.xx + t.yy);
            }
    for (Int y = 0, at = 0; y < height; y++)
        for (Int x = 0; x < width; x++, at++) {
            const float *here = field + y * pitch + x;
            if (*here <= least) continue;
            Tensor t = tensor_of(dx[at], dy[at], axes->data);
            bool is_slanting = fabs(t.xx - t.yy) <= 2 * fabs(t.xy);
            Int step = is_slanting ? pitch + (t.xy > 0 ? 1 : -1) : t.xx > t.yy ? 1 : pitch;
            if (*here <= here[-step] || *here < here[step]) continue;
            double angle = atan2(2 * t.xy, t.xx - t.yy) / 2, chroma = sqrt(MAX(0.0, 1 - t.bright / (t.xx + t.yy)));
            Int far = lrint(2 * sin(angle)) * pitch + lrint(2 * cos(angle));
            double sharpness = 1.0 - MIN(here[-far], here[far]) / *here;
            ((Ridge *)ridges->data)[count++] = (Ridge){x + 0.5, y + 0.5, angle, *here, chroma, sharpness};
        }
    return count;
}
