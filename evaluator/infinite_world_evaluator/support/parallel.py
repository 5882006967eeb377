"""Jobs that have no side effects are run on several cores."""

import itertools
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import joblib

from .errors import InfiniteWorldError

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def count_workers(workers: int | None) -> int:
    """Check a number of worker processes and return it. None means every core that this process may use."""
    if workers is not None and (not isinstance(workers, int) or workers < 1):
        raise InfiniteWorldError(f"workers must be at least 1, not {workers!r}")
    return workers or int(joblib.cpu_count())


def run_jobs(function: Callable[[Job], Outcome], jobs: Iterable[Job], workers: int | None) -> Iterator[Outcome]:
    """Yield `function(job)` for each job, in order. Jobs are taken only a little ahead, so memory stays flat."""
    workers, jobs = count_workers(workers), iter(jobs)
    first = list(itertools.islice(jobs, 2))
    jobs = itertools.chain(first, jobs)
    if workers == 1 or len(first) < 2:
        return map(function, jobs)
    pool = joblib.Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None, initializer=_follow_parent)
    folder = os.getcwd()
    outcomes: Iterator[Outcome] = pool(joblib.delayed(_run_in)(folder, function, job) for job in jobs)
    return outcomes


def _run_in(folder: str, function: Callable[[Job], Outcome], job: Job) -> Outcome:
    """Workers outlive a call, and would look for relative paths in the folder that they were started in."""
    os.chdir(folder)
    return function(job)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it: a killed parent would leave its workers waiting for minutes."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def in_batches(items: Iterable[Job], size: int) -> Iterator[list[Job]]:
    """Yield the items in lists of `size`, of which the last may be shorter."""
    items = iter(items)
    return iter(lambda: list(itertools.islice(items, size)), [])
