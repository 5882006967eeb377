"""Templates give each class its captions, and each caption states the figure, the count and the colour.

Regular and irregular polygons share their templates, and none says "square" or "equilateral": a held-out class must
need no word that the train classes lack.
"""

import functools
import re
import string
from collections.abc import Sequence

from infinite_world_evaluator.language.vocabulary import SHAPE_NAMES, family, number_words
from infinite_world_evaluator.support.errors import InfiniteWorldError

CAPTIONS_A_ROW = 7
SLOTS = ("count", "digits", "color", "shape", "regularity")
TEMPLATES = {
    "lines": (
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
    "polygon": (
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
}
_VOWEL_SOUND = re.compile(r"[aeiu]|o(?!ne)|8|1[18](?!\d)")


@functools.lru_cache(maxsize=4096)
def caption_pool(figure: str, count: int, color: str, templates: tuple[str, ...] = ()) -> tuple[str, ...]:
    """Return every caption of a class, made from the given templates or else from the built-in ones."""
    words = {
        "count": number_words(count),
        "digits": str(count),
        "color": color,
        "shape": "lines" if family(figure) == "lines" else SHAPE_NAMES.get(count, f"{count}-gon"),
        "regularity": figure.partition("_")[0],
    }

    def with_article(match: re.Match[str]) -> str:
        return match[1] + ("n " if _VOWEL_SOUND.match(words[match[2]]) else " ")

    agreed = (
        re.sub(r"\b([aA])n? (?=\{(\w+)\})", with_article, each) for each in templates or TEMPLATES[family(figure)]
    )
    return tuple(dict.fromkeys(template.format_map(words) for template in agreed))


def choose_captions(pool: Sequence[str], draw: int) -> list[str]:
    """Choose seven captions of the pool, or all of a smaller one, in the order that the random `draw` decides."""
    left, chosen = list(pool), []
    for _ in range(min(CAPTIONS_A_ROW, len(pool))):
        draw, place = divmod(draw, len(left))
        chosen.append(left.pop(place))
    return chosen


def slots_of(template: str) -> set[str]:
    """Return the names of a template's slots. A malformed template or an unknown slot raises an error."""
    try:
        parts = [part for part in string.Formatter().parse(template) if part[1] is not None]
    except ValueError as error:
        raise InfiniteWorldError(f"{template!r} is malformed: {error}") from None
    if any(slot not in SLOTS or layout or conversion for _, slot, layout, conversion in parts):
        raise InfiniteWorldError(f"{template!r} has a slot that is not one of {{{'}, {'.join(SLOTS)}}}")
    return {str(part[1]) for part in parts}
