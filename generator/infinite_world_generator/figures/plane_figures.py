"""These are the designs of the paper's figures: parallel lines, and regular and irregular polygons.

The two polygons share their captions, and none says "square" or "equilateral": a held-out class must need no word that
the train classes lack.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from infinite_world_evaluator.language.vocabulary import SHAPE_NAMES

from . import layouts
from .design import Design, Draws, Layout

PIXELS_A_LINE = 7
PIXELS_A_SQUARED_SIDE = 0.24  # a regular polygon's corners then leave its circle by half a pixel
# No wording depends on the figure: "how many sides" would rule out the counts that only lines have.
_QUESTIONS = {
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
}


def _parallel_lines(draws: Draws, count: int, size: int, counts: Sequence[int]) -> Layout:
    ends, stroke = layouts.parallel_lines(draws(8 + 2 * count), count, size, math.sqrt(counts[0] * counts[-1]))
    return Layout(ends, stroke, ends.reshape(-1, 2, 2), closed=False)


def _regular_polygon(draws: Draws, count: int, size: int, counts: Sequence[int]) -> Layout:
    corners, stroke = layouts.regular_polygon(draws(5), count, size)
    return Layout(corners, stroke, corners[None], closed=True)


def _irregular_polygon(draws: Draws, count: int, size: int, counts: Sequence[int]) -> Layout:
    for batch in range(1000):  # one or two do, nearly always
        corners, stroke = layouts.irregular_polygon(draws(layouts.DRAWS_A_VERTEX * count, batch), count, size)
        if len(corners):
            return Layout(corners, stroke, corners[None], closed=True)
    raise RuntimeError(f"no irregular polygon with {count} sides was found at size {size}")


PARALLEL_LINES = Design(
    lay_out=_parallel_lines,
    least_size=lambda count: PIXELS_A_LINE * count + 1,
    counts=range(2, 1000),
    held_out_at=2,
    captions=(
        "{count} {color} parallel lines",
        "{digits} {color} parallel lines",
        "{count} parallel lines in {color}",
        "{count} {color} colored parallel lines",
        "{count} {color} lines that are parallel",
        "{digits} parallel lines, drawn in {color}",
        "a set of {count} parallel {color} lines",
        "a drawing of {digits} parallel {color} lines",
        "a picture of {count} straight {color} lines, all parallel",
        "the image contains {count} parallel lines that are {color} in color",
        "there are {count} parallel lines, and they are {color}",
        "{digits} {color} lines running parallel to each other",
        "this figure shows exactly {count} {color} parallel lines",
        "{color} parallel lines, {count} in all",
    ),
    shape=lambda count: "lines",
    regularity="parallel",
    questions=_QUESTIONS,
    letter_questions={
        "neighbor": (
            "Which line is next to line {letter}?",
            "Give the letter of the line that lies beside line {letter}.",
        ),
        "longest_line": ("Which line is the longest?", "Give the letter of the longest line."),
    },
)
REGULAR_POLYGON = Design(
    lay_out=_regular_polygon,
    least_size=lambda count: max(PIXELS_A_LINE * count + 1, math.ceil(PIXELS_A_SQUARED_SIDE * count**2)),
    counts=range(3, 1000),
    held_out_at=1,
    captions=(
        "a {color} {regularity} {shape}",
        "a {regularity} {shape} in {color}",
        "a {color} {regularity} polygon with {count} sides",
        "a {color} {regularity} polygon with {digits} sides",
        "a {count}-sided {regularity} polygon in {color}",
        "a {digits}-sided {color} polygon that is {regularity}",
        "a {color} colored {regularity} {shape}",
        "a {regularity} polygon with {count} corners, drawn in {color}",
        "a drawing of a {regularity} {color} {shape}",
        "a picture of a {regularity} {color} polygon that has {digits} sides",
        "the image contains a {regularity} {shape} that is {color} in color",
        "there is a {regularity} polygon with {count} sides, and it is {color}",
        "this figure shows a {color} {regularity} polygon with exactly {count} sides",
        "{count} {color} sides that form a {regularity} polygon",
    ),
    shape=lambda count: SHAPE_NAMES.get(count, f"{count}-gon"),
    regularity="regular",
    questions=_QUESTIONS,
    letter_questions={
        "neighbor": (
            "Going clockwise, which corner is next to {letter}?",
            "Give the letter of the corner that comes directly after {letter}, clockwise.",
        ),
    },
)
IRREGULAR_POLYGON = replace(
    REGULAR_POLYGON,
    lay_out=_irregular_polygon,
    held_out_at=0,
    regularity="irregular",
    letter_questions={
        **REGULAR_POLYGON.letter_questions,
        "highest": ("Which corner is the highest in the image?", "Give the letter of the topmost corner."),
        "longest_side": (
            "Which side is the longest? Name it by the letters of its two corners.",
            "Give the two letters at the ends of the longest side.",
        ),
    },
)
