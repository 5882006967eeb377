"""Where the ink is: a field that is positive on the figure and crosses zero at its edge.

A pixel is judged against the strongest ink near it, so a faint stroke counts like a bold one and
the halo of a bold one does not. The field is cropped to the ink and turned to a standard one of
its eight orientations, so padding, mirroring and quarter turns cannot change any later stage.
"""

from typing import NamedTuple

import cv2
import numpy as np

from ...support.arrays import Bytes, Floats
from ...support.kernels import kernel
from .. import tolerances as limits
from .orientation import Frame, standard_frame

_bounds = kernel("ink_bounds", np.uint8, float, returns=(int, int, int, int))
_strongest_nearby = kernel("strongest_nearby", np.uint8, int, np.uint8)
_edge_width = kernel("edge_width", np.uint8, int, returns=(float, float))
_field = kernel("ink_field", np.uint8, np.uint8, int, float, float, np.float32)


class Ink(NamedTuple):
    """The ink of one layer, and how finely it is resolved."""

    field: Floats  # with a margin of background all round
    pixel_scale: float  # the finest detail, in pixels
    jitter: float  # how far a straight edge strays by the pixels' own fault
    frame: Frame  # where the field lies in the layer


def find_ink(layer: Bytes, peak: int, floor: float) -> Ink:
    """Find the ink in a layer, given the level of its boldest part and the level below which all is background."""
    frame = standard_frame(layer, _bounds(layer, floor / 2))
    turned = frame.crop(layer)
    levels = np.zeros((turned.shape[0] + 2, turned.shape[1] + 2), np.uint8)
    levels[1:-1, 1:-1] = turned
    edge, blended = _edge_width(levels, peak)
    softness = min(1.0, max(0.0, (edge - limits.SHARP_EDGE) / (limits.SOFT_EDGE - limits.SHARP_EDGE)))
    cut = limits.SHARP_CUT + softness * (limits.SOFT_CUT - limits.SHARP_CUT)
    reach = round(max(edge + 0.6, 2))
    nearby = _strongest(levels, reach)
    if edge > limits.SOFT_EDGE:
        nearby = np.maximum(nearby, cv2.convertScaleAbs(_strongest(nearby, reach), alpha=limits.HALO / cut))
    _field(levels, nearby, peak, cut, floor, field := np.empty(levels.shape, np.float32))
    pixel = max(1.0, edge / 2)
    jitter = pixel * (limits.STEPPED_JITTER if blended < limits.STEPPED else limits.SMOOTH_JITTER)
    return Ink(field, pixel, jitter, frame)


def _strongest(levels: Bytes, reach: int) -> Bytes:
    _strongest_nearby(levels, reach, nearby := np.zeros(levels.shape, np.uint8))
    return nearby
