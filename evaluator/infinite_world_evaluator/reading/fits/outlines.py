"""Closed outlines: a neat ring, read from its own edges, or any loop that other stages have found."""

import math

import cv2
import numpy as np

from ...support.kernels import kernel
from .. import tolerances as limits
from ..tolerances import Tolerances
from ..trace.ink import Ink
from ..trace.marks import Contour, Marks
from .lines import read_lines
from .polygons import judge_polygon, notches_of, star_points
from .runs import corners
from .sides import Curve, Fit, fit_polygon
from .sketches import Loop, find_loop
from .verdict import Verdict, exception

_departures = kernel("ring_departures", np.float64, np.float64, np.float64, float, returns=(float, float))


def read_whole(marks: Marks, ink: Ink, tolerances: Tolerances) -> Verdict:
    """Read all the marks as one bare figure."""
    if marks.size < limits.LEAST_SIZE * ink.pixel_scale or marks.dirt > limits.SPECK_AREA:
        return exception("unresolved")
    lines = read_lines(marks, ink.pixel_scale, tolerances)
    if lines is not None and (lines.name == "parallel_lines" or len(marks.outlines) < 3):
        return lines
    verdict = read_strokes(marks, ink, tolerances) or read_region(marks.outlines[0], ink, tolerances)
    # Separate straight strokes are a polygon if they all but meet, and otherwise lines.
    return lines if lines is not None and verdict.count is None else verdict


def read_strokes(marks: Marks, ink: Ink, tolerances: Tolerances) -> Verdict | None:
    """Read the marks as the strokes of one outline. Return None if they are a fill."""
    if ring := read_ring(marks, ink, tolerances):
        return ring._replace(path=ring.vertices)
    if not marks.holes and len(marks.outlines) == 1 and is_solid(marks.outlines[0], ink.pixel_scale):
        return None
    loop = find_loop(marks, tolerances)
    if not isinstance(loop, Loop):
        return loop
    is_unbroken = len(marks.outlines) == 1 and marks.holes and not loop.gap
    outer_edge = _edge(marks.outlines[0], ink, 2 * marks.stroke) if is_unbroken else None
    return read_dashed(loop, marks.stroke, ink, tolerances, outer_edge)


def read_region(contour: Contour, ink: Ink, tolerances: Tolerances) -> Verdict:
    """Read the edge of a region, which may have rounded corners, or dots, ticks and spurs on it."""
    curve = _edge(contour, ink, 0.0)
    return _judge(curve, fit_polygon(curve, tolerances), tolerances)._replace(path=curve.points)


def read_dashed(loop: Loop, stroke: float, ink: Ink, tolerances: Tolerances, witness: Curve | None = None) -> Verdict:
    """Read a closed curve along the middle of strokes or dashes, which may have gaps."""
    size, jitter = float(np.ptp(loop.curve[:, :2], axis=0).max()), math.hypot(ink.jitter, loop.jitter)
    curve = Curve(loop.curve, loop.length, size, ink.pixel_scale, jitter, max(1.5 * stroke, loop.period))
    fit = fit_polygon(curve, tolerances, witness)
    verdict = _judge(curve, fit, tolerances)
    gap = loop.gap * (len(fit.sides) if fit else 3) / loop.length
    most = tolerances.gap / (1 if fit and not fit.is_exact else 2 if fit else 3)
    if gap > most or (fit and loop.gap and _lacks_a_side(fit, curve, loop.gap)):
        verdict = exception("open", gap=gap)
    elif fit and fit.is_ruled and not loop.is_neat:
        verdict = exception("tangled")
    elif fit and np.median(fit.sides["length"]) < 2 * loop.period:
        verdict = exception("curved")  # each dash of a curve is nearly straight
    return verdict._replace(measurements={**verdict.measurements, "gap": gap}, path=loop.curve)


def _lacks_a_side(fit: Fit, curve: Curve, gap: float) -> bool:
    """Say whether a gap takes up most of one side, however short that is."""
    lengths = np.abs(fit.sides["corner"] - np.roll(fit.sides["corner"], -1))
    return bool(((lengths < 1.5 * gap + curve.pen) & (fit.sides["points"] * curve.spacing < gap / 2)).any())


def _edge(contour: Contour, ink: Ink, pen: float) -> Curve:
    return Curve(contour.points, contour.length, contour.size, ink.pixel_scale, ink.jitter, pen)


