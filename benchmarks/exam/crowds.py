"""Groups of like shapes for the exam, and pictures that look like groups but are none."""

from typing import Any

import numpy as np
from numpy.random import Generator

from . import shapes
from .canvas import FONTS, Canvas, blend, shifted
from .cases import Case
from .scenes import PLAIN, Style, make_style, pick, rgb
from .shapes import Points

KINDS = {"triangles": 3, "squares": 4, "circles": 120}
NO_GROUPS = ("unlike shapes", "nested shapes", "overlapping shapes", "other shapes", "a stroke among shapes")


def group(rng: Generator, arrangement: str = "scattered", counts: range = range(2, 10), **fixed: Any) -> Case:
    """Draw a bare group with one of the three renderers."""
    style, name, count = _style(rng, **fixed), pick(rng, list(KINDS)), pick(rng, counts)
    for outline in _outlines(style, name, count, arrangement):
        style.add(outline, True, style.filled)
    return Case(style.paint(), {"figure": name, "count": count, "color": style.color})


def dressed_group(rng: Generator, dress: str) -> Case:
    """Draw filled shapes with dark outlines, a title, shadows or a frame, as models and plotting libraries do."""
    style = _style(rng, size=pick(rng, (256, 400, 512)), ground="white")
    name, count, size = pick(rng, list(KINDS)), int(rng.integers(2, 10)), style.scene.width
    paths = [
        style.centre + 0.78 * style.radius * it
        for it in _outlines(style, name, count, pick(rng, ("scattered", "grid")))
    ]
    canvas = Canvas(size, size, style.scene.ground)
    if dress == "shadows":
        canvas.paint(shifted(canvas.fills(paths), rng.uniform(0.005, 0.015) * size * (1 + 1j)), (0, 0, 0), 0.3)
    canvas.paint(canvas.fills(paths), style.ink)
    if dress == "outlines":
        dark = pick(rng, ((0, 0, 0), blend(style.ink, (0, 0, 0), 0.4)))
        canvas.paint(canvas.strokes(paths, rng.uniform(1, 3), True), dark)
    elif dress == "title":
        title = pick(rng, (f"{count} {name}", "Look at the objects", "Figure 10"))
        canvas.paint(
            canvas.texts([(title, size * (0.5 + 0.06j))], size * rng.uniform(0.035, 0.055), pick(rng, FONTS)), (0, 0, 0)
        )
    elif dress == "frame":
        canvas.paint(canvas.strokes([size * (0.5 + 0.5j + 0.66 * shapes.ring(4) * 1j**0.5)], 1.5, True), (40, 40, 40))
    return Case(canvas.pixels.round().astype(np.uint8), {"figure": name, "count": count, "color": style.color})


def no_group(rng: Generator, kind: str) -> Case:
    """Draw several shapes that must be refused."""
    style, count = _style(rng, size=pick(rng, (256, 400))), int(rng.integers(2, 8))
    name, other = rng.permutation(list(KINDS))[:2]
    places = _scattered(rng, count)
    outlines = [centre + radius * _shape(rng, name, True) for centre, radius in places]
    centre, radius = places[odd := int(rng.integers(count))]
    if kind == "unlike shapes":
        outlines[odd] = centre + radius * pick(rng, (_shape(rng, other, True), _other_shape(rng)))
    elif kind == "other shapes":
        shape = _other_shape(rng)
        outlines = [centre + radius * shape * shapes.spin(rng) for centre, radius in places]
    elif kind == "overlapping shapes":
        outlines[odd : odd + 1] = [centre + radius * (side + 0.7 * _shape(rng, name, True)) for side in (-0.28, 0.28)]
    for outline in outlines:
        style.add(outline, True, style.filled)
    if kind == "nested shapes":
        ink = rgb(PLAIN["blue" if style.color in ("red", "orange", "yellow") else "yellow"]) if style.filled else None
        style.add(centre + rng.uniform(0.4, 0.55) * (outlines[odd] - centre), True, style.filled, ink)
    elif kind == "a stroke among shapes":
        style.add(np.array([-0.9, 0.9]) + 1.05j)
    return Case(style.paint(), {}, ("multiple", "tangled"))


def _style(rng: Generator, **fixed: Any) -> Style:
    style = make_style(rng, **({"size": pick(rng, (128, 200, 256, 512)), "filled": bool(rng.integers(2))} | fixed))
    style.pen = max(1.0, style.pen * rng.uniform(0.35, 0.65))
    return style


def _outlines(style: Style, name: str, count: int, arrangement: str) -> list[Points]:
    rng = style.rng
    if arrangement == "scattered":
        return [centre + radius * _shape(rng, name, True) for centre, radius in _scattered(rng, count)]
    columns = count if arrangement == "row" else int(np.ceil(np.sqrt(count)))
    rows, pitch, shape = -(-count // columns), 2 / columns, _shape(rng, name, False)
    radius = pitch * rng.uniform(0.3, 0.42)
    style.pen = min(style.pen, max(1.0, radius * style.radius / 6))
    cells = (complex(at % columns - (columns - 1) / 2, at // columns - (rows - 1) / 2) for at in range(count))
    return [pitch * cell + radius * shape for cell in cells]


def _scattered(rng: Generator, count: int) -> list[tuple[complex, float]]:
    """Return discs of unlike sizes that lie apart within the square from -1 to 1."""
    while True:
        discs: list[tuple[complex, float]] = []
        for _ in range(60 * count):
            radius = rng.uniform(0.45, 0.8) / np.sqrt(count + 1)
            centre = complex(*rng.uniform(radius - 1, 1 - radius, 2))
            if all(abs(centre - other) > radius + reach + min(0.13, 1.2 / count) for other, reach in discs):
                discs.append((centre, radius))
            if len(discs) == count:
                return discs


def _shape(rng: Generator, name: str, turned: bool) -> Points:
    points = shapes.ring(KINDS[name]) * (1j**0.5 if name == "squares" else -1j)
    if name == "triangles" and rng.random() < 0.5:
        points = points * np.exp(1j * rng.uniform(-0.25, 0.25, 3))
    return np.asarray(points * (shapes.spin(rng) if turned else 1))


def _other_shape(rng: Generator) -> Points:
    """Return a pentagon, hexagon, octagon, star, ellipse, oblong or rhombus."""
    squashed = (shapes.ring(120), shapes.ring(4), shapes.ring(4) * 1j**0.5)
    others = [it.real + 1j * rng.uniform(0.5, 0.72) * it.imag for it in squashed]
    return np.asarray(pick(rng, [*map(shapes.ring, (5, 6, 8)), shapes.ring(10) * np.resize([1, 0.45], 10), *others]))
