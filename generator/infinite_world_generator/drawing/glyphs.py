"""Letters come from the bundled capitals of DejaVu Sans Bold, and are drawn by our own renderer.

No font of the machine and no font rasterizer is used, so a letter has the same pixels everywhere.
"""

import functools
from importlib import resources
from typing import Any

import numpy as np
from fontTools.pens.basePen import decomposeQuadraticSegment
from fontTools.pens.recordingPen import RecordingPen
from fontTools.ttLib import TTFont

from infinite_world_evaluator.support.jit import Bytes, Floats

from .rendering import coverage

CAP_HEIGHT = 1493  # in the font's units
CURVE_STEPS = np.array([[0.25], [0.5], [0.75], [1.0]])  # a curve is drawn as four straight pieces


def text_coverage(text: str, centre: Floats, height: float, size: int) -> Bytes:
    """Return each pixel's share of ink for a line of capitals that is `height` pixels tall and centred on a point."""
    contours, width = [], 0.0
    for letter in text:
        outlines, advance = _glyphs()[letter]
        contours += [outline + np.array([width, 0]) for outline in outlines]
        width += advance
    longest = max(map(len, contours))
    paths = np.stack([np.pad(it, ((0, longest - len(it)), (0, 0)), mode="edge") for it in contours])
    placed = centre + (paths - (width / 2, CAP_HEIGHT / 2)) * (height / CAP_HEIGHT) * (1, -1)
    return coverage(placed, 0.0, True, True, size)


@functools.cache
def _glyphs() -> dict[str, tuple[list[Floats], float]]:
    """Return each letter's contours as polygons, and the distance to the next letter."""
    with (resources.files(__package__) / "DejaVuSans-Bold.ttf").open("rb") as file:
        font = TTFont(file)
        glyphs = font.getGlyphSet()
        named = {chr(code): glyphs[name] for code, name in font.getBestCmap().items()}
        return {letter: (_flattened(glyph), glyph.width) for letter, glyph in named.items()}


def _flattened(glyph: Any) -> list[Floats]:
    glyph.draw(pen := RecordingPen())
    contours: list[list[Floats]] = []
    for command, points in pen.value:
        if command == "moveTo":
            contours.append([np.array(points[0], float)])
        elif command == "lineTo":
            contours[-1].append(np.array(points[0], float))
        elif command == "qCurveTo":
            for control, end in np.array(decomposeQuadraticSegment(points), float):
                t, start = CURVE_STEPS, contours[-1][-1]
                contours[-1] += list((1 - t) * (1 - t) * start + 2 * t * (1 - t) * control + t * t * end)
    return [np.array(contour) for contour in contours]
