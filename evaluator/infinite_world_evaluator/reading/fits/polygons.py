"""From fitted sides to a verdict: regular, irregular, or a star."""

import math

import cv2
import numpy as np

from ...support.jit import Floats, kernel
from .. import tolerances as limits
from ..tolerances import Tolerances
from .runs import TURN
from .sides import Fit
from .verdict import Verdict, exception


def judge_polygon(fit: Fit, vertices: Floats, pixel: float, tolerances: Tolerances) -> Verdict:
    """Say whether the corners make a regular polygon, an irregular one, or none."""
    count = len(vertices)
    shortest, longest, turning, alternates, side_error, angle_error = _measure(vertices, limits.VERTEX_SLACK * pixel)
    if shortest < pixel:
        return exception("unresolved")
    if abs(turning - 2 * math.pi) > 1:
        return exception("tangled")
    if alternates and (count >= 2 * limits.STAR_POINTS or longest <= limits.STAR_EVENNESS * shortest + pixel):
        return exception("star", points=count // 2, ruled=float(fit.ruled))
    if count >= 3 * limits.STAR_POINTS and _is_a_blunt_star(vertices):
        return exception("star", points=count // 3, ruled=float(fit.ruled))
    lenience = 1.0 if fit.ruled else limits.FREEHAND_LENIENCE
    is_regular = side_error <= lenience * tolerances.side and angle_error <= lenience * tolerances.angle
    measurements = {
        "side_error": side_error,
        "angle_error": angle_error,
        "residual": fit.residual,
        "curvature": fit.curvature,
        "ruled": float(fit.ruled),
        **({} if fit.ruled else {"margin": min(fit.margin, 10.0)}),
    }
    return Verdict("regular_polygon" if is_regular else "irregular_polygon", count, vertices, measurements)


def _is_a_blunt_star(vertices: Floats) -> bool:
    """Say whether a polygon is a star whose tips are cut off, so that every third side is a stub."""
    if len(vertices) % 3:
        return False
    sides = np.linalg.norm(vertices - np.roll(vertices, 1, axis=0), axis=1).reshape(-1, 3)
    has_stubs = sides.max(axis=0).min() < limits.FREEHAND_SIDE * sides.max()
    return bool(has_stubs) and 3 * star_points(vertices) == len(vertices)


@kernel
def _measure(vertices: Floats, slack: float) -> tuple[float, float, float, bool, float, float]:
    """The shortest and longest side, the whole turn, whether turns alternate, and how far the sides and
    angles are from regular once each corner is allowed to be `slack` out of place."""
    count = len(vertices)
    sides, radii, turns = np.empty(count), np.empty(count), np.empty(count)
    centre_x = centre_y = perimeter = radius = turning = longest = 0.0
    shortest = math.inf
    for index in range(count):
        centre_x, centre_y = centre_x + vertices[index, 0] / count, centre_y + vertices[index, 1] / count
    for index in range(count):
        x, y = vertices[index - 1, 0], vertices[index - 1, 1]
        ax, ay = x - vertices[index - 2, 0], y - vertices[index - 2, 1]
        bx, by = vertices[index, 0] - x, vertices[index, 1] - y
        sides[index], radii[index] = math.hypot(bx, by), math.hypot(x - centre_x, y - centre_y)
        turns[index] = math.atan2(ax * by - ay * bx, ax * bx + ay * by)
        perimeter, radius, turning = perimeter + sides[index], radius + radii[index] / count, turning + turns[index]
        shortest, longest = min(shortest, sides[index]), max(longest, sides[index])
    side, ideal = perimeter / count, 2 * math.pi / count
    alternates, side_error, angle_error = True, 0.0, 0.0
    for index in range(count):
        alternates = alternates and turns[index] * turns[index - 1] < 0
        # A shallow corner slides far along its sides for a small error across them.
        side_error = max(side_error, (abs(sides[index] - side) - slack / math.sin(ideal / 2) ** 2) / side)
        side_error = max(side_error, (abs(radii[index] - radius) - slack) / radius)
        angle_error = max(angle_error, abs(turns[index] - ideal) - 3 * slack / side)
    return shortest, longest, turning, alternates, side_error, math.degrees(angle_error)


def star_points(silhouette: Floats) -> int:
    """How many points a silhouette has, if it is notched all round like a star; otherwise 0."""
    hull = np.sort(cv2.convexHull(silhouette.astype(np.float32), returnPoints=False).ravel())
    size = float(np.ptp(silhouette, axis=0).max())
    places = silhouette[:, 0] + 1j * silhouette[:, 1]
    twice = np.concatenate([places, places])
    notches, perimeter = [], 0.0
    for start, stop in zip(hull, [*hull[1:], hull[0] + len(places)], strict=True):
        chord = twice[stop] - twice[start]
        perimeter += abs(chord)
        if abs(chord) > limits.STAR_NOTCH * size:
            depth = np.abs(((twice[start:stop] - twice[start]) / chord).imag).max() * abs(chord)
            if depth > limits.STAR_NOTCH * size:
                notches.append(abs(chord))
    is_star = (
        len(notches) >= limits.STAR_POINTS
        and sum(notches) >= limits.STAR_COVER * perimeter
        and max(notches) <= limits.STAR_SPREAD * min(notches)
    )
    return len(notches) if is_star else 0


@kernel
def bluntness(points: Floats, vertices: Floats, sides: Floats, stroke: float) -> float:
    """How much farther the edge stays from any convex corner than a bevelled stroke would."""
    worst = 0.0
    for corner in range(len(vertices)):
        if sides[corner, TURN] > 0:
            nearest = math.inf
            for index in range(len(points)):
                dx, dy = points[index, 0] - vertices[corner, 0], points[index, 1] - vertices[corner, 1]
                nearest = min(nearest, dx * dx + dy * dy)
            cosine = math.cos(sides[corner, TURN] / 2)
            worst = max(worst, math.sqrt(nearest) - stroke / 2 * (1 / cosine - cosine))
    return worst


@kernel
def farthest_outside(points: Floats, vertices: Floats) -> float:
    """The greatest distance from a polygon's sides of any of the points that lie outside it."""
    farthest = 0.0
    for index in range(0, len(points), 1 + len(points) // 1000):
        x, y = points[index, 0], points[index, 1]
        nearest, inside = math.inf, False
        for side in range(len(vertices)):
            ax, ay = vertices[side - 1, 0], vertices[side - 1, 1]
            dx, dy = vertices[side, 0] - ax, vertices[side, 1] - ay
            share = min(1.0, max(0.0, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy + 1e-12)))
            nearest = min(nearest, (x - ax - share * dx) ** 2 + (y - ay - share * dy) ** 2)
            if (ay > y) != (vertices[side, 1] > y) and x < ax + (y - ay) * dx / dy:
                inside = not inside
        if not inside:
            farthest = max(farthest, nearest)
    return math.sqrt(farthest)
