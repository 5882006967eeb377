"""A group is two or more separate shapes of one kind: triangles, squares or circles.

Each mark is read on its own, as a single figure would be. Unlike, nested or overlapping shapes are no group.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ...support.arrays import Floats
from .. import tolerances as limits
from ..fits.outlines import read_region, read_whole
from ..fits.verdict import Verdict
from ..tolerances import Tolerances
from ..trace.ink import Ink
from ..trace.marks import Contour, Marks


class _Shape(NamedTuple):
    kind: str  # the group that it would belong to
    vertices: Floats
    sides: int = 0  # of the polygon that a circle could as well be


def fit_group(marks: Marks, ink: Ink, tolerances: Tolerances) -> Verdict | None:
    """Return the group that the outermost marks make, or None. What they hold is counted as `other marks`."""
    if not 2 <= len(marks.outlines) <= limits.MOST_SHAPES or not marks.outlines[0].is_plump:
        return None
    if marks.dirt > limits.GROUP_DIRT or marks.outlines[1].size < limits.SHAPE_RANGE * marks.size:
        return None
    every = [*marks.outlines, *(it for it in marks.specks if it.size >= limits.LEAST_SHAPE * ink.pixel_scale)]
    boxes = np.array([[*it.points.min(axis=0), *it.points.max(axis=0)] for it in every])
    held = {id(it) for inner in _held(every, boxes, every) for it in inner}
    members: dict[int, _Shape] = {}
    for at, (mark, holes) in enumerate(zip(every, _held(every, boxes, marks.holes), strict=True)):
        if id(mark) not in held:
            shape = _read_mark(mark, holes, ink, tolerances)
            if shape is None or shape.kind != members.get(0, shape).kind:
                return None
            members[at] = shape
            held |= {id(hole) for hole in holes if hole is not holes[0] or hole.size < mark.size / 2}
    kind, vertices = members[0].kind, np.concatenate([shape.vertices for shape in members.values()])
    if len(members) < 2 or (members[0].sides and len({shape.sides for shape in members.values()}) == 1):
        return None
    hull = cv2.contourArea(cv2.convexHull(vertices.astype(np.float32)))
    if kind == "triangles" and sum(every[at].area for at in members) > limits.SOLID_HULL * hull:
        return None  # they tile one shape, as the faces of a pyramid do
    could_be_dots = kind != "triangles" and _are_strung_out(boxes[list(members)], marks.size)
    doubt = "the shapes may be the dots of a dotted figure" if could_be_dots else None
    return Verdict(kind, len(members), vertices, {"other marks": len(held)}, doubt=doubt)


def _held(marks: list[Contour], boxes: Floats, others: list[Contour]) -> list[list[Contour]]:
    """Return for each mark, whose box is given, the other contours that lie inside it."""
    places = np.array([other.points[0] for other in others]).reshape(-1, 2)
    is_in_box = ((boxes[:, None, :2] < places) & (places < boxes[:, None, 2:])).all(axis=2)
    return [
        [others[at] for at in np.flatnonzero(row) if mark.holds(others[at])]
        for mark, row in zip(marks, np.asarray(is_in_box), strict=True)
    ]


def _are_strung_out(boxes: Floats, size: float) -> bool:
    """Say whether shapes are tiny and each has just two close neighbours, as the dots of a dotted line have."""
    centres = (boxes[:, :2] + boxes[:, 2:]) @ (0.5, 0.5j)
    if len(boxes) < limits.LEAST_DOTS or size > limits.SPECK_SHARE * np.ptp(boxes.reshape(-1, 2), axis=0).max():
        return False
    _, nearest, second, third = np.median(np.sort(np.abs(centres[:, None] - centres))[:, :4], axis=0)
    return bool(second < 1.15 * nearest < third / 1.1)


def _read_mark(mark: Contour, holes: list[Contour], ink: Ink, tolerances: Tolerances) -> _Shape | None:
    """Read a mark by its outer edge, or else as a sketch, with gaps and overshoots."""
    pixel, alone = ink.pixel_scale, Marks([mark], holes, mark.size, 0.0, 0, 0.0, []).outermost()
    if mark.size < limits.LEAST_SHAPE * pixel:
        return None
    if mark.is_plump and np.abs((mark.points - mark.points.mean(axis=0)) @ (1, 1j)).std() < ink.jitter:
        return _shape_of(Verdict("curved", None, None, {}, mark.points), pixel, tolerances)  # no fit is needed
    if mark.is_plump and (shape := _shape_of(read_region(mark, ink, tolerances), pixel, tolerances)):
        is_an_outline = alone.holes and shape.kind != "circles"
        return (
            shape._replace(vertices=_midway(shape.vertices, alone.holes[0].area / mark.area))
            if is_an_outline
            else shape
        )
    return _shape_of(read_whole(alone, ink, tolerances), pixel, tolerances)


def _midway(corners: Floats, hollow: float) -> Floats:
    """Move an outer edge's corners to the middle of its stroke, given the share of its area that is hollow."""
    opposite = np.linalg.norm(np.roll(corners, 1, axis=0) - np.roll(corners, -1, axis=0), axis=1)
    incentre = np.average(corners, axis=0, weights=opposite)
    return np.asarray(incentre + (corners - incentre) * (1 + math.sqrt(hollow)) / 2)


def _shape_of(verdict: Verdict, pixel: float, tolerances: Tolerances) -> _Shape | None:
    """Return the triangle, square or circle that a verdict names, if any."""
    name, _, corners, _, path = verdict[:5]
    sides = 0 if corners is None or not name.endswith("polygon") else len(corners)
    if corners is not None and (sides == 3 or (sides == 4 and name == "regular_polygon")):
        return _Shape("triangles" if sides == 3 else "squares", corners)
    if path is not None and (sides > 4 or name in ("curved", "unresolved")):
        centre = (path[:, :2].min(axis=0) + path[:, :2].max(axis=0)) / 2
        radii = np.hypot(*(path[:, :2] - centre).T)
        bulge = radii.mean() * (1 - math.cos(math.pi / sides)) if sides else 0.0
        if np.ptp(radii) <= 2 * tolerances.side * radii.mean() + pixel and bulge < limits.UNSEEN_BULGE * pixel:
            return _Shape("circles", np.array([centre, centre + np.array([radii.mean(), 0])]), sides)
    return None


def outlines_of(corners: int, vertices: Floats) -> list[Floats]:
    """Return the closed outline of each shape in a group of polygons with this many corners."""
    return [np.vstack([shape, shape[:1]]) for shape in vertices.reshape(-1, corners, 2)]


def circles_of(vertices: Floats) -> list[Floats]:
    """Return the outline of each circle, which is given as its centre and a point on it."""
    angles = np.linspace(0, 2 * math.pi, 49)
    unit = np.column_stack([np.cos(angles), np.sin(angles)])
    return [centre + math.dist(centre, rim) * unit for centre, rim in vertices.reshape(-1, 2, 2)]
