"""A row is a pure function of the dataset version, the world, the seed, the split, the index and the reader."""

from typing import Any, NamedTuple

import cv2
import numpy as np

from infinite_world_evaluator.language.vocabulary import ALL_COLORS, ALL_FIGURES
from infinite_world_evaluator.reading.robust import read_robust
from infinite_world_evaluator.reading.tolerances import Tolerances
from infinite_world_evaluator.support.arrays import Bytes, Floats
from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..worlds.captions import caption_pool, choose_captions
from ..worlds.letter_questions import quiz_of
from ..worlds.published import published_attempt
from ..worlds.questions import Question, question_of
from ..worlds.seeding import DATASET_VERSION as DATASET_VERSION
from ..worlds.seeding import random_bytes
from ..worlds.world import World
from .pictures import picture_of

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
    """A drawn row holds its text, its image and its true geometry. `tries` counts the figures drawn for it.

    `extras` holds the columns that only its world's styles or labels add.
    """

    text: RowText
    pixels: Bytes
    vertices: Floats
    tries: int
    question: Question | None
    extras: dict[str, Any]

    def columns(self, image: Any = None) -> dict[str, Any]:
        """Return the row as the dataset stores it, with the figure and colour as labels.

        The image is encoded as a PNG, unless the caller gives it in a form of their own.
        """
        text = self.text
        if image is None:
            png = cv2.imencode(".png", cv2.cvtColor(self.pixels, cv2.COLOR_RGB2BGR))[1].tobytes()
            image = {"bytes": png, "path": f"{text.id}.png"}
        return {
            "id": text.id,
            "image": image,
            "caption": text.captions[0],
            "captions": text.captions,
            "figure": ALL_FIGURES.index(text.figure),
            "count": text.count,
            "color": ALL_COLORS.index(text.color),
            "vertices": self.vertices.tolist(),
            **self.extras,
            **(self.question._asdict() if self.question else {}),
        }


def make_text(world: World, seed: int, split: str, index: int) -> RowText:
    """Make a row's id, captions and class, without drawing it."""
    figure, count, color = world.class_of(split, index)
    pool = caption_pool(figure, count, color, tuple(world.templates.get(figure, ())))
    draw = int.from_bytes(random_bytes(world, seed, split, index, "captions", 24), "little")
    return RowText(f"{split}-{index:06d}", choose_captions(pool, draw), figure, count, color)


def make_question(world: World, seed: int, split: str, index: int) -> Question | None:
    """Make a row's question and answer without drawing it, if its world has questions."""
    if not world.questions:
        return None
    return quiz_of(world, seed, split, index).question if world.labels else question_of(world, split, index)


def make_row(world: World, seed: int, split: str, index: int) -> Row:
    """Draw a row, and draw it again until the evaluator reads the figure that was meant.

    The figure is confirmed at the world's least size too, so that every size has the same figures. A published row
    was confirmed when it was published, and is not read again.
    """
    text, published = make_text(world, seed, split, index), published_attempt(world, seed, split, index)
    assert world.size is not None
    for attempt in range(published or 0, MOST_TRIES):
        picture = picture_of(world, seed, split, index, attempt)
        pixels = picture.paint(world.size)
        if published is None:
            smaller = [picture.paint(world.least_size)] if world.least_size < world.size else []
            readings = (read_robust(each, _TOLERANCES) for each in (*smaller, pixels))
            if misread := next((it for it in readings if (it.figure, it.count, it.color) != text[2:]), None):
                continue
        vertices = (picture.layout.vertices * (world.size / world.layout_size)).astype(np.float32)
        return Row(text, pixels, vertices, attempt + 1, make_question(world, seed, split, index), picture.extras)
    raise InfiniteWorldError(
        f"the world {world.name} is not legible: {text.captions[0]!r} was drawn {MOST_TRIES} times, and last "
        f"read as {misread}; choose other colors or another background"
    )
