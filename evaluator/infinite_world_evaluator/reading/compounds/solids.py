"""A solid is a prism or a pyramid on a convex base: a wireframe, with or without its hidden edges, or shaded faces.

The strokes or seams of its body are thinned to `wires`. Its silhouette suggests a few `views`, and those that cover
the most wire are fitted to it. The cheapest that the wires bear out is the solid, if it has `depth`.
"""

import itertools

import cv2
import numpy as np

from ...support.arrays import Bytes, Floats, as_pairs
from .. import tolerances as limits
from ..separate.edges import sample
from ..tolerances import Tolerances
from ..trace.ink import Ink
from ..trace.marks import Marks
from .bodies import find_body, parts_two_shades
from .compound import Compound
from .depth import has_depth
from .views import View, edges_of, prisms, pyramids
from .wires import Wires, depths_in, inked_shares, offsets_from, support, trace_wires

_SIZE = limits.WIRE_SIZE


def wireframe_of(figure: str, vertices: Floats) -> list[Floats]:
    """Return both ends of each edge of a solid."""
    return list(vertices[edges_of(figure, len(vertices))])


def fit_solid(rgb: Bytes, marks: Marks, ink: Ink, tolerances: Tolerances) -> Compound | None:
    """Return the prism or pyramid that the marks of some RGB pixels are, or None."""
    if (body := find_body(rgb, marks, ink)) is None or (wires := trace_wires(body)).stroke > limits.WIRE_STROKE * _SIZE:
        return None
    # Each side moves in to the middle of its stroke. A seam is wider than the stroke that makes it.
    headings = np.exp(1j * np.angle(body.silhouette - np.roll(body.silhouette, 1)))
    mitres = 1j / ((headings + np.roll(headings, -1)).conj() + 1e-3)
    silhouette = body.silhouette + mitres * (wires.stroke if body.shaded is None else (wires.stroke - 3) / 2)
    views = filter(_is_well_formed, itertools.chain(prisms(wires, silhouette), pyramids(wires, silhouette)))
    guesses = sorted(views, key=lambda view: _cost(wires, view, 2 * limits.WIRE_SLACK, 5))[: limits.SOLIDS_TRIED]
    fitted = filter(_is_well_formed, (_fitted(wires, view) for view in guesses))
    for view in sorted(fitted, key=lambda view: _cost(wires, view, 0.0, 2)):
        shares, depths = inked_shares(wires, view.segments), depths_in(silhouette, view.segments.mean(axis=1))
        reach = wires.reach + 2 * limits.WIRE_SLACK
        is_lit = parts_two_shades(body, view.segments[(depths > reach) & (shares > 0)], reach)
        if (misfit := _misfit(wires, view, shares, depths - wires.reach, len(silhouette), is_lit)) <= 1:
            break
    else:
        return None
    if not has_depth(view, silhouette, (shares < limits.UNBROKEN) & (not is_lit), is_lit, wires.reach):
        return None
    doubt = "its hidden base may have another number of sides" if view.margin < limits.CLEAR_LEAD / 2 else None
    doubt = "its edges fit the picture loosely" if is_lit and misfit > limits.LOOSE_FIT else doubt
    vertices, stroke = as_pairs(view.corners / body.scale + body.origin), wires.stroke / body.scale
    is_alone = (ink.field.shape[::-1] < np.ptp(vertices, axis=0) + 6 * stroke + 4).all()
    is_all = is_alone and body.shaded is None and _strays(wires, view) < limits.WIRE_STRAYS
    return Compound(view.figure, len(view.base), vertices, stroke, (), doubt, bool(is_all), misfit)


def _is_well_formed(view: View) -> bool:
    """Say whether a view's base is convex, and none of its edges is too short to see."""
    sides = view.base - np.roll(view.base, 1)
    if view.figure == "pyramid" and np.abs(view.base - view.corners[-1]).min() < 3 * limits.SAME_CORNER * _SIZE:
        return False
    turns = np.angle(sides * np.roll(sides, 1).conj())
    return bool(turns.min() > limits.LEAST_BASE_TURN and np.abs(sides).min() > 2 * limits.WIRE_SLACK)


