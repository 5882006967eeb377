"""The description of the edges that are not a candidate's own.

Each edge is given to the first model that draws it: the background's texture, upright rules, a shadow, or an object of
some kind. What no model of decoration draws is a further figure, named by the exception that it makes.
"""

import itertools
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ...support.jit import Flags
from .. import thresholds as limits
from ..separate.edges import Edges, Picture, grown, is_upright, quantile, sample
from ..tolerances import LEAST_CONTRAST
from .candidates import Candidate, as_pairs, as_points
from .objects import Object, split_into_objects
from .ownership import Own, stroked

FURTHER = ("multiple", "tangled")
REGULAR = ("axes", "frame", "grid", "horizon", "shadow", "texture")  # a few numbers describe each of these
_TOUCH = 2 * limits.EDGE_SLACK + 2  # pixels from a stroke within which an object meets it


def describe_rest(candidate: Candidate, own: Own, picture: Picture, faint: float) -> Counter[str]:
    """Return the share of the picture's edges that each kind of decoration or further figure has. "" is noise."""
    rest = _Rest(candidate, own, picture, ~own.flags, Counter(), candidate.size)
    floor = faint * own.strength * (1.5 if candidate.rings else 0.8)  # among lines, a dim one counts
    floor = max(floor, min(limits.TEXTURE_MARGIN * picture.texture, 0.6 * own.strength))
    if np.count_nonzero(rest.is_left) > limits.FEWEST_EDGES:
        rest.take_rules(min(floor, picture.texture) / 2)
        is_faint = rest.is_left & (picture.edges.strength < floor)
        rest.take("texture" if (is_faint & (own.offsets > 0)).sum() > own.flags.sum() else "", is_faint)
    if np.count_nonzero(rest.is_left) > limits.FEWEST_EDGES:
        rest.take_shadow()
        rest.take_diagonal() if candidate.rings else rest.take_further_line()
        rest.take_objects()
    return rest.shares


