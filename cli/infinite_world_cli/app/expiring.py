"""What a visitor uploads is kept for a while under a random key."""

import secrets
import threading
import time
from typing import Generic, TypeVar

from infinite_world import InfiniteWorldError

KEEP_HOURS = 24  # after a thing was last looked at
_Kept = TypeVar("_Kept")


class ExpiringStore(Generic[_Kept]):
    """A key is the only way to a thing, so no visitor sees another's. `if_gone` is the error for a key not held."""

    def __init__(self, if_gone: str) -> None:
        self._if_gone = if_gone
        self._kept: dict[str, _Kept] = {}
        self._last_used: dict[str, float] = {}
        threading.Thread(target=self._sweep, daemon=True).start()

    def add(self, thing: _Kept) -> str:
        """Keep a thing, and return its key."""
        key = secrets.token_hex(12)
        self._kept[key], self._last_used[key] = thing, time.monotonic()
        return key

    def find(self, key: str) -> _Kept:
        """Return the thing with this key."""
        if (thing := self._kept.get(key)) is None:
            raise InfiniteWorldError(self._if_gone)
        self._last_used[key] = time.monotonic()
        return thing

    def pop(self, key: str) -> _Kept | None:
        """Let go of a thing, and return it if it was there."""
        self._last_used.pop(key, None)
        return self._kept.pop(key, None)

    def _sweep(self) -> None:
        while True:
            time.sleep(60)
            for key, used in list(self._last_used.items()):
                if time.monotonic() - used > KEEP_HOURS * 3600:
                    self.pop(key)
