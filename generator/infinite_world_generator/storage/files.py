"""A dataset's files are reached through fsspec, so that they may lie on a disk or at a URL such as `s3://bucket/data`."""

import contextlib
import hashlib
import os
import posixpath
from pathlib import Path

import fsspec
from fsspec.implementations.local import LocalFileSystem

from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.saving import save


class Files:
    """These are the files under one folder, by their names within it. A copy that is sent to a worker finds the same.

    Attributes:
        place: The folder as the user named it: a `Path` on a disk, and otherwise the URL.
    """

    _root: str

    def __init__(self, place: str | os.PathLike[str]) -> None:
        is_url = isinstance(place, str) and "://" in place
        try:
            self.system, self._root = fsspec.url_to_fs(place) if is_url else (LocalFileSystem(), os.path.abspath(place))
        except (ImportError, ValueError) as error:
            raise InfiniteWorldError(f"cannot use {place}: {error}") from None
        self.is_local = isinstance(self.system, LocalFileSystem)
        self.place = Path(self._root if is_url else place) if self.is_local else str(place).rstrip("/")

    def path(self, name: str) -> str:
        """Return a file's path in `system`."""
        return posixpath.join(self._root, name).rstrip("/")

    def has(self, name: str) -> bool:
        """Say whether there is a file of this name."""
        self.system.invalidate_cache()  # other processes write here too
        return bool(self.system.isfile(self.path(name)))

    def names_in(self, folder: str) -> list[str]:
        """Return the names of the files in a subfolder."""
        self.system.invalidate_cache()
        return [f"{folder}/{posixpath.basename(path)}" for path in self.system.find(self.path(folder), maxdepth=1)]

    def read(self, name: str) -> bytes | None:
        """Return a file's content, or None if there is no such file."""
        try:
            return bytes(self.system.cat_file(self.path(name)))
        except FileNotFoundError:
            return None

    def holds(self, name: str, sha256: str) -> bool:
        """Say whether a file is there, and has this hash."""
        return (content := self.read(name)) is not None and hashlib.sha256(content).hexdigest() == sha256

    def write(self, name: str, content: bytes) -> None:
        """Write a file in one step, which an object store does by itself."""
        if self.is_local:
            return save(Path(self.path(name)), content)
        self.system.makedirs(posixpath.dirname(self.path(name)), exist_ok=True)
        self.system.pipe_file(self.path(name), content)

    def move(self, name: str, new_name: str) -> None:
        """Move a file, in place of any that has the new name."""
        self.system.makedirs(posixpath.dirname(self.path(new_name)), exist_ok=True)
        (os.replace if self.is_local else self.system.mv)(self.path(name), self.path(new_name))

    def remove(self, name: str) -> None:
        """Delete a file, if it is there."""
        with contextlib.suppress(FileNotFoundError):
            self.system.rm_file(self.path(name))
