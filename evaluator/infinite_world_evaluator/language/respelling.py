"""Answers about letters, groups and solids are respelled in the words that `mentions` looks for."""

import re

from ..reading.catalog import CATALOG
from .mentions import LETTERED
from .vocabulary import LETTERS, SHAPE_ADJECTIVES, family
from .words import COMPOUND_NOUNS, SIDES

_LETTER = rf"(?<![^\W_])(?<!\w')[{LETTERS}](?![^\W_]|'[a-z]{{2}})"
_ARTICLE = re.compile(
    r"(?:^|(?<=[.!?:]\s)|(?<=\n))A(?= (?!(?:is|and|or|to|comes|lies|has|appears|looks|seems)\b)[a-z])"
)
_JOINER = r"[*`$]*(?: ?[-\u2013\u2014\u2192,] ?| (?:to|and) (?:(?:corner|vertex|point) )?| )[*`$]*"
_SIDE = re.compile(rf"\b([{LETTERS}])(?:{_JOINER})?([{LETTERS}])\b")
_BARE = re.compile(r"(?:^\W*|\b(?:answer(?: is)?|corner|line|side|vertex)\W+)([a-z](?:\W*[a-z])?)\W*$", re.IGNORECASE)
_SIDES_OF_SOLID = {noun: sides for figure in CATALOG.values() for noun, sides in figure.nouns.items() if sides}
_SIDES_OF_BASE = {name: sides for sides, name in SHAPE_ADJECTIVES.items()} | {"rectangular": 4} | SIDES


def with_letters(reply: str, is_a_side: bool, question: str) -> str:
    """Mark the capitals that name a corner, a line or a side. A letter that the question names is no claim."""
    if (bare := _BARE.search(reply[-200:])) and (len(bare[1]) == 1 or is_a_side):
        reply = reply.removesuffix(reply[-200:][bare.start(1) :]) + bare[1].upper()
    reply = _ARTICLE.sub("a", reply)
    if is_a_side:
        return _SIDE.sub(lambda side: f" {LETTERED}{''.join(sorted(side[1] + side[2]))} ", reply)
    given = re.findall(_LETTER, _ARTICLE.sub("a", question))
    return re.sub(_LETTER, lambda letter: "that" if letter[0] in given else f"{LETTERED}{letter[0]}", reply)


def with_counted_sides(reply: str, figure: str) -> str:
    """Respell a count of shapes, or a solid's name, as a count of sides. Other figures' answers stay as they are."""
    nouns = "|".join(
        noun.removesuffix("s") for noun, named in COMPOUND_NOUNS.items() if family(named) == family(figure)
    )
    if family(figure) == "group":
        return re.sub(rf"\b(?:{nouns}|shape|object|figure)(s?)\b", r"side\1", reply, flags=re.IGNORECASE | re.ASCII)
    if family(figure) == "solid":
        named = rf"\b(?:{'|'.join(_SIDES_OF_BASE)})(?= (?:base|{nouns})s?\b)|\b(?:{'|'.join(_SIDES_OF_SOLID)})\b"
        sides = _SIDES_OF_BASE | _SIDES_OF_SOLID
        return re.sub(named, lambda name: f"{sides[name[0].casefold()]}-sided", reply, flags=re.IGNORECASE | re.ASCII)
    return reply


def without_other_families(reply: str, figure: str) -> str:
    """Drop the nouns of other families than the figure's, such as the triangles that are a pyramid's faces."""
    others = [noun.removesuffix("s") for noun, named in COMPOUND_NOUNS.items() if family(named) != family(figure)]
    return re.sub(rf"\b(?:{'|'.join(others)})s?\b", "", reply, flags=re.IGNORECASE) if figure else reply
