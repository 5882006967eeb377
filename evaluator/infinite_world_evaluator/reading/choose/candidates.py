"""The figures that a segmented picture suggests: those of the segmenter's masks, and those of the ink at full size."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from ...support.arrays import Bytes, Floats, Points, as_pairs, as_points, evenly, grown, sample
from .. import tolerances as limits
from ..catalog import READABLE
from ..compounds.groups import fit_group
from ..compounds.solids import fit_redrawn_solid, fit_solid
from ..fits.lines import read_lines
from ..fits.outlines import is_solid, read_region, read_ring, read_whole
from ..fits.sides import Curve
from ..fits.verdict import Verdict
from ..separate.contrast import peak_of
from ..separate.layers import layers_of
from ..separate.segmenter import SIDE, Masks
from ..tolerances import Tolerances
from ..trace.ink import Ink, find_ink
from ..trace.marks import Contour, Marks, find_marks
from ..trace.orientation import Frame


class Candidate(NamedTuple):
    """A figure or an exception, on the canvas."""

    verdict: Verdict
    paths: list[Points]  # what it draws: a closed curve as it was traced, or its lines, shapes or edges
    pixel: float  # the finest detail that its fit could see


class Tracing(NamedTuple):
    """Marks, and the map from the layer or mask that they were traced in to the canvas: z → zoom · z + shift."""

    marks: Marks
    ink: Ink
    zoom: float = 1.0
    shift: complex = 0j

    @property
    def pixel(self) -> float:
        """The ink's pixel scale, on the canvas."""
        return self.zoom * self.ink.pixel_scale

    def on_canvas(self, points: Floats) -> Points:
        """Map (x, y) on the ink to the canvas."""
        return self.zoom * as_points(self.ink.to_image(np.ascontiguousarray(points[:, :2], float))) + self.shift

    def candidate(self, verdict: Verdict) -> Candidate:
        """Move a verdict on these marks to the canvas."""
        if verdict.vertices is not None:
            verdict = verdict._replace(vertices=as_pairs(self.on_canvas(verdict.vertices)))
        paths = paths_of(verdict)
        if verdict.path is not None and verdict.name not in ("open", "tangled"):
            paths = [self.on_canvas(np.vstack([verdict.path, verdict.path[:1]]))]
        return Candidate(verdict, paths, self.pixel)


def paths_of(verdict: Verdict) -> list[Points]:
    """Return the straight sides, lines or edges of a figure, or the outlines of a group. An exception has none."""
    return [] if verdict.vertices is None else list(map(as_points, READABLE[verdict.name].paths(verdict.vertices)))


def propose(
    rgb: Bytes, levels: Bytes, masks: Masks, tolerances: Tolerances, known: list[Candidate]
) -> Iterator[list[Candidate]]:
    """Yield known candidates with those of the masks, and then those of each layer, fitted when asked for."""
    yield [*known, *_of_the_lines(masks, tolerances), *_of_the_bodies(masks, tolerances)]
    for layer in layers_of(rgb, levels, masks):
        if tracing := _traced_layer(layer, masks, tolerances.faint):
            yield list(_of_a_layer(tracing, masks, tolerances))


