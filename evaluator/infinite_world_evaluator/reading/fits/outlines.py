"""Closed outlines: a neat ring, read from its own edges, or any loop that other stages have found."""

import math

import cv2
import numpy as np

from ...support.jit import Bytes, Floats
from .. import tolerances as limits
from ..pixels.ink import Ink
from ..pixels.marks import Contour, Marks
from ..tolerances import Tolerances
from .freehand import fit_careful, fit_freehand
from .lines import read_lines
from .polygons import bluntness, farthest_outside, judge_polygon, star_points
from .runs import LENGTH, TURN, corners
from .sides import Fit, fit_exact, fit_marked, without_stubs
from .sketches import Loop, find_loop
from .verdict import Verdict, exception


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
    return read_loop(loop, marks.size, marks.stroke, ink, tolerances) if isinstance(loop, Loop) else loop


def read_region(contour: Contour, ink: Ink, tolerances: Tolerances) -> Verdict:
    """Read the edge of a region, which may have rounded corners, or dots, ticks and spurs on it."""
    fit, path = fit_exact(contour.points, contour.length, ink.pixel_scale, 0.0, ink.jitter), contour.points
    if fit is None or _may_be_marked(fit):
        curve = _without_spurs(contour)
        marked = fit_marked(curve, contour.size, ink.pixel_scale, ink.jitter) if len(curve) > 16 else None
        fit, path = (marked, curve) if _is_simpler(marked, fit) else (fit, path)
    if fit is None:
        return read_loop(Loop(contour.points, contour.length), contour.size, 0.0, ink, tolerances)
    return judge_polygon(fit, corners(fit.sides, 0.0), ink.pixel_scale, tolerances)._replace(path=path)


def _may_be_marked(fit: Fit) -> bool:
    """Say whether one side is a stub, or enough are short that they could be a simpler polygon's rounded corners."""
    lengths = sorted(fit.sides[:, LENGTH].tolist())
    kept = int(limits.SIMPLER * len(lengths))
    return lengths[0] < limits.STUB * lengths[-1] or (kept > 2 and lengths[-kept - 1] < 0.4 * lengths[-1])


def _is_simpler(marked: Fit | None, exact: Fit | None) -> bool:
    """Say whether the short sides of an exact fit are better taken for rounded corners and marks."""
    if marked is None or exact is None:
        return marked is not None
    return (
        len(marked.sides) <= limits.SIMPLER * len(exact.sides)
        or exact.sides[:, LENGTH].min() < limits.STUB * exact.sides[:, LENGTH].max()
    )


def read_dashed(loop: Loop, stroke: float, ink: Ink, tolerances: Tolerances) -> Verdict:
    """Read a closed chain of dashes."""
    return read_loop(loop, float(np.ptp(loop.curve[:, :2], axis=0).max()), stroke, ink, tolerances)


def has_stubs(verdict: Verdict) -> bool:
    """Say whether some sides or lines are so short beside the others that they may be marks."""
    assert verdict.vertices is not None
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
    hull = cv2.contourArea(cv2.convexHull(contour.points.astype(np.float32)))
    if width > limits.SOLID * contour.size or contour.area > limits.SOLID_HULL * hull:
        return True
    thickest = 2 * float(cv2.distanceTransform(_filled(contour)[0], cv2.DIST_L2, 3).max())
    return thickest > limits.SOLID_SWELLING * width + limits.SOLID / 3 * contour.size + 2 * pixel


def _filled(contour: Contour) -> tuple[Bytes, Floats]:
    """Return a mask of the inside of a contour, and the contour's points on that mask."""
    points = contour.points - contour.points.min(axis=0).round() + 2
    mask = np.zeros(points.max(axis=0)[::-1].astype(int) + 4, np.uint8)
    cv2.fillPoly(mask, [(points * 16).round().astype(np.int32)], 1, shift=4)
    return mask, points


def _without_spurs(contour: Contour) -> Floats:
    """Leave out the points that belong to thin strokes, which a morphological opening removes."""
    mask, points = _filled(contour)
    radius = limits.PEN_SHARE * contour.size / 2 + 1.5
    core = cv2.distanceTransform(mask, cv2.DIST_L2, 3) > radius
    distances = cv2.distanceTransform((~core).view(np.uint8), cv2.DIST_L2, 3)
    columns, rows = points.round().astype(int).T
    return contour.points[distances[rows, columns] < 1.5 * radius + 1]


