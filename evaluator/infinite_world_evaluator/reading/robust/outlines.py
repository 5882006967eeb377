"""Closed outlines: a neat ring, read from its own edges, or any loop that other stages have found."""

import math

import numpy as np

from .. import tolerances as limits
from ..tolerances import Tolerances
from .fitting import fit_exact, fit_freehand
from .ink import Ink
from .marks import Marks
from .polygons import bluntness, farthest_outside, judge_polygon, star_points
from .runs import corners
from .sketches import Loop
from .verdict import Verdict, exception


def read_ring(marks: Marks, ink: Ink, tolerances: Tolerances) -> Verdict | None:
    """One ruled outline, read from its hole, whose corners are sharp however the stroke is joined."""
    if len(marks.outlines) != 1 or not marks.holes:
        return None
    outline, hole, grain, stroke = marks.outlines[0], marks.holes[0], ink.grain, marks.stroke
    if len(marks.holes) + marks.flaws >= limits.STAR_POINTS:
        points = star_points(outline.points)
        if 0 < points <= len(marks.holes) + marks.flaws and hole.area > limits.STAR_CENTRE * marks.size**2:
            return exception("star", points=points)
    fit = fit_exact(hole.points, hole.length, grain, stroke, ink.jitter)
    if fit is None:
        return None
    if len(marks.holes) > 1:
        second = marks.holes[1].size + limits.HIDDEN_TIPS * stroke
        return exception("tangled") if second > limits.DIAGONAL * marks.size else None
    outer_corners = corners(fit.sides, stroke)
    if farthest_outside(outline.points, outer_corners) > stroke / 4 + 2 * grain + limits.STRAY * marks.size:
        return None
    if bluntness(outline.points, outer_corners, fit.sides, stroke) > limits.BLUNT * grain:
        # A short side shrinks to nothing on the inside of a thick stroke, and shows on the outside.
        outer = fit_exact(outline.points, outline.length, grain, 2 * stroke, ink.jitter)
        if outer is not None and len(outer.sides) > len(fit.sides):
            return judge_polygon(outer, corners(outer.sides, -stroke / 2), grain, tolerances)
    return judge_polygon(fit, corners(fit.sides, stroke / 2), grain, tolerances)


def read_loop(loop: Loop, marks: Marks, ink: Ink, tolerances: Tolerances) -> Verdict:
    grain = ink.grain
    pen = (loop.length, grain, 1.5 * marks.stroke, math.hypot(ink.jitter, loop.jitter))
    fit = fit_exact(loop.curve, *pen)
    # With a whole side missing, the outline is ruled only once its bridge counts as a side.
    bridged = fit_exact(np.ascontiguousarray(loop.curve[:, :2]), *pen) if loop.gap and fit is None else None
    if (ruled := fit or bridged) and (gap := loop.gap * len(ruled.sides) / loop.length) > tolerances.gap / 2:
        return exception("open", gap=gap)
    if fit is None:
        fit = fit_freehand(loop.curve, grain, tolerances)
        points = star_points(loop.curve[:, :2])
        if points and (fit is None or len(fit.sides) <= 2 * points + 2):
            return exception("star", points=points)
    if fit is None:
        is_tiny = loop.length < 2 * math.pi * limits.LEAST_RADIUS * grain
        return exception("open" if loop.gap > limits.OPEN_GAP * marks.size else "unresolved" if is_tiny else "curved")
    if fit.ruled and (loop.second_face > limits.RULED_SECOND_FACE or loop.leftover > limits.RULED_LEFTOVER):
        return exception("tangled", second_face=loop.second_face, leftover=loop.leftover)
    gap = loop.gap * len(fit.sides) / loop.length
    if gap > tolerances.gap:
        return exception("open", gap=gap)
    verdict = judge_polygon(fit, corners(fit.sides, 0.0), grain, tolerances)
    return verdict._replace(measurements={**verdict.measurements, "gap": gap})
