"""From fitted sides to a verdict: regular, irregular, or a star."""

import math
import operator

import cv2
import numpy as np

from ...support.arrays import Floats
from .. import tolerances as limits
from ..tolerances import Tolerances
from .runs import corners
from .sides import Curve, Fit
from .verdict import Verdict, exception


def judge_polygon(fit: Fit, outward: float, curve: Curve, tolerances: Tolerances) -> Verdict:
    """Say whether the sides, once moved `outward`, make a regular polygon, an irregular one, or none."""
    vertices, turns = corners(fit.sides, outward), fit.sides["turn"].tolist()
    if not fit.is_ruled and not outward:  # bowed sides meet far beyond the corner that a person sees
        drawn = curve.points[:, :2]
        vertices = (vertices + drawn[np.linalg.norm(vertices[:, None] - drawn, axis=2).argmin(axis=1)]) / 2
    pixel, places = curve.pixel, vertices.view(complex).ravel().tolist()  # lists are quicker than arrays, for so few
    sides = [abs(end - start) for start, end in zip(places, places[1:] + places[:1], strict=True)]
    if min(sides) < pixel or not fit.is_resolved:
        return exception("unresolved")
    if abs(sum(turns) - 2 * math.pi) > 1:
        return exception("tangled")
    if not fit.is_ruled and _has_an_arc(fit, curve, tolerances):
        return exception("curved")
    if min(turns) < 0 and (points := _like_points(sides, turns, fit.is_ruled, pixel)):
        return exception("star", points=points, ruled=float(fit.is_ruled))
    slack = limits.VERTEX_SLACK * pixel + (1 if fit.is_ruled else 2) * fit.residual
    side_error, angle_error = _irregularity(places, sides, turns, slack)
    lenience = 1.0 if fit.is_ruled else limits.FREEHAND_LENIENCE
    is_regular = side_error <= lenience * tolerances.side and angle_error <= lenience * tolerances.angle
    measurements = {"side_error": side_error, "angle_error": angle_error, "residual": fit.residual}
    measurements |= {"ruled": float(fit.is_ruled), "margin": fit.margin, "exact": float(fit.is_exact)}
    return Verdict("regular_polygon" if is_regular else "irregular_polygon", len(sides), vertices, measurements)


def _has_an_arc(fit: Fit, curve: Curve, tolerances: Tolerances) -> bool:
    """Say whether a side bows plainly though others are ruled, as a cone's base does. No hand is so uneven."""
    residuals, lengths = np.sqrt(fit.sides["middle_variance"]), fit.sides["length"]
    bows, least = np.abs(fit.sides["bow"]), max(limits.SMALL * curve.size, limits.COARSE * curve.pixel / 2)
    is_bowed = (bows > 0.7 * math.radians(tolerances.corner)) & (bows < math.pi / 2) & (lengths > least)  # or dented
    ruler = residuals[is_bowed].max(initial=0) / limits.UNEVEN_SIDES
    return bool(ruler > curve.jitter / 2 and lengths[residuals < ruler].sum() > lengths.sum() / 2)


def _irregularity(places: list[complex], sides: list[float], turns: list[float], slack: float) -> tuple[float, float]:
    """Return how far the lengths and the angles are from regular, if each corner may be `slack` out of place."""
    count, centre = len(sides), sum(places) / len(sides)
    offsets = [place - centre for place in places]
    radii = list(map(abs, offsets))
    side, radius, turn = sum(sides) / count, sum(radii) / count, 2 * math.pi / count
    sliding = 2 * slack / math.sin(turn / 2)  # a shallow corner slides far along its sides for a small error across
    # The longest diameter over the shortest, less 1. It is plain to see in a round figure, and less so in a triangle.
    squash = abs(sum(map(operator.mul, offsets, offsets))) / (count * radius**2)
    length_error = max(
        (max(max(sides) - side, side - min(sides)) - sliding) / side,
        (max(max(radii) - radius, radius - min(radii)) - slack) / radius,
        (squash - slack / radius) / (1 + (4 / count) ** 2),
    )
    angle_error = max(max(turns) - turn, turn - min(turns)) - 3 * slack / side
    return max(0.0, length_error), math.degrees(max(0.0, angle_error))


def _like_points(sides: list[float], turns: list[float], is_ruled: bool, pixel: float) -> int:
    """Return the number of a polygon's points, if it has like ones all round; otherwise 0. A tip may be cut off."""
    notches = [at for at, turn in enumerate(turns) if turn < 0]
    per_point = len(sides) / len(notches)
    if len(notches) < 3 or per_point not in (2, 3) or (np.diff(notches) != per_point).any():
        return 0
    points = np.roll(sides, -notches[0]).reshape(len(notches), -1)
    flanks = points[:, [0, -1]]
    if per_point == 3 and points[:, 1].max() > limits.BLUNT_TIP * flanks.max():
        return 0
    is_usual = limits.STAR_POINTS <= len(notches) <= limits.STAR_POINTS + 1  # which people draw, however badly
    evenness = limits.STAR_EVENNESS ** (1 + is_usual / 2 + (not is_ruled))
    kinds = [flanks] if len(notches) < limits.STAR_POINTS else flanks.T
    return len(notches) if all(kind.max() <= evenness * kind.min() + pixel for kind in kinds) else 0


def notches_of(silhouette: Floats) -> tuple[list[float], float]:
    """Return the width of each deep notch in a silhouette, and the length of its convex hull."""
    hull = np.sort(cv2.convexHull(silhouette.astype(np.float32), returnPoints=False).ravel()).astype(int)
    twice = np.tile(silhouette @ (1, 1j), 2)
    stops, least = np.append(hull[1:], hull[0] + len(silhouette)), limits.STAR_NOTCH * np.ptp(silhouette, axis=0).max()
    chords = twice[stops] - twice[hull]
    widths = [
        abs(chord)
        for start, stop, chord in zip(hull.tolist(), stops.tolist(), chords.tolist(), strict=True)
        if abs(chord) > least and np.abs(((twice[start:stop] - twice[start]) / chord).imag).max() * abs(chord) > least
    ]
    return widths, float(np.abs(chords).sum())


def star_points(silhouette: Floats) -> int:
    """Return how many points a silhouette has, if it is notched all round like a star; otherwise 0."""
    notches, perimeter = notches_of(silhouette)
    is_all_round = len(notches) >= limits.STAR_POINTS and sum(notches) >= limits.STAR_COVER * perimeter
    return len(notches) if is_all_round and max(notches) <= limits.STAR_EVENNESS**3.5 * min(notches) else 0
