"""Several ways to tell ink from background. A decoration that spoils one layer is absent from another.

| Layer | Free of |
|---|---|
| chroma | grey shadows, grids, axes, frames and text |
| contrast with the background | nothing |
| the core of either | glows, dimmed copies, pale cards and textures |
| thin strokes | horizons, bands of shade and fills |
| edges | any shading, on the figure or behind it |
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from ...support.arrays import Bytes, Floats
from .. import tolerances as limits
from .background import background_image, find_background
from .edges import OPPONENT, Picture, typical

PEAK = 200  # the level to which each layer's boldest ink is scaled


class Layer(NamedTuple):
    """How much each pixel looks like ink."""

    levels: Bytes
    floor: float  # the level below which a pixel is background
    are_edges: bool = False  # its ink is the boundaries of regions, and not strokes


def separate(picture: Picture, faint: float) -> Iterator[Layer]:
    """Yield the layers of a picture, likeliest first. Each is computed only when it is asked for."""
    seen: list[np.ndarray] = []
    for levels, shares in _measures(picture, faint):
        above = np.cumsum(cv2.calcHist([levels], [0], None, [256], [0, 256]).ravel()[: limits.LEAST_CONTRAST : -1])
        top = 255 - int(np.searchsorted(above, min(len(levels) // 2, above[-1] // 8) + 1))
        if above[-1] > len(levels) // 4 and top > 2 * limits.LEAST_CONTRAST:
            scaled = np.asarray(cv2.convertScaleAbs(levels, alpha=PEAK / top), np.uint8)
            for share in shares:
                is_ink = scaled[::2, ::2] > int(PEAK * share)
                if all(np.count_nonzero(is_ink ^ each) > np.count_nonzero(is_ink) / 50 for each in seen):
                    seen.append(is_ink)
                    yield Layer(scaled, PEAK * share, levels is picture.gradient)


def _measures(picture: Picture, faint: float) -> Iterator[tuple[Bytes, tuple[float, ...]]]:
    """Yield each measure of ink, with its floors as shares of the boldest ink."""
    rgb, (height, width) = picture.rgb, picture.gradient.shape
    background, corners = find_background(rgb), typical(rgb[:: max(1, height - 1), :: max(1, width - 1)])
    behind = [background.surface[0] if background.samples is None else background_image(background, rgb.shape)]
    for color in (corners, typical(rgb[::4, ::4])):  # a tightly cropped figure takes the border, but seldom both these
        if all(np.abs(it.reshape(-1, 3)[::97] - color).max(axis=1).mean() > 3 * limits.LEAST_CONTRAST for it in behind):
            behind.append(color)
    for each in behind:
        squares = _squares(rgb, each)
        yield _length(squares, 0), (2 * faint, limits.CORE)
        yield _length(squares), (2 * faint, limits.CORE)
    step = 1 + max(height, width) // 200
    coarse = cv2.medianBlur(np.ascontiguousarray(rgb[::step, ::step]), max(height, width) // step // 24 * 2 + 3)
    yield _length(_squares(rgb, cv2.resize(coarse, (width, height)))), (2 * faint,)
    yield picture.gradient, (faint,)


def _squares(rgb: Bytes, behind: np.ndarray) -> Floats:
    """Return the squared differences from a colour or an image, along each axis of the opponent space."""
    if behind.ndim == 1:
        offsets = cv2.transform(rgb.astype(np.float32), np.column_stack([OPPONENT, -OPPONENT @ behind]))
    else:
        offsets = cv2.transform(cv2.subtract(rgb, behind, dtype=cv2.CV_32F), OPPONENT)
    return np.asarray(np.square(offsets, out=offsets))


def _length(squares: Floats, brightness: int = 1) -> Bytes:
    """Return the distance that three squares make, scaled so that any fits in a byte."""
    return np.asarray(
        cv2.convertScaleAbs(cv2.sqrt(cv2.transform(squares, np.array([[brightness, 1, 1.0]]))), alpha=0.8)
    )
