"""Pictures that show no single figure."""

import numpy as np
from numpy.random import Generator
from PIL import Image

from . import shapes
from .cases import Case
from .scenes import Style, make_style, pick


def impostor(rng: Generator, kind: str) -> Case:
    """Draw a bare picture that must be refused."""
    style = make_style(rng)
    if kind in ("noise", "blank", "NaN"):
        shape = (style.scene.height, style.scene.width, 3)
        if kind == "noise":
            coarse = rng.integers(0, 256, (shape[0] // pick(rng, (1, 1, 4, 8)),) * 2 + (3,), np.uint8)
            return Case(Image.fromarray(coarse).resize(shape[:2]), {}, ("unresolved", "tangled", "multiple"))
        return Case(style.paint() if kind == "blank" else np.full(shape, np.nan, np.float32), {}, ("blank",))
    names = add_impostor(style, kind)
    return Case(style.paint(), {}, names)


def add_impostor(style: Style, kind: str) -> tuple[str, ...]:
    """Add an impostor's strokes to a style, and return the exceptions that name it rightly."""
    rng = style.rng
    count, turn, circle = int(rng.integers(4, 10)), shapes.spin(rng), shapes.ring(180)
    if kind in ("circle", "ellipse"):
        squash = 1 if kind == "circle" else rng.uniform(0.4, 0.85)
        style.add((circle.real + 1j * squash * circle.imag) * turn, True, style.filled)
        return ("curved",)
    if kind == "freehand circle":
        oval = circle.real + 1j * rng.uniform(0.6, 1) * circle.imag
        style.add(0.95 * shapes.waver(rng, shapes.closed(oval) * turn, 0.008))
        return ("curved",)
    if kind == "crossed star":
        points, step = pick(rng, ((5, 2), (5, 2), (6, 2), (7, 2), (7, 3), (8, 3), (9, 2)))
        for first in range(np.gcd(points, step)):
            style.add(
                shapes.ring(points)[(first + step * np.arange(points // np.gcd(points, step))) % points] * turn, True
            )
        return ("star",)
    if kind.endswith("star"):
        points = int(rng.integers(4, 9))
        inner = rng.uniform(0.35, 0.48 if points == 4 else 0.6)
        style.add(shapes.ring(2 * points) * np.resize([1, inner], 2 * points) * turn, True, kind == "filled star")
        return ("star",)
    if kind == "side missing":
        style.add(pick(rng, (shapes.regular, shapes.irregular))(rng, int(rng.integers(3, 10))))
        return ("open",)
    if kind == "diagonal":
        style.add(corners := shapes.regular(rng, count), True)
        style.add(corners[[0, int(rng.integers(2, count - 1))]])
        return ("tangled",)
    if kind == "two figures":
        counts = rng.integers(3, 8, 2).tolist()
        counts[1] += counts in ([3, 3], [4, 4])  # two triangles or two squares are a group
        for side, sides in zip((-0.58, 0.58), counts, strict=True):
            style.add((0.4 * shapes.regular(rng, sides) + side) * turn, True, style.filled)
        return ("multiple",)
    if kind == "nested":
        style.add(shapes.regular(rng, count), True)
        style.add(rng.uniform(0.3, 0.5) * shapes.regular(rng, int(rng.integers(3, 8))), True, style.filled)
        return ("multiple",)
    if kind == "crossing lines":
        for line in shapes.lines(rng, int(rng.integers(2, 6)), 0.25):
            style.add(line)
        heading = (line[1] - line[0]) / abs(line[1] - line[0]) * np.exp(1j * rng.uniform(1.2, 1.9))
        style.add(np.array([-0.95, 0.95]) * heading)
        return ("tangled",)
    x, y = (shapes.waver(rng, np.zeros(600, np.complex128), 1).real for _ in "xy")
    style.add(shapes.fitted(np.asarray(x / np.ptp(x) + 1j * y / np.ptp(y), np.complex128)))
    return ("tangled",)
