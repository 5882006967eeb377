"""SVG is drawn by resvg, with nothing from outside the document: no files, no network and no fonts."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import resvg_py
from PIL import Image

from ..support.errors import ImageError
from ..support.jit import Bytes

SVG_SIZE = 1024  # pixels along the longer side
MOST_SVG_BYTES = 2**24


def from_svg(source: str | bytes) -> Bytes:
    """Draw an SVG as RGBA bytes. A string may have prose or a code fence round it, as language models write."""
    if len(source) > MOST_SVG_BYTES:
        raise ImageError(f"not an image that Pillow knows, nor an SVG within the limit of {MOST_SVG_BYTES:,} bytes")
    if isinstance(source, str) and (start := re.search(r"<\?xml|<!DOCTYPE|<svg", source)):
        body, closing, _ = source[start.start() :].rpartition("</svg>")
        source = body + closing or source[start.start() :]
    try:
        root = ElementTree.fromstring(source)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise ImageError(f"not an image that Pillow knows, nor a well-formed SVG ({error})") from None
    if root.tag.rpartition("}")[2] != "svg":
        raise ImageError(f"not an image: its root element is {root.tag}, not svg")
    for element in root.iter():
        if "}" not in element.tag:
            element.tag = "{http://www.w3.org/2000/svg}" + element.tag
        for name, value in list(element.attrib.items()):
            if name.endswith("href") and not re.match(r"#[\w.:-]*$|data:[\w/+;=.-]*,", value):
                del element.attrib[name]
    try:
        document = ElementTree.tostring(root, encoding="unicode")
        png = resvg_py.svg_to_bytes(
            svg_string=document, width=SVG_SIZE, height=SVG_SIZE, dpi=96, skip_system_fonts=True
        )
    except (ValueError, RecursionError) as error:
        raise ImageError(f"the SVG cannot be drawn: {error}") from None
    return np.array(Image.open(io.BytesIO(bytes(png))).convert("RGBA"))
