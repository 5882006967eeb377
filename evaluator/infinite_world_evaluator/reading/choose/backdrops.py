"""Decoration behind the figure that a few numbers describe: upright rules, and a shadow."""

import numpy as np

from ...support.arrays import Flags, quantile
from .. import tolerances as limits
from ..separate.edges import grown, is_upright, sample
from .ownership import stroked
from .remainder import TOUCH, Remainder


def take_rules(rest: Remainder, floor: float) -> None:
    """Take upright rules in both directions that span the figure and reach past it: axes, a frame or a grid."""
    candidate, own, edges = rest.candidate, rest.own, rest.picture.edges
    hidden = grown(stroked(rest.picture, candidate, candidate.widths) | own.inside * (own.fill is not None), 3)
    pieces = candidate.ends - candidate.starts
    rungs = limits.SHADOW_REACH * rest.size * is_upright(pieces).any()  # as in a ladder, which is no grid
    past = 4 + (2 * (own.outer - own.inner) if candidate.rings else rungs)
    is_seen = rest.is_left & (edges.strength > floor) & ((own.offsets > 0) | (own.fill is None))
    ends = np.concatenate([candidate.starts, candidate.ends])
    (level, rows), (upright, columns) = (
        _rules(turn(edges.points), is_seen & edges.runs_along(heading), turn(ends).real, mask, rest.size, past)
        for heading, turn, mask in ((1, np.asarray, hidden), (1j, lambda it: 1j * it.conj(), hidden.T))
    )
    (fewest, most), rules = sorted((rows, columns)), edges.where(level | upright)
    if not most:
        return
    canvas = rest.picture.canvas
    spans = np.ptp(rules.points.real) / canvas.real, np.ptp(rules.points.imag) / canvas.imag
    kind = ("", "axes", "frame", "grid")[min(fewest, 3)]
    if not kind:  # in one direction, rules are decoration only if they are dim and cross the whole canvas
        if quantile(rules.strength, 0.5) < own.strength / 2 and spans[not rows] > limits.CLOSED:
            rest.take("grid" if most > 3 else "horizon", level | upright)
        return
    pen = quantile(rules.strength, 0.6 if candidate.rings else 0.97)  # two lines may be the boldest of the rules
    is_alike = own.has_the_hue_of(rules) and own.strength < limits.LONGER * pen
    is_a_plot = np.count_nonzero(is_seen & ~(level | upright) & (own.offsets > 0)) > len(rules.points) / 10
    is_held = bool(candidate.rings) and quantile(own.offsets[level | upright], 0.9) < 0
    if (is_alike or is_held) and np.average(is_upright(pieces), weights=np.abs(pieces)) > 0.5:
        if kind == "grid" or is_held or (not candidate.rings and own.offsets[level | upright].min() < TOUCH):
            kind = "tangled"  # the candidate is only some of the rules
        elif candidate.rings and own.has_the_pen_of(rules) and not is_a_plot:
            kind = "multiple"
    elif is_alike and kind == "frame" and min(spans) < limits.FRAME_SPAN and not is_a_plot:
        kind = "multiple"
    rest.rules = rules
    is_bolder = edges.strength > max(own.strength / 2, 2 * quantile(rules.strength, 0.5))
    is_bolder &= (np.abs(edges.chroma - own.chroma) < limits.SAME_PEN) & (own.chroma > limits.SAME_PEN)
    rest.take(kind, rest.is_left & ~is_bolder & (sample(rest.picture.raster(rules.points, 2), edges.points) > 0))


def _rules(
    points: np.ndarray, is_level: Flags, figure: np.ndarray, hidden: np.ndarray, size: float, past: float
) -> tuple[Flags, int]:
    """Flag the level edges in rows that run all along the figure's columns and past them, and count such rules."""
    height, width = hidden.shape
    rows, reach = points.imag.astype(int), limits.SHADOW_REACH * size
    left, right = max(0, int(figure.min() - reach)), min(width, int(figure.max() + reach))
    is_inked = np.zeros((height + 2, width // 4 + 1), bool)  # cells of four columns close a dashed rule's gaps
    is_inked[rows[is_level] + 1, points.real[is_level].astype(int) // 4] = True
    is_inked = (is_inked[:-2] | is_inked[1:-1] | is_inked[2:])[:, : -(-width // 4)]
    cells = 4 * np.arange(is_inked.shape[1]) + 2
    is_seen = (hidden[:, ::4] == 0) & (left <= cells) & (cells < right)
    is_rule = (is_inked & is_seen).sum(axis=1) >= limits.LEAST_SUPPORT * is_seen.sum(axis=1)
    is_rule &= 4 * is_inked.sum(axis=1) > size / 8
    is_beyond = (cells < figure.min() - past) | (cells > figure.max() + past)
    is_rule &= is_inked[:, is_beyond].any(axis=1) | (is_beyond.sum() < 3)
    count = (np.diff(np.flatnonzero(is_rule), prepend=-height) > height / 40 + 2).sum()
    return is_level & (np.convolve(is_rule, np.ones(3))[rows + 1] > 0), int(count)


def take_hatching(rest: Remainder) -> None:
    """Take fine, slanted strokes that cover the whole inside of an outline, in one direction or in two."""
    within = rest.is_left & (rest.own.offsets < 0)
    if np.count_nonzero(within) > limits.HATCHES * rest.size:
        strokes = rest.picture.edges.where(within)
        direction, share = strokes.commonest_direction()
        covered = rest.picture.raster(strokes.points, int(limits.PEN * rest.size))[rest.own.inside > 0].mean()
        if share > limits.COMB_SHARE and covered > limits.CLOSED and not is_upright(direction):
            rest.take("texture", within)


def take_shadow(rest: Remainder) -> None:
    """Take a slightly shifted copy of the figure, if it is dimmed or lies behind a fill."""
    own, edges, reach = rest.own, rest.picture.edges, int(limits.SHADOW_REACH * rest.size) + 2
    is_near = rest.is_left & (np.abs(own.offsets) < reach + own.outer) & ((own.offsets > 0) | (own.fill is None))
    length = float(np.abs(rest.candidate.ends - rest.candidate.starts).sum()) * rest.candidate.drawn
    least = length * (0.2 if own.fill is not None else 0.6)  # a fill hides most of its shadow's edge
    if (near := np.count_nonzero(is_near)) < least:
        return
    # Each of a few hundred edges votes for every shift that would bring it onto the figure.
    figure, span = np.pad(rest.picture.raster(edges.points[own.flags], 1), reach), 2 * reach + 1
    votes = np.zeros((span, span), np.uint8)
    for point in edges.points[is_near][:: 1 + near // 250].tolist():
        votes += figure[int(point.imag) :, int(point.real) :][:span, :span]
    down, across = np.unravel_index(np.argmax(votes), votes.shape)
    is_copy = is_near & (sample(grown(figure, 1), edges.points + complex(across, down)) > 0)
    is_whole = rest.candidate.rings or len(np.unique(own.nearest[is_copy])) > 0.7 * len(rest.candidate.starts)
    if is_whole and len((copy := edges.where(is_copy)).points) >= least:
        is_dimmed = quantile(copy.strength, 0.5) < own.strength or quantile(copy.chroma, 0.5) < own.chroma
        if own.fill is not None or (is_dimmed and not own.has_the_pen_of(copy)):
            rest.take("shadow", is_copy)
