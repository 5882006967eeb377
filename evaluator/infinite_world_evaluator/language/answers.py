"""This module grades a free-text answer to a question about a figure, by the answer's final claim.

`mentions` finds the values that the answer names, and `stances` says how it stands to each. Here they are followed in
order. A claim that is marked as the answer, drawn as a conclusion or made as a correction replaces the one before it.
Two claims that stand side by side are a hedge, which is wrong. An answer that leaves no claim standing is unparsed.
"""

from collections.abc import Iterable

from ..reading.catalog import CATALOG
from ..support.errors import TargetError
from ..support.replies import final_answer
from .mentions import HEDGED
from .respelling import with_counted_sides, with_letters, without_other_families
from .stances import RETRACTION, Claim, Stance, claims_in
from .targets import Target
from .vocabulary import family

__all__ = ["HEDGED", "KINDS", "LETTER_KINDS", "UNPARSED", "parse_answer", "true_answer"]

LETTER_KINDS = ("neighbor", "highest", "longest_side", "longest_line")  # no target tells their answers
KINDS = ("count", "figure", "regularity", "color", "shape", *LETTER_KINDS)
UNPARSED = "unparsed"
LONGEST_ANSWER = 100_000  # characters outside the reasoning; of a longer one, the end is read

_NO_CLAIM = Claim(UNPARSED, Stance.DENIED)
_OPPOSITES = {"regular": "irregular", "irregular": "regular"}


def true_answer(kind: str, target: Target) -> str:
    """Return the right answer to a question of this kind about the target, or raise `TargetError` if it has none."""
    is_polygon = family(target.figure) == "polygon"
    figure = target.figure if "_" in target.figure else None
    answers = {
        "count": target.count,
        "figure": figure and figure.replace("_", " "),
        "regularity": figure and is_polygon and figure.partition("_")[0],
        "color": target.color,
        "shape": target.figure in CATALOG and CATALOG[target.figure].nouns and target.figure,
    }
    if kind not in KINDS:
        raise TargetError(f"kind must be one of {', '.join(KINDS)}, not {kind!r}")
    if not answers.get(kind):
        raise TargetError(f"its figure, count and color give no answer to a question of {kind}")
    return str(answers[kind])


def parse_answer(text: str, kind: str, figure: str = "", question: str = "") -> str:
    """Return a reply's final claim, in the form of `true_answer`, or else `HEDGED` or `UNPARSED`.

    The family of `figure` tells what a count is of, and `question` tells which letter was given and not claimed.
    """
    text = final_answer(text)[-LONGEST_ANSWER:]
    if kind in LETTER_KINDS:
        return _final_claim(claims_in(with_letters(text, kind == "longest_side", question), "letter"))
    if kind == "shape":
        text = without_other_families(text, figure)
    if kind == "count":
        text = with_counted_sides(text, figure)
    if kind == "regularity":
        return _regularity(text)
    if kind != "figure":
        return _final_claim(claims_in(text, kind))
    named = _final_claim(claims_in(text, "family"))
    if named != "polygon":
        return "parallel lines" if named == "lines" else named
    regularity = _regularity(text)
    return {UNPARSED: "polygon", HEDGED: HEDGED}.get(regularity, f"{regularity} polygon")


def _regularity(text: str) -> str:
    """There are only two answers, so to deny one is to claim the other."""
    claims = []
    for claim in claims_in(text, "regularity"):
        claims.append(claim)
        if claim.stance == Stance.DENIED and claim.value in _OPPOSITES and not claim.is_doubt:
            claims.append(Claim(_OPPOSITES[claim.value], Stance.TENTATIVE, claim.is_revision))
    return _final_claim(claims)


def _final_claim(claims: Iterable[Claim]) -> str:
    held = _NO_CLAIM
    for claim in claims:
        if claim.stance == Stance.DENIED:
            held = _NO_CLAIM if claim.value in (held.value, RETRACTION.value) else held
        elif claim.value == held.value:
            held = held._replace(stance=max(held.stance, claim.stance))
        else:
            held = _after(held, claim)
    return held.value


def _after(held: Claim, claim: Claim) -> Claim:
    """Return what stands after a claim that differs from the one held so far."""
    if claim.is_doubt and held.stance >= max(Stance.TENTATIVE, claim.stance) and claim.stance > Stance.PASSING:
        return held._replace(value=HEDGED, stance=min(held.stance, Stance.ASSERTED))
    if claim.stance > held.stance or claim.stance == Stance.MARKED:
        return claim
    is_final = claim.is_revision or (claim.is_conclusion and held.stance < Stance.MARKED)
    if is_final and claim.stance > Stance.PASSING:
        return claim
    return held._replace(value=HEDGED) if claim.stance == held.stance else held
