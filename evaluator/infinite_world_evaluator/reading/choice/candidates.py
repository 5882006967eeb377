"""The figures that one layer suggests. Each uses some of the layer's marks, and leaves the rest to be accounted for.

A new kind of figure needs a fit in `fits/` and a function in `_PROPOSERS`.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from ...support.jit import Floats, Points
from .. import tolerances as limits
from ..fits import dashes, lines, outlines
from ..fits.sketches import Loop
from ..fits.verdict import Verdict
from ..pixels.edges import Picture, commonest_direction, is_upright, sample
from ..pixels.ink import Ink, find_ink
from ..pixels.layers import Layer
from ..pixels.marks import Marks, find_marks
from ..tolerances import Tolerances


class Candidate(NamedTuple):
    """A figure or an exception, with the ink that it claims. Everything is in the picture's coordinates."""

    verdict: Verdict
    starts: Points  # of the straight pieces of its path, which are its lines or follow its outline
    ends: Points
    widths: Floats  # of the stroke along each piece; 0 where the path is the ink's own edge
    is_closed: bool
    drawn: float = 1.0  # the share of the path that has ink
    overshoots: tuple[Points, ...] = ()  # contours of further ink that the fit has already explained
    is_joined: bool = False  # its lines are joined to each other by ink like their own

    @property
    def corners(self) -> Points:
        """A polygon's corners, or the ends of the lines."""
        assert self.verdict.vertices is not None
        return np.asarray(self.verdict.vertices @ np.array([1, 1j]))

    @property
    def heading(self) -> complex:
        """The unit vector along the first line."""
        return complex((self.ends[0] - self.starts[0]) / abs(self.ends[0] - self.starts[0]))

    @property
    def size(self) -> float:
        """The longer side of an outline's bounding box, or the length of the longest line."""
        if not self.is_closed:
            return float(np.abs(self.ends - self.starts).max())
        return float(max(np.ptp(self.starts.real), np.ptp(self.starts.imag)))


class _Sheet(NamedTuple):
    layer: Layer
    ink: Ink
    marks: Marks
    picture: Picture
    tolerances: Tolerances


def propose(layer: Layer, picture: Picture, tolerances: Tolerances) -> Iterator[Candidate]:
    """Yield the candidates of one layer."""
    ink = find_ink(layer.levels, layer.peak, layer.floor)
    marks = find_marks(ink)
    if marks is not None:
        for proposer in _PROPOSERS:
            yield from proposer(_Sheet(layer, ink, marks, picture, tolerances))


def _strokes_as_outline(sheet: _Sheet) -> Iterator[Candidate]:
    """Read all the ink as one outline, with its gaps and overshoots, and then again without the small marks."""
    if sheet.layer.name not in ("contrast", "strokes") or sheet.layer.floor > sheet.layer.peak / 2:
        return
    marks = sheet.marks
    for kept in [marks] + [marks.larger_than(limits.SMALL * marks.size)] * (
        marks.outlines[-1].size < limits.SMALL * marks.size
    ):
        is_one_loop = len(kept.outlines) <= limits.MOST_ENDS // 2 and len(kept.holes) <= limits.MOST_FACES
        if is_one_loop and kept.size >= limits.LEAST_SIZE * sheet.ink.pixel_scale:
            verdict = outlines.read_strokes(kept, sheet.ink, sheet.tolerances)
            if verdict is None or verdict.path is None or outlines.runs_through_a_fill(verdict, kept):
                continue
            if verdict.name not in ("open", "tangled"):
                contours = tuple(_placed(each.points, sheet.ink) for each in kept.outlines + kept.holes)
                yield _closed(verdict, sheet.ink, kept.stroke)._replace(overshoots=contours)


def _regions(sheet: _Sheet) -> Iterator[Candidate]:
    """Fit the outer edge of each large mark, which nothing inside can spoil, and each large hole, likewise."""
    marks, least = sheet.marks, max(limits.LEAST_SIZE * sheet.ink.pixel_scale, limits.SMALL * sheet.marks.size / 2)
    for contour in marks.outlines[:3] + marks.holes[:2]:
        is_hollow = (
            sheet.layer.name != "edges"
            and sum(hole.area for hole in marks.holes if contour.holds(hole)) > contour.area / 10
        )
        if (
            contour.size >= least
            and not _bounds_a_stroke(contour.points)
            and (is_hollow or outlines.is_solid(contour, sheet.ink.pixel_scale))
        ):
            verdict = outlines.read_region(contour, sheet.ink, sheet.tolerances)
            if verdict.path is not None and (verdict.name != "curved" or contour.is_plump):
                yield _closed(verdict, sheet.ink, 0.0)


