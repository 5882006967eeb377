"""The child process draws one SVG after another, until its parent ends or a drawing takes it past a limit.

resvg holds the interpreter's lock while it draws, so no Python code could stop it. The kernel enforces the limits.
"""

import faulthandler
import json
import os
import signal
import sys
import traceback

from ..support.errors import ImageError
from .extraction import SvgSource
from .painting import paint
from .protocol import MOST_CPU_SECONDS, MOST_MEMORY, MOST_WALL_SECONDS, READY, Kind, receive, send


def serve(lifeline: int) -> None:
    """Answer requests on the standard streams. `lifeline` is a pipe that closes when the parent ends."""
    requests, answers = open(0, "rb", buffering=0), open(os.dup(1), "wb", buffering=0)
    _confine(lifeline)
    sys.set_int_max_str_digits(0)  # a model may repeat a digit without end, and the time limit covers that
    for stream in (1, 2):  # a library's messages must not get among the answers
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    answers.write(b"\n" + READY)
    while True:
        try:
            _, request = receive(requests)
        except EOFError:
            return
        faulthandler.dump_traceback_later(MOST_WALL_SECONDS, exit=True)
        _end_after(MOST_CPU_SECONDS)
        answer = _answer(request)
        _end_after(0)
        faulthandler.cancel_dump_traceback_later()
        send(answers, *answer)


def _end_after(cpu_seconds: float) -> None:
    """Have the kernel end this process after so much more processor time. Zero cancels that."""
    if sys.platform == "linux":
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)


def _confine(lifeline: int) -> None:
    """Limit this process's memory, and let the kernel end it when its time is up or the lifeline closes."""
    if sys.platform == "linux":
        import fcntl
        import resource

        inherited, _ = resource.getrlimit(resource.RLIMIT_AS)
        most = MOST_MEMORY if inherited == resource.RLIM_INFINITY else min(MOST_MEMORY, inherited)
        resource.setrlimit(resource.RLIMIT_AS, (most, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for fatal in (signal.SIGPROF, signal.SIGIO):  # the parent may have been ignoring or blocking them
            signal.signal(fatal, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _answer(request: bytes) -> tuple[Kind, bytes]:
    try:
        size, *fields = json.loads(request)
        return Kind.PNG, paint(SvgSource(*fields), size)
    except ImageError as error:
        return Kind.REFUSAL, str(error).encode()
    except MemoryError:
        return Kind.REFUSAL, f"the SVG needs more than the limit of {MOST_MEMORY >> 20:,} MB of memory".encode()
    except RecursionError:
        return Kind.REFUSAL, b"the SVG is nested too deeply"
    except OverflowError:
        return Kind.REFUSAL, b"the SVG holds a number that is too large"
    except Exception:
        return Kind.FAULT, traceback.format_exc().encode()


if __name__ == "__main__":
    serve(int(sys.argv[1]))
