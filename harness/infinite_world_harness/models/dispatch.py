"""Requests are sent side by side and repeated, until all are tried or the model seems to be gone."""

import random
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from tqdm.auto import tqdm

from .exchange import FatalError, PassingError, Request, RequestError

MOST_FAILURES_IN_A_ROW = 8
MOST_FAILURES_AT_FIRST = 3  # before any reply
FIRST_WAIT, LONGEST_WAIT = 0.5, 30  # seconds before a repeat, doubling, where the server names none
MOST_WAIT_ASKED = 3600  # seconds; if a server asks for more, the run stops and can be resumed


class Dispatcher:
    """A dispatcher remembers from one batch to the next whether the model has replied, and what stopped it."""

    def __init__(self, concurrency: int, retries: int, progress: bool) -> None:
        self._concurrency, self._retries, self._progress = concurrency, retries, progress
        self._lock, self._stopping = threading.Lock(), threading.Event()
        self._failures_in_a_row, self._has_reply = 0, False
        self.stopped_by: RequestError | None = None

    def send_all(
        self,
        send: Callable[[Request], None],
        requests: Sequence[Request],
        failed: dict[tuple[str, int], str],
        label: str,
    ) -> None:
        """Call `send` for each request, and put the cause of each one that fails in `failed`.

        They go one at a time until the first reply, so that a wrong key or name costs one request. After Ctrl-C, the
        replies on their way are still kept.
        """

        def handle(request: Request) -> None:
            if self._stopping.is_set():
                return
            try:
                self._with_retries(send, request)
            except RequestError as error:
                failed[request.key] = str(error)
                self._count(error)
                bar.set_postfix(failed=len(failed))
            except BaseException:  # the caller raises it, and meanwhile nothing more is paid for
                self._stopping.set()
                raise
            else:
                self._count(None)
                bar.update()

        queue, pool = iter(requests), ThreadPoolExecutor(self._concurrency)
        with tqdm(desc=label, total=len(requests), unit=" replies", disable=not self._progress) as bar:
            while (self._concurrency == 1 or not self._has_reply) and (request := next(queue, None)):
                handle(request)
            try:
                list(pool.map(handle, queue))
            except KeyboardInterrupt:
                tqdm.write("Waiting for the replies on their way. Press Ctrl-C again to give them up.", sys.stderr)
                self._stopping.set()
                raise
            finally:
                pool.shutdown(cancel_futures=True)

    def _with_retries(self, send: Callable[[Request], None], request: Request) -> None:
        for attempt in range(self._retries):
            try:
                return send(request)
            except PassingError as error:
                backoff = min(FIRST_WAIT * 2 ** min(attempt, 10), LONGEST_WAIT) * random.uniform(0.75, 1)
                wait = error.wait if error.wait is not None and error.wait >= 0 else backoff
                if wait > MOST_WAIT_ASKED:
                    raise FatalError(f"{error}; it asks us to wait {wait:,.0f} s, so run again then") from None
                if wait > LONGEST_WAIT and self._progress:
                    tqdm.write(f"Waiting {wait:,.0f} s, as the server asks: {error}", sys.stderr)
                if self._stopping.wait(wait):
                    raise
        return send(request)

    def _count(self, error: RequestError | None) -> None:
        with self._lock:
            self._has_reply |= error is None
            self._failures_in_a_row = 0 if error is None else self._failures_in_a_row + 1
            most = MOST_FAILURES_IN_A_ROW if self._has_reply else MOST_FAILURES_AT_FIRST
            if isinstance(error, FatalError) or self._failures_in_a_row >= most:
                self.stopped_by = self.stopped_by or error
                self._stopping.set()
