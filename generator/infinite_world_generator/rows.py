"""A row, as a pure function of the dataset version, the world, the seed, the split and the index.

Its random numbers are the SHAKE-128 stream of that whole key. No library's release can change
them, no two keys share them, and global random state is never touched.
"""

import hashlib
import math
from typing import Any, NamedTuple

import cv2
import numpy as np

from infinite_world_evaluator.errors import InfiniteWorldError
from infinite_world_evaluator.jit import Bytes, Floats
from infinite_world_evaluator.robust.pipeline import read_robust
from infinite_world_evaluator.tolerances import Tolerances
from infinite_world_evaluator.vocabulary import ALL_COLORS, FIGURES

from . import figures
from .captions import caption_pool, choose_captions
from .palette import SHADES, shade_of
from .questions import Question, question_of
from .rendering import render
from .worlds import World

DATASET_VERSION = "1.0.0"  # any change to a row's pixels, vertices or captions needs a new one
MOST_TRIES = 20
_TOLERANCES = Tolerances()


class Prompt(NamedTuple):
    """The part of a row that needs no drawing."""

    id: str
    captions: list[str]
    figure: str
    count: int  # type: ignore[assignment]
    color: str


class Row(NamedTuple):
    prompt: Prompt
    pixels: Bytes
    vertices: Floats
    tries: int
    question: Question | None

    def columns(self) -> dict[str, Any]:
        """As it is stored."""
        prompt = self.prompt
        png = cv2.imencode(".png", cv2.cvtColor(self.pixels, cv2.COLOR_RGB2BGR))[1].tobytes()
        return {
            "id": prompt.id,
            "image": {"bytes": png, "path": f"{prompt.id}.png"},
            "caption": prompt.captions[0],
            "captions": prompt.captions,
            "figure": FIGURES.index(prompt.figure),
            "count": prompt.count,
            "color": ALL_COLORS.index(prompt.color),
            "vertices": self.vertices.tolist(),
            **(self.question._asdict() if self.question else {}),
        }


def make_prompt(world: World, seed: int, split: str, index: int) -> Prompt:
    figure, count, color = world.class_of(split, index)
    pool = caption_pool(figure, count, color, tuple(world.templates.get(figure, ())))
    draw = int.from_bytes(random_bytes(world, seed, split, index, "captions", 24), "little")
    return Prompt(f"{split}-{index:06d}", choose_captions(pool, draw), figure, count, color)


def make_row(world: World, seed: int, split: str, index: int) -> Row:
    """A figure is confirmed at the world's least size too, so that every size has the same figures."""
    prompt = make_prompt(world, seed, split, index)
    is_polygon, ink, ground = prompt.figure != "parallel_lines", SHADES[prompt.color], shade_of(world.background)
    assert ground is not None and world.size is not None
    for attempt in range(MOST_TRIES):
        vertices, stroke = _lay_out(world, seed, split, index, attempt, prompt)
        for size in sorted({world.least_size, world.size}):
            scale = size / world.least_size
            scaled = vertices * scale
            pixels = render(scaled, stroke * scale, is_polygon, is_polygon and world.filled, size, ink, ground)
            reading = read_robust(pixels, _TOLERANCES)
            if (reading.figure, reading.count, reading.color) != prompt[2:]:
                break
        else:
            question = question_of(world, split, index) if world.questions else None
            return Row(prompt, pixels, scaled.astype(np.float32), attempt + 1, question)
    raise InfiniteWorldError(
        f"the world {world.name} is not legible: {prompt.captions[0]!r} was drawn {MOST_TRIES} times, and last "
        f"read as {reading}; choose other colors or another background"
    )


def _lay_out(world: World, seed: int, split: str, index: int, attempt: int, prompt: Prompt) -> tuple[Floats, float]:
    def draws(amount: int, batch: int = 0) -> Floats:
        stream = random_bytes(world, seed, split, index, f"figure {attempt} {batch}", 4 * amount)
        return np.asarray(np.frombuffer(stream, "<u4") / 2**32)

    count, size = prompt.count, world.least_size
    if prompt.figure == "parallel_lines":
        usual_count = math.sqrt(int(world.counts[0]) * int(world.counts[-1]))
        return figures.parallel_lines(draws(8 + 2 * count), count, size, usual_count)
    if prompt.figure == "regular_polygon":
        return figures.regular_polygon(draws(5), count, size)
    for batch in range(1000):  # one or two do, nearly always
        corners, stroke = figures.irregular_polygon(draws(figures.DRAWS_A_VERTEX * count, batch), count, size)
        if len(corners):
            return corners, stroke
    raise RuntimeError(f"no irregular polygon with {count} sides was found at size {size}")


def random_bytes(world: World, seed: int, split: str, index: int, purpose: str, length: int) -> bytes:
    key = f"{DATASET_VERSION}/{world._key}/{seed}/{split}/{index}/{purpose}"
    return hashlib.shake_128(key.encode()).digest(length)
