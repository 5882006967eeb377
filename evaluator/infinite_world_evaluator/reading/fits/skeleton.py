"""Strokes thinned to one pixel, and the breaks in them. Every raster here is 0 or 1, and has an empty margin."""

import cv2
import numpy as np

from ...support.arrays import Bytes, Ints
from ...support.kernels import kernel
from .. import tolerances as limits

_BITS = np.array([[128, 1, 2], [64, 0, 4], [32, 16, 8]], np.float32)  # of a neighbourhood, clockwise from north
_shortest_bridge = kernel("shortest_bridge", np.uint8, *[np.float64] * 2, *[float] * 3, np.float64, returns=int)


def _tables() -> Bytes:
    """Say of each neighbourhood whether its centre outlasts Guo and Hall's two passes, and is not a loose end."""
    tables = np.ones((3, 256), np.uint8)
    for code in range(256):
        p = [bool(code >> bit & 1) for bit in range(8)]
        pieces = sum(not p[i] and (p[i + 1] or p[(i + 2) % 8]) for i in (0, 2, 4, 6))
        pairs = min(sum(p[i - 1] or p[i] for i in (0, 2, 4, 6)), sum(p[i] or p[i + 1] for i in (0, 2, 4, 6)))
        if pieces == 1 and 2 <= pairs <= 3:
            tables[:2, code] = (p[4] or p[5] or not p[7]) and p[6], (p[0] or p[1] or not p[3]) and p[2]
        tables[2, code] = not (pieces == 1 and pairs == 1)
    return tables


_FIRST_PASS, _SECOND_PASS, _NOT_LOOSE = _tables()


def _kept(raster: Bytes, table: Bytes) -> Bytes:
    return np.asarray(cv2.bitwise_and(raster, cv2.LUT(cv2.filter2D(raster, -1, _BITS), table)), np.uint8)


def pixels_of(raster: Bytes) -> Ints:
    """Return the (x, y) of each set pixel."""
    return np.stack(np.divmod(np.flatnonzero(raster.view(np.bool_)), raster.shape[1])[::-1], axis=1)


def thin(mask: Bytes) -> Bytes:
    """Return the skeleton of a mask, by Guo and Hall's thinning."""
    while cv2.countNonZero(mask) > cv2.countNonZero(thinner := _kept(_kept(mask, _FIRST_PASS), _SECOND_PASS)):
        mask = thinner
    return mask


def loose_ends(skeleton: Bytes, pruning: int = 0) -> Ints:
    """Return the (x, y) at which each branch ends, once all are shortened by so many pixels."""
    for _ in range(pruning):
        skeleton = _kept(skeleton, _NOT_LOOSE)
    return pixels_of(skeleton - _kept(skeleton, _NOT_LOOSE))


def shortest_bridge(skeleton: Bytes, reach: float) -> Ints | None:
    """Return the (x, y) of a loose end and of the nearest ink that is a long way round from it, if any is in reach."""
    if not 0 < len(ends := loose_ends(skeleton)) <= limits.MOST_ENDS:
        return None
    rules, bridge = (reach, limits.BRIDGE_DETOUR, limits.BRIDGE_TO_END), np.empty((2, 2))
    return bridge.astype(int) if _shortest_bridge(skeleton, pixels_of(skeleton), ends, *rules, bridge) else None
