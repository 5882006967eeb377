"""Patterns in the leftover edges that show a candidate to be only a part of the drawing.

Each piece of such a pattern could pass for a mark or a label, so the pieces are judged together.
"""

from typing import NamedTuple

import numpy as np

from ...support.jit import Flags
from .. import tolerances as limits
from ..pixels.edges import Edges, is_upright, sample
from .backdrops import fills_a_corner, is_near_the_border, is_upright_rectangle
from .candidates import Candidate
from .claims import Claim
from .kinds import Setting


class Remainder(NamedTuple):
    """The edges that are not a candidate's own, as flags on the picture's edges."""

    is_rest: Flags  # neither faint, nor backdrop, nor shadow
    is_small: Flags  # those of them that belong to small marks
    on_rules: Flags
    kinds: frozenset[str]


def veto(remainder: Remainder, setting: Setting) -> str | None:
    """Return the exception that the leftover edges make together, if any."""
    candidate, claim, edges = setting.candidate, setting.claim, setting.picture.edges
    most = limits.MOST_LABELS if len(candidate.starts) > 1 else limits.SMALL  # one line is easily found in anything
    if candidate.drawn < 1 and claim.has_the_pen_of(edges.where(remainder.is_small)):
        most = min(most, limits.LEAST_SUPPORT)  # as many dashes again are a second figure
    if edges.strength[remainder.is_small].sum() > most * edges.strength[claim.is_own].sum():
        return "multiple"
    if exception := _rules_of_the_drawing(remainder, setting):
        return exception
    is_bold = remainder.is_rest & (edges.strength > claim.strength / 2)
    if candidate.is_closed:
        if claim.share < limits.FIRM_SHARE and fills_a_corner(candidate, setting.picture):
            return "multiple"  # it is the ground behind the drawing
        if _crossed_corners(candidate, claim, edges.where(is_bold)) > 1:
            return "tangled"
        if _is_a_silhouette(candidate, claim, edges.where(is_bold & (claim.offsets < 0))):
            return "tangled"
        return "multiple" if is_upright_rectangle(candidate) and _is_a_frame(remainder, setting) else None
    rest = edges.where(remainder.is_rest)
    if candidate.is_joined and not setting.has_backdrop and claim.has_the_hue_of(edges.where(is_bold)):
        return "tangled"
    if _is_half_a_grid(candidate, claim, edges.where(~claim.is_own)):
        return "tangled"
    return "multiple" if _has_another_line(candidate, claim, rest) or _are_rims(setting) else None


def _rules_of_the_drawing(remainder: Remainder, setting: Setting) -> str | None:
    """Return an exception if the rules are part of the drawing: a box far from the border, or the rest of a plot."""
    candidate, picture = setting.candidate, setting.picture
    rules = picture.edges.where(remainder.on_rules)
    if not setting.has_backdrop or not setting.claim.has_the_hue_of(rules):
        return None
    if not candidate.is_closed and np.mean([is_upright(it) for it in candidate.ends - candidate.starts]) >= 0.5:
        are_ticks = candidate.size < limits.COMB_LENGTH * len(picture.rgb)
        is_bolder = np.log(setting.claim.strength / np.quantile(rules.strength, 0.9)) > limits.SAME_PEN / 2
        if are_ticks or candidate.verdict.name == "lines" or ("grid" in remainder.kinds and not is_bolder):
            return "tangled"
    span = (np.array([np.ptp(rules.rows), np.ptp(rules.columns)]) / picture.gradient.shape).min()
    is_a_plot = remainder.is_small.sum() > len(rules.rows) / 10
    return "multiple" if "frame" in remainder.kinds and span < limits.FRAME_SPAN and not is_a_plot else None


def _crossed_corners(candidate: Candidate, claim: Claim, rest: Edges) -> int:
    """Count the corners that both sides run on through, as they do where two figures or strokes cross."""
    if candidate.verdict.vertices is None or candidate.overshoots:
        return 0
    corners, start = candidate.corners, claim.outer - claim.inner + 2 * limits.EDGE_SLACK

    def runs_on(corner: complex, before: complex) -> bool:
        heading = (corner - before) / abs(corner - before)
        local, length = (rest.points - corner) / heading, max(3.0, limits.STUB * abs(corner - before))
        is_along = (np.abs(local.imag) < start - 1) & rest.runs_along(heading)
        return bool((is_along & (start < local.real) & (local.real < start + length)).sum() > length)

    triples = zip(corners, np.roll(corners, 1), np.roll(corners, -1), strict=True)
    return sum(runs_on(corner, before) and runs_on(corner, after) for corner, before, after in triples)


