"""What a candidate claims of the picture: the edges along its path, with those of its stroke and its rims."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ...support.jit import Bytes, Flags, Floats, Ints, Points, kernel
from .. import tolerances as limits
from ..pixels.edges import Edges, Picture, grown, sample
from .candidates import Candidate


class Claim(NamedTuple):
    """The part of a picture that is a candidate's own."""

    offsets: Floats  # of every edge pixel from the path, negative inside an outline or a line
    is_own: Flags  # for every edge pixel
    inner: float  # the offsets between which the stroke lies
    outer: float
    stroke: Bytes  # a mask of the stroke
    interior: Bytes  # a mask of what an outline encloses, without the stroke
    fill: Floats | None  # the interior's colour in RGB, unless the background shows there
    share: float  # of the strength of all the picture's edges, above that of its texture
    strength: float  # of its edges
    chroma: float
    support: float  # the share of its path along which the picture has a bold edge
    is_one_ink: bool  # its edges are about as colourful along all its sides or lines

    def has_the_hue_of(self, edges: Edges) -> bool:
        """Say whether there are edges, and they are as colourful as its own."""
        return len(edges.rows) > 0 and abs(float(np.median(edges.chroma)) - self.chroma) < limits.SAME_PEN

    def has_the_pen_of(self, edges: Edges) -> bool:
        """Say whether there are edges, and they are as colourful and as bold as its own."""
        if not self.has_the_hue_of(edges):
            return False
        return abs(math.log(float(np.quantile(edges.strength, 0.6)) / self.strength)) < limits.SAME_PEN


def stake_claim(candidate: Candidate, picture: Picture) -> Claim | None:
    """Return a candidate's claim, or None if the picture has no edge along it."""
    edges, pieces = picture.edges, candidate.ends - candidate.starts
    half = 0.0 if not candidate.is_closed else float(candidate.widths[0]) / 2
    inside = _drawn_mask(picture, candidate, None) if candidate.is_closed else np.zeros_like(picture.rgb[:, :, 0])
    offsets, nearest, along = _locate(edges.points, candidate.starts, candidate.ends, candidate.widths / 2 - half)
    offsets = np.where(sample(inside, edges.points), -offsets, offsets)
    is_aligned = np.abs((edges.normal * (pieces / np.abs(pieces)).conj()[nearest]).real) < 0.45
    on_path = np.abs(offsets) <= half + limits.EDGE_SLACK
    on_path &= is_aligned | (candidate.drawn < 1)
    if on_path.sum() < limits.FEWEST_EDGES:
        return None
    strength = float(np.quantile(edges.strength[on_path], 0.6))
    length = float(np.abs(pieces).sum())
    parallel = offsets[is_aligned & (edges.strength > strength / 5)]
    inner, outer = _stroke_bounds(parallel, half, length, candidate) if candidate.is_closed else (-math.inf, 0.0)
    slack = limits.EDGE_SLACK + 0.5
    is_own = (inner - slack <= offsets) & (offsets <= outer + slack)
    share = picture.share_of(is_own)
    if candidate.overshoots:
        ink = np.zeros_like(inside)
        cv2.fillPoly(ink, [_fixed_point(contour) for contour in candidate.overshoots], 1, shift=4)
        is_own |= sample(grown(ink, 2), edges.points) > 0
    support = _support(candidate, picture, along[on_path], edges.strength[on_path])
    if share < limits.LEAST_SHARE or support < limits.LEAST_SUPPORT:
        return None
    if _has_an_undrawn_side(candidate, picture, edges.where(on_path), half):
        return None
    stroke, interior = _regions(picture, candidate, inside, inner, outer)
    chroma = float(np.median(edges.chroma[on_path]))
    return Claim(
        offsets,
        is_own,
        inner,
        outer,
        stroke,
        interior,
        _fill(candidate, picture, interior, inner, outer),
        share,
        strength,
        chroma,
        support,
        _is_one_ink(edges.where(on_path), nearest[on_path]),
    )


def _is_one_ink(drawn: Edges, pieces: Ints) -> bool:
    """Say whether the edges have a like share of chroma along all the longer pieces of a path."""
    counts = np.bincount(pieces)
    is_long = counts > counts.max() / 5
    return bool(np.ptp(np.bincount(pieces, drawn.chroma)[is_long] / counts[is_long]) < 1.5 * limits.SAME_PEN)


def _has_an_undrawn_side(candidate: Candidate, picture: Picture, drawn: Edges, half: float) -> bool:
    """Say whether much of some side of a solid polygon is far from any edge, and from the picture's border."""
    if not candidate.is_closed or candidate.verdict.vertices is None or candidate.drawn < 1:
        return False
    places = np.linspace(candidate.corners, np.roll(candidate.corners, 1), 14)[2:-2]
    reach = half + limits.EDGE_SLACK + limits.RIM * candidate.size
    is_near = (sample(picture.raster(drawn, int(reach)), places) > 0) | (abs(_clearance(places, picture)) < reach)
    return bool(is_near.mean(axis=0).min() < limits.LEAST_SUPPORT)


def _clearance(places: Points, picture: Picture) -> Floats:
    height, width = picture.gradient.shape
    return np.asarray(np.minimum.reduce([places.real, places.imag, width - places.real, height - places.imag]))


