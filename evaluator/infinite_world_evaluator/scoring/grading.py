"""The score of one reading against its target, with the reason in words."""

from dataclasses import dataclass

from ..language.targets import Target
from ..language.vocabulary import family
from ..reading.catalog import ASKABLE, FAMILIES, READABLE
from ..reading.record import Reading

LEAST_CREDIT, CREDIT_RANGE = 25, 50  # of a figure of the right family that is not what was asked for


@dataclass(frozen=True)
class Grade:
    """One image's score, from 0 to 100. `reason` is empty at 100.

    `is_unsupported` marks SVG that a browser shows and we cannot draw faithfully, so that its 0 is not its own fault.
    """

    target: Target
    reading: Reading
    score: float
    reason: str
    is_unsupported: bool = False


def grade(reading: Reading, target: Target, method: str = "robust") -> Grade:
    """Score 100 for a match, 0 for an exception or the wrong family, and otherwise 25 + 50 times the closeness."""
    if reading.figure is None or reading.count is None:
        return Grade(target, reading, 0.0, str(reading))
    found, kind = READABLE.get(reading.figure) or ASKABLE[reading.figure], family(target.figure)
    if found.family != kind:
        return Grade(target, reading, 0.0, f"{FAMILIES[found.family].noun}, asked for {FAMILIES[kind].noun}")
    closeness, faults = 1.0, []
    if target.count not in (None, reading.count) and target.count:
        closeness = min(target.count, reading.count) / max(target.count, reading.count)
        unit = FAMILIES[kind].unit + ("" if reading.count == 1 else "s")
        faults.append(f"{reading.count} {unit}, asked for {target.count}")
    if target.figure != kind and ASKABLE[target.figure].trait != found.trait:
        closeness /= 2
        faults.append(f"{found.trait}, asked for {ASKABLE[target.figure].trait}")
    # The paper accepts the colour of either of the two largest clusters.
    if target.color not in (None, reading.color, reading.background if method == "paper" else None):
        closeness /= 2
        faults.append(f"{reading.color}, asked for {target.color}")
    return Grade(target, reading, LEAST_CREDIT + CREDIT_RANGE * closeness if faults else 100.0, "; ".join(faults))
