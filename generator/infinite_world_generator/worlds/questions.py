"""Each row gets a question, dealt out so that the question alone says nothing of its answer.

The rows of a figure and count come in blocks that hold each colour once. A whole block gets one
kind of question, so colours are balanced. Of every ten blocks, a kind takes fewer where several
classes share an answer: in 3-9's train split three figures have the count 3, and two have the count 4.
In a world that lists its kinds, they simply take turns.
"""

import functools
from collections import Counter
from typing import NamedTuple

from infinite_world_evaluator.language.answers import true_answer
from infinite_world_evaluator.language.targets import Target

from ..figures.registry import wordings_of
from .world import World

CYCLE = 10  # blocks
# These are the blocks of a cycle that a kind takes for its rarest answer. Colour takes the rest.
_BLOCKS = {"count": 3, "figure": 2, "regularity": 2, "shape": 3}


class Question(NamedTuple):
    """A question about a row has a `kind` (what it asks about), its wording and the right `answer`."""

    kind: str
    question: str
    answer: str


def question_of(world: World, split: str, index: int) -> Question:
    """Return the question that is asked about a row. It depends on the row's index, and not on the seed."""
    figure, count, color = world.class_of(split, index)
    shapes = world.shapes(split)
    place = shapes.index((figure, count))
    lap = index // len(world.classes(split))
    if isinstance(world.questions, bool):
        cycle, block = divmod(lap, CYCLE)
        kind = _schedules(shapes)[place][3 * (block + place) % CYCLE]  # in steps of three, so a prefix has all kinds
    else:
        cycle, kind = lap // len(world.questions), world.questions[(lap + place) % len(world.questions)]
    wordings = wordings_of(figure, kind)
    return Question(kind, wordings[cycle % len(wordings)], true_answer(kind, Target(figure, count, color)))


@functools.lru_cache(maxsize=64)
def _schedules(shapes: tuple[tuple[str, int], ...]) -> list[list[str]]:
    """For each figure and count, the kind of each block of a cycle."""
    schedules: list[list[str]] = [[] for _ in shapes]
    for kind, blocks in _BLOCKS.items():
        asked = [at for at, (figure, _) in enumerate(shapes) if wordings_of(figure, kind)]
        answers = {at: true_answer(kind, Target(*shapes[at])) for at in asked}
        classes = Counter(answers.values())
        for at, answer in answers.items():
            schedules[at] += [kind] * max(1, round(blocks * min(classes.values()) / classes[answer]))
    return [kinds + ["color"] * (CYCLE - len(kinds)) for kinds in schedules]