def read_ring(marks: Marks, ink: Ink, tolerances: Tolerances) -> Verdict | None:
    """One ruled outline, read from its hole, whose corners are sharp however the stroke is joined."""
    if len(marks.outlines) != 1 or not marks.holes:
        return None
    outline, hole, pixel, stroke = marks.outlines[0], marks.holes[0], ink.pixel_scale, marks.stroke
    if len(marks.holes) + marks.flaws >= limits.STAR_POINTS:
        points = star_points(outline.points)
        if 0 < points <= len(marks.holes) + marks.flaws and hole.area > limits.STAR_CENTRE * marks.size**2:
            return exception("star", points=points)
    fit = fit_exact(hole.points, hole.length, pixel, stroke, ink.jitter)
    if fit is None:
        return None
    if _may_be_marked(fit) and _is_simpler(fit_marked(hole.points, hole.size, pixel, ink.jitter), fit):
        return None
    if len(marks.holes) > 1:
        second = marks.holes[1].size + limits.HIDDEN_TIPS * stroke
        return exception("tangled") if second > limits.DIAGONAL * marks.size else None
    outer_corners = corners(fit.sides, stroke)
    if farthest_outside(outline.points, outer_corners) > stroke / 4 + 2 * pixel + limits.STRAY * marks.size:
        return None
    if bluntness(outline.points, outer_corners, fit.sides, stroke) > limits.BLUNT * pixel:
        # A short side shrinks to nothing on the inside of a thick stroke, and shows on the outside.
        outer = fit_exact(outline.points, outline.length, pixel, 2 * stroke, ink.jitter)
        if outer is not None and len(outer.sides) > len(fit.sides):
            return judge_polygon(outer, corners(outer.sides, -stroke / 2), pixel, tolerances)
    return judge_polygon(fit, corners(fit.sides, stroke / 2), pixel, tolerances)


def read_loop(loop: Loop, size: float, stroke: float, ink: Ink, tolerances: Tolerances) -> Verdict:
    """Read a closed curve, ruled or freehand, that may have gaps."""
    return _judge_loop(loop, size, stroke, ink, tolerances)._replace(path=loop.curve)


def _is_a_sketch(marked: Fit | None, loop: Loop, pixel: float, tolerances: Tolerances) -> bool:
    """Say whether a fit to the straight stretches has a hand's many sides, or a shallow corner that is a bow."""
    if marked is not None and len(marked.sides) >= limits.CAREFUL_SIDES:
        return fit_careful(loop.curve, loop.length, pixel, tolerances) is not None
    if marked is None or np.abs(marked.sides[:, TURN]).min() >= 2 * math.radians(tolerances.corner):
        return False
    sketch = fit_freehand(loop.curve, pixel, tolerances)
    return sketch is not None and len(sketch.sides) < len(marked.sides)


def _judge_loop(loop: Loop, size: float, stroke: float, ink: Ink, tolerances: Tolerances) -> Verdict:
    pixel = ink.pixel_scale
    pen = (loop.length, pixel, 1.5 * stroke, math.hypot(ink.jitter, loop.jitter))
    fit = fit_exact(loop.curve, *pen)
    if not loop.gap and loop.curve.shape[1] > 2 and (fit is None or _may_be_marked(fit)):
        marked = fit_marked(loop.curve[:, :2], size, pixel, pen[3])
        if _is_simpler(marked, fit) and (fit or not _is_a_sketch(marked, loop, pixel, tolerances)):
            fit = marked
    # With a whole side missing, the outline is ruled only once its bridge counts as a side.
    bridged = fit_exact(np.ascontiguousarray(loop.curve[:, :2]), *pen) if loop.gap and fit is None else None
    if (ruled := fit or bridged) and (gap := loop.gap * len(ruled.sides) / loop.length) > tolerances.gap / 2:
        return exception("open", gap=gap)
    if fit is None:
        fit = fit_careful(loop.curve, loop.length, pixel, tolerances) or fit_freehand(loop.curve, pixel, tolerances)
        points = star_points(loop.curve[:, :2])
        if points and (fit is None or len(fit.sides) <= 2 * points + 2):
            return exception("star", points=points)
    is_tiny = loop.length < 2 * math.pi * limits.LEAST_RADIUS * math.sqrt(pixel * ink.jitter / limits.SMOOTH_JITTER)
    if fit is None or (is_tiny and fit.margin < limits.CLEAR_MARGIN):
        return exception("open" if loop.gap > limits.OPEN_GAP * size else "unresolved" if is_tiny else "curved")
    if fit.ruled and (loop.second_face > limits.RULED_SECOND_FACE or loop.leftover > limits.RULED_LEFTOVER):
        return exception("tangled", second_face=loop.second_face, leftover=loop.leftover)
    gap = loop.gap * len(fit.sides) / loop.length
    if gap > tolerances.gap:
        return exception("open", gap=gap)
    if np.median(fit.sides[:, LENGTH]) < 2 * loop.period:
        return exception("curved")  # each dash of a curve is nearly straight
    fit = without_stubs(fit, 1.3 * loop.period) if loop.period else fit
    verdict = judge_polygon(fit, corners(fit.sides, 0.0), pixel, tolerances)
    return verdict._replace(measurements={**verdict.measurements, "gap": gap})
