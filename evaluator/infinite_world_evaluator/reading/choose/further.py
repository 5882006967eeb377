"""Further figures whose pieces could each pass for a mark or a label, and so are looked for as a whole."""

import itertools

import cv2
import numpy as np

from ...support.arrays import as_pairs, quantile
from .. import tolerances as limits
from ..separate.edges import grown, sample
from .objects import Object
from .ownership import stroked
from .remainder import TOUCH, Remainder


def take_diagonal(rest: Remainder) -> None:
    """Take a stroke from corner to corner that is as bold and as solid as the outline, whatever it touches."""
    own, edges, drawn = rest.own, rest.picture.edges, rest.candidate.drawn
    within = np.flatnonzero(rest.is_left & (own.offsets < 0) & (edges.strength > own.strength / 2))
    if len(within) < limits.SMALL * rest.size * drawn or len(rest.candidate.corners) > limits.FEW_SIDES:
        return
    inner, reach = edges.where(within), max(limits.PEN * rest.size / 2, own.outer - own.inner) + limits.EDGE_SLACK
    clear = own.inside > stroked(rest.picture, rest.candidate, 2 * (3 - own.inner))
    for start, end in itertools.combinations(rest.candidate.corners.tolist(), 2):
        heading, steps = (end - start) / (abs(end - start) + 1e-9), np.arange(0, abs(end - start), 2)
        steps = steps[sample(clear, start + heading * steps)]
        local = (inner.points - start) * np.conj(heading)
        is_along = (np.abs(local.imag) < reach) & (inner.runs_along(heading) | (drawn < 1))
        steps, whole = steps[np.isin(steps // 2, local.real[is_along] // 2)], len(steps)
        if 2 * whole > limits.SMALL * abs(end - start) and len(steps) > limits.CLOSED * drawn * whole:
            across = rest.picture.colors_at(start + heading * (steps[:, None] + 1j * np.arange(-reach - 2, reach + 3)))
            changes = np.linalg.norm(across - across[:, :1], axis=2)  # between two facets, the change lasts
            is_stroke = np.median(changes[:, -1]) < np.median(changes.max(axis=1)) / 2
            if is_stroke and own.has_the_hue_of(inner.where(is_along)):
                rest.take("tangled", within[is_along])


def take_partition(rest: Remainder) -> None:
    """Take strokes like the outline's that part a fill into large faces, as in a frustum or in shapes that overlap.

    Two faces of a convex figure are left alone, since a height makes those.
    """
    own, picture, within = rest.own, rest.picture, rest.is_left & (rest.own.offsets < 0)
    if own.fill is None or rest.rules or rest.candidate.compound or np.count_nonzero(within) < limits.SMALL * rest.size:
        return
    gray, pen = cv2.cvtColor(picture.rgb, cv2.COLOR_RGB2GRAY), np.ones((int(own.outer - own.inner) + 5 | 1,) * 2)
    ridges = [cv2.morphologyEx(gray, kind, pen) for kind in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT)]
    heights = [quantile(sample(grown(ridge, 2), picture.edges.points[own.flags]), 0.5) for ridge in ridges]
    is_clear = own.inside & (ridges[int(np.argmax(heights))] < max(heights) / 4)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(is_clear, connectivity=4)
    is_wide = cv2.distanceTransform(is_clear, cv2.DIST_L2, 3) > 1.5 * limits.PEN * rest.size
    is_outermost = stroked(picture, rest.candidate, 2 * (5 - own.inner)) > 0
    faces = np.intersect1d(labels[is_wide], labels[is_outermost])
    corners = as_pairs(rest.candidate.corners).astype(np.float32)
    is_concave = len(corners) > 0 and not cv2.isContourConvex(corners)
    large = np.count_nonzero(boxes[faces, 2:4].max(axis=1) > limits.LARGE_FACE * rest.size)
    if max(heights) > 4 * limits.LEAST_CONTRAST and large + is_concave > 2:
        rest.take("tangled", within)


def take_further_line(rest: Remainder) -> None:
    """Take the edges that add up to one more line beside a set of lines, however faint or broken."""
    candidate, edges = rest.candidate, rest.picture.edges
    heading = np.exp(1j * np.angle(candidate.ends[0] - candidate.starts[0]))
    ends, local = np.concatenate([candidate.starts, candidate.ends]) / heading, edges.points / heading
    margin = 1.5 * np.ptp(ends.imag) / max(1, len(candidate.starts) - 1)
    is_along = rest.is_left & edges.runs_along(heading) & (np.abs(edges.chroma - rest.own.chroma) < limits.SAME_PEN)
    is_along &= (ends.imag.min() - margin < local.imag) & (local.imag < ends.imag.max() + margin)
    # An edge that runs on far past the lines is a horizon, so what lies beyond their ends counts against it.
    weights = np.where((ends.real.min() < local.real) & (local.real < ends.real.max()), 1, -2)
    counts = np.bincount((local.imag[is_along] - ends.imag.min() + margin).astype(int), weights[is_along], 2)
    if (counts[1:] + counts[:-1]).max() > 0.6 * np.median(np.abs(candidate.ends - candidate.starts)):
        rest.take("multiple", is_along)


def is_a_branch(rest: Remainder, it: Object) -> bool:
    """Say whether an object is a bold stroke that joins two lines, or is like one more side within an outline."""
    own, corners = rest.own, rest.candidate.corners
    if it.strength < own.strength / 2 or not (is_touching := rest.touching(it)).any():
        return False
    if not rest.candidate.rings:
        is_across = np.ptp(own.nearest[it.members[is_touching]]) > 0 and own.has_the_hue_of(it.edges)
        return bool(is_across) and it.is_a_bar
    is_within = own.fill is None and quantile(it.offsets, 0.5) < 0
    if len(corners) <= limits.FEW_SIDES or rest.candidate.compound or not is_within:
        return False
    return it.size > max(TOUCH, quantile(np.abs(corners - np.roll(corners, 1)), 0.5) / 3)


def is_a_silhouette(rest: Remainder) -> bool:
    """Say whether the candidate is only the ragged outer edge of a scribble, with much more of its pen inside."""
    verdict, within = rest.candidate.verdict, rest.is_left & (rest.own.offsets < 0)
    is_ragged = verdict.name == "irregular_polygon" and (verdict.count or 0) > limits.FEW_SIDES
    is_full = rest.picture.weights[within].sum() > limits.SMALL * rest.own.share
    return is_ragged and is_full and rest.own.has_the_pen_of(rest.picture.edges.where(within))


def loose_dashes(rest: Remainder, objects: list[Object]) -> list[Object]:
    """Return the dashes of a dashed outline's own pen that lie off it, if they are enough for one more side."""
    if rest.candidate.drawn == 1 or not rest.candidate.rings:
        return []
    apart = (it for it in objects if np.abs(it.offsets).max() > 2 * TOUCH)
    dashes = [it for it in apart if it.is_a_bar and rest.own.has_the_pen_of(it.edges)]
    return dashes if sum(it.size for it in dashes) > limits.SMALL * rest.size * rest.candidate.drawn else []


def is_covered(rest: Remainder, objects: list[Object]) -> bool:
    """Say whether large, bold objects lie across an outline and have nearly as much ink as it, as huge letters do."""
    large = (it for it in objects if np.hypot(it.size, it.breadth) > limits.MARK * rest.size)
    bold = [it for it in large if it.strength > rest.own.strength / 2]
    sides = {quantile(it.offsets, 0.5) < 0 for it in bold if rest.touching(it).any()}
    is_much = sum(rest.picture.weights[it.members].sum() for it in bold) > limits.CLOSED * rest.own.share
    return len(sides) == 2 and bool(is_much) and not rest.rules


def is_a_frame(rest: Remainder) -> bool:
    """Say whether the candidate is an upright rectangle round the canvas, with more than a row of text in it."""
    path, edges, canvas = rest.candidate.starts, rest.picture.edges, rest.picture.canvas
    width, height = np.ptp(path.real), np.ptp(path.imag)
    is_round_the_canvas = min(width / canvas.real, height / canvas.imag) >= limits.FRAME_SPAN
    if not (is_round_the_canvas or rest.rules) or np.count_nonzero(rest.own.inside) < 0.9 * width * height:
        return False
    is_bold = edges.strength > min(rest.own.strength, rest.picture.strong) / 3
    held = edges.points[rest.is_left & is_bold & (rest.own.offsets < -limits.PEN * rest.size)]
    spread = min(quantile(part, 0.8) - quantile(part, 0.2) for part in (held.real, held.imag))
    return len(held) > rest.size / 2 and spread > limits.MARK / 4 * rest.size


def is_a_loose_shape(rest: Remainder, it: Object, objects: list[Object]) -> bool:
    """Say whether a small object is a bold dot or shape that neither marks the figure nor stands in a word."""
    is_apart = np.abs(it.offsets).min() > min(it.size, limits.SHADOW_REACH * rest.size)
    is_on_fill = rest.own.fill is not None and it.offsets[0] < 0
    if not is_apart or is_on_fill or it.strength < rest.own.strength / 3 or not it.is_convex:
        return False
    if it.breadth < TOUCH and not rest.own.has_the_hue_of(it.edges) and _lies_between(rest, it):
        return False  # it is a dash of a construction line
    if rest.rules and np.abs(rest.rules.points - it.centre).min() < 3 * it.size:
        return False  # it numbers an axis
    is_a_group = len(rest.candidate.rings) > 1  # whose shapes may be no larger than letters
    return not any(each.is_beside(it) and (is_a_group or not each.is_convex) for each in objects)


def _lies_between(rest: Remainder, it: Object) -> bool:
    """Say whether further edges lie close to an object on two opposite sides."""
    steps = rest.picture.edges.points[rest.is_left] - it.centre
    steps = steps[(0.75 * it.size < np.abs(steps)) & (np.abs(steps) < 2.5 * it.size)]
    return bool((np.abs(steps[:, None] + steps) < limits.EDGE_SLACK).any())
