"""Inner loops are compiled with numba, and are then called kernels.

Kernels take their thresholds as arguments and call only kernels of their own file, because
numba's cache does not notice a change in another file. They do without `fastmath`, so that
their arithmetic is the same on every processor.
"""

import contextlib
import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Points = NDArray[np.complexfloating[Any, Any]]  # places or directions in the plane, as x + iy
Ints = NDArray[np.integer[Any]]

F = TypeVar("F", bound=Callable[..., Any])

QUIET_SECONDS = 60  # after one worker has given the notice, the others do not


class _Notice(event.Listener):
    """numba calls this listener when a function is missing from its cache, and it tells the user why they wait."""

    def __init__(self) -> None:
        self.kernels: set[Any] = set()
        self.is_given = False

    def on_start(self, started: Any) -> None:
        if self.is_given or (compiled := started.data["dispatcher"]) not in self.kernels:
            return
        self.is_given, advice = True, "To keep the result, point NUMBA_CACHE_DIR at a writable folder."
        if compiled.stats.cache_path:
            stamp, advice = Path(compiled.stats.cache_path, "notice"), "The result is kept for later runs."
            with contextlib.suppress(OSError):
                if stamp.exists() and time.time() - stamp.stat().st_mtime < QUIET_SECONDS:
                    return
                stamp.touch()
        logging.getLogger(__name__).warning(
            "Infinite World is compiling its inner loops, which takes up to a minute. %s", advice
        )

    def on_end(self, ended: Any) -> None:
        pass


_notice = _Notice()
event.register("numba:compile", _notice)  # type: ignore[no-untyped-call]


def kernel(function: F) -> F:
    """Compile a function on its first call, and keep the result on disk where there is a writable folder."""
    options: Any = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled: Any = numba.njit(**options)(function)
    if compiled is not function:  # it is, under NUMBA_DISABLE_JIT
        with contextlib.suppress(RuntimeError):  # the install and the home folder are both read-only
            compiled.enable_caching()
        _notice.kernels.add(compiled)
    return cast(F, compiled)


def subroutine(function: F) -> F:
    """Mark a function that only kernels call. It is compiled as a part of them, which is quicker than on its own."""
    return register_jitable(error_model="numpy")(function)
