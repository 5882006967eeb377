"""Several ways to tell ink from background. A decoration that spoils one layer is absent from another.

| Layer | Free of |
|---|---|
| contrast with the background | nothing; it is the whole of a bare figure |
| chroma, and one hue of it | grey shadows, grids, axes, frames and text |
| the core of either | glows, dimmed copies, pale cards and textures |
| thin strokes | horizons, bands of shade and fills |
| edges | any shading, on the figure or behind it |
| one flat colour | rims, outlines and extruded sides |
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from ...support.jit import Bytes, Floats
from .. import tolerances as limits
from .background import background_image, find_background
from .contrast import find_contrast
from .edges import Picture, to_opponent


class Layer(NamedTuple):
    """How much each pixel looks like ink."""

    name: str
    levels: Bytes
    peak: int  # the level of the ink
    floor: float  # the level below which a pixel is background


def find_layers(picture: Picture, faint: float) -> Iterator[Layer]:
    """Yield the layers, plainest first. Each is computed only when it is asked for."""
    background = find_background(picture.rgb)
    contrast = find_contrast(picture.rgb, background, faint)
    if contrast.peak > contrast.floor:
        yield Layer("contrast", contrast.levels, contrast.peak, contrast.floor)
    colors = to_opponent(picture.rgb)
    bordering = to_opponent(background_image(background, picture.rgb.shape))
    commonest, *others = _flat_colors(picture)
    behind = [bordering] + [
        color for color in (commonest, _corner_color(colors)) if _is_unlike(color, bordering[::8, ::8])
    ]
    for color in behind:
        offsets = colors - color
        yield from _at_floors("chroma", _length(offsets, (0, 1, 1)), 2 * faint, limits.CORE)
        yield from _at_floors("contrast", _length(offsets), 2 * faint, limits.CORE)
    reach = min(max(picture.rgb.shape) // limits.STROKE_SHARE, 100)
    surroundings = cv2.medianBlur(picture.rgb, 2 * reach + 3)
    strokes = colors - to_opponent(surroundings)
    yield from _at_floors("strokes", _length(strokes), faint, 3 * faint)
    yield from _at_floors("edges", picture.gradient, faint, 3 * faint)
    for color in [commonest, *others, *_stroke_colors(picture, colors, _length(strokes))]:
        if _is_unlike(color, bordering[::8, ::8]):
            distance = _length(colors - color)
            yield from _at_floors(
                "color", np.maximum(0, np.quantile(distance[::4, ::4], 0.8) - distance), limits.CORE, 0.85
            )


def _at_floors(name: str, levels: Floats, *shares: float) -> Iterator[Layer]:
    """Yield a layer for each floor, which is given as a share of the level of the boldest ink."""
    ranked = np.sort(levels[levels > limits.LEAST_CONTRAST], axis=None)
    if (
        len(ranked) > len(levels) // 4
        and (top := float(ranked[-min(len(levels) // 2, len(ranked) // 8) - 1])) > 3 * limits.LEAST_CONTRAST
    ):
        scaled = np.asarray(cv2.convertScaleAbs(levels, alpha=200 / top), np.uint8)
        for share in shares:
            yield Layer(name, scaled, 200, 200 * share)


def _length(offsets: Floats, weights: tuple[int, int, int] = (1, 1, 1)) -> Floats:
    return np.asarray(np.sqrt(cv2.transform(offsets * offsets, np.array([weights], np.float32))))


def _is_unlike(color: Floats, others: Floats) -> bool:
    return bool(np.quantile(np.linalg.norm(others - color, axis=-1), 0.1) > 2 * limits.LEAST_CONTRAST)


def _corner_color(colors: Floats) -> Floats:
    """Return the colour of the corners, which a tightly cropped figure is the least likely to reach."""
    corners = colors[:: max(1, len(colors) - 1), :: max(1, colors.shape[1] - 1)].reshape(-1, 3)
    return np.asarray(corners[np.linalg.norm(corners[:, None] - corners, axis=2).sum(axis=1).argmin()])


def _flat_colors(picture: Picture) -> list[Floats]:
    """Return the three commonest colours, commonest first."""
    return _commonest(picture.opponent[::3, ::3].reshape(-1, 3), 3)


def _stroke_colors(picture: Picture, colors: Floats, strokes: Floats) -> list[Floats]:
    """Return the commonest colours of thin strokes, which cover too little to be among the flat ones."""
    return _commonest(colors[strokes > picture.strong / 2], 2)


def _commonest(colors: Floats, most: int) -> list[Floats]:
    found: list[Floats] = []
    least = len(colors) / 50
    while len(found) < most and len(colors) > least:
        cells = (colors / 24 + 12.5).astype(int) @ [625, 25, 1]
        found.append(np.median(colors[cells == np.bincount(cells).argmax()], axis=0))
        colors = colors[np.linalg.norm(colors - found[-1], axis=1) > 42]
    return found
