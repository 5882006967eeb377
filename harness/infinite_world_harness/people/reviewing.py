"""A report's exceptions and doubtful images are reviewed one at a time, and each verdict is saved in its sheet.

It needs only the report's folder. The score after review comes from `scores.csv`, so no image is read again.
"""

import functools
import os
import threading
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image

from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.language.targets import target_of_fields
from infinite_world_evaluator.language.vocabulary import ALL_COLORS
from infinite_world_evaluator.reading.record import MIXED, Reading
from infinite_world_evaluator.scoring.grading import Grade
from infinite_world_evaluator.scoring.metric import Result, Tally
from infinite_world_evaluator.support.errors import ImageError, InfiniteWorldError
from infinite_world_evaluator.support.saving import save

from ..output import sheets
from ..output.review import regraded
from ..sources.stored_reports import COPIES, KEPT, SCORES, SHEET, read_summary, report_folder
from ..sources.tables import read_table, with_cells

_writing = threading.Lock()  # a reviewer may have two windows open


class _Sample(NamedTuple):
    """This is one row of `scores.csv`: its grade, and the key of its copy if the report names one."""

    grade: Grade
    key: str | None


class ReviewSession:
    """A review session takes a person's verdicts on a report's images, and saves each in the report's `review.csv`.

    An image is named by its key, which is the name of its copy in `exceptions/` without the suffix. The files are read
    at each call, so the sheet may also be edited by hand. A verdict takes one of `FIGURES` or `none`, and one of
    `COLORS`.
    """

    FIGURES = sheets.SEEN_FIGURES
    COLORS = (*ALL_COLORS, MIXED)

    def __init__(self, report: str | os.PathLike[str]) -> None:
        self.folder = report_folder(Path(report))
        read_summary(self.folder)
        self._sheet = self.folder / SHEET
        self.verdicts()  # so that a mistake in the sheet is raised now

    def images(self) -> list[str]:
        """List the keys of the images to review. Their order is by digest, and so says nothing of their captions."""
        return sorted(self._listed(), key=lambda key: key.rpartition("-")[::-1])

    def picture(self, key: str) -> Image.Image:
        """Open an image as the evaluator saw it."""
        name = self._row(key)["image"].replace("\\", "/").rpartition("/")[2]
        try:
            return Image.fromarray(load_image((self.folder / COPIES / name).read_bytes()))
        except OSError as error:
            raise ImageError(f"the image's copy in {COPIES}/ cannot be opened: {error.strerror}") from None

    def verdicts(self) -> dict[str, Reading | None]:
        """Map the key of each image that has a verdict to what was seen in it, which is None for no figure."""
        files = (path for path in (self.folder / KEPT, self._sheet) if path.exists())
        return {key: each.seen for path in files for key, each in sheets.read_verdicts(path).items()}

    def judge(self, key: str, figure: str | None, count: int | None = None, color: str | None = None) -> None:
        """Save a verdict, as it would be written in the sheet. A `figure` of None withdraws the sheet's verdict."""
        self._row(key)
        cells: dict[str, Any] = dict.fromkeys(sheets.VERDICT)
        if figure is not None:
            seen = sheets.seen_in({"figure": figure, "count": count, "color": color})
            cells |= {"figure": "none"} if seen is None else {name: getattr(seen, name) for name in sheets.VERDICT}
        with _writing:
            edited = with_cells(self._sheet, "image", lambda image: sheets.key_of(image) == key, cells)
            save(self._sheet, edited)

    def scores(self) -> tuple[Result, Result | None]:
        """Return the evaluator's score, and the score with the verdicts in place of its readings.

        The second is None if a report of the first release does not say which of a prompt's samples a verdict is on.
        """
        path, verdicts = self.folder / SCORES, self.verdicts()
        settled, open_prompts, version = _read_scores(path, path.stat().st_mtime_ns)
        listed = defaultdict(list)
        for key, row in self._listed().items():
            listed[str(row.get("id"))].append(key)
        first, second, is_known = Tally(), Tally(), True
        first.join(settled)
        second.join(settled)
        for name, samples in open_prompts.items():
            keys = _keys_of(samples, listed[name])
            is_known &= verdicts.keys() & listed[name] <= set(keys) or any(each.key for each in samples)
            grades = [each.grade for each in samples]
            first.add(grades)
            second.add(
                [regraded(it, verdicts[key]) if key in verdicts else it for it, key in zip(grades, keys, strict=True)]
            )
        return first.result(version), second.result(version) if is_known else None

    def _listed(self) -> dict[str, dict[str, Any]]:
        rows = read_table(self._sheet) if self._sheet.exists() else ()
        return {sheets.key_of(str(row.get("image"))): row for _, row in rows}

    def _row(self, key: str) -> dict[str, Any]:
        if (row := self._listed().get(key)) is None:
            raise InfiniteWorldError(f"{SHEET} does not list this image; the report may have been written again")
        return row


def _keys_of(samples: list[_Sample], listed: list[str]) -> list[str]:
    """Give the key of each of a prompt's samples, or an empty text for one that has no copy.

    The first release did not name the copies in `scores.csv`. It copied only exceptions, which all score 0, so they
    can be paired with the sheet's rows in any order. Equal images share a row, which may leave the pairing unknown.
    """
    if any(each.key for each in samples):
        return [each.key or "" for each in samples]
    flagged = sum(each.grade.reading.exception is not None for each in samples)
    keys = iter(listed * flagged if len(listed) == 1 else listed if len(listed) == flagged else ())
    return [next(keys, "") if each.grade.reading.exception else "" for each in samples]


@functools.lru_cache(maxsize=4)
def _read_scores(path: Path, modified: int) -> tuple[Tally, dict[str, list[_Sample]], str]:
    """Return a tally of the prompts that no verdict can change, the samples of the others, and the metric's version."""
    prompts, settled = defaultdict(list), Tally()
    for number, row in read_table(path):
        try:
            reading = Reading(exception=row["exception"] or None, doubt=row.get("doubt") or None)
            target = target_of_fields({key: row[key] for key in sheets.VERDICT})
            graded = Grade(target, reading, float(row["score"]), row["reason"])
        except (KeyError, ValueError) as error:
            raise InfiniteWorldError(f"{path}, line {number} is not as it was written: {error}") from None
        prompts[row["id"]].append(_Sample(graded, sheets.key_of(row.get("copy", "")) or None))
    for name, samples in list(prompts.items()):
        if not any(each.key or each.grade.reading.exception for each in samples):
            settled.add([each.grade for each in prompts.pop(name)])
    return settled, prompts, read_summary(path.parent)["version"]
