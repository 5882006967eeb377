"""A design holds all that the generator knows of one figure."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from infinite_world_evaluator.support.jit import Floats

COLOR_QUESTIONS = (
    "What color is the figure?",
    "In which color is the figure drawn?",
    "Name the color of the figure.",
)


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
        questions: The wordings of each kind of question that is asked about it.
    """

    lay_out: Callable[[Draws, int, int, Sequence[int]], Layout]
    least_size: Callable[[int], int]
    counts: range
    held_out_at: int
    captions: tuple[str, ...]
    shape: Callable[[int], str]
    regularity: str = ""
    questions: Mapping[str, tuple[str, ...]]
