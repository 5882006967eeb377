"""Readings and pictures are put here in the form in which the screens get them."""

import base64
import io
from typing import Any

from PIL import Image

from infinite_world import Reading

MOST_SIDE = 1536  # pixels


def png_of(picture: Image.Image, most_side: int | None = MOST_SIDE) -> bytes:
    """Encode a picture as PNG, made smaller if it is longer than `most_side`."""
    picture = picture.copy()
    picture.thumbnail((most_side, most_side) if most_side else picture.size)
    picture.save(buffer := io.BytesIO(), "PNG", compress_level=1)
    return buffer.getvalue()


def data_url(picture: Image.Image, most_side: int | None = MOST_SIDE) -> str:
    """Encode a picture so that it can stand in an `img` element."""
    return "data:image/png;base64," + base64.b64encode(png_of(picture, most_side)).decode()


def in_words(reading: Reading) -> dict[str, Any]:
    """Give what was read, what was set aside, and any doubt."""
    return {"words": str(reading), "ignored": reading.ignored, "doubt": reading.doubt}
