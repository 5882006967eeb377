"""A lettered row gets a question that only the image answers, since its letters are in no order.

The question and its answer are dealt first, and the letters are then placed to suit. The rows of a figure and count
come in runs of twelve that share a kind of question, and each letter of the alphabet answers once in a run.
"""

from typing import NamedTuple

import numpy as np

from infinite_world_evaluator.language.vocabulary import LETTERS

from ..figures.registry import DESIGNS
from .questions import Question
from .seeding import row_draws
from .world import World


class Quiz(NamedTuple):
    """A quiz holds a row's letters and its question.

    The first letter is the answer, or with the second it names a side. Otherwise the question may name the second.
    """

    kind: str
    letters: str
    question: Question


def quiz_of(world: World, seed: int, split: str, index: int) -> Quiz:
    """Deal out a row's letters, its question and the answer."""
    figure, count, _ = world.class_of(split, index)
    place = world.shapes(split).index((figure, count))
    run, turn = divmod(world.number_of(split, index), len(LETTERS))
    questions = DESIGNS[figure].letter_questions
    cycle, choice = divmod(run + place, len(questions))
    kind = list(questions)[choice]
    deck = np.argsort(row_draws(world, seed, split, run, f"answers {place}")(len(LETTERS)), kind="stable")
    ranks = row_draws(world, seed, split, index, "letters")(len(LETTERS)) - (np.arange(len(LETTERS)) == deck[turn])
    letters = "".join(LETTERS[at] for at in np.argsort(ranks, kind="stable")[:count])
    wording = questions[kind][cycle % len(questions[kind])].format(letter=letters[1])
    answer = "".join(sorted(letters[:2])) if kind == "longest_side" else letters[0]
    return Quiz(kind, letters, Question(kind, wording, answer))
