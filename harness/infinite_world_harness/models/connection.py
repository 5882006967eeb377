"""This module speaks HTTP to an OpenAI-compatible server, and sorts its failures by what can be done about them.

The `openai` client is not used: keep-alive bytes defeat its time-out, and it ignores a long `Retry-After`.
"""

import contextlib
import email.utils
import json
import os
import time
from typing import Any

import anyio
import anyio.from_thread
import httpx2

from infinite_world_evaluator.support.errors import InfiniteWorldError

from .exchange import FatalError, PassingError, RequestError

KEY = "OPENAI_API_KEY"
MOST_BYTES = 2**28  # in one response
_CONNECTING_SECONDS = 10


class RejectedError(RequestError):
    """The server would not take a request as it was. `said` is all that it said, for finding out why."""

    def __init__(self, cause: str, status: int, said: str) -> None:
        super().__init__(cause)
        self.status, self.said = status, said


class Connection(contextlib.ExitStack):
    """Any thread may use a connection. Its requests run in an event loop, where a deadline can cancel them."""

    def __init__(self, base_url: str | None, timeout: float) -> None:
        super().__init__()
        self._key, self._timeout = os.environ.get(KEY, "").strip(), timeout
        if not (self._key.isascii() and self._key.isprintable()):
            raise InfiniteWorldError(f"{KEY} holds a character that no key has; copy it again")
        address = base_url or os.environ.get("OPENAI_BASE_URL") or (self._key and "https://api.openai.com/v1")
        if not address:
            raise InfiniteWorldError(f"give --base-url, such as http://127.0.0.1:8000/v1; or set {KEY} to use OpenAI")
        if not _is_url(address):
            raise InfiniteWorldError("--base-url must be an address such as http://127.0.0.1:8000/v1")
        self._base = httpx2.URL(address)
        self.url = str(self._base.copy_with(userinfo=b"", query=None))  # fit to print and to store
        self.advice = f"{'check' if self._key else 'set'} {KEY}"
        client = httpx2.AsyncClient(
            timeout=httpx2.Timeout(None, connect=_CONNECTING_SECONDS),
            limits=httpx2.Limits(max_connections=None),
            follow_redirects=True,
        )
        self._loop = self.enter_context(anyio.from_thread.start_blocking_portal())
        self.callback(self._loop.call, self._loop.stop, True)  # cancels a request that Ctrl-C left behind
        self._client = self.enter_context(self._loop.wrap_async_context_manager(client))

    def call(self, route: str, body: Any = None, timeout: float | None = None) -> Any:
        """Post `body` to a route, or get the route if there is none. Return the JSON, or None if it is not JSON."""
        url = self._base.copy_with(path=f"{self._base.path.rstrip('/')}/{route}")
        headers = {"Authorization": f"Bearer {self._key or 'none'}"}
        response, content = self._loop.call(self._send, url, headers, body, timeout or self._timeout)
        try:
            answer = json.loads(content)
        except (ValueError, RecursionError):
            if response.is_success and content.strip()[:1] in (b"", b"{"):
                raise PassingError(f"the response of {self.url} broke off") from None
            answer = None
        error = _error_in(answer)
        if response.is_success and not error:
            return answer
        raise self._failure(response, error or answer or content.decode(errors="replace") or response.reason_phrase)

    def download(self, url: str) -> bytes:
        """Fetch an image without the key, which is not meant for the host that stores it."""
        if not _is_url(url):
            raise RequestError("the response has neither b64_json nor a web address")
        response, content = self._loop.call(self._send, url, {}, None, self._timeout)
        if not response.is_success:
            raise PassingError(f"the image could not be fetched: {response.status_code}")
        return bytes(content)

    async def _send(self, url: Any, headers: dict[str, str], body: Any, timeout: float) -> tuple[Any, bytes]:
        content, method = bytearray(), "GET" if body is None else "POST"
        try:
            with anyio.fail_after(timeout):
                async with self._client.stream(method, url, headers=headers, json=body) as response:
                    async for chunk in response.aiter_bytes():
                        content += chunk
                        if len(content) > MOST_BYTES:
                            raise RequestError(f"the response is too large: over {MOST_BYTES:,} bytes")
        except TimeoutError:
            raise PassingError(f"no reply came within the timeout of {timeout:g} s") from None
        except httpx2.HTTPError as error:
            raise UnreachableError(f"cannot reach {self.url}: {self._one_line(str(error) or repr(error))}") from None
        return response, bytes(content)

    def _failure(self, response: httpx2.Response, error: Any) -> RequestError:
        fields = error if isinstance(error, dict) else {}
        status, said = response.status_code, json.dumps(error)
        if response.is_success:  # OpenRouter sends a provider's error inside a 200, with the status as its code
            status = int(code) if (code := str(fields.get("code"))).isdecimal() and len(code) == 3 else 502
        raw = metadata.get("raw") if isinstance(metadata := fields.get("metadata"), dict) else None
        words = ": ".join(str(it) for it in (fields.get("message") or fields.get("detail") or error, raw) if it)
        cause = f"{self.url} answered {status}: {self._one_line(words)}"
        if status == 401:
            return FatalError(f"{cause}; {self.advice}")
        if status == 402 or fields.get("code") == "insufficient_quota":
            return FatalError(cause)
        if status in (408, 409, 429) or status >= 500:
            return PassingError(cause, _seconds_to_wait(response.headers))
        return RejectedError(cause, status, said)

    def _one_line(self, text: str) -> str:
        """Make a server's words fit to print and store: one short line, without the key that some servers quote."""
        line = " ".join((text.replace(self._key, "[key]") if self._key else text).split())
        return "".join(filter(str.isprintable, line))[:300]


class UnreachableError(PassingError):
    """The connection could not be made, or it broke."""


def _error_in(answer: Any) -> Any:
    """Find the error in a response. Gemini puts it in a list, and OpenRouter may put it in the choice."""
    match answer:
        case {"error": error} | [{"error": error}, *_] if error:
            return error
        case {"choices": [{"error": error}, *_]}:
            return error
    return None


def _seconds_to_wait(headers: httpx2.Headers) -> float | None:
    """Read OpenAI's `Retry-After-Ms`, or else `Retry-After`, which holds seconds or a date."""
    with contextlib.suppress(KeyError, ValueError):
        return float(headers["Retry-After-Ms"]) / 1000
    with contextlib.suppress(KeyError, ValueError):
        return float(headers["Retry-After"])
    with contextlib.suppress(KeyError, ValueError):
        return email.utils.parsedate_to_datetime(headers["Retry-After"]).timestamp() - time.time()
    return None


def _is_url(text: str) -> bool:
    try:
        url = httpx2.URL(text)
    except httpx2.InvalidURL:
        return False
    return url.scheme in ("http", "https") and bool(url.host) and (url.port is None or 0 < url.port < 2**16)
