"""The score of one reading against its target, with the reason in words."""

from dataclasses import dataclass

from ..language.targets import Target
from ..language.vocabulary import family
from ..reading.record import Reading

_KINDS = {
    "parallel_lines": "parallel",
    "lines": "not parallel",
    "nonparallel_lines": "not parallel",
    "regular_polygon": "regular",
    "irregular_polygon": "irregular",
}


@dataclass(frozen=True)
class Grade:
    """One image's score, from 0 to 100. `reason` is empty at 100."""

    target: Target
    reading: Reading
    score: float
    reason: str


def grade(reading: Reading, target: Target, method: str = "robust") -> Grade:
    """Score 100 for a match, 0 for an exception or the wrong family, and otherwise 25 + 50 times the closeness."""
    if reading.figure is None or reading.count is None:
        return Grade(target, reading, 0.0, str(reading))
    kind = family(target.figure)
    if family(reading.figure) != kind:
        found, asked = ("lines", "a polygon") if kind == "polygon" else ("a polygon", "lines")
        return Grade(target, reading, 0.0, f"{found}, asked for {asked}")
    closeness, faults = 1.0, []
    if target.count not in (None, reading.count) and target.count:
        closeness = min(target.count, reading.count) / max(target.count, reading.count)
        unit = "sides" if kind == "polygon" else "line" if reading.count == 1 else "lines"
        faults.append(f"{reading.count} {unit}, asked for {target.count}")
    if target.figure != kind and _KINDS[target.figure] != _KINDS[reading.figure]:
        closeness /= 2
        faults.append(f"{_KINDS[reading.figure]}, asked for {_KINDS[target.figure]}")
    # The paper accepts the colour of either of the two largest clusters.
    if target.color not in (None, reading.color, reading.background if method == "paper" else None):
        closeness /= 2
        faults.append(f"{reading.color}, asked for {target.color}")
    return Grade(target, reading, 25 + 50 * closeness if faults else 100.0, "; ".join(faults))
