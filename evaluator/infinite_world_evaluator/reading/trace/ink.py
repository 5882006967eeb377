"""Where the ink is: a field that is positive on the figure and crosses zero at its edge.

A pixel is judged against the strongest ink near it, so a faint stroke counts like a bold one and
the halo of a bold one does not. The field is cropped to the ink and turned to a standard one of
its eight orientations, so padding, mirroring and quarter turns cannot change any later stage.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ...support.jit import Bytes, Floats, kernel
from .. import tolerances as limits
from .orientation import Frame, standard_frame


class Ink(NamedTuple):
    """The ink of one layer, and how finely it is resolved."""

    field: Floats  # with a margin of background all round
    pixel_scale: float  # the finest detail, in pixels
    jitter: float  # how far a straight edge strays by the pixels' own fault
    frame: Frame  # where the field lies in the layer
    is_blocky: bool  # it was enlarged by repeating pixels, so that each soft edge is a flight of sharp ones
    transform: Floats | None = None  # an affine map back to the picture, if the layer was rotated

    def to_image(self, points: Floats) -> Floats:
        """Map (x, y) on the field back to the image's coordinates."""
        placed = self.frame.to_image(points)
        if self.transform is None:
            return placed
        return np.asarray((placed - 0.5) @ self.transform[:, :2].T + self.transform[:, 2] + 0.5)


def find_ink(layer: Bytes, peak: int, floor: float) -> Ink:
    """Find the ink in a layer, given the level of its boldest part and the level below which all is background."""
    frame = standard_frame(layer, _bounds(layer, floor / 2))
    turned = frame.crop(layer)
    levels = np.zeros((turned.shape[0] + 2, turned.shape[1] + 2), np.uint8)
    levels[1:-1, 1:-1] = turned
    (edge, blended), block = _edge_width(levels, peak), _block(levels)
    softness = min(1.0, max(0.0, (edge - limits.SHARP_EDGE) / (limits.SOFT_EDGE - limits.SHARP_EDGE)))
    cut = limits.SHARP_CUT + softness * (limits.SOFT_CUT - limits.SHARP_CUT)
    reach = round(max(edge + 0.6, 2 * block))
    nearby = _strongest(levels, reach)
    if edge > limits.SOFT_EDGE:
        nearby = np.maximum(nearby, cv2.convertScaleAbs(_strongest(nearby, reach), alpha=limits.HALO / cut))
    field = _field(levels, nearby, peak, cut, floor)
    pixel = max(1.0, edge / 2, block)
    jitter = pixel * (limits.STEPPED_JITTER if block > 1 or blended < limits.STEPPED else limits.SMOOTH_JITTER)
    return Ink(field, pixel, jitter, frame, block > 1)


@kernel
def _strongest(levels: Bytes, reach: int) -> Bytes:
    """The largest level within `reach` rows and columns of each pixel. On a small image, OpenCV's is far slower."""
    height, width = levels.shape
    nearby, columns = np.zeros((height, width), np.uint8), np.zeros(width + 2 * reach, np.uint8)
    inner = columns[reach:]
    for y in range(height):
        for x in range(width):
            inner[x] = 0
        for row in range(max(0, y - reach), min(height, y + reach + 1)):
            for x in range(width):
                inner[x] = max(inner[x], levels[row, x])
        for shift in range(2 * reach + 1):
            for x in range(width):
                nearby[y, x] = max(nearby[y, x], columns[x + shift])
    return nearby


@kernel
def _bounds(levels: Bytes, least: float) -> tuple[int, int, int, int]:
    height, width = levels.shape
    columns = np.zeros(width, np.uint8)
    top, bottom, left, right = height, 0, width, 0
    for y in range(height):
        strongest = np.uint8(0)
        for x in range(width):
            strongest, columns[x] = max(strongest, levels[y, x]), max(columns[x], levels[y, x])
        if strongest > least:
            top, bottom = min(top, y), y + 1
    for x in range(width):
        if columns[x] > least:
            left, right = min(left, x), x + 1
    return top, bottom, left, right


@kernel
def _edge_width(levels: Bytes, peak: int) -> tuple[float, float]:
    """The pixels that ink takes to rise to its peak, and the share of its edge that is blended with the background."""
    height, width = levels.shape
    steps = np.zeros(257, np.int64)
    half, total, blended = (peak + 1) // 2, 0, 0
    for y in range(1, height - 1):
        for x in range(1, width - 1):
            here = int(np.int64(levels[y, x]))  # to numba, `int` alone leaves a byte unsigned
            if here >= half:
                across = int(np.int64(min(levels[y, x - 1], levels[y, x + 1])))
                down = int(np.int64(min(levels[y - 1, x], levels[y + 1, x])))
                if min(across, down) < half:
                    steps[min(256, int(math.sqrt(max(0, here - across) ** 2 + max(0, here - down) ** 2)))] += 1
                    total += 1
                    blended += here - min(across, down) < 0.9 * peak
    step, above = 256, steps[256]
    while 2 * above < total:
        step -= 1
        above += steps[step]
    return peak / max(1, step), blended / max(1, total)


@kernel
def _block(levels: Bytes) -> int:
    """The size of the blocks in an image enlarged by repeating its pixels; 1 for any other."""
    block = changes = 0
    for axis in range(2):
        for index in range(1, levels.shape[axis] - 1):
            for place in range(levels.shape[1 - axis]):
                y, x = (place, index) if axis else (index, place)
                if levels[y, x] != levels[y + 1 - axis, x + axis]:
                    block, changes = math.gcd(block, index), changes + 1
                    break
            if block == 1:
                return 1
    return block if changes > 10 and 9 * block < levels.shape[1] else 1  # an upright oblong alone has few changes


@kernel
def _field(levels: Bytes, nearby: Bytes, peak: int, cut: float, floor: float) -> Floats:
    field = np.empty(levels.shape, np.float32)
    for y in range(levels.shape[0]):
        for x in range(levels.shape[1]):
            field[y, x] = levels[y, x] - max(floor, cut * min(peak, nearby[y, x]))
    return field
