"""What the training pictures show: figures, and everything else that is drawing and not decoration.

Points are complex numbers. A subject is about as large as the unit circle, and is placed on a sheet afterwards.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from ..exam.scenes import pick
from ..exam.shapes import Points, closed, fitted, ring


@dataclass
class Subject:
    """The paths of a drawing."""

    shapes: list[Points] = field(default_factory=list)  # closed, and perhaps filled
    strokes: list[Points] = field(default_factory=list)  # open
    corners: Points = field(default_factory=lambda: np.zeros(0, complex))  # of the first shape, before any rounding
    faces: list[tuple[Points, float]] = field(default_factory=list)  # a solid's visible ones, with their light
    hidden: list[Points] = field(default_factory=list)  # a solid's hidden edges
    are_lines: bool = False
    is_a_sketch: bool = False  # its first stroke stands for its first shape
    room: float = 1.0  # the least distance between two strokes, which bounds the pen's width
    span: float = 0.93  # the greatest share of the picture that it may take

    def move(self, scale: float, shift: complex) -> None:
        """Scale and shift every path."""
        self.shapes, self.strokes, self.hidden = (
            [scale * it + shift for it in paths] for paths in (self.shapes, self.strokes, self.hidden)
        )
        self.faces = [(scale * face + shift, light) for face, light in self.faces]
        self.corners, self.room = scale * self.corners + shift, scale * self.room


def between(rng: Generator, least: float, most: float) -> float:
    """Return a number whose logarithm is uniform."""
    return float(least * (most / least) ** rng.random())


def turn(rng: Generator) -> complex:
    """Return a rotation, which is by whole right angles half of the time."""
    return complex(1j ** (rng.integers(4) if rng.random() < 0.5 else rng.uniform(0, 4)))


def wavering(rng: Generator, path: Points, amount: float) -> Points:
    """Return a path with many points, which strays from the given one as a hand does."""
    along = np.append(0, np.abs(np.diff(path)).cumsum())
    even = np.interp(np.linspace(0, along[-1], 160), along, path)
    noise = gaussian_filter1d(rng.normal(0, 1, (2, 160)), between(rng, 3, 16), mode="wrap")
    return np.asarray(even + amount * (noise[0] + 1j * noise[1]) / noise.std())


def regular(rng: Generator, count: int) -> Points:
    """Return a regular polygon that stands on a side or on a corner, or is turned anyhow."""
    return np.asarray(ring(count) * turn(rng) * np.exp(1j * np.pi / count * rng.integers(2)))


def corners_of_a_polygon(rng: Generator) -> Points:
    """Return a regular polygon, a textbook's quadrilateral or triangle, or an irregular polygon of some kind."""
    count, kind = int(between(rng, 3, 10) if rng.random() < 0.82 else between(rng, 10, 100)), rng.random()
    if kind < 0.31:
        return regular(rng, count)
    if kind < 0.38:
        return fitted(np.array([0, 1, 1, 0]) + 1j * pick(rng, (1, between(rng, 0.5, 2))) * np.array([0, 0, 1, 1]))
    if kind < 0.58:
        left, right = pick(rng, ((-1, 1), (-1, 1), (-1, -1), np.sort(rng.uniform(-1, 1, 2)), [rng.uniform(-1, 1)] * 2))
        top = np.unique([left, right])[::-1] + pick(rng, (0, 0, rng.uniform(-0.7, 0.7)))
        return fitted(np.append([-1, 1], top + 1j * pick(rng, (2, between(rng, 0.5, 2.2))))) * turn(rng)
    if kind < 0.66:  # columns of unlike heights make an L, a T, a staircase or a saw
        columns = max(2, count // 3)
        edges = np.append(0, rng.uniform(0.25, 1, columns).cumsum())
        heights = edges[-1] * rng.permutation(np.linspace(rng.uniform(0.1, 0.5), 1, columns))
        steps = np.repeat(edges, 2)[1:-1] + 1j * np.repeat(heights, 2)
        return fitted(np.append(steps[:: pick(rng, (1, 1, 2))], [edges[-1], 0])) * turn(rng)
    spokes = ring(count) * np.exp(2j * rng.uniform(-1, 1, count) / count)
    points = spokes * (1 - min(pick(rng, (0, 0.3, 0.6, 0.7)), 25 / count) * rng.random(count))
    return fitted(points.real + 1j * rng.uniform(0.55, 1) * points.imag) * turn(rng)


def rounded(corners: Points, share: float) -> Points:
    """Round each corner over a share of the shortest side."""
    ahead, behind = np.roll(corners, -1) - corners, np.roll(corners, 1) - corners
    along, reach = np.linspace(0, 1, 7)[:, None], share * np.abs(ahead).min()
    arcs = corners + reach * ((1 - along) ** 2 * behind / np.abs(behind) + along**2 * ahead / np.abs(ahead))
    return np.asarray(arcs.T.ravel())


def curve(rng: Generator) -> Points:
    """Return a circle, an oval, a blob, a heart, a star, a cloud or a part of a disc."""
    circle, angles, points = ring(72), np.angle(ring(72)), int(rng.integers(4, 10))
    kinds: tuple[Callable[[], Points], ...] = (
        *[lambda: circle] * 3,
        lambda: circle.real + 1j * rng.uniform(0.35, 0.9) * circle.imag,
        lambda: wavering(rng, closed(circle), rng.uniform(0.02, 0.1)),
        lambda: 16 * np.sin(angles) ** 3 - 1j * (np.cos(np.outer(angles, [1, 2, 3, 4])) @ [13, -5, -2, -1]),
        *[lambda: ring(2 * points) * np.resize([1, rng.uniform(0.35, 0.75)], 2 * points)] * 2,
        lambda: circle * (1 + rng.uniform(0.1, 0.6) * np.abs(np.sin(angles * points / 2))),
        lambda: np.append(circle[: rng.integers(18, 60)], 0),
    )
    return fitted(pick(rng, kinds)()) * turn(rng)


def any_shape(rng: Generator) -> Points:
    """Return a polygon or a closed curve."""
    return corners_of_a_polygon(rng) if rng.random() < 0.6 else curve(rng)


def polygon(rng: Generator) -> Subject:
    """Make a polygon, whose corners may be rounded and whose sides may waver."""
    corners = corners_of_a_polygon(rng)
    path = rounded(corners, between(rng, 0.03, 0.3)) if rng.random() < 0.25 else corners
    path = wavering(rng, closed(path), between(rng, 0.002, 0.02)) if rng.random() < 0.12 else path
    return Subject([path], corners=corners, room=min(1.0, 6 / len(corners)))


def closed_curve(rng: Generator) -> Subject:
    """Make a closed curve, with a few places on it for dots and letters."""
    path = curve(rng)
    return Subject([path], corners=path[:: 1 + len(path) // int(rng.integers(3, 9))])


def sketch(rng: Generator) -> Subject:
    """Make a freehand outline, in one stroke or several, that stops short or runs on."""
    corners = any_shape(rng)
    path = wavering(rng, closed(corners), between(rng, 0.005, 0.035))
    cuts = [0, *sorted(rng.choice(np.arange(15, 150, 15), pick(rng, (0, 0, 1, 3)), False)), 159]
    strokes = []
    for start, stop in itertools.pairwise(cuts):
        overrun = int(rng.integers(-4, 6))
        stroke = path[start : stop + 1 + min(0, overrun)]
        strokes.append(np.append(stroke, stroke[-1] + (stroke[-1] - stroke[-2]) * max(0.01, overrun)))
    return Subject([path], strokes, corners[:: 1 + len(corners) // 12], is_a_sketch=True, room=0.4)


def broken(rng: Generator) -> Subject:
    """Make an outline that lacks a side, a zigzag, a scribble, a crossed star, or rays."""
    corners, count = corners_of_a_polygon(rng), int(rng.integers(5, 10))
    kind = pick(rng, ("open", "open", "open", "zigzag", "scribble", "star", "rays"))
    if kind == "open":
        return Subject(strokes=[corners], corners=corners, room=min(0.6, 5 / len(corners)))
    if kind == "zigzag":
        strokes = [np.linspace(-1, 1, count - 2) + 1j * rng.uniform(-0.8, 0.8, count - 2) for _ in range(count % 2 + 1)]
    elif kind == "scribble":
        strokes = [fitted(wavering(rng, np.array([0, 0.01j]), 1))]
    elif kind == "star":
        strokes = [closed(regular(rng, count | 1)[2 * np.arange(count | 1) % (count | 1)])]
    else:
        strokes = [np.array([-rng.integers(2), 1]) * 1j ** rng.uniform(0, 4) for _ in range(count - 3)]
    return Subject(strokes=strokes, corners=np.array([it[-1] for it in strokes]), room=0.3)


def lines(rng: Generator) -> Subject:
    """Make straight strokes side by side. They may fan out or waver, and another may cross them."""
    count = int(rng.uniform(2, 12) if rng.random() < 0.82 else pick(rng, (1, between(rng, 10, 200))))
    gaps = rng.uniform(pick(rng, (1, 1, 0.4)), 1, count)
    offsets = (gaps.cumsum() - gaps.cumsum().mean()) / gaps.sum() * rng.uniform(min(1.6, 0.3 + count / 12), 2.2)
    ragged, fan, rotation = pick(rng, (0, 0, 0.4, 0.75)), pick(rng, (0,) * 9 + (rng.uniform(0.1, 0.6),)), turn(rng)
    reaches = rng.uniform(0.5, 1) * (1 - ragged * rng.random((count, pick(rng, (1, 2)))))
    strokes = [
        (1j * offset + np.array([-1, 1]) * reach * np.exp(1j * fan * offset)) * rotation
        for offset, reach in zip(offsets, reaches, strict=True)
    ]
    corners, room = np.concatenate(strokes)[: 24 * (count < 13)], np.diff(offsets).min(initial=1)
    if rng.random() < 0.1:
        strokes = [wavering(rng, it, min(0.01, room / 12)) for it in strokes]
    if rng.random() < 0.07:
        strokes.append(np.array([-1, 1]) * rotation * 1j ** rng.uniform(0.4, 1.6))
    shapes = [0.25 * any_shape(rng) + 1j * (offsets[-1] + 0.4) * rotation] * (rng.random() < 0.05)
    return Subject(shapes, strokes, corners, are_lines=True, room=room)


def group(rng: Generator) -> Subject:
    """Make separate shapes in a row, in a ring, on a grid or scattered. They may be unlike."""
    count, like = int(between(rng, 2, 12 if rng.random() < 0.7 else 100)), pick(rng, (3, 4, 32, 32, 0))
    across = pick(rng, (int(count**0.5 + 0.99), int(count**0.5 + 1.99), min(count, 10)))
    cells = np.arange(count) if rng.random() < 0.6 else rng.permutation(across * (count // across + 2))[:count]
    places = cells % across + 1j * (cells // across)
    if 3 < count < 16 and rng.random() < 0.15:
        places = ring(count) * count / 6
    radius, variety, upright = between(rng, 0.12, 0.46), pick(rng, (0, 0, 0.5)), regular(rng, max(3, like))
    places = places + pick(rng, (0, 0.46 - radius)) * (rng.uniform(-1, 1, count) + 1j * rng.uniform(-1, 1, count))
    is_turned = rng.random() < 0.4
    shapes = [
        place + radius * (1 - variety * rng.random()) * (upright * turn(rng) ** is_turned if like else any_shape(rng))
        for place in places
    ]
    if rng.random() < 0.12:
        shapes.append(shapes[0].mean() + rng.uniform(0.3, 0.55) * (shapes[0] - shapes[0].mean()))
    return Subject(shapes, room=radius)


def several(rng: Generator) -> Subject:
    """Make a polygon with further drawing: diagonals, spokes, confetti, or shapes in it, round it or beside it."""
    subject = polygon(rng) if rng.random() < 0.8 else closed_curve(rng)
    corners, count = subject.corners, len(subject.corners)
    kinds = ["diagonal"] * 3 + ["nested"] * 3 + ["beside"] * 2 + ["spokes", "circle", "confetti", "stroke"]
    for kind in rng.choice(kinds, pick(rng, (1, 1, 1, 1, 3))):
        if kind == "diagonal" and count > 3:
            subject.strokes += [corners[[0, at]] for at in rng.integers(2, count - 1, pick(rng, (1, 1, 1, 3)))]
        elif kind == "spokes":
            subject.strokes += [np.array([corners.mean(), it]) for it in corners[:12]]
        elif kind == "circle":
            subject.shapes.append(ring(60) * pick(rng, (1, 1.15, np.cos(np.pi / max(3, count)))))
        elif kind == "beside":
            size = between(rng, 0.3, 1)
            subject.shapes.append(size * any_shape(rng) + turn(rng) * pick(rng, (1.15 + size, 1.15 + size, size)))
        elif kind == "confetti":
            radius, like = between(rng, 0.04, 0.2), pick(rng, (0, 24))
            for spoke in ring(int(rng.uniform(0.7, 1.8) / radius) + 1):
                shape = regular(rng, like or int(rng.integers(3, 9))) * radius * rng.uniform(0.7, 1)
                subject.shapes.append(shape + spoke * rng.uniform(1.3, 1.75) * 1j ** rng.normal(0, 0.05))
        elif kind == "stroke":
            subject.strokes.append(
                wavering(rng, np.array([-1, 1]) * turn(rng) * rng.uniform(0.5, 1.2), between(rng, 0.01, 0.3))
            )
        else:
            inner = any_shape(rng) if rng.random() < 0.7 else subject.shapes[0]
            subject.shapes.append(rng.uniform(0.22, 0.6) * inner + corners.mean())
    subject.room = min(subject.room, 0.4)
    return subject


def boxed(rng: Generator) -> Subject:
    """Make an upright rectangle with shapes in it, which is too small in its picture to be a frame."""
    box = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
    box = box.real + 1j * pick(rng, (1, 1, rng.uniform(0.6, 1))) * box.imag
    inner = pick(rng, (box, box, box.imag.max() * any_shape(rng))) * rng.uniform(0.3, 0.8)
    return Subject([box, inner, inner / 2][: pick(rng, (2, 2, 3))], corners=box, room=0.3, span=0.68)


def solid(rng: Generator) -> Subject:
    """Make a prism, a pyramid or a frustum, in a parallel, a perspective or an oblique view."""
    count, taper = pick(rng, (3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 9, 10, 12)), pick(rng, (0,) * 6 + (1,) * 7 + (0.5,))
    base, height = regular(rng, count) * 1j ** pick(rng, (0, rng.random())), rng.uniform(0.7, 2.6)
    top = taper * base if taper else np.zeros(1)
    corners = np.array([(it.real, y, it.imag) for y, part in ((-height / 2, base), (height / 2, top)) for it in part])
    above = count + np.arange(count) % len(top)
    faces = [
        np.arange(count),
        *(np.array([at, above[at], above[at - 1], (at - 1) % count])[::-1] for at in range(count)),
    ]
    faces += [above[::-1]] * bool(taper)
    if taper and rng.random() < 0.3:
        corners = Rotation.from_euler("x", 90, degrees=True).apply(corners)
    if rng.random() < 0.3:
        x, y = (corners[:, :2] - np.outer(corners[:, 2], rng.uniform(0.25, 0.5, 2))).T
    else:
        angles = rng.uniform(-45, 45), pick(rng, (1, 1, 1, 1, -1)) * rng.uniform(12, 45)
        corners = Rotation.from_euler("yx", angles, degrees=True).apply(corners)
        x, y = (corners[:, :2] / (1 - pick(rng, (0, 0, 0.1)) * corners[:, 2:])).T
    points, lamp = fitted(x - 1j * y), np.array([rng.uniform(-1, 1), rng.uniform(0.2, 1), 0.5])
    seen = [face for face in faces if (points[face] * np.roll(points[face], -1).conj()).imag.sum() > 0]
    edges = [
        {frozenset(it) for face in some for it in zip(face, np.roll(face, 1), strict=True)} for some in (seen, faces)
    ]
    normals = [np.cross(corners[face], np.roll(corners[face], -1, axis=0)).sum(axis=0) for face in seen]
    lights = [float(it @ lamp / np.linalg.norm(it) / np.linalg.norm(lamp)) for it in normals]
    strokes, hidden = (
        [points[sorted(it)] for it in sorted(some, key=sorted) if len(it) > 1]
        for some in (edges[0], edges[1] - edges[0])
    )
    silhouette = points[ConvexHull(np.column_stack([points.real, points.imag])).vertices]
    lit = [(points[face], light) for face, light in zip(seen, lights, strict=True)]
    return Subject([silhouette], strokes, silhouette, lit, hidden, room=0.25)


def nothing(rng: Generator) -> Subject:
    """Make no drawing, so that the picture has only decoration."""
    return Subject()


SHARES: dict[Callable[[Generator], Subject], float] = {
    polygon: 0.32, lines: 0.205, several: 0.14, solid: 0.12, closed_curve: 0.05, group: 0.05, broken: 0.05,
    sketch: 0.03, nothing: 0.02, boxed: 0.015,
}  # fmt: skip
