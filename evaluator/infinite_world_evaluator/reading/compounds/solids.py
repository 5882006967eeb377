"""A solid is a prism or a pyramid on a convex base: a wireframe, with or without its hidden edges, or shaded faces.

Its strokes, or the seams between its faces, are thinned to `wires`. Its silhouette suggests a few `views`, and those
that cover the most wire are fitted to it. One is accepted if its edges are drawn, nothing else is, and it is no flat
pattern. Between two faces of one shade, an edge may be missing.
"""

import itertools

import cv2
import numpy as np

from ...support.arrays import Bytes, Floats, Points
from .. import tolerances as limits
from ..fits.runs import corners as corners_of
from ..fits.sides import Curve, fit_polygon, fit_ruled
from ..separate.edges import typical
from ..tolerances import Tolerances
from ..trace.ink import Ink
from ..trace.marks import Marks
from .compound import Compound
from .shading import find_body, find_seams, parts_two_shades
from .views import View, holds, prisms, pyramids
from .wires import Wires, depths_in, inked_shares, offsets_from, support, trace_wires

_MARGIN = 8  # pixels round the drawing
# Of a prism on four sides, any two opposite faces can be taken for its bases.
_OPPOSITE_FACES = np.array([[[0, 1, 2, 3], [4, 5, 6, 7]], [[0, 1, 5, 4], [3, 2, 6, 7]], [[1, 2, 6, 5], [0, 3, 7, 4]]])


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
    """Return the prism or pyramid whose wireframe the marks are, or None."""
    if not _may_be_a_wireframe(marks, ink.pixel_scale):
        return None
    outline = marks.outlines[0]
    curve = Curve(outline.points, outline.length, outline.size, ink.pixel_scale, ink.jitter, marks.stroke)
    if (silhouette := _silhouette(curve, tolerances)) is None:
        return None
    scale = limits.WIRE_SIZE / marks.size
    if scale < 1:  # a hairline must outlast the shrinking
        mask = _scaled((ink.field > 0).astype(np.float32), scale) > scale / 3
    else:
        mask = _scaled(ink.field, scale) > 0
    found = _fit(mask.view(np.uint8), silhouette, scale, marks.stroke * scale)
    has_labels = not all(map(outline.holds, [*marks.outlines[1:], *marks.specks]))
    return found and found._replace(ignored=("label",) * has_labels)


def fit_shaded_solid(rgb: Bytes, background: Floats, tolerances: Tolerances) -> Compound | None:
    """Return the prism or pyramid whose shaded faces a picture shows, or None."""
    if (body := find_body(rgb, background)) is None:
        return None
    is_inside = cv2.fillPoly(np.zeros(rgb.shape[:2], np.uint8), [body], 1)[::3, ::3] > 0
    if np.abs(typical(rgb[::3, ::3][is_inside]) - background).max() <= limits.LEAST_CONTRAST:
        return None  # it is a line drawing, whose every edge must be there
    size, origin = float(np.ptp(body, axis=0).max()), (body.min(axis=0) - 4).clip(0)
    curve = Curve(body - origin.astype(float), cv2.arcLength(body, True), size, 1.0, 2 * limits.STEPPED_JITTER, 4.0)
    if (silhouette := _silhouette(curve, tolerances)) is None:
        return None
    (left, top), (right, bottom), scale = origin, body.max(axis=0) + 5, limits.WIRE_SIZE / size
    seams = find_seams(shaded := _scaled(rgb[top:bottom, left:right], scale))
    if not 0 < seams.mean() < limits.SMALL:  # more is a texture
        return None
    stroke = max(2.0, 4 * float(cv2.distanceTransform(seams, cv2.DIST_L2, 3)[seams > 0].mean()) - 2)
    found = _fit(seams, silhouette, scale, stroke, shaded)
    return found and found._replace(vertices=found.vertices + origin)


def _scaled(image: np.ndarray, scale: float) -> np.ndarray:
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)


def _silhouette(curve: Curve, tolerances: Tolerances) -> Points | None:
    """Return the corners of an outer edge, moved to the middle of its stroke, if it is a convex polygon."""
    sides = fit_ruled(curve, limits.MOST_BASE_SIDES + 2)
    if (sides is None or sides["turn"].min() < 0) and (fit := fit_polygon(curve, tolerances)):
        sides = fit.sides
    return None if sides is None or sides["turn"].min() < 0 else corners_of(sides, -curve.pen / 2) @ (1, 1j)


def _may_be_a_wireframe(marks: Marks, pixel: float) -> bool:
    """Say quickly whether one thin, convex outline has faces or dashes in it, and nothing large beside it."""
    outline, others = marks.outlines[0], [*marks.outlines[1:], *marks.specks]
    if not 1 <= len(marks.holes) <= limits.MOST_REGIONS or marks.size < 3 * limits.LEAST_SIZE * pixel:
        return False
    if marks.stroke > limits.WIRE_STROKE * marks.size or any(it.size > limits.SMALL * marks.size for it in others):
        return False
    if outline.area < limits.CONVEX * cv2.contourArea(cv2.convexHull(outline.points.astype(np.float32))):
        return False
    return sum(map(outline.holds, marks.holes)) > 1 or sum(map(outline.holds, others)) >= 3


