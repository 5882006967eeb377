"""The decorations that image generators, language models and textbooks add to a figure.

Each one changes a `Design`. They are applied in the order of `DECORATIONS`, from the background upwards.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np

from . import shapes
from .canvas import FONTS, Canvas, Mask, blend, blurred, shifted
from .scenes import Style, pick
from .shapes import Points

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
TITLES = ("Figure 1", "A regular polygon", "Geometry", "Parallel lines", "HEXAGON", "n = 5", "Exercise 12b", "Shape")


@dataclass
class Design:
    """A subject and how it is dressed. The subject's strokes are in `style.scene`."""

    style: Style
    canvas: Canvas
    fill: Any  # a colour or an image, for filled strokes and for lines
    outline: Any = None  # the colour of a line round a fill
    dashes: tuple[float, float] | None = None
    is_rounded: bool = False
    on_top: list[tuple[Mask, Any, float]] = field(default_factory=list)

    @property
    def size(self) -> int:
        """The shorter side of the picture."""
        return min(self.canvas.width, self.canvas.height)

    @property
    def text_color(self) -> Any:
        """Black or white, whichever shows on the background."""
        return BLACK if np.mean(self.style.scene.ground) > 128 else WHITE

    def body(self) -> Mask:
        """Return the coverage of the whole subject."""
        strokes = self.style.scene.strokes
        mask = self.canvas.fills([each.points for each in strokes if each.filled])
        for closed in (False, True):
            paths = [each.points for each in strokes if not each.filled and each.closed == closed]
            mask = np.maximum(mask, self.canvas.strokes(paths, self.style.pen, closed, self.dashes, self.is_rounded))
        return mask

    def finish(self) -> Any:
        """Paint the subject and what lies on it, and return the pixels."""
        self.canvas.paint(self.body(), self.fill)
        if self.outline is not None:
            paths = [each.points for each in self.style.scene.strokes if each.filled]
            self.canvas.paint(self.canvas.strokes(paths, self.style.pen, True, None, self.is_rounded), self.outline)
        for mask, color, opacity in self.on_top:
            self.canvas.paint(mask, color, opacity)
        return self.canvas.pixels.clip(0, 255).round().astype(np.uint8)


def decorate(style: Style, names: Collection[str]) -> Any:
    """Paint a style's strokes with the named decorations."""
    design = Design(style, Canvas(style.scene.width, style.scene.height, style.scene.ground), style.ink)
    design.is_rounded = style.scene.join == "round"
    for name, decoration in DECORATIONS.items():
        if name in names:
            decoration(design)
    return tight_crop(design) if "tight crops" in names else design.finish()


def texture(design: Design) -> None:
    """Give the background grain, blotches, stripes, a gradient, a vignette, a horizon or a band of shade."""
    rng, canvas = design.style.rng, design.canvas
    heading = np.exp(2j * np.pi * rng.random())
    along = ((canvas.x + 1j * canvas.y - design.style.centre) / heading).real / design.size
    noise = rng.normal(0, 1, canvas.x.shape).astype(np.float32)
    kind = pick(rng, ("grain", "blotches", "wood", "stripes", "gradient", "vignette", "horizon", "shade"))
    if kind in ("grain", "blotches", "wood"):
        sigmas = {"grain": (0.7, 0.7), "blotches": (rng.uniform(2, 14),) * 2, "wood": (25, 1.2)}[kind]
        pattern = np.asarray(cv2.GaussianBlur(noise, (0, 0), sigmas[0], sigmaY=sigmas[1]))
        pattern = 0.5 + pattern / pattern.std() / 4
    elif kind == "stripes":
        pattern = (0.5 + 3 * np.sin(along * rng.uniform(40, 150))).clip(0, 1) / 2
    elif kind == "gradient":
        pattern = 2 * (along + 0.5)
    elif kind == "vignette":
        pattern = 5 * np.abs(canvas.x + 1j * canvas.y - design.style.centre) ** 2 / design.size**2
    else:
        beyond = (
            canvas.y / canvas.height - rng.uniform(0.55, 0.92) if kind == "horizon" else along - rng.uniform(0, 0.3)
        )
        pattern = 1.3 * blurred((beyond > 0).astype(np.float32), rng.uniform(0.6, 4))
    tint = rng.uniform(18, 42) * rng.uniform(0.8, 1.2, 3) * (1 if design.text_color == WHITE else -1)
    canvas.pixels += pattern[:, :, None] * tint + rng.uniform(0, 3) * noise[:, :, None]


