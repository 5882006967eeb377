"""This module grades free-text answers to questions about a figure.

An answer is right if it makes one claim of the kind asked for, and that claim is true. Several
different claims are a hedge, which is wrong. With none, it is unparsed.
"""

import re

from ..support.errors import TargetError
from .parsing import COLOR_WORDS, SIDES, normalized
from .targets import Target
from .vocabulary import family

KINDS = ("count", "figure", "regularity", "color")
HEDGED, UNPARSED = "hedged", "unparsed"
LONGEST_ANSWER = 100_000  # characters; of a longer one, the end is read

_MARKED = (
    r"\\boxed\s*\{((?:[^{}]|\{[^{}]*\})*)\}",
    r"<answer>([^<]*)</answer>",
    r"\banswer\W{0,4}(?:is\b|:)[\s*:]*(.+)",
)
_UNEVEN = r"irregular|(?:non ?|not (?:an? )?)regular|scalene"
_DENIED = r"\b(?:not(?! (?:an? )?regular\b)|rather than|instead of) (?:an? )?(?:parallel lines|(?:irregular )?\w+)"
_VAGUE = r"\b(?:(?:more|less|fewer) than|at (?:least|most)|up to|over|under|minus) \d|\d or (?:more|fewer|less)\b"


def true_answer(kind: str, target: Target) -> str:
    """Return the right answer to a question of this kind about the target, or raise `TargetError` if it has none."""
    is_polygon = family(target.figure) == "polygon"
    figure = target.figure if "_" in target.figure else None
    answers = {
        "count": target.count,
        "figure": figure and figure.replace("_", " "),
        "regularity": figure and is_polygon and figure.partition("_")[0],
        "color": target.color,
    }
    if kind not in answers:
        raise TargetError(f"kind must be one of {', '.join(KINDS)}, not {kind!r}")
    if not answers[kind]:
        raise TargetError(f"its figure, count and color give no answer to a question of {kind}")
    return str(answers[kind])


def parse_answer(text: str, kind: str) -> str:
    """Return what a reply claims, in the form of `true_answer`, or else `HEDGED` or `UNPARSED`."""
    text = text[-LONGEST_ANSWER:].rpartition("</think>")[2]
    # What is marked as the answer wins over the reasoning before it.
    marked = [found[-1] for pattern in _MARKED if (found := re.findall(pattern, text, re.IGNORECASE))]
    for part in (*marked, text):
        if claims := _claims(re.sub(_DENIED, " ", normalized(part)), kind):
            return claims.pop() if len(claims) == 1 else HEDGED
    return UNPARSED


def _claims(text: str, kind: str) -> set[str]:
    words = text.split()
    if kind == "color":
        return {COLOR_WORDS[word] for word in words if word in COLOR_WORDS}
    if kind == "count":
        text = re.sub(rf"\b1 (?=(?:\w+ ){{0,2}}(?:polygon|figure|shape|{'|'.join(SIDES)})\b)", "", text)
        numbers = {number.removesuffix(".0") for number in re.findall(r"[\d.]+", text)}
        named = {str(SIDES[word]) for word in words if word in SIDES}
        return numbers | named | ({HEDGED} if re.search(_VAGUE, text) else set())
    text, uneven = re.subn(rf"\b(?:{_UNEVEN})\b", " ", text)
    found = {"irregular": bool(uneven), "regular": bool(re.search(r"\b(?:regular|equilateral|square)\b", text))}
    claims = {name for name, is_there in found.items() if is_there}
    if kind == "regularity":
        return claims
    claims = {f"{name} polygon" for name in claims}
    if not claims and any(word == "polygon" or word in SIDES for word in words):
        claims = {"polygon"}
    has_lines = re.search(r"\bparallel (?:\w+ )?lines\b" if claims else r"\b(?:parallel|lines)\b", text)
    return claims | ({"parallel lines"} if has_lines else set())
