"""A picture that was enlarged by repeating its pixels is read at its own size, where its steps are no corners."""

import numpy as np

from ...support.arrays import Bytes
from ...support.kernels import kernel
from .. import tolerances as limits

_lattice = kernel("lattice_of_edges", np.uint8, returns=int)


def block_size(rgb: Bytes) -> int:
    """Return how many times each pixel was repeated along each axis, which is 1 for most pictures.

    A drawing of stairs or squares may lie on a lattice too. But it has no blended colours, and no slanted edge, which
    would change an uneven number of blocks in most rows.
    """
    if (block := int(_lattice(rgb))) == 1:
        return 1
    colors = rgb[::block, ::block] @ np.array([1 << 16, 1 << 8, 1])
    for axis in (0, 1):
        changes = np.trim_zeros(np.count_nonzero(np.diff(colors, axis=axis), axis=1 - axis))
        if (
            len(changes)
            and np.mean(changes > 0) > limits.SLANTED
            and np.bincount(changes).max() < limits.EVEN * len(changes)
        ):
            return block
    return block if len(np.unique(colors)) > limits.FLAT_COLORS else 1