def _is_a_silhouette(candidate: Candidate, claim: Claim, within: Edges) -> bool:
    """Say whether an outline is only the outer edge of a scribble, or of many figures that overlap."""
    verdict, share = candidate.verdict, len(within.rows) / claim.is_own.sum()
    if verdict.name == "irregular_polygon" and (verdict.count or 0) > limits.CAREFUL_SIDES:
        return bool(share > limits.STUB)
    return bool(not verdict.is_ruled and share > 1 and claim.has_the_pen_of(within))


def _is_a_frame(remainder: Remainder, setting: Setting) -> bool:
    """Say whether an upright rectangle is a frame or a card round something else, or is nested in one like itself."""
    candidate, claim, picture, edges = setting.candidate, setting.claim, setting.picture, setting.picture.edges
    is_a_plot = setting.is_labelled and "grid" not in remainder.kinds
    if setting.has_backdrop and not is_a_plot and claim.has_the_pen_of(edges.where(remainder.on_rules)):
        return True
    if claim.fill is None and "symbol" in remainder.kinds:
        return True
    is_bold = edges.strength > min(claim.strength, picture.strong) / 2
    held = edges.points[remainder.is_rest & is_bold & (claim.offsets < -limits.RIM * candidate.size)]
    if len(held) < candidate.size / 2 or not is_near_the_border(candidate, picture, limits.FRAME_SPAN):
        return False
    spread = min(np.ptp(np.quantile(part, (0.2, 0.8))) for part in (held.real, held.imag))
    return bool(spread > limits.STUB / 2 * candidate.size)  # more than one row of text


def _has_another_line(candidate: Candidate, claim: Claim, rest: Edges) -> bool:
    """Say whether the other edges add up to one more line beside a set of lines, however faint or broken."""
    heading = candidate.heading
    ends, local = np.concatenate([candidate.starts, candidate.ends]) / heading, rest.points / heading
    margin = 1.5 * np.ptp(ends.imag) / max(1, len(candidate.starts) - 1)
    is_along = rest.runs_along(heading) & (np.abs(rest.chroma - claim.chroma) < limits.SAME_PEN)
    is_along &= (ends.imag.min() - margin < local.imag) & (local.imag < ends.imag.max() + margin)
    # An edge that runs on far past the lines is a horizon, so what lies beyond their ends counts against it.
    weights = np.where((ends.real.min() < local.real) & (local.real < ends.real.max()), 1, -2)
    counts = np.bincount((local.imag[is_along] - ends.imag.min() + margin).astype(int), weights[is_along], 2)
    return bool((counts[1:] + counts[:-1]).max() > 0.6 * np.median(np.abs(candidate.ends - candidate.starts)))


def _are_rims(setting: Setting) -> bool:
    """Say whether lines are the two rims of half as many bars, so that every other gap has the bars' colour."""
    if (count := len(setting.candidate.starts)) < 4 or count % 2:
        return False
    middles = (setting.candidate.starts + setting.candidate.ends) / 2
    gaps = sample(setting.picture.opponent, (middles[1:] + middles[:-1]) / 2)
    return bool(np.quantile(np.linalg.norm(gaps[::2, None] - gaps[1::2], axis=2), 0.25) > setting.claim.strength / 3)


def _is_half_a_grid(candidate: Candidate, claim: Claim, rest: Edges) -> bool:
    """Say whether upright lines are crossed at right angles by about as many more that are just as bold."""
    heading = candidate.heading
    ends, along = np.concatenate([candidate.starts, candidate.ends]) / heading, (rest.points / heading).real
    is_across = rest.runs_along(1j * heading) & (ends.real.min() - 3 < along) & (along < ends.real.max() + 3)
    is_across &= (rest.strength > 0.6 * claim.strength) & (np.abs(rest.chroma - claim.chroma) < limits.SAME_PEN)
    return is_upright(heading) and bool(is_across.sum() > 0.45 * claim.is_own.sum())