def _fit(mask: Bytes, silhouette: Points, scale: float, stroke: float, shaded: Bytes | None = None) -> Compound | None:
    """Fit a solid to a mask of strokes, which is `scale` times as large as the picture that has the silhouette.

    If the solid is filled, `shaded` is its picture at the mask's size.
    """
    shift = (_MARGIN + scale / 2 - 0.5) * (1 + 1j)
    silhouette, mask = silhouette * scale + shift, np.pad(mask, _MARGIN)
    within = cv2.fillConvexPoly(np.zeros_like(mask), _pairs(silhouette).round().astype(np.int32), 1)
    mask[cv2.dilate(within, np.ones((round(stroke) + 3 | 1,) * 2, np.uint8)) == 0] = 0
    if not mask.any():
        return None
    wires = trace_wires(mask, limits.WIRE_SIZE, stroke)
    views = filter(_has_a_convex_base, itertools.chain(prisms(wires, silhouette), pyramids(wires, silhouette)))
    guesses = sorted(views, key=lambda view: _cost(wires, view, 2 * limits.WIRE_SLACK, 5))[: limits.SOLIDS_TRIED]
    fitted = [view._replace(corners=_fitted(wires, view.corners, _seen_edges(view))) for view in guesses]
    for view in sorted(filter(_has_a_convex_base, fitted), key=lambda view: _cost(wires, view, 0.0, 2)):
        if _is_drawn(wires, view, silhouette, shaded is not None):
            if shaded is not None and _is_a_flat_fill(wires, view, silhouette, shaded):
                return None
            doubt = "its hidden base may have another number of sides" if view.margin < limits.CLEAR_LEAD / 2 else None
            vertices = _pairs((view.corners - shift) / scale)
            return Compound(view.figure, len(_base_of(view)), vertices, stroke / scale, doubt=doubt)
    return None


def _pairs(points: Points) -> Floats:
    return np.column_stack([points.real, points.imag])


