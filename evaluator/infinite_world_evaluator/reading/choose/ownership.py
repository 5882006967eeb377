"""The ink that is a candidate's own: the edges along its path, with those of its stroke and its rims."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from ...support.arrays import Bytes, Flags, Floats, Ints, Points, as_pairs, quantile
from ...support.kernels import kernel
from .. import tolerances as limits
from ..separate.edges import Edges, Picture, grown, sample, typical
from .candidates import Candidate

_locate = kernel("locate_on_path", *[np.complex128] * 3, np.float64, np.float64, np.int64, np.float64)


class Own(NamedTuple):
    """The part of a picture that a candidate draws."""

    flags: Flags  # for every edge pixel, with those of a sketch's overshoots
    share: float  # of the picture's edges, without those
    offsets: Floats  # of every edge pixel from the path, negative inside an outline or a line
    nearest: Ints  # the piece of the path that each is nearest to
    inner: float  # the offsets between which the stroke lies
    outer: float
    inside: Bytes  # a mask of what the path encloses
    fill: Floats | None  # the inside's colour in RGB, unless the background shows there
    strength: float  # of its edges
    chroma: float
    support: float  # the share of its path along which the picture has a bold edge
    is_one_ink: bool  # its edges are about as colourful along all its sides or lines

    def has_the_hue_of(self, edges: Edges) -> bool:
        """Say whether there are edges, and they are as colourful as its own."""
        return len(edges.points) > 0 and abs(quantile(edges.chroma, 0.5) - self.chroma) < limits.SAME_PEN

    def has_the_pen_of(self, edges: Edges) -> bool:
        """Say whether there are edges, and they are as colourful and as bold as its own."""
        is_alike = self.has_the_hue_of(edges)
        return is_alike and abs(math.log(quantile(edges.strength, 0.6) / self.strength)) < limits.SAME_PEN


def find_own(candidate: Candidate, picture: Picture) -> Own | None:
    """Return a candidate's own ink, or None if the picture does not show the candidate."""
    edges, pieces = picture.edges, candidate.ends - candidate.starts
    half = float(candidate.widths[0]) / 2 if candidate.rings else 0.0
    inside = filled(picture, candidate.rings)
    (offsets, along), nearest = np.empty((2, len(edges.points))), np.zeros(len(edges.points), np.int64)
    _locate(edges.points, candidate.starts, candidate.ends, candidate.widths / 2 - half, offsets, nearest, along)
    offsets = np.where(sample(inside, edges.points), -offsets, offsets)
    is_aligned = np.abs((edges.normal * (pieces.conj() / (np.abs(pieces) + 1e-9))[nearest]).real) < 1.5 * limits.ALIGNED
    on_path = (np.abs(offsets) <= half + limits.EDGE_SLACK) & (is_aligned | (candidate.drawn < 1))
    if np.count_nonzero(on_path) < limits.FEWEST_EDGES:
        return None
    drawn = edges.where(on_path)
    support = _support(candidate, picture, along[on_path], drawn.strength)
    if support < limits.LEAST_SUPPORT:
        return None
    strength, inner, outer = quantile(drawn.strength, 0.6), -math.inf, 0.0
    if candidate.rings:
        inner, outer = _stroke_bounds(offsets[is_aligned & (edges.strength > strength / 5)], half, candidate)
    slack = limits.EDGE_SLACK + 0.5
    flags = ((inner - slack <= offsets) | candidate.is_a_solid) & (offsets <= outer + slack)
    share = float(picture.weights[flags].sum())
    if share < limits.LEAST_SHARE:
        return None
    if candidate.overshoots and not candidate.verdict.is_ruled:
        whole = flags | (sample(grown(filled(picture, candidate.overshoots), 2), edges.points) > 0)
        flags = whole if picture.weights[whole].sum() < (1 + limits.MOST_OVERSHOOT) * share else flags
    counts = np.bincount(nearest[on_path])
    is_long = counts > counts.max() / 5
    is_one_ink = np.ptp(np.bincount(nearest[on_path], drawn.chroma)[is_long] / counts[is_long]) < 1.5 * limits.SAME_PEN
    if not candidate.rings:  # a shadow's edges take the colour of the line beside it, but its middle does not
        tints = np.linalg.norm(picture.colors_at(np.linspace(candidate.starts, candidate.ends, 16))[..., 1:], axis=2)
        is_one_ink &= np.ptp(tints.max(axis=0)) < limits.LEAST_SUPPORT * strength
    fill, chroma = _fill(candidate, picture, inside, inner, outer), quantile(drawn.chroma, 0.5)
    return Own(flags, share, offsets, nearest, inner, outer, inside, fill, strength, chroma, support, bool(is_one_ink))


