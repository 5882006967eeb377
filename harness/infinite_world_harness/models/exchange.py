"""Every way of reaching a model takes a `Request`, and gives a `Reply` or raises `RequestError`."""

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from PIL import Image

from ..sources.run_folders import DONE


class Request(NamedTuple):
    """A request asks for one sample of one prompt. A question also has `draw`, which gives its image."""

    id: str
    sample: int
    text: str
    seed: int
    draw: Callable[[], Image.Image] | None = None


@dataclass(frozen=True)
class Reply:
    """A reply is a model's text or the bytes of its image file. `details` is whatever else the server said."""

    content: str | bytes
    status: str = DONE
    details: dict[str, Any] = field(default_factory=dict)


class RequestError(Exception):
    """A request got no reply, which says nothing of the model. If `is_fatal`, no other request would get one."""

    def __init__(self, cause: str, is_fatal: bool = False) -> None:
        super().__init__(cause)
        self.is_fatal = is_fatal


Ask = Callable[[Request], Reply]


def png_of(image: Image.Image) -> bytes:
    """Encode an image as PNG."""
    image.save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def data_url(image: Image.Image) -> str:
    """Encode an image as a chat message carries it."""
    return f"data:image/png;base64,{base64.b64encode(png_of(image)).decode()}"
