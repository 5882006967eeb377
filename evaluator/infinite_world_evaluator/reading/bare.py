"""The plainest reading: whatever differs from the background is ink, and all of the ink is the figure."""

from typing import NamedTuple

import cv2
import numpy as np

from ..support.arrays import Bytes
from . import tolerances as limits
from .colors import ink_color, name_color
from .fits.lines import are_side_by_side
from .fits.outlines import has_stubs, read_whole, runs_through_a_fill
from .fits.verdict import Verdict, doubt_of_fit
from .record import Point, Reading
from .separate.background import Background
from .separate.contrast import Contrast, count_inks, find_contrast
from .tolerances import Tolerances
from .trace.ink import Ink, find_ink
from .trace.marks import Marks, find_marks


class Bare(NamedTuple):
    """The bare reading, and how far it can be trusted."""

    reading: Reading
    is_plain: bool = False  # the ink is of one pen, and is nothing but one outline or one set of lines
    is_one_ink: bool = False  # the picture has one colour of ink on a flat background
    is_coarse: bool = False  # it has too few pixels, or too much noise, for decoration to be told from debris
    traced: tuple[Marks, Ink] | None = None


def read_bare(rgb: Bytes, background: Background, tolerances: Tolerances) -> Bare:
    """Read RGB pixels as if they had no decoration."""
    contrast = find_contrast(rgb, background, tolerances.faint)
    measurements = {"contrast": float(contrast.peak), "noise": float(contrast.noise)}
    if contrast.peak <= contrast.floor and contrast.noise <= limits.LEAST_CONTRAST:
        return Bare(Reading(exception="blank", measurements=measurements), is_plain=True)
    if contrast.peak <= max(contrast.floor, limits.LEAST_SIGNAL * contrast.noise):
        return Bare(Reading(exception="unresolved", measurements=measurements), is_coarse=_is_static(rgb))
    ink = find_ink(contrast.levels, contrast.peak, contrast.floor)
    if (marks := find_marks(ink)) is None:
        return Bare(Reading(exception="unresolved", measurements=measurements), is_coarse=_is_static(rgb))
    verdict, behind = read_whole(marks, ink, tolerances), background.surface[0]
    measurements |= {"size": marks.size, "stroke": marks.stroke, "grain": ink.pixel_scale, **verdict.measurements}
    is_intricate = bool(verdict.measurements.get("exact")) and (verdict.count or 0) >= limits.MANY_SIDES
    if is_intricate and all(it.size < 2 * limits.SPECK_PIXELS for it in marks.specks):
        marks = marks._replace(specks=[])  # they have broken off its sharpest tips
    shade, color = ink_color(contrast.rgb, contrast.levels, behind, contrast.floor, ink.frame.box)
    if contrast.is_smeared:  # its levels discount chroma, which a person still sees
        measurements["contrast"] = max(contrast.peak, float(np.linalg.norm(shade - behind)) / 3**0.5)
    background_color = name_color(*behind.tolist())
    is_one_hue, is_one_tone = count_inks(contrast, behind)
    is_noisy, blur = contrast.noise > limits.LEAST_CONTRAST, _blur(contrast, ink)
    extent, side = max(ink.field.shape) / blur, max(rgb.shape) / blur
    is_small = (is_one_hue or contrast.is_smeared) and extent < limits.COARSE
    # JPEG adds tones to a figure of many parts, and noise hides any second tone in a small one.
    is_one_tone |= is_intricate or (
        (verdict.count or 0) > 2 * limits.MANY_SIDES and _are_alike(marks, contrast.rgb, ink)
    )
    is_one_ink = is_one_hue and ((is_one_tone and background.samples is None) or (is_small and is_noisy))
    if verdict.vertices is None:
        reading, is_whole = Reading(None, None, color, verdict.name, (), measurements, background_color), False
    else:
        vertices, doubt = tuple(map(tuple, ink.frame.to_image(verdict.vertices).tolist())), doubt_of_fit(verdict)
        reading = Reading(verdict.name, verdict.count, color, None, vertices, measurements, background_color, (), doubt)
        is_whole = _is_whole_figure(verdict, marks, contrast.levels.size)
        if is_one_ink and not (marks.holes or is_small) and verdict.name.endswith("polygon") and len(vertices) > 3:
            is_one_ink = not _has_faces(contrast.rgb, vertices)
    is_one_mark = len(marks.outlines) + len(marks.specks) == 1
    if is_one_ink and is_whole and (is_one_mark or verdict.name.endswith("lines")):
        return Bare(reading, True, True, is_small, (marks, ink))
    is_tiny = background.samples is None and (side < limits.COARSE or extent < limits.TINY)
    is_lone = is_one_ink and (is_whole or (is_one_mark and (side < limits.COARSE or not is_noisy)))
    is_a_fill = verdict.name == "tangled" and marks.stroke > limits.THICKEST * marks.size  # whose holes are shading
    is_coarse = not is_a_fill if is_small and (is_tiny or is_lone) else _is_static(rgb)
    return Bare(reading, False, is_one_ink, is_coarse, (marks, ink))


