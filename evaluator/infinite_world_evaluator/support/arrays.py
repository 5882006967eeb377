"""These are the names of the kinds of array that the packages pass around, and a few helpers for them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Points = NDArray[np.complexfloating[Any, Any]]  # places or directions in the plane, as x + iy
Ints = NDArray[np.integer[Any]]


def as_points(pairs: np.ndarray) -> Points:
    """Turn rows of x and y into x + iy."""
    return np.asarray(pairs @ np.array([1, 1j]))


def as_pairs(points: Points) -> Floats:
    """Turn x + iy into rows of x and y."""
    return np.column_stack([points.real, points.imag])


def quantile(values: np.ndarray, share: float) -> float:
    """Return the value that has a share of the others below it, or 0 if there is none. NumPy's own is far slower."""
    rank = int(share * values.size)
    return float(np.partition(values, rank, axis=None)[rank]) if values.size else 0.0
