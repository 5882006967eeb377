"""The ink's edges as closed sub-pixel contours, sorted into marks, their holes, and dirt."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ...support.jit import Floats, Ints, kernel, subroutine
from .. import tolerances as limits
from .ink import Ink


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

    def larger_than(self, size: float) -> "Marks":
        """Return the marks above a size, with their holes."""
        outlines = [mark for mark in self.outlines if mark.size > size]
        small = self.outlines[len(outlines) :]
        holes = [hole for hole in self.holes if not any(mark.holds(hole) for mark in small)]
        return self._replace(outlines=outlines, holes=holes)


def find_marks(ink: Ink) -> Marks | None:
    """None where the ink is a texture of countless marks, or there is none."""
    points, starts, measures = _trace(ink.field, limits.MOST_CONTOURS)
    if not 0 < len(measures) < limits.MOST_CONTOURS:
        return None
    outlines, holes = [], []
    bounds = starts.tolist()
    for start, stop, (area, length, size) in zip(bounds, bounds[1:], measures.tolist(), strict=False):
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


@kernel
def _trace(field: Floats, most: int) -> tuple[Floats, Ints, Floats]:
    """Marching squares, with diagonal neighbours joined so that a one-pixel line holds together.

    Returns all points, where each contour starts, and each one's signed area, length and size.
    """
    height, width = field.shape
    crossings = 0
    for y in range(height - 1):
        for x in range(width - 1):
            inside = field[y, x] > 0
            crossings += (inside != (field[y, x + 1] > 0)) + (inside != (field[y + 1, x] > 0))
    points = np.empty((crossings, 2))
    starts = np.zeros(most + 1, np.int64)
    measures = np.empty((most, 3))
    seen = np.zeros((height, width), np.uint8)
    count = filled = 0
    for row in range(1, height - 1):
        for column in range(1, width - 1):
            if field[row, column] <= 0 or field[row, column - 1] > 0 or seen[row, column] or count == most:
                continue
            x, y, dx, dy = column, row, -1, 0  # an ink pixel, and the step to the background beside it
            while not (dx == -1 and seen[y, x]):
                if dx == -1:
                    seen[y, x] = 1
                share = field[y, x] / (field[y, x] - field[y + dy, x + dx])
                points[filled, 0], points[filled, 1] = x + share * dx, y + share * dy
                filled += 1
                ahead_x, ahead_y = -dy, dx
                if field[y + ahead_y + dy, x + ahead_x + dx] > 0:
                    x, y, dx, dy = x + ahead_x + dx, y + ahead_y + dy, -ahead_x, -ahead_y
                elif field[y + ahead_y, x + ahead_x] > 0:
                    x, y = x + ahead_x, y + ahead_y
                else:
                    dx, dy = ahead_x, ahead_y
            _measure(points[starts[count] : filled], measures[count])
            count += 1
            starts[count] = filled
    return points, starts[: count + 1], measures[:count]


@subroutine
def _measure(points: Floats, measures: Floats) -> None:
    area = length = 0.0
    left = top = math.inf
    right = bottom = -math.inf
    for index in range(len(points)):
        x0, y0, x1, y1 = points[index - 1, 0], points[index - 1, 1], points[index, 0], points[index, 1]
        area += (x0 * y1 - x1 * y0) / 2
        length += math.sqrt((x1 - x0) ** 2 + (y1 - y0) ** 2)
        left, right, top, bottom = min(left, x1), max(right, x1), min(top, y1), max(bottom, y1)
    measures[0], measures[1], measures[2] = area, length, max(right - left, bottom - top)
