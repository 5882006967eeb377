"""The strokes of a line drawing, solid or dashed, and how well they bear out a straight edge."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from ...support.arrays import Bytes, Floats, Ints, Points, quantile
from .. import tolerances as limits
from ..fits.skeleton import pixels_of, thin
from .bodies import Body

_SAMPLES = 64  # along an edge


class Wires(NamedTuple):
    """A line drawing is reduced to the points of its skeleton.

    Attributes:
        points: The skeleton's pixels.
        weights: For each, 1 on a bold stroke, and less on a faint one, as on a grid that shows through a face.
        tangents: The stroke's direction at each, squared so that opposite directions agree. It is 0 where there is
            none, as at a dot or a junction.
        distances: For every pixel, the distance to the nearest ink.
        nearness: For every pixel, 1 on the skeleton, and fading to 0 within a few pixels of it.
        is_bridged: For every pixel, whether it is on or beside the line that joins a row of dots.
        tangent_map: The tangents for every pixel.
        stroke: The pen's width.
    """

    points: Points
    weights: Floats
    tangents: Points
    distances: NDArray[np.float32]
    nearness: Floats
    is_bridged: NDArray[np.bool_]
    tangent_map: NDArray[np.complex64]
    stroke: float

    @property
    def reach(self) -> float:
        """The distance from an edge within which the skeleton may be its own."""
        return self.stroke + limits.WIRE_SLACK


def trace_wires(body: Body) -> Wires:
    """Thin a body's strokes, and find their directions."""
    mask = (body.strokes > 0).view(np.uint8)
    stroke = max(2.0, 4 * cv2.mean(cv2.distanceTransform(mask, cv2.DIST_L2, 3), mask)[0] - 2)
    joined = _with_dots_joined(mask)
    smooth = cv2.GaussianBlur(joined.astype(np.float32), (0, 0), max(1.0, stroke / 3))
    dx, dy = cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)
    real, imaginary, energy = (
        cv2.GaussianBlur(part, (0, 0), 1 + stroke / 2) for part in (dy * dy - dx * dx, -2 * dx * dy, dx * dx + dy * dy)
    )
    length = np.hypot(real, imaginary)
    tangents = ((real + 1j * imaginary) * ((length > limits.COHERENCE * energy) / (length + 1e-9))).astype(np.complex64)
    columns, rows = pixels_of(skeleton := thin(joined)).T
    nearness = (1.5 - cv2.distanceTransform(1 - skeleton, cv2.DIST_L2, 3) / (2 * limits.WIRE_SLACK)).clip(0, 1)
    distances = np.asarray(cv2.distanceTransform(1 - mask, cv2.DIST_L2, 3), np.float32)
    points, is_bridged = columns + 1j * rows, cv2.dilate(joined - mask, np.ones((3, 3), np.uint8)) > 0
    strengths, is_inner = body.strokes[rows, columns], body.depths[rows, columns] > limits.PEN * limits.WIRE_SIZE
    weights = np.minimum(1, strengths / max(1, 0.6 * quantile(strengths[is_inner], 0.85))) ** 2
    directions = tangents[rows, columns].astype(complex)
    return Wires(points, weights, directions, distances, nearness, is_bridged, tangents, stroke)


def _with_dots_joined(mask: Bytes) -> Bytes:
    """Draw a line through each dot that lies midway between two near ones, since a dot has no direction of its own."""
    _, _, boxes, centres = cv2.connectedComponentsWithStats(mask)
    is_dot = boxes[:, 2:4].max(axis=1) < limits.SAME_CORNER * limits.WIRE_SIZE - 2
    dots, joined = centres[is_dot] @ (1, 1j), mask.copy()
    for dot, pen in zip(dots, boxes[is_dot, 2:4].min(axis=1).tolist(), strict=True):
        steps = (dots - dot)[np.argsort(np.abs(dots - dot), kind="stable")[1:5]]
        steps = steps[np.abs(steps) < limits.WIRE_GAP * limits.WIRE_SIZE]
        pairs = np.argwhere(np.abs(steps[:, None] + steps) < limits.EVEN_DOTS * np.abs(steps))
        if len(pairs):
            start, end = ((round(16 * it.real), round(16 * it.imag)) for it in dot + steps[pairs[0]])
            cv2.line(joined, start, end, 1, max(1, pen - 1), shift=4)
    return joined


def support(wires: Wires, starts: Points, ends: Points | complex) -> Floats:
    """Return the share of each segment along which the skeleton runs. The arrays are broadcast."""
    spans = (ends - starts)[..., None]
    at = _pixels_at(wires, starts[..., None] + spans * np.linspace(0.1, 0.9, 13))
    return np.asarray(
        (wires.nearness[at] * agrees(wires.tangent_map[at], spans / (np.abs(spans) + 1e-9))).mean(axis=-1)
    )


def inked_shares(wires: Wires, segments: Points) -> NDArray[np.float64]:
    """Return the share of each segment that has ink along it, or 0 if that is no solid or dashed line."""
    starts, ends = segments.T
    samples = starts[:, None] + (ends - starts)[:, None] * np.linspace(0, 1, _SAMPLES)
    at = _pixels_at(wires, samples)
    lengths = np.abs(ends - starts) + 1e-9
    is_inked = wires.distances[at] <= 1
    units = ((ends - starts) / lengths)[:, None]
    is_along = (is_inked | wires.is_bridged[at]) & agrees(wires.tangent_map[at], units)
    steps = np.arange(_SAMPLES)
    gaps = (steps - np.maximum.accumulate(np.where(is_inked, steps, -1), axis=1)).max(axis=1) / _SAMPLES
    is_line = (is_along.mean(axis=1) >= limits.DASHED_SHARE) & (gaps * lengths <= limits.WIRE_GAP * limits.WIRE_SIZE)
    return np.asarray(is_inked.mean(axis=1) * is_line)


def offsets_from(points: Points, starts: Points, ends: Points) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return for each segment and point their distance, and the share of the segment at which they are nearest."""
    spans = (ends - starts)[:, None] + 1e-9
    local = (points - starts[:, None]) / spans
    shares = local.real.clip(0, 1)
    return np.abs(local - shares) * np.abs(spans), shares


def depths_in(silhouette: Points, points: Points) -> NDArray[np.float64]:
    """Return each point's distance from the nearest side of a silhouette."""
    return np.asarray(offsets_from(points, silhouette, np.roll(silhouette, 1))[0].min(axis=0))


def _pixels_at(wires: Wires, points: Points) -> tuple[Ints, Ints]:
    height, width = wires.distances.shape
    return points.imag.round().astype(int).clip(0, height - 1), points.real.round().astype(int).clip(0, width - 1)


def agrees(tangents: NDArray[np.complexfloating], units: Points | complex) -> NDArray[np.bool_]:
    """Say where the strokes have no direction, or that of the unit vectors."""
    return np.asarray((tangents * np.conj(units) ** 2).real >= math.cos(2 * limits.WIRE_ANGLE) * np.abs(tangents))
