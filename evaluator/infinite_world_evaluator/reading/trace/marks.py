"""The ink's edges as closed sub-pixel contours, sorted into marks, their holes, and dirt."""

from typing import NamedTuple

import cv2
import numpy as np

from ...support.arrays import Floats
from ...support.kernels import kernel
from .. import tolerances as limits
from .ink import Ink

_count_crossings = kernel("count_crossings", np.float32, returns=int)
_trace = kernel("trace_contours", np.float32, np.float64, np.float64, returns=int)


class Contour(NamedTuple):
    """One closed edge of the ink."""

    points: Floats  # (x, y), ordered so that the enclosed area is positive
    area: float
    length: float
    size: float

    @property
    def is_plump(self) -> bool:
        """Whether it encloses a figure, and not just a stroke. A 1 by 10 bar is on the edge."""
        return self.area > self.length**2 / 50

    def holds(self, other: "Contour") -> bool:
        """Say whether another contour of the same layer lies inside this one."""
        if other.area >= self.area:
            return False
        return cv2.pointPolygonTest(self.points.astype(np.float32), other.points[0].tolist(), False) > 0


class Marks(NamedTuple):
    """The connected pieces of ink in a layer."""

    outlines: list[Contour]  # the outer edge of each mark, largest first
    holes: list[Contour]  # largest first
    size: float  # of the largest mark
    stroke: float  # mean width of the ink
    flaws: int  # holes too small to count
    dirt: float  # area of the specks over that of the marks
    specks: list[Contour]

    @property
    def is_a_ring(self) -> bool:
        """Whether the largest mark is one loop of a stroke, whatever lies within it or beside it."""
        return sum(hole.size > limits.SMALL * self.size for hole in self.holes) == 1

    def larger_than(self, size: float) -> "Marks":
        """Return the marks above a size, with their holes."""
        outlines = [mark for mark in self.outlines if mark.size > size]
        small = self.outlines[len(outlines) :]
        holes = [hole for hole in self.holes if not any(mark.holds(hole) for mark in small)]
        return self._replace(outlines=outlines, holes=holes)


def find_marks(ink: Ink) -> Marks | None:
    """None where the ink is a texture of countless marks, or there is none."""
    points = np.empty((_count_crossings(ink.field), 2))
    measures = np.empty((min(limits.MOST_CONTOURS, len(points) // 4), 4))
    if not 0 < (count := _trace(ink.field, points, measures)) < limits.MOST_CONTOURS:
        return None
    outlines, holes, stop = [], [], 0
    for area, length, size, number in measures[:count].tolist():
        start, stop = stop, stop + int(number)
        if area > 0:
            outlines.append(Contour(points[start:stop], area, length, size))
        else:
            holes.append(Contour(points[start:stop][::-1].copy(), -area, length, size))
    outlines.sort(key=lambda contour: -contour.size)
    size = outlines[0].size
    found = len(holes)
    holes = [
        hole
        for hole in holes
        if hole.area > 2 * ink.pixel_scale**2
        and (hole.area > limits.PINHOLE * size**2 or hole.size > limits.SLIVER * size)
    ]
    holes.sort(key=lambda contour: -contour.area)

    hole_area, hole_length = sum([hole.area for hole in holes]), sum([hole.length for hole in holes])

    def stroke_and_area(least: float) -> tuple[float, float]:
        area, length = -hole_area, hole_length
        for mark in outlines:
            if mark.size > least:
                area, length = area + mark.area, length + mark.length
        return 2 * max(1.0, area) / length, max(1.0, area)

    stroke, _ = stroke_and_area(limits.SMALL * size)
    dot = 2 * stroke if stroke < limits.SPECK_SHARE * size else 0.0
    speck = min(limits.SMALL * size, max(limits.SPECK_PIXELS * ink.pixel_scale, limits.SPECK_SHARE * size, dot))
    kept = [mark for mark in outlines if mark.size > speck]
    stroke, area = stroke_and_area(speck)
    dirt = sum(mark.area for mark in outlines[len(kept) :]) / area
    return Marks(kept, holes, size, stroke, found - len(holes), dirt, outlines[len(kept) :])
