"""Jobs are run on a Dask cluster. Their outcomes travel back to the client."""

import collections
import functools
import itertools
import uuid
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from infinite_world_evaluator.support.errors import InfiniteWorldError

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

IN_FLIGHT = 2000  # jobs; enough for a large cluster, and a bound on the outcomes that it holds
CONNECT_SECONDS = 10


def run_on_cluster(
    function: Callable[[Job], Outcome],
    jobs: Iterable[Job],
    address: str,
    in_flight: int = IN_FLIGHT,
    in_order: bool = False,
) -> Iterator[Outcome]:
    """Yield `function(job)` for each job, as it finishes or else in order. Dask runs a job again if its worker dies."""
    try:
        import distributed
    except ImportError:
        raise InfiniteWorldError('a scheduler needs Dask: in the project\'s folder, pip install ".[dask]"') from None
    dask: Any = distributed  # its client has no annotations
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InfiniteWorldError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        # As an argument, a job would be searched for Dask's own tasks and keys, item by item.
        futures = (client.submit(functools.partial(function, job), key=f"job-{uuid.uuid4().hex}") for job in jobs)
        finishing = dask.as_completed(loop=client.loop)
        for future in _in_order(futures, in_flight) if in_order else _as_finished(futures, in_flight, finishing):
            try:
                yield future.result()
            except (dask.KilledWorker, dask.CancelledError, ImportError) as error:
                raise InfiniteWorldError(
                    f"the cluster at {address} failed ({error}); check that its workers have infinite-world installed, "
                    "and run this again"
                ) from None
            future.release()


def _in_order(futures: Iterator[Any], in_flight: int) -> Iterator[Any]:
    waiting = collections.deque(itertools.islice(futures, in_flight))
    while waiting:
        yield waiting.popleft()
        waiting.extend(itertools.islice(futures, 1))


def _as_finished(futures: Iterator[Any], in_flight: int, finishing: Any) -> Iterator[Any]:
    finishing.update(itertools.islice(futures, in_flight))
    for future in finishing:
        yield future
        finishing.update(itertools.islice(futures, 1))
