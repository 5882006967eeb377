"""The prisms and pyramids that could have a given silhouette.

A prism's silhouette holds half of each base, and a lateral edge on either side, so it gives the whole solid but for
perspective. A pyramid's holds its apex and a part of its base, and the rest of the base is traced through the wires. If
that is hidden, the base is taken to be regular. These are guesses, among which `solids` chooses.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...support.arrays import Flags, Ints, Points
from .. import tolerances as limits
from .wires import Wires, agrees, depths_in, offsets_from, support

_STRETCHES = np.linspace(-0.8, 0.8, 17)  # of a lateral edge by perspective, for each chord's length that it is nearer
_NEARNESSES = (0, 0.06, 0.12)  # the base's radius over its distance from the viewer


class View(NamedTuple):
    """A solid as it would be seen."""

    figure: str
    corners: Points  # the base in order, then the apex or the other base
    is_seen: Flags  # for each edge, in the order of `edges_of`
    margin: float = np.inf  # nats by which its count leads, if its base is hidden

    @property
    def base(self) -> Points:
        """The corners of its base."""
        return self.corners[: -1 if self.figure == "pyramid" else len(self.corners) // 2]

    @property
    def axis(self) -> complex:
        """The step from the centre of its base to its apex, or to the centre of its other base."""
        return complex(self.corners[len(self.base) :].mean() - self.base.mean())

    @property
    def edges(self) -> Ints:
        """The edges that are seen, as pairs of indices into its corners."""
        return np.asarray(np.array(edges_of(self.figure, len(self.corners)))[self.is_seen])

    @property
    def segments(self) -> Points:
        """Both ends of each edge that is seen."""
        return self.corners[self.edges]


class _Base(NamedTuple):
    """A regular polygon, as it is seen on an ellipse."""

    corners: Points
    centre: complex
    flatness: complex  # the difference of the ellipse's axes over their sum, at twice the angle of the longer
    cost: float  # in nats


def edges_of(figure: str, corners: int) -> list[tuple[int, int]]:
    """Return a solid's edges as pairs of indices into its corners: the base in order, then the apex or other base."""
    sides = corners - 1 if figure == "pyramid" else corners // 2
    base = [(at, (at + 1) % sides) for at in range(sides)]
    if figure == "pyramid":
        return base + [(at, sides) for at in range(sides)]
    return base + [(a + sides, b + sides) for a, b in base] + [(at, at + sides) for at in range(sides)]


def prisms(wires: Wires, silhouette: Points) -> Iterator[View]:
    """Take each two opposite sides of a silhouette for lateral edges."""
    sides, count = np.roll(silhouette, -1) - silhouette, len(silhouette)
    for first, second in itertools.combinations(range(count if count > 4 else 0), 2):
        down, up = sides[second], sides[first]
        if not 1 < second - first < count - 1 or (spread := abs(np.angle(-down / up))) > limits.PERSPECTIVE:
            continue
        top, bottom = np.split(np.roll(silhouette, -first - 1), [second - first])
        steps = np.array([[-up, down]])
        yield from _swept(wires, top, bottom, steps)
        if spread < limits.PERSPECTIVE / 3:  # a face may be seen edge on, and so lengthen a side of the silhouette
            lengths = np.arange(np.abs(steps).min(), limits.WIRE_SIZE / 10, -2 * limits.WIRE_SLACK)
            yield from _swept(wires, top, bottom, steps / np.abs(steps) * lengths[:, None])


def _swept(wires: Wires, top: Points, bottom: Points, steps: Points) -> Iterator[View]:
    """Complete both bases of a prism, by whichever row of `steps` for its two outermost lateral edges fits best."""
    if not len(steps):
        return
    (lower, lower_fit), (upper, upper_fit) = _moved(wires, top, steps), _moved(wires, bottom, -steps[:, ::-1])
    best = (lower_fit + upper_fit).argmax()
    bases = np.array([np.append(top, upper[best]), np.append(lower[best], bottom)])
    is_new = np.abs(upper[best, [0, -1]] - top[[-1, 0]]) > 2 * limits.SAME_CORNER * limits.WIRE_SIZE
    bases = np.delete(bases, np.array([len(top), -1])[~is_new], axis=1)
    if (count := bases.shape[1]) > 2:
        at, every = np.arange(count), np.ones(count, bool)
        from_above = np.concatenate([every, at >= len(top) - 1, (at >= len(top) - 1) | (at == 0)])
        from_below = np.concatenate([every, at < len(top) - 1, at < len(top)])
        yield View("prism", bases.ravel(), np.tile(every, 3))
        yield View("prism", bases.ravel(), from_above)
        yield View("prism", bases[::-1].ravel(), from_below)


