"""The figures that a layer suggests. Each uses some of the layer's marks, and leaves the rest to be paid for."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from ...support.arrays import Bytes, Floats, Points, as_pairs, as_points, quantile
from .. import tolerances as limits
from ..assembling import read_compound
from ..fits import dashes, lines, outlines
from ..fits.sketches import Loop
from ..fits.verdict import Verdict
from ..record import Reading
from ..separate.edges import Picture, is_upright, sample
from ..separate.layers import PEAK, Layer
from ..tolerances import Tolerances
from ..trace.ink import Ink, find_ink
from ..trace.marks import Contour, Marks, find_marks


class Candidate(NamedTuple):
    """A figure or an exception, as strokes that can be drawn. Everything is in the picture's coordinates."""

    verdict: Verdict
    starts: Points  # of the straight pieces of its strokes
    ends: Points
    widths: Floats  # of the stroke along each piece; 0 where it is the edge of a region
    rings: tuple[Points, ...] = ()  # the outlines that enclose its inside; lines have none
    drawn: float = 1.0  # the share of its strokes that has ink
    overshoots: tuple[Points, ...] = ()  # contours of further ink that the fit has already explained
    compound: Reading | None = None  # a group or a solid comes with its colour
    has_an_axis: bool = False  # one of its lines is upright, crosses most of the canvas, and outdoes the others

    @property
    def corners(self) -> Points:
        """Its vertices as x + iy, or none."""
        return as_points(np.zeros((0, 2)) if self.verdict.vertices is None else self.verdict.vertices)

    @property
    def is_a_solid(self) -> bool:
        """Whether it is a prism or a pyramid. Its path is then its silhouette, as its fit has explained the inside."""
        return self.compound is not None and len(self.rings) == 1

    @property
    def size(self) -> float:
        """The longer side of an outline's bounding box, or the length of the longest line."""
        if not self.rings:
            return float(np.abs(self.ends - self.starts).max())
        return float(max(np.ptp(self.starts.real), np.ptp(self.starts.imag)))


class Tracing(NamedTuple):
    """A layer's marks, and the map from the layer to the picture, which is z → zoom · z + shift."""

    marks: Marks
    ink: Ink
    zoom: complex = 1
    shift: complex = 0

    def placed(self, points: np.ndarray) -> Points:
        """Map (x, y) on the ink to the picture."""
        return self.zoom * as_points(self.ink.frame.to_image(np.ascontiguousarray(points[:, :2], float))) + self.shift


def propose(layer: Layer, picture: Picture, tolerances: Tolerances) -> Iterator[Iterable[Candidate]]:
    """Yield the candidates of one layer in batches, likeliest first. Each is fitted only when it is asked for."""
    if not (tracing := _trace(layer.levels, layer.floor)):
        return
    if compound := read_compound(picture.rgb, *tracing[:2], tolerances)[0]:
        # The core of a layer may lack a group's dimmer shapes, and its edges do not show which are filled.
        if (candidate := of_compound(compound)).is_a_solid or (layer.floor < PEAK / 2 and not layer.are_edges):
            yield [candidate]
    if layer.are_edges:
        yield _regions(tracing, tolerances, are_edges=True)
        return
    yield from single_figures(tracing, picture, tolerances)
    large = tracing.marks.larger_than(limits.SMALL * tracing.marks.size)
    is_a_loop = large.is_a_ring and len(large.outlines) == 1
    if not is_a_loop and (combed := _combed(layer, picture)):  # a slender loop is no pair of lines
        found = lines.find_lines(combed.marks.outlines, [], combed.ink.pixel_scale, tolerances)
        yield _line_sets(found, combed, picture, tolerances)


def single_figures(tracing: Tracing, picture: Picture, tolerances: Tolerances) -> list[Iterable[Candidate]]:
    """Return the polygons and the lines among some marks as two batches. That of the largest mark's kind is first."""
    closed = itertools.chain(_outlines(tracing, tolerances), _regions(tracing, tolerances))
    strokes = _dashed(tracing, picture, tolerances)
    is_closed = tracing.marks.outlines[0].is_plump or tracing.marks.holes
    return [closed, strokes] if is_closed else [strokes, closed]


def _trace(levels: Bytes, floor: float) -> Tracing | None:
    if levels.max() <= floor:
        return None
    ink = find_ink(levels, PEAK, floor)
    return Tracing(marks, ink) if (marks := find_marks(ink)) else None


def of_compound(reading: Reading, zoom: complex = 1, shift: complex = 0) -> Candidate:
    """Return the candidate of a group or a solid."""
    vertices = as_pairs(zoom * as_points(np.array(reading.vertices)) + shift)
    rings, width = [zoom * as_points(path) + shift for path in reading.paths()], 0.0
    if len(rings[0]) == 2:  # a solid is drawn as its silhouette
        hull = as_points(cv2.convexHull(vertices.astype(np.float32))[:, 0]).astype(complex)
        rings, width = [np.append(hull, hull[0])], abs(zoom) * reading.measurements["stroke"]
    starts, ends = np.concatenate([ring[:-1] for ring in rings]), np.concatenate([ring[1:] for ring in rings])
    verdict = Verdict(str(reading.figure), reading.count, vertices, {"ruled": 1.0})
    widths = np.full(len(starts), width)
    return Candidate(verdict, starts, ends, widths, tuple(rings), compound=reading)