def _traced_layer(layer: Bytes, masks: Masks, faint: float) -> Tracing | None:
    """Trace a layer, and keep the marks that lie along the segmenter's lines or strokes."""
    if (peak := peak_of(layer, faint)) <= limits.LEAST_CONTRAST:
        return None
    if not (marks := find_marks(ink := find_ink(layer, peak, faint * peak))):
        return None
    tracing, drawn = (
        Tracing(marks, ink, 1, complex(masks.box[2], masks.box[0])),
        grown(np.maximum(masks.drawn, masks.stroke), 1),
    )

    def is_drawn(mark: Contour) -> bool:
        places = tracing.on_canvas(mark.points[:: 1 + len(mark.points) // 50])
        return bool(sample(drawn, masks.zoom * places + masks.shift).mean() > limits.LIKELY)

    largest, *others = marks.outlines
    specks = list(filter(is_drawn, marks.specks[: limits.MOST_SHAPES]))
    return tracing._replace(marks=marks._replace(outlines=[largest, *filter(is_drawn, others)], specks=specks))


def _traced_mask(mask: Floats, masks: Masks) -> Tracing | None:
    """Trace one of the segmenter's masks. If it enlarged the picture, the mask has no more detail than that had."""
    field, pixel = np.pad(mask - np.float32(limits.LIKELY), 1, constant_values=-1), max(1.0, masks.zoom / 2)
    ink = Ink(field, pixel, limits.MASK_JITTER * pixel, Frame((0, SIDE, 0, SIDE), 0), False)
    return Tracing(marks, ink, 1 / masks.zoom, -masks.shift / masks.zoom) if (marks := find_marks(ink)) else None


def _of_the_lines(masks: Masks, tolerances: Tolerances) -> Iterator[Candidate]:
    """Read the segmenter's lines as a bare figure, with their scraps and without."""
    if tracing := _traced_mask(masks.line, masks):
        marks, large = tracing.marks, tracing.marks.larger_than(limits.SMALL * tracing.marks.size)
        for kept in [marks] + [large] * (len(large.outlines) < len(marks.outlines)):
            yield tracing.candidate(read_whole(kept, tracing.ink, tolerances))


def _of_the_bodies(masks: Masks, tolerances: Tolerances) -> Iterator[Candidate]:
    """Read what the segmenter's lines enclose as one region, as a group, and as the silhouette of a solid."""
    if tracing := _traced_mask(masks.body, masks):
        marks, ink = tracing[:2]
        verdicts = read_region(marks.outlines[0], ink, tolerances), fit_group(marks, ink, tolerances)
        yield from map(tracing.candidate, filter(None, verdicts))
        yield from _as_a_solid(tracing, masks, 0.0, tolerances)


def _of_a_layer(tracing: Tracing, masks: Masks, tolerances: Tolerances) -> Iterator[Candidate]:
    """Read a layer as lines or as a compound figure, or else by its outermost outline, which nothing inside spoils."""
    marks, ink = tracing[:2]
    if verdict := read_lines(marks._replace(holes=[]), ink.pixel_scale, tolerances) or fit_group(
        marks, ink, tolerances
    ):
        yield tracing.candidate(verdict)
        return
    if verdict := fit_solid(marks, ink, tolerances):
        yield tracing.candidate(verdict)
    else:
        yield from _as_a_solid(tracing, masks, masks.pen, tolerances)
    outline, alone = marks.outlines[0], marks.outermost()
    is_a_ring = alone.holes and outline.length < alone.holes[0].length + outline.size  # its strokes do not run on
    if is_a_ring or (outline.is_plump and not alone.holes) or (not marks.holes and is_solid(outline, ink.pixel_scale)):
        yield tracing.candidate(read_ring(alone, ink, tolerances) or read_region(outline, ink, tolerances, masks.pen))


def _as_a_solid(tracing: Tracing, masks: Masks, pen: float, tolerances: Tolerances) -> Iterator[Candidate]:
    """Take the convex hull of the large marks for a solid's silhouette, and the segmenter's lines for its edges."""
    outlines, pixel = tracing.marks.larger_than(limits.SMALL * tracing.marks.size).outlines, tracing.pixel
    points = as_pairs(tracing.on_canvas(np.concatenate([it.points for it in outlines])))
    hull = cv2.convexHull(points.astype(np.float32))[:, 0]
    if sum(it.area for it in outlines) * tracing.zoom**2 < limits.CONVEX * cv2.contourArea(hull):
        return
    rim = as_pairs(evenly(as_points(np.vstack([hull, hull[:1]])), pixel)[:-1])
    jitter = max(tracing.zoom * tracing.ink.jitter, limits.MASK_JITTER / masks.zoom) * (1 + 0.7 * (tracing.zoom != 1))
    edge = Curve(rim, cv2.arcLength(hull, True), float(np.ptp(hull, axis=0).max()), pixel, jitter, pen)
    if solid := fit_redrawn_solid(masks, edge, tolerances):
        yield Candidate(solid, paths_of(solid), pixel)
