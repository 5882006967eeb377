"""A witness is a drawing that solves a problem. Each problem is made from one, and a question shows it to the model.

Witnesses are laid out on a canvas of 1,000 units, within the circle that fits in it.
"""

import cmath
import math
from collections.abc import Iterable
from random import Random

import numpy as np

from .polygons import Corners, interior_angles, side_lengths

CENTRE, RADIUS = 500 + 500j, 470
SHAPES = {"circles": 0, "squares": 4, "triangles": 3}  # with their corners
LEAST_TURN, MOST_TURN = 25, 140  # degrees; a corner is then plainly one, and no needle
LEAST_SIDE = 0.045  # of the radius, which is just over the 2% of the canvas that prompts ask for


def lines(count: int, random: Random) -> str:
    """Draw parallel lines in any direction, with gaps that are a little uneven."""
    turn, half_width = cmath.rect(RADIUS, random.uniform(0, math.pi)), random.uniform(0.8, 0.9)
    gap, half_length = 2 * half_width / count, math.sqrt(1 - half_width**2)
    places = (gap * (index + random.uniform(0.4, 0.6)) - half_width for index in range(count))
    ends = ([CENTRE + turn * complex(x, y) for y in (-half_length, half_length)] for x in places)
    return _svg((f'<polyline points="{_points(each)}"/>' for each in ends), min(4, gap * RADIUS / 3))


def regular(count: int, random: Random) -> str:
    """Draw a regular polygon at any turn."""
    return outline(CENTRE + _ring(count, random) * RADIUS * random.uniform(0.9, 1))


def group(count: int, shape: str, random: Random) -> str:
    """Scatter shapes over a grid that has cells to spare, so that the count is no product of rows and columns."""
    across = math.ceil(math.sqrt(1.5 * count))
    cell, elements = 2 * RADIUS / across, []
    for place in random.sample(range(across**2), count):
        offset = complex(*(index + random.uniform(0.4, 0.6) for index in divmod(place, across)))
        centre, radius = CENTRE - RADIUS * (1 + 1j) + cell * offset, max(15, cell * random.uniform(0.24, 0.32))
        elements.append(
            f'<polygon points="{_points(centre + radius * _ring(SHAPES[shape], random))}" fill="black"/>'
            if SHAPES[shape]
            else f'<circle cx="{centre.real:.2f}" cy="{centre.imag:.2f}" r="{radius:.2f}" fill="black"/>'
        )
    return _svg(elements, 0)


def jagged(count: int, random: Random, concave: bool) -> Corners:
    """Return the corners of a simple polygon that is far from regular, and has a reflex corner if `concave`.

    The corners go once round the centre, so no sides cross. Where one is too flat, too sharp or too near the next,
    it or a neighbour is drawn again.
    """
    spokes, depth = _ring(count, random), min(0.85, 16 / count)
    if concave and count == 4:  # even spokes seldom make a dart, so a triangle is dented
        spokes = spokes[0] * np.exp(1j * np.radians([0, 60, 120, 240])) * [1, 0.3, 1, 1]
    corners, faulty = spokes.copy(), list(range(count))
    while True:
        for index in faulty:
            swing = random.uniform(-0.3, 0.3) * math.tau / count
            corners[index] = spokes[index] * cmath.rect(1 - depth * random.random(), swing)
        angles, sides = interior_angles(corners), side_lengths(corners)
        turns, is_reflex = np.abs(180 - angles), angles > 180
        changes = is_reflex != np.roll(is_reflex, 1)
        is_faulty = (turns < LEAST_TURN) | (turns > MOST_TURN) | (sides < max(LEAST_SIDE, 0.3 * sides.mean()))
        is_faulty |= np.all([np.roll(changes, shift) for shift in (-2, -1, 0, 1)], axis=0)  # a zigzag, as in a star
        faulty = [(index + random.randint(-1, 1)) % count for index in np.flatnonzero(is_faulty).tolist()]
        if not faulty:
            if sides.max() > 1.5 * sides.min() and (is_reflex.any() or not concave):
                corners -= complex(corners.real.max() + corners.real.min(), corners.imag.max() + corners.imag.min()) / 2
                return np.asarray(CENTRE + corners * RADIUS / np.abs([corners.real, corners.imag]).max())
            faulty = list(range(count))


def outline(corners: Corners) -> str:
    """Draw a polygon's outline."""
    return _svg([f'<polygon points="{_points(corners)}"/>'], 3)


def _ring(count: int, random: Random) -> Corners:
    return np.asarray(np.exp(1j * math.tau * (np.arange(count) / count + random.random())))


def _points(corners: Iterable[complex]) -> str:
    return " ".join(f"{corner.real:.2f},{corner.imag:.2f}" for corner in corners)


def _svg(elements: Iterable[str], stroke: float) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1000 1000">'
        '<rect width="1000" height="1000" fill="white"/>'
        f'<g fill="none" stroke="black" stroke-width="{stroke:.2f}">{"".join(elements)}</g></svg>'
    )
