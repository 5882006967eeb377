"""A worker grades a batch of images, and reduces each outcome to what the main process needs of it."""

import functools
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from infinite_world_evaluator.language.targets import Target
from infinite_world_evaluator.reading.methods import Reader
from infinite_world_evaluator.reading.record import Reading
from infinite_world_evaluator.scoring.grading import Grade, grade
from infinite_world_evaluator.support.errors import ImageError
from infinite_world_evaluator.svg.errors import CutOffError, UnsupportedSvgError

from ..sources.prompt_files import Prompt
from ..sources.reply_tables import fault_of
from ..sources.samples import Content, pixels_of, size_of
from ..sources.tables import csv_line

MOST_ALIKE = 4  # images of one figure, count and outcome that a report shows
_FAULTS: dict[type, str] = {CutOffError: "cut_off", UnsupportedSvgError: "unsupported"}

# A sight is a reading with its image's width and height, or the reason that there is none.
Sight = tuple[Reading, tuple[int, int]] | ImageError


class Item(NamedTuple):
    """An item is one image to grade.

    It has a `participant` if a person drew it in the drawing test, and a `sight` if it has been read already.
    """

    id: str
    file: str
    content: Content
    prompt: Prompt
    participant: str | None = None
    sight: Sight | None = None


class Scored(NamedTuple):
    """This is the outcome for one image, or for a prompt with none.

    The `content` and the whole of the `grade` are kept only if the image may be shown.
    """

    id: str
    file: str
    content: Content | None
    grade: Grade
    status: str  # read, exception, unreadable or missing
    participant: str | None = None
    fault: str | None = None  # why a reply is unreadable, if that is counted apart
    size: tuple[int, int] = (0, 0)  # the width and height at which it was read
    line: str = ""  # its row of `scores.csv`, unless it is reviewed


def grade_batch(reader: Reader, keep_all: bool, batch: list[Item]) -> list[Scored]:
    """Grade some images. Without `keep_all`, right ones lose their content, but for as many as a report shows.

    Each batch keeps that many, so the report does not depend on the batches' size.
    """
    outcomes, right = [], Counter[tuple[str, int | None]]()
    for item in batch:
        scored, target = _graded(reader, item), item.prompt.target
        scored = scored._replace(line=line_of(scored, item.prompt.caption))
        is_plain = not (scored.grade.reason or scored.grade.reading.doubt)
        right[target.figure, target.count] += is_plain
        if scored.status == "unreadable" and not (keep_all and size_of(item.content)):
            scored = scored._replace(content=None)
        elif is_plain and not keep_all and right[target.figure, target.count] > MOST_ALIKE:
            scored = scored._replace(content=None, grade=brief(scored.grade))
        outcomes.append(scored)
    return outcomes


def sight_of(reader: Reader, content: Content) -> Sight:
    """Read an image, or return the error that says why it gives no picture."""
    try:
        pixels = pixels_of(content)
    except ImageError as error:
        return error.with_traceback(None)
    return reader(pixels), (pixels.shape[1], pixels.shape[0])


def _graded(reader: Reader, item: Item) -> Scored:
    name, file, content, prompt, participant, sight = item
    if isinstance(sight := sight or sight_of(reader, content), ImageError):
        cause = str(sight).removeprefix(f"{content}: ") if isinstance(content, Path) else str(sight)
        fault = _FAULTS.get(type(sight)) or (fault_of(content) if isinstance(content, str) else None)
        failed = Grade(prompt.target, Reading(), 0.0, cause)
        return Scored(name, file, content, failed, "unreadable", participant, fault)
    reading, size = sight
    status = "exception" if reading.exception else "read"
    return Scored(name, file, content, grade(reading, prompt.target, reader.method), status, participant, size=size)


def line_of(scored: Scored, caption: str, copy: str | None = None, reviewed: Grade | None = None) -> str:
    """Write an outcome as its row of `scores.csv`."""
    graded, asked, seen = scored.grade, scored.grade.target, scored.grade.reading
    outcome = (scored.id, scored.file, scored.status, round(graded.score, 6), graded.reason, caption)
    classes = (asked.figure, asked.count, asked.color, seen.figure, seen.count, seen.color, seen.exception)
    second = None if reviewed is None else round(reviewed.score, 6)
    return csv_line((*outcome, *classes, second, "; ".join(seen.ignored), seen.doubt, copy, scored.participant))


def brief(graded: Grade) -> Grade:
    """Return a grade without its geometry and its reason."""
    asked, seen = graded.target, graded.reading
    read = (seen.figure, seen.count, seen.color, seen.exception)
    return shared_grade((asked.figure, asked.count, asked.color), read, seen.doubt, graded.score)


@functools.lru_cache(maxsize=2**14)
def shared_grade(asked: tuple[Any, ...], read: tuple[Any, ...], doubt: str | None, score: float) -> Grade:
    """Make a grade from the first fields of its target and its reading. Equal grades take the memory of one."""
    return Grade(Target(*asked), replace(Reading(*read), doubt=doubt), score, "")
