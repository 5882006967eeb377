"""Marks that are straight strokes, and whether they are parallel."""

import math
from typing import NamedTuple

import numpy as np

from ...support.jit import Floats, kernel
from .. import tolerances as limits
from ..tolerances import Tolerances
from .marks import Contour, Marks
from .verdict import Verdict


class Line(NamedTuple):
    start: complex
    end: complex
    length: float
    width: float
    bow: float  # as a share of the length


def read_lines(marks: Marks, grain: float, tolerances: Tolerances) -> Verdict | None:
    """None unless every mark is a straight stroke."""
    if marks.holes:
        return None
    lines: list[Line] = []
    for mark in marks.outlines:
        line = _as_line(mark, len(marks.outlines) > 1, grain, tolerances)
        if line is None:
            return None
        _add(lines, line, grain)
    heading = lines[0].end - lines[0].start
    lowest, highest = math.inf, -math.inf
    for line in lines:
        relative = ((line.end - line.start) / heading) ** 2  # squared, as a line has no forward
        angle = math.atan2(relative.imag, relative.real) / 2
        slack = 0.5 * grain / line.length  # either end may be half a grain off
        lowest, highest = min(lowest, angle + slack), max(highest, angle - slack)
    spread = math.degrees(max(0.0, highest - lowest))
    lines.sort(key=lambda line: (line.start / heading).imag)
    ends = np.array([line[:2] for line in lines]).view(np.float64).reshape(-1, 2)
    name = "parallel_lines" if spread <= tolerances.parallel else "lines"
    return Verdict(name, len(lines), ends, {"spread": spread, "bow": max(line.bow for line in lines)})


def _as_line(mark: Contour, in_group: bool, grain: float, tolerances: Tolerances) -> Line | None:
    x0, y0, x1, y1, width, breadth, bow, swelling, folding, bend, bend_fit = _profile(mark.points)
    length = math.hypot(x1 - x0, y1 - y0)
    slender = limits.GROUP_ASPECT if in_group or width <= limits.PEN_WIDTH * grain else limits.LONE_ASPECT
    lumps = limits.GROUP_LUMPS if in_group else limits.LONE_LUMPS
    is_straight = (
        length >= slender * width
        and folding <= limits.FOLDING + 2 * grain / length
        and breadth <= width + swelling + bow + 3 * grain + tolerances.straightness * length  # a pen may leave a hook
        and swelling <= max(lumps * grain, limits.SWELLING * width, limits.SWELLING_LENGTH * length)
        and bow <= tolerances.straightness * length + 0.7 * grain
        and not (bend > limits.BEND and bend_fit < limits.BEND_FIT and bow > 1.5 * grain)
    )
    return Line(complex(x0, y0), complex(x1, y1), length, width, bow / length) if is_straight else None


def _add(lines: list[Line], piece: Line, grain: float) -> None:
    """Add a line, or lengthen the one that it continues across a small break."""
    for index, line in enumerate(lines):
        if abs(line.start + line.end - piece.start - piece.end) < line.length + piece.length - 2 * grain:
            continue  # side by side
        unit = (line.end - line.start) / line.length
        ends = [(end - line.start) / unit for end in (piece.start, piece.end)]
        near, far = (ends[0], ends[1]) if ends[0].real < ends[1].real else (ends[1], ends[0])
        gap = max(near.real - line.length, -far.real)
        if gap < -grain:
            continue
        first, last = (near, complex(line.length)) if near.real < 0 else (0j, far)
        span = abs(last - first)
        in_line = max(abs(near.imag), abs(far.imag)) <= line.width / 2 + grain + 0.02 * span
        if in_line and gap <= limits.LINE_BREAK * span:
            lines[index] = Line(line.start + first * unit, line.start + last * unit, span, line.width, line.bow)
            return
    lines.append(piece)


