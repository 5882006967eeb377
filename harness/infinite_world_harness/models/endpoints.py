"""A model is reached through an OpenAI-compatible endpoint, for chat or for images."""

import base64
import re
import time
from typing import Any

from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..sources.reply_tables import text_of
from ..sources.saved_replies import CUT_OFF, DONE, REFUSED, Status
from .connection import Connection, RejectedError, UnreachableError
from .exchange import BackEnd, FatalError, PassingError, Reply, Request, RequestError, data_url
from .settings import ModelSettings
from .weights import digest_of_files

_OWN_FIELDS = {"model", "messages", "prompt", "n", "stream"}
# These codes and fields of an error say that one prompt was refused.
_MODERATED = re.compile(r'"(?:content_filter|content_policy_violation|moderation_blocked|flagged_input)"')
_UNKNOWN_FIELD = re.compile(r"unsupported|not supported|unknown|unrecognized|not permitted|instead", re.IGNORECASE)
_BROKEN_OFF = ("error", "abort", "aborted", "insufficient_system_resource")  # finish reasons that are the server's
_AT_THE_LIMIT = ("length", "model_length", "max_tokens")
_HARMLESS = Request("control", "A red square.")
_LISTING_SECONDS = 10
_CLOCK_SKEW = 86_400  # seconds by which a server's clock may be wrong
_MOST_MODELS_NAMED = 8


class Endpoint(BackEnd):
    """The sampling settings go into each request. Their `seed` is true or false, and says whether a seed is sent."""

    through, concurrency = "endpoint", 8

    def __init__(self, model: Any, task: str, settings: ModelSettings) -> None:
        super().__init__(model, task, settings)
        self.sampling.setdefault("seed", task != "image")  # OpenAI's protocol for images has no seed
        if taken := sorted(_OWN_FIELDS & self.sampling.keys()):
            raise InfiniteWorldError(f"extra cannot set {taken[0]}: the run sets it, and asks for one sample at a time")
        if not isinstance(self.sampling["seed"], bool):
            raise InfiniteWorldError("in extra, seed is true or false; give the number as --seed")
        self._has_replied, self._listed = False, dict[str, Any]()
        self.is_named = True

    @staticmethod
    def accepts(model: Any, task: str, settings: ModelSettings) -> bool:
        """Take any name."""
        return isinstance(model, str)

    def connect(self) -> None:
        """Check that the server is there, and keep what it says of the model. Many list only some models, or none."""
        self._server = self.opened.enter_context(Connection(self.settings["base_url"], self.settings["timeout"]))
        entry = self._entry()
        self._is_unlisted = bool(self._listed) and not entry
        # Ollama's date is that of the weights. vLLM and llama.cpp give the present time, which a second look shows.
        if isinstance(date := entry.get("created"), int) and abs(date - time.time()) < _CLOCK_SKEW:
            time.sleep(1)
            entry["created"] = date if self._entry().get("created") == date else None
        found = {key: entry.get(key) for key in ("root", "parent", "created", "digest")}
        found["weights"] = digest_of_files(str(entry.get("root") or self.model))
        self.identity = {key: value for key, value in found.items() if value}

    def _entry(self) -> dict[str, Any]:
        try:
            self._listed = {str(it["id"]): it for it in self._server.call("models", timeout=_LISTING_SECONDS)["data"]}
        except UnreachableError as error:
            raise InfiniteWorldError(str(error)) from None
        except (RequestError, LookupError, TypeError):
            return {}
        return dict(self._listed.get(self.model) or self._listed.get(f"{self.model}:latest", {}))

    def ask(self, request: Request, seed: int) -> Reply:
        """Ask for one image or one chat completion."""
        try:
            response = self._post_unless_forbidden(request, seed)
        except RejectedError as error:
            if error.status == 403 or _MODERATED.search(error.said):
                return Reply(b"" if self.task == "image" else "", REFUSED, {"refusal": str(error)})
            if not self._has_replied and (error.status in (404, 405) or self._is_unlisted):
                raise FatalError(f"{error}; {self._advice()}") from None
            raise
        except PassingError as error:  # `transformers serve` answers 500 to a name that it cannot load
            if self._has_replied or not self._is_unlisted:
                raise
            raise PassingError(f"{error}; {self._advice()}", error.wait) from None
        try:
            reply = self._image_in(response) if self.task == "image" else _completion_in(response)
        except (AttributeError, LookupError, TypeError, ValueError):  # a web page or other JSON fails where it is read
            cause = f"what {self._server.url} sent is not {'an image' if self.task == 'image' else 'a chat completion'}"
            if self._has_replied or (isinstance(response, dict) and {"choices", "data"} & response.keys()):
                raise PassingError(cause) from None
            raise FatalError(f"{cause}; {self._advice()}") from None
        self._has_replied = True
        return reply

    def _post_unless_forbidden(self, request: Request, seed: int) -> Any:
        """Send a request. A 403 is raised only if it is for this prompt, so a bad key never scores as a refusal."""
        try:
            return self._post(request, seed)
        except RejectedError as error:
            if error.status != 403 or _MODERATED.search(error.said):
                raise
        try:
            self._post(_HARMLESS, seed)
        except RejectedError as error:
            raise FatalError(f"{error}; {self._server.advice}") from None
        return self._post(request, seed)

    def _post(self, request: Request, seed: int, sampling: dict[str, Any] | None = None) -> Any:
        """Send a request. If the server rejects a field that has another form, use that form from now on."""
        sampling = sampling or self.sent or self.sampling
        body = {name: value for name, value in sampling.items() if name != "seed"} | {"model": self.model}
        body |= {"seed": seed} if sampling["seed"] else {}
        try:
            if self.task == "image":
                response = self._server.call("images/generations", body | {"prompt": request.text})
            else:
                response = self._server.call("chat/completions", body | {"messages": [_message_of(request)]})
        except RejectedError as error:
            if error.status not in (400, 422) or (amended := _amended(sampling, error.said)) == sampling:
                raise
            return self._post(request, seed, amended)
        if sampling != self.sampling:
            self.sent = sampling
        return response

    def _advice(self) -> str:
        if self._is_unlisted:
            return f"it lists no model {self.model!r}, but has {', '.join([*self._listed][:_MOST_MODELS_NAMED])}"
        return "check the model's name, and --base-url, which usually ends with /v1"

    def _image_in(self, response: Any) -> Reply:
        made = response["data"][0]
        source = made.get("b64_json") or made.get("url") or ""
        is_inline = made.get("b64_json") or source.startswith("data:")
        content = base64.b64decode(source.rpartition(",")[2]) if is_inline else self._server.download(source)
        return Reply(content, details={"revised_prompt": made.get("revised_prompt")})