@dataclass
class _Rest:
    """The edges that are still to be described, and the shares of those that have been."""

    candidate: Candidate
    own: Own
    picture: Picture
    is_left: Flags
    shares: Counter[str]
    size: float
    rules: Edges | None = None

    def take(self, kind: str, chosen: np.ndarray) -> None:
        self.shares[kind] += self.picture.weights[chosen].sum()
        self.is_left[chosen] = False

    def take_rules(self, floor: float) -> None:
        """Take upright rules in both directions that span the figure and reach past it: axes, a frame or a grid."""
        candidate, own, edges = self.candidate, self.own, self.picture.edges
        hidden = grown(stroked(self.picture, candidate, candidate.widths) | own.inside * (own.fill is not None), 3)
        past = 4 + (2 * (own.outer - own.inner) if candidate.rings else limits.SHADOW_REACH * self.size)
        is_seen = self.is_left & (edges.strength > floor) & ((own.offsets > 0) | (own.fill is None))
        ends = np.concatenate([candidate.starts, candidate.ends])
        (level, rows), (upright, columns) = (
            _rules(turn(edges.points), is_seen & edges.runs_along(heading), turn(ends).real, mask, self.size, past)
            for heading, turn, mask in ((1, np.asarray, hidden), (1j, lambda it: 1j * it.conj(), hidden.T))
        )
        (fewest, most), rules = sorted((rows, columns)), edges.where(level | upright)
        if not most:
            return
        spans = (
            np.ptp(rules.points.real) / self.picture.canvas.real,
            np.ptp(rules.points.imag) / self.picture.canvas.imag,
        )
        kind = ("", "axes", "frame", "grid")[min(fewest, 3)]
        if not kind:  # in one direction, rules are decoration only if they are dim and cross the whole canvas
            if quantile(rules.strength, 0.5) < own.strength / 2 and spans[not rows] > limits.CLOSED:
                self.take("grid" if most > 3 else "horizon", level | upright)
            return
        is_alike = own.has_the_hue_of(rules) and own.strength < limits.LONGER * quantile(rules.strength, 0.9)
        is_a_plot = np.count_nonzero(is_seen & ~(level | upright) & (own.offsets > 0)) > len(rules.points) / 10
        pieces = candidate.ends - candidate.starts
        if is_alike and np.average(is_upright(pieces), weights=np.abs(pieces)) > 0.5:
            if kind == "grid" or (candidate.rings and own.has_the_pen_of(rules) and not is_a_plot):
                kind = "tangled" if kind == "grid" else "multiple"  # the candidate is only some of the rules
        elif is_alike and kind == "frame" and min(spans) < limits.FRAME_SPAN and not is_a_plot:
            kind = "multiple"
        self.rules = rules
        is_bolder = edges.strength > max(own.strength / 2, 2 * quantile(rules.strength, 0.5))
        is_bolder &= (np.abs(edges.chroma - own.chroma) < limits.SAME_PEN) & (own.chroma > limits.SAME_PEN)
        self.take(kind, self.is_left & ~is_bolder & (sample(self.picture.raster(rules.points, 2), edges.points) > 0))

    def take_shadow(self) -> None:
        """Take a slightly shifted copy of the figure, if it is dimmed or lies behind a fill."""
        own, edges, reach = self.own, self.picture.edges, int(limits.SHADOW_REACH * self.size) + 2
        is_near = self.is_left & (np.abs(own.offsets) < reach + own.outer) & ((own.offsets > 0) | (own.fill is None))
        length = float(np.abs(self.candidate.ends - self.candidate.starts).sum()) * self.candidate.drawn
        least = length * (0.2 if own.fill is not None else 0.6)  # a fill hides most of its shadow's edge
        if (near := np.count_nonzero(is_near)) < least:
            return
        # Each of a few hundred edges votes for every shift that would bring it onto the figure.
        figure, span = np.pad(self.picture.raster(edges.points[own.flags], 1), reach), 2 * reach + 1
        votes = np.zeros((span, span), np.uint8)
        for point in edges.points[is_near][:: 1 + near // 250].tolist():
            votes += figure[int(point.imag) :, int(point.real) :][:span, :span]
        down, across = np.unravel_index(np.argmax(votes), votes.shape)
        is_copy = is_near & (sample(grown(figure, 1), edges.points + complex(across, down)) > 0)
        is_whole = self.candidate.rings or len(np.unique(own.nearest[is_copy])) > 0.7 * len(self.candidate.starts)
        if is_whole and len((copy := edges.where(is_copy)).points) >= least:
            is_dimmed = quantile(copy.strength, 0.5) < own.strength or quantile(copy.chroma, 0.5) < own.chroma
            if own.fill is not None or (is_dimmed and not own.has_the_pen_of(copy)):
                self.take("shadow", is_copy)

    def take_diagonal(self) -> None:
        """Take a stroke from corner to corner that is as bold and as solid as the outline, whatever it touches."""
        own, edges, drawn = self.own, self.picture.edges, self.candidate.drawn
        within = np.flatnonzero(self.is_left & (own.offsets < 0) & (edges.strength > own.strength / 2))
        if len(within) < limits.SMALL * self.size * drawn or len(self.candidate.corners) > limits.FEW_SIDES:
            return
        inner, reach = edges.where(within), max(limits.PEN * self.size / 2, own.outer - own.inner) + limits.EDGE_SLACK
        clear = own.inside > stroked(self.picture, self.candidate, 2 * (3 - own.inner))
        for start, end in itertools.combinations(self.candidate.corners.tolist(), 2):
            heading, steps = (end - start) / (abs(end - start) + 1e-9), np.arange(0, abs(end - start), 2)
            steps = steps[sample(clear, start + heading * steps)]
            local = (inner.points - start) * np.conj(heading)
            is_along = (np.abs(local.imag) < reach) & (inner.runs_along(heading) | (drawn < 1))
            steps, whole = steps[np.isin(steps // 2, local.real[is_along] // 2)], len(steps)
            if 2 * whole > limits.SMALL * abs(end - start) and len(steps) > limits.CLOSED * drawn * whole:
                across = self.picture.colors_at(
                    start + heading * (steps[:, None] + 1j * np.arange(-reach - 2, reach + 3))
                )
                changes = np.linalg.norm(across - across[:, :1], axis=2)  # between two facets, the change lasts
                is_stroke = np.median(changes[:, -1]) < np.median(changes.max(axis=1)) / 2
                if is_stroke and own.has_the_hue_of(inner.where(is_along)):
                    self.take("tangled", within[is_along])

    def take_further_line(self) -> None:
        """Take the edges that add up to one more line beside a set of lines, however faint or broken."""
        candidate, edges = self.candidate, self.picture.edges
        heading = np.exp(1j * np.angle(candidate.ends[0] - candidate.starts[0]))
        ends, local = np.concatenate([candidate.starts, candidate.ends]) / heading, edges.points / heading
        margin = 1.5 * np.ptp(ends.imag) / max(1, len(candidate.starts) - 1)
        is_along = self.is_left & edges.runs_along(heading) & (np.abs(edges.chroma - self.own.chroma) < limits.SAME_PEN)
        is_along &= (ends.imag.min() - margin < local.imag) & (local.imag < ends.imag.max() + margin)
        # An edge that runs on far past the lines is a horizon, so what lies beyond their ends counts against it.
        weights = np.where((ends.real.min() < local.real) & (local.real < ends.real.max()), 1, -2)
        counts = np.bincount((local.imag[is_along] - ends.imag.min() + margin).astype(int), weights[is_along], 2)
        if (counts[1:] + counts[:-1]).max() > 0.6 * np.median(np.abs(candidate.ends - candidate.starts)):
            self.take("multiple", is_along)

    def take_objects(self) -> None:
        """Take each large object by its kind, and then the small marks together."""
        candidate, own, edges, weights = self.candidate, self.own, self.picture.edges, self.picture.weights
        hidden = None if candidate.rings else grown(stroked(self.picture, candidate, candidate.widths), 3)
        objects = split_into_objects(self.picture, self.is_left, own.offsets, self.size, hidden)
        for it in filter(self._is_a_branch, objects):
            self.take("tangled", it.members)
        if self._is_a_frame() or self._is_a_silhouette():
            self.take("multiple", self.is_left & (own.offsets < 0))
        objects = [it for it in objects if self.is_left[it.members].all()]
        names = [it for it in objects if it.size < limits.SMALL * self.size and self._stands_at_a_vertex(it)]
        if not all(it.is_convex for it in names):  # a D or an O among such letters is no shape
            objects = [it for it in objects if not any(it is each for each in names)]
        large = [it for it in objects if np.hypot(it.size, it.breadth) > limits.MARK * self.size]
        is_set_aside, is_small = self.is_left.copy(), self.is_left.copy()
        for it in large:
            is_small[it.members] = False
        is_labelled = np.count_nonzero(np.abs(own.offsets[is_small]) > limits.PEN * self.size) > limits.FEWEST_EDGES
        for it in large:
            self.take(self._kind_of(it, objects, bool(is_labelled)), it.members)
        loose = [it for it in objects if self.is_left[it.members[0]] and self._is_a_loose_shape(it, objects)]
        unit = (
            max((np.ptp(ring.real) for ring in candidate.rings), default=0) if len(candidate.rings) > 1 else self.size
        )
        if sum(it.size for it in loose) > limits.MOST_SHAPES * unit:
            self.take("multiple", np.concatenate([it.members for it in loose]))
        most = limits.MOST_LABELS if len(candidate.starts) > 1 else limits.SMALL  # one line is easily found in anything
        if (candidate.drawn < 1 or not candidate.verdict.is_ruled) and own.has_the_pen_of(edges.where(is_small)):
            most = min(most, limits.LEAST_SUPPORT)  # as many dashes again are a second figure
        elif quantile(edges.chroma[is_set_aside], 0.5) > own.chroma + limits.SAME_PEN:
            most = min(most, 1)  # a grey figure does not stand out from more ink in colour
        if weights[self.is_left].sum() + self.shares.get("label", 0) > most * own.share:
            self.take("multiple", is_small)
        elif np.count_nonzero(self.is_left) > limits.FEWEST_EDGES:
            self.take("label" if is_labelled else "mark", self.is_left.copy())

    def _stands_at_a_vertex(self, it: Object) -> bool:
        return bool(np.abs(self.candidate.corners - it.centre).min(initial=np.inf) < 1.5 * it.size + _TOUCH)

    def _touching(self, it: Object) -> Flags:
        return (self.own.inner - _TOUCH < it.offsets) & (it.offsets < self.own.outer + _TOUCH)

    def _is_a_branch(self, it: Object) -> bool:
        """Say whether an object is a bold stroke that joins two lines, or is like one more side within an outline."""
        own, corners = self.own, self.candidate.corners
        if it.strength < own.strength / 2 or not (is_touching := self._touching(it)).any():
            return False
        if not self.candidate.rings:
            is_across = np.ptp(own.nearest[it.members[is_touching]]) > 0 and own.has_the_hue_of(it.edges)
            return bool(is_across) and it.edges.commonest_direction()[1] > limits.LEAST_SUPPORT
        if (
            len(corners) <= limits.FEW_SIDES
            or own.fill is not None
            or quantile(it.offsets, 0.5) > 0
            or self.candidate.compound
        ):
            return False
        return it.size > max(_TOUCH, quantile(np.abs(corners - np.roll(corners, 1)), 0.5) / 3)

    def _is_a_silhouette(self) -> bool:
        """Say whether the candidate is only the ragged outer edge of a scribble, with much more of its pen inside."""
        verdict, within = self.candidate.verdict, self.is_left & (self.own.offsets < 0)
        is_ragged = verdict.name == "irregular_polygon" and (verdict.count or 0) > limits.FEW_SIDES
        is_full = self.picture.weights[within].sum() > limits.SMALL * self.own.share
        return is_ragged and is_full and self.own.has_the_pen_of(self.picture.edges.where(within))

    def _is_a_frame(self) -> bool:
        """Say whether the candidate is an upright rectangle round the canvas, with more than a row of text in it."""
        path, edges, canvas = self.candidate.starts, self.picture.edges, self.picture.canvas
        width, height = np.ptp(path.real), np.ptp(path.imag)
        is_round_the_canvas = min(width / canvas.real, height / canvas.imag) >= limits.FRAME_SPAN
        if not (is_round_the_canvas or self.rules) or np.count_nonzero(self.own.inside) < 0.9 * width * height:
            return False
        is_bold = edges.strength > min(self.own.strength, self.picture.strong) / 3
        held = edges.points[self.is_left & is_bold & (self.own.offsets < -limits.PEN * self.size)]
        spread = min(quantile(part, 0.8) - quantile(part, 0.2) for part in (held.real, held.imag))
        return len(held) > self.size / 2 and spread > limits.MARK / 4 * self.size

    def _is_a_loose_shape(self, it: Object, objects: list[Object]) -> bool:
        """Say whether a small object is a bold dot or shape that neither marks the figure nor stands in a word."""
        is_apart = np.abs(it.offsets).min() > min(it.size, limits.SHADOW_REACH * self.size)
        is_on_fill = self.own.fill is not None and it.offsets[0] < 0
        if not is_apart or is_on_fill or it.strength < self.own.strength / 3 or not it.is_convex:
            return False
        if self.rules and np.abs(self.rules.points - it.centre).min() < 3 * it.size:
            return False  # it numbers an axis
        is_a_group = len(self.candidate.rings) > 1  # whose shapes may be no larger than letters
        return not any(each.is_beside(it) and (is_a_group or not each.is_convex) for each in objects)

    def _kind_of(self, it: Object, objects: list[Object], is_labelled: bool) -> str:
        """Return the kind of decoration that a large object is, or the exception that it makes."""
        own, size, is_closed = self.own, self.size, bool(self.candidate.rings)
        is_inside, is_dim = is_closed and quantile(it.offsets, 0.5) < 0, it.strength < own.strength / 2
        is_on_fill = is_inside and own.fill is not None
        if is_on_fill and not it.is_stroke and (is_dim or self._is_a_tint(it)):
            return "shading"
        if it.closure > (0.97 if is_on_fill else limits.CLOSED):  # a bold digit on a sign is nearly closed too
            if not (is_inside and any(each.is_beside(it) and each.closure <= limits.CLOSED for each in objects)):
                return "label" if is_dim and self.rules and is_labelled and not is_inside else "multiple"  # a legend
        is_straight, is_thin = (
            it.straight_length >= limits.SMALL * size,
            it.breadth < limits.MARK * max(size, float(np.ptp(as_pairs(self.candidate.starts), axis=0).max())),
        )
        touching = it.edges.points[self._touching(it)]
        has_the_pen = own.has_the_pen_of(it.edges)
        if has_the_pen and len(touching) and np.hypot(np.ptp(touching.real), np.ptp(touching.imag)) > 0.7 * it.size:
            if it.straight_length > it.size * (0.7 if is_inside else 1 / 3) and not (is_inside and is_labelled):
                return "tangled"  # it meets the figure at both ends, and so closes a second face
        if len(touching) and not is_dim and it.is_stroke and it.touches_the_border and it.straight_length > it.size / 2:
            return "tangled"  # it runs on out of the picture
        is_a_row = is_thin or (2 * it.breadth < min(it.size, size) and not len(touching))
        is_a_line = is_straight and it.edges.commonest_direction()[1] > 0.6
        if it.size < limits.SMALL * size or (is_a_row and not is_a_line and not it.is_smooth):
            return "label"
        if is_dim and not is_inside and own.share > 0.5:
            if (
                self.rules
                or not (it.is_stroke and it.is_smooth)
                or (len(touching) and not own.has_the_hue_of(it.edges))
            ):  # it is no faint pen's line
                if it.touches_the_border or it.is_stroke or len(touching):
                    return "horizon" if it.touches_the_border else "texture" if it.is_stroke else "shadow"
        if self.rules and not own.has_the_hue_of(it.edges):
            is_a_stub = it.strength < 2 * quantile(self.rules.strength, 0.9)
            is_a_stub &= np.abs(np.subtract.outer(self.rules.points[::2], as_points(it.hull[:, 0]))).min() < _TOUCH
            if not it.is_smooth or (is_a_stub and is_upright(it.edges.commonest_direction()[0])):
                return "label"  # a stretch of an axis or a grid, with its numbers
        is_slender = it.breadth < _TOUCH or it.straight_length > max(0.7 * it.size, 1.4 * it.breadth)
        if is_slender and not is_inside:
            is_long = it.size > limits.LONGER * size or not it.is_stroke
            if is_long and is_dim + it.touches_the_border + (not it.is_stroke) > 1:
                return "horizon"
        if is_closed and is_straight and is_thin and it.is_stroke and is_labelled:
            if is_inside or not (has_the_pen and (len(touching) or self.rules)):
                return "construction line"
        if not is_inside:
            return "tangled" if len(touching) and not is_closed else "multiple"
        if it.is_stroke and is_straight and len(touching):
            return "tangled"
        if not is_on_fill and has_the_pen and (len(touching) or ((is_straight or it.is_smooth) and it.is_stroke)):
            return "tangled" if len(touching) else "multiple"
        return "symbol"

    def _is_a_tint(self, it: Object) -> bool:
        """Say whether both sides of an object's edges have the fill's hue, as a highlight or a facet does."""
        assert self.own.fill is not None
        hue = self.own.fill - self.own.fill.mean()
        sides = sample(self.picture.rgb, it.edges.points + np.array([[-2.5], [2.5]]) * it.edges.normal).astype(float)
        sides -= sides.mean(axis=2, keepdims=True)
        kept = sides @ hue / (np.linalg.norm(sides, axis=2) + LEAST_CONTRAST) / (np.linalg.norm(hue) + 1e-9)
        return quantile(kept.min(axis=0), 0.5) > limits.CLOSED


def _rules(
    points: np.ndarray, is_level: Flags, figure: np.ndarray, hidden: np.ndarray, size: float, past: float
) -> tuple[Flags, int]:
    """Flag the level edges in rows that run all along the figure's columns and past them, and count such rules."""
    height, width = hidden.shape
    rows, reach = points.imag.astype(int), limits.SHADOW_REACH * size
    left, right = max(0, int(figure.min() - reach)), min(width, int(figure.max() + reach))
    is_inked = np.zeros(
        (height + 2, width // 4 + 1), bool
    )  # in cells of four columns, which close a dashed rule's gaps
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
