"""Several files of a folder are replaced together, so that a reader sees all the old ones or all the new ones.

A rename replaces only one file in a step, and the folder cannot be swapped, since it may hold a user's files too.
So the new files gather in a hidden stage, beside copies of the old ones, and a link named `shown` points to the old.
Each file of the folder is turned into a link through `shown`, which changes nothing for a reader. One rename then
points `shown` to the new files, and the links are turned back into files. If the process is killed on the way, the
links still show one whole set, and the next run turns them into files.
"""

import contextlib
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path

import filelock

from .errors import InfiniteWorldError


class Stage:
    """A stage is a hidden folder within `folder`. The files that are to be shown are written under `new`."""

    def __init__(self, path: Path) -> None:
        self.folder, self.path = path.parent, path
        self.new, self._old, self._shown = path / "new", path / "old", path / "shown"
        self.lock = filelock.FileLock(path / "lock", timeout=0)

    def commit(self, removed: Iterable[str] = ()) -> None:
        """Put the new files in the folder and delete those named in `removed`, all in one step."""
        written = _files_under(self.new)
        for name in written:
            with open(self.new / name, "ab") as file:
                os.fsync(file.fileno())
            (self.folder / name).parent.mkdir(exist_ok=True)
        names = [*written, *removed]
        try:
            self._shown.symlink_to(self._old.name, target_is_directory=True)
        except OSError:
            self._commit_without_links(names, written)
            return
        for name in names:
            if (self.folder / name).exists():
                (self._old / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(self.folder / name, self._old / name)
                self._link(self.folder / name, self._shown / name)
            elif name in written:
                self._link(self.folder / name, self._shown / name)
        self._link(self._shown, self.new)

    def clear(self) -> None:
        """Turn the links that lead into the stage back into the files that they show, and delete the stage."""
        try:
            for name in _files_under(self._old) | _files_under(self.new):
                place = self.folder / name
                if place.is_symlink() and self.path.name in place.readlink().parts:
                    if place.exists():
                        os.replace(self._shown / name, place)
                    else:
                        place.unlink()
        finally:
            self.lock.release()
        shutil.rmtree(self.path, ignore_errors=True)

    def _link(self, place: Path, target: Path) -> None:
        draft = self.path / "link"
        within = target.relative_to(self.folder)
        draft.symlink_to(os.path.relpath(self.folder.resolve() / within, place.parent.resolve()), target.is_dir())
        os.replace(draft, place)

    def _commit_without_links(self, names: list[str], written: set[str]) -> None:
        """Rename the files one by one, which is the best that Windows and mounted buckets allow."""
        for name in names:
            if name in written:
                os.replace(self.new / name, self.folder / name)
            else:
                (self.folder / name).unlink(missing_ok=True)


@contextlib.contextmanager
def staging(folder: Path, subject: str) -> Iterator[Stage]:
    """Yield an empty stage in `folder`. Nothing in the folder changes unless the block calls its `commit`.

    The stages that killed runs left for the same `subject` are cleared first. One that is in use raises an error.
    """
    if os.path.lexists(folder) and not folder.is_dir():
        raise InfiniteWorldError(f"cannot write in {folder}: it is not a folder")
    stage = Stage(folder / f".{subject}.{uuid.uuid4().hex[:8]}.stage")
    stage.new.mkdir(parents=True)
    try:
        stage.lock.acquire()
        for other in map(Stage, set(folder.glob(f".{subject}.????????.stage")) - {stage.path}):
            try:
                other.lock.acquire()
            except filelock.Timeout:
                raise InfiniteWorldError(f"another run is writing to {folder}; wait, or choose another --out") from None
            other.clear()
        yield stage
    finally:
        stage.clear()


def _files_under(root: Path) -> set[str]:
    return {path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()}
