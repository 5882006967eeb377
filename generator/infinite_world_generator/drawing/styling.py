"""A style is a row's background, stroke width, fill and decoration. Each is drawn without regard to the class.

Like the plain renderer, this uses no drawing library and only arithmetic that IEEE 754 fixes.
"""

from typing import NamedTuple

import numpy as np

from infinite_world_evaluator.support.arrays import Bytes, Floats

from ..figures.design import Draws, Layout, between
from ..worlds.palette import RGB
from .glyphs import text_coverage
from .rendering import blended, coverage

BACKGROUNDS = ("black", "white", "tinted", "gradient", "mottled")
STROKES = {"thin": 0.5, "medium": 0.85, "thick": 1.25}  # times the plain figure's stroke
FILLS = ("hollow", "pale", "solid")
DECORATIONS = ("bare", "dots", "shadow", "grid", "frame", "title")
TITLES = ("FIGURE", "SKETCH", "DIAGRAM", "EXAMPLE")
DARK, LIGHT = (8, 44), (216, 250)  # the range of each channel in a background that is not black or white
INSET = 0.78  # the figure shrinks to this share, which leaves room for any decoration
LEAST_STROKE = 0.01  # share of the image
DOT_SWELL = 2.2  # hairlines by which a dot is wider than the stroke; a hairline is 1/128 of the image
PALE_FILL = 0.22  # share of ink
MOTTLE_CELLS, MOTTLE_DEPTH = 16, 8  # cells across the image, and levels either way


class Style(NamedTuple):
    """A style has one of the `BACKGROUNDS`, `STROKES`, `FILLS` and `DECORATIONS`. Lines have nothing to fill."""

    background: str
    stroke: str
    fill: str
    decoration: str

    def __str__(self) -> str:
        return " ".join(self)


def choose_style(draws: Draws) -> Style:
    """Choose each part of a style on its own, and with equal chances."""
    options = BACKGROUNDS, tuple(STROKES), FILLS, DECORATIONS
    return Style(*(names[int(draw * len(names))] for names, draw in zip(options, draws(4), strict=True)))


def inset(layout: Layout, style: Style, size: int) -> Layout:
    """Return the layout drawn in towards the image's centre, with the style's stroke."""
    vertices, stroke, paths, closed = layout.scaled(INSET)
    shift = size * (1 - INSET) / 2
    return Layout(vertices + shift, stroke * STROKES[style.stroke], paths + shift, closed)


def paint_styled(layout: Layout, style: Style, draws: Draws, size: int, ink: RGB) -> Bytes:
    """Draw a figure in a style, as a square RGB image. `draws` decide the style's details."""
    vertices, stroke, paths, closed = layout
    stroke, hairline = max(stroke, LEAST_STROKE * size), size / 128
    if style.decoration == "dots" and not closed:  # neighbouring dots must not touch
        stroke = min(stroke, _least_pitch(paths) - 2 * DOT_SWELL * hairline)
    pixels, is_dark = _background(style.background, draws, size)
    neutral: RGB = (255, 255, 255) if is_dark else (0, 0, 0)
    first, second = draws(2, 1).tolist()
    outline = coverage(paths, stroke, closed, False, size)
    inside = coverage(paths, 0.0, True, True, size) if closed and style.fill != "hollow" else np.zeros_like(outline)
    if style.decoration == "shadow":
        offset = round(hairline * between(2, 3.5, first))
        shadow = np.pad(np.maximum(outline, inside), ((offset, 0), (offset, 0)))[:size, :size]
        shaded = blended(pixels, _softened(shadow, round(hairline)), neutral, 0.2)
        pixels = np.where(inside[:, :, None] > 127, pixels, shaded)
    elif style.decoration == "grid":
        pitch = size / int(between(6, 11, first))
        across = np.array([[(at, -1.0), (at, size + 1.0)] for at in np.arange(second * pitch, size, pitch)])
        rules = np.concatenate([across, across[:, :, ::-1]])
        pixels = blended(pixels, coverage(rules, hairline, False, False, size), neutral, 0.13)
    elif style.decoration == "frame":
        near = size * between(0.025, 0.05, first)
        frame = np.array([[(near, near), (size - near, near), (size - near, size - near), (near, size - near)]])
        pixels = blended(pixels, coverage(frame, hairline, True, False, size), neutral, between(0.4, 0.7, second))
    elif style.decoration == "title":
        centre = size * np.array([0.5, 0.055 if second < 0.5 else 0.945])
        pixels = blended(
            pixels, text_coverage(TITLES[int(first * len(TITLES))], centre, 0.05 * size, size), neutral, 0.8
        )
    elif style.decoration == "dots":
        dots = coverage(np.stack([vertices, vertices], axis=1), stroke + DOT_SWELL * hairline, False, False, size)
        outline = np.maximum(outline, dots)
    return blended(blended(pixels, inside, ink, PALE_FILL if style.fill == "pale" else 1.0), outline, ink)


def _least_pitch(lines: Floats) -> float:
    """Return the distance between the nearest two of some parallel lines, which are in order."""
    (dx, dy), steps = lines[0, 1] - lines[0, 0], np.diff(lines[:, 0], axis=0)
    return float(np.abs(steps[:, 0] * dy - steps[:, 1] * dx).min() / np.sqrt(dx * dx + dy * dy))


def _background(kind: str, draws: Draws, size: int) -> tuple[Bytes, bool]:
    """Return a background's pixels, and whether it is dark."""
    if kind in ("black", "white"):
        return np.full((size, size, 3), 0 if kind == "black" else 255, np.uint8), kind == "black"
    tone, slant, *channels = draws(8, 2).tolist()
    start, end = between(*(DARK if tone < 0.5 else LIGHT), np.reshape(channels, (2, 3)))
    steps = np.arange(size) / size
    share = (slant * steps[:, None] + (1 - slant) * steps)[:, :, None]
    levels: Floats = start + (end - start) * share * (kind == "gradient")
    if kind == "mottled":
        cells = (steps * MOTTLE_CELLS).astype(int)
        noise = (255 * draws(MOTTLE_CELLS**2, 3)).astype(np.uint8).reshape(MOTTLE_CELLS, -1)[cells][:, cells]
        levels += (_softened(noise, size // (2 * MOTTLE_CELLS))[:, :, None] / 127.5 - 1) * MOTTLE_DEPTH
    return levels.round().clip(0, 255).astype(np.uint8), tone < 0.5


def _softened(cover: Bytes, reach: int) -> Bytes:
    """Return the mean of the square that reaches this far round each pixel."""
    side = 2 * reach + 1
    sums = np.pad(np.pad(cover, reach, mode="edge"), ((1, 0), (1, 0))).cumsum(axis=0, dtype=np.int64).cumsum(axis=1)
    totals = sums[side:, side:] - sums[side:, :-side] - sums[:-side, side:] + sums[:-side, :-side]
    return np.asarray(totals // side**2, np.uint8)
