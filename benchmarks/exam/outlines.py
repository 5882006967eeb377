"""Outlines that strain the polygon fit: high counts, any simple shape, sketches, and curves that resemble polygons."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter, gaussian_filter1d

from . import shapes
from .cases import Case
from .scenes import Style, make_style, pick
from .shapes import Points

TURNS = (15, 165)  # degrees, at every corner
BARN = np.array([-0.6 + 0.6j, -0.6 - 0.2j, -0.35 - 0.6j, 0.35 - 0.6j, 0.6 - 0.2j, 0.6 + 0.6j])


def _jagged(rng: Generator, count: int) -> Points:
    """Return a ring whose radii are random, and redrawn where a corner is too flat or too sharp."""
    depth, radii = min(rng.uniform(0.2, 0.7), 25 / count), np.ones(count)
    spokes = shapes.ring(count) * np.exp(2j * rng.uniform(-1, 1, count) / count)
    is_bad = np.ones(count, bool)
    for _ in range(60):
        radii[is_bad] = 1 - depth * rng.random(is_bad.sum())
        turns = _turns(spokes * radii)
        is_bad = (turns < TURNS[0]) | (turns > TURNS[1])
    return np.asarray(spokes * radii)


def _in_and_out(rng: Generator, count: int) -> Points:
    """Return a ring of points and notches in turn, of plainly unlike reach."""
    reach = min(1.0, 40 / count)
    tips = 1 - 0.35 * reach * rng.permutation(np.linspace(0, 1, (count + 1) // 2))
    radii = 1 - reach * rng.uniform(0.45, 0.62, count)
    radii[::2] = tips
    return np.asarray(shapes.ring(count) * radii * np.exp(1j * rng.uniform(-1, 1, count) / count))


def _saw(rng: Generator, count: int) -> Points:
    teeth = np.linspace(-1, 1, count - 2) + 1j * np.resize([0, 1], count - 2) * min(0.6, rng.uniform(2, 9) / count)
    return np.append(teeth, np.array([1, -1]) - 1j * rng.uniform(0.4, 1.2))


def _comb(rng: Generator, count: int) -> Points:
    """Return upright teeth on a bar, whose lower edge takes the corners that are left over."""
    teeth = count // 4
    heights = np.resize([1, 0], 2 * teeth - 1) * rng.uniform(pick(rng, (0.3, 1)), 1, 2 * teeth - 1)
    top = np.repeat(np.linspace(-1, 1, 2 * teeth), 2)[1:-1] + 1j * np.repeat(heights, 2) * rng.uniform(0.2, 1.3)
    return np.append(top, np.exp(-1j * np.pi * np.linspace(0, 1, 2 + count % 4)) - 0.3j)


def _stairs(rng: Generator, count: int) -> Points:
    steps = (count - 2) // 2
    x, y = (np.append(0, np.cumsum(rng.uniform(0.7, 1, steps))) / steps for _ in "xy")
    flight = np.repeat(x, 2)[:-1] + 1j * np.repeat(y, 2)[1:]
    return np.append(flight, [x[-1], 0.4 - 0.2j][: 1 + count % 2])


def _spiral(rng: Generator, count: int) -> Points:
    """Return a band that winds inwards, with a pointed end if the count is odd."""
    step, along = 2 * np.pi / pick(rng, (4, 5, 6, 8, 12)), np.arange((count + 1) // 2)
    pitch = 0.8 / (len(along) * step / (2 * np.pi) + 0.5)
    radii, spokes = 1 - pitch * along * step / (2 * np.pi), np.exp(1j * step * along)
    return np.append(radii * spokes, ((radii - min(0.3, pitch / 2)) * spokes)[: count // 2][::-1])


def _gear(rng: Generator, count: int) -> Points:
    return np.asarray(shapes.ring(count) * np.resize([1, 1, *[1 - min(0.4, rng.uniform(4, 12) / count)] * 2], count))


SIMPLE = {"jagged": _jagged, "in and out": _in_and_out, "saw": _saw, "comb": _comb, "stairs": _stairs}
SIMPLE |= {"spiral": _spiral, "gear": _gear}


def _turns(points: Points) -> np.ndarray:
    sides = np.roll(points, -1) - points
    return np.abs(np.angle(sides / np.roll(sides, 1), deg=True))


def _clearance(points: Points) -> float:
    """Return the least distance from a corner to a side that is not its own, or 0 if two sides cross."""
    sides, count = np.roll(points, -1) - points, len(points)
    local = (points[:, None] - points) / sides
    straddles = local.imag * np.roll(local.imag, -1, axis=0) < -1e-9
    is_apart = (np.arange(count)[:, None] - np.arange(count)) % count > 1
    distances = np.abs(local - local.real.clip(0, 1)) * np.abs(sides)
    return 0.0 if (straddles & straddles.T).any() else float(distances[is_apart].min())


def _ruled_style(rng: Generator, sizes: tuple[int, ...]) -> Style:
    return make_style(rng, size=pick(rng, sizes), filled=bool(rng.integers(2)), radius=(0.36, 0.47))


def _set_pen(style: Style, room: float) -> None:
    """Choose a pen from a hairline to a third of the room between strokes, which is a share of the radius."""
    style.pen = float(np.exp(style.rng.uniform(0, np.log(np.clip(room * style.radius / 3, 1, style.radius / 15)))))


def simple(rng: Generator, counts: range, sizes: tuple[int, ...]) -> Case:
    """Draw an exact irregular polygon of any simple shape."""
    style, count = _ruled_style(rng, sizes), pick(rng, counts)
    while True:
        points = shapes.fitted(pick(rng, list(SIMPLE.values()))(rng, count)) * shapes.spin(rng)
        turns, room = _turns(points), _clearance(points)
        if TURNS[0] <= turns.min() and turns.max() <= TURNS[1] and room * style.radius > 8:
            break
    _set_pen(style, room)
    style.add(points, True, style.filled)
    return Case(style.paint(), {"figure": "irregular_polygon", "count": count, "color": style.color})


def round_polygon(rng: Generator, counts: range, sizes: tuple[int, ...], is_squashed: bool = False) -> Case:
    """Draw a regular polygon of many sides, or one that is squashed by an eighth or more."""
    style, count = _ruled_style(rng, sizes), pick(rng, counts)
    points = shapes.regular(rng, count)
    _set_pen(style, 6 / count)
    points.imag *= rng.uniform(0.75, 0.88) if is_squashed else 1
    style.add(points, True, style.filled)
    name = "irregular_polygon" if is_squashed else "regular_polygon"
    return Case(style.paint(), {"figure": name, "count": count, "color": style.color})


def many_lines(rng: Generator) -> Case:
    """Draw 100 to 199 parallel lines."""
    style, count = _ruled_style(rng, (1024, 2048, 2048)), int(rng.integers(100, 200))
    pitch = 1.7 / count
    _set_pen(style, 0.85 * pitch)
    offsets, turn = pitch * (np.arange(count) - count / 2 + rng.uniform(-0.08, 0.08, count)), shapes.spin(rng)
    for offset in offsets:
        style.add((np.array([-0.55, 0.55], complex) + 1j * offset) * turn)
    return Case(style.paint(), {"figure": "parallel_lines", "count": count, "color": style.color})


def many_shapes(rng: Generator) -> Case:
    """Draw 50 to 99 like shapes in a loose grid."""
    style, count = _ruled_style(rng, (1024, 1024, 2048)), int(rng.integers(50, 100))
    name, corners = pick(rng, (("triangles", 3), ("squares", 4), ("circles", 90)))
    radius, looseness = rng.uniform(0.025, 0.07), rng.uniform(0, 0.015)
    _set_pen(style, radius / 2)
    for at in range(count):
        centre = 0.2 * complex(at % 10 - 4.5, at // 10 - 4.5) + looseness * complex(*rng.uniform(-1, 1, 2))
        style.add(centre + radius * shapes.regular(rng, corners), True, style.filled)
    return Case(style.paint(), {"figure": name, "count": count, "color": style.color})


def _corners(rng: Generator) -> tuple[Points, str]:
    """Return the corners of a polygon that people draw, and its figure."""
    count, kind = pick(rng, (3, 3, 4, 4, 5, 6, 7, 8, 9)), rng.random()
    if kind < 0.4:
        return shapes.regular(rng, count), "regular_polygon"
    if kind < 0.5:
        return BARN * shapes.spin(rng), "irregular_polygon"
    if kind < 0.65:
        box = shapes.ring(pick(rng, (3, 4))) * 1j**0.5
        return shapes.fitted(box.real + 1j * rng.uniform(0.25, 0.7) * box.imag) * shapes.spin(rng), "irregular_polygon"
    return shapes.irregular(rng, count), "irregular_polygon"


def _by_hand(rng: Generator, path: Points, unsteadiness: float) -> Points:
    """Add a slow waver and a quick tremor to a closed path."""
    for smoothing, amount in ((len(path) / 30, 0.012), (len(path) / 150, 0.003)):
        noise = gaussian_filter1d(rng.normal(0, 1, (2, len(path))), smoothing, mode="wrap")
        path = path + unsteadiness * amount * (noise[0] + 1j * noise[1]) / noise.std()
    return path


def _sketch_style(rng: Generator) -> Style:
    style = make_style(rng, size=pick(rng, (64, 96, 200, 300, 480)), smooth=True, join="round", radius=(0.33, 0.42))
    style.pen = rng.uniform(1.5, 3.5)
    return style


def sketch(rng: Generator, in_strokes: bool = False) -> Case:
    """Draw a polygon by hand: in one stroke that rounds the corners, or a stroke for each side."""
    style, (corners, figure), unsteadiness = _sketch_style(rng), _corners(rng), rng.uniform(0.1, 1)
    share = np.linspace(0, 1, 40, endpoint=False)
    sides = [
        start + (end - start) * (share + 1j * rng.normal(0, 0.025 * unsteadiness) * np.sin(np.pi * share))
        for start, end in zip(corners, np.roll(corners, -1), strict=True)
    ]
    if in_strokes:
        for side in sides:
            first, last = rng.normal(0, 0.05, 2)
            style.add(side + (side[-1] - side[0]) * (first * (1 - share) + last * share + 0.01j * rng.normal()))
    else:
        path = gaussian_filter1d(np.concatenate(sides), rng.uniform(0.1, 2.5), mode="wrap")
        style.add(_by_hand(rng, path, unsteadiness), True, style.filled)
    return Case(style.paint(), {"figure": figure if style.scene.width >= 200 else "polygon", "count": len(corners)})


def _partly_rounded(rng: Generator, path: Points, smoothing: float) -> Points:
    """Smooth a closed path fully at one place, and less and less towards the opposite one."""
    shares = np.sin(np.linspace(0, np.pi, len(path)) + rng.uniform(0, 4)) ** 2
    return np.asarray(path + (gaussian_filter1d(path, smoothing, mode="wrap") - path) * shares)


def _hasty_path(rng: Generator, count: int) -> Points:
    """Return a closed triangle, oblong or oval. It may be slender, with bowed sides and some round corners."""
    squash, haste = rng.uniform(0.3, 1.05) ** 2, rng.uniform(0.4, 1.7)
    if count:
        corners = shapes.ring(count) * (1j**0.5 if count == 4 else shapes.spin(rng))
        corners += rng.normal(0, 0.06, count) + 1j * rng.normal(0, 0.06, count)
        share, flare = np.linspace(0, 1, 60, endpoint=False), rng.normal(0, 0.025)
        bows = [rng.normal(flare, 0.035) * np.sin(np.pi * share ** np.exp(rng.normal(0, 0.8))) for _ in corners]
        ends = zip(corners, np.roll(corners, -1), bows, strict=True)
        path = np.concatenate([start + (end - start) * (share + 1j * haste * bow) for start, end, bow in ends])
    else:
        angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
        lumps = sum(
            rng.normal(0, 0.12 * haste / at**1.5) * np.cos(at * angles + rng.uniform(0, 7)) for at in range(2, 6)
        )
        path = shapes.ring(200) * (1 + lumps)
    path = _by_hand(rng, path, rng.uniform(0.2, 1))
    path = _by_hand(rng, path.real + 1j * squash * path.imag, rng.uniform(0, 0.5))
    along = np.append(0, np.abs(np.diff(shapes.closed(path))).cumsum())
    even = np.interp(np.linspace(0, along[-1], 300, endpoint=False), along, shapes.closed(path))
    return _partly_rounded(rng, np.asarray(even, complex), rng.uniform(1, 3.7) ** 2 * squash**0.5)


def hasty_sketch(rng: Generator) -> Case:
    """Draw a small figure in haste, in one stroke that stops short or runs on. A tablet may make it a polyline."""
    count, is_a_polyline = pick(rng, (0, 3, 4)), rng.random() < 0.3
    size = pick(rng, (200, 300) if is_a_polyline else (64, 72, 96, 128))
    style = make_style(rng, size=size, smooth=True, join="round", radius=(0.4, 0.48))
    style.pen = rng.uniform(2, 3.5)
    path = np.roll(_hasty_path(rng, count), 0 if count and rng.random() < 0.8 else rng.integers(300))
    overrun, drift = round(rng.normal(2, 6 if count else 12)), complex(*rng.normal(0, 0.025, 2))
    path = np.append(path, path[-1] + (path[-1] - path[-4]) * np.arange(40) / 3 if count else path)
    path = (path + drift * np.linspace(0, 1, len(path)) ** 3)[: 300 + max(-8, overrun)]
    path = shapes.fitted(path) * shapes.spin(rng)
    if is_a_polyline:
        pairs = np.column_stack([path.real, path.imag]).astype(np.float32)
        path = np.asarray(cv2.approxPolyDP(pairs, rng.uniform(0.008, 0.02), False)[:, 0] @ (1, 1j), complex)
    style.add(path)
    return Case(style.paint(), {"figure": "polygon", "count": count} if count else {})


def melted(rng: Generator) -> Case:
    """Draw a polygon or an oval as a weak image generator does: small, warped, blurred and unevenly lit."""
    style, count = (
        make_style(rng, size=64, smooth=True, ground="black", radius=(0.27, 0.42)),
        pick(rng, (2, 3, 4, 4, 5, 5, 6, 7)),
    )
    corners = shapes.ring(40) if count == 2 else pick(rng, (shapes.regular, shapes.irregular))(rng, count)
    sides = np.linspace(corners, np.roll(corners, -1), 240 // len(corners), endpoint=False)
    path = _partly_rounded(rng, np.asarray(sides.T.ravel(), complex), rng.uniform(0.1, 50 / max(count, 4)))
    path *= np.abs(path) ** -(rng.uniform(0, 0.4) * (np.abs(path).min() > 0.4))  # its sides bulge
    style.add(_by_hand(rng, path, rng.uniform(0.8, 3) * min(1, 4 / count)), True, style.filled)
    light = gaussian_filter(rng.normal(0, 1, (64, 64, 1)), 4)
    pixels = np.asarray(style.paint().convert("RGB")) * (0.8 + 0.12 * light / light.std()).clip(0.4, 1)
    image = gaussian_filter(pixels, (blur := rng.uniform(0.3, 1.2), blur, 0)).astype(np.uint8)
    return Case(image, {"figure": "polygon", "count": count} if count > 2 else {})


def softened(rng: Generator, has_dots: bool) -> Case:
    """Draw a ruled polygon whose corners are rounded, or have dots on them."""
    style, (corners, figure) = _ruled_style(rng, (128, 256, 512)), _corners(rng)
    if has_dots and style.scene.width == 512:
        corners, figure = shapes.regular(rng, int(rng.integers(10, 21))), "regular_polygon"
    ahead, behind = np.roll(corners, -1) - corners, np.roll(corners, 1) - corners
    shortest, share = np.abs(ahead).min(), np.linspace(0, 1, 12)[:, None]
    _set_pen(style, shortest / 4)
    if has_dots:
        style.add(0.95 * corners, True, style.filled)
        radius = min(shortest / 7, style.pen / style.radius + rng.uniform(0.01, 0.04))
        for corner in 0.95 * corners:
            style.add(corner + radius * shapes.ring(24), True, True)
    else:
        reach = shortest * rng.uniform(0.04, 0.25)
        arcs = corners + reach * ((1 - share) ** 2 * behind / np.abs(behind) + share**2 * ahead / np.abs(ahead))
        style.add(arcs.T.ravel(), True, style.filled)
    return Case(style.paint(), {"figure": figure, "count": len(corners), "color": style.color})


def curve(rng: Generator) -> Case:
    """Draw an oval, a blob, a heart, a drop, a half disc, a crescent or a cloud, exactly or by hand."""
    style, ring, angles = _sketch_style(rng), shapes.ring(300), np.linspace(0, 2 * np.pi, 300, endpoint=False)
    heart = 16 * np.sin(angles) ** 3 - 1j * (np.cos(np.outer(angles, [1, 2, 3, 4])) @ [13, -5, -2, -1])
    oval = ring.real + 1j * rng.uniform(0.35, 1) * ring.imag
    blob = ring * (1 + sum(rng.uniform(0, 0.22) / at * np.cos(at * angles + rng.uniform(0, 7)) for at in (1, 2, 3)))
    cut = ring.real + 1j * np.where(ring.imag > 0, ring.imag, -ring.imag * pick(rng, (0, 0.4)))
    cloud = oval * (1 + 0.2 * np.abs(np.sin(angles * rng.integers(5, 10) / 2)))
    lobe = np.append(np.linspace(0, 1, 60), 1 + 0.5j + 0.5 * ring[:150] / 1j)  # a square's side, and a half disc on it
    plump_heart = np.append(lobe, 1j * lobe[::-1].conj())
    drop = np.concatenate([ring[:200], *np.linspace([ring[200], 2 * ring[250]], [2 * ring[250], 1], 50).T])
    kinds = (oval, oval, oval, ring, blob, heart, plump_heart, drop, cut, cloud)
    path = shapes.fitted(pick(rng, kinds)) * shapes.spin(rng)
    style.add(_by_hand(rng, path, pick(rng, (0, rng.random(), rng.random()))), True, style.filled)
    return Case(style.paint(), {}, ("curved",))


CONDITIONS: dict[str, Callable[[Generator], Case]] = {
    "any shape, 8-30 sides": partial(simple, counts=range(8, 31), sizes=(400, 512, 1024)),
    "any shape, 31-99 sides": partial(simple, counts=range(31, 100), sizes=(1024, 1024, 2048)),
    "regular, 26-49 sides": partial(round_polygon, counts=range(26, 50), sizes=(1024, 1024, 2048)),
    "squashed, 10-30 sides": partial(round_polygon, counts=range(10, 31), sizes=(512, 1024), is_squashed=True),
    "100-199 lines": many_lines,
    "50-99 shapes": many_shapes,
    "sketch in one stroke": sketch,
    "sketch in strokes": partial(sketch, in_strokes=True),
    "sketch in haste": hasty_sketch,
    "melted": melted,
    "rounded corners": partial(softened, has_dots=False),
    "dots on corners": partial(softened, has_dots=True),
    "curves, refused": curve,
}