def _moved(wires: Wires, chain: Points, steps: Points) -> tuple[Points, np.ndarray]:
    """Move a chain by each row of steps for its two ends, stretched as fits best. Return those, and how they fit."""
    local = (chain - chain[0]) / (chain[-1] - chain[0])
    across = (chain / steps[0, 0]).imag
    shares = (across - across[0]) / (across[-1] - across[0] + 1e-9)
    stretches = 1 + _STRETCHES[:, None, None] * local.imag
    moved = chain + (steps[:, :1] * (1 - shares) + steps[:, 1:] * shares) * stretches
    fits = (support(wires, moved[..., :-1], moved[..., 1:]) * np.abs(np.diff(chain))).sum(axis=2)
    best = (fits - np.abs(_STRETCHES)[:, None] * limits.WIRE_SIZE / 10).argmax(axis=0), np.arange(len(steps))
    return moved[best], fits[best]


def pyramids(wires: Wires, silhouette: Points) -> Iterator[View]:
    """Take for the apex the corners at which most wires point, and the best point within the silhouette."""
    is_inner = depths_in(silhouette, wires.points) > wires.reach
    inner, tangents = wires.points[is_inner], wires.tangents[is_inner]
    if not len(inner):
        return
    rays = inner - silhouette[:, None]
    votes = agrees(tangents, rays / np.abs(rays)).mean(axis=1)
    hidden: list[tuple[float, View]] = []
    for at in np.argsort(-votes, kind="stable")[: min(4, (votes > votes.max() / 3).sum())].tolist():
        apex, chain = silhouette[at], np.roll(silhouette, -at)[1:]
        regular = list(_regular_bases(apex, chain)) if votes[at] > 0.7 * votes.max() else []
        hidden += _over_a_hidden_base(apex, len(chain), regular)
        back = _way_back(wires, apex, chain, inner)
        guesses = [back, *(np.delete(back, it) for it in support(wires, back, apex).argsort()[:1])]
        guesses += sorted((it.corners[len(chain) :] for it in regular), key=lambda it: -_bearing(wires, it, apex))[:1]
        for base in (np.append(chain, guess) for guess in guesses if len(chain) + len(guess) > 2):
            order, every = np.arange(len(base)), np.ones(len(base), bool)
            for is_seen in (every, (order == 0) | (order >= len(chain) - 1)):
                yield View("pyramid", np.append(base, apex), np.append(every, is_seen))
    if hidden:
        cost, best = min(hidden, key=lambda it: it[0])
        rivals = [rival - cost for rival, view in hidden if len(view.corners) != len(best.corners)]
        yield best._replace(margin=min([limits.DECISIVE, *rivals]))
    apex = inner[::2][support(wires, inner[::2, None], silhouette).sum(axis=1).argmax()]
    yield View("pyramid", np.append(silhouette, apex), np.ones(2 * len(silhouette), bool))


def _bearing(wires: Wires, corners: Points, apex: complex) -> float:
    """Return how far the wires bear out the lateral edges to some corners, less what chance would."""
    return float((support(wires, corners, apex) - limits.DASHED_SHARE).sum())


