"""The straight edges of a line drawing, solid or dashed, and the corners at which they end.

Lines are found in the skeleton by a Hough transform, strongest first. A corner is where one ends on another. The
result is generous: it has every true corner and edge, and some false ones, among which `solids` chooses.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from ...support.jit import Bytes, Ints
from .. import tolerances as limits
from ..fits.skeleton import pixels_of, thin

Points = NDArray[np.complex128]  # x + iy
_ANGLES = 180
_SAMPLES = 64  # along an edge


class Drawing(NamedTuple):
    """A line drawing is reduced to the points of its skeleton.

    Attributes:
        points: The skeleton's pixels.
        tangents: The stroke's direction at each, squared so that opposite directions agree. It is 0 where there is
            none, as at a dot or a junction.
        distances: For every pixel, the distance to the nearest ink.
        is_bridged: For every pixel, whether it is on or beside the line that joins a row of dots.
        tangent_map: The tangents for every pixel.
        size: The longer side of the drawing.
        stroke: The pen's width.
    """

    points: Points
    tangents: Points
    distances: NDArray[np.float32]
    is_bridged: NDArray[np.bool_]
    tangent_map: NDArray[np.complex64]
    size: float
    stroke: float


def trace_drawing(mask: Bytes, size: float, stroke: float) -> Drawing:
    """Thin a mask of strokes that has an empty margin, and find the direction of its strokes."""
    joined = _with_dots_joined(mask, size)
    smooth = cv2.GaussianBlur(joined.astype(np.float32), (0, 0), max(1.0, stroke / 3))
    dx, dy = cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)
    real, imaginary, energy = (
        cv2.GaussianBlur(part, (0, 0), 1 + stroke / 2) for part in (dy * dy - dx * dx, -2 * dx * dy, dx * dx + dy * dy)
    )
    length = np.hypot(real, imaginary)
    tangents = ((real + 1j * imaginary) * ((length > limits.COHERENCE * energy) / (length + 1e-9))).astype(np.complex64)
    rows, columns = pixels_of(thin(joined)).T
    distances = np.asarray(cv2.distanceTransform(1 - mask, cv2.DIST_L2, 3), np.float32)
    points, is_bridged = columns + 1j * rows, cv2.dilate(joined - mask, np.ones((3, 3), np.uint8)) > 0
    return Drawing(points, tangents[rows, columns].astype(complex), distances, is_bridged, tangents, size, stroke)


def _with_dots_joined(mask: Bytes, size: float) -> Bytes:
    """Draw a line through each dot that lies midway between two near ones, since a dot has no direction of its own."""
    _, _, boxes, centres = cv2.connectedComponentsWithStats(mask)
    is_dot = boxes[:, 2:4].max(axis=1) < limits.CORNER_SPREAD * size + 1
    dots, joined = centres[is_dot] @ (1, 1j), mask.copy()
    for dot, pen in zip(dots, boxes[is_dot, 2:4].min(axis=1).tolist(), strict=True):
        steps = (dots - dot)[np.argsort(np.abs(dots - dot), kind="stable")[1:5]]
        steps = steps[np.abs(steps) < limits.WIRE_GAP * size]
        pairs = np.argwhere(np.abs(steps[:, None] + steps) < limits.EVEN_DOTS * np.abs(steps))
        if len(pairs):
            start, end = ((round(16 * it.real), round(16 * it.imag)) for it in dot + steps[pairs[0]])
            cv2.line(joined, start, end, 1, max(1, pen - 1), shift=4)
    return joined


def find_corners(drawing: Drawing) -> Points:
    """Return the places where straight lines end on each other, best supported first."""
    lines = _find_lines(drawing)
    if not 3 <= len(lines) <= limits.MOST_WIRES:
        return np.empty(0, complex)
    starts, spans = lines[:, 0], lines[:, 1] - lines[:, 0]
    lengths = np.abs(spans)
    units = spans / lengths
    sines = (units[:, None].conj() * units).imag
    is_angled = np.abs(sines) > math.sin(limits.LEAST_WIRE_TURN)
    along = ((starts - starts[:, None]).conj() * units).imag / np.where(is_angled, sines, 1)  # on the row's line
    beyond = np.maximum(-along, along - lengths[:, None])
    is_in_reach = is_angled & (beyond < limits.WIRE_REACH * drawing.size)
    is_at_end = beyond > -limits.CORNER_SPREAD * drawing.size - drawing.stroke
    first, second = np.nonzero(np.triu(is_in_reach & is_in_reach.T & (is_at_end | is_at_end.T)))
    places = starts[first] + along[first, second] * units[first]
    misses = np.abs(beyond[first, second]) + np.abs(beyond[second, first])
    weights = sines[first, second] ** 2 * np.minimum(lengths[first], lengths[second]) / (misses + 0.05 * drawing.size)
    # Where two edges are nearly in line, they are found as one, and only the third edge shows their corner.
    is_tee = ~(is_at_end & is_at_end.T)[first, second]
    overshoots = np.maximum(beyond[first, second], beyond[second, first])
    is_kept = ~is_tee | (overshoots < limits.WIRE_GAP * drawing.size / 2)
    is_kept &= drawing.distances[_pixels_at(drawing, places)] < limits.WIRE_GAP * drawing.size / 2
    places, weights = places[is_kept], weights[is_kept]
    is_near = np.abs(places[:, None] - places) < limits.CORNER_SPREAD * drawing.size
    corners: list[complex] = []
    while weights.any() and len(corners) < limits.MOST_WIRES:
        members = is_near[(is_near @ weights + weights * (weights > 0)).argmax()] * weights
        corners.append(members @ places / members.sum())
        weights = weights - members
    return np.array(corners)


def inked_shares(drawing: Drawing, segments: Points, slack: float) -> NDArray[np.float64]:
    """Return the share of each segment that has ink along it, or 0 if that is no solid or dashed line."""
    starts, ends = segments.T
    samples = starts[:, None] + (ends - starts)[:, None] * np.linspace(0, 1, _SAMPLES)
    at = _pixels_at(drawing, samples)
    lengths = np.abs(ends - starts) + 1e-9
    is_inked = drawing.distances[at] <= slack
    units = ((ends - starts) / lengths)[:, None]
    is_along = (is_inked | drawing.is_bridged[at]) & _agrees(drawing.tangent_map[at], units)
    steps = np.arange(_SAMPLES)
    gaps = (steps - np.maximum.accumulate(np.where(is_inked, steps, -1), axis=1)).max(axis=1) / _SAMPLES
    is_line = (is_along.mean(axis=1) >= limits.DASHED_SHARE) & (gaps * lengths <= limits.WIRE_GAP * drawing.size)
    return np.asarray(is_inked.mean(axis=1) * is_line)


def offsets_from(points: Points, starts: Points, ends: Points) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return for each segment and point their distance, and the share of the segment at which they are nearest."""
    spans = (ends - starts)[:, None]
    local = (points - starts[:, None]) / spans
    shares = local.real.clip(0, 1)
    return np.abs(local - shares) * np.abs(spans), shares


