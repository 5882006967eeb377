"""A model is reached through an OpenAI-compatible endpoint, for chat or for images.

The `openai` client does the retrying: on 408, 409, 429, 5xx and lost connections, with backoff and `Retry-After`.
"""

import base64
import contextlib
import os
import re
import urllib.parse
import urllib.request
from collections.abc import Iterator, Mapping
from typing import Any

import openai

from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..sources.reply_tables import text_of
from ..sources.run_folders import CUT_OFF, DONE, REFUSED
from .exchange import Reply, Request, RequestError, data_url

KEY = "OPENAI_API_KEY"
MOST_IMAGE_BYTES = 2**28
_POLICY_CODES = ("content_filter", "content_policy_violation", "moderation_blocked")  # of a refusal sent as an error
_OWN_FIELDS = {"model", "messages", "prompt", "n", "stream"}
_CONNECTING_SECONDS = 10
_MOST_MODELS_NAMED = 8


class Endpoint:
    """An endpoint sends requests for one model. Making it checks that the server is there.

    `sampling` goes into each request's body. Its `seed` is true or false, and says whether the request's seed is sent.
    """

    def __init__(
        self, model: str, base_url: str | None, sampling: Mapping[str, Any], retries: int, timeout: float
    ) -> None:
        self._key = os.environ.get(KEY, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InfiniteWorldError(f"{KEY} holds a character that no key has; copy it again")
        if not (base_url or os.environ.get("OPENAI_BASE_URL") or self._key):
            raise InfiniteWorldError(f"give --base-url, such as http://127.0.0.1:8000/v1; or set {KEY} to use OpenAI")
        if base_url is not None and not _is_url(base_url):
            raise InfiniteWorldError("--base-url must be an address such as http://127.0.0.1:8000/v1")
        if taken := sorted(_OWN_FIELDS & sampling.keys()):
            raise InfiniteWorldError(f"extra cannot set {taken[0]}: the run sets it, and asks for one sample at a time")
        if not isinstance(sampling["seed"], bool):
            raise InfiniteWorldError("in extra, seed is true or false; give the number as --seed")
        self._model, self._sampling, self._timeout = model, sampling, timeout
        self._client = openai.OpenAI(
            api_key=self._key or "none",  # the client insists on one, and local servers ignore it
            base_url=base_url,
            max_retries=retries,
            timeout=openai.Timeout(timeout, connect=_CONNECTING_SECONDS),
        )
        self._url = re.sub(r"//[^/]*@|\?.*", lambda it: "//" * it[0].endswith("@"), str(self._client.base_url))
        self._has_replied = False
        self._listed = self._list_models()

    def chat(self, request: Request) -> Reply:
        """Send a request's text, and its image if it has one, as a user's message."""
        content: Any = request.text
        if request.draw:
            image = {"type": "image_url", "image_url": {"url": data_url(request.draw())}}
            content = [image, {"type": "text", "text": request.text}]
        with self._explaining("a chat completion"):
            response = self._client.chat.completions.create(
                model=self._model, messages=[{"role": "user", "content": content}], extra_body=self._body(request)
            )
            choice = response.choices[0]
            message, ending = choice.message.to_dict(warnings=False), str(choice.finish_reason)
            if ending in ("error", "abort"):
                raise RequestError(f"the server broke off its reply, with the finish reason {ending}")
            is_refused = message.get("refusal") or ending == "content_filter"
            details = {
                "finish_reason": choice.finish_reason,
                "served_model": response.model,
                "reasoning": message.get("reasoning_content") or message.get("reasoning"),
                "refusal": message.get("refusal"),
                "tokens": response.usage and response.usage.completion_tokens,
            }
            status = REFUSED if is_refused else CUT_OFF if ending == "length" else DONE
            return Reply(text_of(message.get("content")), status, details)
        return Reply("", REFUSED)

    def image(self, request: Request) -> Reply:
        """Ask for one image, which comes in the response or at an address that the response gives."""
        with self._explaining("an image"):
            response = self._client.images.generate(
                model=self._model, prompt=request.text, extra_body=self._body(request)
            )
            made = (response.data or [])[0]
            content = base64.b64decode(made.b64_json) if made.b64_json else self._download(made.url or "")
            return Reply(content, details={"revised_prompt": made.revised_prompt})
        return Reply(b"", REFUSED)

    def _body(self, request: Request) -> dict[str, Any]:
        body = {name: value for name, value in self._sampling.items() if name != "seed"}
        return body | {"seed": request.seed} if self._sampling["seed"] else body

    def _download(self, url: str) -> bytes:
        """Fetch an image without the key, which is not meant for the host that stores it."""
        if not (_is_url(url) or url.startswith("data:")):
            raise RequestError("the response has neither b64_json nor a web address")
        try:
            with urllib.request.urlopen(url, timeout=self._timeout) as file:
                return bytes(file.read(MOST_IMAGE_BYTES))
        except OSError as error:
            raise RequestError(f"the image could not be fetched: {error}") from None

    def _list_models(self) -> list[str]:
        """Ask for the server's models. Many servers list only some or none, so the list just explains an error."""
        try:
            impatient = self._client.with_options(max_retries=0, timeout=_CONNECTING_SECONDS)
            return [str(model.id) for model in impatient.models.list().data]
        except openai.APIConnectionError as error:
            raise InfiniteWorldError(self._unreachable(error)) from None
        except (openai.APIError, AttributeError, TypeError, ValueError):
            return []

    @contextlib.contextmanager
    def _explaining(self, expected: str) -> Iterator[None]:
        """Turn the client's errors into a `RequestError` with the cause. A refusal ends the block with no error."""
        try:
            yield
        except openai.APIStatusError as error:
            if error.code not in _POLICY_CODES:
                raise self._failure(error) from None
        except openai.APITimeoutError:
            raise RequestError(f"no reply came within the timeout of {self._timeout:g} s") from None
        except openai.APIConnectionError as error:
            raise RequestError(self._unreachable(error)) from None
        except (openai.APIError, AttributeError, IndexError, TypeError, ValueError):
            # The client does not check what a server sends, so a web page or other JSON fails where it is read.
            cause = f"what {self._url} sent is not {expected}; check --base-url, which usually ends with /v1"
            raise RequestError(cause, is_fatal=not self._has_replied) from None
        self._has_replied = True

    def _failure(self, error: openai.APIStatusError) -> RequestError:
        body, status = error.body, error.status_code
        said = body.get("message") or body.get("detail") or body if isinstance(body, dict) else body
        cause = f"{self._url} answered {status}: {self._without_key(str(said or error.response.reason_phrase))}"
        if status in (401, 403):
            return RequestError(f"{cause}; {'check' if self._key else 'set'} {KEY}", is_fatal=True)
        if status == 402 or error.code == "insufficient_quota":
            return RequestError(cause, is_fatal=True)
        if status in (408, 429) or self._has_replied:
            return RequestError(cause)
        if self._listed and self._model not in self._listed:
            names = ", ".join(self._listed[:_MOST_MODELS_NAMED])
            return RequestError(f"{cause}; it lists no model {self._model!r}, but has {names}", is_fatal=True)
        if status in (404, 405):
            return RequestError(f"{cause}; check the model's name, and --base-url, which usually ends with /v1", True)
        return RequestError(cause)

    def _unreachable(self, error: openai.APIConnectionError) -> str:
        return f"cannot reach {self._url}: {self._without_key(str(error.__cause__ or error))}"

    def _without_key(self, text: str) -> str:
        """Make a server's words fit to print and store: one short line, without the key that some servers quote."""
        line = " ".join((text.replace(self._key, "[key]") if self._key else text).split())
        return "".join(filter(str.isprintable, line))[:300]


def _is_url(text: str) -> bool:
    try:
        parts = urllib.parse.urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and text.isprintable()
    except ValueError:
        return False
