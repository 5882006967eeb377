"""A standard one of an image's eight orientations, so that mirrors and quarter turns cannot change a reading."""

from typing import NamedTuple

import numpy as np

from ...support.jit import Bytes, Floats, kernel

Box = tuple[int, int, int, int]  # top, bottom, left and right


class Frame(NamedTuple):
    """A box in an image, and the way that it is turned."""

    box: Box
    orientation: int  # bits: 1 mirrors columns, 2 mirrors rows, 4 transposes; applied in that order

    def crop(self, image: Bytes) -> Bytes:
        """Return a turned view of the box."""
        top, bottom, left, right = self.box
        rows, columns = -1 if self.orientation & 2 else 1, -1 if self.orientation & 1 else 1
        view = image[top:bottom, left:right][::rows, ::columns]
        return view.swapaxes(0, 1) if self.orientation & 4 else view

    def to_image(self, points: Floats) -> Floats:
        """Map (x, y) in that view, whose first pixel centres on (1, 1), back to the image's coordinates."""
        return _placed(points, self.box, self.orientation)


def standard_frame(levels: Bytes, box: Box) -> Frame:
    """Return the frame of a box in its standard orientation."""
    return Frame(box, _standard_orientation(levels, *box))


@kernel
def _placed(points: Floats, box: Box, orientation: int) -> Floats:
    top, bottom, left, right = box
    placed = np.empty(points.shape)
    for index in range(len(points)):
        x, y = points[index, orientation >> 2], points[index, 1 - (orientation >> 2)]
        placed[index, 0] = round(100 * (right + 0.5 - x if orientation & 1 else left - 0.5 + x)) / 100
        placed[index, 1] = round(100 * (bottom + 0.5 - y if orientation & 2 else top - 0.5 + y)) / 100
    return placed


@kernel
def _standard_orientation(levels: Bytes, top: int, bottom: int, left: int, right: int) -> int:
    """The orientation that is no taller than wide, and whose pixels sort first."""
    height, width = bottom - top, right - left
    first, stop = (4 if height > width else 0), (4 if height < width else 8)
    best = first
    for rival in range(first + 1, stop):
        difference = 0
        for row in range(min(height, width)):
            for column in range(max(height, width)):
                for orientation, sign in ((rival, 1), (best, -1)):
                    y, x = (column, row) if orientation & 4 else (row, column)
                    y = bottom - 1 - y if orientation & 2 else top + y
                    x = right - 1 - x if orientation & 1 else left + x
                    difference += sign * levels[y, x]
                if difference:
                    break
            if difference:
                break
        if difference < 0:
            best = rival
    return best
