"""These functions turn uniform random numbers, the `draws`, into a figure's vertices and stroke width.

Lengths are in pixels of the world's least size. Every limit here is about what a person can see, so figures are
valid before the evaluator looks. Sizes are drawn without regard to the count wherever the count leaves a choice.
Results are rounded to a grid, which hides the last-digit differences between platforms' sines.
"""

import math

import numpy as np

from infinite_world_evaluator.support.jit import Floats, kernel, subroutine

GRID = 64  # steps a pixel
MARGIN = 2.0  # pixels between ink and the image's edge
STROKES = (1.2, 2.6)  # pixels at size 64; they grow as the fourth root of the size
RADII = (0.28, 0.45)  # share of the size
LEAST_RADIUS = 0.09  # pixels for each squared side of a regular polygon
LENGTHS = (0.3, 0.8)  # of a line, as a share of the size
LINE_GAP = 2.8  # pixels of ground between lines, growing as strokes do where there is room
MOST_INK_SHIFT = 1.75  # the factor by which few lines may be given more ink each, and many less
UNEVENNESS = 0.3  # the most by which the gaps and lengths of one figure's lines differ, as a share
TURNS = (math.radians(30), math.radians(150))  # at a corner of an irregular polygon
LEAST_SIDE = 8.0  # pixels
LEAST_SIDE_SHARE = 0.45  # of the mean side
CLEARANCE = 4.5  # pixels of ground between a corner and any side but its own
SIDE_RATIO = 1.6  # longest side over shortest, from which a polygon is clearly irregular
TURN_SPREAD = math.radians(30)  # and the same for its sharpest turn less its flattest
DRAWS_A_VERTEX = 96


@kernel
def parallel_lines(draws: Floats, count: int, size: int, usual_count: float) -> tuple[Floats, float]:
    """Lay out parallel lines, and return both ends of each and the stroke width.

    Together they have about the ink of `usual_count` lines, so the amount of ink does not give the count away.
    """
    thinnest, thickest = _stroke(0.0, size), _stroke(1.0, size)
    room = size - 2 * MARGIN - thickest
    most_pitch = 0.8 * room / (count - 1)
    gap = min(LINE_GAP * thinnest / STROKES[0], most_pitch / 2)
    thickest = min(1.2 * thickest, most_pitch - gap)
    thinnest = min(thinnest, 0.8 * thickest)
    shortest, longest = LENGTHS[0] * size, LENGTHS[1] * size
    shift = min(MOST_INK_SHIFT, max(1 / MOST_INK_SHIFT, usual_count / count))
    ink = shift * _between(shortest, longest, draws[0]) * _between(thinnest, thickest, draws[1])
    least, most = min(longest, max(shortest, ink / thickest)), max(shortest, min(longest, ink / thinnest))
    length = _between(least, most, draws[2])
    stroke = min(thickest, max(thinnest, ink / length))
    tightest = stroke + gap
    length = min(length, math.sqrt(room**2 - (tightest * (count - 1)) ** 2))
    widest = max(tightest, min(0.5 * length, math.sqrt(room**2 - length**2) / (count - 1)))
    pitch = _between(tightest, widest, draws[3])
    unevenness = UNEVENNESS * max(0.0, 2 * draws[4] - 1)  # half of the figures are even
    ends, across = np.empty((2 * count, 2)), 0.0
    for line in range(count):
        half = length / 2 * (1 - unevenness * draws[8 + 2 * line])
        ends[2 * line, 0], ends[2 * line + 1, 0] = -half, half
        ends[2 * line, 1] = ends[2 * line + 1, 1] = across
        across += max(tightest, pitch * (1 - unevenness * draws[9 + 2 * line]))
    return _placed(ends, stroke, size, draws[5:8])


@kernel
def regular_polygon(draws: Floats, count: int, size: int) -> tuple[Floats, float]:
    """Lay out a regular polygon, and return its corners and the stroke width."""
    stroke = _stroke(draws[0], size)
    largest = min(RADII[1] * size, (size - stroke) / 2 - MARGIN)
    radius = _between(max(RADII[0] * size, LEAST_RADIUS * count**2), largest, draws[1])
    corners = np.empty((count, 2))
    for corner in range(count):
        angle = 2 * math.pi * corner / count
        corners[corner, 0], corners[corner, 1] = radius * math.cos(angle), radius * math.sin(angle)
    return _placed(corners, stroke, size, draws[2:5])


