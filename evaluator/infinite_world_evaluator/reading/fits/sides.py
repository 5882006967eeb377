"""How many sides a closed curve has, whether a ruler or a hand drew it.

Every number of sides is tried, and each polygon has a cost in nats, like a description length: it pays for sides that
are not straight and for corners that are hard to see. A smooth curve costs 0. The cheapest wins, and its lead over the
next is the margin. `tolerances.PolygonCosts` lists the terms.

Where no plain polygon is exact, three more kinds compete. One is fitted to a slender curve that has been widened. One
is fitted to the straight stretches alone, so that dots, ticks and rounded corners do not count. One is regular, and is
found from the ripple in the curve's radius, which shows even where a single corner is lost in the pixels.
"""

import itertools
import math
from typing import NamedTuple

import cv2
import numpy as np

from ...support.arrays import Flags, Floats, Ints
from .. import tolerances as limits
from ..tolerances import POLYGON_COSTS, PolygonCosts, Tolerances
from . import runs

_WEIGHTS = np.array(POLYGON_COSTS)
_WORST, _STUBS, _WIDENED, _MARKED, _RIPPLE, _FAINT = map(
    PolygonCosts._fields.index, ("worst_side", "stubs", "widened", "marked", "ripple", "ripple_faint")
)


class Curve(NamedTuple):
    """A closed curve with a positive area, and what limits its detail. Lengths are in pixels."""

    points: Floats  # x and y; a third column, if there is one, is 0 across the gaps that were bridged
    length: float
    size: float
    pixel: float  # the pixel scale
    jitter: float  # by which a straight edge strays
    pen: float = 0.0  # the width of the joins that blunt its corners

    @property
    def spacing(self) -> float:
        """The distance between the points that are fitted."""
        return max(1.0, math.sqrt(self.size) / limits.SAMPLING)

    @property
    def noise(self) -> float:
        """The residual that a ruled side may have."""
        return math.hypot(self.jitter, limits.RULER * self.size)


class Split(NamedTuple):
    """Some polygons through the same points, with a row of flaws for each."""

    points: Floats
    sums: Floats
    starts: Ints  # row k holds the point at which each of k sides starts
    counts: range
    flaws: Floats
    costs: list[float]


class Fit(NamedTuple):
    """The cheapest polygon."""

    sides: runs.Sides
    cost: float
    margin: float  # the lead over a smooth curve, and over every other count
    residual: float  # of the sides' middles, in pixels
    is_ruled: bool  # its sides are straight to within the pixels' own noise, their ends aside
    is_exact: bool  # so are their ends, and none is a stub
    is_resolved: bool  # its corners stand out enough for the count to be sure


def fit_polygon(curve: Curve, tolerances: Tolerances, witness: Curve | None = None) -> Fit | None:
    """Return the polygon that describes a curve best, or None if a smooth curve does.

    A witness is another view of the same outline, such as its outer edge. Each count then costs the mean of the two.
    """
    splits = propose(curve, tolerances)
    cheapest = _cheapest(splits)
    if witness:
        seconds = _cheapest(propose(witness, tolerances))
        for count, (cost, at) in cheapest.items():
            second = min(seconds[count][0], limits.DECISIVE) if count in seconds else limits.DECISIVE
            cheapest[count] = (cost + second) / 2 - limits.WITNESS_GAIN * bool(count), at
    ranked = [(cost, count, at) for count, (cost, at) in cheapest.items()]
    cost, count, at = min(ranked)
    if not count or (count >= limits.MANY_SIDES and cost > -limits.CLEAR_LEAD / 2):
        return None
    points, sums, starts, counts, flaws, _ = splits[at]
    flaw = flaws[count - counts.start].tolist()
    most = count if _is_exact(flaw) and cost < -2 * limits.DECISIVE else math.inf  # more would only split its sides
    margin = min(rival for rival, other, _ in ranked if count != other < most) - cost
    sides = runs.fit_sides(points, sums, starts[count, :count], limits.CORNER_SHARE)
    residual = math.sqrt(sum(sides["middle_variance"].tolist()) / count)
    if count > 5 and min(sides["turn"].tolist()) < -1 and (is_tick := _find_ticks(sides, curve)).any():
        is_kept = np.roll(np.repeat(~is_tick, sides["points"].astype(int)), starts[count, 0])
        length = curve.length * is_kept.mean()
        return fit_polygon(curve._replace(points=points[is_kept], length=length), tolerances)
    is_resolved = flaw[_FAINT] <= math.log(2) and not _has_teeth(splits[0].points, sides, curve)
    is_resolved &= count < limits.MANY_SIDES or margin > limits.CLEAR_LEAD / 2
    return Fit(sides, cost, margin, residual, residual <= limits.RULED * curve.noise, _is_exact(flaw), is_resolved)


