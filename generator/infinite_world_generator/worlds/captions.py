"""Templates give each class its captions, and each caption states the figure, the count and the colour."""

import functools
import re
import string
from collections.abc import Sequence

from infinite_world_evaluator.language.parsing import check_length, parse_caption
from infinite_world_evaluator.language.vocabulary import family, number_words
from infinite_world_evaluator.support.errors import InfiniteWorldError, TargetError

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


def check_template(template: str, figure: str, counts: Sequence[int], colors: Sequence[str]) -> None:
    """Refuse a template that does not tell its classes apart. It need not be English, but must name no other class."""
    check_length(template, "template")
    slots, design = _slots_of(template), DESIGNS[figure]
    shape_tells_count = design.shape(design.counts[0]) != design.shape(design.counts[1])
    if not (slots & {"count", "digits"} or ("shape" in slots and shape_tells_count)):
        raise InfiniteWorldError(f"{template!r} does not state the count: add {{count}} or {{digits}}")
    if "color" not in slots and len(colors) > 1:
        raise InfiniteWorldError(f"{template!r} does not state the colour: add {{color}}")
    for count in counts:
        (caption,) = caption_pool(figure, count, colors[0], (template,))
        check_length(caption, "caption")
        try:
            said = parse_caption(caption)
        except TargetError:
            continue
        if said.figure not in (figure, family(figure)) or said.color not in (None, colors[0]):
            raise InfiniteWorldError(f"{caption!r} describes another class")


def _slots_of(template: str) -> set[str]:
    try:
        parts = [part for part in string.Formatter().parse(template) if part[1] is not None]
    except ValueError as error:
        raise InfiniteWorldError(f"{template!r} is malformed: {error}") from None
    if any(slot not in SLOTS or layout or conversion for _, slot, layout, conversion in parts):
        raise InfiniteWorldError(f"{template!r} has a slot that is not one of {{{'}, {'.join(SLOTS)}}}")
    return {str(part[1]) for part in parts}
