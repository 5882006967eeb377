"""A back end is one way of reaching a model. It takes a `Request`, and gives a `Reply` or raises `RequestError`."""

import abc
import base64
import contextlib
import io
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from PIL import Image

from ..sources.saved_replies import DONE, Key, Status
from .settings import ModelSettings

ModelLike = str | os.PathLike[str] | Callable[..., Any]


class Request(NamedTuple):
    """A request asks for one sample of one prompt. A question also has `draw`, which gives its image."""

    id: str
    text: str
    sample: int = 0
    draw: Callable[[], Image.Image] | None = None

    @property
    def key(self) -> Key:
        """This tells the request from the others of its run."""
        return self.id, self.sample


@dataclass(frozen=True)
class Reply:
    """A reply is a model's text or the bytes of its image file. `details` are further fields of its `Entry`."""

    content: str | bytes
    status: Status = DONE
    details: Mapping[str, Any] = field(default_factory=dict)


class RequestError(Exception):
    """A request got no reply, which says nothing of the model."""


class PassingError(RequestError):
    """The same request may succeed later. `wait` is the seconds that the server asked us to let pass."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class FatalError(RequestError):
    """No other request would get a reply either."""


class BackEnd(abc.ABC):
    """Making a back end is cheap. `connect` does the rest, and only if there is something to ask."""

    through: ClassVar[str]  # its name in `run.json`
    libraries: ClassVar[tuple[str, ...]] = ()  # whose versions are recorded
    concurrency: ClassVar[int] = 1  # the requests under way at once, unless the user says otherwise

    def __init__(self, model: Any, task: str, settings: ModelSettings) -> None:
        self.model, self.task, self.settings = model, task, settings
        self.name = model if isinstance(model, str) else getattr(model, "__name__", type(model).__name__)
        common = {key: settings[key] for key in ("temperature", "top_p", "max_tokens") if settings[key] is not None}
        self.sampling: dict[str, Any] = {**common, **(settings["extra"] or {})}
        self.sent: dict[str, Any] | None = None  # the sampling settings, if the model took them only in another form
        self.identity: dict[str, Any] = {}  # what `connect` finds that tells the model from another of its name
        self.is_named = settings["name"] is not None  # whether the user chose its name, and so vouches for it
        self.opened = contextlib.ExitStack()  # what `connect` takes, to be given back when the session ends

    @staticmethod
    @abc.abstractmethod
    def accepts(model: Any, task: str, settings: ModelSettings) -> bool:
        """Say whether this is the way to reach what the user gave as a model."""

    def connect(self) -> None:  # noqa: B027
        """Load the model, or check that it is there."""

    @abc.abstractmethod
    def ask(self, request: Request, seed: int) -> Reply:
        """Try once to get a reply. Several threads may call this at once."""


def png_of(image: Image.Image) -> bytes:
    """Encode an image as PNG."""
    image.save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def data_url(image: Image.Image) -> str:
    """Encode an image as a chat message carries it."""
    return f"data:image/png;base64,{base64.b64encode(png_of(image)).decode()}"
