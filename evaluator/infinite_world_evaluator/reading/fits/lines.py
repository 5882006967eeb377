"""Marks that are straight strokes, and whether they are parallel."""

import math
from typing import NamedTuple

import numpy as np

from ...support.jit import Floats, kernel, subroutine
from .. import tolerances as limits
from ..tolerances import Tolerances
from ..trace.marks import Contour, Marks
from .dashes import Dash, link
from .verdict import Verdict


class Line(NamedTuple):
    """One straight stroke, by the ends of its centre line."""

    start: complex
    end: complex
    length: float
    width: float
    bow: float  # as a share of the length
    drawn: float = 1.0  # the share of the length that has ink


def read_lines(marks: Marks, pixel: float, tolerances: Tolerances) -> Verdict | None:
    """None unless every mark is a straight stroke."""
    if marks.holes:
        return None
    lines: list[Line] = []
    for mark in marks.outlines:
        line = _as_line(mark, len(marks.outlines) > 1, pixel, tolerances)
        if line is None:
            return None
        _add(lines, line, pixel)
    verdict = judge_lines(lines, pixel, tolerances)
    verdict.measurements["pieces"] = len(marks.outlines)
    return verdict


def find_lines(marks: list[Contour], dashes: list[Dash], pixel: float, tolerances: Tolerances) -> list[Line]:
    """Return the lines among some marks and dashes, leaving out whatever is short or not straight."""
    lines: list[Line] = []
    straight = [dash for dash in dashes if len(dash.path) == 2]
    for chain, _ in link(straight, limits.DASH_BEND) if len(straight) > 1 else ():
        start, end, width = chain[0].path[0], chain[-1].path[-1], float(np.median([dash.width for dash in chain]))
        length, across = (
            abs(end - start),
            np.concatenate([(dash.path - start) / (end - start + 1e-9) for dash in chain]).imag,
        )
        if len(chain) > 2 and np.ptp(across) * length <= width / 2 + pixel + 0.01 * length:
            drawn = sum(dash.length + dash.width for dash in chain) / (length + width)
            _add(lines, Line(start, end, length, width, float(np.ptp(across)), min(drawn, 0.9)), pixel)
    chained = list(lines)
    for mark in marks:
        if mark.size >= max(marks[0].size / 10, 3 * pixel) and (line := _as_line(mark, True, pixel, tolerances)):
            if not any(_lies_on(line, each) for each in chained):
                _add(lines, line, pixel)
    longest = max(lines, key=lambda line: line.length, default=None)
    if longest is None or (len(lines) == 1 and longest.length < limits.LONE_ASPECT * longest.width):
        return []
    heading = longest.end - longest.start
    return [
        line
        for line in lines
        if line.length >= limits.SMALL * longest.length
        or (
            line.length >= limits.SMALL * longest.length / 2
            and abs(((line.end - line.start) / heading).imag) * longest.length < 0.1 * line.length
            and 0.7 < line.width / longest.width < 1.4
        )
    ]


def without_copies(lines: list[Line], strengths: list[float]) -> list[Line]:
    """Leave out the dimmer half of the lines, if each is a bold one's shadow: the same small step away from it."""
    ranked = sorted(range(len(lines)), key=lambda index: -strengths[index])
    half = len(lines) // 2
    if not half or len(lines) % 2 or strengths[ranked[half]] > 0.8 * strengths[ranked[half - 1]]:
        return lines
    middles = np.array([(lines[index].start + lines[index].end) / 2 for index in ranked])
    steps = middles[half:, None] - middles[:half]
    length = lines[ranked[0]].length
    for step in steps[0]:
        if (
            abs(step) < limits.SHADOW_REACH * 1.5 * length
            and (np.abs(steps - step).min(axis=1) < 2 + length / 50).all()
        ):
            return [lines[index] for index in ranked[:half]]
    return lines


def are_separate(lines: list[Line]) -> bool:
    """Say whether lines stand apart, and are not the dashes or the sides of a longer path."""
    ends = np.array([line[:2] for line in lines])
    shorter = np.minimum.outer(*[[line.length for line in lines]] * 2)
    gaps = np.abs(ends[:, None, :, None] - ends[None, :, None, :]).reshape(len(lines), len(lines), 4)
    steps = ends[:, 1] - ends[:, 0]
    are_askew = np.abs(np.sin(np.angle(steps[:, None] / steps))) > 0.5
    extent = max(np.ptp(ends.real), np.ptp(ends.imag))
    meet = are_askew & (gaps.min(axis=2) < limits.SMALL * shorter)
    return bool(np.median(np.abs(steps)) >= limits.SMALL * extent and not meet.any())


