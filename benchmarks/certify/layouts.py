"""These are ways in which a model may lay out a polygon with many corners. None is the witnesses' way."""

import cmath
import math
from random import Random

import numpy as np

from infinite_world_harness.bench.polygons import Corners, interior_angles, side_lengths


def lawful_polygon(count: int, random: Random) -> Corners:
    """Return an irregular polygon that keeps the prompts' rules, and that spans 0.7 to 0.95 of the unit square."""
    while True:
        corners = np.array(random.choice([_convex, _rings, _saw, _comb, _tabs, _stairs, _ribbon])(count, random))
        if len(corners) != count:
            continue
        corners = corners * random.choice([1, 1j, -1, cmath.rect(1, random.uniform(0, math.tau))])
        corners -= complex(corners.real.min(), corners.imag.min())
        extent = complex(corners.real.max(), corners.imag.max())
        corners = (corners - extent / 2) * random.uniform(0.7, 0.95) / max(extent.real, extent.imag) + (0.5 + 0.5j)
        angles, sides = interior_angles(corners), side_lengths(corners)
        is_star = count > 5 and ((angles > 180) != np.roll(angles > 180, 1)).sum() >= count - 1
        has_corners = (np.abs(np.abs(angles - 180) - 90) <= 74).all()
        if has_corners and sides.min() >= 0.02 and sides.max() >= 1.3 * sides.min() and not is_star:
            return corners[:: random.choice([1, -1])]  # type: ignore[no-any-return]


def _convex(count: int, random: Random) -> list[complex]:
    return [cmath.rect(1, math.tau * (index + random.uniform(-0.3, 0.3)) / count) for index in range(count)]


def _rings(count: int, random: Random) -> list[complex]:
    """Go round in even steps, on an outer and an inner circle by turns, for one or two corners at a time."""
    depth = min(0.5, random.uniform(8, 16) / count)
    radii = [1 - depth * (run % 2) for run in range(count) for _ in range(random.choice([1, 1, 2]))]
    return [cmath.rect(radii[index], math.tau * index / count) for index in range(count)]


def _saw(count: int, random: Random) -> list[complex]:
    """Put teeth along the top of a box, and along its bottom too if they are many."""
    upper, height = count - 2 if count < 40 else count // 2, min(0.3, random.uniform(2, 3.5) / count)
    top = [complex(x, index % 2 * height * random.uniform(0.8, 1)) for index, x in enumerate(np.linspace(0, 1, upper))]
    bottom = [complex(x, 0.8 - index % 2 * height) for index, x in enumerate(np.linspace(1, 0, count - upper))]
    return top + bottom


def _comb(count: int, random: Random) -> list[complex]:
    """Draw a skyline of upright and level sides. An odd count has one corner cut off."""
    columns = count // 2 - 1
    heights = [random.uniform(0.1, 0.35) + 0.45 * (index % 2) for index in range(columns)]
    top = [complex((index + end) / columns, y) for index, y in enumerate(heights) for end in (0, 1)]
    return top + ([1 + 0.9j, 0.9 + 1j, 1j] if count % 2 else [1 + 1j, 1j])


def _tabs(count: int, random: Random) -> list[complex]:
    """Add small square tabs to the top of a plain polygon, until the count is reached."""
    tabs, rest = divmod(count - 3, 4)
    width, height = random.uniform(0.03, 0.06), random.choice([-1, 1 if rest else -1]) * random.uniform(0.03, 0.1)
    if (tabs + 1) * 2 * width > 1:
        return []
    tab = [0, height * 1j, width + height * 1j, width]
    top = [(index + 1) / (tabs + 1) + corner for index in range(tabs) for corner in tab]
    return [0, *top, 1, *[1.1 + 0.5j, 0.8 + 0.9j, 0.3 + 1j][:rest], -0.1 + 0.7j]


def _stairs(count: int, random: Random) -> list[complex]:
    """Climb from one corner to the opposite one, and come back by one or two sides."""
    steps = (count - 2) // 2
    top = [complex(index // 2, (index + 1) // 2) / max(steps, 1) for index in range(2 * steps + 1)]
    return top + ([1 + 0.3j, 0.7] if count % 2 else [1])


def _ribbon(count: int, random: Random) -> list[complex]:
    """Wind a band round a spiral of straight legs, out along one edge and back along the other."""
    turn, half = math.tau / random.randint(4, 7), count // 2
    pitch = [cmath.rect(1 + index * turn / math.tau, index * turn) for index in range(half + 1)]
    outer = [each * (1 + 0.25 / abs(each)) for each in pitch[:half]]
    inner = [each * (1 - 0.25 / abs(each)) for each in pitch[:half]]
    return [*outer, *[(pitch[half - 1] + pitch[half]) / 2] * (count % 2), *inner[::-1]]
