"""Wireframes for the exam: prisms and pyramids, and the solids and flat patterns that look like them.

A solid is given by its corners alone. Its edges, and which of them are hidden, come from its convex hull.
"""

import itertools
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from . import shapes
from .canvas import FONTS, Canvas, blend
from .cases import Case
from .scenes import Style, make_style, pick
from .shapes import Points

Edges = dict[tuple[int, int], bool]  # whether each is hidden
OTHER_SOLIDS = ("bipyramid", "antiprism", "frustum", "an edge missing", "an edge too many")
FLAT_PATTERNS = ("spokes", "all diagonals", "joined nested polygons")
CLEARANCE = 0.05  # of a corner from the edges that are not its own, besides the pen, as a share of the radius


def solid(
    rng: Generator, hidden: str = "", camera: str = "", uneven: bool = False, lettered: bool = False, **fixed: Any
) -> Case:
    """Draw a prism or a pyramid. What is not fixed is chosen at random."""
    style, name, count = _style(rng, **fixed), pick(rng, ("prism", "pyramid")), int(rng.integers(3, 10))
    points, edges = _clear_view(style, name, count, camera or pick(rng, ("parallel", "perspective", "oblique")), uneven)
    image = _paint(style, points, edges, hidden or pick(rng, ("solid", "dashed")), lettered)
    return Case(image, {"figure": name, "count": count, "color": style.color})


def no_solid(rng: Generator, kind: str) -> Case:
    """Draw a wireframe that is no prism or pyramid."""
    style, count = _style(rng), int(rng.integers(4, 8))
    if kind in FLAT_PATTERNS:
        count -= kind != "all diagonals"
        points, pairs = shapes.regular(rng, count), [(at, (at + 1) % count) for at in range(count)]
        if kind == "spokes":
            points, pairs = np.append(points, 0), pairs + [(at, count) for at in range(count)]
        elif kind == "all diagonals":
            pairs = list(itertools.combinations(range(count), 2))
        else:
            points = np.append(points, points * rng.uniform(0.35, 0.75))
            pairs += [(a + count, b + count) for a, b in pairs] + [(at, at + count) for at in range(count)]
        return Case(_paint(style, points, dict.fromkeys(pairs, False), "solid"), {}, ("tangled", "multiple", "star"))
    name = pick(rng, ("prism", "pyramid")) if kind.startswith("an edge") else kind
    points, edges = _clear_view(style, name, count, "parallel", False)
    if kind == "an edge missing":
        del edges[pick(rng, list(edges))]
    elif kind == "an edge too many":
        edges[0, 2] = False
    return Case(_paint(style, points, edges, "solid"), {}, ("tangled", "multiple", "open"))


def _style(rng: Generator, **fixed: Any) -> Style:
    style = make_style(rng, **({"size": pick(rng, (256, 256, 400, 512)), "filled": False} | fixed))
    style.pen = max(1.0, style.radius * rng.uniform(0.008, 0.028))
    return style


def _model(rng: Generator, name: str, count: int, uneven: bool) -> np.ndarray:
    """Return a solid's corners as (x, height, depth)."""
    base = shapes.ring(count) * np.exp(1j * (rng.uniform(0, 7) + uneven * rng.uniform(-0.9, 0.9, count) / count))
    base, height = base.real * rng.uniform(0.75, 1.3) + 1j * base.imag if uneven else base, rng.uniform(0.9, 2.4)
    lean = uneven * rng.uniform(-0.4, 0.4)
    tops = {
        "prism": base + lean,
        "frustum": base * rng.uniform(0.3, 0.6),
        "antiprism": base * np.exp(1j * np.pi / count),
    }
    corners = [(it.real, 0, it.imag) for it in base] + [
        (it.real, height, it.imag) for it in tops.get(name, [lean + 0j])
    ]
    return np.asarray(np.array(corners + [(0, -height, 0)] * (name == "bipyramid")) - (0, height / 2, 0))