def _message_of(request: Request) -> dict[str, Any]:
    if not request.draw:
        return {"role": "user", "content": request.text}
    image = {"type": "image_url", "image_url": {"url": data_url(request.draw())}}
    return {"role": "user", "content": [image, {"type": "text", "text": request.text}]}


def _amended(sampling: dict[str, Any], said: str) -> dict[str, Any]:
    """Return the settings without the field that an error names. A temperature is never dropped: it changes scores."""
    if "max_tokens" in sampling and "max_tokens" in said and _UNKNOWN_FIELD.search(said):
        return {"max_completion_tokens" if name == "max_tokens" else name: value for name, value in sampling.items()}
    return sampling | {"seed": False} if re.search(r"\bseed\b", said, re.IGNORECASE) else sampling


def _completion_in(response: Any) -> Reply:
    choice, usage = response["choices"][0], response.get("usage") or {}
    ending = str(choice.get("finish_reason")).lower()
    if ending in _BROKEN_OFF:
        raise PassingError(f"the server broke off its reply, with the finish reason {ending}")
    status: Status = CUT_OFF if ending in _AT_THE_LIMIT else REFUSED if ending == "content_filter" else DONE
    message = choice["message"] if status == DONE else choice.get("message") or {}
    details = {
        "finish_reason": choice.get("finish_reason"),
        "served_model": response.get("model"),
        "reasoning": text_of(message.get("reasoning_content") or message.get("reasoning")) or None,
        "refusal": message.get("refusal"),
        "tokens": usage.get("completion_tokens"),
        "prompt_tokens": usage.get("prompt_tokens"),
    }
    return Reply(text_of(message.get("content")), REFUSED if message.get("refusal") else status, details)
