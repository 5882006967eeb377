"""These are the designs of solids: wireframes of right prisms and pyramids on a regular base.

The solid's height, its spin, the viewer's elevation and the picture's roll are drawn at random, and the projection is
parallel. A view is kept only if every corner stands clear of the other corners and of every edge but its own.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from infinite_world_evaluator.language.vocabulary import SHAPE_ADJECTIVES
from infinite_world_evaluator.support.arrays import Floats

from .design import Design, Draws, Layout, between, on_grid, on_unit_circle
from .layouts import MARGIN

LEAST_SIZE, PIXELS_A_SIDE = 128, 32
STROKES = (1.4, 2.8)  # pixels
HEIGHTS = (1.0, 2.4)  # over the base's radius
ELEVATIONS = (18 / 360, 48 / 360)  # of the viewer above the base's plane, in turns
MOST_ROLL = 50 / 360  # turns
SPANS = (0.68, 0.94)  # share of the image that the solid's longer side takes
CLEARANCE = 4.5  # pixels of ground between a corner and any edge but its own
OFF_CENTRE = 0.1  # share of the span by which a tetrahedron's view must differ from a flat, symmetric pattern
VIEWS = 16  # tried at once


def _lay_out(is_prism: bool, draws: Draws, count: int, size: int, counts: Sequence[int]) -> Layout:
    pen, span, *place = draws(4).tolist()
    stroke = float(on_grid(np.array(between(*STROKES, pen))))
    room = size - 2 * MARGIN - stroke
    ring = [(at, (at + 1) % count) for at in range(count)]
    rest = [(a + count, b + count) for a, b in ring] if is_prism else []
    edges = np.array(ring + rest + [(at, count + at * is_prism) for at in range(count)])
    for batch in range(1, 5000):
        for view in _views(is_prism, count, draws(4 * VIEWS, batch).reshape(4, VIEWS, 1)):
            corners = (view - view.min(axis=0)) * (between(*SPANS, span) * room / np.ptp(view, axis=0).max())
            corners = on_grid(corners + MARGIN + stroke / 2 + (room - corners.max(axis=0)) * place)
            if _is_clear(corners, edges, stroke + CLEARANCE) and (is_prism or _has_depth(corners)):
                return Layout(corners, stroke, corners[edges], closed=False)
    raise RuntimeError(f"no clear view of a solid with {count} sides was found at size {size}")


def _views(is_prism: bool, count: int, draws: Floats) -> Floats:
    """Return the corners as (views, corners, 2): the base in order, and then the other base or the apex."""
    height, spin, elevation, roll = draws
    base = on_unit_circle(spin + np.arange(count) / count)
    level, tilt = np.moveaxis(on_unit_circle(between(*ELEVATIONS, elevation)), 2, 0)
    x, y, rise = base[:, :, 0], base[:, :, 1] * tilt, between(*HEIGHTS, height) * level
    x, y = np.hstack([x, x if is_prism else 0 * rise]), np.hstack([y, y - rise if is_prism else -rise])
    cosine, sine = np.moveaxis(on_unit_circle(between(-MOST_ROLL, MOST_ROLL, roll)), 2, 0)
    return np.stack([x * cosine - y * sine, x * sine + y * cosine], axis=2)


def _is_clear(corners: Floats, edges: np.ndarray, clearance: float) -> bool:
    starts, spans = corners[edges[:, 0]], corners[edges[:, 1]] - corners[edges[:, 0]]
    offsets, squares = corners[:, None] - starts, np.square(spans).sum(axis=1)
    shares = ((offsets * spans).sum(axis=2) / (squares + 1e-9)).clip(0, 1)
    is_own = (edges == np.arange(len(corners))[:, None, None]).any(axis=2)
    return bool((np.square(offsets - shares[:, :, None] * spans).sum(axis=2)[~is_own] >= clearance**2).all())


def _has_depth(corners: Floats) -> bool:
    """Say whether a pyramid's apex stands out from its base, so that it is no polygon with spokes or diagonals."""
    base, apex, least = corners[:-1], corners[-1], OFF_CENTRE * np.ptp(corners, axis=0).max()
    sides, offsets = np.roll(base, -1, axis=0) - base, apex - base
    outside = (offsets[:, 0] * sides[:, 1] - offsets[:, 1] * sides[:, 0]) / np.sqrt(np.square(sides).sum(axis=1))
    if len(base) > 3:
        return bool(outside.max() > least)
    landmarks = np.vstack([corners, (base + apex) / 2]) - corners.sum(axis=0) / 4
    return bool(np.square(landmarks).sum(axis=1).min() > least**2)


def _name(solid: str, count: int) -> str:
    return f"{SHAPE_ADJECTIVES[count]} {solid}"


def _captions(solid: str) -> tuple[str, ...]:
    """No caption says "cube" or "tetrahedron", so that a held-out class needs no word that train lacks."""
    templates = (
        "a {color} {shape}",
        "a {shape} in {color}",
        "a {color} wireframe of a {shape}",
        "a {shape}, drawn in {color}",
        "a drawing of a {color} {shape}",
        "the image contains a {shape} that is {color} in color",
        "a {color} SOLID with a {count}-sided base",
        "a {color} SOLID with a {digits}-sided base",
        "a {color} SOLID whose base has {count} sides",
        "a picture of a {color} SOLID whose base has {digits} sides",
        "there is a SOLID with a {count}-sided base, and it is {color}",
        "this figure shows a {color} SOLID whose base has exactly {count} sides",
    )
    return tuple(template.replace("SOLID", solid) for template in templates)


PRISM = Design(
    lay_out=partial(_lay_out, True),
    least_size=lambda count: max(LEAST_SIZE, PIXELS_A_SIDE * (count - 1)),
    counts=range(3, 11),
    held_out_at=2,
    captions=_captions("prism"),
    shape=partial(_name, "prism"),
    questions={
        "count": ("How many sides does the solid's base have?", "Count the sides of the base. How many are there?"),
        "shape": ("Is the solid a prism or a pyramid?", "Which is this: a pyramid or a prism?"),
    },
)
PYRAMID = replace(
    PRISM,
    lay_out=partial(_lay_out, False),
    held_out_at=1,
    captions=_captions("pyramid"),
    shape=partial(_name, "pyramid"),
)