@kernel
def irregular_polygon(draws: Floats, count: int, size: int) -> tuple[Floats, float]:
    """Lay out an irregular polygon, and return its corners and the stroke width.

    The corners go in order round a centre, so sides never cross. A corner that is hard to see is moved until none
    is. If the draws run out first, no corners are returned.
    """
    stroke = _stroke(draws[0], size)
    radius = _between((RADII[0] + RADII[1]) / 2 * size, (size - stroke) / 2 - MARGIN, draws[1])
    depth = min(_between(0.2, 0.75, draws[2]), 12 / count)  # shallow ones are convex; many deep notches make a star
    least_side = max(LEAST_SIDE, LEAST_SIDE_SHARE * 2 * radius * (1 - depth / 2) * math.sin(math.pi / count))
    corners, corner = np.empty((count, 2)), 0
    for step, at in enumerate(range(6, len(draws) - 2, 3)):
        corner = step if step < count else (corner + int(3 * draws[at]) - 1) % count
        angle = 2 * math.pi * (corner + 0.9 * draws[at + 1]) / count
        reach = radius * (1 - depth * draws[at + 2])
        corners[corner, 0], corners[corner, 1] = reach * math.cos(angle), reach * math.sin(angle)
        if step >= count - 1:
            corner = _hidden_corner(corners, corner, least_side, stroke + CLEARANCE)
            if corner < 0 and _is_irregular(corners):
                return _placed(corners, stroke, size, draws[3:6])
            corner = step % count if corner < 0 else corner
    return corners[:0], stroke


@subroutine
def _hidden_corner(corners: Floats, start: int, least_side: float, clearance: float) -> int:
    """A corner that is too flat, too sharp or too near a side, or -1."""
    count = len(corners)
    for offset in range(count):
        corner = (start - 2 + offset) % count
        side, turn = _side_and_turn(corners, corner)
        if side < least_side or not TURNS[0] <= abs(turn) <= TURNS[1]:
            return corner
    for corner in range(count):
        x, y = corners[corner, 0], corners[corner, 1]
        for offset in range(1, count - 1):
            a, b = (corner + offset) % count, (corner + offset + 1) % count
            dx, dy = corners[b, 0] - corners[a, 0], corners[b, 1] - corners[a, 1]
            px, py = x - corners[a, 0], y - corners[a, 1]
            share = min(1.0, max(0.0, (px * dx + py * dy) / (dx * dx + dy * dy)))
            if (px - share * dx) ** 2 + (py - share * dy) ** 2 < clearance**2:
                return corner
    return -1


@subroutine
def _is_irregular(corners: Floats) -> bool:
    """Its sides and angles differ plainly, it winds once, and it is no star: two convex corners stand side by side."""
    shortest, longest, turning, convex_pairs = math.inf, 0.0, 0.0, 0
    last = least = most = _side_and_turn(corners, len(corners) - 1)[1]
    for corner in range(len(corners)):
        side, turn = _side_and_turn(corners, corner)
        shortest, longest, turning = min(shortest, side), max(longest, side), turning + turn
        convex_pairs += turn > 0 and last > 0
        last, least, most = turn, min(least, turn), max(most, turn)
    is_uneven = longest >= SIDE_RATIO * shortest and most - least >= TURN_SPREAD
    return is_uneven and abs(turning - 2 * math.pi) < 1 and convex_pairs >= 2


@subroutine
def _side_and_turn(corners: Floats, corner: int) -> tuple[float, float]:
    after = (corner + 1) % len(corners)
    ax, ay = corners[corner, 0] - corners[corner - 1, 0], corners[corner, 1] - corners[corner - 1, 1]
    bx, by = corners[after, 0] - corners[corner, 0], corners[after, 1] - corners[corner, 1]
    return math.sqrt(bx * bx + by * by), math.atan2(ax * by - ay * bx, ax * bx + ay * by)


@subroutine
def _placed(points: Floats, stroke: float, size: int, draws: Floats) -> tuple[Floats, float]:
    """Turned by any angle, and moved to anywhere that it fits."""
    cosine, sine = math.cos(2 * math.pi * draws[0]), math.sin(2 * math.pi * draws[0])
    placed, edge = np.empty((len(points), 2)), MARGIN + stroke / 2
    for index in range(len(points)):
        x, y = points[index, 0], points[index, 1]
        placed[index, 0], placed[index, 1] = x * cosine - y * sine, x * sine + y * cosine
    for axis in range(2):
        low, high = math.inf, -math.inf
        for index in range(len(points)):
            low, high = min(low, placed[index, axis]), max(high, placed[index, axis])
        shift = _between(edge - low, size - edge - high, draws[1 + axis])
        for index in range(len(points)):
            placed[index, axis] = round((placed[index, axis] + shift) * GRID) / GRID
    return placed, round(stroke * GRID) / GRID


@subroutine
def _stroke(draw: float, size: int) -> float:
    return _between(STROKES[0], STROKES[1], draw) * math.sqrt(math.sqrt(size / 64))


@subroutine
def _between(low: float, high: float, draw: float) -> float:
    return low + (high - low) * draw
