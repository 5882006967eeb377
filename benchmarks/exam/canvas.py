"""Layered painting for decorated pictures: coverage masks from Agg, composited in floating point."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from .shapes import Points

Mask = NDArray[np.float32]
FONTS = ("DejaVu Sans", "DejaVu Serif", "DejaVu Sans Mono", "STIXGeneral")  # Matplotlib ships these


class Canvas:
    """An RGB image, and the masks that are painted onto it."""

    def __init__(self, width: int, height: int, background: Any) -> None:
        self.width, self.height = width, height
        self.pixels = np.empty((height, width, 3), np.float32)
        self.pixels[:] = background
        self.y, self.x = np.mgrid[:height, :width].astype(np.float32)

    def paint(self, mask: Mask, color: Any, opacity: float = 1.0) -> None:
        """Blend a colour, or an image, over the canvas."""
        self.pixels += (opacity * mask)[:, :, None] * (np.asarray(color, np.float32) - self.pixels)

    def strokes(
        self, paths: Sequence[Points], pen: float, closed: bool = False, dashes: Any = None, rounded: bool = False
    ) -> Mask:
        """Return the coverage of stroked paths. `dashes` are the lengths of ink and gap in pixels."""
        return self._cover([_path(points, closed) for points in paths], pen, dashes, rounded)

    def fills(self, paths: Sequence[Points]) -> Mask:
        """Return the coverage of filled paths."""
        return self._cover([_path(points, True) for points in paths], 0.0)

    def texts(self, placed: Sequence[tuple[str, complex]], size: float, font: str, bold: bool = False) -> Mask:
        """Return the coverage of pieces of text, each centred on its place."""
        paths = []
        for text, centre in placed:
            path = TextPath((0, 0), text, size, FontProperties(family=font, weight="bold" if bold else "normal"))
            x, y = (path.vertices.min(axis=0) + path.vertices.max(axis=0)) / 2
            paths.append(
                path.transformed(Affine2D().translate(-x, -y).scale(1, -1).translate(centre.real, centre.imag))
            )
        return self._cover(paths, 0.0)

    def _cover(self, paths: Sequence[Path], pen: float, dashes: Any = None, rounded: bool = False) -> Mask:
        renderer: Any = RendererAgg(self.width, self.height, 72)  # type: ignore[no-untyped-call,unused-ignore]
        context = renderer.new_gc()
        context.set_linewidth(pen)
        context.set_snap(False)
        context.set_joinstyle("round" if rounded else "miter")
        context.set_capstyle("round" if rounded else "butt")
        context.set_dashes(0, dashes)
        for path in paths:
            renderer.draw_path(
                context, path, Affine2D().scale(1, -1).translate(0, self.height), None if pen else (0, 0, 0)
            )
        return np.asarray(np.asarray(renderer.buffer_rgba())[:, :, 3] / np.float32(255))


def blurred(mask: Mask, sigma: float) -> Mask:
    """Return a mask under a Gaussian blur; a sigma of 0 leaves it sharp."""
    return np.asarray(cv2.GaussianBlur(mask, (0, 0), sigma), np.float32) if sigma else mask


def shifted(mask: Mask, offset: complex) -> Mask:
    """Return a mask moved by an offset in pixels."""
    matrix = np.array([[1, 0, offset.real], [0, 1, offset.imag]])
    return np.asarray(cv2.warpAffine(mask, matrix, mask.shape[::-1]), np.float32)


def blend(color: Any, other: Any, share: Any) -> Any:
    """Return the colour that lies `share` of the way from one to another."""
    return np.asarray(color, np.float32) * (1 - share) + np.asarray(other, np.float32) * share


def _path(points: Points, closed: bool) -> Path:
    points = np.append(points, points[0]) if closed else points
    return Path(np.column_stack([points.real, points.imag]), closed=closed)
