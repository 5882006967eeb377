"""A row is a pure function of the dataset version, the world, the seed, the split and the index.

Its random numbers are the SHAKE-128 stream of that whole key. No library's release can change them, no two keys
share them, and global random state is never touched.
"""

import hashlib
from typing import Any, NamedTuple

import cv2
import numpy as np

from infinite_world_evaluator.language.vocabulary import ALL_COLORS, ALL_FIGURES
from infinite_world_evaluator.reading.robust import read_robust
from infinite_world_evaluator.reading.tolerances import Tolerances
from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.jit import Bytes, Floats

from ..figures.design import Draws
from ..figures.registry import DESIGNS
from ..worlds.captions import caption_pool, choose_captions
from ..worlds.palette import SHADES, shade_of
from ..worlds.questions import Question, question_of
from ..worlds.world import World
from .rendering import render

DATASET_VERSION = "1.0.0"  # any change to a row's pixels, vertices or captions needs a new one
MOST_TRIES = 20
_TOLERANCES = Tolerances()


class RowText(NamedTuple):
    """A row's id, captions and class can be made without drawing it."""

    id: str
    captions: list[str]
    figure: str
    count: int  # type: ignore[assignment]
    color: str


class Row(NamedTuple):
    """A drawn row holds its text, its image and its true geometry. `tries` counts the figures drawn for it."""

    text: RowText
    pixels: Bytes
    vertices: Floats
    tries: int
    question: Question | None

    def columns(self) -> dict[str, Any]:
        """Return the row as the dataset stores it, with the image as a PNG and the figure and colour as labels."""
        text = self.text
        png = cv2.imencode(".png", cv2.cvtColor(self.pixels, cv2.COLOR_RGB2BGR))[1].tobytes()
        return {
            "id": text.id,
            "image": {"bytes": png, "path": f"{text.id}.png"},
            "caption": text.captions[0],
            "captions": text.captions,
            "figure": ALL_FIGURES.index(text.figure),
            "count": text.count,
            "color": ALL_COLORS.index(text.color),
            "vertices": self.vertices.tolist(),
            **(self.question._asdict() if self.question else {}),
        }


def make_text(world: World, seed: int, split: str, index: int) -> RowText:
    """Make a row's id, captions and class, without drawing it."""
    figure, count, color = world.class_of(split, index)
    pool = caption_pool(figure, count, color, tuple(world.templates.get(figure, ())))
    draw = int.from_bytes(random_bytes(world, seed, split, index, "captions", 24), "little")
    return RowText(f"{split}-{index:06d}", choose_captions(pool, draw), figure, count, color)


def make_row(world: World, seed: int, split: str, index: int) -> Row:
    """Draw a row, and draw it again until the evaluator reads the figure that was meant.

    The figure is confirmed at the world's least size too, so that every size has the same figures.
    """
    text = make_text(world, seed, split, index)
    ink, ground = SHADES[text.color], shade_of(world.background)
    assert ground is not None and world.size is not None
    for attempt in range(MOST_TRIES):
        draws = _draws(world, seed, split, index, f"figure {attempt}")
        layout = DESIGNS[text.figure].lay_out(draws, text.count, world.least_size, world.all_counts)
        for size in sorted({world.least_size, world.size}):
            vertices, stroke, paths, closed = layout.scaled(size / world.least_size)
            pixels = render(paths, stroke, closed, closed and world.filled, size, ink, ground)
            reading = read_robust(pixels, _TOLERANCES)
            if (reading.figure, reading.count, reading.color) != text[2:]:
                break
        else:
            question = question_of(world, split, index) if world.questions else None
            return Row(text, pixels, vertices.astype(np.float32), attempt + 1, question)
    raise InfiniteWorldError(
        f"the world {world.name} is not legible: {text.captions[0]!r} was drawn {MOST_TRIES} times, and last "
        f"read as {reading}; choose other colors or another background"
    )


def _draws(world: World, seed: int, split: str, index: int, purpose: str) -> Draws:
    def draws(amount: int, batch: int = 0) -> Floats:
        stream = random_bytes(world, seed, split, index, f"{purpose} {batch}", 4 * amount)
        return np.asarray(np.frombuffer(stream, "<u4") / 2**32)

    return draws


def random_bytes(world: World, seed: int, split: str, index: int, purpose: str, length: int) -> bytes:
    """Return the random bytes that one row uses for one purpose, such as choosing its captions."""
    key = f"{DATASET_VERSION}/{world._key}/{seed}/{split}/{index}/{purpose}"
    return hashlib.shake_128(key.encode()).digest(length)
