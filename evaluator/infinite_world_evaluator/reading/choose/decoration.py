"""The description of the edges that are not a candidate's own.

Each edge is given to the first model that draws it: the background's texture, upright rules, a shadow, or an object of
some kind. What no model of decoration draws is a further figure, named by the exception that it makes.
"""

from collections import Counter

import numpy as np

from ...support.arrays import as_pairs, quantile
from .. import tolerances as limits
from ..separate.edges import Picture, grown, sample
from .backdrops import take_hatching, take_rules, take_shadow
from .candidates import Candidate
from .further import (
    is_a_branch,
    is_a_frame,
    is_a_loose_shape,
    is_a_silhouette,
    is_covered,
    loose_dashes,
    take_diagonal,
    take_further_line,
    take_partition,
)
from .objects import Object, split_into_objects
from .ownership import Own, stroked
from .remainder import TOUCH, Remainder

FURTHER = ("multiple", "tangled")
REGULAR = ("axes", "frame", "grid", "shadow", "texture")  # a few numbers describe each of these
_BESIDE_AN_OUTLINE = (take_hatching, take_shadow, take_diagonal, take_partition)
_BESIDE_LINES = (take_shadow, take_further_line)


def describe_rest(candidate: Candidate, own: Own, picture: Picture, faint: float) -> Counter[str]:
    """Return the share of the picture's edges that each kind of decoration or further figure has. "" is noise."""
    rest = Remainder(candidate, own, picture, ~own.flags, Counter(), candidate.size)
    floor = faint * own.strength * (1.5 if candidate.rings else 0.8)  # among lines, a dim one counts
    floor = max(floor, min(limits.TEXTURE_MARGIN * picture.texture, 0.6 * own.strength))
    if np.count_nonzero(rest.is_left) > limits.FEWEST_EDGES:
        take_rules(rest, min(floor, picture.texture) / 2)
        is_faint = rest.is_left & (picture.edges.strength < floor)
        rest.take("texture" if (is_faint & (own.offsets > 0)).sum() > own.flags.sum() else "", is_faint)
    if np.count_nonzero(rest.is_left) > limits.FEWEST_EDGES:
        for take in _BESIDE_AN_OUTLINE if candidate.rings else _BESIDE_LINES:
            take(rest)
        _take_objects(rest)
    return rest.shares


def _take_objects(rest: Remainder) -> None:
    """Take each large object by its kind, and then the small marks together."""
    candidate, own, edges, weights = rest.candidate, rest.own, rest.picture.edges, rest.picture.weights
    inset = (candidate.ends - candidate.starts) / 8  # what crosses a line is one object, but labels at its end are not
    middles = candidate._replace(starts=candidate.starts + inset, ends=candidate.ends - inset)
    hidden = None if candidate.rings else grown(stroked(rest.picture, middles, candidate.widths), 3)
    objects = split_into_objects(rest.picture, rest.is_left, own.offsets, rest.size, hidden, candidate.widths.max())
    for it in [it for it in objects if is_a_branch(rest, it)] + loose_dashes(rest, objects):
        rest.take("tangled", it.members)
    if candidate.rings and is_covered(rest, objects):
        rest.take("tangled", rest.is_left.copy())
    if is_a_frame(rest) or is_a_silhouette(rest):
        rest.take("multiple", rest.is_left & (own.offsets < 0))
    objects = [it for it in objects if rest.is_left[it.members].all()]
    names = [it for it in objects if _names_a_vertex(rest, it)]
    if not all(it.is_convex for it in names):  # a D or an O among such letters is no shape
        objects = [it for it in objects if not any(it is each for each in names)]
    large = [it for it in objects if np.hypot(it.size, it.breadth) > limits.MARK * rest.size]
    is_small = rest.is_left.copy()
    for it in large:
        is_small[it.members] = False
    is_labelled = np.count_nonzero(np.abs(own.offsets[is_small]) > limits.PEN * rest.size) > limits.FEWEST_EDGES
    for it in large:
        rest.take(_kind_of(rest, it, objects, bool(is_labelled)), it.members)
    loose = [it for it in objects if rest.is_left[it.members[0]] and is_a_loose_shape(rest, it, objects)]
    unit = max(np.ptp(ring.real) for ring in candidate.rings) if len(candidate.rings) > 1 else rest.size
    if sum(it.size for it in loose) > limits.LOOSE_SHAPES * unit:
        rest.take("multiple", np.concatenate([it.members for it in loose]))
    most = limits.MOST_LABELS if len(candidate.starts) > 1 else limits.SMALL  # one line is easily found in anything
    if (candidate.drawn < 1 or not candidate.verdict.is_ruled) and own.has_the_pen_of(edges.where(is_small)):
        most = min(most, limits.LEAST_SUPPORT)  # as many dashes again are a second figure
    if weights[rest.is_left].sum() + rest.shares.get("label", 0) > most * own.share:
        rest.take("multiple", is_small)
    elif np.count_nonzero(rest.is_left) > limits.FEWEST_EDGES:
        rest.take("label" if is_labelled else "mark", rest.is_left.copy())


