"""A closed curve as straight runs, for every number of runs.

Dynamic programming splits the curve finely. Then the three neighbouring runs that lose least are refitted as two, again
and again, down to a triangle. Running sums give any run's least-squares line in constant time. They go twice round the
curve, so that a run may pass its start.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...support.arrays import Floats, Ints
from ...support.kernels import kernel

Sides = NDArray[Any]
SIDE = np.dtype(
    [
        ("centre", complex),  # of its middle, which leaves out both ends
        ("heading", complex),  # the unit vector along its middle
        ("corner", complex),  # where it meets the side before
        ("length", float),
        ("points", float),
        ("variance", float),  # of its points across their line
        ("middle_variance", float),
        ("bow", float),  # radians by which it turns from end to end
        ("turn", float),  # radians from the side before
        ("overhang", float),  # the distance from its corner to the curve
    ]
)

_resample = kernel("resample_curve", np.float64, np.float64)
_sum_moments = kernel("sum_moments", np.float64, np.float64)
_split_finely = kernel("split_finely", np.float64, np.float64, float, np.int32, returns=int)
_merge_runs = kernel("merge_runs", np.float64, np.float64, np.int32)
_fit_sides = kernel("fit_sides", np.float64, np.float64, np.int32, float, SIDE)
_measure_flaws = kernel("measure_flaws", np.float64, np.float64, np.int32, np.float64, np.float64, returns=int)
_move_corners = kernel("move_corners", SIDE, float, np.float64)


class Scales(NamedTuple):
    """These are what a polygon's flaws are measured against. Lengths are in pixels."""

    size: float
    noise: float  # the residual that a ruled side may have
    floor: float  # the residual below which all are equally good
    wobble: float  # a residual that is added to every side's
    stub: float  # the length of a blunt tip
    notch: float  # the further length of one between two reflex corners
    corner: float  # the tolerance of that name, in radians
    trim: float  # the share of each end of a side that belongs to the corner


def resample(points: Floats, count: int) -> Floats:
    """Return `count` points evenly along a closed curve, lightly smoothed. Further columns are carried along."""
    _resample(points, even := np.empty((count, points.shape[1])))
    return even


def running_sums(points: Floats) -> Floats:
    """Return the sums of x, y, xx, xy and yy before each index, twice round."""
    _sum_moments(points, sums := np.empty((2 * len(points) + 1, 5)))
    return sums


def split_all_ways(points: Floats, sums: Floats, penalty: float) -> Ints:
    """Return a table whose row k holds where each of k runs starts, for k from 3 up. There are 16 points or more."""
    count = _split_finely(points, sums, penalty, starts := np.empty(len(points), np.int32))
    table = np.zeros((count + 1, count), np.int32)
    table[count] = starts[:count]
    _merge_runs(points, sums, table)
    return table


def fit_sides(points: Floats, sums: Floats, starts: Ints, trim: float) -> Sides:
    """Fit a side to each run. `trim` is the share of each end that belongs to the corner."""
    _fit_sides(points, sums, starts, trim, sides := np.empty(len(starts), SIDE))
    return sides


def measure_flaws(points: Floats, sums: Floats, table: Ints, scales: Scales, terms: int) -> Floats:
    """Return a row for each polygon from three sides up, with the first fields of `tolerances.PolygonCosts`."""
    rows = np.zeros((min(len(table) - 1, len(points) // 4) - 2, terms))
    return rows[: _measure_flaws(points, sums, table, scales, rows)]


def corners(sides: Sides, outward: float) -> Floats:
    """Return the (x, y) at which each side meets the one before, once all are moved `outward`."""
    _move_corners(sides, outward, vertices := np.empty((len(sides), 2)))
    return vertices
