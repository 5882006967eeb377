"""The background: one colour where the border is flat, otherwise a smooth surface.

The surface starts as a plane through the border and grows into a quadratic over every sample
that agrees with it, so it follows gradients and vignettes but not a large filled figure.
"""

from typing import NamedTuple

import cv2
import numpy as np

from ...support.arrays import Bytes, Floats, Ints
from ...support.kernels import kernel
from .. import tolerances as limits

_border_color = kernel("border_color", np.uint8, np.float64, returns=float)


class Background(NamedTuple):
    """The colour of the background, as a function of the place."""

    surface: Floats  # (6, 3): coefficients of 1, x, y, xx, xy, yy, with x and y from -1 to 1
    samples: tuple[Ints, Ints] | None  # rows and columns of pixels that show only background; None if flat


def find_background(rgb: Bytes) -> Background:
    """Fit the background of RGB pixels."""
    surface = np.zeros((6, 3))
    if _border_color(rgb, surface[0]) >= limits.FLAT_BORDER:
        return Background(surface, None)
    height, width = rgb.shape[:2]
    rows, columns = (grid.ravel() for grid in np.meshgrid(_spread(height), _spread(width)))
    terms, colors = _terms(rows, columns, rgb.shape), rgb[rows, columns].astype(np.float64)
    border = (rows == 0) | (rows == height - 1) | (columns == 0) | (columns == width - 1)
    agree = border
    for used in (3, 3, 6, 6, 6, 6):
        error = np.sqrt(np.square(colors - terms @ surface).mean(axis=1))
        agree = error <= limits.BACKGROUND_SPREAD + 3 * np.median(error[border])
        chosen = agree & border if used == 3 else agree
        design = terms[chosen, :used]
        surface[:used] = np.linalg.lstsq(design.T @ design, design.T @ colors[chosen], rcond=1e-6)[0]
    return Background(surface.round(3), (rows[agree], columns[agree]))


def background_image(background: Background, shape: tuple[int, ...]) -> Floats:
    """Return the background as an RGB image of the given shape."""
    x, y = np.meshgrid(np.linspace(-1, 1, 17), np.linspace(-1, 1, 17))
    coarse = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=2) @ background.surface
    return np.asarray(cv2.resize(coarse.astype(np.float32), shape[1::-1]))


def _terms(rows: Ints, columns: Ints, shape: tuple[int, ...]) -> Floats:
    x, y = (2 * columns + 1) / shape[1] - 1, (2 * rows + 1) / shape[0] - 1
    return np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=1)


def _spread(length: int) -> Ints:
    """Evenly spaced indices that a mirror maps onto themselves."""
    half = np.linspace(0, (length - 1) / 2, limits.BACKGROUND_SAMPLES // 2).astype(np.intp)
    return np.union1d(half, length - 1 - half)