@kernel
def _profile(points: Floats) -> tuple[float, ...]:
    """Slice a mark across its long axis.

    Returns its centre line's ends, its width, its whole breadth, the range of its bow and of its width, its travel
    along the axis over its length, and the angle and relative residual of the best two legs.
    """
    total = len(points)
    cx = cy = xx = xy = yy = 0.0
    for index in range(total):
        cx += points[index, 0] / total
        cy += points[index, 1] / total
    for index in range(total):
        x, y = points[index, 0] - cx, points[index, 1] - cy
        xx, xy, yy = xx + x * x, xy + x * y, yy + y * y
    angle = math.atan2(2 * xy, xx - yy) / 2
    ux, uy = math.cos(angle), math.sin(angle)
    along, across = np.empty(total), np.empty(total)
    low, high, area, travel = math.inf, -math.inf, 0.0, 0.0
    for index in range(total):
        x, y = points[index, 0] - cx, points[index, 1] - cy
        along[index], across[index] = x * ux + y * uy, y * ux - x * uy
        low, high = min(low, along[index]), max(high, along[index])
    for index in range(total):
        area -= (along[index] - along[index - 1]) * (across[index] + across[index - 1]) / 2
        travel += abs(along[index] - along[index - 1])
    length = high - low
    width = area / length
    cap = min(0.6 * width + 0.5, length / 4)
    slices = max(3, min(32, int((length - 2 * cap) / 2.5)))
    pitch = (length - 2 * cap) / slices
    sums = np.zeros((slices, 4))  # for each edge of the stroke: travel, and travel times offset
    for index in range(total):
        step = along[index] - along[index - 1]
        place = ((along[index] + along[index - 1]) / 2 - low - cap) / pitch
        if 0 <= place < slices:
            edge = 0 if step > 0 else 2
            sums[int(place), edge] += abs(step)
            sums[int(place), edge + 1] += abs(step) * (across[index] + across[index - 1]) / 2
    middle = np.zeros(slices)
    thinnest, thickest, before = math.inf, 0.0, math.inf
    for index in range(slices):
        one = sums[index, 1] / max(sums[index, 0], 1e-9)
        other = sums[index, 3] / max(sums[index, 2], 1e-9)
        middle[index] = (one + other) / 2
        thinnest = min(thinnest, other - one)
        if index:
            thickest = max(thickest, min(before, other - one))  # one thick slice is a speck
        before = other - one
    offset, slope, residual = _regress(middle)
    lowest = highest = 0.0
    for index in range(slices):
        error = middle[index] - offset - slope * (index - (slices - 1) / 2)
        lowest, highest = min(lowest, error), max(highest, error)
    bend, bend_fit = 0.0, 1.0
    for knee in range(max(3, slices // 4), slices - max(3, slices // 4) + 1):
        _, slope_before, residual_before = _regress(middle[:knee])
        _, slope_after, residual_after = _regress(middle[knee:])
        fit = math.sqrt((residual_before + residual_after) / max(residual, 1e-9))
        if fit < bend_fit:
            bend, bend_fit = abs(math.atan(slope_after / pitch) - math.atan(slope_before / pitch)), fit
    first, last = offset - slope / pitch * length / 2, offset + slope / pitch * length / 2
    x0, y0 = cx + low * ux - first * uy, cy + low * uy + first * ux
    x1, y1 = cx + high * ux - last * uy, cy + high * uy + last * ux
    breadth, bow, swelling = across.max() - across.min(), highest - lowest, thickest - thinnest
    return x0, y0, x1, y1, width, breadth, bow, swelling, travel / (2 * length), bend, bend_fit


@kernel
def _regress(values: Floats) -> tuple[float, float, float]:
    """The mean, slope and squared residual of evenly spaced values."""
    count = len(values)
    total = moment = squares = 0.0
    for index in range(count):
        total += values[index]
        moment += values[index] * (index - (count - 1) / 2)
        squares += values[index] ** 2
    slope = moment / (count * (count * count - 1) / 12)
    return total / count, slope, max(0.0, squares - total * total / count - slope * moment)
