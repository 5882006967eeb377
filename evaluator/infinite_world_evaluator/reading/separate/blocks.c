#include "kernels.h"

static Int common_divisor(Int a, Int b) { return b ? common_divisor(b, a % b) : a; }

/* Return the greatest pitch at whose multiples alone an image changes, along both axes. */
Int lattice_of_edges(Array rgb) {
    Int strides[] = {3 * rgb->shape[1], 3}, block = 0, changes = 0;
    for (int axis = 0; axis < 2; axis++)
        for (Int index = 1, first = 0; index < rgb->shape[axis] && block != 1; index++)
            for (Int place = 0; place < rgb->shape[1 - axis]; place++) {
                const Byte *here = (Byte *)rgb->data + index * strides[axis] + place * strides[1 - axis];
                if (memcmp(here, here - strides[axis], 3)) {
                    first = first ? first : index, block = common_divisor(block, index - first), changes++;
                    break;
                }
            }
    return changes > 10 ? block : 1; /* an upright oblong has few changes, which fit a lattice by chance */
}
