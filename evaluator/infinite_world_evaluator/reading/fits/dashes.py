"""Dashes and dots, linked into the lines or the outline that they stand for.

Ends are joined in order of their distance, which counts for more where the join would bend a dash. This is the
Gestalt rule of proximity and good continuation.
"""

import cmath
import math
from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial import KDTree

from ...support.arrays import Floats, Points
from .. import tolerances as limits
from ..trace.marks import Contour


class Dash(NamedTuple):
    """A short piece of a stroke. Its path has its two ends, with a corner between them if it is bent."""

    path: Points
    width: float

    @property
    def length(self) -> float:
        """The length of its path, which is 0 for a dot."""
        first, *others = self.path.tolist()
        return float(abs(others[0] - first) + abs(others[-1] - others[0]))


def as_dash(mark: Contour) -> Dash | None:
    """Return a mark's centre line, if it is a dot, a straight stroke or a stroke with one bend."""
    points = mark.points @ np.array([1, 1j])
    half = mark.length / 4
    width = half - math.sqrt(max(0.0, half * half - mark.area))  # that of an oblong with this area and perimeter
    centre = points.mean()
    axis = np.sqrt(np.square(points - centre).sum() + 1e-9)
    local = (points - centre) / (axis / abs(axis))
    length, breadth = float(np.ptp(local.real)), float(np.ptp(local.imag))
    if mark.area >= 0.62 * length * breadth or breadth <= 2.5:
        reach = (length - breadth) / 2 if length > 1.3 * breadth + 0.5 else 0.0
        return Dash(centre + reach * axis / abs(axis) * np.array([-1, 1]), mark.area / length if reach else breadth)
    first = points[np.abs(points - centre).argmax()]
    second = points[np.abs(points - first).argmax()]
    third = points[(np.abs(points - first) + np.abs(points - second)).argmax()]
    tips = np.array([points[np.abs(points - tip) <= 1.2 * width].mean() for tip in (first, second, third)])
    # The bend lies opposite the one side of their triangle that has no ink along it.
    hollow = np.abs(points[:, None] - (np.roll(tips, 1) + np.roll(tips, -1)) / 2).min(axis=0)
    dash = Dash(np.roll(tips, 1 - int(np.argmax(hollow))), width)
    return dash if mark.length <= 2.3 * dash.length + 5 * width else None


def link(dashes: list[Dash], bend: float) -> list[tuple[list[Dash], bool]]:
    """Return chains of dashes, each in order and with whether it closes. A join may bend by `bend` radians."""
    ends = np.array([[dash.path[0], dash.path[-1]] for dash in dashes]).ravel()
    heading = ends - np.array([[dash.path[1], dash.path[-2]] for dash in dashes]).ravel()
    width, length = np.repeat([[dash.width, dash.length] for dash in dashes], 2, axis=0).T
    pairs = KDTree(ends.view(float).reshape(-1, 2)).query(ends.view(float).reshape(-1, 2), min(len(ends), 12))[1]
    own = np.arange(len(ends))[:, None]
    first, second = np.divmod(np.unique(np.minimum(own, pairs) * len(ends) + np.maximum(own, pairs)), len(ends))
    step, widest = ends[second] - ends[first], np.maximum(width[first], width[second])
    is_near = np.abs(step) <= limits.DASH_GAP * (np.maximum(length[first], length[second]) + 2.5 * widest)
    is_near &= (widest <= 2 * np.minimum(width[first], width[second]) + 1) & (first // 2 != second // 2)
    headings, slacks = heading.tolist(), (width / 4 + 0.7).tolist()

    def turn(end: int, towards: complex) -> float:
        """Return how far a join turns from an end's heading, beyond what the pen's width leaves uncertain."""
        if not headings[end]:
            return 0.0
        slack = slacks[end] / max(1.0, min(abs(headings[end]), abs(towards)))
        return max(0.0, abs(cmath.phase(towards / headings[end])) - slack)

    joins = list(zip(first[is_near].tolist(), second[is_near].tolist(), step[is_near].tolist(), strict=True))
    joins.sort(key=lambda it: abs(it[2]) * (1 + (turn(it[0], it[2]) + turn(it[1], -it[2])) / 2))
    partner: dict[int, int] = {}
    for a, b, across in joins:
        is_free = a not in partner and b not in partner and partner.get(a ^ 1) != b ^ 1
        if is_free and turn(a, across) + turn(b, -across) <= bend:
            partner[a], partner[b] = b, a
            for end, towards in ((a ^ 1, -across), (b ^ 1, across)):
                headings[end] = headings[end] or towards  # a dot takes its direction from its first join
    return _chains(dashes, partner)


def _chains(dashes: list[Dash], partner: dict[int, int]) -> list[tuple[list[Dash], bool]]:
    chains, used = [], set()
    for start in sorted(range(2 * len(dashes)), key=lambda end: end in partner):
        chain, end = [], start
        while end >= 0 and end // 2 not in used:
            used.add(end // 2)
            dash = dashes[end // 2]
            chain.append(dash._replace(path=dash.path[::-1]) if end % 2 else dash)
            end = partner.get(end ^ 1, -1)
        if chain:
            chains.append((chain, end == start))
    return chains


def close_up(chains: list[list[Dash]]) -> list[Dash] | None:
    """Join open chains into one outline, as is needed at a sharp tip and at the seam of the pattern.

    They are put end to end, and the tour is shortened by 2-opt moves. Return None if a long gap remains.
    """
    tour = [dash for chain in chains for dash in chain]
    for _ in range(4 * len(chains)):
        tails = np.array([dash.path[-1] for dash in tour])
        heads = np.roll([dash.path[0] for dash in tour], -1)
        gaps = np.abs(heads - tails)
        savings = gaps[:, None] + gaps - np.abs(tails[:, None] - tails) - np.abs(heads[:, None] - heads)
        first, last = np.unravel_index(np.triu(savings, 1).argmax(), savings.shape)
        if first == last or savings[first, last] < 1:
            return tour if gaps.max() <= limits.SEAM * np.median(gaps) else None
        tour[first + 1 : last + 1] = [dash._replace(path=dash.path[::-1]) for dash in tour[last:first:-1]]
    return None


def breadth_of(chain: list[Dash]) -> float:
    """Return the shorter side of the smallest rectangle round a chain."""
    points = np.concatenate([dash.path for dash in chain]).astype(np.complex64)
    return float(min(cv2.minAreaRect(points.view(np.float32).reshape(-1, 2))[1]))


def as_curve(chain: list[Dash]) -> Floats:
    """Return a closed chain as a curve of x, y, and 1 where it is drawn, with a positive area."""
    pieces = []
    for dash, following in zip(chain, chain[1:] + chain[:1], strict=True):
        path = np.append(dash.path, following.path[0])
        for index in range(len(path) - 1):
            points = np.linspace(path[index], path[index + 1], int(abs(path[index + 1] - path[index])) + 1, False)
            is_drawn = index < len(path) - 2 or min(dash.length, following.length) < dash.width
            pieces.append(np.column_stack([points.real, points.imag, np.full(len(points), is_drawn)]))
    curve = np.concatenate(pieces)
    is_reversed = cv2.contourArea(curve[:, :2].astype(np.float32), oriented=True) < 0
    return np.ascontiguousarray(curve[::-1]) if is_reversed else curve
