"""A diagonal: a stroke from one corner of a polygon to another, which makes the drawing more than one polygon.

It is looked for directly along each chord, because labels, marks and textures may join it to other ink.
"""

import itertools

import numpy as np

from ...support.jit import Flags
from .. import tolerances as limits
from ..pixels.edges import Picture, sample
from .candidates import Candidate
from .claims import Claim


def find_diagonal(candidate: Candidate, claim: Claim, picture: Picture) -> Flags | None:
    """Flag the edges of a diagonal that is drawn as boldly and as solidly as the outline, if there is one."""
    if not candidate.is_closed or not 3 < (candidate.verdict.count or 0) <= limits.CAREFUL_SIDES:
        return None
    edges, corners = picture.edges, candidate.corners
    within = np.flatnonzero(~claim.is_own & (claim.offsets < 0) & (edges.strength > claim.strength / 2))
    if len(within) < limits.SMALL * candidate.size * candidate.drawn:
        return None
    inner, pen = edges.where(within), max(limits.PEN_SHARE * candidate.size / 2, claim.outer - claim.inner)
    reach = pen + limits.EDGE_SLACK
    for first, second in itertools.combinations(range(len(corners)), 2):
        start, chord = corners[first], corners[second] - corners[first]
        heading, steps = chord / abs(chord), np.arange(0, abs(chord), 2)
        is_clear = sample(claim.interior, start + heading * steps) > 0
        if second - first in (1, len(corners) - 1) or is_clear.sum() < len(steps) * limits.SMALL:
            continue
        local = (inner.points - start) / heading
        is_near = np.abs(local.imag) < reach
        is_along = is_near & (inner.runs_along(heading) | (candidate.drawn < 1))
        is_drawn = np.isin(steps // 2, local.real[is_along] // 2)[is_clear]
        places = (start + heading * steps)[is_clear][is_drawn]
        if is_drawn.mean() > 0.85 * candidate.drawn and _is_a_stroke(places, 1j * heading, reach + 2, picture):
            if claim.has_the_hue_of(inner.where(is_along)):
                return np.isin(np.arange(len(edges.rows)), within[is_near])
    return None


def _is_a_stroke(places: np.ndarray, normal: complex, reach: float, picture: Picture) -> bool:
    """Say whether the colour is the same on both sides, as it is not where two facets of a fill meet."""
    across = sample(picture.opponent, places[:, None] + normal * np.arange(-reach, reach + 1))
    changes = np.linalg.norm(across - across[:, :1], axis=2)
    return bool(np.median(changes[:, -1]) < np.median(changes.max(axis=1)) / 2)