def _bounds_a_stroke(curve: Floats) -> bool:
    """Say whether a closed curve is so narrow for its length that it is the edge of a pen's stroke."""
    points = curve[:, :2].astype(np.float32)
    return 4 * cv2.contourArea(points) < 1.5 * limits.PEN_SHARE * cv2.arcLength(points, True) ** 2


def _dashed(sheet: _Sheet) -> Iterator[Candidate]:
    """Read the marks as lines, solid or dashed, and as a dashed outline."""
    marks, pixel = sheet.marks, sheet.ink.pixel_scale
    if sheet.layer.name == "edges":
        return
    pieces = marks.outlines + marks.specks * (len(marks.outlines) + len(marks.specks) <= limits.MOST_DASHES)
    pieces = [mark for mark in pieces[: limits.MOST_DASHES] if not any(map(mark.holds, marks.holes))]
    found = [dash for dash in map(dashes.as_dash, pieces) if dash is not None]
    outlined_bars = [mark for mark in marks.outlines if not mark.is_plump and any(map(mark.holds, marks.holes))]
    pieces = sorted(pieces + outlined_bars * (len(outlined_bars) > 1), key=lambda mark: -mark.size)
    yield from _line_sets(lines.find_lines(pieces, found, pixel, sheet.tolerances), sheet)
    chains = [it for it in (dashes.link(found, np.pi) if len(found) > 5 else ()) if len(it[0]) > 5]
    if 0 < len(chains) < 5 and not any(is_closed for _, is_closed in chains):
        outline = dashes.close_up([chain for chain, _ in chains])
        chains = [(outline, True)] if outline else []
    breadths = [dashes.breadth_of(chain) for chain, _ in chains]
    for (chain, is_closed), breadth in zip(chains, breadths, strict=True):
        is_alone = sum(other > breadth / 2 for other in breadths) == 1  # a second chain is a second figure
        if is_closed and is_alone and np.median([dash.length for dash in chain]) < limits.SMALL * breadth:
            curve, width = dashes.as_curve(chain), float(np.median([dash.width for dash in chain]))
            loop = Loop(curve, len(curve), jitter=limits.STEPPED_JITTER, period=len(curve) / len(chain))
            verdict = outlines.read_dashed(loop, width, sheet.ink, sheet.tolerances)
            if verdict.path is not None and not _bounds_a_stroke(curve):
                drawn = sum(dash.length + dash.width for dash in chain) / len(curve)
                yield _closed(verdict, sheet.ink, width)._replace(drawn=min(drawn, 0.9))


def _combed(sheet: _Sheet) -> Iterator[Candidate]:
    """Keep only long runs in the commonest direction, which frees lines of arrowheads, ticks and what crosses them."""
    layer, picture = sheet.layer, sheet.picture
    near = cv2.dilate(layer.levels, np.ones((3, 3), np.uint8))[picture.edges.rows, picture.edges.columns] > layer.floor
    if layer.name == "edges" or not near.any():
        return
    direction, share = commonest_direction(picture.edges.where(near))
    if share < limits.COMB_SHARE:
        return
    height, width = layer.levels.shape
    side = int(np.hypot(height, width))
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), float(np.degrees(np.angle(direction))), 1)
    turn[:, 2] += (side - width) / 2, (side - height) / 2
    comb = np.ones((1, int(limits.COMB_LENGTH * max(height, width)) | 1), np.uint8)
    levels = np.asarray(
        cv2.morphologyEx(cv2.warpAffine(layer.levels, turn, (side, side)), cv2.MORPH_OPEN, comb), np.uint8
    )
    if levels.max() <= layer.floor:
        return
    ink = find_ink(levels, layer.peak, layer.floor)
    if marks := find_marks(ink):
        ink = ink._replace(transform=np.asarray(cv2.invertAffineTransform(turn), float))
        found = lines.find_lines(marks.outlines, [], ink.pixel_scale, sheet.tolerances)
        for candidate in _line_sets(found, sheet._replace(ink=ink)):
            yield candidate._replace(is_joined=_are_joined(candidate, layer))


