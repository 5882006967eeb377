"""SVG text is drawn, whether it is a document alone or a language model's whole reply."""

import io
import json

import numpy as np
from PIL import Image

from ..support.errors import ImageError
from ..support.jit import Bytes
from ..svg.extraction import find_drawing
from ..svg.renderer import render_png

SVG_SIZE = 1024  # pixels along the longer side
MOST_SVG_BYTES = 2**24


def from_svg(source: str | bytes) -> Bytes:
    """Draw the last complete SVG in a text's final answer as RGBA bytes. A file's bytes give the same as its text."""
    return np.asarray(Image.open(io.BytesIO(draw_svg(source, SVG_SIZE))))


def draw_svg(source: str | bytes, size: int) -> bytes:
    """Draw that SVG as a PNG whose longer side has `size` pixels."""
    if len(source) > MOST_SVG_BYTES:
        raise ImageError(f"not an image that Pillow knows, nor an SVG within the limit of {MOST_SVG_BYTES:,} bytes")
    if isinstance(source, bytes):
        # Markup is ASCII and text is not drawn, so it is enough to tell UTF-16 and UTF-32 from the rest.
        source = source.decode(json.detect_encoding(source), errors="replace")
    return render_png(find_drawing(source), size)