def card(design: Design) -> None:
    """Put a frame or a card, square or rounded, near the picture's edge."""
    rng, canvas, ground = design.style.rng, design.canvas, design.style.scene.ground
    margin, radius = pick(rng, (0, 1, 1, 1)) * rng.uniform(0.015, 0.08), pick(rng, (0, rng.uniform(0.01, 0.05)))
    inset, arc = (margin + radius) * design.size, np.exp(0.5j * np.pi * np.linspace(0, 1, 9))
    right, bottom = canvas.width - inset, canvas.height - inset
    centres = (right + 1j * bottom, inset + 1j * bottom, inset + 1j * inset, right + 1j * inset)
    box = np.concatenate([centre + radius * design.size * arc * 1j**turn for turn, centre in enumerate(centres)])
    kind = pick(rng, ("frame", "card", "both"))
    if kind != "frame":
        outside = 1 - canvas.fills([box])
        other = pick(rng, (design.text_color, design.text_color, rng.uniform(0, 255, 3)))
        canvas.paint(outside, blend(ground, other, pick(rng, (rng.uniform(0.05, 0.25), rng.uniform(0.25, 1)))))
        canvas.paint(outside * blurred(shifted(1 - outside, 2 + 3j), 4), BLACK, pick(rng, (0, 0.3)))
    if kind != "card":
        color = blend(ground, design.text_color, rng.uniform(0.15, 1))
        canvas.paint(canvas.strokes([box], rng.uniform(1, design.size / 70), True), color)


def grid(design: Design) -> None:
    """Rule the background with solid or dashed lines, or with dots."""
    rng, canvas = design.style.rng, design.canvas
    places = np.arange(rng.uniform(0, 10), max(canvas.width, canvas.height), design.size / rng.uniform(6, 26))
    rules = [np.array([0, canvas.width]) + 1j * y for y in places] + [
        x + np.array([0, 1j * canvas.height]) for x in places
    ]
    color = pick(rng, (design.text_color, design.text_color, (70, 130, 200)))
    mask = canvas.strokes(rules, rng.uniform(0.7, 1.6), dashes=pick(rng, (None, None, None, (4, 3), (1, 3))))
    canvas.paint(mask, color, rng.uniform(0.08, 0.4))


def axes(design: Design) -> None:
    """Draw a plot's box, its two axes, or axes through the middle, with ticks and numbers."""
    rng, canvas, size = design.style.rng, design.canvas, design.size
    left, right, top, bottom = 0.1 * size, canvas.width - 0.04 * size, 0.07 * size, canvas.height - 0.09 * size
    kind = pick(rng, ("box", "box", "corner", "corner", "cross"))
    x, y = (canvas.width / 2, canvas.height / 2) if kind == "cross" else (left, bottom)
    rules = [np.array([left, right]) + 1j * y, x + 1j * np.array([top, bottom])]
    if kind == "box":
        rules += [np.array([left, right]) + 1j * top, right + 1j * np.array([top, bottom])]
    steps, numbers, faint = np.linspace(0.05, 0.95, int(rng.integers(4, 9))), [], []
    for index, share in enumerate(steps):
        across, down = left + share * (right - left), bottom - share * (bottom - top)
        rules += [across + 1j * (y + np.array([0, 0.012 * size])), x - np.array([0, 0.012 * size]) + 1j * down]
        faint += [across + 1j * np.array([top, bottom]), np.array([left, right]) + 1j * down]
        numbers += [
            (f"{index / 2:.1f}", across + 1j * (y + 0.04 * size)),
            (f"{2 * index}", x - 0.045 * size + 1j * down),
        ]
    numbers += [(pick(rng, TITLES), canvas.width / 2 + 0.035j * size)] * int(rng.integers(2))
    canvas.paint(canvas.strokes(faint, 1), design.text_color, pick(rng, (0, 0, 0.12, 0.3)))
    mask = np.maximum(canvas.strokes(rules, rng.uniform(0.9, 2)), canvas.texts(numbers, 0.035 * size, FONTS[0]))
    canvas.paint(mask, design.text_color, rng.uniform(0.6, 1))


