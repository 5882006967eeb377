"""A session asks one model batch after batch, over one connection, and keeps every reply in one folder.

Stored replies are used again only if they are this model's. A back end says what tells its model from another of the
same name, such as a digest of the weights. Where there is nothing, a name that the user chose is believed, with a
warning. Otherwise some stored requests are repeated with their seeds, and the replies must be the same.
"""

import contextlib
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import filelock

from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..output.writing import installed_versions
from ..sources.saved_replies import Entry, Key, seed_of
from .back_ends import back_end_for
from .dispatch import Dispatcher
from .exchange import BackEnd, FatalError, ModelLike, Request
from .journal import Journal
from .settings import ModelSettings

MOST_REPEATED = 32  # so many, since two checkpoints often agree on a short reply such as "Five."


class Session:
    """`open_session` makes a session. `model` is the model's name, for reports."""

    def __init__(self, back_end: BackEnd, journal: Journal, settings: ModelSettings) -> None:
        self.model = journal.record.settings["model"]
        self.journal, self._back_end, self._settings = journal, back_end, settings
        at_once = settings["concurrency"] or back_end.concurrency
        self.dispatcher = Dispatcher(at_once, settings["retries"], settings["progress"])
        self._unchecked = set(journal.replies)
        self._served_before = {str(it.served_model) for it in journal.replies.values() if it.served_model}
        self._is_connected, self._most_repeated = False, MOST_REPEATED
        self.on_reply: Callable[[Entry], object] = lambda entry: None  # it is called once each reply is on disk

    def ask(self, requests: Sequence[Request], label: str = "Asking") -> dict[Key, Entry]:
        """Return the replies to the requests, sending those that have none yet. A request that fails is left out.

        Those that failed before go last, so that they cannot hold up the rest. Once the model seems to be gone, nothing
        more is sent.
        """
        replies, failed = self.journal.replies, self.journal.failed
        pending = sorted((each for each in requests if each.key not in replies), key=lambda each: each.key in failed)
        if not self._settings["same_model"] and (stored := [each for each in requests if each.key in self._unchecked]):
            self._check_model(stored, is_complete=not pending)
        try:
            if pending and not self.dispatcher.stopped_by:
                self._connect()
                self.journal.record.identity |= self._back_end.identity
                self.journal.save_record()
                self.dispatcher.send_all(self._send, pending, failed, label)
        finally:
            self.journal.save_record()
        if failed and not replies:
            raise InfiniteWorldError(f"no request got a reply: {self._cause(failed)}")
        return {each.key: replies[each.key] for each in requests if each.key in replies}

    def _cause(self, failed: Mapping[Key, str]) -> str:
        return str(self.dispatcher.stopped_by or next(iter(failed.values())))

    def _connect(self) -> None:
        if self._is_connected:
            return
        self._back_end.connect()
        self._is_connected, record = True, self.journal.record
        record.versions = record.versions or installed_versions("infinite-world", *self._back_end.libraries)
        for key, value in self._back_end.identity.items():
            if record.identity.get(key, value) != value and not self._settings["same_model"]:
                raise self._mistrust(f"its {key} was {record.identity[key]!s:.80}, and is {value!s:.80}")

    def _mistrust(self, why: str) -> InfiniteWorldError:
        return InfiniteWorldError(
            f"{self.journal.folder} holds replies that may be from another model than this {self.model}: {why}. "
            "Choose another --out; or if it is the same model, pass --same-model (same_model=True)"
        )

    def _send(self, request: Request) -> None:
        seed = self._seed_of(request)
        reply, record = self._back_end.ask(request, seed), self.journal.record
        served, before = str(reply.details.get("served_model") or ""), self._served_before
        if served and before and served not in before and not self._settings["same_model"]:
            raise self._mistrust(f"the server called it {min(before)}, and now calls it {served}")
        if self._back_end.sent not in (None, record.sent):
            record.sent = self._back_end.sent
            self.journal.save_record()
        self.journal.keep(request, seed, reply)
        self.on_reply(self.journal.replies[request.key])

    def _check_model(self, stored: Sequence[Request], is_complete: bool) -> None:
        """Raise an error if these stored replies may be another model's."""
        self._unchecked -= {each.key for each in stored}
        try:
            self._connect()
        except InfiniteWorldError:
            if self._is_connected or not self._back_end.is_named:  # a finished run is graded with its server gone
                raise
        if self._back_end.identity.keys() & self.journal.record.identity.keys():
            return
        if self._back_end.is_named:
            said = f"only the name {self.model} says that the replies in {self.journal.folder} are this model's"
            warnings.warn(f"{said}; if it is another checkpoint, choose another --out", stacklevel=2)
            return

        def repeat(request: Request) -> None:
            if not self.journal.holds(request.key, self._back_end.ask(request, self._seed_of(request))):
                raise self._mistrust(f"it now replies otherwise to {request.id}")

        most = min(self._most_repeated, len(stored) if is_complete else (len(stored) + 1) // 2)
        repeated, failed = sorted(stored, key=self._seed_of)[:most], dict[Key, str]()  # a random choice
        self.dispatcher.send_all(repeat, repeated, failed, "Checking the model")
        if self.dispatcher.stopped_by or len(failed) >= len(repeated) / 2:
            raise self._mistrust(f"asking it again failed with {self._cause(failed)}")
        self._most_repeated = MOST_REPEATED // 8  # in each later batch

    def _seed_of(self, request: Request) -> int:
        return seed_of(self._settings["seed"], request.key)


@contextlib.contextmanager
def open_session(
    model: ModelLike,
    task: str,
    folder: Path,
    settings: ModelSettings,
    plan: Mapping[str, Any],
    also_writes: Iterable[str] = (),
) -> Iterator[Session]:
    """Hold a folder for a model's replies, and keep other runs out of it until the block ends.

    If the requests were stopped by what only the user can mend, such as a lack of credit, that is raised at the end.

    Args:
        model: What `run` takes as a model, and so is `task`, which the caller has checked.
        folder: Where the replies are kept.
        settings: All the settings, as `checked` returns them.
        plan: The caller's own settings that decide its requests. They are stored, and must be the same to resume.
        also_writes: The names of the caller's own files. A folder that has one and is no run's is left alone.
    """
    back_end = back_end_for(model, task, settings)
    own = {"model": settings["name"] or back_end.name, "task": task, "through": back_end.through}
    own |= {"seed": settings["seed"], "sampling": back_end.sampling}
    if settings["name"] and isinstance(back_end.model, str):
        own["requested_model"] = back_end.model
    with _locked(folder), back_end.opened:
        session = Session(back_end, Journal(folder, own | dict(plan), also_writes), settings)
        if session.journal.replies and settings["progress"]:
            print(f"{folder} holds {len(session.journal.replies):,} replies of {session.model}.", file=sys.stderr)
        yield session
    if isinstance(cause := session.dispatcher.stopped_by, FatalError):
        raise InfiniteWorldError(f"{cause}. The {len(session.journal.replies):,} replies so far are kept in {folder}")


def _locked(folder: Path) -> contextlib.AbstractContextManager[Any]:
    if os.path.lexists(folder) and not folder.is_dir():
        raise InfiniteWorldError(f"cannot write in {folder}: it is not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        return filelock.FileLock(folder / ".run.lock", timeout=0).acquire()
    except filelock.Timeout:
        raise InfiniteWorldError(f"another run is writing to {folder}; wait, or choose another --out") from None