def _stroke_bounds(offsets: Floats, half: float, length: float, candidate: Candidate) -> tuple[float, float]:
    """Widen an outline's stroke to the contours that run all round beside it: its other edge, and any rims."""
    reach = int(limits.THICKEST * candidate.size) + 3
    counts = np.bincount((offsets[np.abs(offsets) < reach] + reach + 0.5).astype(int), minlength=2 * reach + 1)
    near = np.convolve(counts, np.ones(3), "same")
    places = np.arange(-reach, reach + 1)
    is_peak = (near >= 0.55 * (length + 6 * np.minimum(places, 0))) & (
        counts >= np.maximum(np.roll(counts, 1), np.roll(counts, -1))
    )
    contours = sorted(places[is_peak].tolist(), key=abs)
    inner, outer = -half, half
    for place in contours:
        gap = max(inner - place, place - outer)
        if gap <= (reach if outer - inner < 1.5 else limits.RIM * candidate.size + 1):
            inner, outer = min(inner, place), max(outer, place)
    return inner, outer


def _regions(picture: Picture, candidate: Candidate, inside: Bytes, inner: float, outer: float) -> tuple[Bytes, Bytes]:
    if not candidate.is_closed:
        return _drawn_mask(picture, candidate, candidate.widths), inside
    path = 1 - _drawn_mask(picture, candidate, np.zeros(len(candidate.starts)))
    offsets = cv2.distanceTransform(path, cv2.DIST_L2, 3) * (1 - 2 * inside.astype(np.float32))
    return ((inner - 1 <= offsets) & (offsets <= outer + 1)).view(np.uint8), (offsets < inner - 2).view(np.uint8)


def _fill(candidate: Candidate, picture: Picture, interior: Bytes, inner: float, outer: float) -> Floats | None:
    """Return the interior's colour, if the colour changes from one side of the stroke to the other."""
    step = 1 + len(interior) // 100
    colors = picture.rgb[::step, ::step][interior[::step, ::step] > 0]
    if not len(colors):
        return None
    pieces = candidate.ends - candidate.starts
    outward = -1j * pieces / np.abs(pieces) * np.sign((candidate.starts.conj() * pieces).imag.sum())
    places = candidate.starts + np.linspace(0.1, 0.9, 5)[:, None] * pieces
    inside, outside = (places + offset * outward for offset in (inner - 3.5, outer + 3.5))
    height, width = interior.shape
    is_seen = (outside.real > 0) & (outside.real < width) & (outside.imag > 0) & (outside.imag < height)
    change = (sample(picture.rgb, inside).astype(float) - sample(picture.rgb, outside))[is_seen]
    weights = np.broadcast_to(np.abs(pieces), places.shape)[is_seen]
    typical = np.median(np.repeat(change, np.ceil(weights / 4).astype(int), axis=0), axis=0) if is_seen.any() else 255
    return np.asarray(np.median(colors, axis=0)) if np.abs(typical).max() > 2 * limits.LEAST_CONTRAST else None


def _support(candidate: Candidate, picture: Picture, along: Floats, strengths: Floats) -> float:
    """Cut the path into short stretches, and average how bold an edge each has. The image's border counts as one."""
    travelled = np.concatenate([[0], np.cumsum(np.abs(candidate.ends - candidate.starts))])
    middles = np.arange(2, travelled[-1] + 2, 4).clip(max=travelled[-1] - 1e-6)
    boldest = np.zeros(len(middles))
    np.maximum.at(boldest, (along / 4).astype(int).clip(max=len(middles) - 1), strengths)
    piece = np.searchsorted(travelled, middles, "right") - 1
    share = (middles - travelled[piece]) / np.diff(travelled)[piece]
    places = candidate.starts[piece] * (1 - share) + candidate.ends[piece] * share
    boldest[_clearance(places, picture) < candidate.widths[piece] / 2 + limits.EDGE_SLACK] = picture.strong
    return min(1.0, float(np.minimum(1, boldest / (limits.BOLD * picture.strong)).mean()) / candidate.drawn)


def _drawn_mask(picture: Picture, candidate: Candidate, widths: Floats | None) -> Bytes:
    """Return a mask of the path drawn with the given widths, or filled if there are none."""
    mask = np.zeros(picture.gradient.shape, np.uint8)
    starts, ends = _fixed_point(candidate.starts), _fixed_point(candidate.ends)
    if widths is None:
        cv2.fillPoly(mask, [starts], 1, shift=4)
    else:
        for start, end, width in zip(starts.tolist(), ends.tolist(), widths, strict=True):
            cv2.line(mask, start, end, 1, max(1, round(width)), shift=4)
    return mask


def _fixed_point(points: Points) -> Ints:
    return np.asarray((16 * np.column_stack([points.real - 0.5, points.imag - 0.5])).round(), np.int32)


@kernel
def _locate(points: Points, starts: Points, ends: Points, halves: Floats) -> tuple[Floats, Ints, Floats]:
    """Return each point's distance from the nearest piece's stroke, that piece, and how far along the path it is."""
    offsets, nearest, along = np.empty(len(points)), np.zeros(len(points), np.int64), np.empty(len(points))
    travelled = 0.0
    for piece in range(len(starts)):
        dx, dy = ends[piece].real - starts[piece].real, ends[piece].imag - starts[piece].imag
        length = math.sqrt(dx * dx + dy * dy) + 1e-9
        for index in range(len(points)):
            x, y = points[index].real - starts[piece].real, points[index].imag - starts[piece].imag
            share = min(1.0, max(0.0, (x * dx + y * dy) / (length * length)))
            offset = math.sqrt((x - share * dx) ** 2 + (y - share * dy) ** 2) - halves[piece]
            if piece == 0 or offset < offsets[index]:
                offsets[index], nearest[index], along[index] = offset, piece, travelled + share * length
        travelled += length
    return offsets, nearest, along