def dashes(design: Design) -> None:
    """Draw the subject's strokes dashed or dotted."""
    rng, pen = design.style.rng, design.style.pen
    if rng.random() < 0.3:
        design.dashes, design.is_rounded = (0.01, rng.uniform(1.7, 2.6) * pen + 1), True
    else:
        dash = rng.uniform(2, 5) * pen
        design.dashes = (dash, max(3.0, rng.uniform(0.3, 1) * dash) + pen * design.is_rounded)


def outline(design: Design) -> None:
    """Outline a fill in black, white, a darker shade or another hue; or outline a pale or white fill in the colour."""
    rng, ink, ground = design.style.rng, design.style.ink, design.style.scene.ground
    if not any(each.filled for each in design.style.scene.strokes):
        if design.style.pen > 4:
            wider = cv2.dilate(design.body(), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (3, 3)))
            design.canvas.paint(np.asarray(wider, np.float32), design.text_color)
    elif rng.random() < 0.4:
        design.fill, design.outline = pick(rng, (WHITE, *(blend(ground, ink, rng.uniform(0.1, 0.35)),) * 3)), ink
    else:
        design.outline = pick(rng, (design.text_color, blend(ink, BLACK, 0.45), (60, 60, 70), np.roll(ink, 1)))


def shadow(design: Design) -> None:
    """Cast a soft or a hard shadow, or extrude a fill."""
    rng, body, is_dark = design.style.rng, design.body(), design.text_color == WHITE
    offset = rng.uniform(0.008, 0.03) * design.size * np.exp(1j * pick(rng, (0.8, 0.8, 1.57, rng.uniform(0, 6.3))))
    if design.style.scene.strokes[0].filled and rng.random() < 0.2:
        sweep = np.maximum.reduce([shifted(body, share * offset) for share in np.linspace(0, 1, 12)])
        design.canvas.paint(sweep, blend(design.style.ink, BLACK, rng.uniform(0.3, 0.5)))
    else:
        mask = blurred(shifted(body, offset), pick(rng, (0, 1, 1)) * rng.uniform(0.004, 0.02) * design.size)
        color = pick(rng, (design.style.ink, (128, 128, 128) if is_dark else BLACK, BLACK))
        design.canvas.paint(mask, color, rng.uniform(0.2, 0.5))


def glow(design: Design) -> None:
    """Surround the subject with one or two halos of its colour, and perhaps whiten its core."""
    rng, body = design.style.rng, design.body()
    for _ in range(int(rng.integers(1, 3))):
        halo = blurred(body, rng.uniform(0.006, 0.035) * design.size)
        design.canvas.paint((halo / halo.max() * rng.uniform(0.25, 0.6)).clip(0, 1), design.style.ink)
    if design.text_color == WHITE and not design.style.scene.strokes[0].filled and rng.random() < 0.3:
        design.on_top.append((blurred(body, design.style.pen / 3) ** 3, WHITE, 0.6))


def gloss(design: Design) -> None:
    """Shade the subject with a gradient, and add a highlight or a bevel."""
    rng, canvas, style, body = design.style.rng, design.canvas, design.style, design.body()
    place = (canvas.x + 1j * canvas.y - style.centre) / style.radius / np.exp(2j * np.pi * rng.random())
    ramp = (place.real if rng.random() < 0.6 else 1 - 1.4 * np.abs(place - 0.3)).clip(-1, 1)[:, :, None]
    design.fill = blend(
        blend(design.fill, WHITE, rng.uniform(0.1, 0.45) * ramp.clip(0)), BLACK, -0.25 * ramp.clip(max=0)
    )
    kind = pick(rng, ("none", "spot", "band", "bevel"))
    if kind == "spot":
        oval = shapes.ring(40).real + 0.5j * shapes.ring(40).imag
        spot = canvas.fills([style.centre + style.radius * (rng.uniform(0.15, 0.35) * oval - 0.2 - 0.3j)])
        design.on_top.append((blurred(spot, pick(rng, (0, 3, 8))) * body, WHITE, rng.uniform(0.25, 0.7)))
    elif kind == "band":
        design.on_top.append(((np.abs(place - 1.6) < 1.5) * body, WHITE, rng.uniform(0.15, 0.35)))
    elif kind == "bevel":
        depth = cv2.distanceTransform((body > 0.5).astype(np.uint8), cv2.DIST_L2, 5)
        height = blurred(np.minimum(depth, rng.uniform(0.06, 0.2) * style.radius).astype(np.float32), 1)
        light = np.gradient(height, axis=0) + np.gradient(height, axis=1) / 2
        design.on_top += [(light.clip(0, 1) * body, WHITE, 0.35), ((-light).clip(0, 1) * body, BLACK, 0.3)]


