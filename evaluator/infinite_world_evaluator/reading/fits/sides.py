"""How many sides a closed curve has, by four models of how it was drawn.

A smooth curve split into k runs leaves a residual that falls as 1/k². So residual times k² is level
for a circle, and dips at a polygon's true count, whatever its size. Each model looks for that minimum:

- *ruled*: the sides are straight to within the pixels' own noise, so small features count;
- *harmonic*: the radius ripples once a side, which finds a regular polygon too fine for runs;
- *careful*: a steady hand trembles a little, so the count is where more sides stop paying;
- *freehand*: the sides waver, so only features that are large beside the wavering count.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ...support.jit import Floats, Ints
from .. import tolerances as limits
from ..tolerances import Tolerances
from . import runs


class Fit(NamedTuple):
    """The straight sides that a closed curve was split into."""

    sides: Floats  # as `runs.fit_sides` gives them
    residual: float  # pixels
    curvature: float  # about 0 for a polygon and 1 for a circle
    ruled: bool
    margin: float = math.inf  # how many times better it is than the best fit with another count


def fit_exact(curve: Floats, length: float, pixel: float, stroke: float, jitter: float) -> Fit | None:
    """The ruled or the harmonic fit, whichever holds. A third column of `curve` is 0 across gaps."""
    count = max(24, int(min(length, 20 * math.sqrt(length))))
    whole = runs.resample(curve, count)
    points = _drawn(whole)
    if len(points) < 16:
        return None
    sums = runs.running_sums(points)
    ruled = _fit_ruled(points, sums, length / count, pixel, stroke, jitter)
    if ruled is not None and ruled.curvature < limits.DECISIVE:
        return ruled
    regular = _fit_harmonic(whole, points, sums, pixel, 5, limits.HARMONIC_LEAD)
    if ruled is None or regular is None:
        return ruled or regular
    is_finer = len(ruled.sides) > len(regular.sides) and _scaled_residual(ruled) < 0.8 * _scaled_residual(regular)
    return ruled if is_finer else regular


def fit_marked(curve: Floats, size: float, pixel: float, jitter: float) -> Fit | None:
    """Fit ruled sides to the straight stretches alone, so that rounded corners, dots and ticks do not count."""
    length = float(np.hypot(*np.diff(curve, axis=0).T).sum())
    count = max(24, int(min(length, 24 * math.sqrt(length))))
    points = runs.resample(np.ascontiguousarray(curve), count)
    window = min(count // 4, max(6, round(limits.LEAST_STRETCH * size * count / length)))
    residuals = runs.window_residuals(runs.running_sums(points), window)
    noise = max(jitter, 1.8 * float(np.quantile(residuals, 0.3)))
    is_straight = np.convolve(np.tile(residuals <= noise, 2), np.ones(window))[count : 2 * count] > 0
    if is_straight.sum() < max(16, count / 3):
        return None
    kept = points[is_straight]
    fit = _fit_ruled(kept, runs.running_sums(kept), length / count, pixel, limits.LEAST_STRETCH * size, 1.5 * noise)
    if fit is None or fit.curvature > limits.DECISIVE:
        return None
    # What was left out must stay near the polygon, as a heart's lobes do not.
    vertices = runs.corners(fit.sides, 0.0).astype(np.float32)
    left_out = points[~is_straight][::2]
    depths = np.array([cv2.pointPolygonTest(vertices, point, True) for point in left_out.tolist()])
    is_a_notch = (depths > 0) & (np.linalg.norm(left_out[:, None] - vertices, axis=2).min(axis=1) > limits.SMALL * size)
    strays = np.abs(depths) * (1 + is_a_notch)
    covered = is_straight.mean() * length / cv2.arcLength(vertices, True)
    reach = min(limits.MARK_REACH * size, cv2.arcLength(vertices, True) / len(vertices) / 5)
    overhang = np.linalg.norm(vertices[:, None] - points, axis=2).min(axis=1).max()
    return fit if max(*strays, overhang / 2.5, 0.0) <= reach and covered > 0.5 else None


def without_stubs(fit: Fit, shortest: float) -> Fit:
    """Drop the sides that are shorter than given and than half the median, so that their neighbours meet."""
    lengths = fit.sides[:, runs.LENGTH]
    sides = fit.sides[lengths >= min(shortest, float(np.median(lengths)) / 2)]
    headings = sides[:, runs.DX] + 1j * sides[:, runs.DY]
    sides[:, runs.TURN] = np.angle(headings / np.roll(headings, 1))
    is_polygon = len(sides) > 2 and np.abs(sides[:, runs.TURN]).min() >= limits.RULED_TURN
    return fit._replace(sides=sides) if is_polygon else fit


def _scaled_residual(fit: Fit) -> float:
    return fit.residual * len(fit.sides) ** 2


def _drawn(points: Floats) -> Floats:
    return points if points.shape[1] == 2 else np.ascontiguousarray(points[points[:, 2] > 0.5, :2])


def _fit_ruled(points: Floats, sums: Floats, spacing: float, pixel: float, stroke: float, jitter: float) -> Fit | None:
    table = runs.split_all_ways(sums, limits.RUN_COST * pixel**2)
    rows = runs.describe(points, sums, table, len(points) // 4, limits.SHALLOW_TURN).tolist()
    window = min(len(points) // 4, max(5, round(7 * pixel / spacing)))
    noise = max(jitter, limits.RULED_ROUGHNESS * runs.roughness(sums, window))
    shortest = max(limits.RULED_SIDE * pixel, limits.RULED_STUB * stroke)
    scaled = [math.hypot(row[runs.RESIDUAL], limits.RULED_FLOOR * pixel) * count**2 for count, row in enumerate(rows)]
    best, least = 0, math.inf
    for count in range(3, len(rows)):
        row, score = rows[count], scaled[count]
        if (
            score < least
            and row[runs.MIDDLE_RESIDUAL] <= noise
            and row[runs.SHORTEST] >= shortest
            and row[runs.SHORTEST_NOTCH] >= limits.RULED_NOTCH * stroke + shortest / 2
            and row[runs.LEAST_TURN] >= limits.RULED_TURN
            and row[runs.SHALLOW] <= limits.SHALLOW_SHARE
            and row[runs.LEAST_ANGLE] >= limits.RULED_TURN
            and row[runs.LEAST_RISE] >= limits.RULED_RISE * pixel
            and score < limits.RULED_RIVAL * min(scaled[max(3, count // 2) : count], default=math.inf)
        ):
            best, least = count, score
    if not best or rows[best][runs.CURVATURE] > limits.RULED_CURVATURE:
        return None
    sides = runs.fit_sides(points, sums, table[best, :best], 0.1)
    if runs.sharpness(points, table[best, :best], sides).min() < limits.RULED_SHARPNESS:
        return None
    return Fit(sides, rows[best][runs.RESIDUAL], rows[best][runs.CURVATURE], True)


def _fit_harmonic(whole: Floats, points: Floats, sums: Floats, pixel: float, fewest: int, lead: float) -> Fit | None:
    centre = complex(*whole[:, :2].mean(axis=0))
    offsets = whole[:, 0] + 1j * whole[:, 1] - centre
    radii = np.abs(offsets)
    radius = float(radii.mean())
    if np.ptp(radii) > limits.ROUND * radius + pixel:
        return None
    angles = np.linspace(0, 2 * np.pi, 2 * len(whole), endpoint=False)
    spectrum = np.fft.rfft(np.interp(angles, np.angle(offsets), radii, period=2 * np.pi)) / len(whole)
    ripples = np.abs(spectrum)
    count = fewest + int(np.argmax(ripples[fewest : max(fewest + 1, len(points) // 4)]))
    ideal = 2 * radius / count**2  # the first harmonic of a regular polygon's radius
    rivals = float(np.square(ripples[max(3, count // 3) : int(1.6 * count)]).sum() - ripples[count] ** 2)
    least = limits.HARMONIC_GRID if count in (8, 12) else limits.HARMONIC_LEAST
    if not (
        limits.HARMONIC_RANGE[0] <= ripples[count] / ideal <= limits.HARMONIC_RANGE[1]
        and ripples[count] ** 2 >= lead * rivals
        and ripples[count] >= least * pixel
    ):
        return None
    tips = np.exp(1j * (2 * np.pi * np.arange(count) - np.angle(spectrum[count])) / count)
    bearings = np.angle(points[:, 0] + 1j * points[:, 1] - centre)
    order = np.argsort(bearings)
    starts = order[np.searchsorted(bearings[order], np.angle(tips)) % len(points)].astype(np.int32)
    steps = np.diff(starts, append=starts[0]) % len(points)
    if steps.min() < 2 or steps.sum() != len(points):
        return None
    residual = math.sqrt(runs.fit_sides(points, sums, starts, 0.0)[:, runs.SQUARED_RESIDUAL].sum() / len(points))
    return Fit(runs.fit_sides(points, sums, starts, 0.1), residual, residual * count**2 / (1.47 * radius), True)


def fit_careful(curve: Floats, length: float, pixel: float, tolerances: Tolerances) -> Fit | None:
    """Fit many sides drawn by a steady hand, whose corners may be far shallower than those of a hasty sketch.

    Each true corner takes much off the squared residual, and each further one only a little of the hand's tremor. The
    count is at that elbow, provided that no smooth curve with as much freedom fits better.
    """
    even = runs.resample(curve, int(min(length / pixel, 720)))
    points = _drawn(even)
    if len(points) < 12 * limits.CAREFUL_SIDES:
        return None
    sums = runs.running_sums(points)
    regular = _fit_harmonic(even, points, sums, pixel, 2 * limits.CAREFUL_SIDES, limits.HARMONIC_LEAD / 4)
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
    return Fit(sides, row[runs.RESIDUAL], row[runs.CURVATURE], False, elbows[count] / limits.CAREFUL_ELBOW * 1.1)


def _smooth_residual(points: Floats, count: int) -> float:
    """Return the residual of the Fourier curve that has about as much freedom as a polygon with `count` sides."""
    places = points[:, 0] + 1j * points[:, 1]
    is_low = np.abs(np.fft.fftfreq(len(places), 1 / len(places))) <= 0.7 * count
    smooth = np.fft.ifft(np.fft.fft(places) * is_low)
    tangents = np.roll(smooth, -1) - np.roll(smooth, 1)
    return float(np.sqrt(np.mean(((places - smooth) * np.abs(tangents) / tangents).imag ** 2)))


def fit_freehand(curve: Floats, pixel: float, tolerances: Tolerances) -> Fit | None:
    """The best fit with wavering sides; None if the curve is smooth."""
    even = runs.resample(curve, 4 * limits.FREEHAND_POINTS)
    unstretch = _unstretching(even[:, :2])
    even[:, :2] = even[:, :2] @ unstretch
    points = _drawn(runs.resample(even, limits.FREEHAND_POINTS))
    sums = runs.running_sums(points)
    spacing = float(np.median(np.hypot(*np.diff(points, axis=0).T)))
    table = runs.split_all_ways(sums, spacing**2 / 4)
    rows = runs.describe(points, sums, table, len(points) // 6, 0.0)
    scaled = np.hypot(rows[3:, runs.RESIDUAL], limits.FREEHAND_WOBBLE * rows[3:, runs.MEAN_SIDE])
    scaled *= np.arange(3, len(rows)) ** 2

    def fitted(count: int) -> tuple[Floats, Floats, Floats]:
        """The sides, their turns, and the part of each turn that happens at its corner."""
        sides = runs.fit_sides(points, sums, table[count, :count], limits.FREEHAND_TRIM)
        turns = np.abs(sides[:, runs.TURN])
        return sides, turns, turns * np.minimum(1.0, runs.sharpness(points, table[count, :count], sides))

    def has_corners(count: int, sharpness: float, corner: float) -> bool:
        sides, turns, jumps = fitted(count)
        return bool(
            sides[:, runs.LENGTH].min()
            >= max(limits.FREEHAND_SIDE * sides[:, runs.LENGTH].mean(), limits.RULED_SIDE * pixel)
            and rows[count, runs.LEAST_ANGLE] >= limits.RULED_TURN
            and turns.min() >= corner
            and (jumps >= sharpness * turns).all()
        )

    corner, ranked = math.radians(tolerances.corner), (3 + np.argsort(scaled, kind="stable")).tolist()
    rivals = [count for count in ranked if scaled[count - 3] <= limits.FREEHAND_RIVAL * scaled.min()]
    is_plain = len(ranked) > 1 and scaled.min() <= limits.PLAIN_LEAD * scaled[ranked[1] - 3]
    if is_plain and has_corners(ranked[0], limits.DULL_SHARPNESS, 2 * corner):
        best = ranked[0]
    else:
        sharp = (count for count in rivals if has_corners(count, limits.FREEHAND_SHARPNESS, corner))
        best = next((count for count in sharp if fitted(count)[2].min() >= corner), 0)
    if not best:
        return None
    if best + 1 in rivals and rows[best + 1, runs.RESIDUAL] <= limits.SHORT_SIDE_GAIN * rows[best, runs.RESIDUAL]:
        best += has_corners(best + 1, limits.SHORT_SIDE_SHARPNESS, 2 * corner)
    starts: Ints = table[best, :best]
    _, turns, jumps = fitted(best)
    curvature = float(rows[best, runs.CURVATURE])
    if curvature > limits.FREEHAND_CURVATURE or jumps.sum() < (1 - limits.FREEHAND_BOW) * turns.sum():
        return None
    if rows[best, runs.RESIDUAL] > limits.FREEHAND_RESIDUAL * spacing * limits.FREEHAND_POINTS:
        return None
    points = points @ np.linalg.inv(unstretch)
    sides = runs.fit_sides(points, runs.running_sums(points), starts, 0.1)
    residual = math.sqrt(sides[:, runs.SQUARED_RESIDUAL].sum() / sides[:, runs.POINTS].sum())
    rival = min((scaled[count - 3] for count in ranked if count != best), default=math.inf)
    return Fit(sides, residual, curvature, False, float(rival / scaled[best - 3]))


def _unstretching(points: Floats) -> Floats:
    """The map that makes a long figure rounder and keeps its area. It keeps the count of sides, too."""
    variances, axes = np.linalg.eigh(np.cov(points.T))
    factor = (variances[1] / max(variances[0], 1e-3 * variances[1])) ** (limits.FREEHAND_UNSTRETCH / 4)
    return np.asarray(axes @ np.diag([factor, 1 / factor]) @ axes.T)
