"""A review sheet lists saved images, and a person writes in it what each one shows.

The sheet leaves out the caption and the evaluator's reading, which would lead the eye.
"""

import posixpath
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from infinite_world_evaluator.language.targets import is_unsaid, target_of_fields
from infinite_world_evaluator.language.vocabulary import ALL_FIGURES
from infinite_world_evaluator.reading.colors import MIXED
from infinite_world_evaluator.reading.record import Reading
from infinite_world_evaluator.scoring.grading import Grade, grade
from infinite_world_evaluator.support.errors import InfiniteWorldError, TargetError
from infinite_world_evaluator.support.saving import save

from .stored_reports import COPIES, KEPT, SHEET
from .tables import csv_text, open_text, read_table, with_cells

VERDICT = ("figure", "count", "color")
SEEN_FIGURES = (*ALL_FIGURES, "lines")
COLUMNS = ("image", "id", "exception", *VERDICT, "doubt")


class Verdict(NamedTuple):
    """A verdict is what a person saw in one image, or None if they saw no figure, with the sheet's whole row."""

    seen: Reading | None
    row: Mapping[str, Any]


def key_of(image: str) -> str:
    """Return the part of a copy's path that identifies the image: its prompt's id and its digest."""
    return posixpath.splitext(image.replace("\\", "/").rpartition("/")[2])[0]


def is_written_in(sheet: Path) -> bool:
    """Say whether a person has written anything in a review sheet, be it a verdict, a note or a row of their own."""
    return sheet.exists() and any(
        not str(row.get("image")).startswith(f"{COPIES}/")
        or any(not is_unsaid(row[key]) for key in row if key in VERDICT or key not in COLUMNS)
        for _, row in read_table(sheet)
    )


def read_verdicts(sheet: Path) -> dict[str, Verdict]:
    """Read a sheet's verdicts, each under its image's key. Rows that were left empty are not reviewed."""
    verdicts: dict[str, Verdict] = {}
    for number, row in read_table(sheet):
        place, image = f"{sheet}, line {number}", row.get("image")
        if not (image and isinstance(image, str)):
            raise InfiniteWorldError(f"{place}: a review sheet has the columns {', '.join(COLUMNS)}")
        if all(is_unsaid(row.get(key)) for key in VERDICT):
            continue
        try:
            verdict = Verdict(seen_in(row), row)
        except TargetError as error:
            raise InfiniteWorldError(f"{place}: {error}") from None
        if verdicts.setdefault(key_of(image), verdict).seen != verdict.seen:
            raise InfiniteWorldError(f"{place}: {image} has two different verdicts")
    return verdicts


def verdicts_in(folder: Path) -> dict[str, Reading | None]:
    """Map the key of each image in a report that has a verdict to what was seen. Its own sheet has the last word."""
    sheets = (folder / name for name in (KEPT, SHEET) if (folder / name).exists())
    return {key: verdict.seen for sheet in sheets for key, verdict in read_verdicts(sheet).items()}


def withdraw(folder: Path, key: str) -> None:
    """Clear the verdict on one image in both of a report's sheets."""
    for sheet in (folder / KEPT, folder / SHEET):
        if sheet.exists() and key in read_verdicts(sheet):
            save(sheet, with_cells(sheet, "image", lambda image: key_of(image) == key, dict.fromkeys(VERDICT)))


def regraded(first: Grade, seen: Reading | None) -> Grade:
    """Grade what a person saw. Where that is no figure, the image scores 0 and counts as an exception."""
    if seen is not None:
        return grade(seen, first.target)
    return replace(first, reading=Reading(exception=first.reading.exception or "unresolved"), score=0.0)


def write_sheet(path: Path, rows: Collection[Mapping[str, Any]]) -> None:
    """Write rows as a review sheet. Columns that a person added follow ours."""
    with open_text(path) as file:
        file.write(csv_text(list(dict.fromkeys([*COLUMNS, *(key for row in rows for key in row)])), rows))


def seen_in(row: Mapping[str, Any]) -> Reading | None:
    """Return what a row's verdict says was seen, which is None for no figure."""
    figure = "_".join(str(row.get("figure") or "").lower().split())
    if figure == "none":
        return None
    if figure not in SEEN_FIGURES:
        raise TargetError(f"figure must be {', '.join(ALL_FIGURES)}, lines (not parallel) or none, not {figure!r}")
    is_mixed = str(row.get("color")).lower() == MIXED  # it can be seen, but no target can ask for it
    seen = target_of_fields(
        {"figure": figure, "count": row.get("count"), "color": None if is_mixed else row.get("color")}
    )
    if seen.count is None or not (seen.color or is_mixed):
        raise TargetError(f"a verdict of {figure} needs a count and a color too")
    return Reading(seen.figure, seen.count, seen.color or MIXED)
