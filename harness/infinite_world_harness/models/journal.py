"""Each reply is put on disk as it arrives, so that a stopped run resumes and pays for none twice."""

import contextlib
import io
import json
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import filelock
from PIL import Image, UnidentifiedImageError

from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.saving import save
from infinite_world_generator.drawing.rows import DATASET_VERSION
from infinite_world_generator.worlds.configs import world_of

from ..sources.run_folders import IMAGES, PROMPTS, RECORD, REPLIES, RUN_FORMAT, SavedRun, is_run, is_torn
from ..sources.stored_reports import ACCURACY, PAGE, SCORES, SUMMARY
from ..sources.tables import read_table
from .exchange import Reply, Request, RequestError


class Journal:
    """A journal adds replies and failures to a run's folder, from any thread. Nothing is written before `start`."""

    def __init__(self, folder: Path, settings: Mapping[str, Any], prompts: Sequence[Mapping[str, Any]]) -> None:
        self._folder, self._prompts, self._lock = folder, prompts, threading.Lock()
        self._record = {"format": RUN_FORMAT, "settings": settings, "dataset_version": DATASET_VERSION}
        saved = SavedRun.of(folder) if is_run(folder) else None
        self.answered = set(saved.replies) if saved else set()
        self.failed = dict(saved.failed) if saved and saved.replies else {}
        self._versions = saved.record["versions"] if saved and saved.replies else {}
        if saved is None:
            self._check_free()
        elif saved.replies:
            self._check_same(saved)

    def start(self, versions: Mapping[str, str | None]) -> None:
        """Write the settings and the prompts, and drop the half line that a killed run may have left."""
        self._versions = self._versions or versions
        self.finish()
        save(self._folder / PROMPTS, "".join(json.dumps(row) + "\n" for row in self._prompts))
        with open(self._folder / REPLIES, "a+b") as file:
            file.seek(0)
            if last := file.read().rpartition(b"\n")[2]:
                file.truncate(file.tell() - len(last)) if is_torn(last) else file.write(b"\n")

    def keep(self, request: Request, reply: Reply) -> None:
        """Store a reply. An image goes to a file of its own, in the format that it came in."""
        row = {"id": request.id, "sample": request.sample, "seed": request.seed, "status": reply.status}
        if isinstance(reply.content, str):
            row["reply"] = reply.content
        elif reply.content:
            row["file"] = name = f"{IMAGES}/{request.id}/{request.sample}.{_suffix_of(reply.content)}"
            save(self._folder / name, reply.content)
        row |= {key: value for key, value in reply.details.items() if value is not None}
        with self._lock, open(self._folder / REPLIES, "ab") as file:
            file.write(json.dumps(row).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
            self.answered.add((request.id, request.sample))
            self.failed.pop((request.id, request.sample), None)

    def note_failure(self, request: Request, cause: str) -> None:
        """Remember why a request got no reply."""
        with self._lock:
            self.failed[request.id, request.sample] = cause

    def finish(self) -> None:
        """Write `run.json`, with the failures so far."""
        failed = [{"id": name, "sample": number, "cause": cause} for (name, number), cause in self.failed.items()]
        record = self._record | {"versions": self._versions, "failed": failed}
        save(self._folder / RECORD, json.dumps(record, indent=1) + "\n")

    def _check_free(self) -> None:
        for name in (RECORD, PROMPTS, REPLIES, IMAGES, SUMMARY, SCORES, PAGE, ACCURACY):
            if os.path.lexists(path := self._folder / name):
                raise InfiniteWorldError(f"{path} is not from a run, so it is left alone; choose another --out")

    def _check_same(self, saved: SavedRun) -> None:
        was, now = (_comparable(record) for record in (saved.record, self._record))
        changes = [
            "another world" if key == "world" else f"{key} {was.get(key)!r}, not {value!r}"
            for key, value in now.items()
            if was.get(key) != value
        ]
        if changes:
            raise InfiniteWorldError(
                f"{self._folder} holds a run with {'; '.join(changes)}; repeat its settings, or choose another --out"
            )
        if [row for _, row in read_table(self._folder / PROMPTS)] != self._prompts:
            raise InfiniteWorldError(f"{self._folder / PROMPTS} has been changed; choose another --out")


@contextlib.contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Keep other runs out of a folder, since they would pay for the same replies."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise InfiniteWorldError(f"cannot write in {folder}: it is not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(folder / ".run.lock", timeout=0).acquire()
    except filelock.Timeout:
        raise InfiniteWorldError(f"another run is writing to {folder}; wait, or choose another --out") from None
    with held:
        yield


def _comparable(record: Mapping[str, Any]) -> dict[str, Any]:
    settings = record["settings"]
    return {**settings, "world": world_of(settings["world"]), "dataset version": record["dataset_version"]}


def _suffix_of(content: bytes) -> str:
    try:
        return str(Image.open(io.BytesIO(content)).format).lower()
    except (UnidentifiedImageError, Image.DecompressionBombError):
        if b"<svg" in content and b"<html" not in content:
            return "svg"
        raise RequestError("what the server sent as an image is none") from None
