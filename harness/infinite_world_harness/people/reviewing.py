"""A report's exceptions and doubtful images are reviewed one at a time, and each verdict is saved in its sheet.

It needs only the report's folder. The score after review comes from `scores.csv`, so no image is read again.
"""

import functools
import os
import threading
from dataclasses import replace
from pathlib import Path
from typing import Any

from PIL import Image

from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.language.vocabulary import ALL_COLORS
from infinite_world_evaluator.reading.colors import MIXED
from infinite_world_evaluator.reading.record import Reading
from infinite_world_evaluator.scoring.metric import Result
from infinite_world_evaluator.support.errors import ImageError, InfiniteWorldError
from infinite_world_evaluator.support.saving import save

from ..analysis.saved_reports import SavedReport, open_report
from ..output.writing import apply_review
from ..sources import review_sheets as sheets
from ..sources.stored_reports import COPIES, SCORES, SHEET, SUMMARY, read_summary, report_folder
from ..sources.tables import read_table, with_cells

_write_lock = threading.Lock()  # a reviewer may have two windows open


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
        return sheets.verdicts_in(self.folder)

    def judge(self, key: str, figure: str | None, count: int | None = None, color: str | None = None) -> None:
        """Save a verdict, as it would be written in the sheet. A `figure` of None withdraws it, even if it was kept."""
        self._row(key)
        with _write_lock:
            if figure is None:
                return sheets.withdraw(self.folder, key)
            seen = sheets.seen_in({"figure": figure, "count": count, "color": color})
            cells = {name: getattr(seen, name, None) for name in sheets.VERDICT} | ({} if seen else {"figure": "none"})
            save(self._sheet, with_cells(self._sheet, "image", lambda image: sheets.key_of(image) == key, cells))

    def scores(self) -> tuple[Result, Result | None]:
        """Return the evaluator's score, and the score with the verdicts in place of its readings.

        The second is None if the report does not say which of a prompt's exceptions a verdict is on.
        """
        saved = replace(
            _opened(self.folder.resolve(), (self.folder / SCORES).stat().st_mtime_ns), verdicts=self.verdicts()
        )
        judged = {str(row.get("id")) for key, row in self._listed().items() if key in saved.verdicts}
        is_unknown = any(
            it.grade.reading.exception and not it.key for name in judged for it in saved.images.get(name, ())
        )
        return saved.result(), None if is_unknown else saved.result(reviewed=True)

    def update_report(self) -> bool:
        """Put the verdicts in the report's summary, scores and page. A report of an earlier release gives False."""
        with _write_lock:
            return apply_review(self.folder)

    def _listed(self) -> dict[str, dict[str, Any]]:
        rows = read_table(self._sheet) if self._sheet.exists() else ()
        return {sheets.key_of(str(row.get("image"))): row for _, row in rows}

    def _row(self, key: str) -> dict[str, Any]:
        if (row := self._listed().get(key)) is None:
            raise InfiniteWorldError(f"{SHEET} does not list this image; the report may have been written again")
        return row


@functools.lru_cache(maxsize=4)
def _opened(folder: Path, modified: int) -> SavedReport:
    """Open a report once for each time that its scores were written, and not for each verdict."""
    return open_report(folder / SUMMARY)
