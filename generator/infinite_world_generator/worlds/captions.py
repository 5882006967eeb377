"""Templates give each class its captions, and each caption states the figure, the count and the colour."""

import functools
import re
import string
from collections.abc import Sequence

from infinite_world_evaluator.language.vocabulary import number_words
from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..figures.registry import DESIGNS

CAPTIONS_A_ROW = 7
SLOTS = ("count", "digits", "color", "shape", "regularity")
_VOWEL_SOUND = re.compile(r"[aeiu]|o(?!ne)|8|1[18](?!\d)")


@functools.lru_cache(maxsize=4096)
def caption_pool(figure: str, count: int, color: str, templates: tuple[str, ...] = ()) -> tuple[str, ...]:
    """Return every caption of a class, made from the given templates or else from the built-in ones."""
    design = DESIGNS[figure]
    words = {
        "count": number_words(count),
        "digits": str(count),
        "color": color,
        "shape": design.shape(count),
        "regularity": design.regularity,
    }

    def with_article(match: re.Match[str]) -> str:
        return match[1] + ("n " if _VOWEL_SOUND.match(words[match[2]]) else " ")

    agreed = (re.sub(r"\b([aA])n? (?=\{(\w+)\})", with_article, each) for each in templates or design.captions)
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
