"""A polygon is an array of its corners, as complex numbers. These functions measure one."""

import numpy as np
from numpy.typing import NDArray

from infinite_world_evaluator.support.arrays import Floats

Corners = NDArray[np.complex128]


def interior_angles(corners: Corners) -> Floats:
    """Return the interior angle at each corner of a simple polygon, in degrees, whichever way it runs."""
    sides = np.roll(corners, -1) - corners
    turns = np.angle(sides / np.roll(sides, 1), deg=True)
    return np.asarray(180 - turns * np.sign(turns.sum()))


def side_lengths(corners: Corners) -> Floats:
    """Return the length of the side from each corner to the next."""
    return np.abs(np.roll(corners, -1) - corners)


def orders(count: int) -> NDArray[np.intp]:
    """List every way round a polygon, from any start and in either direction, each as a row of indices."""
    forward = (np.arange(count) + np.arange(count)[:, None]) % count
    return np.vstack([forward, forward[:, ::-1]])


def sharpened(corners: Corners, least: float) -> Corners:
    """Replace each side that is shorter than `least` by the point at which its two neighbours would meet."""
    while len(corners) > 3 and (sides := side_lengths(corners)).min() < least:
        before, start, end, after, *rest = np.roll(corners, 1 - sides.argmin())
        if not (slant := ((start - before) / (after - end)).imag):
            break
        corners = np.array(
            [before, start + (start - before) * ((end - start) / (after - end)).imag / slant, after, *rest]
        )
    return corners