def _closed(verdict: Verdict, tracing: Tracing, width: float) -> Candidate:
    assert verdict.path is not None
    path = tracing.placed(cv2.approxPolyDP(verdict.path[:, :2].astype(np.float32), 0.7, True)[:, 0])
    vertices = None if verdict.vertices is None else as_pairs(tracing.placed(verdict.vertices))
    widths = np.full(len(path), abs(tracing.zoom) * width)
    return Candidate(verdict._replace(vertices=vertices), path, np.roll(path, -1), widths, (path,))


def _outlines(tracing: Tracing, tolerances: Tolerances) -> Iterator[Candidate]:
    """Read all the ink as one outline, with its gaps and overshoots, and then the same without the small marks."""
    marks, ink = tracing.marks, tracing.ink
    large = marks.larger_than(limits.SMALL * marks.size)
    for kept in [large] + [marks] * (len(large.outlines) < len(marks.outlines)):
        if 2 * len(kept.outlines) <= limits.MOST_ENDS and len(kept.holes) <= limits.MOST_FACES:
            verdict = (
                outlines.read_strokes(kept, ink, tolerances)
                if kept.size >= limits.LEAST_SIZE * ink.pixel_scale
                else None
            )
            if verdict and verdict.path is not None and verdict.name not in ("open", "tangled"):
                if not outlines.runs_through_a_fill(verdict, kept):
                    found = _closed(verdict, tracing, kept.stroke)
                    contours = (tracing.placed(each.points) for each in kept.outlines + kept.holes)
                    yield found._replace(
                        overshoots=tuple(
                            it for it in contours if np.ptp(it.real) + np.ptp(it.imag) > limits.SMALL * found.size
                        )
                    )


def _regions(tracing: Tracing, tolerances: Tolerances, are_edges: bool = False) -> Iterator[Candidate]:
    """Fit the outer edge of each large mark, which nothing inside can spoil, and each large hole, likewise."""
    marks, pixel = tracing.marks, tracing.ink.pixel_scale
    for contour in marks.outlines[:3] + marks.holes[:2]:
        is_large = contour.size >= max(limits.LEAST_SIZE * pixel, limits.SMALL * marks.size / 2)
        if not is_large or _bounds_a_stroke(contour.points):
            continue
        holes = [] if are_edges else [hole for hole in marks.holes if contour.holds(hole)]
        is_hollow = sum(hole.area for hole in holes) > contour.area / 10
        if is_hollow and _runs_along_spurs(contour, holes):
            continue
        if is_hollow or outlines.is_solid(contour, pixel):
            verdict = outlines.read_region(contour, tracing.ink, tolerances)
            if verdict.path is not None and (verdict.name != "curved" or contour.is_plump):
                yield _closed(verdict, tracing, 0.0)


def _runs_along_spurs(outline: Contour, holes: list[Contour]) -> bool:
    """Say whether a thin outline's outer edge is far longer than its inner ones, as where strokes cross and run on."""
    ink, inner = outline.area - sum(hole.area for hole in holes), sum(hole.length for hole in holes)
    return ink < limits.PEN * outline.size * outline.length / 2 and outline.length > inner + outline.size


def _bounds_a_stroke(curve: Floats) -> bool:
    """Say whether a closed curve is so narrow for its size that it is the edge of a pen's stroke."""
    points = curve[:, :2].astype(np.float32)
    width = 2 * cv2.contourArea(points) / cv2.arcLength(points, True)
    return bool(width < 1.5 * limits.PEN * np.ptp(points, axis=0).max())


def _dashed(tracing: Tracing, picture: Picture, tolerances: Tolerances) -> Iterator[Candidate]:
    """Read the marks as lines, solid or dashed, and as a dashed outline."""
    marks, ink = tracing.marks, tracing.ink
    pieces = marks.outlines + marks.specks * (len(marks.outlines) + len(marks.specks) <= limits.MOST_DASHES)
    pieces = [mark for mark in pieces[: limits.MOST_DASHES] if not any(map(mark.holds, marks.holes))]
    found = [dash for dash in map(dashes.as_dash, pieces) if dash is not None]
    outlined_bars = [mark for mark in marks.outlines if not mark.is_plump and any(map(mark.holds, marks.holes))]
    pieces = sorted(pieces + outlined_bars * (len(outlined_bars) > 1), key=lambda mark: -mark.size)
    yield from _line_sets(lines.find_lines(pieces, found, ink.pixel_scale, tolerances), tracing, picture, tolerances)
    chains = [it for it in (dashes.link(found, np.pi) if len(found) > 5 else ()) if len(it[0]) > 5]
    if 0 < len(chains) < 5 and not any(is_closed for _, is_closed in chains):
        outline = dashes.close_up([chain for chain, _ in chains])
        chains = [(outline, True)] if outline else []
    for chain, is_closed in chains:
        if is_closed and np.median([dash.length for dash in chain]) < limits.SMALL * dashes.breadth_of(chain):
            curve, width = dashes.as_curve(chain), float(np.median([dash.width for dash in chain]))
            loop = Loop(curve, len(curve), jitter=limits.STEPPED_JITTER, period=len(curve) / len(chain))
            verdict = outlines.read_dashed(loop, width, ink, tolerances)
            is_a_group = verdict.count is None and width > limits.DOT * np.ptp(curve[:, 0])  # shapes in a ring
            if verdict.path is not None and not _bounds_a_stroke(curve) and not is_a_group:
                drawn = sum(dash.length + dash.width for dash in chain) / len(curve)
                yield _closed(verdict, tracing, width)._replace(drawn=min(drawn, 0.9))


