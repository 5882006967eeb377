#include "kernels.h"

/* Write each point's distance from the nearest piece's stroke, that piece, and how far along the path it is. */
void locate_on_path(Array points, Array starts, Array ends, Array half_widths, Array offsets, Array nearest,
                    Array along) {
    double *least = offsets->data, travelled = 0;
    for (Int piece = 0; piece < starts->shape[0]; piece++) {
        Point start = ((Point *)starts->data)[piece], step = minus(((Point *)ends->data)[piece], start);
        double length = length_of(step) + 1e-9, scale = 1 / (length * length);
        double half = ((double *)half_widths->data)[piece];
        for (Int index = 0; index < points->shape[0]; index++) {
            Point local = minus(((Point *)points->data)[index], start);
            double share = dot(local, step) * scale, offset = sqrt(squared_distance(local, step, share)) - half;
            if (piece && offset >= least[index]) continue;
            least[index] = offset, ((Int *)nearest->data)[index] = piece;
            ((double *)along->data)[index] = travelled + CLAMP(share, 0.0, 1.0) * length;
        }
        travelled += length;
    }
}
