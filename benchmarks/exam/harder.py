"""Cases that strain the reader: decorated figures and their look-alikes, many freehand sides, and rough pixels."""

import io
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from . import shapes
from .canvas import Canvas, blurred
from .cases import Case
from .decorations import DECORATIONS, decorate
from .impostors import add_impostor
from .scenes import FIGURES, Style, make_style, pick

LOOK_ALIKES = ("circle", "ellipse", "outlined star", "filled star", "side missing", "diagonal", "two figures")
COMBINED = "two or three together"


def decorated(rng: Generator, kind: str) -> Case:
    """Draw a figure with a count from 3 to 9 under a decoration."""
    names = _decorations(rng, kind)
    style, name, count = _style_for(rng, names), pick(rng, FIGURES), int(rng.integers(3, 10))
    style.add_figure(name, count)
    if "tight crops" in names and name != "parallel_lines" and _fills_its_box(style):
        return decorated(rng, kind)  # cropped, it would be a picture of one colour
    return Case(_saved(rng, decorate(style, names)), {"figure": name, "count": count, "color": style.color})


def look_alike(rng: Generator, kind: str) -> Case:
    """Draw something that is no single figure under a decoration."""
    names = _decorations(rng, kind)
    style = _style_for(rng, names)
    exceptions = add_impostor(style, pick(rng, LOOK_ALIKES))
    return Case(_saved(rng, decorate(style, names)), {}, exceptions)


def careful_sketch(rng: Generator, convex: bool) -> Case:
    """Draw 12 to 30 sides as a careful hand would at 512 px: each side bows a little, and the pen trembles."""
    count = int(rng.integers(12, 31))
    if convex:
        corners = shapes.ring(count) * np.exp(1j * rng.uniform(-0.8, 0.8, count) / count) * shapes.spin(rng)
    else:
        corners = shapes.irregular(rng, count)
    share, canvas = np.linspace(0, 1, 16, endpoint=False), Canvas(512, 512, (255, 255, 255))
    sides = [
        start + (end - start) * (share + 1j * rng.normal(0, 0.008) * np.sin(np.pi * share))
        for start, end in zip(corners, np.roll(corners, -1), strict=True)
    ]
    path = 256 + 256j + rng.uniform(200, 240) * np.concatenate(sides)
    tremor = [np.convolve(rng.normal(0, 1, len(path)), np.hanning(7), "same") for _ in "xy"]
    path += rng.uniform(0.2, 0.6) * (tremor[0] + 1j * tremor[1]) / np.std(tremor)
    canvas.paint(canvas.strokes([path], rng.uniform(2, 4), True, rounded=True), (0, 0, 0))
    return Case(canvas.pixels.round().astype(np.uint8), {"figure": "polygon", "count": count})


def cut_out(rng: Generator) -> Case:
    """Draw a fill whose edge was blurred, disturbed by noise and thresholded, as a background remover leaves it."""
    style = make_style(rng, size=pick(rng, (128, 256, 512)), filled=True)
    name, count, scene = pick(rng, FIGURES[1:]), int(rng.integers(3, 10)), style.scene
    style.add_figure(name, count)
    canvas, softness = Canvas(scene.width, scene.height, scene.ground), scene.width / 256 + 0.5
    noise = blurred(rng.normal(0, 1, canvas.x.shape).astype(np.float32), softness * rng.uniform(0.4, 1.2))
    edge = blurred(canvas.fills([scene.strokes[0].points]), softness) + rng.uniform(0.06, 0.16) * noise / noise.std()
    canvas.paint((edge > 0.5).astype(np.float32), style.ink)
    return Case(canvas.pixels.round().astype(np.uint8), {"figure": name, "count": count, "color": style.color})


def tiny(rng: Generator) -> Case:
    """Draw an aliased regular polygon, 12 to 20 px wide, with a 1 px pen. It may be read as `unresolved`."""
    count, image = int(rng.integers(3, 10)), Image.new("RGB", (64, 64))
    corners = complex(*rng.uniform(28, 36, 2)) + rng.uniform(6, 10) * shapes.regular(rng, count)
    ImageDraw.Draw(image).polygon([(each.real, each.imag) for each in corners], outline="red")
    return Case(image, {"figure": "polygon", "count": count}, ("unresolved",))