def _combed(layer: Layer, picture: Picture) -> Tracing | None:
    """Keep only long runs in the commonest direction, which frees lines of arrowheads, ticks and what crosses them."""
    near = sample(cv2.dilate(layer.levels, np.ones((3, 3), np.uint8)), picture.edges.points) > layer.floor
    direction, share = picture.edges.where(near).commonest_direction() if near.any() else (1, 0)
    if share < limits.COMB_SHARE:
        return None
    height, width = layer.levels.shape
    side = int(np.hypot(height, width))
    shift = complex(width, height) / 2 - direction * complex(side, side) / 2
    start = shift + (direction - 1) * (0.5 + 0.5j)  # OpenCV puts a pixel's centre on whole numbers
    turn = np.array([[direction.real, -direction.imag, start.real], [direction.imag, direction.real, start.imag]])
    turned = cv2.warpAffine(layer.levels, turn, (side, side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    comb = np.ones((1, int(limits.COMB_LENGTH * max(height, width)) | 1), np.uint8)
    tracing = _trace(np.asarray(cv2.morphologyEx(turned, cv2.MORPH_OPEN, comb), np.uint8), layer.floor)
    return tracing and tracing._replace(zoom=direction, shift=shift)


def _line_sets(found: list[lines.Line], tracing: Tracing, picture: Picture, limit: Tolerances) -> Iterator[Candidate]:
    """Yield the lines with and without the long upright ones, which may be axes."""
    if not found:
        return
    scale, ends = abs(tracing.zoom), tracing.placed(as_pairs(np.array([line[:2] for line in found]).ravel())).tolist()
    placed = [
        line._replace(start=start, end=end, length=scale * line.length, width=scale * line.width)
        for line, start, end in zip(found, ends[::2], ends[1::2], strict=True)
    ]
    heights = _heights(placed, picture)
    is_ridge = heights > limit.faint * heights.max() - limits.LEAST_CONTRAST  # a layer may show the gaps as lines
    every = lines.without_copies([it for it, keep in zip(placed, is_ridge, strict=True) if keep], heights[is_ridge])
    usual = float(np.median([line.length for line in every] or 0))
    least = max(limits.LONGER * usual, limits.RULE_LENGTH * min(picture.canvas.real, picture.canvas.imag))
    without_rules = [it for it in every if not (it.length > least and is_upright(it.end - it.start))]
    for kept in [without_rules] + [every] * (len(every) > len(without_rules)) if every else ():
        verdict = lines.judge_lines(kept, scale * tracing.ink.pixel_scale, limit)
        starts, stops, lengths = (np.array([line[column] for line in kept]) for column in range(3))
        widths = np.array([line.width + line.bow * line.length for line in kept])
        is_one_line = len(kept) > 1 and np.ptp((starts / (stops - starts)[0]).imag) * lengths[0] < widths.min() + 1
        if not is_one_line and (
            verdict.name == "parallel_lines" or (lines.are_separate(kept) and not lines.any_cross(starts, stops))
        ):
            drawn = float(np.average([it.drawn for it in kept], weights=lengths))
            yield Candidate(verdict, starts, stops, widths, (), drawn, has_an_axis=len(kept) > len(without_rules))


def _heights(found: list[lines.Line], picture: Picture) -> Floats:
    """Return how much further each line is from the colour round the figure than what lies beside it."""
    starts, ends, lengths, widths = (np.array([line[column] for line in found]) for column in range(4))
    paths, across = np.linspace(starts, ends, 24)[2:-2], 1j * (ends - starts) / lengths
    tips = np.concatenate([starts, ends])
    around = np.median(picture.colors_at(tips + limits.SMALL * (tips - tips.mean())), axis=0)
    offsets = np.array([-1, 0, 1])[:, None, None] * (widths / 2 + limits.EDGE_SLACK)
    left, middle, right = np.linalg.norm(picture.colors_at(paths + offsets * across) - around, axis=-1)
    return np.array([quantile(each, 0.8) for each in (middle - np.minimum(left, right)).T])