def are_side_by_side(ends: Floats) -> bool:
    """Say whether each of the parallel lines, in the order of `judge_lines`, lies beside the next and not after it."""
    points = [complex(x, y) for x, y in ends.tolist()]
    along = [(point / (points[1] - points[0])).real for point in points]
    return bool(max(map(min, along[::2], along[1::2])) < min(map(max, along[::2], along[1::2])))


def _lies_on(piece: Line, line: Line) -> bool:
    place = ((piece.start + piece.end) / 2 - line.start) / (line.end - line.start)
    return -0.05 < place.real < 1.05 and abs(place.imag) * line.length < line.width


def judge_lines(lines: list[Line], pixel: float, tolerances: Tolerances) -> Verdict:
    """Say whether lines are parallel, and list their ends from one side of the figure to the other."""
    heading = lines[0].end - lines[0].start
    lowest, highest = math.inf, -math.inf
    for line in lines:
        relative = ((line.end - line.start) / heading) ** 2  # squared, as a line has no forward
        angle = math.atan2(relative.imag, relative.real) / 2
        slack = 0.5 * pixel / line.length  # either end may be half a pixel off
        lowest, highest = min(lowest, angle + slack), max(highest, angle - slack)
    spread = math.degrees(max(0.0, highest - lowest))
    lines.sort(key=lambda line: (line.start / heading).imag)
    ends = np.array([end for line in lines for end in line[:2]]).view(np.float64).reshape(-1, 2)
    name = "parallel_lines" if spread <= tolerances.parallel else "lines"
    return Verdict(name, len(lines), ends, {"spread": spread, "bow": max(line.bow for line in lines), "ruled": 1.0})


def _as_line(mark: Contour, in_group: bool, pixel: float, tolerances: Tolerances) -> Line | None:
    x0, y0, x1, y1, width, breadth, bow, swelling, folding, bend, bend_fit = _profile(mark.points)
    length = math.hypot(x1 - x0, y1 - y0)
    slender = limits.GROUP_ASPECT if in_group or width <= limits.PEN_WIDTH * pixel else limits.LONE_ASPECT
    lumps = limits.GROUP_LUMPS if in_group else limits.LONE_LUMPS
    is_straight = (
        length >= slender * width
        and folding <= limits.FOLDING + 2 * pixel / length
        and breadth <= width + swelling + bow + 3 * pixel + tolerances.straightness * length  # a pen may leave a hook
        and swelling <= max(lumps * pixel, limits.SWELLING * width, limits.SWELLING_LENGTH * length)
        and bow <= tolerances.straightness * length + 0.7 * pixel
        and not (bend > limits.BEND and bend_fit < limits.BEND_FIT and bow > 1.5 * pixel)
    )
    return Line(complex(x0, y0), complex(x1, y1), length, width, bow / length) if is_straight else None


def _add(lines: list[Line], piece: Line, pixel: float) -> None:
    """Add a line, or lengthen the one that it continues across a small break."""
    twice_middle, reach = piece.start + piece.end, piece.length - 2 * pixel
    for index, line in enumerate(lines):
        if abs(line.start + line.end - twice_middle) < line.length + reach:
            continue  # side by side
        unit = (line.end - line.start) / line.length
        ends = [(end - line.start) / unit for end in (piece.start, piece.end)]
        near, far = (ends[0], ends[1]) if ends[0].real < ends[1].real else (ends[1], ends[0])
        gap = max(near.real - line.length, -far.real)
        if gap < -pixel:
            continue
        first, last = (near, complex(line.length)) if near.real < 0 else (0j, far)
        span = abs(last - first)
        in_line = max(abs(near.imag), abs(far.imag)) <= line.width / 2 + pixel + 0.02 * span
        if in_line and gap <= limits.LINE_BREAK * span:
            lines[index] = line._replace(start=line.start + first * unit, end=line.start + last * unit, length=span)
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
    low = left = math.inf
    high = right = -math.inf
    area = travel = 0.0
    for index in range(total):
        x, y = points[index, 0] - cx, points[index, 1] - cy
        along[index], across[index] = x * ux + y * uy, y * ux - x * uy
        low, high = min(low, along[index]), max(high, along[index])
        left, right = min(left, across[index]), max(right, across[index])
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
    breadth, bow, swelling = right - left, highest - lowest, thickest - thinnest
    return x0, y0, x1, y1, width, breadth, bow, swelling, travel / (2 * length), bend, bend_fit


@subroutine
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
