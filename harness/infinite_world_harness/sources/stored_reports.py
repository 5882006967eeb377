"""This module names the files of a report's folder, tells them from a user's files, and validates its summary.

A file is recognised by what it holds, so reports of every release are ours, and need no list of their files.
A summary of an earlier release is brought up to date here, as it is loaded.
"""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from infinite_world_evaluator.support.errors import InfiniteWorldError

from .tables import MOST_TABLE_BYTES, columns_of

REPORT_FORMAT = 1  # of summary.json and of accuracy.json
SUMMARY, SCORES, PAGE = "summary.json", "scores.csv", "report.html"
SHEET, KEPT, COPIES = "review.csv", "kept_verdicts.csv", "exceptions"
ACCURACY, GRADED = "accuracy.json", "graded_answers.csv"
IMAGE_FILES, ANSWER_FILES = (SUMMARY, PAGE, SCORES, SHEET, KEPT, COPIES), (ACCURACY, GRADED)  # of each kind of report

SCORE_COLUMNS = (
    *("id", "file", "status", "score", "reason", "caption", "figure", "count", "color"),
    *("read_figure", "read_count", "read_color", "exception", "reviewed_score"),
    *("ignored", "doubt", "copy", "participant"),
)
GRADED_COLUMNS = ("id", "kind", "truth", "answer", "parsed", "right")
_LEAST_SCORE_COLUMNS = SCORE_COLUMNS.index("ignored")  # each release has added its columns at the end
_TITLE = re.compile("<title>ZSI [0-9.]+ · Infinite World</title>".encode())
_HEAD_BYTES = 1024  # of the page; its title lies within them


class _Entry(BaseModel):
    """Each entry declares the keys that we read back. Any others are passed on as they are."""

    model_config = ConfigDict(extra="allow", allow_inf_nan=False)


class _Run(_Entry):
    model: str
    task: str
    template: str
    sampling: dict[str, Any]
    world: dict[str, Any]
    seed: int
    prompt_seed: int
    replies: int
    complete: bool
    cut_off: int
    refused: int
    reasoning_only: int = 0


class _Part(_Entry):
    name: str | int
    n: int
    zsi: float
    exact: float


class _Class(_Entry):
    figure: str
    count: int | None
    colors: list[str | None]
    split: str | None


class _References(_Entry):
    copier: float | None
    by_split: dict[str, "_References"] | None = None


class _Stored(_Entry):
    format: int
    version: str
    prompts_digest: str
    n: int
    missing: list[str]
    faults: dict[str, int] = {}
    run: _Run | None = None
    trained: bool | None = None

    @model_validator(mode="after")
    def _migrate_trained(self) -> Self:
        """Earlier releases never asked whether the model of a run was trained on its world."""
        self.trained = self.run is None if self.trained is None else self.trained
        return self


class _Reviewed(_Entry):
    verdicts: int


class _Summary(_Stored):
    zsi: float
    exact: float
    prompts: int
    world: str | None
    by: dict[str, list[_Part]]
    references: _References
    classes: list[_Class] = []
    reviewed: _Reviewed | None = None
    kept_verdicts: dict[str, int] | None = None

    @model_validator(mode="after")
    def _migrate_verdicts(self) -> Self:
        """The first release stored a reviewed score, but did not keep the verdicts behind it."""
        if self.kept_verdicts is None:
            self.kept_verdicts = {"not_kept": self.reviewed.verdicts if self.reviewed else 0}
        return self


class _Accuracy(_Stored):
    accuracy: float


_MODELS: dict[str, type[_Stored]] = {SUMMARY: _Summary, ACCURACY: _Accuracy}


def report_folder(path: Path) -> Path:
    """Return a report's folder, given either that folder or a file in it."""
    return path.parent if path.is_file() else path


def read_summary(report: Path, name: str = SUMMARY) -> dict[str, Any]:
    """Read a report's `summary.json` or `accuracy.json`, and refuse one that is not ours or has an unknown format."""
    path = report_folder(report) / name
    if not path.exists():
        raise InfiniteWorldError(f"{report} is not a report of `infinite-world score`: it has no {name}")
    try:
        stored = json.loads(path.read_bytes())
        if "prompts_digest" not in stored or stored["format"] == REPORT_FORMAT:
            return _MODELS[name].model_validate(stored).model_dump()
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        place = ".".join(map(str, error.errors()[0]["loc"])) if isinstance(error, ValidationError) else ""
        fault = f": its `{place}` is missing or wrong" if place else ""
        raise InfiniteWorldError(
            f"{path} is not a summary that `infinite-world score` wrote{fault}; move it, and score again"
        ) from None
    raise InfiniteWorldError(
        f"{path} has format {stored['format']!r}, and this release reads {REPORT_FORMAT}; upgrade it"
    )


def check_replaceable(folder: Path, names: Iterable[str]) -> None:
    """Raise an error that names the first of these files in `folder` that we did not write."""
    for name in names:
        path = folder / name
        if os.path.lexists(path) and not _is_ours(path):
            raise InfiniteWorldError(
                f"{path} is not as `infinite-world score` writes it, so it is left alone; "
                "move it, or choose another --out"
            )


def _is_ours(path: Path) -> bool:
    if path.name == COPIES:  # it may hold a user's files too, which stay
        return path.is_dir()
    if not path.is_file() or path.stat().st_size > MOST_TABLE_BYTES:
        return False
    if path.name in _MODELS:
        return bool(read_summary(path, path.name))
    if path.name == PAGE:
        with open(path, "rb") as file:
            return bool(_TITLE.search(file.read(_HEAD_BYTES)))
    columns = columns_of(path)
    if path.name in (SHEET, KEPT):  # people add columns to a sheet, and delete those that they do not need
        return {"image", "figure"} <= set(columns)
    return columns == (
        GRADED_COLUMNS if path.name == GRADED else SCORE_COLUMNS[: max(len(columns), _LEAST_SCORE_COLUMNS)]
    )
