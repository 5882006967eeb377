"""The kinds of array that the packages pass around, and a few small operations on them."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Points = NDArray[np.complexfloating[Any, Any]]  # places or directions in the plane, as x + iy
Ints = NDArray[np.integer[Any]]
Box = tuple[int, int, int, int]  # top, bottom, left and right


def as_points(pairs: np.ndarray) -> Points:
    """Turn rows of x and y into x + iy."""
    return np.asarray(pairs[..., :2] @ np.array([1, 1j]))


def as_pairs(points: Points) -> Floats:
    """Turn x + iy into rows of x and y."""
    return np.column_stack([points.real, points.imag])


def sample(image: np.ndarray, points: Points) -> np.ndarray:
    """Return the pixels under some points. A point outside the image gets the nearest one."""
    rows, columns = points.imag.astype(np.intp), points.real.astype(np.intp)
    return np.asarray(
        image[np.minimum(np.maximum(rows, 0), len(image) - 1), np.minimum(np.maximum(columns, 0), image.shape[1] - 1)]
    )


def grown(image: np.ndarray, reach: int) -> np.ndarray:
    """Return an image in which each pixel is the largest within `reach` rows and columns of it."""
    return np.asarray(cv2.dilate(image, np.ones((2 * reach + 1,) * 2, np.uint8)))


def typical(pixels: Bytes) -> Floats:
    """Return the median of each channel, from an even sample of some pixels."""
    pixels = pixels.reshape(-1, 3)
    ranked = np.sort(pixels[:: len(pixels) // 999 | 1], axis=0)
    return np.asarray(ranked[len(ranked) // 2], float)


def evenly(path: Points, step: float) -> Points:
    """Return places along a path, about a step apart."""
    along = np.append(0, np.abs(np.diff(path)).cumsum())
    return np.asarray(np.interp(np.linspace(0, along[-1], int(along[-1] / step) + 2), along, path))