def _clear_view(style: Style, name: str, count: int, camera: str, uneven: bool) -> tuple[Points, Edges]:
    """Try views until one is clear. A crowded solid may have no roomy view, so the clearance shrinks as views fail."""
    rng, clearance = style.rng, CLEARANCE
    while True:
        clearance *= 0.99
        corners = _model(rng, name, count, uneven)
        if camera == "oblique":  # as in a textbook: depth recedes at half scale
            slant = rng.uniform(0.45, 0.7) * np.exp(1j * rng.uniform(0.5, 1.0))
            corners = corners[:, [0, 2, 1]] if name == "prism" and rng.random() < 0.3 else corners
            corners[:, :2] -= np.outer(corners[:, 2], [slant.real, slant.imag])
        else:
            angles = pick(rng, (1, 1, -1)) * rng.uniform(15, 50), pick(rng, (0, 0, rng.uniform(-180, 180)))
            corners = Rotation.from_euler("xz", angles, degrees=True).apply(corners)
        if camera == "perspective":  # a projective map, which keeps faces flat
            corners = corners / (1 - corners[:, 2:] / rng.uniform(6, 14))
        points, edges = shapes.fitted(corners[:, 0] - 1j * corners[:, 1]), _edges(corners)
        if _is_clear(points, edges, clearance + (style.pen + 1) / style.radius):
            return points, edges


def _edges(corners: np.ndarray) -> Edges:
    """An edge joins two faces that are not in one plane. It is hidden if both face away from the viewer."""
    hull, edges = ConvexHull(corners), {}
    for face, (triangle, neighbours) in enumerate(zip(hull.simplices.tolist(), hull.neighbors, strict=True)):
        for opposite, neighbour in zip(triangle, neighbours, strict=True):
            normals = hull.equations[[face, neighbour], :3]
            if not np.allclose(normals[0], normals[1], atol=1e-6):
                first, second = sorted(set(triangle) - {opposite})
                edges[first, second] = bool((normals[:, 2] < 0).all())
    return edges


def _is_clear(points: Points, edges: Edges, clearance: float) -> bool:
    for a, b in edges:
        local = (np.delete(points, [a, b]) - points[a]) / (points[b] - points[a])
        if np.abs(local - local.real.clip(0, 1)).min() * abs(points[b] - points[a]) < clearance:
            return False
    return True


def _paint(style: Style, points: Points, edges: Edges, hidden: str, lettered: bool = False) -> Any:
    rng = style.rng
    if hidden == "solid" and not lettered:
        for pair in edges:
            style.add(points[list(pair)])
        return style.paint()
    canvas, pen = Canvas(style.scene.width, style.scene.height, style.scene.ground), style.pen
    placed = style.centre + style.radius * points * (0.85 if lettered else 1)
    behind, before = ([placed[list(pair)] for pair in edges if edges[pair] == side] for side in (True, False))
    dash = rng.uniform(2, 4) * max(pen, style.radius / 60)
    dashes = {"solid": None, "dotted": (pen, 1.65 * pen + 1)}.get(hidden, (dash, dash * rng.uniform(0.4, 1)))
    ink = blend(style.ink, style.scene.ground, rng.uniform(0.3, 0.5)) if hidden == "pale" else style.ink
    canvas.paint(canvas.strokes(behind, max(1.0, pen * pick(rng, (1, 1, 0.6))), dashes=dashes), ink)
    canvas.paint(canvas.strokes(before, pen, rounded=True), style.ink)
    if lettered:
        outer = ConvexHull(np.column_stack([points.real, points.imag])).vertices
        away = points[outer] - points.mean()
        places = placed[outer] + 0.13 * style.radius * away / np.abs(away)
        canvas.paint(
            canvas.texts(list(zip("ABCDEFGHJKLMNPQRST", places, strict=False)), 0.12 * style.radius, pick(rng, FONTS)),
            style.ink,
        )
    return canvas.pixels.round().astype(np.uint8)
