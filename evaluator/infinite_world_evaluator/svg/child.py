"""The child process draws one SVG after another, until its parent ends or a drawing takes it past a limit.

No Python code could stop librsvg while it draws. The kernel enforces the limits.
"""

import contextlib
import faulthandler
import json
import os
import signal
import sys
import traceback

from ..support.errors import ImageError
from .errors import UnsupportedSvgError
from .extraction import SvgSource
from .painting import FONT, paint
from .protocol import MOST_MEMORY, MOST_WALL_SECONDS, READY, Kind, Message, receive, send


def serve(lifeline: int) -> None:
    """Answer requests on the standard streams. `lifeline` is a pipe that closes when the parent ends."""
    requests, answers = open(0, "rb", buffering=0), open(os.dup(1), "wb", buffering=0)
    _confine(lifeline)
    sys.set_int_max_str_digits(0)  # a model may repeat a digit without end, and the time limit covers that
    # A broken install must fail here, where it is not taken for a drawing's fault.
    paint(SvgSource("<svg/>"), 1)
    FONT.stat()
    for stream in (1, 2):  # a library's messages must not get among the answers
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    answers.write(b"\n" + READY)
    while True:
        try:
            size, seconds, *fields = json.loads(bytes(receive(requests).content))
        except EOFError:
            return
        faulthandler.dump_traceback_later(MOST_WALL_SECONDS, exit=True)
        _end_after(seconds)
        answer = _answer(SvgSource(*fields), size)
        _end_after(0)
        faulthandler.cancel_dump_traceback_later()
        send(answers, answer)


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
        with contextlib.suppress(OSError):  # a picture then takes four writes, and not sixty-four
            fcntl.fcntl(1, fcntl.F_SETPIPE_SZ, 2**20)
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _answer(source: SvgSource, size: int) -> Message:
    try:
        return Message(Kind.PIXELS, *paint(source, size))
    except UnsupportedSvgError as error:
        return Message(Kind.UNSUPPORTED, str(error).encode(errors="replace"))
    except ImageError as error:
        return Message(Kind.REFUSAL, str(error).encode(errors="replace"))
    except MemoryError:
        return Message(
            Kind.REFUSAL, f"the SVG needs more than the limit of {MOST_MEMORY >> 20:,} MB of memory".encode()
        )
    except RecursionError:
        return Message(Kind.REFUSAL, b"the SVG is nested too deeply")
    except OverflowError:
        return Message(Kind.REFUSAL, b"the SVG holds a number that is too large")
    except Exception:
        return Message(Kind.FAULT, traceback.format_exc().encode())


if __name__ == "__main__":
    serve(int(sys.argv[1]))
