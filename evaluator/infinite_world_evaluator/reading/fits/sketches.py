"""Strokes that are not a neat ring: the outline among them, or the reason that there is none.

The strokes are thinned, and their shortest breaks bridged one at a time until one loop accounts
for nearly all of them. What is left off the loop must be no more than overshoots.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ...support.arrays import Bytes, Floats
from .. import tolerances as limits
from ..tolerances import Tolerances
from ..trace.marks import Marks
from .polygons import star_points
from .skeleton import loose_ends, pixels_of, shortest_bridge, thin
from .verdict import Verdict, exception

_MARGIN = 3


class Loop(NamedTuple):
    """A closed curve along the middle of some strokes."""

    curve: Floats  # x, y, and 1 where drawn or 0 where bridged
    length: float
    gap: float = 0.0  # the longest break, in pixels
    is_neat: bool = True  # hardly any stroke is off it, as befits a ruled figure
    jitter: float = 0.0  # pixels by which tracing has roughened it
    period: float = 0.0  # pixels from one dash to the next, if it is dashed


class _Sheet(NamedTuple):
    """The marks, redrawn at a working scale."""

    mask: Bytes
    origin: Floats
    scale: float
    size: float
    stroke: float


def find_loop(marks: Marks, tolerances: Tolerances) -> Loop | Verdict:
    """Return the outline among the marks, or the exception that says why there is none."""
    if len(marks.holes) > 1 and sum(mark.is_plump for mark in marks.outlines) > 1:
        return exception("multiple", marks=len(marks.outlines))
    sheet = _redraw(marks)
    drawn = thin(sheet.mask)
    bridged, gap = drawn.copy(), 0.0
    reach = limits.BRIDGE_REACH * tolerances.gap * sheet.size + sheet.stroke
    thickest = 2 * float(cv2.distanceTransform(sheet.mask, cv2.DIST_L2, 3).max())
    while thickest <= 2 * sheet.stroke + limits.BLOB * sheet.size:
        faces = _faces(bridged)
        leftover = _leftover(faces, bridged, drawn, sheet, tolerances) if faces else math.inf
        if leftover <= limits.LEFTOVER:
            loop = faces[0]
            is_drawn = sheet.mask[loop[:, 1], loop[:, 0]]
            if is_drawn.mean() < 1 - limits.BRIDGED_SHARE:
                break
            curve = np.column_stack([(loop - _MARGIN) / sheet.scale + sheet.origin, is_drawn])
            second = cv2.contourArea(faces[1]) / cv2.contourArea(loop) if len(faces) > 1 else 0.0
            gap = 0.0 if is_drawn.all() else max(0.0, gap - sheet.stroke)
            jitter = limits.STEPPED_JITTER / sheet.scale
            is_blunt = marks.stroke > limits.PEN_SHARE * marks.size  # so wide a pen merges the sides of a sharp corner
            is_neat = second <= limits.SECOND_FACE / 10 and (is_blunt or leftover <= limits.LEFTOVER / 3)
            return Loop(curve, cv2.arcLength(loop, True) / sheet.scale, gap / sheet.scale, is_neat, jitter)
        is_closed = bool(faces) and np.ptp(faces[0], axis=0).max() > limits.CLOSED * marks.size * sheet.scale
        is_hopeless = (
            is_closed and len(marks.outlines) > limits.MOST_FACES and not gap
        )  # the other marks are no part of it
        if is_hopeless or (bridge := shortest_bridge(bridged, reach)) is None:
            break
        cv2.line(bridged, bridge[0].tolist(), bridge[1].tolist(), 1)
        gap = max(gap, math.dist(*bridge))
    return _name_failure(marks, sheet, drawn)


def _redraw(marks: Marks) -> _Sheet:
    everything = np.concatenate([mark.points for mark in marks.outlines])
    origin, extent = everything.min(axis=0), np.ptp(everything, axis=0)
    size = float(np.clip(extent.max() * limits.WORK_STROKE / marks.stroke, *limits.WORK_SIZE))
    scale = size / float(extent.max())
    mask = np.zeros(tuple((extent[::-1] * scale).astype(int) + 2 * _MARGIN + 2), np.uint8)
    contours = [((each.points - origin) * scale + _MARGIN) * 16 for each in marks.outlines + marks.holes]
    cv2.fillPoly(mask, [contour.round().astype(np.int32) for contour in contours], 1, shift=4)
    return _Sheet(mask, origin, scale, size, marks.stroke * scale + 1)


def _faces(skeleton: Bytes) -> list[np.ndarray]:
    """The loops of a skeleton, largest first, each running the way that makes its area positive."""
    contours, _ = cv2.findContours(skeleton, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    faces = [_without_spurs(contour[:, 0]) for contour in contours if cv2.contourArea(contour, oriented=True) > 4]
    return sorted(faces, key=lambda face: -cv2.contourArea(face))


def _without_spurs(loop: np.ndarray) -> np.ndarray:
    """Return the outer edge of a filled loop, which no longer runs up and down the branches inside it."""
    filled = cv2.fillPoly(np.zeros(loop.max(axis=0)[::-1] + 2, np.uint8), [loop], 1)
    return np.ascontiguousarray(cv2.findContours(filled, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0][0][::-1, 0])


def _leftover(faces: list[np.ndarray], bridged: Bytes, drawn: Bytes, sheet: _Sheet, tolerances: Tolerances) -> float:
    """The length of the overshoots over that of the largest loop; infinite if there is more than overshoots."""
    loop = faces[0]
    if len(faces) > 1 and cv2.contourArea(faces[1]) > limits.SECOND_FACE * cv2.contourArea(loop):
        return math.inf
    off_loop, inside = np.ones_like(drawn), np.zeros_like(drawn)
    off_loop[loop[:, 1], loop[:, 0]] = 0
    cv2.fillPoly(inside, [loop], 1)
    columns, rows = pixels_of(drawn).T
    distances = cv2.distanceTransform(off_loop, cv2.DIST_L2, 3)[rows, columns]
    leftover = distances > sheet.stroke + 0.02 * sheet.size
    _, pieces = cv2.connectedComponents(bridged)
    on_loop = pieces[rows, columns] == pieces[loop[0, 1], loop[0, 0]]
    are_overshoots = (
        distances.max() <= tolerances.overshoot * sheet.size + sheet.stroke
        and (leftover & (inside[rows, columns] > 0)).sum() <= limits.SMALL * sheet.size
        and not (leftover & ~on_loop).any()
    )
    return float(leftover.sum() / len(loop)) if are_overshoots else math.inf


def _name_failure(marks: Marks, sheet: _Sheet, drawn: Bytes) -> Verdict:
    pieces = len(marks.outlines)
    if pieces > 1 and (marks.holes or any(mark.area > limits.COMPACT * mark.length**2 for mark in marks.outlines)):
        return exception("multiple", marks=pieces)
    if marks.holes:
        points = star_points(marks.outlines[0].points)
        has_centre = marks.holes[0].area > limits.STAR_CENTRE * marks.size**2
        return exception("star", points=points) if points and has_centre else exception("tangled")
    spur = int(max(2 * sheet.stroke, limits.SPECK_SHARE * sheet.size))
    return exception("tangled" if len(loose_ends(drawn, spur)) > 2 * pieces else "open")
