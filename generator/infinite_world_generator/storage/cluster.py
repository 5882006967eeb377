"""Jobs are run on a Dask cluster. Their outcomes travel back to the client, so workers need no shared disk."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from infinite_world_evaluator.support.errors import InfiniteWorldError

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

IN_FLIGHT = 2000  # jobs; enough for a large cluster, and a bound on the outcomes that it holds
CONNECT_SECONDS = 10


def run_on_cluster(function: Callable[[Job], Outcome], jobs: Iterable[Job], address: str) -> Iterator[Outcome]:
    """Yield `function(job)` for each job, in the order of finishing. Dask runs a job again if its worker dies."""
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
        futures = (client.submit(function, job, pure=False) for job in jobs)
        running = dask.as_completed(itertools.islice(futures, IN_FLIGHT), loop=client.loop)
        for future in running:
            try:
                yield future.result()
            except (dask.KilledWorker, dask.CancelledError, ImportError) as error:
                raise InfiniteWorldError(
                    f"the cluster at {address} failed ({error}); check that its workers have infinite-world installed, "
                    "and run this again to resume"
                ) from None
            future.release()
            running.update(itertools.islice(futures, 1))
