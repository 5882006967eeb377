"""A group is two or more separate shapes of one kind: triangles, squares or circles.

Each mark is read on its own, as a single figure would be. Unlike, nested or overlapping shapes are no group.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ...support.arrays import Bytes, Floats
from .. import tolerances as limits
from ..fits.outlines import is_solid, read_region, read_whole
from ..tolerances import Tolerances
from ..trace.ink import Ink
from ..trace.marks import Contour, Marks
from .compound import Compound

_OTHER = "other"  # a closed shape that no group is made of, such as a pentagon or a star


class _Shape(NamedTuple):
    kind: str | None  # the group that it would belong to, or `_OTHER`; None for strokes and text
    vertices: Floats | None = None
    sides: int = 0  # of the polygon that a circle could as well be


def fit_group(rgb: Bytes, marks: Marks, ink: Ink, tolerances: Tolerances) -> Compound | None:
    """Return the group that the marks make, or None if they make none."""
    framed = _within_a_frame(marks, ink.pixel_scale)
    marks = framed or marks
    if not 2 <= len(marks.outlines) <= limits.MOST_SHAPES or not marks.outlines[0].is_plump:
        return None
    if marks.dirt > limits.GROUP_DIRT or marks.outlines[1].size < limits.SHAPE_RANGE * marks.size:
        return None
    every = [*marks.outlines, *(it for it in marks.specks if it.size >= limits.LEAST_SHAPE * ink.pixel_scale)]
    boxes = np.array([[*it.points.min(axis=0), *it.points.max(axis=0)] for it in every])
    inside, holes = _held(every, boxes, every), _held(every, boxes, marks.holes)
    held = {id(each) for inner in inside for each in inner}
    shapes: dict[int, _Shape] = {}
    largest_letter = limits.LETTER_SHARE * marks.size
    contents = [
        it
        for each in (*inside, *holes)
        for it in each
        if limits.LEAST_SIZE * ink.pixel_scale <= it.size < largest_letter
    ]
    is_numbered = any(_read_silhouette(it, ink, tolerances).kind is None for it in contents)  # so a 0 is no shape
    for at, mark in enumerate(every):
        if id(mark) not in held:
            shapes[at] = _read_mark(mark, inside[at], holes[at], marks.size, ink, tolerances, is_numbered)
            is_large = mark.size > largest_letter
            if is_large and (shapes[at].kind in (None, _OTHER) or shapes[at].kind != shapes[0].kind):
                return None
    letters = _letters(shapes, boxes, largest_letter)
    members = {at: shape for at, shape in shapes.items() if at not in letters}
    if len(members) < 2 or {shape.kind for shape in members.values()} != {shapes[0].kind}:
        return None
    if shapes[0].sides and len({shape.sides for shape in members.values()}) == 1:
        return None
    could_be_dots = shapes[0].kind != "triangles" and _are_strung_out(boxes[list(members)], marks.size)
    vertices = np.concatenate([shape.vertices for shape in members.values()])
    hull = cv2.contourArea(cv2.convexHull(vertices.astype(np.float32)))
    if shapes[0].kind == "triangles" and sum(every[at].area for at in members) > limits.SOLID_HULL * hull:
        return None  # they tile one shape, as the faces of a pyramid do
    ignored = ("label",) * bool(letters or any(it.size < largest_letter for it in every if id(it) in held))
    doubt = "the shapes may be the dots of a dotted figure" if could_be_dots else None
    return Compound(str(shapes[0].kind), len(members), vertices, marks.stroke, ignored, doubt, not framed)


def _within_a_frame(marks: Marks, pixel: float) -> Marks | None:
    """Return the marks within the largest, if that is an upright outline round several."""
    if not marks.holes or marks.holes[0].area < 0.9 * np.ptp(marks.outlines[0].points, axis=0).prod():
        return None
    inner = list(filter(marks.holes[0].holds, (marks.outlines + marks.specks)[: limits.MOST_SHAPES + 2]))
    inner = [it for it in inner if it.size > max(limits.SPECK_PIXELS * pixel, limits.SPECK_SHARE * inner[0].size)]
    return Marks(inner, marks.holes[1:], inner[0].size, marks.stroke, 0, 0.0, []) if len(inner) > 1 else None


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


def _letters(shapes: dict[int, _Shape], boxes: Floats, largest: float) -> set[int]:
    """Return the small marks that are text: those that are no shape, and those close beside them, like an "o"."""
    sizes = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    small = [at for at in shapes if sizes[at] <= largest]
    letters = [at for at in small if shapes[at].kind is None]
    if 2 * len(letters) > len(shapes) - len(small):  # the shapes are numbered, and a 4 is no triangle
        tallest = min(1.3 * sizes[letters].max(), limits.NUMERAL * sizes.max())
        letters = [at for at in small if at in letters or sizes[at] < tallest]
    for letter in letters:  # the list grows as a word is followed
        gaps = np.maximum(boxes[:, :2] - boxes[letter, 2:], boxes[letter, :2] - boxes[:, 2:]).max(axis=1)
        letters += [at for at in small if at not in letters and gaps[at] < sizes[at] <= 2 * sizes[letter]]
    return set(letters)


def _read_mark(
    mark: Contour,
    inner: list[Contour],
    every_hole: list[Contour],
    largest: float,
    ink: Ink,
    tolerances: Tolerances,
    is_numbered: bool,
) -> _Shape:
    """Read a mark that no other holds. What it holds may be its fill or a label, but not another shape."""
    holes = [hole for hole in every_hole if not any(it.holds(hole) for it in inner)]
    rings = [hole for hole in holes if hole.size > limits.LETTER_SHARE * mark.size]
    stroke = 2 * (mark.area - sum(it.area for it in rings)) / (mark.length + sum(it.length for it in rings))
    for each in (*inner, *(hole for hole in holes if len(holes) > 1 and hole.size <= limits.LETTER_SHARE * mark.size)):
        is_fill = bool(rings) and each.size > rings[0].size - limits.FILL_GAP * ink.pixel_scale - 2 * stroke
        if is_fill and not any(map(each.holds, every_hole)):
            rings, holes = [], []
        elif each.size > limits.LETTER_SHARE * mark.size or (not is_numbered and _is_a_shape(each, ink, tolerances)):
            return _Shape(_OTHER)
    if len(rings) > 1:
        return _Shape(None)
    shape = _read_silhouette(mark, ink, tolerances)
    if rings and shape.kind in ("triangles", "squares") and shape.vertices is not None:
        return shape._replace(vertices=_midway(shape.vertices, rings[0].area / mark.area))
    if shape.kind is None and mark.size > limits.LETTER_SHARE * largest:  # a sketch, with gaps and overshoots
        verdict = read_whole(Marks([mark], rings, mark.size, stroke, 0, 0.0, []), ink, tolerances)
        return _shape_of(verdict.name, verdict.vertices, verdict.path, ink.pixel_scale, tolerances)
    return shape


def _midway(corners: Floats, hollow: float) -> Floats:
    """Move an outer edge's corners to the middle of its stroke, given the share of its area that is hollow."""
    opposite = np.linalg.norm(np.roll(corners, 1, axis=0) - np.roll(corners, -1, axis=0), axis=1)
    incentre = np.average(corners, axis=0, weights=opposite)
    return np.asarray(incentre + (corners - incentre) * (1 + math.sqrt(hollow)) / 2)


