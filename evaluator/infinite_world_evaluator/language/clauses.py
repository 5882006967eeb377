"""Each clause of a caption is parsed by the grammar, set aside as style or instruction, or refused."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from importlib import resources
from typing import NamedTuple

from ..support.errors import TargetError
from .grammar import Grammar
from .tagging import Clause, Word, sentences_of

LONGEST_CLAUSE = 50  # words that the grammar parses at once; its time grows faster than their number
MOST_PARSED = 300  # such words in a whole caption

_FIGURE_NOUNS = {"POLYGON", "LINES", "SHAPE", "GROUP", "SOLID"}
# A clause with one of these tags may bear on the target, so the grammar must account for all of it.
_BEARING = _FIGURE_NOUNS | set(
    "NUMBER DECIMAL COUNT SIDED SIDE CORNER ANGLE ONE_PART DEGREES DIRECTION FORM FOREIGN KIND UNEVEN EQUAL IMPLIED "
    "COLOR HUE STROKE FILL IT MUTUAL NO NOT ADD BASE".split()
)
# One of these shows that a clause is about the picture or the task.
_TOPICAL = {"PICTURE", "STYLE", "MEDIUM", "TASK", "GROUND", "BACKGROUND", "MEASURE", "SEND", "BY", "FOR", "ON", "NO"}
_SKIPPED = {"FILLER", "ALL"}
_REPEATABLE = {"WORD", "LOOK", "STYLE", "MEDIUM", "COLOR"}


class Parsed(NamedTuple):
    """A word, with the names of the grammar's rules that it lies within."""

    word: Word
    within: frozenset[str]


def parsed_clauses(caption: str) -> Iterator[list[Parsed]]:
    """Yield the parse of each clause that may bear on the target. One that is not understood raises `TargetError`."""
    parsed_words = 0
    for sentence in sentences_of(caption):
        for at, clause in enumerate(sentence):
            if stray := _stray_modifier(clause, sentence[max(0, at - 1) : at + 2]):
                raise TargetError(f"{stray.text!r} may describe the figure, and is not understood")
            if not _tags(clause) & _BEARING:
                continue
            words = _condensed(clause)
            parsed_words += len(words)
            if len(words) > LONGEST_CLAUSE or parsed_words > MOST_PARSED:
                limit = f"{LONGEST_CLAUSE} words a clause, or {MOST_PARSED} in all"
                raise TargetError(f"what it says of the figure is too large for the limit of {limit}")
            rules = _parse(tuple(word.tag for word in words))
            if rules is None:
                raise TargetError(_fault_of(clause))
            yield [Parsed(*pair) for pair in zip(words, rules, strict=True)]


def _tags(clause: Clause) -> set[str]:
    return {word.tag for word in clause}


def _stray_modifier(clause: Clause, neighbours: Sequence[Clause]) -> Word | None:
    """Find an unknown word that describes the figure from a clause of its own, as in "a pentagon, a bit wonky"."""
    tags = _tags(clause)
    unknown = next((word for word in clause if word.tag in ("WORD", "SHADE")), None)
    if "OTHER" in tags and not tags & (_TOPICAL | _BEARING):  # "five lines, and then some more"
        return next(word for word in clause if word.tag == "OTHER")
    if unknown is None or tags & _FIGURE_NOUNS:
        return None
    first, *rest = [word for word in clause if word.tag not in (*_SKIPPED, "AND", "HEDGE")]
    is_participle = first.tag == "WORD" and first.text.endswith(("ed", "ing"))
    if is_participle and not (rest and rest[0].tag in _TOPICAL):  # "splaying across the page", not "dappled lighting"
        return first
    if tags & _TOPICAL:
        return None
    is_beside_figure = any(_tags(each) & (_FIGURE_NOUNS | {"IT", "SIDE", "KIND"}) for each in neighbours)
    needs_figure = first.tag in ("WITH", "THAT", "AT", "IN", "TO", "DRAW", "SHOW", "MADE_OF") or "ALL" in tags
    return unknown if is_beside_figure or needs_figure or (len(neighbours) == 1 and not rest) else None


def _condensed(clause: Clause) -> Clause:
    """Drop the words that the grammar skips, and all but one of a run of words that it cannot tell apart."""
    runs = itertools.groupby((it for it in clause if it.tag not in _SKIPPED), lambda word: (word.tag, word.meaning))
    return [word for (tag, _), run in runs for word in (list(run)[:1] if tag in _REPEATABLE else run)]


def _fault_of(clause: Clause) -> str:
    text = " ".join(word.text for word in clause)
    if foreign := [word.text for word in clause if word.tag == "FOREIGN"]:
        return f"{foreign[0]!r} cannot be scored"
    unknown = [repr(word.text) for word in clause if word.tag in ("WORD", "SHADE")]
    return f"{text!r} is not understood" + (f" (unknown: {', '.join(unknown[:5])})" if unknown else "")


@functools.cache
def _grammar() -> Grammar:
    return Grammar((resources.files(__package__) / "caption.ebnf").read_text("utf-8"))


@functools.lru_cache(maxsize=8192)
def _parse(tags: tuple[str, ...]) -> list[frozenset[str]] | None:
    """Captions from one template have the same tags, and so share one parse."""
    return _grammar().parse(tags)
