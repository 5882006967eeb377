#include "kernels.h"

/* Map points in a turned view of a box back to the image, and round them to hundredths. */
void place_points(Array points, Int top, Int bottom, Int left, Int right, Int orientation, Array placed) {
    for (Int index = 0; index < points->shape[0]; index++) {
        Point point = ((Point *)points->data)[index];
        double x = orientation & 4 ? point.y : point.x, y = orientation & 4 ? point.x : point.y;
        x = orientation & 1 ? right + 0.5 - x : left - 0.5 + x;
        y = orientation & 2 ? bottom + 0.5 - y : top - 0.5 + y;
        ((Point *)placed->data)[index] = (Point){llrint(100 * x) / 100.0, llrint(100 * y) / 100.0};
    }
}

/* Return the orientation in which a box is no taller than wide, and its pixels sort first. */
Int standard_orientation(Array levels, Int top, Int bottom, Int left, Int right) {
    Int height = bottom - top, width = right - left, best = height > width ? 4 : 0;
    for (Int rival = best + 1; rival < (height < width ? 4 : 8); rival++) {
        int difference = 0;
        for (Int row = 0; row < MIN(height, width) && !difference; row++)
            for (Int column = 0; column < MAX(height, width) && !difference; column++)
                for (int sign = -1; sign <= 1; sign += 2) {
                    Int orientation = sign > 0 ? rival : best;
                    Int y = orientation & 4 ? column : row, x = orientation & 4 ? row : column;
                    y = orientation & 2 ? bottom - 1 - y : top + y;
                    x = orientation & 1 ? right - 1 - x : left + x;
                    difference += sign * ((Byte *)levels->data)[y * levels->shape[1] + x];
                }
        if (difference < 0) best = rival;
    }
    return best;
}