def _way_back(wires: Wires, apex: complex, front: Points, points: Points) -> Points:
    """Return the corners that complete a base: the best chain of wires whose every corner has a wire to the apex."""
    start, end = front[-1], front[0]
    points = points[((points - start) / (end - start)).imag < 0]
    points = points[support(wires, points, (points + apex) / 2) > limits.DASHED_SHARE]
    points = points[:: 1 + len(points) // 150]
    points = np.concatenate([[start], points[np.argsort(-np.angle((points - apex) / (start - apex)))], [end]])
    steps, rays = points - points[:, None], points - apex
    first, second = np.nonzero(np.triu((apart := np.abs((steps / rays).imag * np.abs(rays)) > wires.reach) & apart.T))
    # A step gains only as far as it runs across the lateral edges, or the chain would run up and down them.
    across = (3 * np.sin(np.angle(steps[first, second] / (rays[first] + rays[second] + 1e-9)))) ** 2
    shares, gains = support(wires, points[first], points[second]), np.full(steps.shape, -np.inf)
    worths = shares * across.clip(0, 1) - (1 - shares / limits.DASHED_SHARE / 2).clip(0) / 2
    # A corner earns where it explains a lateral edge that no corner of the silhouette does.
    is_new = offsets_from(points, front, np.full_like(front, apex))[0].min(axis=0) > wires.reach
    earnings = limits.CORNER_COST * limits.WIRE_SIZE * np.where(is_new, 1, -1)
    gains[first, second] = worths * np.abs(steps[first, second]) + earnings[second]
    totals, before = np.zeros(len(points)), np.zeros(len(points), int)
    for at in range(1, len(points)):
        ways = totals[:at] + gains[:at, at]
        totals[at], before[at] = ways.max(), ways.argmax()
    chain = [before[-1]]
    while chain[-1]:
        chain.append(before[chain[-1]])
    way = points[[*chain[::-1], -1]]
    while len(way) > 2:  # a crossing is no corner
        chords = way[2:] - way[:-2]
        if (rises := ((way[:-2] - way[1:-1]) / chords).imag * np.abs(chords)).min() > 2 * limits.WIRE_SLACK:
            break
        way = np.delete(way, 1 + rises.argmin())
    return way[1:-1]


def _regular_bases(apex: complex, chain: Points) -> Iterator[_Base]:
    """Yield the views of regular polygons that begin with a chain of corners, and go on behind the silhouette."""
    for count, nearness in itertools.product(
        range(len(chain), 2 * len(chain) + 3) if len(chain) > 2 else (), _NEARNESSES
    ):
        turns = np.exp(2j * np.pi * (np.arange(count) - (len(chain) - 1) / 2) / count)
        shrinking = 1 - nearness * turns.real  # the middle of the chain is nearest
        terms = np.column_stack([shrinking, turns, turns.conj()]) / shrinking[:, None]
        centre, forward, backward = weights = np.linalg.lstsq(terms[: len(chain)], chain)[0]
        seen, rest = np.split(terms @ weights, [len(chain)])
        misfit = np.abs(seen - chain).max() / limits.WIRE_SIZE / limits.SAME_CORNER
        if misfit < 1 and holds(centre + 1.05 * (np.append(chain, apex) - centre), rest):
            cost = np.log1p(100 * misfit**2) + 4 * nearness
            yield _Base(np.append(chain, rest), centre, backward * forward / abs(forward) ** 2, cost)


def _over_a_hidden_base(apex: complex, seen: int, bases: list[_Base]) -> Iterator[tuple[float, View]]:
    """Yield each upright pyramid on a base of which so many corners are seen, after its cost in nats.

    The apex stands above the base's centre, and on its short axis unless the view is oblique. A pyramid costs the
    logarithms of how far those things are from true. People mostly draw four sides, and a base that looks flat.
    """
    for corners, centre, flatness, cost in bases:
        axis, order = apex - centre, np.arange(len(corners))
        tilt, skew = np.abs(np.angle([axis**4, -axis * axis * flatness.conjugate()])) / (4, 2) / limits.LEANING
        if tilt < 1 and abs(flatness) > limits.FORESHORTENING:
            flaws = np.log1p(np.square([10 * tilt, 5 * min(skew, 1)])).sum() + (len(corners) != 4) - 3 * abs(flatness)
            yield cost + flaws, View("pyramid", np.append(corners, apex), np.append(order < seen - 1, order < seen))


def holds(polygon: Points, points: Points) -> bool:
    """Say whether all the points lie within a convex polygon."""
    sides = ((points[:, None] - polygon) / (np.roll(polygon, -1) - polygon)).imag
    return bool((sides > 0).all() or (sides < 0).all())
