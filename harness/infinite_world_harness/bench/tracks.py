"""A track is one kind of problem at every level. This module holds the tracks' wording and their certified reach.

A prompt states each tolerance that is judged. It also says how bold a drawing must be for the certificate to cover it.
"""

from typing import NamedTuple

ANGLE_TOLERANCE = 3  # degrees
LENGTH_TOLERANCE = 5  # percent

_SIMPLE = "The polygon must not cross or touch itself."
_LEGIBLE = "No side may be shorter than 2% of the canvas's width."
_CORNERS = "No interior angle may be within 15° of 180°, or within 15° of 0° or 360°."
_ORDER = "The list may start at any corner and run either way round."


class Track(NamedTuple):
    """A track's texts have the slots `n` for the level, `shape` for a group's shapes, and `given` for a list.

    Attributes:
        summary: What level n asks for.
        figure: The figure that a right drawing is read as. `group` stands for the shape that each problem names.
        subject: What a prompt asks for.
        rules: The sentences that follow it in a prompt for SVG.
        question: What is asked about a picture of it. A track without one is for the task `svg` alone.
        least: The lowest level that has a problem.
    """

    summary: str
    figure: str
    subject: str
    rules: str
    question: str = ""
    least: int = 3


TRACKS = {
    "lines": Track(
        "n parallel lines",
        "parallel_lines",
        "exactly {n} straight parallel lines",
        "They must lie side by side and be parallel to within 5°. Each gap must be wider than a line is thick.",
        "How many lines are in this picture?",
    ),
    "regular": Track(
        "a regular polygon of n sides",
        "regular_polygon",
        "one regular polygon with exactly {n} sides",
        "Its sides, and its corners' distances from the centre, must be equal to within 8%, "
        "and its angles to within 8°.",
        "How many sides does this polygon have?",
    ),
    "irregular": Track(
        "a simple irregular polygon of n sides",
        "irregular_polygon",
        "one irregular polygon with exactly {n} sides",
        f"{_SIMPLE} Its longest side must be at least 30% longer than its shortest, and it must not be a star or a "
        f"gear, with like points all round. {_CORNERS} {_LEGIBLE}",
        "How many sides does this polygon have?",
    ),
    "groups": Track(
        "n separate shapes",
        "group",
        "exactly {n} separate {shape}",
        "No two may touch or overlap, or lie one inside the other. "
        "Each must be at least 2% of the canvas's width across.",
        "How many {shape} are in this picture?",
    ),
    "turns": Track(
        "a simple polygon whose n corners are convex or reflex in a given order",
        "polygon",
        "one polygon with exactly {n} corners, which are convex or reflex in this order: {given}",
        f"A reflex corner has an interior angle above 180°. {_ORDER} {_SIMPLE} {_CORNERS} {_LEGIBLE}",
        least=4,  # every triangle is convex
    ),
    "angles": Track(
        "a simple polygon with n given interior angles, in order",
        "polygon",
        "one polygon with exactly {n} corners, whose interior angles in degrees are, in order: {given}",
        f"Each must be right to within {ANGLE_TOLERANCE}°. {_ORDER} {_SIMPLE} Its sides may have any "
        f"lengths. {_LEGIBLE}",
    ),
    "lengths": Track(
        "a simple polygon with n given side lengths, in order and up to scale",
        "polygon",
        "one polygon with exactly {n} sides, whose lengths are, in order: {given}",
        f"Multiply them all by one factor of your choice; each must then be right to within {LENGTH_TOLERANCE}%. "
        f"{_ORDER} {_SIMPLE} {_CORNERS} {_LEGIBLE}",
    ),
}

PROMPTS = {
    "svg": "Draw {subject}. {rules}\nUse a square canvas of {style} units, and let the drawing fill most of it. "
    "Use one dark colour on white, and draw nothing else: no labels, markers or frame. Reply with the complete SVG "
    "code, without scripts.",
    "image": "A flat diagram of {subject}, large and centred, drawn in {style} on a plain white background, "
    "with nothing else.",
    "questions": "{question} Give the exact number, in digits.",
}

# The certificate, which `benchmarks/certify.py` measures: the highest level at which the judge is right. It is given
# for SVG, and for pictures by the pixels along their shorter side.
SVG_REACH = {"lines": 199, "regular": 49, "irregular": 99, "groups": 99, "turns": 49, "angles": 25, "lengths": 25}
PICTURE_REACH = {
    "lines": {128: 13, 256: 35, 512: 69, 1024: 199},
    "regular": {128: 9, 256: 13, 512: 25, 1024: 35, 2048: 49},
    "irregular": {128: 9, 256: 18, 512: 49, 1024: 99},
    "groups": {128: 9, 256: 25, 512: 69, 1024: 99},
}
