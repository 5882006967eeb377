"""A track is one kind of problem at every level. This module holds the tracks' wording and their certified reach.

A prompt states each tolerance that is judged. It also says how bold a drawing must be for the certificate to cover it.
"""

from typing import NamedTuple

ANGLE_TOLERANCE = 3  # degrees
LENGTH_TOLERANCE = 5  # percent

_SIMPLE = "The polygon must not cross or touch itself, and no side may be shorter than 2% of the canvas's width."
_CORNERS = "No interior angle may be within 15° of 0°, 180° or 360°."
_ORDER = "You may start anywhere on the polygon, and go round it in either direction."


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
        "They may run in any direction, must be parallel to within 5°, and must not lie end to end. Each gap must be "
        "wider than a line is thick.",
        "How many lines are in this picture?",
    ),
    "regular": Track(
        "a regular polygon of n sides",
        "regular_polygon",
        "one regular polygon with exactly {n} sides",
        "Each side, and each corner's distance from the centre, must be within 8% of their mean. Each angle must be "
        "within 8° of the ideal.",
        "How many sides does this polygon have?",
    ),
    "irregular": Track(
        "a simple irregular polygon of n sides",
        "irregular_polygon",
        "one irregular polygon with exactly {n} sides",
        f"{_SIMPLE} {_CORNERS} Its longest side must be at least 30% longer than its shortest. It may have any number "
        "of notches, but do not draw a star or a gear whose points are all alike.",
        "How many sides does this polygon have?",
    ),
    "groups": Track(
        "n separate shapes",
        "group",
        "exactly {n} separate {shape}",
        "No two may touch or overlap, or lie one inside the other. Each must be wider than 2% of the canvas.",
        "How many {shape} are in this picture?",
    ),
    "turns": Track(
        "a simple polygon whose n corners are convex or reflex in a given order",
        "polygon",
        "one polygon with exactly {n} corners, which are convex or reflex in this order: {given}",
        f"A reflex corner has an interior angle above 180°. {_ORDER} {_SIMPLE} {_CORNERS}",
        least=4,  # every triangle is convex
    ),
    "angles": Track(
        "a simple polygon with n given interior angles, in order",
        "polygon",
        "one polygon with exactly {n} corners, whose interior angles in degrees are, in order: {given}",
        f"Each may be off by up to {ANGLE_TOLERANCE}°. {_ORDER} {_SIMPLE} The lengths of its sides are your choice.",
    ),
    "lengths": Track(
        "a simple polygon with n given side lengths, in order and up to scale",
        "polygon",
        "one polygon with exactly {n} sides, whose lengths are, in order: {given}",
        f"Multiply them all by one factor of your choice; each must then be right to within {LENGTH_TOLERANCE}%. "
        f"{_ORDER} {_SIMPLE} {_CORNERS} Draw its outline, with no fill.",
    ),
}

PROMPTS = {
    "svg": "Draw {subject}. {rules}\nUse a square canvas of {style} units, and make the drawing span most of it. Use "
    "one dark colour on a white background, and draw nothing else: no labels, markers or frame. Reply with the "
    "complete SVG code, without scripts.",
    "image": "A flat diagram of {subject}, large and centred, drawn in {style} on a plain white background, "
    "with nothing else.",
    "questions": "{question} Give the exact number, in digits.",
}

# The certificate, which `benchmarks/certify.py` measures: the highest level at which the judge is right. It is given
# for SVG, and for pictures by the pixels along their shorter side.
SVG_REACH = {"lines": 199, "regular": 49, "irregular": 99, "groups": 199, "turns": 99, "angles": 49, "lengths": 49}
PICTURE_REACH = {
    "lines": {48: 9, 128: 18, 256: 49, 512: 99, 1024: 199},
    "regular": {48: 9, 128: 18, 256: 35, 512: 49},
    "irregular": {256: 6, 512: 13, 1024: 99},
    "groups": {128: 9, 256: 13, 512: 139, 1024: 199},
}
