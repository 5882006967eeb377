"""Geometry for the exam. Points are complex numbers, and a figure fits the unit circle."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Points = NDArray[np.complex128]


def spin(rng: Generator) -> complex:
    """A random rotation. One in four is upright, as people and models like to draw."""
    angle = rng.uniform(0, 2 * np.pi) if rng.random() < 0.75 else rng.integers(4) * np.pi / 2
    return complex(np.exp(1j * angle))


def ring(count: int) -> Points:
    """Return points evenly spaced round the unit circle."""
    return np.exp(2j * np.pi * np.arange(count) / count)


def regular(rng: Generator, count: int) -> Points:
    """Return the corners of a regular polygon at a random turn."""
    return np.asarray(ring(count) * spin(rng) * np.exp(1j * np.pi / count * rng.integers(2)))


def fitted(points: Points) -> Points:
    """Move and scale points to fit the unit circle."""
    centred = points - complex(points.real.min() + points.real.max(), points.imag.min() + points.imag.max()) / 2
    return np.asarray(centred / np.abs(centred).max())


def irregular(rng: Generator, count: int) -> Points:
    """A polygon whose corners a person can count: moved at random, one corner at a time, while that holds."""
    points = ring(count) * (1 if count < 10 else np.resize([1, 1, 0.72], count))
    best = _legibility(points)
    for step in range(100_000):
        trial = points.copy()
        trial[rng.integers(count)] += complex(*rng.normal(0, min(0.35, 2.2 / count), 2))
        trial = fitted(trial)
        if (legibility := _legibility(trial)) >= min(1, best):
            points, best = trial, legibility
        if step > 8 * count and best >= 1 and _is_clearly_irregular(points):
            return points * spin(rng)
    raise RuntimeError(f"no irregular polygon with {count} sides was found")


def _legibility(points: Points) -> float:
    """At least 1 if every turn is 25 to 150 degrees, and no side is short or near another corner."""
    count = len(points)
    edges = np.roll(points, -1) - points
    turns = np.degrees(np.angle(edges / np.roll(edges, 1)))
    along = ((points[:, None] - points) / edges).real.clip(0, 1)
    distances = np.abs(points[:, None] - points - along * edges)
    apart = (np.arange(count)[:, None] - np.arange(count)) % count > 1
    across = ((points[:, None] - points) / edges).imag
    straddles = across * np.roll(across, -1, axis=0) < -1e-9
    if abs(turns.sum() - 360) > 1 or (straddles & straddles.T).any():
        return 0.0
    side = min(0.42, 3.6 / count)
    margins = [np.abs(turns).min() / 25, 150 / np.abs(turns).max(), np.abs(edges).min() / side]
    return float(min(*margins, distances[apart].min() / (0.8 * side), 1 + (count > 3) * 9))


def _is_clearly_irregular(points: Points) -> bool:
    edges = np.roll(points, -1) - points
    turns = np.angle(edges / np.roll(edges, 1))
    is_star = (turns * np.roll(turns, 1) < 0).all()
    return bool(np.abs(edges).max() > 1.45 * np.abs(edges).min() and not is_star)


def lines(rng: Generator, count: int, least_gap: float) -> list[Points]:
    """Parallel lines, evenly spaced or not, of one length or several."""
    span = rng.uniform(min(1.6, max(0.7, least_gap * (count - 1))), 1.6)
    spare = max(0.0, span - least_gap * (count - 1))
    shares = rng.dirichlet(np.full(count - 1, 3.0)) if rng.random() < 0.5 else np.full(count - 1, 1 / (count - 1))
    offsets = np.concatenate([[0], np.cumsum((span - spare) / (count - 1) + spare * shares)]) - span / 2
    half, ragged, turn = np.sqrt(1 - span**2 / 4), 0.35 * rng.integers(2), spin(rng)
    return [(half * np.array([-1, 1]) * (1 - ragged * rng.random(2)) + 1j * offset) * turn for offset in offsets]


def closed(points: Points) -> Points:
    """Return a path with its first point repeated at the end."""
    return np.append(points, points[0])


def freehand(rng: Generator, points: Points) -> Points:
    """A closed outline as one pen stroke: bowed sides, a tremor, and a gap or an overshoot where it ends."""
    share = np.linspace(0, 1, 24, endpoint=False)
    sides = [
        start + (end - start) * (share + 1j * rng.normal(0, 0.02) * np.sin(np.pi * share))
        for start, end in zip(points, np.roll(points, -1), strict=True)
    ]
    path = waver(rng, np.concatenate([*sides, points[:1]]), 0.008)
    if rng.random() < 0.5:
        return path[: -int(rng.integers(1, 4))]
    return np.append(path, path[-1] + (path[-1] - path[-2]) * rng.uniform(0, 3))


def waver(rng: Generator, path: Points, amount: float) -> Points:
    """Add smooth random noise to a path, as a hand does."""
    along = np.linspace(0, 2 * np.pi, len(path))
    waves = [
        complex(*rng.normal(0, amount / 2, 2)) * np.sin(rng.uniform(2, 12) * along + rng.uniform(0, 7))
        for _ in range(5)
    ]
    return np.asarray(path + np.sum(waves, axis=0))