def _judge(curve: Curve, fit: Fit | None, tolerances: Tolerances, outward: float = 0.0) -> Verdict:
    """Name a curve, given the polygon that fits it, if any."""
    if not (fit and fit.is_ruled) and (points := star_points(curve.points[:, :2])):
        if fit is None or (points <= limits.STAR_POINTS + 1 and len(fit.sides) <= 2 * points + 2):
            return exception("star", points=points)
    is_tiny = curve.size < limits.LEAST_ROUND * math.sqrt(curve.pixel * curve.jitter / limits.SMOOTH_JITTER)
    if is_tiny and (fit is None or fit.margin < limits.CLEAR_LEAD):
        return exception("unresolved")
    return judge_polygon(fit, outward, curve, tolerances) if fit else exception("curved")


def has_stubs(verdict: Verdict) -> bool:
    """Say whether some sides or lines are so short beside the others that they may be marks."""
    assert verdict.vertices is not None
    if verdict.measurements.get("exact") and verdict.measurements["margin"] > limits.CLEAR_LEAD:
        return False
    points = verdict.vertices.tolist()
    ends = (points, points[1:] + points[:1]) if verdict.name.endswith("polygon") else (points[::2], points[1::2])
    lengths = list(map(math.dist, *ends))
    return min(lengths) < limits.STUB * max(lengths)


def runs_through_a_fill(verdict: Verdict, marks: Marks) -> bool:
    """Say whether an outline is the middle line of ink too wide for a pen, such as a fill with a symbol cut out."""
    is_a_middle_line = bool(marks.holes) and "gap" in verdict.measurements
    return is_a_middle_line and marks.stroke > limits.THICKEST * marks.size


def is_solid(contour: Contour, pixel: float) -> bool:
    """Say whether a contour is the edge of a fill, and not of an open stroke."""
    width = 2 * contour.area / contour.length
    hull = cv2.convexHull(contour.points.astype(np.float32))
    if width > limits.SOLID_WIDTH * contour.size + 3 * pixel or contour.area > limits.SOLID_HULL * cv2.contourArea(
        hull
    ):
        return True
    is_a_band = width > max(limits.PEN_WIDTH * pixel, contour.size / 100)
    if is_a_band and contour.length > 2 * cv2.arcLength(hull, True) and len(notches_of(contour.points)[0]) < 2:
        return True  # it winds more than once round, as no outline does
    points = contour.points - contour.points.min(axis=0).round() + 2
    mask = np.zeros(points.max(axis=0)[::-1].astype(int) + 4, np.uint8)
    cv2.fillPoly(mask, [(points * 16).round().astype(np.int32)], 1, shift=4)
    thickest = 2 * float(cv2.distanceTransform(mask, cv2.DIST_L2, 3).max())
    return thickest > limits.SOLID_SWELLING * width + limits.SOLID_WIDTH / 2 * contour.size + 2 * pixel


def read_ring(marks: Marks, ink: Ink, tolerances: Tolerances) -> Verdict | None:
    """One ruled outline, read from its hole, whose corners are sharp however the stroke is joined."""
    if len(marks.outlines) != 1 or not marks.holes:
        return None
    outline, hole, pixel, stroke = marks.outlines[0], marks.holes[0], ink.pixel_scale, marks.stroke
    if len(marks.holes) + marks.flaws >= limits.STAR_POINTS:
        points = star_points(outline.points)
        if 0 < points <= len(marks.holes) + marks.flaws and hole.area > limits.STAR_CENTRE * marks.size**2:
            return exception("star", points=points)
    fit = fit_polygon(curve := _edge(hole, ink, stroke), tolerances)
    if fit is None or not (fit.is_ruled or fit.margin > limits.DECISIVE):
        return None
    is_unsure = fit.margin < (limits.CLEAR_LEAD if fit.is_exact else limits.DECISIVE)
    if len(marks.holes) == 1 and len(fit.sides) < limits.MANY_SIDES and is_unsure:
        return None  # the middle of the stroke and its outer edge may be clearer
    if len(marks.holes) > 1:
        second = marks.holes[1].size + 2 * stroke  # the strokes cover its two sharp ends
        return exception("tangled") if second > limits.SMALL * marks.size else None
    stray, bluntness = _departures(outline.points, corners(fit.sides, stroke), fit.sides["turn"], stroke)
    if stray > min(stroke, limits.SOLID_WIDTH * marks.size) / 2 + 2 * pixel + limits.STRAY * marks.size:
        return None
    if bluntness > limits.BLUNT * pixel:
        # A short side shrinks to nothing on the inside of a thick stroke, and shows on the outside.
        outer = fit_polygon(_edge(outline, ink, 2 * stroke), tolerances)
        if outer and outer.is_ruled and len(outer.sides) > len(fit.sides):
            return _judge(curve, outer, tolerances, -stroke / 2)
    return _judge(curve, fit, tolerances, stroke / 2)
