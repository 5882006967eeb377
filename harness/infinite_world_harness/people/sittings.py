"""A sitting is one person's turn at the paper's drawing test (its section 4.3).

All of a sitting is one zip, which is written whole after each step, so a crash cannot leave half of one. The zip is
what `infinite-world score` reads: a folder named for the participant, with the drawings and a `metadata.csv`. The
tasks that are left, and the settings, are JSON in the zip's comment, where they are not taken for a model's output.
"""

import functools
import hashlib
import os
import random
import threading
import zipfile
import zlib
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from infinite_world_evaluator.reading.methods import read
from infinite_world_evaluator.scoring.metric import Result, score
from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.saving import replacing

from ..sources.tables import csv_text, parse_table
from .strokes import Strokes, render_strokes, tool_of

LEAST_SECRET = 16  # characters
TASKS = {
    f"{kind}-{count}": f"{article} {kind} polygon with {count} sides"
    for count in range(3, 31)
    for article, kind in (("a", "regular"), ("an", "irregular"))
}
COLUMNS = (
    *("file_name", "id", "caption", "participant", "order", "tool", "feedback"),
    *("shown_at", "confirmed_at", "seconds", "saved_at"),
)
_write_lock = threading.Lock()  # a participant may have two windows open
_cached_read = functools.lru_cache(maxsize=2048)(read)  # the scores so far are asked for after every drawing
TaskId = Literal[*TASKS]  # type: ignore[valid-type]


class ConfirmedDrawing(NamedTuple):
    """A drawing that was confirmed has its task's id, its PNG, and its row of `metadata.csv`."""

    task: str
    png: bytes
    row: dict[str, Any]


class _Progress(BaseModel, extra="forbid"):
    """This is the JSON in the zip's comment. `owner` is a digest of the secret, which is never stored."""

    owner: str
    feedback: bool
    queue: list[TaskId]
    format: Literal[1]


class _MetadataRow(BaseModel):
    """These are the columns of `metadata.csv` that a sitting needs in order to go on."""

    id: TaskId
    file_name: str


class Sitting:
    """A sitting is one person's drawing test: regular and irregular polygons with 3 to 30 sides.

    Args:
        folder: The folder that holds a zip for each participant.
        secret: A random text of at least 16 characters. The same secret opens the same sitting again.
        shuffled: Whether the tasks come in a random order, and not by their number of sides.
        feedback: Whether `result` gives the scores before the test is over. A sitting keeps its first order,
            and one that was begun without feedback stays so.

    Attributes:
        participant: The participant's id. It comes from the secret, and does not give it away.
        path: The participant's zip.
        drawings: The drawings that were confirmed, in that order.
    """

    TASKS = TASKS

    def __init__(
        self, folder: str | os.PathLike[str], secret: str, *, shuffled: bool = False, feedback: bool = True
    ) -> None:
        if len(secret) < LEAST_SECRET:
            raise InfiniteWorldError(f"a participant's secret needs at least {LEAST_SECRET} characters")
        self.path = zip_of(Path(folder), secret)
        self.participant = self.path.stem
        self.drawings: list[ConfirmedDrawing] = []
        self._progress = _Progress(owner=_digest(secret), feedback=feedback, queue=list(TASKS), format=1)
        self._allows_feedback = feedback
        if shuffled:
            random.Random(self._progress.owner).shuffle(self._progress.queue)
        with _write_lock:
            if self.path.exists():
                self._load()
            else:
                self._save()

    @property
    def task(self) -> str | None:
        """This is the id of the task to draw next, or None once the test is over. `TASKS` gives its caption."""
        return next(iter(self._progress.queue), None)

    @property
    def withholds_feedback(self) -> bool:
        """A sitting that was begun or opened without feedback withholds it until the test is over."""
        return not (self._progress.feedback and self._allows_feedback) and self.task is not None

    def confirm(self, task: str, strokes: Strokes, shown_at: datetime, confirmed_at: datetime) -> bool:
        """Store a task's drawing, and say whether it counts. The first drawing is final, so a repeat changes nothing.

        A stroke is a tool, `freehand` or `corners`, and points whose x and y run from 0 to 1. The times are those
        at which the participant was shown the task and confirmed it, each with its time zone.
        """
        if task not in TASKS:
            raise InfiniteWorldError(f"{task!r} is not a task of the drawing test")
        png = render_strokes(strokes)
        with _write_lock:
            self._load()
            if task not in self._progress.queue:
                return any((each.task, each.png) == (task, png) for each in self.drawings)
            row = {
                "file_name": f"{task}.png",
                "id": task,
                "caption": TASKS[task],
                "participant": self.participant,
                "order": len(self.drawings) + 1,
                "tool": tool_of(strokes),
                "feedback": "end" if self.withholds_feedback else "each",
                "shown_at": _utc_text(shown_at),
                "confirmed_at": _utc_text(confirmed_at),
                "seconds": round((confirmed_at - shown_at).total_seconds(), 1),
                "saved_at": _utc_text(datetime.now(UTC)),
            }
            self.drawings.append(ConfirmedDrawing(task, png, row))
            self._progress.queue.remove(task)
            self._save()
        return True

    def skip(self, task: str) -> None:
        """Move a task that is not done to the end of the test."""
        with _write_lock:
            self._load()
            self._progress.queue.sort(key=lambda each: each == task)
            self._save()

    def end(self) -> None:
        """End the test early, for good. The tasks that are left are not scored."""
        with _write_lock:
            self._load()
            self._progress.queue.clear()
            self._save()

    def result(self) -> Result | None:
        """Score the drawings, in their order. It gives None if there are none, or while feedback is withheld."""
        if self.withholds_feedback or not self.drawings:
            return None
        readings = [_cached_read(each.png) for each in self.drawings]
        return score(readings, [TASKS[each.task] for each in self.drawings])

    def _load(self) -> None:
        """Read the zip. One that is not as we wrote it raises an error, so that it is never written over."""
        refusal = f"{self.path.name} cannot be continued, and is left as it is"
        try:
            with zipfile.ZipFile(self.path) as archive:
                progress, drawings = _Progress.model_validate_json(archive.comment), []
                for _, row in parse_table(archive.read(f"{self.participant}/metadata.csv"), "metadata.csv"):
                    known = _MetadataRow.model_validate(row)
                    png = archive.read(f"{self.participant}/{known.file_name}")
                    drawings.append(ConfirmedDrawing(known.id, png, row))
        except ValidationError:
            raise InfiniteWorldError(f"{refusal}: its comment or its metadata.csv is not in format 1") from None
        except (zipfile.BadZipFile, zlib.error, KeyError, InfiniteWorldError):
            raise InfiniteWorldError(f"{refusal}: it is damaged, or lacks a file") from None
        if progress.owner != self._progress.owner:
            raise InfiniteWorldError(f"{refusal}: it is another participant's")
        self._progress, self.drawings = progress, drawings

    def _save(self) -> None:
        table = csv_text(COLUMNS, (each.row for each in self.drawings))
        with replacing(self.path) as draft, zipfile.ZipFile(draft, "w") as archive:
            for each in self.drawings:
                archive.writestr(f"{self.participant}/{each.row['file_name']}", each.png)
            archive.writestr(f"{self.participant}/metadata.csv", table)
            archive.comment = self._progress.model_dump_json().encode()


def zip_of(folder: Path, secret: str) -> Path:
    """Return the path of the zip that a secret opens. Its stem is the participant's id."""
    return folder / f"p{_digest(secret)[:10]}.zip"


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _utc_text(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")
