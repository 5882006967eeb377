"""The choice among candidates, by one cost: the length of a description of the whole picture.

    cost = the candidate's parts + the share of its path that the picture lacks
           + the share of the picture's edges that are not its own, less where a few numbers describe them
           + a fixed price if some of those are a further figure

The cheapest description wins, and is an exception if it needs a further figure. The search stops at a description that
no other could much improve on.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .. import tolerances as limits
from ..fits.outlines import has_stubs
from ..fits.verdict import doubt_of_fit
from ..separate.edges import Picture, rays_within
from .candidates import Candidate
from .decoration import FURTHER, REGULAR, describe_rest
from .ownership import Own, find_own


class Description(NamedTuple):
    """A candidate, with what it makes of the whole picture."""

    candidate: Candidate
    own: Own
    rest: Counter[str]  # the share of the edges that each kind of decoration or further figure has
    cost: float
    is_plain: bool  # it is of a firm, ruled figure, with nothing round it that another could take for a part
    has_a_fold: bool = False  # a long edge leads in from a corner of its fill, as in a solid

    @property
    def further(self) -> str | None:
        """The exception that its further figures make, if it has any."""
        return next((name for name in FURTHER if name in self.rest), None)

    @property
    def ignored(self) -> tuple[str, ...]:
        """The kinds of decoration that it sets aside."""
        return tuple(sorted(self.rest.keys() - {"", *FURTHER}))


def choose(batches: Iterable[Iterable[Candidate]], picture: Picture, faint: float) -> list[Description]:
    """Return the descriptions that some batches of candidates give, cheapest first."""
    found: list[Description] = []
    seen: list[Candidate] = []
    for number, candidates in enumerate(batches):
        for candidate in candidates:
            is_known = bool(found) and found[0].is_plain and found[0].candidate.verdict[:2] == candidate.verdict[:2]
            if not is_known and not any(_is_the_same(candidate, each) for each in seen):
                seen.append(candidate)
                bound = min([each.cost + 2 * limits.CLEAR_COST for each in found] + [1.0])
                if description := _describe(candidate, picture, faint, bound, len(found) / 1000):
                    found = sorted([*found, description], key=lambda each: each.cost)
        if found and found[0].is_plain:
            name, count = found[0].candidate.verdict[:2]  # in the first layer, a shadow's corners may pass for its own
            if number or name != "irregular_polygon" or (count or 0) > limits.FEW_SIDES:
                break
    return found


def _describe(
    candidate: Candidate, picture: Picture, faint: float, bound: float, lateness: float
) -> Description | None:
    """Describe the picture by one candidate, unless that is sure to cost more than the bound."""
    if (own := find_own(candidate, picture)) is None:
        return None
    parts = _cost_of_parts(candidate, own)
    cost = parts + 1 - own.support + lateness  # of two equal descriptions, that of the plainer layer wins
    if cost + limits.REGULAR_RATE * (1 - own.share) > bound:
        return None
    rest = describe_rest(candidate, own, picture, faint)
    regular = sum(rest[kind] for kind in REGULAR) + min(rest["horizon"], limits.MARK)  # more may be the figure itself
    cost += 1 - own.share - (1 - limits.REGULAR_RATE) * regular
    if rest.keys() & FURTHER:
        return Description(candidate, own, rest, cost + limits.FURTHER_COST, False)
    is_firm = own.support > 0.97 and candidate.verdict.is_ruled and parts < limits.UNLIKE_COST
    misfit = candidate.compound and candidate.compound.measurements["misfit"]
    is_firm = is_firm and not (misfit or _may_follow_marks(candidate) or doubt_of_fit(candidate.verdict))
    has_a_fold = "shading" in rest and _has_a_fold(candidate, own, picture)
    # Another layer may show a symbol, a mark or a face as part of a figure.
    is_plain = is_firm and not (has_a_fold or rest.keys() & {"symbol", "mark"})
    # Saying "no figure" would have to pay for the text as well. A candidate may be a letter's hole, so this is capped.
    no_figure = limits.NO_FIGURE_COST + limits.REGULAR_RATE * min(rest["label"], own.share) * bool(candidate.rings)
    return Description(candidate, own, rest, cost, is_plain, has_a_fold) if cost < no_figure else None


def _has_a_fold(candidate: Candidate, own: Own, picture: Picture) -> bool:
    """Say whether a long edge leads in from a corner of a fill."""
    inner = picture.raster(picture.edges.points[own.offsets < own.inner - limits.PEN * candidate.size], 1)
    return rays_within(inner, candidate.corners, candidate.size * np.array(limits.FOLD)).size > 0


def _cost_of_parts(candidate: Candidate, own: Own) -> float:
    """Return the length of a candidate's own description."""
    verdict, widths, most = candidate.verdict, candidate.widths, limits.FEW_SIDES
    if candidate.compound:
        if candidate.is_a_solid:
            return limits.PART_COST * 3 + limits.FREEHAND_COST * candidate.compound.measurements["misfit"]
        return limits.PART_COST * most + limits.UNLIKE_COST * bool(candidate.compound.doubt)
    cost = limits.FREEHAND_COST * (not verdict.is_ruled) + limits.UNLIKE_COST * (not own.is_one_ink)
    if not candidate.rings:
        is_a_set = verdict.name == "parallel_lines" and len(widths) > 1  # any picture has some straight strokes
        is_unlike = candidate.has_an_axis or widths.max() > 1.7 * widths.min() + limits.EDGE_SLACK
        return (
            cost + limits.UNLIKE_COST * (is_unlike + 2 * (not is_a_set)) + limits.PART_COST * min(len(widths) / most, 1)
        )
    cost += limits.PART_COST * min(verdict.count or 7, most)
    if verdict.name == "unresolved":  # any layer that does resolve the outline says more
        return cost + limits.UNLIKE_COST
    if verdict.vertices is None:  # dots on a polygon's corners make a star with wavering sides
        return cost + limits.UNLIKE_COST * (verdict.name == "star" and not verdict.is_ruled)
    if verdict.name == "irregular_polygon" and len(verdict.vertices) > most:
        cost += 1.5 * limits.CLEAR_COST  # so many free corners can follow any curve
    cost += limits.CLEAR_COST * (candidate.drawn < 1)  # the pattern of its dashes
    if not verdict.is_ruled or candidate.drawn < 1:  # where a side was missed, the corner lies off the outline
        overhang = np.abs(candidate.corners[:, None] - candidate.starts).min(axis=1).max() / candidate.size
        cost += max(0.0, overhang - limits.PEN)
    unsureness = max(0.0, 1 - verdict.measurements["margin"] / limits.DECISIVE)
    return cost + limits.CLEAR_COST * (_may_follow_marks(candidate) + unsureness)


def _may_follow_marks(polygon: Candidate) -> bool:
    """Say whether a polygon of a few sides has a stub among them."""
    is_a_polygon = bool(polygon.rings) and not polygon.compound
    return is_a_polygon and 3 < len(polygon.corners) <= 2 * limits.FEW_SIDES and has_stubs(polygon.verdict)


def _is_the_same(one: Candidate, other: Candidate) -> bool:
    a, b = one.verdict, other.verdict
    if (a.name, a.count, a.is_ruled) != (b.name, b.count, b.is_ruled):
        return False
    boxes = [
        np.array([it.real.min(), it.real.max(), it.imag.min(), it.imag.max()])
        for it in (np.concatenate([one.starts, one.ends]), np.concatenate([other.starts, other.ends]))
    ]
    ends = (one.corners[:, None] - other.corners) if a.name.endswith("lines") else np.zeros((1, 1))
    gaps = np.abs(boxes[0] - boxes[1]).max(), abs(one.widths.mean() - other.widths.mean())
    return bool(max(*gaps, np.abs(ends).min(axis=1).max() / 2) < 1.5)
