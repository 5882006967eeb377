"""SVG text is drawn, whether it is a document alone or a language model's whole reply."""

import json

from ..support.arrays import Bytes
from ..support.errors import ImageError
from ..support.replies import MOST_REPLY_CHARS
from ..svg.errors import NoSvgError, SvgError
from ..svg.extraction import find_svg
from ..svg.renderer import render
from .transparency import flatten

SVG_SIZE = 1024  # pixels along the longer side


def load_reply(reply: str, size: int = SVG_SIZE) -> Bytes:
    """Draw the SVG in a reply as RGB bytes, with `size` pixels along the longer side. A reply is never a file's name.

    Raises:
        SvgError: The reply gives no picture. Its subclasses tell the reasons apart.
        RuntimeError: Our renderer failed, which is not the reply's fault.
    """
    if len(reply) > MOST_REPLY_CHARS:
        raise SvgError(f"the reply is too large: the limit is {MOST_REPLY_CHARS:,} characters")
    return flatten(render(find_svg(reply), size))


def from_svg_file(content: bytes) -> Bytes:
    """Draw the SVG in a file that is not an image of another kind."""
    if len(content) > MOST_REPLY_CHARS:
        raise ImageError(f"not an image, and too large for SVG: the limit is {MOST_REPLY_CHARS:,} bytes")
    try:
        # Markup is ASCII, so it is enough to tell UTF-16 and UTF-32 from the rest.
        return load_reply(content.decode(json.detect_encoding(content), errors="replace"))
    except NoSvgError as error:
        if b"<svg" in content:
            raise
        raise ImageError("not an image (PNG, JPEG, WebP or the like), nor a well-formed SVG") from error
