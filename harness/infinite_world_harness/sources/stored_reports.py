"""This module names the files of a report's folder, tells them from a user's files, and opens an earlier report.

A file is recognised by what it holds, so reports of every release are ours, and need no list of their files.
"""

import json
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from infinite_world_evaluator.support.errors import InfiniteWorldError

from .tables import MOST_TABLE_BYTES, columns_of

REPORT_FORMAT = ACCURACY_FORMAT = 1
SUMMARY, SCORES, PAGE = "summary.json", "scores.csv", "report.html"
SHEET, KEPT, COPIES = "review.csv", "kept_verdicts.csv", "exceptions"
ACCURACY, GRADED = "accuracy.json", "graded_answers.csv"

_FIRST_SCORE_COLUMNS = (
    *("id", "file", "status", "score", "reason", "caption", "figure", "count", "color"),
    *("read_figure", "read_count", "read_color", "exception", "reviewed_score"),
)
SCORE_COLUMNS = (*_FIRST_SCORE_COLUMNS, "ignored", "doubt", "copy")
GRADED_COLUMNS = ("id", "kind", "truth", "answer", "parsed", "right")
_TITLE = re.compile("<title>ZSI [0-9.]+ · Infinite World</title>".encode())
_HEAD_BYTES = 1024  # of the page; its title lies within them


def report_folder(path: Path) -> Path:
    """Return a report's folder, given either that folder or a file in it."""
    return path.parent if path.is_file() else path


def read_summary(report: Path) -> dict[str, Any]:
    """Read a report's `summary.json`, and refuse one that is not ours or has an unknown format."""
    path = report_folder(report) / SUMMARY
    if not path.exists():
        raise InfiniteWorldError(f"{report} is not a report of `infinite-world score`: it has no {SUMMARY}")
    summary = _summary_in(path, "zsi", REPORT_FORMAT)
    if not summary:
        raise InfiniteWorldError(f"{path} is not a summary that `infinite-world score` wrote")
    return summary


def read_any_summary(report: Path) -> dict[str, Any]:
    """Read the summary of a report of drawings or of answers. If a folder has both, `report` may name either file."""
    answers = report_folder(report) / ACCURACY
    if report.name in (ACCURACY, GRADED) or (answers.exists() and not answers.with_name(SUMMARY).exists()):
        if summary := _summary_in(answers, "accuracy", ACCURACY_FORMAT):
            return summary
        raise InfiniteWorldError(f"{answers} is not a summary that `infinite-world score` wrote")
    return read_summary(report)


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
    return path.is_file() and path.stat().st_size <= MOST_TABLE_BYTES and bool(_RECOGNISERS[path.name](path))


def _summary_in(path: Path, key: str, known_format: int) -> dict[str, Any]:
    """Return the summary that a file holds, or an empty one if it holds something else."""
    try:
        summary = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        return {}
    if not isinstance(summary, dict) or not {"format", "version", "prompts_digest", key} <= summary.keys():
        return {}
    if summary["format"] != known_format:
        raise InfiniteWorldError(
            f"{path} has format {summary['format']!r}, and this release reads {known_format}; upgrade it"
        )
    return summary


def _is_page(path: Path) -> bool:
    with open(path, "rb") as file:
        return bool(_TITLE.search(file.read(_HEAD_BYTES)))


def _is_sheet(path: Path) -> bool:
    """Say whether a file is a review sheet. People add columns to one, and delete those that they do not need."""
    return {"image", "figure"} <= set(columns_of(path))


_RECOGNISERS: dict[str, Callable[[Path], object]] = {
    SUMMARY: lambda path: _summary_in(path, "zsi", REPORT_FORMAT),
    SCORES: lambda path: columns_of(path) in (_FIRST_SCORE_COLUMNS, SCORE_COLUMNS),
    PAGE: _is_page,
    SHEET: _is_sheet,
    KEPT: _is_sheet,
    ACCURACY: lambda path: _summary_in(path, "accuracy", ACCURACY_FORMAT),
    GRADED: lambda path: columns_of(path) == GRADED_COLUMNS,
}