def _names_a_vertex(rest: Remainder, it: Object) -> bool:
    """Say whether an object stands at a vertex and is as small as a letter."""
    is_near = np.abs(rest.candidate.corners - it.centre).min(initial=np.inf) <= 1.5 * it.size + TOUCH
    return bool(is_near) and it.size < limits.SMALL * rest.size


def _kind_of(rest: Remainder, it: Object, objects: list[Object], is_labelled: bool) -> str:
    """Return the kind of decoration that a large object is, or the exception that it makes."""
    own, size, is_closed = rest.own, rest.size, bool(rest.candidate.rings)
    is_inside, is_dim = is_closed and quantile(it.offsets, 0.5) < 0, it.strength < own.strength / 2
    is_on_fill = is_inside and own.fill is not None
    if is_on_fill and not it.is_stroke and (is_dim or _is_a_tint(rest, it)):
        return "shading"
    is_scenery = rest.candidate.is_a_solid and quantile(it.edges.chroma, 0.5) < limits.SAME_PEN
    if is_scenery and not own.has_the_pen_of(it.edges):
        if it.is_stroke and is_labelled and it.breadth > limits.SHADOW_REACH * size:
            return "axes"
        if not it.is_stroke and rest.touching(it).any():
            return "shadow"
    if it.closure > (0.97 if is_on_fill else limits.CLOSED):  # a bold digit on a sign is nearly closed too
        if not any(each.is_beside(it) and each.closure <= limits.CLOSED for each in objects):  # it is in no word
            return "label" if is_dim and rest.rules and is_labelled and not is_inside else "multiple"  # a legend
    extent = max(size, float(np.ptp(as_pairs(rest.candidate.starts), axis=0).max()))
    is_straight, is_thin = it.straight_length >= limits.SMALL * size, it.breadth < limits.MARK * extent
    touching = it.edges.points[rest.touching(it)]
    has_the_pen = own.has_the_pen_of(it.edges)
    has_few_sides = is_closed and 0 < len(rest.candidate.corners) <= limits.FEW_SIDES
    if has_few_sides and len(touching) and np.abs(it.offsets).max() < limits.PEN * size + TOUCH and it.is_stroke:
        return "mark"  # the pen has gone over a side again
    if has_the_pen and len(touching) and np.hypot(np.ptp(touching.real), np.ptp(touching.imag)) > 0.7 * it.size:
        if it.straight_length > it.size * (0.7 if is_inside else 1 / 3) and not (is_inside and is_labelled):
            return "tangled"  # it meets the figure at both ends, and so closes a second face
    is_a_row = is_thin or (2 * it.breadth < min(it.size, size) and not len(touching))
    is_a_line = is_straight and it.edges.commonest_direction()[1] > 0.6
    if it.size < limits.SMALL * size or (is_a_row and not is_a_line and not it.is_smooth):
        return "label"
    if is_dim and not is_inside and own.share > 0.5 and (it.touches_the_border or it.is_stroke or len(touching)):
        is_cast = len(touching) and not own.has_the_hue_of(it.edges)
        if is_cast or not (it.is_stroke and it.is_smooth):  # it is no faint pen's line
            return "horizon" if it.touches_the_border else "texture" if it.is_stroke else "shadow"
    is_slender = it.breadth < TOUCH or it.straight_length > max(0.7 * it.size, 1.4 * it.breadth)
    if is_slender and not is_inside:
        is_long = it.size > limits.LONGER * size or not it.is_stroke
        if is_long and is_dim + it.touches_the_border + (not it.is_stroke) > 1:
            return "horizon"
    if is_closed and is_straight and is_thin and it.is_stroke and is_labelled:
        is_a_side = len(touching) and not is_dim and own.has_the_hue_of(it.edges)
        if is_inside or not (is_a_side or (has_the_pen and rest.rules)):
            return "construction line"
    is_huge = not is_on_fill and it.size > limits.HUGE * size and it.breadth > limits.SMALL * size
    if not is_inside or is_huge:
        return "tangled" if len(touching) and not is_closed else "multiple"
    if it.is_stroke and is_straight and len(touching):
        return "tangled"
    if not is_on_fill and has_the_pen and (len(touching) or ((is_straight or it.is_smooth) and it.is_stroke)):
        return "tangled" if len(touching) else "multiple"
    return "symbol"


def _is_a_tint(rest: Remainder, it: Object) -> bool:
    """Say whether both sides of an object's edges have the fill's hue, as a highlight or a facet does."""
    assert rest.own.fill is not None
    hue = rest.own.fill - rest.own.fill.mean()
    sides = sample(rest.picture.rgb, it.edges.points + np.array([[-2.5], [2.5]]) * it.edges.normal).astype(float)
    sides -= sides.mean(axis=2, keepdims=True)
    kept = sides @ hue / (np.linalg.norm(sides, axis=2) + limits.LEAST_CONTRAST) / (np.linalg.norm(hue) + 1e-9)
    return quantile(kept.min(axis=0), 0.5) > limits.CLOSED
