"""A standard one of an image's eight orientations, so that mirrors and quarter turns cannot change a reading."""

from typing import NamedTuple

import cv2
import numpy as np

from ...support.arrays import Bytes, Floats
from ...support.kernels import kernel

Box = tuple[int, int, int, int]  # top, bottom, left and right
_place_points = kernel("place_points", np.float64, int, int, int, int, int, np.float64)
_standard_orientation = kernel("standard_orientation", np.uint8, int, int, int, int, returns=int)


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

    def widened(self, margin: int, image: Bytes) -> Bytes:
        """Return a turned copy of the box and a margin round it. The image's border is repeated where it must be."""
        top, bottom, left, right = self.box
        padded = np.asarray(cv2.copyMakeBorder(image, margin, margin, margin, margin, cv2.BORDER_REPLICATE), np.uint8)
        wider = self._replace(box=(top, bottom + 2 * margin, left, right + 2 * margin))
        return np.ascontiguousarray(wider.crop(padded))

    def to_image(self, points: Floats) -> Floats:
        """Map (x, y) in that view, whose first pixel centres on (1, 1), back to the image's coordinates."""
        _place_points(points, *self.box, self.orientation, placed := np.empty((len(points), 2)))
        return placed


def standard_frame(levels: Bytes, box: Box) -> Frame:
    """Return the frame of a box in its standard orientation."""
    return Frame(box, _standard_orientation(levels, *box))
