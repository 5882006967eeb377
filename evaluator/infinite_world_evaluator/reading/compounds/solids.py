"""A solid is the wireframe of a prism or a pyramid on a convex base, with its hidden edges solid or dashed.

`wires` proposes corners and edges. Every prism and pyramid among them is listed, and those that cover the most ink are
fitted to it. One is accepted if each of its edges is drawn, nothing else is, and it is no flat pattern.
"""

import functools
import itertools
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

import cv2
import numpy as np

from ...support.jit import Bytes, Floats
from .. import tolerances as limits
from ..pixels.ink import Ink
from ..pixels.marks import Marks
from ..tolerances import Tolerances
from .compound import Compound
from .wires import Drawing, Points, find_corners, inked_shares, offsets_from, trace_drawing

Node = TypeVar("Node", int, tuple[int, int])
_MARGIN = 8  # pixels round the drawing
# Of a prism on four sides, any two opposite faces can be taken for its bases.
_OPPOSITE_FACES = np.array([[[0, 1, 2, 3], [4, 5, 6, 7]], [[0, 1, 5, 4], [3, 2, 6, 7]], [[1, 2, 6, 5], [0, 3, 7, 4]]])


class _Solid(NamedTuple):
    figure: str
    corners: tuple[int, ...]  # the base in order, then the apex or the other base


def edges_of(figure: str, corners: int) -> list[tuple[int, int]]:
    """Return a solid's edges as pairs of indices into its corners: the base in order, then the apex or other base."""
    sides = corners - 1 if figure == "pyramid" else corners // 2
    base = [(at, (at + 1) % sides) for at in range(sides)]
    if figure == "pyramid":
        return base + [(at, sides) for at in range(sides)]
    return base + [(a + sides, b + sides) for a, b in base] + [(at, at + sides) for at in range(sides)]


def wireframe_of(figure: str, vertices: Floats) -> list[Floats]:
    """Return both ends of each edge of a solid."""
    return list(vertices[edges_of(figure, len(vertices))])


def fit_solid(marks: Marks, ink: Ink, tolerances: Tolerances) -> Compound | None:
    """Return the prism or pyramid that the marks make, or None if they make none."""
    if not _may_be_a_wireframe(marks, ink.pixel_scale):
        return None
    mask, origin, scale, has_labels = _working_mask(marks, ink)
    drawing = trace_drawing(mask, marks.size * scale, marks.stroke * scale)
    corners = find_corners(drawing)
    for figure, members in _best_solids(drawing, corners):
        edges = np.array(edges_of(figure, len(members)))
        fitted = _fitted(drawing, corners[list(members)], edges)
        shares = inked_shares(drawing, fitted[edges], slack=1.0)
        is_drawn = shares.all() and _explains(drawing, fitted, edges) and _has_own_ink(drawing, fitted, edges)
        if is_drawn and _has_depth(figure, fitted, edges, shares):
            vertices = (np.column_stack([fitted.real, fitted.imag]) - _MARGIN + 0.5) / scale - 0.5 + origin
            sides = len(members) - 1 if figure == "pyramid" else len(members) // 2
            return Compound(figure, sides, vertices, marks.stroke, ("label",) if has_labels else ())
    return None


def _may_be_a_wireframe(marks: Marks, pixel: float) -> bool:
    """Say quickly whether one thin, convex outline has faces or dashes in it, and nothing large beside it."""
    outline, others = marks.outlines[0], [*marks.outlines[1:], *marks.specks]
    if not 1 <= len(marks.holes) <= 2 * limits.MOST_WIRES or marks.size < 3 * limits.LEAST_SIZE * pixel:
        return False
    if marks.stroke > limits.WIRE_STROKE * marks.size or any(it.size > limits.SMALL * marks.size for it in others):
        return False
    if outline.area < limits.CONVEX * cv2.contourArea(cv2.convexHull(outline.points.astype(np.float32))):
        return False
    return sum(map(outline.holds, marks.holes)) > 1 or sum(map(outline.holds, others)) >= 3


