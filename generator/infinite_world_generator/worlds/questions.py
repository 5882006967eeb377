"""Each row gets a question, dealt out so that the question alone says nothing of its answer.

The rows of a figure and count come in blocks that hold each colour once. A whole block gets one
kind of question, so colours are balanced. Of every ten blocks, a kind takes fewer where several
classes share an answer: in 3-9's train split three figures have the count 3, and two have the count 4.
"""

import functools
from collections import Counter
from typing import NamedTuple

from infinite_world_evaluator.language.answers import true_answer
from infinite_world_evaluator.language.targets import Target
from infinite_world_evaluator.language.vocabulary import family

from .world import World

CYCLE = 10  # blocks
_BLOCKS = {"count": 3, "figure": 2, "regularity": 2}  # of a cycle, for the rarest answer; colour takes the rest
# No wording depends on the figure: "how many sides" would rule out the counts that only lines have.
WORDINGS = {
    "count": (
        "How many straight lines make up the figure?",
        "How many sides or separate lines does the figure have?",
        "Count the straight line segments in the image. How many are there?",
    ),
    "figure": (
        "Does the image show parallel lines, a regular polygon or an irregular polygon?",
        "Which is this: a regular polygon, an irregular polygon or parallel lines?",
        "Is the figure an irregular polygon, a set of parallel lines or a regular polygon?",
    ),
    "regularity": ("Is the polygon regular or irregular?", "Is this an irregular or a regular polygon?"),
    "color": ("What color is the figure?", "In which color is the figure drawn?", "Name the color of the figure."),
}


class Question(NamedTuple):
    """A question about a row has a `kind` (what it asks about), its wording and the right `answer`."""

    kind: str
    question: str
    answer: str


def question_of(world: World, split: str, index: int) -> Question:
    """Return the question that is asked about a row. It depends on the row's index, and not on the seed."""
    shapes = world.shapes(split)
    lap, place = divmod(index, len(shapes))
    cycle, block = divmod(lap // len(world.colors), CYCLE)
    kind = _schedules(shapes)[place][3 * (block + place) % CYCLE]  # in steps of three, so that a prefix has all kinds
    wording = WORDINGS[kind][cycle % len(WORDINGS[kind])]
    return Question(kind, wording, true_answer(kind, Target(*world.class_of(split, index))))


@functools.lru_cache(maxsize=64)
def _schedules(shapes: tuple[tuple[str, int], ...]) -> list[list[str]]:
    """For each figure and count, the kind of each block of a cycle."""
    schedules: list[list[str]] = [[] for _ in shapes]
    for kind, blocks in _BLOCKS.items():
        asked = [at for at, (figure, _) in enumerate(shapes) if kind != "regularity" or family(figure) == "polygon"]
        answers = {at: true_answer(kind, Target(*shapes[at])) for at in asked}
        classes = Counter(answers.values())
        for at, answer in answers.items():
            schedules[at] += [kind] * max(1, round(blocks * min(classes.values()) / classes[answer]))
    return [kinds + ["color"] * (CYCLE - len(kinds)) for kinds in schedules]
