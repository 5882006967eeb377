"""Whether a reading of a case is right."""

from infinite_world_evaluator.language.parsing import to_target
from infinite_world_evaluator.reading.record import Reading
from infinite_world_evaluator.scoring.grading import grade

from .conditions import Case


def is_right(group: str, case: Case, reading: Reading, method: str = "robust") -> bool:
    if not case.target:
        return reading.exception is not None
    if group == "near miss":
        return grade(reading, to_target(case.target), method).score < 100
    return grade(reading, to_target(case.target)).score == 100