def filled(picture: Picture, rings: Iterable[Points]) -> Bytes:
    """Return a mask of what some closed paths enclose."""
    mask = np.zeros_like(picture.gradient)
    cv2.fillPoly(mask, [_fixed_point(ring) for ring in rings], 1, shift=4)
    return mask


def stroked(picture: Picture, candidate: Candidate, widths: Floats | float) -> Bytes:
    """Return a mask of a candidate's path, drawn with the given widths."""
    mask, starts, ends = np.zeros_like(picture.gradient), _fixed_point(candidate.starts), _fixed_point(candidate.ends)
    for start, end, width in zip(starts.tolist(), ends.tolist(), np.broadcast_to(widths, len(ends)), strict=True):
        cv2.line(mask, start, end, 1, max(1, round(width)), shift=4)
    return mask


def _fixed_point(points: Points) -> Ints:
    return np.asarray((16 * as_pairs(points) - 8).round(), np.int32)


def _stroke_bounds(offsets: Floats, half: float, candidate: Candidate) -> tuple[float, float]:
    """Widen an outline's stroke to the contours that run all round beside it: its other edge, and any rims."""
    size, length = candidate.size, float(np.abs(candidate.ends - candidate.starts).sum())
    reach = int(limits.THICKEST * size) + 3
    counts = np.bincount((offsets[np.abs(offsets) < reach] + reach + 0.5).astype(int), minlength=2 * reach + 1)
    places = np.arange(-reach, reach + 1)
    is_peak = np.convolve(counts, np.ones(3), "same") >= 0.6 * (length + 6 * np.minimum(places, 0))
    is_peak[1:-1] &= counts[1:-1] >= np.maximum(counts[2:], counts[:-2])
    inner, outer = -half, half
    for place in sorted(places[is_peak].tolist(), key=abs):
        if max(inner - place, place - outer) <= (reach if outer - inner < 1.5 else limits.PEN * size + 1):
            inner, outer = min(inner, place), max(outer, place)
    return inner, outer


def _along(candidate: Candidate, step: float) -> tuple[Points, Ints]:
    """Return evenly spaced places on a path, and the piece that each lies on."""
    travelled = np.concatenate([[0], np.cumsum(np.abs(candidate.ends - candidate.starts))])
    middles = np.minimum(np.arange(step / 2, travelled[-1] + step / 2, step), travelled[-1] - 1e-6)
    piece = np.searchsorted(travelled, middles, "right") - 1
    share = (middles - travelled[piece]) / np.diff(travelled)[piece]
    return candidate.starts[piece] * (1 - share) + candidate.ends[piece] * share, piece


def clearance(places: Points, picture: Picture) -> Floats:
    """Return how far some places are from the picture's border."""
    height, width = picture.gradient.shape
    return np.asarray(np.minimum.reduce([places.real, places.imag, width - places.real, height - places.imag]))


def _fill(candidate: Candidate, picture: Picture, inside: Bytes, inner: float, outer: float) -> Floats | None:
    """Return the inside's colour, if the colour changes from one side of the stroke to the other."""
    if not candidate.rings:
        return None
    step, pieces = 1 + len(inside) // 100, candidate.ends - candidate.starts
    depth = cv2.distanceTransform(np.pad(inside[::step, ::step], 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    colors = picture.rgb[::step, ::step][step * depth > 2 + step - inner]
    places, piece = _along(candidate, 4)
    outward = -1j * pieces[piece] / np.abs(pieces[piece]) * np.sign((candidate.starts.conj() * pieces).imag.sum())
    within, beyond = (places + offset * outward for offset in (inner - 3.5, outer + 3.5))
    change = (sample(picture.rgb, within).astype(int) - sample(picture.rgb, beyond))[clearance(beyond, picture) > 0]
    is_filled = not len(change) or np.abs(typical(change)).max() > 2 * limits.LEAST_CONTRAST
    return typical(colors) if len(colors) and is_filled else None


def _support(candidate: Candidate, picture: Picture, along: Floats, strengths: Floats) -> float:
    """Cut the path into short stretches, and average how bold an edge each has. The image's border counts as one."""
    places, piece = _along(candidate, 4)
    boldest = np.zeros(len(places))
    np.maximum.at(boldest, np.minimum((along / 4).astype(int), len(places) - 1), strengths)
    boldest[clearance(places, picture) < candidate.widths[piece] / 2 + limits.EDGE_SLACK] = (
        0.8 * limits.BOLD * picture.strong
    )
    return min(1.0, float(np.minimum(1, boldest / (limits.BOLD * picture.strong)).mean()) / candidate.drawn)
