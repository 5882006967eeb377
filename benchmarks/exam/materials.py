"""Figures as image generators draw them: of some material, lit, slightly warped, and often reduced to a thumbnail."""

import io
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from . import decorations
from .canvas import Canvas, Mask, blend, blurred, shifted
from .cases import Case
from .decorations import BLACK, WHITE, Design
from .harder import LOOK_ALIKES
from .impostors import add_impostor
from .scenes import FIGURES, Style, make_style, pick

SIZE = 512


def figure(rng: Generator, material: str) -> Case:
    """Draw a figure with a count from 3 to 9. Its warp may spoil its regularity, so only its family is checked."""
    style, name, count = _style_for(rng, material), pick(rng, FIGURES), int(rng.integers(3, 10))
    style.add_figure(name, count)
    return Case(_picture(style, material), {"figure": name.rpartition("_")[2], "count": count, "color": style.color})


def look_alike(rng: Generator) -> Case:
    """Draw something that is no single figure, in any material."""
    style = _style_for(rng, material := pick(rng, list(MATERIALS)))
    exceptions = add_impostor(style, pick(rng, LOOK_ALIKES))
    return Case(_picture(style, material), {}, exceptions)


def diagram(design: Design) -> None:
    """Add a textbook's labels and marks, and perhaps a pale fill."""
    if design.style.filled:
        decorations.outline(design)
    decorations.labels(design)


def chalk(design: Design) -> None:
    """Draw with a grainy stroke, whose pressure varies, on a smudged board or on rough paper."""
    rng, canvas = design.style.rng, design.canvas
    canvas.pixels += (rng.uniform(2, 7) * _noise(rng, 20) + rng.uniform(1, 5) * _noise(rng, 0.8))[:, :, None]
    pressure = 0.85 + rng.uniform(0.05, 0.22) * _noise(rng, 0.9) + rng.uniform(0, 0.12) * _noise(rng, 14)
    design.fill = blend(canvas.pixels, design.fill, pressure.clip(0, 1)[:, :, None])


