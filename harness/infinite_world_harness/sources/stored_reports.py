"""This module names the files of a report's folder, and opens a report that was written earlier."""

import json
from pathlib import Path
from typing import Any

from infinite_world_evaluator.support.errors import InfiniteWorldError

REPORT_FORMAT = 1
SUMMARY, SCORES, PAGE = "summary.json", "scores.csv", "report.html"


def report_folder(path: Path) -> Path:
    """Return a report's folder, given either that folder or a file in it."""
    return path.parent if path.is_file() else path


def read_summary(report: Path) -> dict[str, Any]:
    """Read a report's `summary.json`, and refuse one that is not ours or has an unknown format."""
    path = report_folder(report) / SUMMARY
    try:
        summary: dict[str, Any] = json.loads(path.read_bytes())
        version = summary["format"]
    except FileNotFoundError:
        raise InfiniteWorldError(f"{report} is not a report of `infinite-world score`: it has no {SUMMARY}") from None
    except (ValueError, LookupError, TypeError):
        raise InfiniteWorldError(f"{path} is not a summary that `infinite-world score` wrote") from None
    if version != REPORT_FORMAT:
        raise InfiniteWorldError(f"{path} has format {version!r}, and this release reads {REPORT_FORMAT}; upgrade it")
    return summary
