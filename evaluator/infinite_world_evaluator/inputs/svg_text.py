"""SVG text is drawn, whether it is a document alone or a language model's whole reply."""

import io
import json

import numpy as np
from PIL import Image

from ..support.jit import Bytes
from ..support.replies import check_reply
from ..svg.errors import NoSvgError
from ..svg.extraction import find_svg
from ..svg.renderer import render_png
from .transparency import flatten

SVG_SIZE = 1024  # pixels along the longer side


def load_reply(reply: str, size: int = SVG_SIZE) -> Bytes:
    """Draw the SVG in a reply as RGB bytes, with `size` pixels along the longer side. A reply is never a file's name.

    Raises:
        ImageError: The reply gives no picture. The subclasses in `svg.errors` tell the reasons apart.
        RuntimeError: Our renderer failed, which is not the reply's fault.
    """
    check_reply(reply)
    return flatten(np.asarray(Image.open(io.BytesIO(render_png(find_svg(reply), size)))))


def from_svg_file(content: bytes) -> Bytes:
    """Draw the SVG in a file that is not an image of another kind."""
    check_reply(content)
    try:
        # Markup is ASCII, so it is enough to tell UTF-16 and UTF-32 from the rest.
        return load_reply(content.decode(json.detect_encoding(content), errors="replace"))
    except NoSvgError as error:
        if b"<svg" in content:
            raise
        raise NoSvgError("not an image that Pillow knows, nor a well-formed SVG") from error
