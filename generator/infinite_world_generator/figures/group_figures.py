"""These are the designs of groups: separate triangles, squares or circles that vary in size, place and turn.

A row's amount of ink is drawn first, without regard to its count. The shapes' sizes and the pen then make it up.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from infinite_world_evaluator.support.arrays import Floats

from .design import Design, Draws, Layout, between, on_grid, on_unit_circle
from .layouts import MARGIN

LEAST_SIZE, SHAPES_AT_LEAST_SIZE = 128, 9  # more shapes get more area
STROKES = (1.2, 3.4)  # pixels
LEAST_RADIUS = 10.5  # pixels, of a row's mean shape
MOST_RADIUS = 0.19  # the same, as a share of the size
CROWDING = 0.26  # share of the image that the shapes' circumcircles may cover
SIZE_SPREAD = 0.25  # share by which a shape's radius may differ from the mean
GAP = 4.0  # pixels of ground between shapes
CIRCLE_SIDES = 96  # as it is drawn; the polygon leaves its circle by 0.05% of the radius
PLACES = 64  # tried for each shape, before the row starts again


def _lay_out(sides: int, draws: Draws, count: int, size: int, counts: Sequence[int]) -> Layout:
    ink_draw, radius_draw, *rest = draws(2 + 2 * count).tolist()
    ink = counts[-1] * LEAST_RADIUS * STROKES[0] * between(1, 1.5, ink_draw)  # the sum of radii, times the stroke
    largest = size * min(MOST_RADIUS, math.sqrt(CROWDING / math.pi / count))
    least = min(largest, max(LEAST_RADIUS, ink / count / STROKES[1]))
    radius = between(least, min(largest, ink / count / STROKES[0]), radius_draw)
    stroke = float(on_grid(np.clip(ink / count / radius, *STROKES)))
    shares = sorted((between(1 - SIZE_SPREAD, 1 + SIZE_SPREAD, draw) for draw in rest[:count]), reverse=True)
    radii = on_grid(np.array(shares) * (radius * count / math.fsum(shares)))
    centres = _scattered(draws, radii + stroke / 2, size)
    turns = np.array(rest[count:])[:, None] + np.arange(sides) / sides
    paths = on_grid(centres[:, None] + radii[:, None, None] * on_unit_circle(turns))
    vertices = np.stack([centres, paths[:, 0]], axis=1) if sides == CIRCLE_SIDES else paths
    return Layout(vertices.reshape(-1, 2), stroke, paths, closed=True)


def _scattered(draws: Draws, radii: Floats, size: int) -> Floats:
    """Return centres at which discs of these radii, largest first, keep clear of each other and of the border."""
    for batch in range(1, 1000):
        centres = np.empty((0, 2))
        for radius, tries in zip(radii, draws(len(radii) * PLACES * 2, batch).reshape(-1, PLACES, 2), strict=True):
            places = on_grid(MARGIN + radius + (size - 2 * (MARGIN + radius)) * tries)
            apart = np.square(places[:, None] - centres).sum(axis=2) > np.square(radii[: len(centres)] + radius + GAP)
            if not (is_free := apart.all(axis=1)).any():
                break
            centres = np.vstack([centres, places[is_free.argmax()]])
        else:
            return centres
    raise RuntimeError(f"{len(radii)} shapes found no room at size {size}")


TRIANGLES = Design(
    lay_out=partial(_lay_out, 3),
    least_size=lambda count: math.ceil(LEAST_SIZE * math.sqrt(max(1, count / SHAPES_AT_LEAST_SIZE))),
    counts=range(2, 101),
    held_out_at=1,
    captions=(
        "{count} {color} {shape}",
        "{digits} {color} {shape}",
        "{count} {shape} in {color}",
        "{count} separate {color} {shape}",
        "{digits} {shape}, drawn in {color}",
        "a group of {count} {color} {shape}",
        "a drawing of {digits} {color} {shape}",
        "a picture of {count} {color} {shape} of different sizes",
        "the image contains {count} {shape} that are {color} in color",
        "there are {count} {shape}, and they are {color}",
        "this figure shows exactly {count} {color} {shape}",
        "{color} {shape}, {count} in all",
    ),
    shape=lambda count: "triangles",
    questions={
        "count": ("How many shapes are there?", "Count the separate shapes in the image. How many are there?"),
        "shape": ("Are the shapes triangles, squares or circles?", "Which are these: circles, triangles or squares?"),
    },
)
SQUARES = replace(TRIANGLES, lay_out=partial(_lay_out, 4), held_out_at=2, shape=lambda count: "squares")
CIRCLES = replace(TRIANGLES, lay_out=partial(_lay_out, CIRCLE_SIDES), held_out_at=0, shape=lambda count: "circles")