def _cheapest(splits: list[Split]) -> dict[int, tuple[float, int]]:
    """Return for each count its least cost, and the split that has it. A smooth curve has the count 0."""
    cheapest = {0: (0.0, 0)}
    for at, split in enumerate(splits):
        for count, cost in zip(split.counts, split.costs, strict=True):
            if count not in cheapest or cost < cheapest[count][0]:
                cheapest[count] = cost, at
    return cheapest


def _find_ticks(sides: runs.Sides, curve: Curve) -> Flags:
    """Return which sides run round a short, thin spur on a straight side. More than three on a side are teeth."""
    count, is_tick = len(sides), np.zeros(len(sides), bool)
    headings, starts, lengths = (sides[field].tolist() * 2 for field in ("heading", "corner", "length"))
    widest = 2 * (curve.pen + curve.pixel) if curve.pen else limits.PEN_SHARE * curve.size / 2 + curve.pixel
    resumed: dict[int, int] = {}  # the side that goes on after the spur that follows a side
    for before, span in itertools.product(range(count), (2, 3, 4)):
        first, last, after = before + 1, before + span, before + span + 1
        if (headings[after] / headings[before]).real > 0.97 and (headings[last] / headings[first]).real < -0.9:
            base = (starts[after] - starts[first]) / headings[before]
            if abs(base) < min(widest, max(lengths[first:after]) / 1.5) and abs(base.imag) < abs(base) / 2 + 1:
                resumed[before], is_tick[np.arange(first, after) % count] = after % count, True
    has_teeth = any(resumed.get(resumed.get(after, -1), -1) in resumed for after in resumed.values())
    has_teeth |= bool((sides["length"][is_tick] > limits.LONGEST_MARK * curve.size / 2).any())
    return is_tick & (not has_teeth and count - is_tick.sum() - len(resumed) > 2)


def _has_teeth(points: Floats, sides: runs.Sides, curve: Curve) -> bool:
    """Say whether a curve zigzags all along one side of a polygon, though another side shows that it is ruled."""
    variances = sides["middle_variance"].tolist()
    if max(variances) < curve.pixel**2 / 2 or min(variances) > curve.noise**2:
        return False
    side = sides[sides["middle_variance"].argmax()]
    local = (points @ (1, 1j) - side["centre"]) / side["heading"]
    is_beside = (np.abs(local.real) < side["length"] / 2) & (np.abs(local.imag) ** 2 < 9 * side["middle_variance"])
    offsets = local.imag[is_beside & (np.abs(local.imag) > curve.pixel)]
    return bool(np.count_nonzero(np.diff(offsets > 0)) > limits.TEETH)


def propose(curve: Curve, tolerances: Tolerances, is_thorough: bool = False) -> list[Split]:
    """Return every polygon that competes for a curve. Unless it is thorough, an exact one ends the search."""
    points = _sampled(curve)
    if len(points) < 16:
        return []
    plain = _split(points, curve, tolerances)
    cost, rival, *_ = sorted([0.0, *plain.costs])
    is_clear = cost < -limits.DECISIVE or rival - cost > limits.CLEAR_LEAD
    if cost and is_clear and not is_thorough and plain.flaws[plain.costs.index(cost), _WORST] < limits.EXACT:
        return [plain]
    return [plain, *_rounder(plain, curve, tolerances), *_marked(plain, curve, tolerances), *_regular(plain, curve)]


def _sampled(curve: Curve) -> Floats:
    """Return evenly spaced points along the parts of a curve that are drawn."""
    points = runs.resample(curve.points, max(24, int(curve.length / curve.spacing)))
    return points if points.shape[1] == 2 else np.ascontiguousarray(points[points[:, 2] > 0.5, :2])


def _costs(flaws: Floats, curve: Curve) -> list[float]:
    """Return the cost of each polygon, from 3 sides up.

    A good one that is exact gains a further lead, since no hand is exact by chance.
    """
    costs: list[float] = (flaws @ _WEIGHTS).tolist()
    lead = limits.CLEAR_LEAD
    for at, flaw in enumerate(flaws.tolist()):
        if 3 + at >= limits.MANY_SIDES and costs[at] < -3 * limits.DECISIVE:
            # Among so many straight sides a missed corner is a small share, so it is held to the pixels' own jitter.
            worst = math.expm1(2 * flaw[_WORST]) * (curve.noise / curve.jitter) ** 2
            costs[at] += POLYGON_COSTS.worst_side * (math.log1p(worst) / 2 - 3 * limits.EXACT)
        costs[at] -= lead * (costs[at] < -lead and _is_exact(flaw, True))
    return costs


def _is_exact(flaw: list[float], may_have_stubs: bool = False) -> bool:
    return not (flaw[_WORST] > limits.EXACT or (flaw[_STUBS] and not may_have_stubs) or any(flaw[_WIDENED:]))


