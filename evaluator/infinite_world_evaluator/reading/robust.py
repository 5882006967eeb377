"""The robust reader. A picture passes once through its stages: separate, trace, fit, choose and name.

If nothing on a canvas could be decoration, there is nothing to separate or to choose, and its bare reading stands.
"""

from dataclasses import replace

import numpy as np

from ..support.arrays import Box, Bytes
from . import tolerances as limits
from .bare import Bare, read_bare
from .choose.candidates import propose
from .choose.cost import choose, doubt_of_choice
from .naming import is_visible, name
from .record import MIXED, Reading
from .separate.canvas import find_canvas
from .separate.segmenter import segment
from .tolerances import Tolerances


def read_robust(rgb: Bytes, tolerances: Tolerances) -> Reading:
    """Read the figure in RGB pixels."""
    bare = read_bare(rgb, tolerances)
    if not bare.may_have_a_surround or (canvas := find_canvas(rgb)).rgb is rgb:
        return _read_canvas(rgb, bare, tolerances)
    reading = _read_canvas(canvas.rgb, read_bare(canvas.rgb, tolerances), tolerances)
    if canvas.may_be_a_fill and _is_a_sign(reading, min(canvas.rgb.shape[:2])):
        return _read_canvas(rgb, bare, tolerances)  # the panel itself is the figure
    vertices = tuple((round(x + canvas.origin.real, 2), round(y + canvas.origin.imag, 2)) for x, y in reading.vertices)
    ignored = tuple(sorted({*reading.ignored, canvas.surround} - {""}))
    doubt = canvas.doubt if reading.figure and (reading.figure == "parallel_lines" or not canvas.surround) else None
    return replace(reading, vertices=vertices, ignored=ignored, doubt=reading.doubt or doubt)


def _is_a_sign(reading: Reading, side: int) -> bool:
    """Say whether what a panel holds is so small that it is a word or a symbol, and not the picture's subject."""
    if (reading.count or 0) > 1:
        return bool(np.ptp(reading.vertices, axis=0).max() < limits.SIGN * side)
    return reading.measurements.get("size", 0) < 2 * limits.SIGN * side


def _read_canvas(rgb: Bytes, bare: Bare, tolerances: Tolerances) -> Reading:
    reading = bare.reading if bare.is_plain else _read_segmented(rgb, bare, tolerances)
    if reading.figure and not is_visible(reading, rgb.shape, bare.background.surface[0]):
        return Reading(exception="unresolved", measurements=reading.measurements)
    return reading


def _read_segmented(rgb: Bytes, bare: Bare, tolerances: Tolerances) -> Reading:
    """Segment a canvas, and name its cheapest candidate."""
    masks = segment(rgb, drawn_part(rgb, bare), tolerances.faint)
    found = choose(propose(rgb, bare.levels, masks, tolerances, bare.candidates()), masks, tolerances)
    if not found or found[0].cost >= limits.NO_FIGURE_COST:
        # The segmenter's lines say best what is wrong, unless they are only a rougher look at all the ink.
        names = [it.candidate.verdict.name for it in found if not it.candidate.paths]
        names.insert(len(names) if masks.ignored else 0, bare.reading.exception or "")
        exception = next(filter(None, names), "multiple" if found else "unresolved")
        return Reading(exception=exception, measurements=bare.reading.measurements, ignored=masks.ignored)
    reading = name(rgb, found[0].candidate, masks.pen, {**bare.reading.measurements, "cost": float(found[0].cost)})
    doubt = doubt_of_choice(found) or reading.doubt
    if reading.color == MIXED and masks.ignored:
        doubt = doubt or "some of the figure may be decoration"
    return replace(reading, ignored=masks.ignored, doubt=reading.figure and doubt)


def drawn_part(rgb: Bytes, bare: Bare) -> Box:
    """Return the part of a canvas that the segmenter is shown: all of it, unless its ink lies on a flat background.

    An upright rectangle keeps a wide margin, so that it does not pass for a frame.
    """
    height, width = rgb.shape[:2]
    if bare.background.samples is not None or not bare.tracing:
        return 0, height, 0, width
    top, bottom, left, right = bare.tracing.ink.frame.box
    margin = max(bottom - top, right - left) // (4 if bare.may_have_a_surround else 14) + 4
    return max(0, top - margin), min(height, bottom + margin), max(0, left - margin), min(width, right + margin)