def _base_of(view: View) -> Points:
    return view.corners[: -1 if view.figure == "pyramid" else len(view.corners) // 2]


def _seen_edges(view: View) -> np.ndarray:
    return np.asarray(np.array(edges_of(view.figure, len(view.corners)))[view.is_seen])


def _has_a_convex_base(view: View) -> bool:
    sides = _base_of(view) - np.roll(_base_of(view), 1)
    turns = np.angle(sides * np.roll(sides, 1).conj())
    return bool(turns.min() > limits.LEAST_BASE_TURN and np.abs(sides).min() > 2 * limits.WIRE_SLACK)


def _cost(wires: Wires, view: View, slack: float, stride: int) -> float:
    """Return the length of the wires that a view leaves out, and of its edges that have none, as a share of size.

    Where those tie, it has few corners, and of two faces that could be its base, that is the flatter.
    """
    starts, ends = view.corners[_seen_edges(view).T]
    lacking = (1 - support(wires, starts, ends) / limits.DASHED_SHARE).clip(0) @ np.abs(ends - starts)
    base = _base_of(view)
    local = base / (view.corners[len(base) :].mean() - base.mean() + 1e-9)
    roundness = min(1.0, local.real.std() / local.imag.std()) if view.margin == np.inf else 0.0
    return float(
        _strays(wires, view, slack, stride)
        + lacking / wires.size / 4
        + limits.CORNER_COST * (len(base) / 4 + 2 * roundness)
    )


def _strays(wires: Wires, view: View, slack: float = 0.0, stride: int = 2) -> float:
    """Return the length of the skeleton off the edges, but for spikes and dots at corners, as a share of size."""
    edges, points = _seen_edges(view), wires.points[::stride]
    is_stray = offsets_from(points, *view.corners[edges.T])[0].min(axis=0) > wires.reach + slack
    is_stray &= np.abs(points - view.corners[np.unique(edges), None]).min(axis=0) > 3 * wires.stroke
    return float(stride * is_stray.sum() / wires.size)


def _is_drawn(wires: Wires, view: View, silhouette: Points, is_shaded: bool) -> bool:
    """Say whether the wires show a view and nothing else, and it has depth."""
    edges = _seen_edges(view)
    segments = view.corners[edges]
    shares, lengths = inked_shares(wires, segments, slack=1.0), np.abs(segments @ (1, -1))
    depths = depths_in(silhouette, segments.mean(axis=1))
    is_inner, is_deep = (
        depths > wires.reach,
        depths > wires.reach + limits.SAME_CORNER * wires.size * len(silhouette) / 4,
    )
    if (
        is_shaded
        and lengths[is_deep & (support(wires, *segments.T) > 2 * limits.DASHED_SHARE)].sum() < limits.SMALL * wires.size
    ):
        return False  # its seams only follow the silhouette, as those of a rim or a glow do
    is_lifted = depths_in(silhouette, view.corners).max() > wires.reach
    if is_deep.sum() < 2 and len(silhouette) == 3 and (is_shaded or not is_lifted):
        return False  # it is a triangle with its height
    if (
        not is_inner.any()
        or _strays(wires, view) > limits.WIRE_STRAYS + is_shaded * lengths[is_inner].sum() / wires.size / 8
    ):
        return False
    if not (np.average(shares > 0, weights=lengths * is_inner) > 0.3 if is_shaded else shares.all()):
        return False
    if not _has_depth(view.figure, view.corners, edges, np.maximum(shares, is_shaded)):
        return False
    if view.is_seen.all():  # a hexagon with six spokes is also a cube, two of whose corners coincide
        gaps = np.abs(view.corners[:, None] - view.corners)[np.triu_indices(len(view.corners), 1)]
        return bool(is_shaded or gaps.min() > wires.reach or shares.min() < limits.UNBROKEN)
    # Without its hidden edges, it could be a tile, or a polygon with a diagonal.
    base = _base_of(view)
    axis, width = view.corners[len(base) :].mean() - base.mean(), np.abs(base[:, None] - base).max()
    if abs(axis) < limits.THINNEST * width or is_inner.sum() > 1:
        return bool(abs(axis) >= limits.THINNEST * width)
    start, end = segments[is_inner][0]
    if view.figure == "prism":  # a house is flat
        return is_shaded or abs(np.cos(np.angle(axis / (end - start)))) > limits.SAME_CORNER
    if view.margin < np.inf or (is_shaded and len(base) == 3):  # two triangles, which must be no parallelogram
        return bool(abs(silhouette.mean() - (start + end) / 2) > limits.SAME_CORNER * wires.size / 4)
    heights = ((view.corners - start) / (end - start)).imag
    return is_shaded and abs(heights[-1]) > np.abs(heights[:-1]).max()


def _is_a_flat_fill(wires: Wires, view: View, silhouette: Points, shaded: Bytes) -> bool:
    """Say whether a view is only one stroke, or more than three spokes to one place, on a fill of one shade."""
    edges = view.corners[_seen_edges(view)]
    ends = edges.ravel()[depths_in(silhouette, edges.ravel()) > wires.reach]
    are_spokes = len(ends) > 3 and np.abs(ends - ends.mean()).max() < wires.reach
    reach = wires.reach + 2 * limits.WIRE_SLACK
    inner = edges[
        (depths_in(silhouette, edges.mean(axis=1)) > reach) & (support(wires, *edges.T) > limits.DASHED_SHARE)
    ]
    return (are_spokes or len(inner) < 2) and not parts_two_shades(shaded, inner - _MARGIN * (1 + 1j), reach)


def _fitted(wires: Wires, corners: Points, edges: np.ndarray) -> Points:
    """Move the corners so that the edges run through the skeleton, by least squares."""
    points = wires.points[::3]
    for _ in range(3):
        starts, ends = corners[edges.T]
        distances, shares = offsets_from(points, starts, ends)
        nearest, second = np.partition(distances, 1, axis=0)[:2]
        used = np.flatnonzero((nearest < 2 * limits.WIRE_SLACK) & (second > wires.reach))
        edge = distances[:, used].argmin(axis=0)
        normals = (1j * (ends - starts) / np.abs(ends - starts).clip(1e-9))[edge]
        offsets = ((points[used] - starts[edge]) / normals).real
        terms = np.zeros((len(used), len(corners)), complex)
        terms[np.arange(len(used)), edges[edge, 0]] = (1 - shares[edge, used]) * normals
        terms[np.arange(len(used)), edges[edge, 1]] = shares[edge, used] * normals
        matrix = terms.view(np.float64)
        corners = corners + np.linalg.solve(matrix.T @ matrix + np.eye(2 * len(corners)) / 3, matrix.T @ offsets).view(
            complex
        )
    return corners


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
        return not tapers and not is_flat and not any(holds(*pair) for pair in (bases, bases[::-1]))
    size, centre = np.abs(corners[:, None] - corners).max(), corners.mean()
    if len(corners) > 4:
        return not holds(corners[:-1], corners[-1:]) or bool(abs(corners[-1] - centre) > limits.APEX_OFFSET * size)
    # Any corner of a tetrahedron is its apex. Its flat look-alikes are a triangle with spokes to its centre, and a
    # parallelogram with both diagonals.
    if np.abs(corners - centre).min() < limits.FLAT_PATTERN * size:
        return False
    is_parallelogram = np.abs((corners[0] + corners[1:]) / 2 - centre).min() < limits.FLAT_PATTERN * size / 2
    return not is_parallelogram or bool((shares < limits.UNBROKEN).any())
