"""A row's figure is laid out once, plain, styled or lettered as its world says, and can be painted at any size."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from infinite_world_evaluator.support.arrays import Bytes

from ..figures.design import Layout
from ..figures.registry import DESIGNS
from ..worlds.letter_questions import quiz_of
from ..worlds.palette import SHADES, shade_of
from ..worlds.seeding import row_draws
from ..worlds.world import World
from . import lettering, styling
from .glyphs import text_coverage
from .rendering import blended, render

MOST_LAYOUTS = 2000  # tried for one lettered figure; a few dozen do at worst


class Picture(NamedTuple):
    """A picture holds a figure at its world's layout size, paints it at a given size, and names its extra columns."""

    layout: Layout
    paint: Callable[[int], Bytes]
    extras: dict[str, Any]


def picture_of(world: World, seed: int, split: str, index: int, attempt: int) -> Picture:
    """Return the picture of one attempt at a row. Its style and its question are the same at every attempt."""
    make = _styled if world.styles else _lettered if world.labels else _plain
    return make(world, (seed, split, index), f"figure {attempt}")


def _plain(world: World, row: tuple[int, str, int], purpose: str) -> Picture:
    layout, color = _lay_out(world, row, purpose), world.class_of(*row[1:])[2]
    return Picture(layout, lambda size: _render(world, layout, color, size), {})


def _styled(world: World, row: tuple[int, str, int], purpose: str) -> Picture:
    style = styling.choose_style(row_draws(world, *row, "style"))
    layout = styling.inset(_lay_out(world, row, purpose), style, world.layout_size)
    ink, details = SHADES[world.class_of(*row[1:])[2]], row_draws(world, *row, f"style of {purpose}")

    def paint(size: int) -> Bytes:
        return styling.paint_styled(layout.scaled(size / world.layout_size), style, details, size, ink)

    return Picture(layout, paint, {"style": str(style)})


def _lettered(world: World, row: tuple[int, str, int], purpose: str) -> Picture:
    quiz, color = quiz_of(world, *row), world.class_of(*row[1:])[2]
    draw = float(row_draws(world, *row, "asked")(1)[0])
    layouts = (_lay_out(world, row, purpose + "'" * again) for again in range(MOST_LAYOUTS))
    found = next(filter(None, (lettering.lettered(it, quiz, draw, world.layout_size) for it in layouts)), None)
    if found is None:
        raise RuntimeError(f"no figure was found for {quiz}")
    layout, letters, places = found
    ink = SHADES["white" if sum(shade_of(world.background)) < 384 else "black"]

    def paint(size: int) -> Bytes:
        scale = size / world.layout_size
        covers = [
            text_coverage(it, at * scale, lettering.HEIGHT * scale, size)
            for it, at in zip(letters, places, strict=True)
        ]
        return blended(_render(world, layout, color, size), np.maximum.reduce(covers), ink)

    return Picture(layout, paint, {"labels": letters})


def _lay_out(world: World, row: tuple[int, str, int], purpose: str) -> Layout:
    figure, count, _ = world.class_of(*row[1:])
    return DESIGNS[figure].lay_out(row_draws(world, *row, purpose), count, world.layout_size, world.all_counts)


def _render(world: World, layout: Layout, color: str, size: int) -> Bytes:
    _, stroke, paths, closed = layout.scaled(size / world.layout_size)
    return render(paths, stroke, closed, closed and world.filled, size, SHADES[color], shade_of(world.background))
