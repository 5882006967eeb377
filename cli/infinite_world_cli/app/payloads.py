"""Readings and pictures are put here in the form in which the screens get them."""

import base64
import io
from typing import Any

from PIL import Image

from infinite_world import Reading

MOST_SIDE = 1536  # pixels


def png_of(picture: Image.Image) -> bytes:
    """Encode a picture as PNG, made smaller if it is longer than `MOST_SIDE`."""
    picture = picture.copy()
    picture.thumbnail((MOST_SIDE, MOST_SIDE))
    picture.save(buffer := io.BytesIO(), "PNG", compress_level=1)
    return buffer.getvalue()


def data_url(picture: Image.Image) -> str:
    """Encode a picture so that it can stand in an `img` element."""
    return "data:image/png;base64," + base64.b64encode(png_of(picture)).decode()


def in_words(reading: Reading) -> dict[str, Any]:
    """Give what was read, what was set aside, and any doubt."""
    return {"words": str(reading), "ignored": reading.ignored, "doubt": reading.doubt}