def _pixels_at(drawing: Drawing, points: Points) -> tuple[Ints, Ints]:
    height, width = drawing.distances.shape
    return points.imag.round().astype(int).clip(0, height - 1), points.real.round().astype(int).clip(0, width - 1)


def _agrees(tangents: NDArray[np.complexfloating], units: Points | complex) -> NDArray[np.bool_]:
    return np.asarray((tangents * np.conj(units) ** 2).real >= math.cos(2 * limits.WIRE_ANGLE) * np.abs(tangents))


def _find_lines(drawing: Drawing) -> Points:
    """Return both ends of each straight run of the skeleton."""
    points, width = drawing.points, limits.WIRE_SLACK
    units = np.exp(1j * np.pi * np.arange(_ANGLES) / _ANGLES)
    voters, angles = np.nonzero(_agrees(drawing.tangents[:, None], units))
    reach = int(np.abs(points).max() / width) + 2
    cells = angles * 2 * reach + ((points[voters] / units[angles]).imag / width).round().astype(int) + reach
    votes = np.bincount(cells, minlength=_ANGLES * 2 * reach)
    ballots = np.split(cells, voters.searchsorted(range(1, len(points))))
    is_free, lines = np.ones(len(points), bool), []
    for _ in range(3 * limits.MOST_WIRES):
        if votes[best := int(votes.argmax())] < limits.LEAST_WIRE_VOTES:
            break
        unit = complex(units[best // (2 * reach)])
        centre = 1j * unit * (best % (2 * reach) - reach) * width
        for _ in range(3):
            local = (points - centre) / unit
            own = np.flatnonzero(is_free & (np.abs(local.imag) <= width) & _agrees(drawing.tangents, unit))
            own = own[np.argsort(local.real[own], kind="stable")]
            breaks = np.flatnonzero(np.diff(local.real[own]) > limits.WIRE_GAP * drawing.size + drawing.stroke)
            own = max(np.split(own, breaks + 1), key=len)
            if len(own) < limits.LEAST_WIRE_VOTES:
                break
            centre = points[own].mean()
            unit = np.exp(0.5j * np.angle(((points[own] - centre) ** 2).sum()))
        else:
            along = ((points[own] - centre) / unit).real
            lines.append([centre + along.min() * unit, centre + along.max() * unit])
        is_free[own] = False
        np.subtract.at(votes, np.concatenate([cells[:0], *(ballots[at] for at in own)]), 1)
        votes[best] = 0
    return np.array(lines, complex).reshape(-1, 2)
