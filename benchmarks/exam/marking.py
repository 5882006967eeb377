"""Whether a reading of a case is right."""

from infinite_world_evaluator.language.parsing import to_target
from infinite_world_evaluator.reading.record import Reading
from infinite_world_evaluator.scoring.grading import grade

from .cases import Case


def is_right(group: str, case: Case, reading: Reading, method: str = "robust") -> bool:
    """Say whether an impostor is refused, a near miss falls short of 100, or a figure scores 100."""
    if not case.target:
        return reading.exception is not None
    if group in ("near miss", "gaming"):
        return grade(reading, to_target(case.target), method).score < 100
    return reading.exception in case.exceptions or grade(reading, to_target(case.target)).score == 100


def is_silently_miscounted(case: Case, reading: Reading) -> bool:
    """Say whether a reading gives a count that the image does not show, and has no doubt about it."""
    return reading.count not in (None, case.target.get("count")) and reading.doubt is None
