"""These functions turn uniform random numbers, the `draws`, into a figure's vertices and stroke width.

Lengths are in pixels of the world's least size. Every limit in layouts.c is about what a person can see, so figures are
valid before the evaluator looks. Sizes are drawn without regard to the count wherever the count leaves a choice.
Results are rounded to a grid, which hides the last-digit differences between platforms' sines.
"""

import numpy as np

from infinite_world_evaluator.support.arrays import Floats
from infinite_world_evaluator.support.kernels import kernel

GRID = 64  # steps a pixel, as in layouts.c
MARGIN = 2.0  # pixels between ink and the image's edge, as in layouts.c
DRAWS_A_VERTEX = 96

_lines = kernel("lay_out_lines", np.float64, int, float, np.float64, returns=float)
_regular = kernel("lay_out_regular", np.float64, int, np.float64, returns=float)
_irregular = kernel("lay_out_irregular", np.float64, int, np.float64, returns=float)


def parallel_lines(draws: Floats, count: int, size: int, usual_count: float) -> tuple[Floats, float]:
    """Lay out parallel lines from 8 + 2 `count` draws, and return both ends of each and the stroke width.

    Together they have about the ink of `usual_count` lines, so the amount of ink does not give the count away.
    """
    ends = np.empty((2 * count, 2))
    return ends, _lines(draws, size, usual_count, ends)


def regular_polygon(draws: Floats, count: int, size: int) -> tuple[Floats, float]:
    """Lay out a regular polygon from five draws, and return its corners and the stroke width."""
    corners = np.empty((count, 2))
    return corners, _regular(draws, size, corners)


def irregular_polygon(draws: Floats, count: int, size: int) -> tuple[Floats, float]:
    """Lay out an irregular polygon, and return its corners and the stroke width.

    The corners go in order round a centre, so sides never cross. A corner that is hard to see is moved until none
    is. If the draws run out first, no corners are returned.
    """
    stroke = _irregular(draws, size, corners := np.empty((count, 2)))
    return corners if stroke else corners[:0], stroke
