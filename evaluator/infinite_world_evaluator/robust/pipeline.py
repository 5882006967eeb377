"""The robust reader: ground, contrast, ink, marks, then lines or an outline, then colour."""

import math

from .. import tolerances as limits
from ..jit import Bytes, Floats
from ..reading import Reading
from ..tolerances import Tolerances
from .colors import find_color, name_color
from .contrast import find_contrast
from .fills import has_inner_figure, is_filled
from .fitting import Fit, fit_exact, fit_freehand
from .ground import find_ground
from .ink import Ink, find_ink
from .lines import read_lines
from .marks import Marks, find_marks
from .polygons import farthest_outside, judge_polygon, star_points
from .runs import corners
from .sketches import Loop, find_loop
from .verdict import Verdict, exception


def read_robust(rgb: Bytes, tolerances: Tolerances) -> Reading:
    ground = find_ground(rgb)
    contrast = find_contrast(rgb, ground, tolerances.faint)
    measurements = {"contrast": float(contrast.peak), "noise": float(contrast.noise)}
    if contrast.peak <= max(contrast.floor, limits.LEAST_SIGNAL * contrast.noise):
        is_quiet = contrast.noise <= limits.LEAST_CONTRAST
        return Reading(exception="blank" if is_quiet else "unresolved", measurements=measurements)
    ink = find_ink(contrast)
    marks = find_marks(ink)
    if marks is None:
        return Reading(exception="unresolved", measurements=measurements)
    verdict = _read_marks(marks, ink, contrast.rgb, tolerances)
    measurements |= {"size": marks.size, "stroke": marks.stroke, "grain": ink.grain, **verdict.measurements}
    color, background = find_color(contrast, ground, ink), name_color(*ground.surface[0].tolist())
    if verdict.vertices is None:
        return Reading(color=color, exception=verdict.name, measurements=measurements, background=background)
    vertices = tuple((x, y) for x, y in ink.to_image(verdict.vertices).round(2).tolist())
    return Reading(verdict.name, verdict.count, color, None, vertices, measurements, background)


def _read_marks(marks: Marks, ink: Ink, rgb: Bytes, tolerances: Tolerances) -> Verdict:
    if marks.size < limits.LEAST_SIZE * ink.grain or marks.dirt > limits.SPECK_AREA:
        return exception("unresolved")
    lines = read_lines(marks, ink.grain, tolerances)
    if lines is not None and (lines.name == "parallel_lines" or len(marks.outlines) < 3):
        return lines
    if ring := _read_ring(marks, ink.grain, tolerances):
        return ring
    if is_filled(marks, ink):
        outline = marks.outlines[0]
        if has_inner_figure(outline, ink, rgb):
            return exception("multiple")
        return _read_loop(Loop(outline.points, outline.length, 0.0, 0.0), ink.grain, 0.0, tolerances)
    loop = find_loop(marks, tolerances)
    verdict = _read_loop(loop, ink.grain, marks.stroke, tolerances) if isinstance(loop, Loop) else loop
    # Separate straight strokes are a polygon if they all but meet, and otherwise lines.
    return lines if lines is not None and verdict.count is None else verdict


def _read_ring(marks: Marks, grain: float, tolerances: Tolerances) -> Verdict | None:
    """A neat outline, read from its hole, whose corners are sharp however the stroke is joined."""
    if len(marks.outlines) != 1 or len(marks.holes) != 1:
        return None
    hole = marks.holes[0]
    fit = fit_exact(hole.points, hole.length, grain, marks.stroke)
    if fit is None:
        return None
    stray = farthest_outside(marks.outlines[0].points, corners(fit.sides, marks.stroke))
    if stray > marks.stroke / 4 + 2 * grain + limits.STRAY * marks.size:
        return None
    return judge_polygon(fit, corners(fit.sides, marks.stroke / 2), grain, tolerances)


def _read_loop(loop: Loop, grain: float, stroke: float, tolerances: Tolerances) -> Verdict:
    fit = fit_exact(loop.curve, loop.length, grain, 1.5 * stroke)
    if fit is None:
        fit = fit_freehand(loop.curve, grain, tolerances)
        points = star_points(loop.curve[:, :2])
        if points and (fit is None or len(fit.sides) <= 2 * points + 2):
            return exception("star", points=points)
    if fit is None:
        is_tiny = loop.length < 2 * math.pi * limits.LEAST_RADIUS * grain
        return exception("unresolved" if is_tiny else "curved")
    if fit.ruled and loop.second_face > limits.RULED_SECOND_FACE:
        return exception("tangled", second_face=loop.second_face)
    vertices = corners(fit.sides, 0.0)
    gap = _gap_share(loop, fit, vertices)
    if gap > (tolerances.gap / 2 if fit.ruled else tolerances.gap):
        return exception("open", gap=gap)
    verdict = judge_polygon(fit, vertices, grain, tolerances)
    return verdict._replace(measurements={**verdict.measurements, "gap": gap})


def _gap_share(loop: Loop, fit: Fit, vertices: Floats) -> float:
    return loop.gap * len(vertices) / loop.length
