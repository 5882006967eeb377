"""Kernels are compiled by one process at a time, and the user is told why the first use waits.

Workers that start together all find numba's cache empty. So each kernel has a lock on disk: the process that gets it
compiles the kernel, and the others then load it.
"""

import contextlib
import functools
import logging
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import filelock
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

MOST_WAIT_SECONDS = 120  # the lock's holder may be suspended, and compiling twice does no harm
QUIET_SECONDS = 60  # after one process has given the notice, the others do not
NOTICE = "Infinite World is compiling its inner loops, which takes up to a minute."


class Kernel(CPUDispatcher):
    """A function that is compiled on its first call, and kept on disk where there is a writable folder."""

    def __init__(self, py_func: Callable[..., Any], locals: Any = None, targetoptions: Any = None) -> None:
        options = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
        super().__init__(py_func, locals or {}, targetoptions or options)
        with contextlib.suppress(RuntimeError):  # numba's word for "the install and the home folder are both read-only"
            self.enable_caching()

    def compile(self, sig: Any) -> Any:
        """Load or compile one signature, while no other process does."""
        with global_compiler_lock:  # first, as it is for a kernel that another calls; otherwise threads could deadlock
            # This is slow the first time, so it is done before others have to wait.
            self.targetctx.refresh()  # type: ignore[no-untyped-call]
            with _turn(f"{self.py_func.__module__}.{self.py_func.__name__}"):
                return super().compile(sig)


class _Announcer(event.Listener):
    """numba calls this when it finds a function missing from its cache."""

    def on_start(self, started: Any) -> None:
        if isinstance(started.data["dispatcher"], Kernel):
            _announce()

    def on_end(self, ended: Any) -> None:
        pass


@functools.cache
def _shared_folder() -> Path | None:
    """Return the folder in which numba would cache this file's functions, or None if it has none."""
    path = Kernel(lambda: None).stats.cache_path
    return Path(path) if path else None


@contextlib.contextmanager
def _turn(name: str) -> Iterator[None]:
    with contextlib.ExitStack() as held:
        if folder := _shared_folder():
            with contextlib.suppress(OSError, NotImplementedError):  # a time-out, or a disk without locks
                held.enter_context(filelock.FileLock(folder / f"{name}.lock", MOST_WAIT_SECONDS))
        yield


@functools.cache
def _announce() -> None:
    log = logging.getLogger(__name__)
    if (folder := _shared_folder()) is None:
        return log.warning("%s To keep the result, point NUMBA_CACHE_DIR at a writable folder.", NOTICE)
    with _turn("notice"), contextlib.suppress(OSError):
        if (stamp := folder / "notice").exists() and time.time() - stamp.stat().st_mtime < QUIET_SECONDS:
            return None
        stamp.touch()
    return log.warning("%s The result is kept for later runs.", NOTICE)


event.register("numba:compile", _Announcer())  # type: ignore[no-untyped-call]