def labels(design: Design) -> None:
    """Add some of a title, letters, dots, ticks, angle marks, arrowheads and a dashed construction line."""
    rng, canvas, style, size = design.style.rng, design.canvas, design.style, design.size
    paths = [each.points for each in style.scene.strokes if len(each.points) < 20]
    is_lines = bool(paths) and all(len(each) == 2 for each in paths)
    corners = np.concatenate(paths) if paths else style.scene.strokes[0].points[::45]
    outward = np.concatenate([each - each[::-1] for each in paths]) if is_lines else corners - corners.mean()
    outward = outward / np.abs(outward)
    sides = [pair for each in style.scene.strokes if len(each.points) < 20 for pair in _sides(each.points, each.closed)]
    font, height, thin = pick(rng, FONTS), rng.uniform(0.035, 0.06) * size, max(1.0, min(style.pen, size / 200))
    color, mark = pick(rng, (design.text_color, design.text_color, style.ink)), 0.015 * size + style.pen / 2
    for kind in rng.choice(["title", "letters", "dots", "ticks", "angles", "guide"], int(rng.integers(1, 4)), False):
        if kind == "title":
            place = canvas.width / 2 + 1j * pick(rng, (0.06 * size, canvas.height - 0.06 * size))
            mask = canvas.texts([(pick(rng, TITLES), place)], 1.2 * height, font, bool(rng.integers(2)))
        elif kind == "letters":
            places = (corners + (0.7 * height + style.pen) * outward)[:: 1 + is_lines]
            mask = canvas.texts(
                list(zip(pick(rng, ("ABCDEFGHIJ", "1234567890", "abcdefghkl")), places, strict=False)), height, font
            )
        elif kind == "dots":
            mask = canvas.fills([corner + (0.006 * size + 0.7 * style.pen) * shapes.ring(24) for corner in corners])
        elif kind == "ticks":
            shape = np.array([-1 - 1j, 0, -1 + 1j]) if is_lines else np.array([-1j, 1j])
            mask = canvas.strokes([(a + b) / 2 + mark * shape * (b - a) / abs(b - a) for a, b in sides], thin)
        elif kind == "angles" and is_lines:
            head = mark * np.array([-1.2 - 0.7j, 0.7, -1.2 + 0.7j])
            mask = canvas.fills([corner + head * heading for corner, heading in zip(corners, outward, strict=True)])
        elif kind == "angles":
            arcs = [corner + 0.04 * size * shapes.ring(48) for corner in corners[:: int(rng.integers(1, 3))]]
            mask = canvas.strokes(arcs, thin, True) * canvas.fills(paths)
        elif is_lines:
            continue
        else:
            mask = canvas.strokes([np.array([corners[0], corners[1:].mean()])], thin, dashes=(4 * thin, 3 * thin))
        design.on_top.append((mask, color, 1.0))


def tight_crop(design: Design) -> Any:
    """Finish the picture, and cut it to the subject's bounding box with a margin of at most two pixels."""
    x, y, width, height = cv2.boundingRect((design.body() > 0.5).astype(np.uint8))
    margin = pick(design.style.rng, (0, 0, 1, 2))
    return design.finish()[max(0, y - margin) : y + height + margin, max(0, x - margin) : x + width + margin]


def _sides(points: Points, closed: bool) -> list[tuple[complex, complex]]:
    return list(zip(points, np.roll(points, -1), strict=True))[: None if closed else -1]


DECORATIONS: dict[str, Callable[[Design], None]] = {
    "textured backgrounds": texture,
    "cards and frames": card,
    "grids": grid,
    "plot axes": axes,
    "dashes": dashes,
    "shadows": shadow,
    "glows": glow,
    "a fill with an outline": outline,
    "gloss and shading": gloss,
    "labels and marks": labels,
    "tight crops": lambda design: None,  # it comes after the painting
}
