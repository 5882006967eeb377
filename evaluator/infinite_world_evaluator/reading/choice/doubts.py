"""Reasons for a person to look at a reading. A doubt never changes a score."""

from typing import TYPE_CHECKING

import numpy as np

from .. import tolerances as limits
from ..fits.verdict import Verdict, doubt_of_fit
from ..pixels.edges import Picture
from ..record import MIXED
from ..tolerances import Tolerances
from .claims import Claim

if TYPE_CHECKING:
    from .choosing import Explanation


def _doubt_of_corners(verdict: Verdict, least_turn: float) -> str | None:
    """Return a doubt if a corner turns by less than so many degrees and than half the others, or a side is tiny."""
    if verdict.name != "irregular_polygon" or verdict.vertices is None or len(verdict.vertices) > limits.CAREFUL_SIDES:
        return None
    corners = verdict.vertices @ np.array([1, 1j])
    sides = corners - np.roll(corners, 1)
    turns = np.abs(np.angle(sides / np.roll(sides, 1), deg=True))
    if turns.min() < min(least_turn, np.median(turns) / 2):
        return "a corner is so shallow that it may be a bow in a side"
    if np.abs(sides).min() < limits.FREEHAND_SIDE * np.abs(sides).mean():
        return "a side is so short that it may be a blunt corner"
    return None


def _leaves_its_own_ink(claim: Claim, picture: Picture) -> bool:
    """Say whether a coloured figure leaves out many edges that are as colourful and as bold as its own."""
    edges = picture.edges
    is_alike = np.abs(edges.chroma - claim.chroma) < limits.SAME_PEN / 2
    is_alike &= np.abs(np.log(edges.strength / claim.strength)) < limits.SAME_PEN / 2
    is_beside = ~claim.is_own & ((claim.offsets > 0) | (claim.fill is None))
    return claim.chroma > limits.SAME_PEN and bool((is_alike & is_beside).sum() > (is_alike & claim.is_own).sum() / 2)


def doubt_of_choice(found: "list[Explanation]", picture: Picture, color: str) -> str | None:
    """Return a doubt if the best explanation has a close rival with another count, or is weak itself."""
    best, *rivals = found
    verdict = best.candidate.verdict
    lead = limits.CLOSE_RIVAL * (1 if verdict.is_ruled else 2)  # a freehand fit wins too easily by having few sides
    for rival in rivals:
        other = rival.candidate.verdict
        if rival.is_admissible and rival.merit > best.merit - lead and other.count != verdict.count:
            return f"it can also be read as {other.count or other.name}"
    if best.claim.support < limits.FIRM_SUPPORT:
        return "part of the figure is faint or hidden"
    if best.claim.share < limits.FIRM_SHARE and not best.account.ignored & {"axes", "grid", "texture"}:
        return "most of the ink was set aside"
    if (best.is_suspect or color == MIXED) and best.account.ignored:
        return "some of the figure may be decoration"
    if _leaves_its_own_ink(best.claim, picture):
        return "much ink of the figure's own colour was set aside"
    return doubt_of_fit(verdict) or _doubt_of_corners(verdict, Tolerances.corner)
