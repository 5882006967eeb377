"""Exceptions are saved for a person to judge (the paper's appendix A.1), and that person's verdicts are read.

A saved image's name holds a digest of its bytes, so a verdict cannot attach to another image.
The sheet leaves out the caption, which would lead the eye.
"""

import hashlib
import re
from pathlib import Path, PurePosixPath
from typing import Any

from infinite_world_evaluator.language.targets import is_unsaid, target_of_fields
from infinite_world_evaluator.language.vocabulary import FIGURES
from infinite_world_evaluator.reading.record import Reading
from infinite_world_evaluator.support.errors import InfiniteWorldError, TargetError

from ..analysis.evaluation import Scored
from ..sources.file_sources import SUFFIXES
from ..sources.tables import read_table

SHEET, FOLDER = "review.csv", "exceptions"
VERDICT = ("figure", "count", "color")
COLUMNS = ("image", "id", "exception", *VERDICT)
_SAVED = re.compile(r"[\w-]*-[0-9a-f]{12}\.\w+")


def save_exception(scored: Scored, out: Path) -> str:
    """Copy an image into the report's folder `out` for review, and return the copy's path within it."""
    content = scored.content.read_bytes() if isinstance(scored.content, Path) else scored.content
    assert isinstance(content, bytes)
    suffix = PurePosixPath(scored.file).suffix.lower()
    stem = re.sub(r"[^A-Za-z0-9_-]", "_", scored.id)[:80]
    name = f"{FOLDER}/{stem}-{hashlib.sha256(content).hexdigest()[:12]}{suffix if suffix in SUFFIXES else '.png'}"
    (out / FOLDER).mkdir(exist_ok=True)
    (out / name).write_bytes(content)
    return name


def remove_other_exceptions(out: Path, kept: set[str]) -> None:
    """Delete the copies that an earlier run saved in `out`, except those in `kept`."""
    for path in (out / FOLDER).glob("*"):
        if _SAVED.fullmatch(path.name) and f"{FOLDER}/{path.name}" not in kept:
            path.unlink()


def has_verdicts(sheet: Path) -> bool:
    """Say whether a person has written anything in a review sheet, be it a verdict or a note."""
    rows = read_table(sheet) if sheet.exists() else iter(())
    return any(not is_unsaid(row[key]) for _, row in rows for key in row if key not in COLUMNS[:3])


def read_verdicts(sheet: Path) -> dict[str, Reading | None]:
    """Read a sheet's verdicts by saved image. None confirms that there is no figure; empty rows are left out."""
    verdicts: dict[str, Reading | None] = {}
    for number, row in read_table(sheet):
        if not row.get("image"):
            raise InfiniteWorldError(f"{sheet}, line {number}: a review sheet has the columns {', '.join(COLUMNS)}")
        if not all(is_unsaid(row.get(key)) for key in VERDICT):
            try:
                verdict = _verdict(row)
            except TargetError as error:
                raise InfiniteWorldError(f"{sheet}, line {number}: {error}") from None
            if verdicts.setdefault(str(row["image"]), verdict) != verdict:
                raise InfiniteWorldError(f"{sheet}, line {number}: {row['image']} has two different verdicts")
    return verdicts


def _verdict(row: dict[str, Any]) -> Reading | None:
    figure = "_".join(str(row.get("figure") or "").lower().split())
    if figure == "none":
        return None
    if figure not in (*FIGURES, "lines"):
        raise TargetError(f"figure must be {', '.join(FIGURES)}, lines (not parallel) or none, not {figure!r}")
    seen = target_of_fields(row)
    if seen.count is None or seen.color is None:
        raise TargetError(f"a verdict of {figure} needs a count and a color too")
    return Reading(seen.figure, seen.count, seen.color)
