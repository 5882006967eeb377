"""A design holds all that the generator knows of one figure."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from infinite_world_evaluator.support.arrays import Floats

from .layouts import GRID

Drawn = TypeVar("Drawn", float, Floats)


class Draws(Protocol):
    """A row's source of uniform random numbers. The same call always gives the same numbers."""

    def __call__(self, amount: int, batch: int = 0) -> Floats:
        """Return `amount` numbers from 0 up to 1. Each `batch` gives other ones."""


class Layout(NamedTuple):
    """A layout is one figure's geometry, in pixels.

    Attributes:
        vertices: The points that the row stores.
        stroke: The pen's width.
        paths: What is drawn, as an array of (paths, points, 2).
        closed: Whether the paths are outlines, which can be filled.
    """

    vertices: Floats
    stroke: float
    paths: Floats
    closed: bool

    def scaled(self, factor: float) -> "Layout":
        """Return the layout for an image that is `factor` times as wide."""
        return Layout(self.vertices * factor, self.stroke * factor, self.paths * factor, self.closed)


@dataclass(frozen=True, kw_only=True)
class Design:
    """A design says how a figure is laid out, worded and asked about.

    Attributes:
        lay_out: Takes a row's draws, its count, the image's side and all the world's counts, and returns a figure that
            is valid by construction.
        least_size: Gives the smallest image side at which a count is legible.
        counts: The counts that can be drawn.
        held_out_at: By default a world holds out the counts that leave this remainder when divided by 3.
        captions: The templates, each of which states the figure, the count and the colour.
        shape: Gives the words of the slot `{shape}` for a count.
        regularity: The word of the slot `{regularity}`.
        questions: The wordings of those kinds of question that each figure words in its own way, such as `count`.
        letter_questions: The wordings for a world with labels, with the slot `{letter}`. Without any, it takes none.
    """

    lay_out: Callable[[Draws, int, int, Sequence[int]], Layout]
    least_size: Callable[[int], int]
    counts: range
    held_out_at: int
    captions: tuple[str, ...]
    shape: Callable[[int], str]
    regularity: str = ""
    questions: Mapping[str, tuple[str, ...]]
    letter_questions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


def between(low: float, high: float, draw: Drawn) -> Drawn:
    """Turn a draw into a value from `low` up to `high`."""
    return low + (high - low) * draw


def on_grid(lengths: Floats) -> Floats:
    """Round lengths to a fine grid, which hides the last-digit differences between platforms' sines."""
    return np.asarray(np.round(lengths * GRID) / GRID)


def on_unit_circle(turns: Floats) -> Floats:
    """Return the cosine and sine of angles that are given in turns, along a new last axis."""
    return np.stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)], axis=-1)
