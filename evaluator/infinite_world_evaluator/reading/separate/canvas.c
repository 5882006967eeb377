#include "kernels.h"

static Int common_divisor(Int a, Int b) { return b ? common_divisor(b, a % b) : a; }

/* Return the size of the blocks in an image that was enlarged by repeating its pixels, and 1 for any other. */
Int block_size(Array rgb) {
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
    return changes > 40 ? block : 1; /* upright lines or an oblong have few changes, and may fit a lattice by chance */
}