def _is_a_shape(contour: Contour, ink: Ink, tolerances: Tolerances) -> bool:
    return (
        contour.size >= limits.LEAST_SIZE * ink.pixel_scale
        and _read_silhouette(contour, ink, tolerances).kind is not None
    )


def _read_silhouette(mark: Contour, ink: Ink, tolerances: Tolerances) -> _Shape:
    if not mark.is_plump:
        return _Shape(None)
    if mark.size < limits.LEAST_SHAPE * ink.pixel_scale:  # it could be one more shape, so only other letters excuse it
        return _Shape(_OTHER if is_solid(mark, ink.pixel_scale) and mark.area > mark.size**2 / 3 else None)
    if np.abs((mark.points - mark.points.mean(axis=0)) @ (1, 1j)).std() < ink.jitter:  # no fit is needed
        return _shape_of("curved", None, mark.points, ink.pixel_scale, tolerances)
    verdict = read_region(mark, ink, tolerances)
    return _shape_of(verdict.name, verdict.vertices, mark.points, ink.pixel_scale, tolerances)


def _shape_of(name: str, corners: Floats | None, path: Floats | None, pixel: float, tolerances: Tolerances) -> _Shape:
    sides = 0 if corners is None or not name.endswith("polygon") else len(corners)
    if sides == 3 or (sides == 4 and name == "regular_polygon"):
        return _Shape("triangles" if sides == 3 else "squares", corners)
    if path is not None and (sides > 4 or name in ("curved", "unresolved")):
        centre = (path[:, :2].min(axis=0) + path[:, :2].max(axis=0)) / 2
        radii = np.hypot(*(path[:, :2] - centre).T)
        bulge = radii.mean() * (1 - math.cos(math.pi / sides)) if sides else 0.0
        if np.ptp(radii) <= 2 * tolerances.side * radii.mean() + pixel and bulge < limits.UNSEEN_BULGE * pixel:
            return _Shape("circles", np.array([centre, centre + np.array([radii.mean(), 0])]), sides)
    is_convex = corners is not None and sides and cv2.isContourConvex(corners.astype(np.float32))
    return _Shape(_OTHER if is_convex or name == "star" else None)


def outlines_of(corners: int, vertices: Floats) -> list[Floats]:
    """Return the closed outline of each shape in a group of polygons with this many corners."""
    return [np.vstack([shape, shape[:1]]) for shape in vertices.reshape(-1, corners, 2)]


def circles_of(vertices: Floats) -> list[Floats]:
    """Return the outline of each circle, which is given as its centre and a point on it."""
    angles = np.linspace(0, 2 * math.pi, 49)
    unit = np.column_stack([np.cos(angles), np.sin(angles)])
    return [centre + math.dist(centre, rim) * unit for centre, rim in vertices.reshape(-1, 2, 2)]
