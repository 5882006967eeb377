"""A kind of question says what the right answer is, and how a reply's claim is read. These are the built-in kinds."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ..reading.catalog import CATALOG, FAMILIES
from . import mentions
from .claims import Claim, Stance, claims_in
from .final_claim import UNPARSED, final_claim
from .mentions import HEDGED, LETTERED
from .targets import Target
from .vocabulary import FIGURES, LETTERS, SHAPE_ADJECTIVES, counts_copies, family
from .words import COMPOUND_NOUNS, SIDES

_OPPOSITES = {"regular": "irregular", "irregular": "regular"}
_LETTER = rf"(?<![^\W_])(?<!\w')[{LETTERS}](?![^\W_]|'[a-z]{{2}})"
_ARTICLE = re.compile(
    r"(?:^|(?<=[.!?:]\s)|(?<=\n))A(?= (?!(?:is|and|or|to|comes|lies|has|appears|looks|seems)\b)[a-z])"
)
_JOINER = r"[*`$]*(?: ?[-\u2013\u2014\u2192,] ?| (?:to|and) (?:(?:corner|vertex|point) )?| )[*`$]*"
_SIDE = re.compile(rf"\b([{LETTERS}])(?:{_JOINER})?([{LETTERS}])\b")
_BARE = re.compile(r"(?:^\W*|\b(?:answer(?: is)?|corner|line|side|vertex)\W+)([a-z](?:\W*[a-z])?)\W*$", re.IGNORECASE)
_SIDES_OF_SOLID = {noun: sides for figure in CATALOG.values() for noun, sides in figure.nouns.items() if sides}
_SIDES_OF_BASE = {name: sides for sides, name in SHAPE_ADJECTIVES.items()} | {"rectangular": 4} | SIDES


class Answer(NamedTuple):
    """An answer's text comes with the figure, whose family tells what a count is of, and with the question."""

    text: str
    figure: str
    question: str


@dataclass(frozen=True)
class QuestionKind:
    """A kind of question is all that the generator needs to ask it, and the evaluator to grade it.

    Attributes:
        truth: Gives a target's right answer, or None where it has none. It is itself None if only the image tells
            the answer, which the row then holds.
        read: Gives an answer's final claim, spelled as the truth is.
        wordings: The ways to ask it, unless a figure's design has its own.
    """

    truth: Callable[[Target], str | int | None] | None
    read: Callable[[Answer], str]
    wordings: tuple[str, ...] = ()


def _read_count(answer: Answer) -> str:
    """Whatever the figure's family counts is respelled as sides, and so is a name that implies a count."""
    text, kin, flags = answer.text, family(answer.figure), re.IGNORECASE | re.ASCII
    if nouns := "|".join(noun.removesuffix("s") for noun, named in COMPOUND_NOUNS.items() if family(named) == kin):
        if counts_copies(kin):
            text = re.sub(rf"\b(?:{nouns}|shape|object|figure)(s?)\b", r"side\1", text, flags=flags)
        else:
            text = re.sub(
                rf"\b{FAMILIES[kin].unit}(?:s|(e?d))\b", lambda unit: "sided" if unit[1] else "sides", text, flags=flags
            )
            named = rf"\b(?:{'|'.join(_SIDES_OF_BASE)})(?= (?:base|{nouns})s?\b)|\b(?:{'|'.join(_SIDES_OF_SOLID)})\b"
            sides = _SIDES_OF_BASE | _SIDES_OF_SOLID
            text = re.sub(named, lambda name: f"{sides[name[0].casefold()]}-sided", text, flags=flags)
    return final_claim(claims_in(text, mentions.COUNTS))


def _read_regularity(answer: Answer) -> str:
    """There are only two answers, so to deny one is to claim the other."""
    claims = []
    for claim in claims_in(answer.text, mentions.REGULARITIES):
        claims.append(claim)
        if claim.stance == Stance.DENIED and claim.value in _OPPOSITES and not claim.is_doubt:
            claims.append(Claim(_OPPOSITES[claim.value], Stance.TENTATIVE, claim.is_revision))
    return final_claim(claims)


def _read_figure(answer: Answer) -> str:
    named = final_claim(claims_in(answer.text, mentions.LINES_OR_POLYGON))
    if named != "polygon":
        return "parallel lines" if named == "lines" else named
    regularity = _read_regularity(answer)
    return {UNPARSED: "polygon", HEDGED: HEDGED}.get(regularity, f"{regularity} polygon")


def _read_shape(answer: Answer) -> str:
    """The nouns of other families are no claims, such as the triangles that are a pyramid's faces."""
    text, figure, _ = answer
    others = [noun.removesuffix("s") for noun, named in COMPOUND_NOUNS.items() if family(named) != family(figure)]
    text = re.sub(rf"\b(?:{'|'.join(others)})s?\b", "", text, flags=re.IGNORECASE) if figure else text
    return final_claim(claims_in(text, mentions.SHAPES))


def _read_letters(answer: Answer, is_a_side: bool = False) -> str:
    """Capitals name a corner, a line or a side. A letter that the question names is no claim."""
    text = answer.text
    if (bare := _BARE.search(text[-200:])) and (len(bare[1]) == 1 or is_a_side):
        text = text.removesuffix(text[-200:][bare.start(1) :]) + bare[1].upper()
    text = _ARTICLE.sub("a", text)
    if is_a_side:
        text = _SIDE.sub(lambda side: f" {LETTERED}{''.join(sorted(side[1] + side[2]))} ", text)
    else:
        given = re.findall(_LETTER, _ARTICLE.sub("a", answer.question))
        text = re.sub(_LETTER, lambda letter: "that" if letter[0] in given else f"{LETTERED}{letter[0]}", text)
    return final_claim(claims_in(text, mentions.LETTERS))


_FIGURES = {it: it.replace("_", " ") for it in (*FIGURES, "nonparallel_lines")}
_REGULARITIES = {"regular_polygon": "regular", "irregular_polygon": "irregular"}
COUNT = QuestionKind(lambda target: target.count, _read_count)
FIGURE = QuestionKind(lambda target: _FIGURES.get(target.figure), _read_figure)
REGULARITY = QuestionKind(lambda target: _REGULARITIES.get(target.figure), _read_regularity)
COLOR = QuestionKind(
    lambda target: target.color,
    lambda answer: final_claim(claims_in(answer.text, mentions.COLORS)),
    ("What color is the figure?", "In which color is the figure drawn?", "Name the color of the figure."),
)
SHAPE = QuestionKind(lambda target: target.figure if target.figure in COMPOUND_NOUNS.values() else None, _read_shape)
ONE_LETTER = QuestionKind(None, _read_letters)
TWO_LETTERS = QuestionKind(None, lambda answer: _read_letters(answer, is_a_side=True))
