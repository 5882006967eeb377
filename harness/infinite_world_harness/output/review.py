"""One run's review: the images that it sets before a person, and the verdicts that it applies.

No verdict is ever lost. The report's own sheet is only added to once a person has written in it. Verdicts that come
from another sheet are copied into the report, and later runs into the same folder apply them again.
"""

from pathlib import Path
from typing import Any

from infinite_world_evaluator.scoring.grading import Grade
from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..analysis.batches import Scored
from ..analysis.findings import Grades
from ..sources import review_sheets as sheets
from ..sources.stored_reports import KEPT, SHEET, SUMMARY, read_summary
from ..sources.tables import read_table, with_more_rows
from . import image_copies as copies


class Review:
    """A review takes each scored image in turn, and then writes the sheets of the report in `out`.

    `sheet` is the one that the user passed, if any. It is read at once, so that a mistake in it costs no time.
    """

    def __init__(self, out: Path, sheet: Path | None) -> None:
        self._out, self._sheet = out, sheet
        self._given = {} if sheet is None else sheets.read_verdicts(sheet)
        self._is_own_sheet = sheet is not None and (out / SHEET).exists() and sheet.samefile(out / SHEET)
        self._check_nothing_is_dropped()
        self.verdicts = self._kept() | self._given
        self._stems = {key.rpartition("-")[0] for key in self.verdicts}
        self._rows: dict[str, dict[str, Any]] = {}  # by copy, for the images that need review
        self._copied: set[str] = set()
        self._applied: set[str] = set()
        self._regraded: dict[tuple[str, int], Grade] = {}  # by prompt's id and the sample's place among its images

    def take(self, scored: Scored, place: int, draft: Path) -> tuple[str | None, Grade | None]:
        """Copy an image into the folder `draft` if it needs review or has a verdict.

        It returns the copy's name and the verdict's grade, each of which is None if there is none.
        Exceptions and doubtful images need review. A verdict holds whatever the evaluator now makes of the image,
        since a later version may read it.
        """
        seen = scored.grade.reading
        needs_review = seen.exception or seen.doubt
        if scored.content is None or not (needs_review or copies.stem_of(scored.id) in self._stems):
            return None, None
        name = copies.name_of_copy(scored)
        verdict = self.verdicts.get(sheets.key_of(name))
        if needs_review:
            self._rows[name] = {"image": name, "id": scored.id, "exception": seen.exception, "doubt": seen.doubt}
        if needs_review or verdict:
            self._copied.add(name)
            if not (self._out / name).exists():
                copies.save_copy(scored, name, draft)
        if verdict is None:
            return name if needs_review else None, None
        self._applied.add(sheets.key_of(name))
        self._regraded[scored.id, place] = sheets.regraded(scored.grade, verdict.seen)
        return name, self._regraded[scored.id, place]

    def regrade(self, grades: Grades) -> Grades:
        """Return each prompt's grades, with the verdicts in place of the evaluator's readings."""
        return {
            name: [self._regraded.get((name, place), each) for place, each in enumerate(samples)]
            for name, samples in grades.items()
        }

    @property
    def images_judged(self) -> int:
        """Return the number of images that a verdict was applied to."""
        return len(self._regraded)

    def kept_counts(self) -> dict[str, int]:
        """Count the verdicts that only earlier runs were given: those applied, and those on images not scored here."""
        earlier = self.verdicts.keys() - self._given.keys()
        return {"applied": len(earlier & self._applied), "unused": len(earlier - self._applied)}

    def write(self, draft: Path) -> list[str]:
        """Write the sheets in the folder `draft`, and return the files of the earlier report that are to be deleted.

        The report's sheets are read again here, since a person may have written in them while the images were scored.
        """
        if strangers := [it.row["image"] for key, it in self._given.items() if key not in self._applied]:
            raise InfiniteWorldError(
                f"{self._sheet} has a verdict on {strangers[0]}, which is no exception of these images, nor any of them"
            )
        kept = self._kept() | ({} if self._is_own_sheet else self._given)
        if kept != self._kept():
            sheets.write_sheet(draft / KEPT, [each.row for each in kept.values()])
        wanted, own, removed = self._copied | {str(it.row["image"]) for it in kept.values()}, self._out / SHEET, []
        if sheets.is_written_in(own):
            listed = {str(row.get("image")) for _, row in read_table(own)}
            keys = set(map(sheets.key_of, listed))
            if more := [row for name, row in self._rows.items() if sheets.key_of(name) not in keys]:
                (draft / SHEET).write_bytes(with_more_rows(own, more))
            wanted |= listed
        elif self._rows:
            sheets.write_sheet(draft / SHEET, self._rows.values())
        else:
            removed.append(SHEET)
        return removed + copies.stale_copies(self._out, wanted)

    def _kept(self) -> dict[str, sheets.Verdict]:
        return sheets.read_verdicts(self._out / KEPT) if (self._out / KEPT).exists() else {}

    def _check_nothing_is_dropped(self) -> None:
        own = self._out / SHEET
        if sheets.is_written_in(own) and not self._is_own_sheet:
            raise InfiniteWorldError(f"{own} holds verdicts or notes; pass it as --review, or choose another --out")
        earlier = read_summary(self._out) if (self._out / SUMMARY).exists() else {}
        if self._sheet is None and earlier.get("kept_verdicts", {}).get("not_kept"):
            raise InfiniteWorldError(
                f"{self._out / SUMMARY} has a reviewed score from a sheet that the report does not hold; "
                "pass that sheet as --review, or choose another --out"
            )
