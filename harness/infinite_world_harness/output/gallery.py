"""Examples of each class and each outcome are kept for the report's page, as thumbnails with what was found in them."""

import base64
import io
import itertools
from collections import Counter, defaultdict
from typing import NamedTuple

from infinite_world_evaluator.language.targets import Target
from infinite_world_evaluator.scoring.grading import Grade, grade

from ..analysis.batches import MOST_ALIKE, Scored
from .image_copies import picture_of

MOST_FIRSTS = 400  # images that are the first of their figure, count and outcome
MOST_REPEATS = 100  # further images in all
THUMBNAIL = 208  # pixels
RIGHT = "exactly right"


class Example(NamedTuple):
    """An example is a thumbnail as base64 JPEG, the size of its image, and how that image fared."""

    jpeg: str
    size: tuple[int, int]
    file: str
    caption: str
    grade: Grade
    outcomes: tuple[str, ...]


class Gallery:
    """A gallery collects a bounded number of examples while the images are scored."""

    def __init__(self) -> None:
        self._examples: dict[tuple[str, ...], list[Example]] = defaultdict(list)  # by outcomes
        self._alike = Counter[tuple[str, int | None, tuple[str, ...]]]()

    def offer(self, scored: Scored, caption: str) -> None:
        """Keep a thumbnail of an image, unless the gallery has enough like it."""
        if scored.content is None or scored.status == "unreadable":
            return
        outcomes = outcomes_of(scored.grade)
        key, firsts = (scored.grade.target.figure, scored.grade.target.count, outcomes), len(self._alike)
        has_room = self._alike.total() - firsts < MOST_REPEATS if key in self._alike else firsts < MOST_FIRSTS
        if has_room and self._alike[key] < MOST_ALIKE:
            self._alike[key] += 1
            picture_of(scored, THUMBNAIL).save(buffer := io.BytesIO(), "JPEG", quality=88, subsampling=0, optimize=True)
            jpeg = base64.b64encode(buffer.getvalue()).decode()
            self._examples[outcomes].append(Example(jpeg, scored.size, scored.file, caption, scored.grade, outcomes))

    def chosen(self) -> list[Example]:
        """Return the examples in the order of showing: one of each outcome, then another of each, and so on."""
        turns = itertools.zip_longest(*(self._examples[outcomes] for outcomes in sorted(self._examples)))
        return [each for turn in turns for each in turn if each]


def outcomes_of(graded: Grade) -> tuple[str, ...]:
    """Name each way in which an image failed, or say that it is right. A doubt is named too."""
    target, reading = graded.target, graded.reading
    if reading.exception:
        outcomes = [f"no figure: {reading.exception}"]
    elif graded.score in (0, 100):
        outcomes = [RIGHT if graded.score else "wrong family"]
    else:
        faults = {
            "wrong count": target.count not in (None, reading.count),
            "wrong shape": grade(reading, Target(target.figure)).score < 100,
            "wrong colour": target.color not in (None, reading.color),
        }
        outcomes = [name for name, is_found in faults.items() if is_found]
    return (*outcomes, "doubtful") if reading.doubt else tuple(outcomes)
