"""Every source gives a model's images in the form that this module defines."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from infinite_world_evaluator.inputs import load_image, load_reply
from infinite_world_evaluator.support.arrays import Bytes
from infinite_world_evaluator.support.errors import ImageError

Content = Path | bytes | str | ImageError  # a text is a reply, and never the name of a file


class Sample(NamedTuple):
    """A sample is one file or row of a source. Its content is loaded only if a prompt asks for it."""

    name: str
    load: Callable[[], Content] | None  # None for a file that is no image
    row: dict[str, Any] | None = None  # what the source itself says of it


class Source(NamedTuple):
    """A source is a single pass over a model's images, with their number where it is known.

    `listing` names the files that may be samples, each with the id that the source states for it or else None. It is
    None for a stream, whose names are not known beforehand.
    """

    samples: Iterator[Sample]
    total: int | None = None
    listing: Mapping[str, str | None] | None = None


def pixels_of(content: Content) -> Bytes:
    """Decode or draw a sample, or raise the `ImageError` that says why it gives no picture."""
    if isinstance(content, ImageError):
        raise content
    return load_reply(content) if isinstance(content, str) else load_image(content)


def size_of(content: Content) -> int:
    """Return a sample's length in bytes or characters, or 0 if it has no content. Reading it will say why."""
    if isinstance(content, bytes | str):
        return len(content)
    try:
        return content.stat().st_size if isinstance(content, Path) else 0
    except OSError:
        return 0