def _cost(wires: Wires, view: View, slack: float, stride: int) -> float:
    """Return the length of the wires that a view leaves out, and of its edges that have none, as a share of size.

    Where those tie, it has few corners, and of two faces that could be its base, that is the flatter.
    """
    starts, ends = view.segments.T
    lacking = (1 - support(wires, starts, ends) / limits.DASHED_SHARE).clip(0) @ np.abs(ends - starts)
    local = view.base / (view.axis + 1e-9)
    roundness = min(1.0, local.real.std() / local.imag.std()) if view.margin == np.inf else 0.0
    return float(
        _strays(wires, view, slack, stride)
        + lacking / _SIZE / 4
        + limits.CORNER_COST * (len(local) / 4 + 2 * roundness)
    )


def _strays(wires: Wires, view: View, slack: float = 0.0, stride: int = 2) -> float:
    """Return the length of the skeleton off the edges, but for spikes and dots at corners, as a share of size."""
    edges, points = view.edges, wires.points[::stride]
    is_stray = offsets_from(points, *view.corners[edges.T])[0].min(axis=0) > wires.reach + slack
    is_stray &= np.abs(points - view.corners[np.unique(edges), None]).min(axis=0) > 3 * wires.stroke
    return float(stride * (is_stray @ wires.weights[::stride]) / _SIZE)


def _misfit(wires: Wires, view: View, shares: Floats, depths: Floats, sides: int, is_lit: bool) -> float:
    """Return how far the wires are from showing a view and nothing else. Above 1, they do not.

    Where light shows its faces, an edge may be missing between two of one shade, and there may be gloss. The more of
    its inner edges are there, the more is forgiven. `sides` are those of its silhouette.
    """
    lengths = np.abs(view.segments @ (1, -1)) / _SIZE
    rim = limits.SAME_CORNER * _SIZE * (sides if is_lit else 3) / 4  # a shallower edge may be a rim's or a shadow's
    if lengths[(depths > rim) & (shares > limits.UNBROKEN)].sum() < limits.SMALL:
        return np.inf
    shown = lengths[(depths > 0) & (shares > 0)].sum() if is_lit else 0.0
    missing = lengths[shares == 0].sum() / (limits.MISSING_EDGES * shown + 1e-9)
    return float(missing + _unexplained(wires, view) / (limits.WIRE_STRAYS + limits.GLOSS * shown))


def _unexplained(wires: Wires, view: View) -> float:
    """Return the length of the strokes that are neither a view's edges, its height nor a few letters, over size."""
    height = view.base.mean() + np.array([0, view.axis])
    is_stray = offsets_from(wires.points, *np.vstack([view.segments, height]).T)[0].min(axis=0) > wires.reach
    is_stray &= sample(wires.distances, wires.points) == 0
    points, lengths = wires.points[is_stray], wires.weights[is_stray] / _SIZE
    strays = np.zeros(wires.distances.shape, np.uint8)
    strays[points.imag.astype(int), points.real.astype(int)] = 1
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(strays)
    is_long = np.hypot(boxes[:, 2], boxes[:, 3]) > limits.LONGEST_LETTER * _SIZE
    return float(max(is_long[sample(labels, points)] @ lengths, lengths.sum() - limits.LETTERING))


def _fitted(wires: Wires, view: View) -> View:
    """Move a view's corners so that the edges run through the skeleton, by least squares."""
    points, corners, edges = wires.points[::3], view.corners, view.edges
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
        steps = np.linalg.solve(matrix.T @ matrix + np.eye(2 * len(corners)) / 3, matrix.T @ offsets)
        corners = corners + steps.view(complex)
    return view._replace(corners=corners)