def _are_joined(candidate: Candidate, layer: Layer) -> bool:
    """Say whether most of the lines belong to one connected mark of the layer."""
    _, labels = cv2.connectedComponents((layer.levels > layer.floor).view(np.uint8))
    met = sample(labels, np.linspace(candidate.starts, candidate.ends, 15))
    label = np.bincount(met[met > 0], minlength=1).argmax()
    return bool((met == label).any(axis=0).sum() > max(1, len(candidate.starts) / 2))


def _line_sets(found: list[lines.Line], sheet: _Sheet) -> Iterator[Candidate]:
    placed = [
        line._replace(start=start, end=end)
        for line in found
        for start, end in [_placed(np.array(line[:2]).view(float).reshape(2, 2), sheet.ink)]
    ]
    placed = _without_gaps(placed, sheet)
    strengths = [
        float(np.quantile(sample(sheet.layer.levels, np.linspace(line.start, line.end, 40)), 0.8)) for line in placed
    ]
    every = lines.without_copies(placed, strengths)
    usual = float(np.median([line.length for line in every] or 0))
    without_rules = [it for it in every if not (it.length > limits.LONGER * usual and is_upright(it.end - it.start))]
    for kept in [without_rules] + [every] * (len(every) > len(without_rules)) if every else ():
        verdict = lines.judge_lines(kept, sheet.ink.pixel_scale, sheet.tolerances)
        starts, ends, lengths = (np.array([line[column] for line in kept]) for column in range(3))
        widths = np.array([line.width + line.bow * line.length for line in kept])
        drawn = float(np.average([line.drawn for line in kept], weights=lengths))
        candidate = Candidate(verdict, starts, ends, widths, False, drawn)
        is_one_line = len(kept) > 1 and np.ptp((starts / candidate.heading).imag) < widths.min() + 1
        are_fringes = sheet.layer.name == "color" and widths.max() < 1  # the blended edges of strokes of another colour
        if not is_one_line and not are_fringes and (verdict.name == "parallel_lines" or lines.are_separate(kept)):
            yield candidate


def _without_gaps(found: list[lines.Line], sheet: _Sheet) -> list[lines.Line]:
    """Keep the lines that are ridges: further from the colour round the figure than what lies beside them.

    Some layers take the glowing or shaded gaps between lines for more lines.
    """
    if len(found) < 2:
        return found
    starts, ends, lengths, widths = (np.array([line[column] for line in found]) for column in range(4))
    paths, across = np.linspace(starts, ends, 24)[2:-2], 1j * (ends - starts) / lengths
    tips = np.concatenate([starts, ends])
    around = sample(sheet.picture.opponent, tips + limits.SMALL * (tips - tips.mean()))
    offsets = np.array([-1, 0, 1])[:, None, None] * (widths / 2 + limits.EDGE_SLACK)
    colors = sample(sheet.picture.opponent, paths + offsets * across)
    left, middle, right = np.linalg.norm(colors - np.median(around, axis=0), axis=-1)
    heights = np.quantile(middle - np.minimum(left, right), 0.8, axis=0)
    least = sheet.tolerances.faint * heights.max() - limits.LEAST_CONTRAST
    return [line for line, height in zip(found, heights, strict=True) if height > least]


def _closed(verdict: Verdict, ink: Ink, width: float) -> Candidate:
    assert verdict.path is not None
    path = _placed(cv2.approxPolyDP(verdict.path[:, :2].astype(np.float32), 0.7, True)[:, 0].astype(float), ink)
    vertices = None if verdict.vertices is None else ink.to_image(verdict.vertices)
    return Candidate(verdict._replace(vertices=vertices), path, np.roll(path, -1), np.full(len(path), width), True)


def _placed(points: Floats, ink: Ink) -> Points:
    return np.asarray(ink.to_image(points) @ np.array([1, 1j]))


_PROPOSERS = (_strokes_as_outline, _dashed, _regions, _combed)
