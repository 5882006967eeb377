"""What kind of decoration an object beside a figure is, or which exception it makes of the picture."""

from typing import NamedTuple

import numpy as np

from .. import tolerances as limits
from ..pixels.edges import Picture, commonest_direction, is_upright, sample
from .candidates import Candidate
from .claims import Claim
from .objects import Object

_TOUCH = 2 * limits.EDGE_SLACK + 2  # pixels from a stroke within which an object meets it


class Setting(NamedTuple):
    """What an object is judged against."""

    candidate: Candidate
    claim: Claim
    picture: Picture
    objects: list[Object]
    is_labelled: bool  # the picture has text, so it is a diagram
    has_backdrop: bool


def kind_of(it: Object, setting: Setting) -> str:
    """Return the name of a decoration, or `multiple` or `tangled`. The first rule that fits decides."""
    candidate, claim, size = setting.candidate, setting.claim, setting.candidate.size
    is_inside = candidate.is_closed and float(np.median(it.offsets)) < 0
    is_on_fill, is_dim = is_inside and claim.fill is not None, it.strength < claim.strength / 2
    is_straight, is_thin = it.straight_length >= limits.SMALL * size, it.breadth < limits.TEXT_HEIGHT * size
    if is_on_fill and not it.is_stroke and (is_dim or _is_a_tint(it, claim, setting.picture)):
        return "shading"
    is_a_shape = it.size > limits.SMALLEST_SHAPE * size / 2**0.5 and it.is_a_shape
    is_a_shape = is_a_shape and (not is_on_fill or it.closure > 0.97)  # a bold digit on a sign is nearly closed too
    if is_a_shape and not any(each.is_beside(it) and not each.is_a_shape for each in setting.objects if is_inside):
        return "label" if is_dim and not is_inside and _is_a_legend(it, setting) else "multiple"
    if candidate.is_closed and _closes_a_second_face(it, claim, is_inside) and not (is_inside and setting.is_labelled):
        return "tangled"
    if it.size < limits.SMALL * size or (is_thin and not is_straight and not it.is_smooth):
        return "label"
    is_behind = is_dim and not is_inside and claim.share > 0.5 and max(setting.picture.rgb.shape) > limits.COARSE
    if is_behind and (setting.has_backdrop or not it.is_stroke or not it.is_smooth):  # it is no faint pen's line
        return "horizon" if it.touches_the_border else "texture" if it.is_stroke else "shadow"
    if setting.has_backdrop and not claim.has_the_hue_of(it.edges) and not _joins_corners(it, candidate):
        if is_upright(commonest_direction(it.edges)[0]) or not it.is_smooth:
            return "label"  # a stretch of an axis or a grid, with its numbers
    if it.touches_the_border and not is_inside and _is_slender(it) and (is_dim or not it.is_stroke):
        if not it.is_stroke or it.size > limits.LONGER * size:
            return "horizon"
    if not candidate.is_closed:
        return "tangled" if it.offsets.min() < _TOUCH else "multiple"
    if is_straight and is_thin and it.is_stroke and setting.is_labelled and not _joins_corners(it, candidate):
        return "construction line"
    if not is_inside:
        return "multiple"
    touches = it.offsets.max() > claim.inner - _TOUCH - 1
    if it.is_stroke and touches and is_straight:
        return "tangled"
    if not is_on_fill and claim.has_the_pen_of(it.edges) and (is_straight or it.is_smooth):
        if it.is_stroke or touches:
            return "tangled" if touches else "multiple"
    return "symbol"


def _is_slender(it: Object) -> bool:
    return it.breadth < _TOUCH or (it.is_a_line and it.breadth < it.size / 2)


def _is_a_tint(it: Object, claim: Claim, picture: Picture) -> bool:
    """Say whether both sides of an object's edges have the fill's hue, as a highlight or a facet does."""
    assert claim.fill is not None
    hue = claim.fill - claim.fill.mean()
    sides = np.array([sample(picture.rgb, it.edges.points + side * it.edges.normal) for side in (-2.5, 2.5)], float)
    sides -= sides.mean(axis=2, keepdims=True)
    kept = sides @ hue / (np.linalg.norm(sides, axis=2) + limits.LEAST_CONTRAST) / (np.linalg.norm(hue) + 1e-9)
    return bool(np.median(kept.min(axis=0)) > np.cos(limits.SAME_HUE))


def _is_a_legend(it: Object, setting: Setting) -> bool:
    """Say whether a shape is an upright box in a plot."""
    return setting.has_backdrop and setting.is_labelled and is_upright(commonest_direction(it.edges)[0])


def _closes_a_second_face(it: Object, claim: Claim, is_inside: bool) -> bool:
    """Say whether straight strokes in the outline's own pen meet it at both their ends."""
    touching = it.edges.points[it.offsets > claim.inner - _TOUCH if is_inside else it.offsets < claim.outer + _TOUCH]
    if not len(touching) or np.hypot(np.ptp(touching.real), np.ptp(touching.imag)) < 0.7 * it.size:
        return False
    return claim.has_the_pen_of(it.edges) and (it.is_a_line if is_inside else it.straight_length > it.size / 3)


def _joins_corners(it: Object, candidate: Candidate) -> bool:
    """Say whether an object's longest straight edge runs from one corner to another, as a diagonal does."""
    if candidate.verdict.vertices is None or not candidate.is_closed or not it.straight_length:
        return False
    corners = (candidate.corners - it.line[0]) / (it.line[1] - it.line[0])
    on_line = corners[np.abs(corners.imag) * it.straight_length < limits.PEN_SHARE * candidate.size + 3].real
    return bool((on_line < 0.3).any() and (on_line > 0.7).any())