def _blur(contrast: Contrast, ink: Ink) -> float:
    """Return by how much a picture was blurred or enlarged. A gradient is no blur if some edge is sharp."""
    if ink.pixel_scale == 1:
        return 1.0
    steepest = int(cv2.morphologyEx(contrast.levels, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)).max())
    return max(
        1.0,
        min(2 * ink.pixel_scale / limits.SHARP_EDGE, limits.SHARP_EDGE * int(contrast.levels.max()) / max(1, steepest)),
    )


def _is_static(rgb: Bytes) -> bool:
    """Say whether most pixels differ plainly from their neighbours, as those of an untrained model do."""
    steps = np.abs(np.diff(rgb[:: 1 + len(rgb) // 16].astype(np.int16), axis=1)).max(axis=2)
    return bool(2 * np.count_nonzero(steps > limits.STATIC) > steps.size)


def _are_alike(marks: Marks, rgb: Bytes, ink: Ink) -> bool:
    """Say whether all marks are about as colourful in their middles, as lines are and their grey shadows are not."""
    columns, rows = ink.frame.to_image(np.array([mark.points.mean(axis=0) for mark in marks.outlines])).astype(int).T
    chromas = np.ptp(rgb[rows, columns], axis=1)
    return bool(chromas.max() <= 4 * (int(chromas.min()) + limits.LEAST_CONTRAST))


def _has_faces(rgb: Bytes, corners: tuple[Point, ...]) -> bool:
    """Say whether a convex fill has another shade beside one side than beside another, as a solid has."""
    centre_x, centre_y = (sum(each) / len(corners) for each in zip(*corners, strict=True))
    places = [
        (int(0.4 * (y + last_y) + 0.2 * centre_y), int(0.4 * (x + last_x) + 0.2 * centre_x))
        for (x, y), (last_x, last_y) in zip(corners, corners[-1:] + corners[:-1], strict=True)
    ]
    shades = [rgb[y, x].tolist() for y, x in places if 0 <= y < rgb.shape[0] and 0 <= x < rgb.shape[1]]
    are_unlike = any(max(channel) - min(channel) > limits.LEAST_CONTRAST for channel in zip(*shades, strict=True))
    return are_unlike and cv2.isContourConvex(np.array(corners, np.float32))


def _is_whole_figure(verdict: Verdict, marks: Marks, pixels: int) -> bool:
    """Say whether nothing in a figure could be a mark, a dash, a symbol or a frame, in a picture of so many pixels."""
    assert verdict.vertices is not None
    if marks.specks or has_stubs(verdict):
        return False
    if verdict.name.endswith("lines"):
        return (
            verdict.measurements["spread"] < 45
            and are_side_by_side(verdict.vertices)
            and verdict.count == len(marks.outlines)
        )
    return marks.outlines[0].area < limits.FRAME_SPAN * pixels and not runs_through_a_fill(verdict, marks)
