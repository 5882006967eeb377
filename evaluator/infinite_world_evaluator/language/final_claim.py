"""An answer's claims are followed in order, to find the one that stands at its end.

A claim that is marked as the answer, drawn as a conclusion or made as a correction replaces the one before it.
Two claims that stand side by side are a hedge, which is wrong. An answer that leaves no claim standing is unparsed.
"""

from collections.abc import Iterable

from .claims import RETRACTION, Claim, Stance
from .mentions import HEDGED

UNPARSED = "unparsed"
_NO_CLAIM = Claim(UNPARSED, Stance.DENIED)


def final_claim(claims: Iterable[Claim]) -> str:
    """Return the value that is claimed in the end, or else `HEDGED` or `UNPARSED`."""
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
