"""Requests are sent side by side, until all are tried or the model seems to be gone."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from tqdm.auto import tqdm

from .exchange import Ask, Request, RequestError
from .journal import Journal

MOST_FAILURES_IN_A_ROW = 8
MOST_FAILURES_AT_FIRST = 3  # before any reply


def send_all(
    ask: Ask, requests: Sequence[Request], journal: Journal, concurrency: int, progress: bool
) -> RequestError | None:
    """Send the requests that have no reply yet, and return the error that stopped them, if one did.

    They go one at a time until the first reply, so that a wrong key or name costs one request. Those that failed
    before go last, so that they cannot hold up the rest. After Ctrl-C, the replies on their way are still kept.
    """
    pending = [each for each in requests if (each.id, each.sample) not in journal.answered]
    queue = iter(sorted(pending, key=lambda each: (each.id, each.sample) in journal.failed))
    kept = len(requests) - len(pending)
    with tqdm(desc="Asking", total=len(requests), initial=kept, unit=" replies", disable=not progress) as bar:
        sender = _Sender(ask, journal, bar)
        for request in queue:
            sender.send(request)
            if sender.stopped_by or (sender.has_reply and concurrency > 1):
                break
        pool = ThreadPoolExecutor(concurrency)
        try:
            list(pool.map(sender.send, queue))
        finally:
            pool.shutdown(cancel_futures=True)
    return sender.stopped_by


class _Sender:
    def __init__(self, ask: Ask, journal: Journal, bar: "tqdm[Any]") -> None:
        self._ask, self._journal, self._bar, self._lock = ask, journal, bar, threading.Lock()
        self._failures_in_a_row = 0
        self.has_reply = False
        self.stopped_by: RequestError | None = None

    def send(self, request: Request) -> None:
        if self.stopped_by:
            return
        try:
            self._journal.keep(request, self._ask(request))
        except RequestError as error:
            self._journal.note_failure(request, str(error))
            with self._lock:
                self._failures_in_a_row += 1
                self._bar.set_postfix(failed=len(self._journal.failed))
                most = MOST_FAILURES_IN_A_ROW if self.has_reply else MOST_FAILURES_AT_FIRST
                if error.is_fatal or self._failures_in_a_row >= most:
                    self.stopped_by = self.stopped_by or error
        except Exception as error:  # the caller raises it, and meanwhile nothing more is paid for
            self._journal.note_failure(request, type(error).__name__)
            self.stopped_by = RequestError(type(error).__name__)
            raise
        else:
            with self._lock:
                self._failures_in_a_row, self.has_reply = 0, True
                self._bar.update()
