"""Drawings are sent to child processes, so that one which crashes or stalls librsvg costs only its own image.

The children are plain subprocesses, because `multiprocessing` cannot start one inside a DataLoader's worker. A child
is started when no other is idle, up to one a core, and is kept for the next drawing.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import numpy as np

from ..support.arrays import Bytes
from .errors import OUT_OF_MEMORY, UnsupportedSvgError
from .extraction import SvgSource

MOST_CPU_SECONDS = 5  # processor time, so that a busy machine gives the same scores as an idle one

# A child grows by about this many bytes with each drawing, so it is replaced long before it nears its limit on memory.
_LEAK, _MOST_WEAR = 10_000, 2**25
_FROM_OUTSIDE = ("SIGKILL", "SIGTERM")
_READY = "the renderer is ready"
_SETTINGS = {
    "FONTCONFIG_FILE": str(Path(__file__).with_name("fonts") / "fonts.conf"),  # the same font on every machine
    "PANGOCAIRO_BACKEND": "fontconfig",
    "VIPS_CONCURRENCY": "1",
    "MALLOC_ARENA_MAX": "1",  # each further arena would count against the limit on memory
    "RUST_BACKTRACE": "0",
    "LANGUAGE": "en",  # `systemLanguage` must not follow the machine's language
}


class _Child:
    """A child process, with this process's ends of its pipes."""

    def __init__(self) -> None:
        watched, held = os.pipe()
        self.lifeline = open(held, "wb", buffering=0)
        paths = [str(Path(__file__).parents[2]), *map(str, sys.path)]
        try:
            self.process: Any = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.child", str(watched), _READY],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env={**os.environ, **_SETTINGS, "PYTHONPATH": os.pathsep.join(filter(None, paths))},
                pass_fds=[watched] if sys.platform == "linux" else [],
                start_new_session=True,  # Ctrl-C is for the parent to handle
            )
        except OSError as error:  # callers take an OSError for a file that cannot be read
            self.lifeline.close()
            raise RuntimeError(f"the SVG renderer cannot start: {error}") from error
        finally:
            os.close(watched)
        self.wear = 0

    def ask(self, request: bytes) -> Any:
        printed = ""
        while not self.wear and (line := self.process.stdout.readline().decode(errors="replace")) != f"{_READY}\n":
            if not line:
                raise RuntimeError(f"the SVG renderer cannot start:\n{printed}")
            printed += line
        self.wear += len(request) + _LEAK
        self.process.stdin.write(request)
        self.process.stdin.flush()
        return pickle.load(self.process.stdout)

    def close_pipes(self) -> None:
        """Close the pipes beneath their buffers, which in a fork may be half full, or locked for ever."""
        for pipe in (self.process.stdin.raw, self.process.stdout.raw, self.lifeline):
            pipe.close()


class _Pool:
    """The children of this process, which its threads share."""

    def __init__(self) -> None:
        self.children: set[_Child] = set()
        self.idle: list[_Child] = []
        self.lock = threading.Lock()  # held during a fork, so that the fork knows every pipe that it inherits
        self.slots = threading.Semaphore(os.cpu_count() or 1)

    def ask(self, request: bytes) -> Any:
        """Return a child's answer, or its exit status if it ended without one."""
        with self.slots:
            child, is_fit = self._take(), False  # after Ctrl-C, its answer would be taken for that of the next request
            try:
                answer = child.ask(request)
                is_fit = child.wear < _MOST_WEAR
                return answer
            except (EOFError, BrokenPipeError, pickle.UnpicklingError):
                return child.process.wait()
            finally:
                self.idle.append(child) if is_fit else self._end(child)

    def _take(self) -> _Child:
        with self.lock:
            while self.idle:
                if (child := self.idle.pop()).process.poll() is None:
                    return child
                self.children.discard(child)
                child.close_pipes()
            self.children.add(child := _Child())
            return child

    def _end(self, child: _Child) -> None:
        child.process.kill()
        child.process.wait()
        with self.lock:
            self.children.discard(child)
            child.close_pipes()

    def end_idle(self) -> None:
        while self.idle:
            self._end(self.idle.pop())


_pool = _Pool()


def _leave_children_to_parent() -> None:
    """Give a forked process its own pool. Inherited pipes would mix up answers, and keep the children alive."""
    global _pool
    for child in _pool.children:
        child.close_pipes()
        child.process.returncode = 0  # it is not this process's to wait for
    _pool = _Pool()


atexit.register(lambda: _pool.end_idle())
if sys.platform != "win32":
    os.register_at_fork(
        before=lambda: _pool.lock.acquire(),
        after_in_parent=lambda: _pool.lock.release(),
        after_in_child=_leave_children_to_parent,
    )


def render(source: SvgSource, size: int) -> Bytes:
    """Draw an SVG as RGBA, with `size` pixels along its longer side. It is safe to call from threads and workers.

    Raises:
        SvgError: The drawing is broken, crashes the renderer, or takes it past a limit.
        RuntimeError: The child cannot start, or our code in it failed. Neither is the image's fault.
    """
    request = pickle.dumps((source, size, time_limit(size)))
    answer = _pool.ask(request)
    if isinstance(answer, int) and _signal_name(answer) in _FROM_OUTSIDE:
        answer = _pool.ask(request)
    if isinstance(answer, int):
        raise _error_of_exit(answer, size)
    if isinstance(answer, Exception):
        raise answer
    pixels, width = answer
    return np.frombuffer(pixels, np.uint8).reshape(-1, width, 4)


def time_limit(size: int) -> float:
    """Return the seconds of processor time for a drawing of this size. Above 1,024 px they grow with its area."""
    return MOST_CPU_SECONDS * max(1, (size / 1024) ** 2)


def _signal_name(status: int) -> str | None:
    return next((each.name for each in signal.Signals if each == -status), None)


def _error_of_exit(status: int, size: int) -> Exception:
    """Return the error for a child that ended without an answer."""
    name = _signal_name(status)
    if name in (None, *_FROM_OUTSIDE):  # it stalled, or was ended from outside, so the drawing is not to blame
        return RuntimeError(f"the SVG renderer ended without an answer ({name or f'status {status}'})")
    if name == "SIGPROF":
        return UnsupportedSvgError(f"the SVG takes more than the limit of {time_limit(size):g} s of processor time")
    return UnsupportedSvgError(f"the SVG crashed the renderer, or {OUT_OF_MEMORY} ({name})")
