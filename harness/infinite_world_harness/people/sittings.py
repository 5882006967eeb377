"""A sitting is one person's turn at the paper's drawing test (its section 4.3).

All of a sitting is one zip, which is written whole after each step, so a crash cannot leave half of one. The zip is
what `infinite-world score` reads: a folder named for the participant, with the drawings and a `metadata.csv`. The
tasks that are left, and the settings, are JSON in the zip's comment, where they are not taken for a model's output.
"""

import functools
import hashlib
import io
import json
import os
import random
import threading
import zipfile
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from infinite_world_evaluator.reading.methods import read
from infinite_world_evaluator.scoring.metric import Result, score
from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.saving import replacing

from ..sources.tables import CsvWriter, parse_table
from .strokes import Strokes, render_strokes, tool_of

SITTING_FORMAT = 1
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
_writing = threading.Lock()  # a participant may have two windows open
_read = functools.lru_cache(maxsize=2048)(read)  # the scores so far are asked for after every drawing


class Drawing(NamedTuple):
    """A drawing that was confirmed has its task's id, its PNG, and its row of `metadata.csv`."""

    task: str
    png: bytes
    row: dict[str, Any]


@dataclass
class _State:
    """This is the JSON in the zip's comment. `owner` is a digest of the secret, which is never stored."""

    owner: str
    feedback: bool
    queue: list[str] = field(default_factory=list)
    format: int = SITTING_FORMAT


class Sitting:
    """A sitting is one person's drawing test: regular and irregular polygons with 3 to 30 sides.

    Args:
        folder: The folder that holds a zip for each participant.
        secret: A random text of at least 16 characters. The same secret opens the same sitting again.
        shuffled: Whether the tasks come in a random order, and not by their number of sides.
        feedback: Whether `result` gives the scores before the test is over. A sitting keeps its first settings.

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
        owner = hashlib.sha256(secret.encode()).hexdigest()
        self.participant = f"p{owner[:10]}"
        self.path = Path(folder) / f"{self.participant}.zip"
        self.drawings: list[Drawing] = []
        self._state = _State(owner, feedback, list(TASKS))
        if shuffled:
            random.Random(owner).shuffle(self._state.queue)
        with _writing:
            self._load() if self.path.exists() else self._save()

    @property
    def task(self) -> str | None:
        """This is the id of the task to draw next, or None once the test is over. `TASKS` gives its caption."""
        return next(iter(self._state.queue), None)

    @property
    def withholds_feedback(self) -> bool:
        """Feedback is withheld if the sitting was started without it, until the test is over."""
        return not self._state.feedback and self.task is not None

    def confirm(self, task: str, strokes: Strokes, shown_at: datetime, confirmed_at: datetime) -> bool:
        """Store a task's drawing, and say whether it counts. The first drawing is final, so a repeat changes nothing.

        A stroke is a tool, `freehand` or `corners`, and points whose x and y run from 0 to 1. The times are those
        at which the participant was shown the task and confirmed it, each with its time zone.
        """
        if task not in TASKS:
            raise InfiniteWorldError(f"{task!r} is not a task of the drawing test")
        png = render_strokes(strokes)
        with _writing:
            self._load()
            if task not in self._state.queue:
                return any((each.task, each.png) == (task, png) for each in self.drawings)
            who = (f"{task}.png", task, TASKS[task], self.participant, len(self.drawings) + 1)
            how = (tool_of(strokes), "each" if self._state.feedback else "end")
            seconds = round((confirmed_at - shown_at).total_seconds(), 1)
            when = (_stamp(shown_at), _stamp(confirmed_at), seconds, _stamp(datetime.now(UTC)))
            self.drawings.append(Drawing(task, png, dict(zip(COLUMNS, (*who, *how, *when), strict=True))))
            self._state.queue.remove(task)
            self._save()
        return True

    def skip(self, task: str) -> None:
        """Move a task that is not done to the end of the test."""
        with _writing:
            self._load()
            self._state.queue.sort(key=lambda each: each == task)
            self._save()

    def end(self) -> None:
        """End the test early, for good. The tasks that are left are not scored."""
        with _writing:
            self._load()
            self._state.queue.clear()
            self._save()

    def result(self) -> Result | None:
        """Score the drawings, in their order. It gives None if there are none, or while feedback is withheld."""
        if self.withholds_feedback or not self.drawings:
            return None
        return score([_read(each.png) for each in self.drawings], [TASKS[each.task] for each in self.drawings])

    def _load(self) -> None:
        """Read the zip. One that is not as we wrote it raises an error, so that it is never written over."""
        try:
            with zipfile.ZipFile(self.path) as archive:
                state = json.loads(archive.comment)
                if (state["format"], state["owner"]) != (SITTING_FORMAT, self._state.owner):
                    raise ValueError(f"it is not this participant's, in format {SITTING_FORMAT}")
                rows = parse_table(archive.read(f"{self.participant}/metadata.csv"), "metadata.csv")
                self.drawings = [
                    Drawing(row["id"], archive.read(f"{self.participant}/{row['file_name']}"), row) for _, row in rows
                ]
                self._state = _State(**state)
        except (zipfile.BadZipFile, KeyError, TypeError, ValueError) as error:
            raise InfiniteWorldError(f"{self.path.name} cannot be continued, and is left as it is: {error}") from None

    def _save(self) -> None:
        table = CsvWriter(text := io.StringIO(), COLUMNS)
        with replacing(self.path) as draft, zipfile.ZipFile(draft, "w") as archive:
            for each in self.drawings:
                archive.writestr(f"{self.participant}/{each.row['file_name']}", each.png)
                table.write(each.row)
            archive.writestr(f"{self.participant}/metadata.csv", text.getvalue())
            archive.comment = json.dumps(asdict(self._state)).encode()


def _stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")
