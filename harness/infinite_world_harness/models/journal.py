"""Each reply is put on disk as it arrives, so that a stopped run resumes and loses none."""

import io
import json
import os
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from PIL import Image

from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.replies import MOST_REPLY_CHARS
from infinite_world_evaluator.support.saving import save
from infinite_world_generator.drawing.rows import DATASET_VERSION
from infinite_world_generator.worlds.configs import world_of

from ..sources import saved_replies as stored
from ..sources.saved_replies import IMAGES, RECORD, REPLIES, Entry, Failure, Key, Record, SavedReplies
from .exchange import PassingError, Reply, Request

_CHARS_KEPT = 10_000  # of a text that is too large


class Journal:
    """A journal adds replies and failures to a folder, from any thread. A folder with no reply yet starts afresh."""

    def __init__(self, folder: Path, settings: Mapping[str, Any], also_writes: Iterable[str]) -> None:
        self.folder, self._lock = folder, threading.Lock()
        try:
            as_stored = json.loads(json.dumps(settings, allow_nan=False))
        except (TypeError, ValueError) as error:
            raise InfiniteWorldError(f"the sampling settings are recorded, so they must be JSON: {error}") from None
        self.record = Record(settings=as_stored, dataset_version=DATASET_VERSION)
        self.replies: dict[Key, Entry] = {}
        self.failed: dict[Key, str] = {}
        if not stored.is_run(folder):
            for name in (RECORD, REPLIES, IMAGES, *also_writes):
                if os.path.lexists(path := folder / name):
                    raise InfiniteWorldError(f"{path} is not from a run, so it is left alone; choose another --out")
        elif (saved := SavedReplies.of(folder)).replies:
            self._check_same(saved.record)
            self.record, self.replies, self.failed = saved.record, saved.replies, saved.failed
        if not self.replies:
            self.save_record()
        with open(folder / REPLIES, "a+b") as file:  # a killed run may have left half a line
            file.seek(0)
            if torn := stored.torn_end(content := file.read()):
                file.truncate(len(content) - len(torn))
            elif content and not content.endswith(b"\n"):
                file.write(b"\n")

    def keep(self, request: Request, seed: int, reply: Reply) -> None:
        """Store a reply. An image goes to a file of its own, in the format that it came in."""
        row = {"id": request.id, "sample": request.sample, "seed": seed, "status": reply.status}
        row |= {key: _within_limit(value) for key, value in reply.details.items()}
        if isinstance(text := reply.content, str):
            row["reply"] = _within_limit(text)
            if len(text) > MOST_REPLY_CHARS:
                row["status"] = stored.TOO_LARGE
        elif reply.status == stored.DONE:
            row["file"] = name = f"{IMAGES}/{request.id}/{request.sample}.{_suffix_of(text)}"
            save(self.folder / name, text)
        entry = Entry.model_validate(row)
        with self._lock, open(self.folder / REPLIES, "ab") as file:
            file.write(json.dumps(entry.model_dump(exclude_none=True)).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
            self.replies[request.key] = entry
            self.failed.pop(request.key, None)

    def holds(self, key: Key, reply: Reply) -> bool:
        """Say whether a reply is the one that is stored for its request."""
        entry = self.replies[key]
        if isinstance(reply.content, str):
            return bool(_within_limit(reply.content) == entry.reply)
        return reply.content == ((self.folder / entry.file).read_bytes() if entry.file else b"")

    def save_record(self) -> None:
        """Write `run.json`, with the failures so far."""
        with self._lock:
            self.record.format = stored.RUN_FORMAT
            self.record.failed = [Failure(id=it[0], sample=it[1], cause=why) for it, why in dict(self.failed).items()]
            save(self.folder / RECORD, json.dumps(self.record.model_dump(), indent=1) + "\n")

    def _check_same(self, saved: Record) -> None:
        was, now = _comparable(saved), _comparable(self.record)
        changes = [
            "another world" if key == "world" else f"{key} {was.get(key)!r}, not {now.get(key)!r}"
            for key in was | now
            if was.get(key) != now.get(key)
        ]
        if changes:
            raise InfiniteWorldError(
                f"{self.folder} holds a run with {'; '.join(changes)}; repeat its settings, or choose another --out"
            )


def _comparable(record: Record) -> dict[str, Any]:
    world = {"world": world_of(record.settings["world"])} if "world" in record.settings else {}
    return record.settings | world | {"dataset version": record.dataset_version}


def _within_limit(value: Any) -> Any:
    return value[:_CHARS_KEPT] if isinstance(value, str) and len(value) > MOST_REPLY_CHARS else value


def _suffix_of(content: bytes) -> str:
    """Decode all of an image to learn its format, since half a download would be scored as a wrong drawing."""
    try:
        with Image.open(io.BytesIO(content)) as image:
            if image.format != "EPS":  # which Pillow would run as a program
                image.load()
            return str(image.format).lower()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        if b"</svg" in content and b"<html" not in content:
            return "svg"
        raise PassingError("what the server sent is not a whole image") from None
