"""A review sheet lists saved images, and a person writes in it what each one shows.

The sheet leaves out the caption and the evaluator's reading, which would lead the eye.
"""

import posixpath
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from infinite_world_evaluator.language.targets import is_unsaid, target_of_fields
from infinite_world_evaluator.language.vocabulary import ALL_FIGURES
from infinite_world_evaluator.reading.record import MIXED, Reading
from infinite_world_evaluator.support.errors import InfiniteWorldError, TargetError

from ..sources.stored_reports import COPIES
from ..sources.tables import CsvWriter, open_text, read_table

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
        if not row.get("image"):
            raise InfiniteWorldError(f"{sheet}, line {number}: a review sheet has the columns {', '.join(COLUMNS)}")
        if not all(is_unsaid(row.get(key)) for key in VERDICT):
            try:
                verdict = Verdict(seen_in(row), row)
            except TargetError as error:
                raise InfiniteWorldError(f"{sheet}, line {number}: {error}") from None
            if verdicts.setdefault(key_of(str(row["image"])), verdict).seen != verdict.seen:
                raise InfiniteWorldError(f"{sheet}, line {number}: {row['image']} has two different verdicts")
    return verdicts


def write_sheet(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    """Write rows as a review sheet. Columns that a person added follow ours."""
    rows = list(rows)
    with open_text(path) as file:
        table = CsvWriter(file, list(dict.fromkeys([*COLUMNS, *(key for row in rows for key in row)])))
        for row in rows:
            table.write(row)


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
