"""How many sides a closed curve has, by three models of how it was drawn.

A smooth curve split into k runs leaves a residual that falls as 1/k². So residual times k² is level
for a circle, and dips at a polygon's true count, whatever its size. Each model looks for that dip:

- *ruled*: the sides are straight to within the pixels' own noise, so small features count;
- *harmonic*: the radius ripples once a side, which finds a regular polygon too fine for runs;
- *freehand*: the sides waver, so only features that are large beside the wavering count.
"""

import math
from typing import NamedTuple

import numpy as np

from ...support.jit import Floats, Ints
from .. import tolerances as limits
from ..tolerances import Tolerances
from . import runs


class Fit(NamedTuple):
    sides: Floats  # as `runs.fit_sides` gives them
    residual: float  # pixels
    curvature: float  # about 0 for a polygon and 1 for a circle
    ruled: bool


def fit_exact(curve: Floats, length: float, grain: float, stroke: float, jitter: float) -> Fit | None:
    """The ruled or the harmonic fit, whichever holds. A third column of `curve` is 0 across gaps."""
    count = max(24, int(min(length, 20 * math.sqrt(length))))
    whole = runs.resample(curve, count)
    points = _drawn(whole)
    if len(points) < 16:
        return None
    sums = runs.running_sums(points)
    ruled = _fit_ruled(points, sums, length / count, grain, stroke, jitter)
    if ruled is not None and ruled.curvature < limits.DECISIVE:
        return ruled
    regular = _fit_harmonic(whole, points, sums, grain)
    if ruled is None or regular is None:
        return ruled or regular
    is_finer = len(ruled.sides) > len(regular.sides) and _dip(ruled) < 0.8 * _dip(regular)
    return ruled if is_finer else regular


def _dip(fit: Fit) -> float:
    return fit.residual * len(fit.sides) ** 2


def _drawn(points: Floats) -> Floats:
    return points if points.shape[1] == 2 else np.ascontiguousarray(points[points[:, 2] > 0.5, :2])


