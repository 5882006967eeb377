"""A coloured figure among grey decoration is read from the picture's chroma, in which it is bare.

This is quick and exact where it applies, so it is tried before the general search in `choice`. It gives up unless the
coloured ink is one exact figure and `grey_ink` accounts for all the rest.
"""

import math
from dataclasses import replace

import cv2
import numpy as np

from ..support.jit import Bytes, Flags
from . import tolerances as limits
from .assembling import read_compound
from .bare import is_whole_figure
from .choice.coloring import yields_to_outline
from .colors import ink_color, name_color
from .fits.outlines import read_whole
from .fits.verdict import doubt_of_fit
from .grey_ink import find_grey_outline, name_grey_ink
from .pixels.background import Background, offsets_at
from .pixels.contrast import levels_over
from .pixels.edges import grown
from .pixels.ink import Ink, find_ink
from .pixels.marks import Marks, find_marks
from .record import Reading
from .tolerances import Tolerances


def read_color_layer(rgb: Bytes, background: Background, tolerances: Tolerances) -> Reading | None:
    """Return the figure that the coloured ink makes, or None if it makes none or the other ink may be part of it."""
    behind, layer = background.surface[0], levels_over(rgb, background, chroma_only=True)
    if (peak := int(layer.max())) < limits.LEAST_CHROMA:
        return None
    ink = find_ink(layer, peak, floor := limits.COLORED * peak)
    if (marks := find_marks(ink)) is None:
        return None
    is_body = is_figure = layer > int(floor)
    levels = levels_over(rgb, background)
    reading, is_plain = read_compound(rgb, marks, ink, tolerances)
    if not reading or not is_plain:
        if behind.std() > limits.LEAST_CHROMA or not _is_one_pen(rgb, background, layer, is_figure):
            return None
        if (reading := _read_exact(marks, ink, layer.size, tolerances)) is None:
            return None
        shade, color = ink_color(rgb, layer, behind, floor, ink.frame.box)
        reading = replace(reading, color=color, background=name_color(*behind))
        is_inside = _inside(reading, layer) & ~is_figure
        is_hollow = marks.holes and is_inside.any()
        fill = np.median(offsets_at(rgb, background, is_inside), axis=0) if is_hollow else np.zeros(3)
        if np.abs(fill).max() > 2 * limits.LEAST_CONTRAST:
            if not yields_to_outline(behind + fill, shade, behind):
                return None
            filled = background._replace(surface=background.surface + np.eye(6, 1) * fill)
            np.copyto(levels, levels_over(rgb, filled), where=is_inside)
            is_body = is_figure | is_inside
        elif not marks.holes and str(reading.figure).endswith("polygon"):
            is_outline = find_grey_outline(levels, is_figure, reading.paths()[0], marks.size)
            if is_outline is not None:
                levels[is_outline], is_body = 0, is_figure | is_outline
                shade = behind + np.median(offsets_at(rgb, background, is_figure), axis=0)
                reading = replace(reading, color=name_color(*shade))
    kinds = name_grey_ink(levels, is_figure, is_body, marks.size, tolerances.faint)
    if kinds == set() and background.samples is not None:
        kinds = {"texture"}
    if kinds is None or not (kinds or is_plain or is_body is not is_figure):
        return None  # with nothing set aside, this is no better than the bare reading
    return replace(reading, ignored=tuple(sorted(kinds.union(reading.ignored))))


def _is_one_pen(rgb: Bytes, background: Background, layer: Bytes, is_figure: Flags) -> bool:
    """Say whether the coloured ink has one hue and one strength, so that none of it is a tinted shadow or glow."""
    tints = offsets_at(rgb, background, is_figure) @ (np.eye(3) - 1 / 3)
    hue = tints.sum(axis=0)
    is_alike = tints @ hue > math.cos(limits.MIXED_HUE / 2) * np.linalg.norm(tints, axis=1) * np.linalg.norm(hue)
    is_dim = is_figure & (grown(layer, 2) <= int(limits.FULL_TONE * layer.max()))
    return bool(1 - is_alike.mean() + np.count_nonzero(is_dim) / np.count_nonzero(is_figure) < limits.STRAY_INK)


def _read_exact(marks: Marks, ink: Ink, pixels: int, tolerances: Tolerances) -> Reading | None:
    """Return the parallel lines or the ruled polygon that all the marks make, as yet without a colour."""
    if ink.pixel_scale > limits.EDGE_SLACK:  # a glow, which may join neighbouring strokes
        return None
    verdict = read_whole(marks, ink, tolerances)
    if verdict.vertices is None or not is_whole_figure(verdict, marks, pixels) or doubt_of_fit(verdict):
        return None
    if not (verdict.name == "parallel_lines" or (verdict.is_ruled and len(marks.outlines) == 1)) or verdict.count == 1:
        return None
    measurements = {"size": marks.size, "stroke": marks.stroke, "grain": ink.pixel_scale, **verdict.measurements}
    vertices = tuple(map(tuple, ink.to_image(verdict.vertices).tolist()))
    return Reading(verdict.name, verdict.count, None, None, vertices, measurements)


def _inside(reading: Reading, layer: Bytes) -> Flags:
    return np.asarray(cv2.fillPoly(np.zeros_like(layer), [it.astype(np.int32) for it in reading.paths()], 1) > 0)
