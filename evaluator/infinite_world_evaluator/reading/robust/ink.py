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
from .contrast import Contrast


class Ink(NamedTuple):
    field: Floats  # with a margin of ground all round
    levels: Bytes  # the contrast, on the same grid
    floor: float
    grain: float  # the finest detail, in pixels
    jitter: float  # how far a straight edge strays by the pixels' own fault
    box: tuple[int, int, int, int]  # top, bottom, left and right of the crop in the image
    orientation: int  # bits: 1 mirrors columns, 2 mirrors rows, 4 transposes; applied in that order

    def to_image(self, points: Floats) -> Floats:
        """Map (x, y) on the field back to the image's coordinates."""
        return _placed(points, self.box, self.orientation)

    def crop(self, image: Bytes) -> Bytes:
        """A view of the image that lines up with the field, less its margin."""
        return _turned(image, self.box, self.orientation)


def find_ink(contrast: Contrast) -> Ink:
    box = _bounds(contrast.levels, contrast.floor / 2)
    orientation = _standard_orientation(contrast.levels, *box)
    turned = _turned(contrast.levels, box, orientation)
    levels = np.zeros((turned.shape[0] + 2, turned.shape[1] + 2), np.uint8)
    levels[1:-1, 1:-1] = turned
    (edge, blended), block = _edge_width(levels, contrast.peak), _block(levels)
    softness = min(1.0, max(0.0, (edge - limits.SHARP_EDGE) / (limits.SOFT_EDGE - limits.SHARP_EDGE)))
    cut = limits.SHARP_CUT + softness * (limits.SOFT_CUT - limits.SHARP_CUT)
    reach = round(max(edge + 0.6, 2 * block))
    nearby = _strongest(levels, reach)
    if edge > limits.SOFT_EDGE:
        nearby = np.maximum(nearby, cv2.convertScaleAbs(_strongest(nearby, reach), alpha=limits.HALO / cut))
    field = _field(levels, nearby, contrast.peak, cut, contrast.floor)
    grain = max(1.0, edge / 2, block)
    jitter = grain * (limits.STEPPED_JITTER if block > 1 or blended < limits.STEPPED else limits.SMOOTH_JITTER)
    return Ink(field, levels, contrast.floor, grain, jitter, box, orientation)


def _strongest(levels: Bytes, reach: int) -> Bytes:
    return np.asarray(cv2.dilate(levels, np.ones((2 * reach + 1, 2 * reach + 1), np.uint8)))


def _turned(image: Bytes, box: tuple[int, int, int, int], orientation: int) -> Bytes:
    top, bottom, left, right = box
    view = image[top:bottom, left:right][:: -1 if orientation & 2 else 1, :: -1 if orientation & 1 else 1]
    return view.swapaxes(0, 1) if orientation & 4 else view


@kernel
def _placed(points: Floats, box: tuple[int, int, int, int], orientation: int) -> Floats:
    top, bottom, left, right = box
    placed = np.empty(points.shape)
    for index in range(len(points)):
        x, y = points[index, orientation >> 2], points[index, 1 - (orientation >> 2)]
        placed[index, 0] = round(100 * (right + 0.5 - x if orientation & 1 else left - 0.5 + x)) / 100
        placed[index, 1] = round(100 * (bottom + 0.5 - y if orientation & 2 else top - 0.5 + y)) / 100
    return placed


@kernel
def _bounds(levels: Bytes, least: float) -> tuple[int, int, int, int]:
    height, width = levels.shape
    columns = np.zeros(width, np.uint8)
    top, bottom = height, 0
    for y in range(height):
        row, strongest = levels[y], np.uint8(0)
        for x in range(width):
            strongest, columns[x] = max(strongest, row[x]), max(columns[x], row[x])
        if strongest > least:
            top, bottom = min(top, y), y + 1
    inked = np.flatnonzero(columns > least)
    return top, bottom, inked[0], inked[-1] + 1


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


@kernel
def _edge_width(levels: Bytes, peak: int) -> tuple[float, float]:
    """The pixels that ink takes to rise to its peak, and the share of its edge that is blended with the ground."""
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
