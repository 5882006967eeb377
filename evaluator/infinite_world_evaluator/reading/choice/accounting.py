"""Accounting for the edges that are not a candidate's own: each is a known kind of decoration, or unexplained.

Faint edges, the backdrop and a shadow are taken away first. The rest fall into connected objects, which `kinds` judges
one by one. Last, `vetoes` looks for small pieces that together are more than decoration.
"""

from typing import NamedTuple

import numpy as np

from ...support.jit import Flags
from .. import tolerances as limits
from ..pixels.edges import Picture, grown, sample
from .backdrops import find_backdrop
from .candidates import Candidate
from .claims import Claim
from .kinds import Setting, kind_of
from .objects import split_into_objects
from .vetoes import Remainder, veto

UNEXPLAINED = ("multiple", "tangled")


class Account(NamedTuple):
    """What else is in the picture, if a candidate is the figure."""

    ignored: frozenset[str]
    unexplained: str | None  # the exception that the rest of the ink makes
    shadow_share: float = 0.0  # of the picture's edges, for the shadow of strokes, which could pass for more of them


def account_for(candidate: Candidate, claim: Claim, picture: Picture, faint: float) -> Account:
    """Name every kind of decoration round a candidate, or the exception if something is none."""
    edges, is_rest, kinds = picture.edges, ~claim.is_own, set[str]()
    if is_rest.sum() < limits.FEWEST_EDGES:
        return Account(frozenset(), "tangled" if candidate.is_joined else None)
    floor = faint * claim.strength * (1.5 if candidate.is_closed else 0.8)  # among lines, a dim one counts
    floor = max(floor, min(limits.TEXTURE_MARGIN * picture.texture, 0.6 * claim.strength))
    visible = edges.where(is_rest & (edges.strength > min(floor, picture.texture) / 2))
    backdrop = find_backdrop(candidate, claim, picture, visible)
    on_rules = is_rest & (sample(grown(backdrop.mask, 1), edges.points) > 0)
    if backdrop.kind:
        kinds.add(backdrop.kind)
        is_rest &= ~on_rules
    if (is_rest & (edges.strength < floor) & (claim.offsets > 0)).sum() > claim.is_own.sum():
        kinds.add("texture")
    is_rest &= edges.strength >= floor
    if (shadow := _shadow(candidate, claim, picture, is_rest)) is not None:
        kinds.add("shadow")
        is_rest &= ~shadow
    bridges = backdrop.mask if not (backdrop.kind or candidate.is_closed) else None
    small, objects = split_into_objects(picture, is_rest, claim, candidate.size, bridges)
    is_labelled = (np.abs(claim.offsets[small]) > limits.RIM * candidate.size).sum() > limits.FEWEST_EDGES
    if small.sum() > limits.FEWEST_EDGES:
        kinds.add("label" if is_labelled else "mark")
    setting = Setting(candidate, claim, picture, objects, bool(is_labelled), bool(backdrop.kind))
    kinds |= {kind_of(each, setting) for each in objects}
    unexplained = next((name for name in UNEXPLAINED if name in kinds), None)
    remainder = Remainder(is_rest, small, on_rules, frozenset(kinds))
    shadow_share = 0.0 if shadow is None or claim.fill is not None else picture.share_of(shadow)
    return Account(frozenset(kinds.difference(UNEXPLAINED)), unexplained or veto(remainder, setting), shadow_share)


def _shadow(candidate: Candidate, claim: Claim, picture: Picture, is_rest: Flags) -> Flags | None:
    """Find the edges that are a slightly shifted copy of the figure's, if the copy is dimmed or lies behind a fill."""
    edges, reach = picture.edges, int(limits.SHADOW_REACH * candidate.size) + 2
    is_near = is_rest & (np.abs(claim.offsets) < reach + claim.outer) & ((claim.offsets > 0) | (claim.fill is None))
    length = float(np.abs(candidate.ends - candidate.starts).sum()) * candidate.drawn
    least = length * (0.2 if claim.fill is not None else 0.6)  # a fill hides most of its shadow's edge
    if is_near.sum() < least:
        return None
    # Each of a few hundred edges votes for every shift that would bring it onto the figure.
    own, span = np.pad(picture.raster(edges.where(claim.is_own), 1), reach), 2 * reach + 1
    probes, votes = edges.where(np.flatnonzero(is_near)[:: 1 + is_near.sum() // 300]), np.zeros((span, span), np.int16)
    for row, column in zip(probes.rows, probes.columns, strict=True):
        votes += own[row : row + span, column : column + span]
    down, across = np.unravel_index(np.argmax(votes), votes.shape)
    is_copy: Flags = is_near & (grown(own, 1)[edges.rows + down, edges.columns + across] > 0)
    if is_copy.sum() < least:
        return None
    copy = edges.where(is_copy)
    is_dimmed = np.median(copy.strength) < claim.strength or np.median(copy.chroma) < claim.chroma - limits.SAME_PEN
    return is_copy if claim.fill is not None or (is_dimmed and not claim.has_the_pen_of(copy)) else None
