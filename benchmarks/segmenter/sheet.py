"""A picture in the making, with an exact mask of everything that is painted on it."""

import functools
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import cv2
import matplotlib
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from infinite_world_evaluator.reading.separate.segmenter import KINDS, LINE_WIDTH

from ..exam.canvas import Canvas, Mask, blend
from ..exam.scenes import pick
from ..exam.shapes import Points
from .subjects import Subject

BLACK, WHITE = np.zeros(3, np.float32), np.full(3, 255, np.float32)

FONTS = (
    "DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-BoldOblique", "DejaVuSansMono", "DejaVuSerif", "DejaVuSerif-Italic",
    "STIXGeneral", "STIXGeneralBol", "STIXGeneralItalic", "cmss10",
)  # fmt: skip


class Sheet(Canvas):
    """A canvas that keeps the masks which the segmenter is to find."""

    def __init__(self, rng: Generator, width: int, height: int, subject: Subject, pen: float) -> None:
        light, dark = blend(WHITE, any_color(rng), rng.uniform(0, 0.25)), rng.uniform(0.05, 0.3) * any_color(rng)
        self.ground = pick(rng, (*[WHITE] * 8, BLACK, BLACK, light, light, light, dark, dark, dark, any_color(rng)))
        super().__init__(width, height, self.ground)
        self.planes = np.ascontiguousarray(self.pixels.transpose(2, 0, 1))  # blending is quicker by channel
        self.rng, self.subject, self.pen, self.place = rng, subject, pen, self.x + 1j * self.y
        self.line, self.body, self.stroke = np.zeros((3, height, width), np.float32)
        self.kinds = np.zeros((len(KINDS), height, width), np.float32)
        self.ink, self.plain = self.color_unlike(self.ground), BLACK if self.ground.mean() > 110 else WHITE
        self.fill: Any = None  # the colour of the shapes' insides
        self.dashes: tuple[float, float] | None = None
        self.is_round, self.font = rng.random() < 0.5, pick(rng, FONTS)
        points = np.concatenate([*subject.shapes, *subject.strokes] or [np.array([0.2, 0.8]) * complex(width, height)])
        self.low, self.high = (complex(end(points.real), end(points.imag)) for end in (np.min, np.max))
        self.centre, self.size = (self.low + self.high) / 2, max(np.ptp(points.real), np.ptp(points.imag))

    def color_unlike(self, other: Any, least: float = 40) -> Any:
        """Return a random colour that stands out from another by so many levels."""
        while np.sqrt(np.square((color := any_color(self.rng)) - other).mean()) < least:
            pass
        return color

    def lay(self, mask: Mask, color: Any, opacity: float = 1.0, kind: str | None = None) -> None:
        """Blend a colour, or three planes, over the picture. `kind` is the decoration that this is, or `stroke`."""
        color, cover = np.asarray(color, np.float32), np.float32(opacity) * mask.astype(np.float32, copy=False)
        change = cover * ((color[:, None, None] if color.ndim == 1 else color) - self.planes)
        self.planes += change
        if kind in KINDS:  # decoration that cannot be seen is not asked for
            seen = np.minimum(mask, np.abs(change).max(axis=0) / 6)
            np.maximum(self.kinds[KINDS.index(kind)], seen, out=self.kinds[KINDS.index(kind)])
        if opacity == 1:
            self.stroke += cover * ((kind == "stroke") - self.stroke)
            if kind not in KINDS:
                self.kinds *= 1 - cover

    def trace(self, paths: Iterable[Points], is_closed: bool = False) -> None:
        """Record paths as lines of the drawing."""
        np.maximum(self.line, self.strokes(list(paths), LINE_WIDTH, is_closed, rounded=True), out=self.line)

    def words(
        self, placed: Iterable[tuple[str, complex]], size: float, is_upright: bool = True, font: str = ""
    ) -> Mask:
        """Return the coverage of pieces of text, each centred on its place."""
        fine = 1 if size > 20 else pick(self.rng, (1, 3, 3))  # small print is thinner if it was shrunk than if hinted
        image = Image.new("L", [fine * self.width, fine * self.height][:: 1 if is_upright else -1])
        for text, at in placed:
            x, y = (at.real, at.imag) if is_upright else (self.height - at.imag, at.real)
            ImageDraw.Draw(image).text(
                (fine * x, fine * y),
                text,
                255,
                _font(font or (self.font if text.isascii() else FONTS[0]), max(4, round(fine * size))),
                "mm",
            )
        return np.asarray(np.rot90(np.asarray(image.reduce(fine)), 1 - is_upright) / np.float32(255))

    def noise(self, across: float, down: float | None = None) -> Mask:
        """Return smooth noise with a deviation of about 1, whose features have the given sizes in pixels."""
        shape = round(self.height / (down or across)) + 2, round(self.width / across) + 2
        coarse = self.rng.standard_normal(shape, np.float32)
        return np.asarray(cv2.resize(coarse, (self.width, self.height), interpolation=cv2.INTER_CUBIC), np.float32)

    def ramp(self, centre: complex, reach: float) -> Mask:
        """Return a linear or a radial gradient, which runs from 0 to 1 within `reach` of a centre."""
        local = (self.place - np.complex64(centre)) * np.complex64(
            1j ** pick(self.rng, (1, 0.5, self.rng.uniform(0, 4))) / reach
        )
        return np.asarray(
            (0.5 + local.real / 2 if self.rng.random() < 0.6 else np.abs(local - 0.2)).clip(0, 1), np.float32
        )


def any_color(rng: Generator) -> Any:
    """Return black, white, a grey, or a hue that is pure, dull or pale."""
    if (kind := rng.random()) < 0.27:
        return np.full(3, pick(rng, (0, 0, 0, 255, 255, rng.uniform(20, 220))), np.float32)
    hue = rng.permutation([0, 1, pick(rng, (0, 1, rng.random(), rng.random(), rng.random()))]).astype(np.float32)
    low, high = (0, 255) if kind < 0.45 else (rng.uniform(0, 0.65) * (top := rng.uniform(110, 255)), top)
    return low + (high - low) * hue


@functools.cache
def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf"), size)
