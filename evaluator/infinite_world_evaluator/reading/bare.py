"""The quick path: whatever differs from the background is ink, and all of the ink is the figure."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ..support.arrays import Bytes
from . import tolerances as limits
from .catalog import FAMILIES
from .choose.candidates import Candidate, Tracing
from .colors import ink_color, name_color
from .fits.lines import are_side_by_side
from .fits.outlines import read_whole
from .fits.verdict import Verdict, doubt_of_fit
from .naming import name
from .record import Point, Reading
from .separate.background import Background, find_background
from .separate.contrast import Contrast, count_inks, find_contrast
from .tolerances import Tolerances
from .trace.ink import find_ink
from .trace.marks import Contour, Marks, find_marks


class Bare(NamedTuple):
    """The reading of a picture as if it had no decoration."""

    reading: Reading
    is_plain: bool  # nothing in the picture could be decoration, so the reading stands
    background: Background
    levels: Bytes  # each pixel's distance from the background
    tracing: Tracing | None = None
    verdict: Verdict | None = None

    @property
    def may_have_a_surround(self) -> bool:
        """Whether the border has more than one colour, or the largest mark is an upright rectangle, as a panel is."""
        return self.background.samples is not None or not self.tracing or _is_a_panel(self.tracing.marks.outlines[0])

    def candidates(self) -> list[Candidate]:
        """Return its figure or closed curve, if it has one, to compete with what the segmenter suggests."""
        found = [self.tracing.candidate(self.verdict)] if self.tracing and self.verdict else []
        return [each for each in found if each.paths]


def read_bare(rgb: Bytes, tolerances: Tolerances) -> Bare:
    """Read RGB pixels as if they had no decoration."""
    contrast = find_contrast(rgb, background := find_background(rgb), tolerances.faint)
    measurements = {"contrast": float(contrast.peak), "noise": float(contrast.noise)}
    is_noisy = contrast.noise > limits.LEAST_CONTRAST
    is_clear = contrast.peak > max(contrast.floor, limits.LEAST_SIGNAL * contrast.noise)
    if not is_clear or not (marks := find_marks(ink := find_ink(contrast.levels, contrast.peak, contrast.floor))):
        is_blank = contrast.peak <= contrast.floor and not is_noisy
        reading = Reading(exception="blank" if is_blank else "unresolved", measurements=measurements)
        return Bare(reading, is_blank or _is_static(rgb), background, contrast.levels)
    tracing, verdict, behind = Tracing(marks, ink), read_whole(marks, ink, tolerances), background.surface[0]
    measurements |= {"size": marks.size, "stroke": marks.stroke, "grain": ink.pixel_scale, **verdict.measurements}
    reading = _reading_of(verdict, tracing, contrast, background, measurements)
    is_one_hue, is_one_tone = count_inks(contrast, behind)
    is_one_ink = is_one_hue and is_one_tone and background.samples is None
    # In a picture of few pixels a mark cannot be told from debris, nor a second tone from noise.
    is_coarse = (is_one_hue or contrast.is_smeared) and max(ink.field.shape) < limits.COARSE * ink.pixel_scale
    if is_whole := _is_whole(verdict, marks, contrast.levels.size):
        is_one_ink |= is_coarse and (is_one_tone or is_noisy or ink.is_blocky or contrast.is_smeared)
        is_plain = is_one_ink and (is_coarse or not _has_faces(contrast.rgb, reading, marks))
    else:
        is_plain = is_one_ink and _is_no_figure(verdict, marks)
    if not (is_plain and is_whole) and (is_one_ink or is_coarse):
        fits = (family.fit(marks, ink, tolerances) for family in FAMILIES.values() if family.fit)
        if compound := next(filter(None, fits), None):
            verdict, is_plain = compound, not (compound.doubt or compound.measurements["other marks"])
            pen = min(marks.stroke, 3 + marks.size / 8) if marks.holes else 0.0
            reading = name(rgb, tracing.candidate(compound), pen, {"grain": ink.pixel_scale})
    if is_coarse and max(rgb.shape) < limits.COARSE and background.samples is None:
        # So small a picture has no decoration. But ink that is too wide for any pen is a fill with shading on it.
        is_plain |= not (verdict.name == "tangled" and marks.stroke > limits.THICKEST * marks.size)
    return Bare(reading, is_plain or (not is_whole and _is_static(rgb)), background, contrast.levels, tracing, verdict)


def _reading_of(
    verdict: Verdict, tracing: Tracing, contrast: Contrast, background: Background, measurements: dict[str, float]
) -> Reading:
    """Give a verdict on all the ink the colour of all the ink."""
    behind = background.surface[0]
    shade, color = ink_color(contrast.rgb, contrast.levels, behind, contrast.floor, tracing.ink.frame.box)
    if contrast.is_smeared:  # its levels discount chroma, which a person still sees
        measurements["contrast"] = max(contrast.peak, float(np.linalg.norm(shade - behind)) / 3**0.5)
    ground = name_color(*behind.tolist())
    if verdict.vertices is None:
        return Reading(None, None, color, verdict.name, (), measurements, ground)
    vertices = tuple(map(tuple, tracing.ink.to_image(verdict.vertices).tolist()))
    return Reading(verdict.name, verdict.count, color, None, vertices, measurements, ground, (), doubt_of_fit(verdict))


def _is_whole(verdict: Verdict, marks: Marks, pixels: int) -> bool:
    """Say whether a figure has nothing that could be a mark, a dash, a symbol or a frame, among so many pixels."""
    if verdict.vertices is None:
        return False
    fit, points = verdict.measurements, verdict.vertices.tolist()
    is_sure = bool(fit.get("exact")) and fit["margin"] > limits.CLEAR_LEAD
    # Specks break off the sharpest tips of an intricate polygon.
    if marks.specks and not (
        is_sure and len(points) >= limits.MANY_SIDES and marks.specks[0].size < 2 * limits.SPECK_PIXELS
    ):
        return False
    if not is_sure:
        ends = (points[::2], points[1::2]) if "spread" in fit else (points, points[1:] + points[:1])
        if min(lengths := list(map(math.dist, *ends))) < limits.STUB * max(lengths):
            return False
    if "spread" in fit:
        return fit["spread"] < 45 and are_side_by_side(verdict.vertices) and verdict.count == len(marks.outlines)
    runs_through_a_fill = "gap" in fit and bool(marks.holes) and marks.stroke > limits.THICKEST * marks.size
    return len(marks.outlines) == 1 and marks.outlines[0].area < limits.FRAME_SPAN * pixels and not runs_through_a_fill


def _is_no_figure(verdict: Verdict, marks: Marks) -> bool:
    """Say whether the marks of one pen make an exception, and are too few and too large for any to be decoration."""
    first, *others = marks.outlines
    if marks.specks:
        return False
    if verdict.name == "multiple":
        extent = np.ptp(np.concatenate([it.points for it in marks.outlines]), axis=0).max()
        are_large = first.size > limits.SMALL * extent and marks.outlines[-1].size > limits.SMALL / 2 * first.size
        is_a_frame, have_symbols = first.is_plump and _is_a_panel(first), len(marks.holes) > len(marks.outlines)
        return are_large and not (is_a_frame or have_symbols) and all(it.is_convex for it in marks.outlines)
    if verdict.name == "tangled":
        faces = [
            it
            for it in marks.holes
            if it.size + 2 * marks.stroke > limits.SMALL * first.size and it.area > first.area / 80
        ]
        return not others and len(faces) == 2 and marks.stroke < limits.WIRE_STROKE * first.size
    return not others and verdict.name in ("open", "unresolved")


def _is_a_panel(mark: Contour) -> bool:
    """Say whether a mark is an upright rectangle."""
    _, _, width, height = cv2.boundingRect(mark.points.astype(np.float32))
    return mark.area > limits.FULL * (width - 2) * (height - 2)


def _has_faces(rgb: Bytes, reading: Reading, marks: Marks) -> bool:
    """Say whether a convex fill has another shade beside one side than beside another, as a solid has."""
    corners: tuple[Point, ...] = reading.vertices
    if marks.holes or len(marks.outlines) > 1 or len(corners) < 4:
        return False
    centre_x, centre_y = (sum(each) / len(corners) for each in zip(*corners, strict=True))
    places = [
        (int(0.4 * (y + last_y) + 0.2 * centre_y), int(0.4 * (x + last_x) + 0.2 * centre_x))
        for (x, y), (last_x, last_y) in zip(corners, corners[-1:] + corners[:-1], strict=True)
    ]
    shades = [rgb[y, x].tolist() for y, x in places if 0 <= y < rgb.shape[0] and 0 <= x < rgb.shape[1]]
    are_unlike = any(max(channel) - min(channel) > limits.LEAST_CONTRAST for channel in zip(*shades, strict=True))
    return are_unlike and cv2.isContourConvex(np.array(corners, np.float32))


def _is_static(rgb: Bytes) -> bool:
    """Say whether most neighbouring pixels differ, as in the noise of an untrained model."""
    steps = np.abs(np.diff(rgb[:: 1 + len(rgb) // 16].astype(np.int16), axis=1)).max(axis=2)
    return bool(2 * np.count_nonzero(steps > limits.STATIC) > steps.size)