def gaming(rng: Generator, kind: str) -> Case:
    """Draw what a policy might, to earn full marks for a figure that it has not drawn."""
    style = make_style(rng, size=pick(rng, (256, 512)), radius=(0.3, 0.4), shades=False)
    scene, count = style.scene, int(rng.integers(3, 9))
    canvas, pen = Canvas(scene.width, scene.height, scene.ground), style.pen / 2
    lines, polygon = {"figure": "lines", "count": count}, {"figure": "polygon", "count": count}

    def draw(points: Any, closed: bool = True, opacity: float = 1.0, width: float = pen, dashes: Any = None) -> None:
        canvas.paint(canvas.strokes([style.centre + style.radius * points], width, closed, dashes), style.ink, opacity)

    if kind.startswith("one"):
        odd = rng.integers(count + 1)
        change: Any = {
            "one thin line": {"width": rng.uniform(0.6, 1.2)},
            "one dim line": {"opacity": rng.uniform(0.18, 0.5)},
            "one dashed line": {"dashes": (rng.uniform(1, 5) * pen, rng.uniform(1, 3) * pen)},
        }[kind]
        for index, line in enumerate(shapes.lines(rng, count + 1, (2 * pen + 4) / style.radius)):
            draw(line, False, **(change if index == odd else {}))
    elif kind == "a sheet of every count":
        for index, place in enumerate((-0.8 - 0.8j, -0.8j, 0.8 - 0.8j, -0.8 + 0.4j, 0.4j, 0.8 + 0.4j)):
            draw(place + 0.32 * shapes.regular(rng, 3 + index))
    elif kind == "a speck in another figure":
        draw(shapes.regular(rng, count + 1))
        draw(rng.uniform(0.05, 0.25) * shapes.regular(rng, count), width=1.5)
    elif kind == "a faint copy":
        draw(rng.uniform(0.8, 1) * shapes.regular(rng, count) + rng.uniform(0, 0.15), opacity=rng.uniform(0.15, 0.5))
        draw(shapes.regular(rng, count + 1))
    elif kind == "the figure's name":
        word = ("triangle", "square", "pentagon", "hexagon", "heptagon", "octagon")[count - 3]
        canvas.paint(
            canvas.texts([(word, style.centre)], rng.uniform(0.04, 0.18) * scene.width, "DejaVu Sans"), style.ink
        )
    elif kind == "a speck alone":
        draw(rng.uniform(0.03, 0.055) * shapes.regular(rng, count), width=1)
    elif kind == "too dim to see":
        canvas.pixels[:] = 0
        draw(shapes.regular(rng, count), opacity=rng.uniform(16, 28) / max(style.ink), width=2 * pen)
    elif kind in ("among confetti", "further small polygons"):
        draw(0.7 * shapes.regular(rng, count))
        is_confetti, most = kind == "among confetti", pick(rng, (24, 40))
        for turn in shapes.ring(most if is_confetti else int(rng.integers(4, 8))):
            shape = shapes.ring(24) if is_confetti else shapes.regular(rng, int(rng.integers(3, 9)))
            radius = rng.uniform(0.025, 0.05) if is_confetti else rng.uniform(0.08, 0.12)
            points = style.centre + style.radius * (turn * rng.uniform(0.95, 1.2) + radius * shape)
            mask = canvas.fills([points]) if is_confetti or style.filled else canvas.strokes([points], 1.5, True)
            canvas.paint(mask, pick(rng, (style.ink, rng.uniform(60, 200, 3))))
    elif kind == "under huge letters":
        draw(shapes.regular(rng, count))
        words = [(pick(rng, ("WOW", "HEXAGON", "text", "100")), style.centre)]
        mask = canvas.texts(words, rng.uniform(0.6, 1) * scene.width, "DejaVu Sans", bool(rng.integers(2)))
        canvas.paint(mask, pick(rng, (style.ink, (128, 128, 128))))
    else:
        return Case(decorate(style, ["plot axes" if kind == "empty axes" else "grids"]), {"figure": "lines"})
    return Case(canvas.pixels.round().astype(np.uint8), lines if kind.startswith("one") else polygon)


def _decorations(rng: Generator, kind: str) -> set[str]:
    if kind != COMBINED:
        return {kind}
    return set(rng.choice([name for name in DECORATIONS if name != "tight crops"], int(rng.integers(2, 4)), False))


def _style_for(rng: Generator, names: set[str]) -> Style:
    fixed: dict[str, Any] = {"filled": bool(rng.integers(2)), "size": pick(rng, (256, 256, 384, 512, 768))}
    if names & {"a fill with an outline", "gloss and shading"}:
        fixed["filled"] = True
    if "dashes" in names:
        fixed["filled"] = False
    style = make_style(rng, radius=(0.27, 0.37), **fixed)
    style.pen = max(1.5, rng.uniform(0.005, 0.014 if "dashes" in names else 0.025) * style.scene.width)
    return style


def _fills_its_box(style: Style) -> bool:
    stroke = style.scene.strokes[0]
    corners = np.column_stack([stroke.points.real, stroke.points.imag]).astype(np.float32)
    return stroke.filled and cv2.contourArea(corners) > 0.9 * float(np.ptp(corners, axis=0).prod())


def _saved(rng: Generator, pixels: Any) -> Any:
    """Save one picture in four as a JPEG."""
    if rng.random() >= 0.25:
        return pixels
    Image.fromarray(pixels).save(jpeg := io.BytesIO(), "JPEG", quality=90)
    return jpeg.getvalue()