def _working_mask(marks: Marks, ink: Ink) -> tuple[Bytes, Floats, float, bool]:
    """Return the ink within the outline at a standard size, its origin and scale, and whether any lies outside."""
    outline = marks.outlines[0]
    origin = np.floor(outline.points.min(axis=0))
    (left, top), (right, bottom) = origin.astype(int), outline.points.max(axis=0).astype(int) + 2
    scale, field = limits.WIRE_SIZE / marks.size, ink.field[top:bottom, left:right]
    if scale < 1:  # a hairline must outlast the shrinking
        mask = (
            cv2.resize((field > 0).astype(np.float32), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            > scale / 3
        )
    else:
        mask = cv2.resize(field, None, fx=scale, fy=scale, interpolation=cv2.INTER_LINEAR) > 0
    hull = cv2.convexHull(((outline.points - origin + 0.5) * scale).astype(np.int32))
    within = cv2.dilate(cv2.fillConvexPoly(np.zeros(mask.shape, np.uint8), hull, 1), np.ones((3, 3), np.uint8))
    has_labels = not all(map(outline.holds, [*marks.outlines[1:], *marks.specks]))
    return np.pad(np.where(mask, within, 0), _MARGIN), origin, scale, has_labels


def _best_solids(drawing: Drawing, corners: Points) -> list[_Solid]:
    """Return the few solids among the corners whose edges cover the most of the skeleton."""
    if len(corners) < 4:
        return []
    pairs = np.array(list(itertools.combinations(range(len(corners)), 2)))
    pairs = pairs[inked_shares(drawing, corners[pairs], slack=limits.WIRE_SLACK) > 0]
    if len(pairs) > limits.MOST_CHORDS:
        return []
    is_covered = offsets_from(drawing.points, *corners[pairs.T])[0] < 1.5 * limits.WIRE_SLACK
    covers: dict[tuple[int, int], int] = {}  # the points that an edge covers, as the bits of a number
    neighbours: dict[int, list[int]] = {at: [] for at in range(len(corners))}
    for (a, b), bits in zip(pairs.tolist(), np.packbits(is_covered, axis=1), strict=True):
        covers[a, b] = covers[b, a] = int.from_bytes(bits.tobytes())
        neighbours[a].append(b)
        neighbours[b].append(a)

    def merit(solid: _Solid) -> float:
        edges = [covers[solid.corners[a], solid.corners[b]] for a, b in edges_of(solid.figure, len(solid.corners))]
        return functools.reduce(operator.or_, edges).bit_count() - limits.LEAST_WIRE_VOTES * len(edges)

    places = corners.tolist()
    found = {
        frozenset(it.corners): it for it in itertools.chain(_pyramids(places, neighbours), _prisms(places, neighbours))
    }
    return sorted(found.values(), key=merit, reverse=True)[: limits.SOLIDS_TRIED]


def _pyramids(places: Sequence[complex], neighbours: Mapping[int, list[int]]) -> Iterator[_Solid]:
    for apex, around in neighbours.items():
        links = {at: [it for it in neighbours[at] if it in around] for at in around}
        yield from (_Solid("pyramid", (*base, apex)) for base in _convex_cycles(links, places.__getitem__))


def _prisms(places: Sequence[complex], neighbours: Mapping[int, list[int]]) -> Iterator[_Solid]:
    """A prism is a cycle of lateral edges, in which each makes nearly a parallelogram with the next."""

    def is_face(a: int, b: int, c: int, d: int) -> bool:
        sides = (places[b] - places[a], places[d] - places[c]), (places[c] - places[a], places[d] - places[b])
        return len({a, b, c, d}) == 4 and all(abs(u - v) < limits.PERSPECTIVE * max(abs(u), abs(v)) for u, v in sides)

    links = {
        (a, b): [(c, d) for c in neighbours[a] for d in neighbours[b] if d in neighbours[c] and is_face(a, b, c, d)]
        for a in neighbours
        for b in neighbours[a]
    }
    for cycle in _convex_cycles(links, lambda edge: places[edge[0]]):
        corners = tuple(edge[end] for end in (0, 1) for edge in cycle)
        if len(set(corners)) == len(corners):
            yield _Solid("prism", corners)


def _convex_cycles(links: Mapping[Node, list[Node]], place: Callable[[Node], complex]) -> Iterator[list[Node]]:
    """Yield the cycles of a graph that are convex polygons, each once. A dense tangle is given up on."""
    paths: list[list[Node]] = [[first, second] for first in links for second in links[first] if second > first]
    for _ in range(limits.MOST_PATHS):
        if not paths:
            return
        path = paths.pop()
        first, second, before, last = (place(path[at]) for at in (0, 1, -2, -1))
        for node in links[path[-1]]:
            if not _turns_left(before, last, place(node)):
                continue
            if node == path[0] and _turns_left(last, first, second):
                yield path
            elif node > path[0] and _turns_left(last, place(node), first) and _turns_left(place(node), first, second):
                paths.append([*path, node])  # type: ignore[has-type]


def _turns_left(a: complex, b: complex, c: complex) -> bool:
    turn = (c - b) * (b - a).conjugate()
    return turn.imag > limits.LEAST_WIRE_TURN / 2 * abs(turn)


def _fitted(drawing: Drawing, corners: Points, edges: np.ndarray) -> Points:
    """Move the corners so that the edges run through the skeleton, by least squares."""
    for _ in range(3):
        starts, ends = corners[edges.T]
        distances, shares = offsets_from(drawing.points, starts, ends)
        nearest, second = np.partition(distances, 1, axis=0)[:2]
        used = np.flatnonzero((nearest < 2 * limits.WIRE_SLACK) & (second > drawing.stroke + limits.WIRE_SLACK))
        edge = distances[:, used].argmin(axis=0)
        normals = (1j * (ends - starts) / np.abs(ends - starts))[edge]
        offsets = ((drawing.points[used] - starts[edge]) / normals).real
        terms = np.zeros((len(used), len(corners)), complex)
        terms[np.arange(len(used)), edges[edge, 0]] = (1 - shares[edge, used]) * normals
        terms[np.arange(len(used)), edges[edge, 1]] = shares[edge, used] * normals
        matrix = terms.view(np.float64)
        corners = corners + np.linalg.solve(matrix.T @ matrix + np.eye(2 * len(corners)), matrix.T @ offsets).view(
            complex
        )
    return corners


def _explains(drawing: Drawing, corners: Points, edges: np.ndarray) -> bool:
    """Say whether all the skeleton lies on the edges, but for the spikes and dots at corners."""
    is_stray = offsets_from(drawing.points, *corners[edges.T])[0].min(axis=0) > limits.WIRE_SLACK + drawing.stroke
    is_stray &= np.abs(drawing.points - corners[:, None]).min(axis=0) > 3 * drawing.stroke
    return bool(is_stray.sum() < limits.WIRE_STRAYS * drawing.size)


def _has_own_ink(drawing: Drawing, corners: Points, edges: np.ndarray) -> bool:
    """Say whether no edge is lost in the pen's width and no face is folded flat, so that ink is not counted twice."""
    starts, ends = corners[edges.T]
    joined = np.zeros((len(corners), len(corners)), bool)
    joined[tuple(edges.T)] = joined[tuple(edges.T[::-1])] = True
    reach = drawing.stroke + limits.WIRE_SLACK
    closes_a_triangle = joined[edges].all(axis=1)
    is_folded = (closes_a_triangle & (offsets_from(corners, starts, ends)[0] < reach)).sum(axis=0)
    return bool(np.abs(ends - starts).min() > reach and not is_folded.any())


def _has_depth(figure: str, corners: Points, edges: np.ndarray, shares: Floats) -> bool:
    """Say whether a wireframe shows this solid, and not a frustum or a polygon with spokes or diagonals."""
    starts, ends = corners[edges[shares < limits.UNBROKEN].T]
    sides = ((corners[edges[shares < limits.UNBROKEN]].reshape(-1, 1) - starts) / (ends - starts)).imag.round(9)
    straddles = sides[::2] * sides[1::2] < 0
    if (straddles & straddles.T).any():  # hidden edges never cross each other
        return False
    if figure == "prism":
        bases = np.split(corners, 2)
        opposites = corners[_OPPOSITE_FACES] if len(corners) == 8 else np.array([bases])
        widths = np.abs(opposites[..., None] - opposites[..., None, :]).max(axis=(2, 3))
        tapers = (widths.min(axis=1) <= limits.FRUSTUM * widths.max(axis=1)).any()
        is_flat = np.abs((bases[0] - bases[1]).mean()) < limits.FLAT_PATTERN * widths.max()  # an outline and its shadow
        return not tapers and not is_flat and not any(_holds(*pair) for pair in (bases, bases[::-1]))
    size, centre = np.abs(corners[:, None] - corners).max(), corners.mean()
    if len(corners) > 4:
        return not _holds(corners[:-1], corners[-1:]) or bool(abs(corners[-1] - centre) > limits.APEX_OFFSET * size)
    # Any corner of a tetrahedron is its apex. Its flat look-alikes are a triangle with spokes to its centre, and a
    # parallelogram with both diagonals.
    if np.abs(corners - centre).min() < limits.FLAT_PATTERN * size:
        return False
    is_parallelogram = np.abs((corners[0] + corners[1:]) / 2 - centre).min() < limits.FLAT_PATTERN * size / 2
    return not is_parallelogram or bool((shares < limits.UNBROKEN).any())


def _holds(polygon: Points, points: Points) -> bool:
    """Say whether all the points lie within a convex polygon."""
    sides = ((points[:, None] - polygon) / (np.roll(polygon, -1) - polygon)).imag
    return bool((sides > 0).all() or (sides < 0).all())
