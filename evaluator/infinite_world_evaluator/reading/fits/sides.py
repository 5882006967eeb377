"""How many sides a closed curve has, if it was drawn with a ruler. `freehand` has the models of a hand.

A smooth curve split into k runs leaves a residual that falls as 1/k². So residual times k² is level
for a circle, and dips at a polygon's true count, whatever its size. Each model looks for that minimum:

- *ruled*: the sides are straight to within the pixels' own noise, so small features count;
- *harmonic*: the radius ripples once a side, which finds a regular polygon too fine for runs;
- *marked*: only the straight stretches are fitted, so rounded corners, dots and ticks do not count.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ...support.jit import Floats
from .. import tolerances as limits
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
    points = drawn_part(whole)
    if len(points) < 16:
        return None
    sums = runs.running_sums(points)
    ruled = _fit_ruled(points, sums, length / count, pixel, stroke, jitter)
    if ruled is not None and ruled.curvature < limits.DECISIVE:
        return ruled
    regular = fit_harmonic(whole, points, sums, pixel, 5, limits.HARMONIC_LEAD)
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
    lengths = np.linalg.norm(vertices - np.roll(vertices, -1, axis=0), axis=1)
    if np.median(fit.sides[:, runs.POINTS] * length / count / (lengths + 1e-9)) < 0.4:
        return None  # most sides are short tangents to an arc, since a side's points are its middle four fifths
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


def drawn_part(points: Floats) -> Floats:
    """Return the x and y of the points that have ink, which a third column flags if there is one."""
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
    starts, residual, curvature = table[best, :best], rows[best][runs.RESIDUAL], rows[best][runs.CURVATURE]
    wavers = residual > limits.WAVERING * pixel and curvature > limits.DECISIVE / 3 and best < limits.CAREFUL_SIDES
    if wavers and rows[best][runs.LEAST_TURN] < math.pi / best:  # a hand's bow, which `freehand` knows better
        return None
    sides = runs.fit_sides(points, sums, starts, 0.1)
    if min(runs.sharpness(points, starts, sides).tolist()) < limits.RULED_SHARPNESS:
        return None
    return Fit(sides, residual, curvature, not wavers)


def fit_harmonic(whole: Floats, points: Floats, sums: Floats, pixel: float, fewest: int, lead: float) -> Fit | None:
    """Fit a regular polygon to a round curve whose radius ripples at one frequency, at least `fewest` times."""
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
