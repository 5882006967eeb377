"""The child process draws one SVG after another, until its parent ends or a drawing takes it past a limit.

No Python code could stop librsvg while it draws. The kernel enforces the limits. Requests and answers are
pickles, which pass only between this process and its parent.
"""

import contextlib
import faulthandler
import os
import pickle
import signal
import sys
import traceback

from .errors import MOST_MEMORY, OUT_OF_MEMORY, SvgError, UnsupportedSvgError
from .extraction import SvgSource
from .painting import FONT, paint

MOST_WALL_SECONDS = 600  # ends a child that waits without computing


def serve(lifeline: int, greeting: str) -> None:
    """Greet the parent, and answer it on the standard streams. The pipe `lifeline` closes when the parent ends."""
    answers = open(os.dup(1), "wb")
    _confine(lifeline)
    sys.set_int_max_str_digits(0)  # a model may repeat a digit without end, and the time limit covers that
    # A broken install must fail here, where it is not taken for a drawing's fault.
    paint(SvgSource("<svg/>"), 1)
    FONT.stat()
    for stream in (1, 2):  # a library's messages must not get among the answers
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    answers.write(f"\n{greeting}\n".encode())
    while True:
        answers.flush()
        try:
            source, size, seconds = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        faulthandler.dump_traceback_later(MOST_WALL_SECONDS, exit=True)
        _end_after(seconds)
        answer = _answer(source, size)
        _end_after(0)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(answer, answers, protocol=5)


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


def _answer(source: SvgSource, size: int) -> tuple[pickle.PickleBuffer, int] | Exception:
    """Return a drawing's pixels and their width, or the error for the parent to raise."""
    try:
        pixels, width = paint(source, size)
    except SvgError as error:
        return error
    except MemoryError:
        return UnsupportedSvgError(f"the SVG {OUT_OF_MEMORY}")
    except RecursionError:
        return UnsupportedSvgError("the SVG is nested too deeply")
    except OverflowError:
        return SvgError("the SVG holds a number that is too large")
    except Exception:
        return RuntimeError(f"the SVG renderer failed:\n{traceback.format_exc()}")
    return pickle.PickleBuffer(pixels), width


if __name__ == "__main__":
    serve(int(sys.argv[1]), sys.argv[2])
