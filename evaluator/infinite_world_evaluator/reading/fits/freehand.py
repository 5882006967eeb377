"""How many sides a closed curve has, if it was drawn by hand.

- *careful*: a steady hand trembles a little, so the count is where more sides stop paying;
- *hasty*: the sides waver, so only features that are large beside the wavering count;
- *bowed*: a side may take two runs, so only the sharp joints between runs are corners.
"""

import math

import numpy as np

from ...support.jit import Floats, Ints
from .. import tolerances as limits
from ..tolerances import Tolerances
from . import runs
from .sides import Fit, drawn_part, fit_harmonic


def fit_careful(curve: Floats, length: float, pixel: float, tolerances: Tolerances) -> Fit | None:
    """Fit many sides drawn by a steady hand, whose corners may be far shallower than those of a hasty sketch.

    Each true corner takes much off the squared residual, and each further one only a little of the hand's tremor. The
    count is at that elbow, provided that no smooth curve with as much freedom fits better.
    """
    even = runs.resample(curve, int(min(length / pixel, 720)))
    points = drawn_part(even)
    if len(points) < 12 * limits.CAREFUL_SIDES:
        return None
    sums = runs.running_sums(points)
    regular = fit_harmonic(even, points, sums, pixel, 2 * limits.CAREFUL_SIDES, limits.HARMONIC_LEAD / 4)
    if regular is not None:
        return regular._replace(ruled=False)
    table = runs.split_all_ways(sums, limits.RUN_COST * pixel**2 / 4)
    rows = runs.describe(points, sums, table, min(48, len(points) // 10), 0.0)
    gains = np.append(np.zeros(4), -np.diff(rows[3:, runs.RESIDUAL] ** 2))  # indexed by the count
    least = (limits.RULED_FLOOR * pixel) ** 2 / len(rows)
    counts = range(3, len(rows) if len(rows) == len(table) else len(rows) - 3)
    elbows = {count: gains[count] / max([*gains[count + 1 : count + 4], least]) for count in counts}
    count = max(elbows, key=lambda count: elbows[count], default=0)
    if count < limits.CAREFUL_SIDES or elbows[count] < limits.CAREFUL_ELBOW:
        return None
    sides, row = runs.fit_sides(points, sums, table[count, :count], 0.1), rows[count]
    is_even = row[runs.LEAST_TURN] > math.pi / count and row[runs.SHORTEST] > row[runs.MEAN_SIDE] / 2
    has_corners = row[runs.LEAST_TURN] > math.radians(tolerances.corner) / 1.5
    has_corners &= row[runs.SHORTEST] > limits.FREEHAND_SIDE * row[runs.MEAN_SIDE]
    is_steady = row[runs.RESIDUAL] < 2 * limits.FREEHAND_WOBBLE * row[runs.MEAN_SIDE]
    if not (is_steady and (is_even or has_corners) and row[runs.RESIDUAL] < _smooth_residual(even, count)):
        return None
    if row[runs.MEAN_SIDE] < limits.CAREFUL_LENGTH * pixel and row[runs.CURVATURE] > limits.DECISIVE:
        return None
    if np.quantile(runs.sharpness(points, table[count, :count], sides), 0.25) < limits.DULL_SHARPNESS:
        return None  # many of its joints lie on arcs, as those of a heart or a cloud do
    return Fit(sides, row[runs.RESIDUAL], row[runs.CURVATURE], False, elbows[count] / limits.CAREFUL_ELBOW * 1.1)


def _smooth_residual(points: Floats, count: int) -> float:
    """Return the residual of the Fourier curve that has about as much freedom as a polygon with `count` sides."""
    places = points[:, 0] + 1j * points[:, 1]
    is_low = np.abs(np.fft.fftfreq(len(places), 1 / len(places))) <= 0.7 * count
    smooth = np.fft.ifft(np.fft.fft(places) * is_low)
    tangents = np.roll(smooth, -1) - np.roll(smooth, 1)
    return float(np.sqrt(np.mean(((places - smooth) * np.abs(tangents) / tangents).imag ** 2)))


class _Sketch:
    """A curve that has been made rounder, and split into every number of runs."""

    def __init__(self, curve: Floats, pixel: float) -> None:
        even = runs.resample(curve, 4 * limits.FREEHAND_POINTS)
        self.pixel, self.unstretch = pixel, _unstretching(even[:, :2])
        even[:, :2] = even[:, :2] @ self.unstretch
        self.points = drawn_part(runs.resample(even, limits.FREEHAND_POINTS))
        self.sums = runs.running_sums(self.points)
        self.spacing = float(np.median(np.hypot(*np.diff(self.points, axis=0).T)))
        self.table = runs.split_all_ways(self.sums, self.spacing**2 / 4)
        self.rows = runs.describe(self.points, self.sums, self.table, len(self.points) // 6, 0.0)
        wavering = np.hypot(self.rows[3:, runs.RESIDUAL], limits.FREEHAND_WOBBLE * self.rows[3:, runs.MEAN_SIDE])
        self.scaled = {count: float(each * count**2) for count, each in enumerate(wavering, 3)}
        self.ranked = sorted(self.scaled, key=self.scaled.__getitem__)

    def starts(self, count: int) -> Ints:
        """Return the point at which each run starts."""
        return np.asarray(self.table[count, :count])

    def joints(self, starts: Ints) -> tuple[Floats, Floats, Floats]:
        """Return the sides, their turns, and the part of each turn that happens at its corner."""
        sides = runs.fit_sides(self.points, self.sums, starts, limits.FREEHAND_TRIM)
        turns = np.abs(sides[:, runs.TURN])
        return sides, turns, turns * np.minimum(1.0, runs.sharpness(self.points, starts, sides))

    def has_corners(self, count: int, sharpness: float, corner: float) -> bool:
        """Say whether no side is short, and every joint turns by `corner`, at least as sharply as given."""
        sides, turns, jumps = self.joints(self.starts(count))
        lengths = sides[:, runs.LENGTH]
        return bool(
            lengths.min() >= max(limits.FREEHAND_SIDE * lengths.mean(), limits.RULED_SIDE * self.pixel)
            and self.rows[count, runs.LEAST_ANGLE] >= limits.RULED_TURN
            and turns.min() >= corner
            and (jumps >= sharpness * turns).all()
        )

    def fit(self, starts: Ints, margin: float) -> Fit:
        """Fit the sides in the curve's own proportions."""
        points = self.points @ np.linalg.inv(self.unstretch)
        sides = runs.fit_sides(points, runs.running_sums(points), starts, limits.FREEHAND_TRIM)
        residual = math.sqrt(sides[:, runs.SQUARED_RESIDUAL].sum() / sides[:, runs.POINTS].sum())
        return Fit(sides, residual, float(self.rows[len(starts), runs.CURVATURE]), False, margin)


def fit_freehand(curve: Floats, pixel: float, tolerances: Tolerances) -> Fit | None:
    """Fit wavering or bowed sides. Return None if the curve is smooth."""
    sketch, corner = _Sketch(curve, pixel), math.radians(tolerances.corner)
    return (_fit_hasty(sketch, corner) or _fit_bowed(sketch, corner)) if sketch.ranked else None


def _fit_hasty(sketch: _Sketch, corner: float) -> Fit | None:
    scaled, ranked, rows = sketch.scaled, sketch.ranked, sketch.rows
    rivals = [count for count in ranked if scaled[count] <= limits.FREEHAND_RIVAL * scaled[ranked[0]]]
    is_plain = len(ranked) > 1 and scaled[ranked[0]] <= limits.PLAIN_LEAD * scaled[ranked[1]]
    if is_plain and sketch.has_corners(ranked[0], limits.DULL_SHARPNESS, 2 * corner):
        best = ranked[0]
    else:
        sharp = (count for count in rivals if sketch.has_corners(count, limits.FREEHAND_SHARPNESS, corner))
        best = next((count for count in sharp if sketch.joints(sketch.starts(count))[2].min() >= corner), 0)
    if not best:
        return None
    if best + 1 in rivals and rows[best + 1, runs.RESIDUAL] <= limits.SHORT_SIDE_GAIN * rows[best, runs.RESIDUAL]:
        best += sketch.has_corners(best + 1, limits.SHORT_SIDE_SHARPNESS, 2 * corner)
    _, turns, jumps = sketch.joints(sketch.starts(best))
    if rows[best, runs.CURVATURE] > limits.FREEHAND_CURVATURE or jumps.sum() < (1 - limits.FREEHAND_BOW) * turns.sum():
        return None
    if rows[best, runs.RESIDUAL] > limits.FREEHAND_RESIDUAL * sketch.spacing * limits.FREEHAND_POINTS:
        return None
    rival = min((scaled[count] for count in ranked if count != best), default=math.inf)
    return sketch.fit(sketch.starts(best), rival / scaled[best])


def _fit_bowed(sketch: _Sketch, corner: float) -> Fit | None:
    """Take the best split's plain corners, if each of its other joints is a gentle bend in the middle of a side."""
    starts = sketch.starts(sketch.ranked[0])
    _, turns, jumps = sketch.joints(starts)
    is_corner, is_bend = (turns >= 2 * corner) & (jumps >= turns / 2), turns < 2 * corner
    if not (is_corner | is_bend).all() or (is_bend & np.roll(is_bend, 1)).any() or not is_bend.any():
        return None
    if is_corner.sum() < 3 or jumps[is_corner].sum() < (1 - limits.FREEHAND_BOW) * turns.sum():
        return None
    fit = sketch.fit(np.ascontiguousarray(starts[is_corner]), 1.0)
    curve = sketch.points @ np.linalg.inv(sketch.unstretch)
    overhang = np.linalg.norm(runs.corners(fit.sides, 0.0)[:, None] - curve, axis=2).min(axis=1).max()
    return fit if overhang < 1.5 * limits.SMALL * np.ptp(curve, axis=0).max() else None  # a side was missed


def _unstretching(points: Floats) -> Floats:
    """The map that makes a long figure rounder and keeps its area. It keeps the count of sides, too."""
    variances, axes = np.linalg.eigh(np.cov(points.T))
    factor = (variances[1] / max(variances[0], 1e-3 * variances[1])) ** (limits.FREEHAND_UNSTRETCH / 4)
    return np.asarray(axes @ np.diag([factor, 1 / factor]) @ axes.T)
