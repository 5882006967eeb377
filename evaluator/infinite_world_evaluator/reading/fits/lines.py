"""Marks that are straight strokes, and whether they are parallel."""

import math
from typing import NamedTuple

import numpy as np

from ...support.arrays import Floats, Points
from ...support.kernels import kernel
from .. import tolerances as limits
from ..tolerances import Tolerances
from ..trace.marks import Contour, Marks
from .dashes import Dash, link
from .verdict import Verdict

_profile = kernel("stroke_profile", np.float64, returns=(float,) * 11)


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


def any_cross(starts: Points, ends: Points) -> bool:
    """Say whether any two of some lines cross."""
    first, last = (((points[:, None] - starts) / (ends - starts)).imag for points in (starts, ends))
    straddles = first * last < -1e-9
    return bool((straddles & straddles.T).any())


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
