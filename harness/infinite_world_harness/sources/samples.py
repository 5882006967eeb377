"""Every source gives a model's images in the form that this module defines."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from infinite_world_evaluator.support.errors import ImageError

Content = Path | bytes | ImageError


class Sample(NamedTuple):
    """A sample is one file or row of a source. Its content is loaded only if a prompt asks for it."""

    name: str
    load: Callable[[], Content] | None  # None for a file that is no image
    row: dict[str, Any] | None = None  # what the source itself says of it


class Source(NamedTuple):
    """A source is a single pass over a model's images, with their number where it is known."""

    samples: Iterator[Sample]
    total: int | None = None
    has_folders: bool = False
