"""The choice among candidates, by one cost.

    cost = the segmenter's lines that the candidate leaves unexplained
           + the candidate's paths along which there is no line
           + the length of the candidate's own description

The first two are measured against the size of a side, a line or a shape. Saying "no figure" has a fixed cost.
"""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from ...support.arrays import Points, as_pairs, as_points, evenly, grown, sample
from .. import tolerances as limits
from ..catalog import family_of
from ..fits.lines import are_side_by_side
from ..separate.segmenter import LINE_WIDTH, Masks
from ..tolerances import DESCRIPTION_COSTS as PRICES
from ..tolerances import Tolerances
from .candidates import Candidate


class Priced(NamedTuple):
    """A candidate with its cost."""

    cost: float
    candidate: Candidate


def choose(batches: Iterable[list[Candidate]], masks: Masks, tolerances: Tolerances) -> list[Priced]:
    """Return the candidates, cheapest first. The search ends at one that no finer look could much improve on."""
    found: list[Priced] = []
    for batch in batches:
        found += (Priced(cost_of(each, masks, tolerances), each) for each in batch)
        found.sort(key=lambda it: it.cost)
        if found and found[0].cost < limits.DECISIVE_COST:
            break
    return found


def doubt_of_choice(found: list[Priced]) -> str | None:
    """Return a doubt if another verdict, or no figure, costs nearly as little as the best."""
    (least, best), lead = found[0], limits.CLEAR_COST
    for rival in (it.candidate.verdict for it in found if it.cost < least + lead):
        if rival.count != best.verdict.count or rival.name != best.verdict.name:
            is_a_recount = rival.count not in (None, best.verdict.count)
            return f"it can also be read as {rival.count if is_a_recount else rival.name.replace('_', ' ')}"
    return "part of the drawing is faint, hidden or unexplained" if least > limits.DOUBTFUL_COST else None


def cost_of(candidate: Candidate, masks: Masks, tolerances: Tolerances) -> float:
    """Return a candidate's cost."""
    if not candidate.paths:
        return limits.NO_FIGURE_COST
    verdict, family = candidate.verdict, family_of(candidate.verdict.name)
    paths, count = [masks.zoom * path + masks.shift for path in candidate.paths], verdict.count or 4
    size = float(np.ptp(as_pairs(np.concatenate(paths)), axis=0).max()) + 1
    own = _description(candidate, family, size / masks.zoom)
    if family == "solid":  # it may hide edges, and its fit has counted those that are missing
        return own + _strays(paths, masks, 1.0) / size / 2 + PRICES.undrawn * verdict.measurements["undrawn"]
    part = max(sum(float(np.abs(np.diff(path)).sum()) for path in paths) / count, limits.LEAST_PART)
    unit, reach = size, limits.REACH - 1
    if family in ("lines", "group"):  # scraps that come by chance grow with the root of the count
        unit = min(size, 1.5 * part * max(1, count / limits.MANY_SIDES) ** 0.5)
    if family == "lines":  # one more line may be dotted, and a thin line's shadow lies just beside it
        unit, reach = limits.DOTTED * unit, reach * (masks.pen * masks.zoom > 2 * LINE_WIDTH)
    if family == "polygon" and candidate.pixel * masks.zoom < 0.99:  # it was traced in ink that has no gap
        part = size
    # A gap as long as the tolerance allows costs as much as no figure.
    lacking = _lacking(paths, masks, reach) / part * limits.NO_FIGURE_COST / (tolerances.gap + 1e-3)
    return own + _strays(paths, masks, PRICES.shading) / unit + lacking


def _strays(paths: list[Points], masks: Masks, shading: float) -> float:
    """Return the length of the lines that lie off some paths. Pieces add as squares, so scraps count for little.

    A line that is only shading counts at the rate `shading`.
    """
    left = (masks.line - limits.UNLIKELY).clip(0) / (1 - limits.UNLIKELY)
    left[masks.shading] *= shading
    sixteenths = [(16 * as_pairs(path) - 8).round().astype(np.int32) for path in paths]
    cv2.polylines(left, sixteenths, False, 0, 2 * limits.REACH + 1, shift=4)
    pieces = cv2.connectedComponents(grown((is_left := left > 0).view(np.uint8), limits.REACH + 1))[1]
    return float(np.linalg.norm(np.bincount(pieces[is_left], left[is_left], 1))) / LINE_WIDTH


def _lacking(paths: list[Points], masks: Masks, reach: int) -> float:
    """Return the length of some paths along which there is no line within reach. Gaps add as squares too."""
    places = np.concatenate([evenly(path, 1) for path in paths])
    support = np.maximum(masks.drawn, masks.stroke) / limits.LIKELY if reach else masks.drawn / limits.SURE
    lack = (1 - sample(grown(support, reach), places)).clip(0)
    starts_a_gap = (lack == 0) | (np.abs(np.diff(places, prepend=0)) > 2)
    return float(np.linalg.norm(np.bincount(starts_a_gap.cumsum(), lack)))


def _description(candidate: Candidate, family: str | None, size: float) -> float:
    """Return the length of a candidate's own description, which is longer the less sure its fit can be."""
    verdict, paths = candidate.verdict, candidate.paths
    if verdict.vertices is None:
        price = {"curved": PRICES.curve, "star": PRICES.star}.get(verdict.name, PRICES.unresolved)
        detail = size / limits.FINE_DETAIL**2
    elif family == "polygon":
        corners, fit = as_points(verdict.vertices), verdict.measurements
        chords = np.roll(corners, 1) - np.roll(corners, -1) + 1e-9
        detail = np.abs(((corners - np.roll(corners, 1)) / chords).imag * chords).min()  # its flattest corner's rise
        price = PRICES.side * min(len(corners), limits.MANY_SIDES) + PRICES.unsure * max(
            0, 1 - fit["margin"] / limits.DECISIVE
        )
        price += PRICES.freehand * (1 - fit["ruled"]) + PRICES.blunt * (1 - fit["exact"])
    elif family == "lines":
        is_a_set = verdict.name == "parallel_lines" and len(paths) > 1 and are_side_by_side(verdict.vertices)
        price, detail = PRICES.set if is_a_set else PRICES.loose_lines + PRICES.side * len(paths), size / len(paths) / 2
    else:
        price, detail = PRICES.set, (size / 128 if family == "solid" else float(np.ptp(paths[0].real)) / 6)
    return price + PRICES.coarse * max(0.0, 1 - float(detail) / candidate.pixel / limits.FINE_DETAIL)
