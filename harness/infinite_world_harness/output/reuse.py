"""A run's report is not made again while everything that went into it, and the report itself, is unchanged.

A hidden file beside the report holds one digest of all that: the replies and their settings, the verdicts, the report's
files, our code, and the installed libraries. Any difference, or a missing digest, means that the replies are graded.
"""

import contextlib
import hashlib
import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import infinite_world_evaluator
import infinite_world_generator
from infinite_world_evaluator.support.saving import save

from ..sources.review_sheets import is_written_in
from ..sources.stored_reports import ANSWER_FILES, COPIES, IMAGE_FILES, SHEET

DIGEST = ".report.sha256"


def _installation() -> list[object]:
    """Describe our source files, and name each installed library with its version."""
    packages = [Path(*it.__path__) for it in (infinite_world_evaluator, infinite_world_generator)]
    files = [it for root in (*packages, Path(__file__).parents[1]) for it in root.rglob("*.*")]
    sources = [(it.name, it.stat().st_size, it.stat().st_mtime_ns) for it in files if "__pycache__" not in it.parts]
    return [sorted(sources), sorted({it.name for folder in sys.path for it in Path(folder).glob("*.dist-info")})]


_INSTALLATION = _installation()  # on import, since the files may change while this code runs


def reuse_or_write(
    out: Path, name: str, settings: object, files: Iterable[Path], write: Callable[[], dict[str, Any]]
) -> dict[str, Any]:
    """Return the summary called `name` in `out` if it follows from these settings and files, and else call `write`."""
    inputs = _digest([_INSTALLATION, name, settings], files)

    def digest() -> str:
        own = [out / it for it in IMAGE_FILES + ANSWER_FILES]
        return _digest(inputs, [*own, *sorted((out / COPIES).glob("*"))])

    with contextlib.suppress(OSError):
        if (out / DIGEST).read_bytes() == digest().encode():
            return dict(json.loads((out / name).read_bytes()))
    summary = write()
    if not is_written_in(out / SHEET):  # a person may have begun a review meanwhile, which the report lacks
        save(out / DIGEST, digest())
    return summary


def _digest(settings: object, files: Iterable[Path]) -> str:
    digests = [hashlib.sha256(it.read_bytes()).hexdigest() if it.is_file() else None for it in files]
    return hashlib.sha256(json.dumps([settings, digests]).encode()).hexdigest()