def _split(points: Floats, curve: Curve, tolerances: Tolerances, kind: int = 0) -> Split:
    """Split points in every way. `kind` is the term that these polygons pay for their kind, if not the base alone."""
    sums, pixel = runs.running_sums(points), curve.pixel
    starts = runs.split_all_ways(points, sums, limits.RUN_COST * pixel**2)
    stub = max(limits.LEAST_SIDE * pixel, limits.JOIN * curve.pen)
    wobble = limits.WOBBLE * curve.size * (curve.points.shape[1] > 2 and 0.9 < curve.points[:, 2].mean() < 1)
    lengths = (curve.size, curve.noise, limits.FINEST_RESIDUAL * pixel, wobble, stub, limits.JOIN * curve.pen)
    scales = runs.Scales(*lengths, math.radians(tolerances.corner), limits.CORNER_SHARE)
    flaws = runs.measure_flaws(points, sums, starts, scales, len(_WEIGHTS))
    if kind:
        flaws[:, kind] = 1
    return Split(points, sums, starts, range(3, 3 + len(flaws)), flaws, _costs(flaws, curve))


def _rounder(plain: Split, curve: Curve, tolerances: Tolerances) -> list[Split]:
    """Return the polygons of a slender curve that has been widened, so that its ends count as much as its flanks."""
    x, y, xx, xy, yy = (plain.sums[-1] / (len(plain.sums) - 1)).tolist()
    variances, axes = np.linalg.eigh([[xx - x * x, xy - x * y], [xy - x * y, yy - y * y]])
    slenderness = math.sqrt(variances[1] / max(variances[0], variances[1] / 1000))
    if slenderness < limits.SLENDER:
        return []
    widening, wide = axes @ np.diag([math.sqrt(slenderness), 1]) @ axes.T, curve.points.copy()
    wide[:, :2] = wide[:, :2] @ widening
    length = cv2.arcLength(wide[:, :2].astype(np.float32), True)
    if len(points := _sampled(curve._replace(points=wide, length=length))) < 16:
        return []
    split, points = _split(points, curve, tolerances, _WIDENED), points @ np.linalg.inv(widening)
    return [split._replace(points=points, sums=runs.running_sums(points))]


def _marked(split: Split, curve: Curve, tolerances: Tolerances) -> list[Split]:
    """Return the polygons of a curve's straight stretches, if only marks lie between those."""
    count, spacing = len(split.points), curve.spacing
    window = min(count // 4, max(6, round(limits.LEAST_STRETCH * curve.size / spacing)))
    x, y, xx, xy, yy = ((split.sums[window : window + count] - split.sums[:count]) / window).T
    xx, xy, yy = xx - x * x, xy - x * y, yy - y * y
    residuals = np.sqrt(np.abs((xx + yy) / 2 - np.hypot((xx - yy) / 2, xy)))
    is_straight = residuals <= max(curve.jitter, limits.STRAIGHT * np.partition(residuals, count // 3)[count // 3])
    is_kept = np.convolve(np.tile(is_straight, 2), np.ones(window))[count : 2 * count] > 0
    if not max(16, count / 3) < is_kept.sum() < count:
        return []
    if np.diff(np.flatnonzero(np.tile(is_kept, 2))).max() * spacing > limits.LONGEST_MARK * curve.size:
        return []
    return [_split(split.points[is_kept], curve, tolerances, _MARKED)]


def _regular(split: Split, curve: Curve) -> list[Split]:
    """Return the regular polygon that the ripple in a round curve's radius suggests, if any."""
    offsets = (split.points - split.points.mean(axis=0)) @ (1, 1j)
    radii = np.abs(offsets)
    if np.ptp(radii) > limits.SMALL * radii.mean() + curve.pixel:
        return []
    angles = np.linspace(0, 2 * np.pi, 2 * len(radii), endpoint=False)
    spectrum = np.fft.rfft(np.interp(angles, np.angle(offsets), radii, period=2 * np.pi)) / len(radii)
    heights = np.abs(spectrum) / curve.pixel + 1e-9
    count = 5 + int(np.argmax(heights[5 : max(6, len(radii) // 4)]))
    height, least = heights[count], limits.LEAST_RIPPLE * (2 if count in (8, 12) else 1)  # the grid has those too
    rivals = np.square(heights[max(3, count // 3) : int(1.6 * count)] / height).sum() - 1
    error = height * curve.pixel / (2 * radii.mean() / count**2)
    flaws = np.zeros((1, len(_WEIGHTS)))
    flaws[0, _RIPPLE:] = (
        1,
        math.log(rivals + 0.04) / 2,
        abs(math.log(error)),
        *np.log([2 * least / height, height]).clip(0),
    )
    tips = np.exp(1j * (2 * np.pi * np.arange(count) - np.angle(spectrum[count])) / count)
    starts = np.zeros((count + 1, count), np.int32)
    starts[count] = (offsets / radii * tips[:, None].conj()).real.argmax(axis=1)
    steps = np.diff(starts[count], append=starts[count, 0]) % len(offsets)
    if height < least / 2 or steps.min() < 2 or steps.sum() != len(offsets):
        return []
    return [Split(split.points, split.sums, starts, range(count, count + 1), flaws, (flaws @ _WEIGHTS).tolist())]
