"""The robust reader. A picture passes once through its stages: separate, trace, fit, choose and name.

If all the ink of a canvas is plainly one figure, there is one candidate and nothing to choose.
"""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from ..support.arrays import Bytes
from . import tolerances as limits
from .assembling import read_compound
from .bare import Bare, read_bare
from .choose.candidates import Candidate, Tracing, of_compound, propose, single_figures
from .choose.cost import Description, choose
from .naming import is_visible, moved, name
from .record import Reading
from .separate.background import Background, find_background
from .separate.blocks import block_size
from .separate.canvas import Canvas, find_canvas
from .separate.edges import Picture, find_edges
from .separate.layers import separate
from .tolerances import Tolerances


class Search(NamedTuple):
    """The descriptions of a drawing, cheapest first. A place z in its picture is scale · z + origin on the canvas."""

    picture: Picture
    found: list[Description]
    scale: int
    origin: complex


def read_robust(rgb: Bytes, tolerances: Tolerances) -> Reading:
    """Read the figure in RGB pixels."""
    if (block := block_size(rgb)) > 1:
        return moved(read_robust(np.ascontiguousarray(rgb[::block, ::block]), tolerances), block, 0j)
    background = find_background(rgb)
    bare = read_bare(rgb, background, tolerances)
    if not _may_have_a_surround(bare, background) or (canvas := find_canvas(rgb)).rgb is rgb:
        return _read_canvas(rgb, background, bare, tolerances)
    behind = find_background(canvas.rgb)
    reading = _read_canvas(canvas.rgb, behind, read_bare(canvas.rgb, behind, tolerances), tolerances)
    if canvas.is_surrounded and _is_on_a_fill(reading, canvas):
        return _read_canvas(rgb, background, bare, tolerances)  # the panel itself is the figure
    ignored = tuple(sorted({*reading.ignored, canvas.surround} - {""}))
    doubt = canvas.doubt if reading.figure and (reading.figure == "parallel_lines" or not canvas.surround) else None
    return replace(moved(reading, 1, canvas.origin), ignored=ignored, doubt=reading.doubt or doubt)


def _is_on_a_fill(reading: Reading, canvas: Canvas) -> bool:
    """Say whether what a panel holds is a word, a symbol or a part of the panel, and not the picture's subject."""
    height, width = canvas.rgb.shape[:2]
    least = limits.MARK * min(height, width) * (canvas.span < limits.FRAME_SPAN)
    if reading.exception and canvas.is_vivid:
        return True
    if (reading.count or 0) < 2:
        return bool(reading.measurements.get("size", 0) < 2 * least)
    corners = (np.abs(np.divide(reading.vertices, (width, height)) - 0.5) > 0.5 - limits.FRAME_WIDTH).all(axis=1)
    is_a_part = "polygon" in str(reading.figure) and np.count_nonzero(corners) > 1
    return bool(is_a_part or np.ptp(reading.vertices, axis=0).max() < least)


def _may_have_a_surround(bare: Bare, background: Background) -> bool:
    """Say whether the border has more than one colour, or the largest mark is an upright rectangle, as a panel is."""
    if background.samples is not None or not bare.traced:
        return True
    largest = bare.traced[0].outlines[0]
    _, _, width, height = cv2.boundingRect(largest.points.astype(np.float32))
    return largest.area > limits.CLOSED * (width - 2) * (height - 2)


def _read_canvas(rgb: Bytes, background: Background, bare: Bare, tolerances: Tolerances) -> Reading:
    """Read a canvas from its bare ink if that is plainly one figure, or if decoration could not show in it."""
    reading = bare.reading
    if not bare.is_plain:
        compound, is_plain = read_compound(rgb, *bare.traced, tolerances) if bare.traced else (None, False)
        if compound and is_plain and (bare.is_one_ink or not _may_be_corners(compound)):
            reading = compound
        elif compound or not bare.is_coarse:
            reading = _read_decorated(search(rgb, background, bare, compound, tolerances), bare, compound)
    if reading.figure and not is_visible(reading, rgb.shape, background.surface[0]):
        return Reading(exception="unresolved", measurements=reading.measurements)
    return reading


def _may_be_corners(group: Reading) -> bool:
    """Say whether a group is a few small dots, which may mark the corners of a dimmer polygon."""
    is_small = group.measurements["size"] < limits.SHADOW_REACH * np.ptp(group.vertices, axis=0).max()
    return bool(is_small) and (group.count or 0) <= limits.FEW_SIDES


def search(rgb: Bytes, background: Background, bare: Bare, compound: Reading | None, tolerances: Tolerances) -> Search:
    """Describe the drawn part of a canvas. The bare ink is fitted at full size, other layers at the working size."""
    drawing, origin, most = rgb, 0j, limits.WORK_SIDE
    if bare.traced:
        marks, ink = bare.traced
        most = max(most, limits.WORK_PITCH * sum(it.size > limits.SMALL * marks.size for it in marks.outlines))
        if background.samples is None:
            top, bottom, left, right = ink.frame.box
            margin = max(bottom - top, right - left) // 10 + 4
            top, left = max(0, top - margin), max(0, left - margin)
            drawing, origin = rgb[top : bottom + margin, left : right + margin], complex(left, top)
    scale = min(-(-max(drawing.shape) // most), *drawing.shape[:2])
    rows, columns = drawing.shape[0] // scale, drawing.shape[1] // scale
    small = cv2.resize(drawing[: scale * rows, : scale * columns], (columns, rows), interpolation=cv2.INTER_AREA)
    picture = find_edges(np.asarray(small, np.uint8), complex(*rgb.shape[1::-1]) / scale)

    def of_the_bare_ink() -> Iterator[Candidate]:
        if compound:
            yield of_compound(compound, 1 / scale, -origin / scale)
        if bare.traced:
            yield from single_figures(Tracing(*bare.traced, 1 / scale, -origin / scale), picture, tolerances)[0]

    layers = itertools.islice(separate(picture, tolerances.faint), 3 if bare.is_one_ink else None)
    candidates = itertools.chain(
        [of_the_bare_ink()], (it for layer in layers for it in propose(layer, picture, tolerances))
    )
    found = choose(candidates, picture, tolerances.faint) if picture.strong > picture.texture else []
    return Search(picture, found, scale, origin)


def _read_decorated(searched: Search, bare: Bare, compound: Reading | None) -> Reading:
    """Name the cheapest description.

    The bare reading names the exception if there is no single figure. It also stands against a description that sets
    nothing aside, which is only a rougher look at the same ink.
    """
    picture, found, scale, origin = searched
    is_clean = bare.is_one_ink and bare.reading.measurements["noise"] <= limits.LEAST_CONTRAST
    is_all_the_ink = is_clean and found and not found[0].ignored and found[0].candidate.drawn == 1
    if found and not found[0].further and not (is_all_the_ink and bare.reading.exception and not compound):
        reading = moved(name(found, picture), scale, origin)
        return replace(reading, measurements={**bare.reading.measurements, **reading.measurements})
    if compound or bare.reading.exception:
        return compound or bare.reading
    return Reading(exception=found[0].further if found else "unresolved", measurements=bare.reading.measurements)
