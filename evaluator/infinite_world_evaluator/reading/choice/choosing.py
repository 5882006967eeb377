"""The choice among candidates, by one rule.

A candidate is *admissible* if the picture has an edge along most of it, and all other ink is decoration. Among those,
the best has the highest merit:

    merit = the share of the picture's edges that it and its shadow have + its support - a cost for each side
            + a bonus if it is ruled - how far its corners overhang its outline
            - a cost if it is of a kind that decoration easily fakes

The search ends early at a candidate that leaves nothing to another explanation.
"""

import itertools
from typing import NamedTuple

import numpy as np

from .. import tolerances as limits
from ..fits.outlines import has_stubs
from ..fits.verdict import exception
from ..pixels.edges import Picture, is_upright
from ..pixels.layers import find_layers
from ..tolerances import Tolerances
from .accounting import Account, account_for
from .backdrops import fills_a_corner, may_be_a_card
from .candidates import Candidate, propose
from .claims import Claim, stake_claim
from .diagonals import find_diagonal

_AMBIGUOUS = {"shading", "shadow", "symbol", "mark", "horizon"}  # another layer may show these as part of a figure


class Explanation(NamedTuple):
    """A candidate, with what it makes of the whole picture."""

    candidate: Candidate
    claim: Claim
    account: Account
    merit: float
    is_suspect: bool  # it is of a kind that decoration easily fakes

    @property
    def is_admissible(self) -> bool:
        """Whether it could be the answer."""
        return self.account.unexplained is None


def explain(picture: Picture, tolerances: Tolerances, most_layers: int | None = None) -> list[Explanation]:
    """Return the explanations of a picture that its plainest layers suggest, best first."""
    found: list[Explanation] = []
    tried: list[np.ndarray] = []
    for layer in itertools.islice(find_layers(picture, tolerances.faint), most_layers):
        is_ink = layer.levels[::2, ::2] > layer.floor
        if any(np.count_nonzero(is_ink ^ each) <= np.count_nonzero(is_ink) / 50 for each in tried):
            continue
        tried.append(is_ink)
        for candidate in propose(layer, picture, tolerances):
            if any(_is_the_same(candidate, each.candidate) for each in found):
                continue
            to_beat = max((each.merit for each in found if each.is_admissible), default=-np.inf)
            if explanation := _weigh(candidate, picture, tolerances.faint, to_beat):
                found.append(explanation._replace(merit=explanation.merit - len(found) / 1000))
        if any(map(_is_conclusive, found)):
            break
    return sorted(found, key=lambda each: (not each.is_admissible, -each.merit))


def _weigh(candidate: Candidate, picture: Picture, faint: float, to_beat: float) -> Explanation | None:
    """Explain the picture by one candidate, unless the picture does not show it or it is far behind the best."""
    claim = stake_claim(candidate, picture)
    if claim is None:
        return None
    is_suspect = _is_suspect(candidate, claim, picture)
    if (merit := _merit(candidate, claim) - limits.SUSPECT_COST * is_suspect) < to_beat - limits.SUSPECT_COST:
        return None
    if (diagonal := find_diagonal(candidate, claim, picture)) is not None:
        merit += picture.share_of(diagonal)
        candidate = candidate._replace(verdict=exception("tangled"))
        claim = claim._replace(is_own=claim.is_own | diagonal)
    account = account_for(candidate, claim, picture, faint)
    return Explanation(candidate, claim, account, merit + account.shadow_share, is_suspect)


def _merit(candidate: Candidate, claim: Claim) -> float:
    verdict, cost = candidate.verdict, 0.0
    if candidate.is_closed:
        cost += limits.SIDE_COST * min(verdict.count or 7, 10) * (1 + _has_cut_corners(candidate))
        cost += limits.CLOSE_RIVAL * (verdict.vertices is not None and has_stubs(verdict))
        cost += _overhang(candidate)
    return claim.share + claim.support - cost + limits.RULED_BONUS * verdict.is_ruled


def _is_suspect(candidate: Candidate, claim: Claim, picture: Picture) -> bool:
    """Say whether a candidate is of a kind that decoration easily fakes, alone or with a part of the figure."""
    verdict = candidate.verdict
    if not claim.is_one_ink:
        return True
    if not candidate.is_closed:
        is_a_set = verdict.name == "parallel_lines" and len(candidate.starts) > 1
        return not is_a_set or _has_an_axis(candidate, picture) or _may_be_merged(candidate)
    if verdict.name == "star":
        return not verdict.is_ruled  # dots on a polygon's corners make one
    may_be_behind = may_be_a_card(candidate, picture) or fills_a_corner(candidate, picture)
    return may_be_behind and claim.share < limits.FIRM_SUPPORT


def _has_an_axis(lines: Candidate, picture: Picture) -> bool:
    """Say whether the longest line is upright, outdoes the others, and crosses most of the picture."""
    pieces = lines.ends - lines.starts
    longest = complex(pieces[np.abs(pieces).argmax()])
    least = max(limits.LONGER * np.median(np.abs(pieces)), 1.5 * limits.RULE_LENGTH * min(picture.gradient.shape))
    return bool(abs(longest) > least) and is_upright(longest)


def _overhang(polygon: Candidate) -> float:
    """Return how far a sketch's fitted corners lie off its outline, as a share of its size. A missed side does that."""
    if polygon.verdict.vertices is None or polygon.verdict.is_ruled:
        return 0.0
    distances = np.abs(polygon.corners[:, None] - polygon.starts).min(axis=1)
    return max(0.0, float(distances.max()) / polygon.size - limits.PEN_SHARE)


def _has_cut_corners(polygon: Candidate) -> bool:
    """Say whether every other side is short, as it is where an outline follows the arcs that mark its angles."""
    if (count := polygon.verdict.count or 0) < 6 or count % 2:
        return False
    sides = np.abs(polygon.corners - np.roll(polygon.corners, 1)).reshape(-1, 2)
    return bool((sides.max(axis=0) < limits.SIMPLER * sides.min(axis=0)[::-1]).any())


def _may_be_merged(lines: Candidate) -> bool:
    """Say whether some line is about twice as wide as another, as two are that a glow has joined."""
    return bool(lines.widths.max() > 1.7 * lines.widths.min() + limits.EDGE_SLACK)


def _is_conclusive(it: Explanation) -> bool:
    verdict, ignored = it.candidate.verdict, it.account.ignored
    if not it.is_admissible or it.is_suspect:
        return False
    if not it.candidate.is_closed and ignored <= {"shadow"}:
        return it.claim.support > 0.93  # one dim line lowers the support
    if not verdict.is_ruled and it.candidate.widths.max() > 2 * limits.PEN_SHARE * it.candidate.size:
        return False  # it may be the glow round a finer outline
    return it.claim.support > 0.97 and (not ignored or (verdict.is_ruled and not ignored & _AMBIGUOUS))


def _is_the_same(one: Candidate, other: Candidate) -> bool:
    a, b = one.verdict, other.verdict
    if (a.name, a.count, a.measurements.get("ruled")) != (b.name, b.count, b.measurements.get("ruled")):
        return False
    boxes = [
        np.array([f(part) for f in (np.min, np.max) for part in (it.real, it.imag)])
        for it in (np.r_[one.starts, one.ends], np.r_[other.starts, other.ends])
    ]
    return bool(np.abs(boxes[0] - boxes[1]).max() < 1.5 and abs(one.widths.mean() - other.widths.mean()) < 1.5)
