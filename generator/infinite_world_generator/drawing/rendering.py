"""Rendering turns vertices into pixels. A pixel's share of ink follows from its distance to the nearest stroke.

This uses only arithmetic that IEEE 754 fixes, and no drawing library, whose pixels can change with its release.
"""

import functools

import cv2
import numpy as np

from infinite_world_evaluator.support.arrays import Bytes, Floats
from infinite_world_evaluator.support.kernels import kernel

from ..worlds.palette import RGB

_cover_paths = kernel("cover_paths", np.float64, float, int, int, np.uint8)


def coverage(paths: Floats, stroke: float, closed: bool, filled: bool, size: int) -> Bytes:
    """Return each pixel's share of ink, from 0 to 255, for an array of (paths, points, 2).

    Ends and joins are round. A fill has no stroke, and where one filled path lies in another it makes a hole.
    """
    _cover_paths(paths, stroke, closed, filled, cover := np.zeros((size, size), np.uint8))
    return cover


def render(paths: Floats, stroke: float, closed: bool, filled: bool, size: int, ink: RGB, ground: RGB) -> Bytes:
    """Draw paths as a square RGB image, in the shade `ink` on the shade `ground`."""
    cover = cv2.cvtColor(coverage(paths, stroke, closed, filled, size), cv2.COLOR_GRAY2RGB)
    return np.asarray(cv2.LUT(cover, _shades(ink, ground), cover), np.uint8)


@functools.lru_cache(maxsize=64)
def _shades(ink: RGB, ground: RGB) -> Bytes:
    share = np.arange(256).reshape(256, 1, 1)
    return np.asarray((share * ink + (255 - share) * ground + 127) // 255, np.uint8)


def blended(pixels: Bytes, cover: Bytes, ink: RGB, opacity: float = 1.0) -> Bytes:
    """Return the pixels with a shade painted over them, as far as `cover` says."""
    rows, columns = np.nonzero(cover)
    share, painted = (cover[rows, columns, None] * opacity).astype(np.int64), pixels.copy()
    painted[rows, columns] = (share * ink + (255 - share) * pixels[rows, columns] + 127) // 255
    return painted
