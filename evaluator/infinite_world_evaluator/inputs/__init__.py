"""Every entry point loads its images here. Anything that holds an image becomes upright, opaque, 8-bit RGB."""

import io
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from PIL import Image

from ..support.arrays import Bytes
from ..support.errors import ImageError, InfiniteWorldError
from ..svg.errors import SvgError
from ..svg.extraction import SVG_TAG
from .arrays import ValueRange, from_array, is_one_image, to_numpy
from .files import from_file, from_pillow
from .svg_text import load_reply
from .transparency import flatten

__all__ = ["ValueRange", "is_reply", "load_image", "load_reply", "split_batch"]

# The name of a file has a suffix. It has spaces only along with a folder, since a sentence may end in a name too.
_PATH = re.compile(r"(?:\S+|\S*(?: \S*)?[/\\].*)\.[A-Za-z]\w{1,4}")


def is_reply(text: str) -> bool:
    """Say whether a string is a model's reply. Otherwise it names a file, or looks as if it should."""
    return bool(SVG_TAG.search(text)) or len(text) > 4096 or not (os.path.exists(text) or _PATH.fullmatch(text))


def load_image(image: Any, value_range: ValueRange | None = None) -> Bytes:
    """Return an image in any supported form as a (height, width, 3) array of bytes.

    The array is contiguous, so that the reader's kernels need not each copy it.
    """
    rgb = flatten(_pixels(image, value_range))
    return rgb if rgb.flags.carray else rgb.copy()


def _pixels(image: Any, value_range: ValueRange | None) -> Bytes:
    if isinstance(image, np.ndarray):  # the commonest case, so it is spared the other checks
        return from_array(to_numpy(image), value_range)
    if isinstance(image, Mapping) and (image.get("bytes") or image.get("path")):  # an undecoded `datasets` image
        image = image.get("bytes") or image["path"]
    if isinstance(image, Image.Image):
        return from_pillow(image, value_range)
    if isinstance(image, str) and is_reply(image):
        return load_reply(image)
    if isinstance(image, bytes | bytearray | memoryview):
        return from_file(io.BytesIO(image), value_range)
    if isinstance(image, str | os.PathLike):
        try:
            with open(image, "rb") as file:
                return from_file(file, value_range)
        except SvgError as error:
            raise type(error)(f"{str(image)[:300]}: {error}") from None
        except (OSError, ValueError) as error:
            raise ImageError(f"{str(image)[:300]}: {getattr(error, 'strerror', None) or error}") from None
    if hasattr(image, "read"):
        return from_file(io.BytesIO(image.read()), value_range)
    return from_array(to_numpy(image), value_range)


def split_batch(images: Any, expected: int) -> Iterable[Any]:
    """Return the images of a batch, a sequence or an iterator. A single image becomes a list of one.

    `expected` is the number of targets. It reveals a shape that could be one colour image or several grey ones.
    """
    if isinstance(images, Image.Image | str | bytes | os.PathLike | Mapping):
        return [images]
    shape = tuple(getattr(images, "shape", ()))
    if len(shape) >= 2 and is_one_image(shape):
        if len(shape) == 3 and expected == shape[0] > 1:
            raise ImageError(f"shape {shape} could be one image or {expected} grey ones; add a batch or a channel axis")
        return [images]
    if not isinstance(images, Iterable) and not hasattr(images, "__getitem__"):
        raise InfiniteWorldError(f"expected a sequence or a batch of images, not {type(images).__name__}")
    return images  # type: ignore[no-any-return]