def _fit_ruled(points: Floats, sums: Floats, spacing: float, grain: float, stroke: float, jitter: float) -> Fit | None:
    table = runs.split_all_ways(sums, limits.RUN_COST * grain**2)
    rows = runs.describe(points, sums, table, len(points) // 4, limits.SHALLOW_TURN).tolist()
    window = min(len(points) // 4, max(5, round(7 * grain / spacing)))
    noise = max(jitter, limits.RULED_ROUGHNESS * runs.roughness(sums, window))
    shortest = max(limits.RULED_SIDE * grain, limits.RULED_STUB * stroke)
    dips = [math.hypot(row[runs.RESIDUAL], limits.RULED_FLOOR * grain) * count**2 for count, row in enumerate(rows)]
    best, least = 0, math.inf
    for count in range(3, len(rows)):
        row, dip = rows[count], dips[count]
        if (
            dip < least
            and row[runs.MIDDLE_RESIDUAL] <= noise
            and row[runs.SHORTEST] >= shortest
            and row[runs.SHORTEST_NOTCH] >= limits.RULED_NOTCH * stroke + shortest / 2
            and row[runs.LEAST_TURN] >= limits.RULED_TURN
            and row[runs.SHALLOW] <= limits.SHALLOW_SHARE
            and row[runs.LEAST_ANGLE] >= limits.RULED_TURN
            and row[runs.LEAST_RISE] >= limits.RULED_RISE * grain
            and dip < limits.RULED_RIVAL * min(dips[max(3, count // 2) : count], default=math.inf)
        ):
            best, least = count, dip
    if not best or rows[best][runs.CURVATURE] > limits.RULED_CURVATURE:
        return None
    sides = runs.fit_sides(points, sums, table[best, :best], 0.1)
    if runs.sharpness(points, table[best, :best], sides).min() < limits.RULED_SHARPNESS:
        return None
    return Fit(sides, rows[best][runs.RESIDUAL], rows[best][runs.CURVATURE], True)


def _fit_harmonic(whole: Floats, points: Floats, sums: Floats, grain: float) -> Fit | None:
    centre = complex(*whole[:, :2].mean(axis=0))
    offsets = whole[:, 0] + 1j * whole[:, 1] - centre
    radii = np.abs(offsets)
    radius = float(radii.mean())
    if np.ptp(radii) > limits.ROUND * radius + grain:
        return None
    angles = np.linspace(0, 2 * np.pi, 2 * len(whole), endpoint=False)
    spectrum = np.fft.rfft(np.interp(angles, np.angle(offsets), radii, period=2 * np.pi)) / len(whole)
    ripples = np.abs(spectrum)
    count = 5 + int(np.argmax(ripples[5 : max(6, len(points) // 4)]))
    ideal = 2 * radius / count**2  # the first harmonic of a regular polygon's radius
    rivals = float(np.square(ripples[max(3, count // 3) : int(1.6 * count)]).sum() - ripples[count] ** 2)
    least = limits.HARMONIC_GRID if count in (8, 12) else limits.HARMONIC_LEAST
    if not (
        limits.HARMONIC_RANGE[0] <= ripples[count] / ideal <= limits.HARMONIC_RANGE[1]
        and ripples[count] ** 2 >= limits.HARMONIC_LEAD * rivals
        and ripples[count] >= least * grain
    ):
        return None
    tips = np.exp(1j * (2 * np.pi * np.arange(count) - np.angle(spectrum[count])) / count)
    bearings = np.angle(points[:, 0] + 1j * points[:, 1] - centre)
    order = np.argsort(bearings)
    starts = order[np.searchsorted(bearings[order], np.angle(tips)) % len(points)].astype(np.int32)
    steps = np.diff(starts, append=starts[0]) % len(points)
    if steps.min() < 2 or steps.sum() != len(points):
        return None
    residual = math.sqrt(runs.fit_sides(points, sums, starts, 0.0)[:, 5].sum() / len(points))
    return Fit(runs.fit_sides(points, sums, starts, 0.1), residual, residual * count**2 / (1.47 * radius), True)


def fit_freehand(curve: Floats, grain: float, tolerances: Tolerances) -> Fit | None:
    """The best fit with wavering sides; None if the curve is smooth."""
    even = runs.resample(curve, 4 * limits.FREEHAND_POINTS)
    unstretch = _unstretching(even[:, :2])
    even[:, :2] = even[:, :2] @ unstretch
    points = _drawn(runs.resample(even, limits.FREEHAND_POINTS))
    sums = runs.running_sums(points)
    spacing = float(np.median(np.hypot(*np.diff(points, axis=0).T)))
    table = runs.split_all_ways(sums, spacing**2 / 4)
    rows = runs.describe(points, sums, table, len(points) // 6, 0.0)
    dips = np.hypot(rows[3:, runs.RESIDUAL], limits.FREEHAND_WOBBLE * rows[3:, runs.MEAN_SIDE])
    dips *= np.arange(3, len(rows)) ** 2

    def fitted(count: int) -> tuple[Floats, Floats, Floats]:
        """The sides, their turns, and the part of each turn that happens at its corner."""
        sides = runs.fit_sides(points, sums, table[count, :count], limits.FREEHAND_TRIM)
        turns = np.abs(sides[:, 7])
        return sides, turns, turns * np.minimum(1.0, runs.sharpness(points, table[count, :count], sides))

    def has_corners(count: int, sharpness: float, corner: float) -> bool:
        sides, turns, jumps = fitted(count)
        return bool(
            sides[:, 4].min() >= max(limits.FREEHAND_SIDE * sides[:, 4].mean(), limits.RULED_SIDE * grain)
            and rows[count, runs.LEAST_ANGLE] >= limits.RULED_TURN
            and turns.min() >= corner
            and (jumps >= sharpness * turns).all()
        )

    corner, ranked = math.radians(tolerances.corner), (3 + np.argsort(dips, kind="stable")).tolist()
    rivals = [count for count in ranked if dips[count - 3] <= limits.FREEHAND_RIVAL * dips.min()]
    is_plain = len(ranked) > 1 and dips.min() <= limits.DEEP_DIP * dips[ranked[1] - 3]
    if is_plain and has_corners(ranked[0], limits.DULL_SHARPNESS, 2 * corner):
        best = ranked[0]
    else:
        sharp = (count for count in rivals if has_corners(count, limits.FREEHAND_SHARPNESS, corner))
        best = next((count for count in sharp if fitted(count)[2].min() >= corner), 0)
    if not best:
        return None
    if best + 1 in rivals and rows[best + 1, runs.RESIDUAL] <= limits.KEEN_GAIN * rows[best, runs.RESIDUAL]:
        best += has_corners(best + 1, limits.KEEN_SHARPNESS, 2 * corner)
    starts: Ints = table[best, :best]
    _, turns, jumps = fitted(best)
    curvature = float(rows[best, runs.CURVATURE])
    if curvature > limits.FREEHAND_CURVATURE or jumps.sum() < (1 - limits.FREEHAND_BOW) * turns.sum():
        return None
    if rows[best, runs.RESIDUAL] > limits.FREEHAND_RESIDUAL * spacing * limits.FREEHAND_POINTS:
        return None
    points = points @ np.linalg.inv(unstretch)
    sides = runs.fit_sides(points, runs.running_sums(points), starts, 0.1)
    return Fit(sides, math.sqrt(sides[:, 5].sum() / sides[:, 6].sum()), curvature, False)


def _unstretching(points: Floats) -> Floats:
    """The map that makes a long figure rounder and keeps its area. It keeps the count of sides, too."""
    variances, axes = np.linalg.eigh(np.cov(points.T))
    factor = (variances[1] / max(variances[0], 1e-3 * variances[1])) ** (limits.FREEHAND_UNSTRETCH / 4)
    return np.asarray(axes @ np.diag([factor, 1 / factor]) @ axes.T)