def neon(design: Design) -> None:
    """Light a tube with a pale core, in front of a wall that may be of bricks."""
    rng, canvas, body = design.style.rng, design.canvas, design.body()
    wall = 1 + rng.uniform(0, 0.2) * _noise(rng, 2)
    if rng.random() < 0.4:
        wall *= 1 - 0.5 * ((canvas.y % 36 < 3) | ((canvas.x + 45 * (canvas.y // 36)) % 90 < 3))
    halo = sum(each / each.max() for each in (blurred(body, sigma) for sigma in (5, 16, 45))) / 3
    light = 14 + rng.uniform(0.3, 0.65) * np.asarray(halo)[:, :, None] * design.style.ink
    canvas.pixels += wall[:, :, None] * light
    design.on_top.append((blurred(body, design.style.pen / 3) ** 4, WHITE, rng.uniform(0, 0.7)))


def plate(design: Design) -> None:
    """Lay a thick, shaded object on a studio floor, where it casts a long soft shadow."""
    rng, canvas, body = design.style.rng, design.canvas, design.body()
    decorations.texture(design)
    heading = np.exp(1j * rng.uniform(0.3, 2.8))
    canvas.paint(
        blurred(_swept(body, rng.uniform(10, 45) * heading), rng.uniform(4, 14)), BLACK, rng.uniform(0.15, 0.4)
    )
    canvas.paint(blurred(body, 3), BLACK, 0.4)
    depth = rng.uniform(0, 12 if design.style.filled else design.style.pen / 2)
    canvas.paint(_swept(body, depth * heading), blend(design.style.ink, BLACK, rng.uniform(0.25, 0.5)))
    decorations.gloss(design)


def room(design: Design) -> None:
    """Stand a thick object on a floor that may mirror it, before a tinted wall that is lit from one side."""
    rng, canvas, style, body = design.style.rng, design.canvas, design.style, design.body()
    foot = float(np.flatnonzero(body.any(axis=1))[-1])
    wall, floor = (
        blend(style.scene.ground, rng.uniform(60, 200) + rng.normal(0, 18, 3), share) for share in (0.3, 0.45)
    )
    is_floor = blurred((canvas.y > foot - rng.uniform(10, 120)).astype(np.float32), rng.uniform(0.7, 10))
    canvas.paint(np.ones_like(body), wall)
    canvas.paint(is_floor, floor + rng.uniform(0, 7) * _noise(rng, 30, 1.5)[:, :, None])
    mirror, slant = np.array([[1, 0, 0], [0, -1, 2 * foot]]), rng.uniform(-1, 1)
    cast = np.array([[1, -slant, slant * foot], [0, 0.25, 0.75 * foot]])
    for matrix, color, blur in ((mirror, style.ink, 3), (cast, BLACK, 7)):
        copy = np.asarray(cv2.warpAffine(body, matrix, body.shape), np.float32)
        canvas.paint(blurred(copy, rng.uniform(1, blur)), color, pick(rng, (0, rng.uniform(0.1, 0.45))))
    depth = rng.uniform(0, 24 if style.filled else style.pen) * np.exp(1j * rng.uniform(-3.1, 0))
    canvas.paint(_swept(body, depth), blend(style.ink, pick(rng, (BLACK, BLACK, WHITE)), rng.uniform(0.2, 0.45)))
    lamp = np.abs(canvas.x + 1j * canvas.y - complex(*rng.uniform(0, SIZE, 2))) / SIZE
    canvas.pixels *= (1.05 - rng.uniform(0.1, 0.45) * lamp**2)[:, :, None]
    decorations.gloss(design)


def grained(design: Design) -> None:
    """Make the figure of wood, stone, felt or watercolour."""
    rng, canvas = design.style.rng, design.canvas
    pattern = pick(rng, (_noise(rng, 30, 1.3), np.abs(_noise(rng, 12)) - 0.8, _noise(rng, 1), _noise(rng, 18)))
    pattern = rng.uniform(0.05, 0.14) * pattern[:, :, None]
    design.fill = blend(blend(design.fill, WHITE, pattern.clip(0, 1)), BLACK, (-0.7 * pattern).clip(0, 1))
    canvas.pixels += rng.uniform(0, 4) * _noise(rng, 1)[:, :, None]
    canvas.paint(blurred(shifted(design.body(), 3 + 4j), 4), BLACK, pick(rng, (0, 0.35)))


def _style_for(rng: Generator, material: str) -> Style:
    filled = material in ("diagram", "plate", "room", "grained") and rng.random() < 0.6
    ground = {"ground": "black"} if material == "neon" else {}
    style = make_style(rng, size=SIZE, radius=(0.3, 0.4), filled=filled, **ground)
    style.pen = rng.uniform(*{"diagram": (3, 7), "chalk": (5, 12), "neon": (5, 10)}.get(material, (9, 20)))
    return style


def _picture(style: Style, material: str) -> Any:
    """Paint a style's strokes, bend them by a pixel or two, and save the picture as a JPEG of some size."""
    rng, canvas = style.rng, Canvas(SIZE, SIZE, style.scene.ground)
    design = Design(style, canvas, style.ink, is_rounded=style.scene.join == "round")
    MATERIALS[material](design)
    warp = rng.uniform(0, 2)
    x, y = ((axis + warp * _noise(rng, 40)).astype(np.float32) for axis in (canvas.x, canvas.y))
    image = Image.fromarray(cv2.remap(design.finish(), x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT))
    side = pick(rng, (112, 160, 224, 320, SIZE))
    image.resize((side, side), Image.Resampling.LANCZOS).save(jpeg := io.BytesIO(), "JPEG", quality=pick(rng, (75, 95)))
    return jpeg.getvalue()


def _noise(rng: Generator, across: float, down: float | None = None) -> Mask:
    """Return smooth noise with a deviation of 1, whose features have the given sizes in pixels."""
    coarse = rng.normal(0, 1, [round(SIZE / size / 2) + 3 for size in (down or across, across)]).astype(np.float32)
    noise = cv2.resize(coarse, (SIZE, SIZE), interpolation=cv2.INTER_CUBIC)
    return np.asarray(noise / noise.std(), np.float32)


def _swept(body: Mask, offset: complex) -> Mask:
    return np.asarray(np.maximum.reduce([shifted(body, share * offset) for share in np.linspace(0, 1, 12)]))


MATERIALS: dict[str, Callable[[Design], None]] = {
    each.__name__: each for each in (diagram, chalk, neon, plate, room, grained)
}
