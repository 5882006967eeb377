"""A drawing is parsed, styled, given a canvas, and painted by resvg. All of this happens in the child process."""

import contextlib
import copy
import io
import math
from collections.abc import Mapping
from xml.etree.ElementTree import Element

import resvg_py
from PIL import Image

from ..support.errors import ImageError
from .cascade import Declaration, Declared, cascade
from .css_values import InvalidValue, background_of, length
from .extraction import SvgSource
from .markup import SHAPES, Document, parse_drawing, serialize
from .properties import Context, compute_style, expand_uses, view_box, write_attributes
from .transforms import Box, placed

WINDOW = 2048  # pixels a side: what a drawing with no size is looked for in
PROBE_SIZE = 256  # pixels a side: how finely it is looked for


def paint(drawing: SvgSource, size: int) -> bytes:
    """Return a drawing as a PNG whose longer side has `size` pixels, or raise `ImageError`."""
    document = parse_drawing(drawing)
    svg, declared = document.svg, cascade(document.page)
    expand_uses(svg, declared)
    context = Context({}, Box(0, 0, 0, 0), 1.0, frozenset(element.get("id", "") for element in svg.iter()))
    background = None
    for element in _ancestry(document):
        style, context = compute_style(element, declared, context)
        for name, value in style.items():
            if name in ("background", "background-color", "background-image"):
                color = background_of(value)
                background = color if color and color[7:] != "00" else background

    # The element's size, place and inherited properties are settled here, so its own declarations of them go.
    width, height = _stated_side(style, "width"), _stated_side(style, "height")
    moves = {name: style[name] for name in style if name.startswith("transform") or name in ("rotate", "scale")}
    settled = {"x", "y", "width", "height", "transform", "translate", *moves}
    declared[svg] = [Declaration(*each) for each in {**context.inherited, **style}.items() if each[0] not in settled]
    turned = Element("svg", transform=svg.get("transform", ""))
    svg.attrib = {name: value for name, value in svg.items() if name in ("id", "viewBox", "preserveAspectRatio")}

    if box := view_box(svg):
        aspect = box.width / box.height
        width = width or (height * aspect if height else size * min(aspect, 1))
        height = height or width / aspect
    elif not (width and height):
        found = _extent(svg, declared, context)
        width, height = width or found[0], height or found[1]
    canvas = Box(0, 0, width, height)
    if not 0 < width * height < math.inf:
        raise ImageError(f"the SVG cannot be drawn: its size is {width:g} x {height:g}")
    svg.attrib |= {"width": repr(width), "height": repr(height)}
    write_attributes(svg, declared, context._replace(viewport=canvas))
    matrix = placed(turned, {"transform-origin": "center"} | moves, canvas)
    if tuple(matrix) == (1, 0, 0, 1, 0, 0):  # the image's edges clip it, and a clip of its own triples the time
        svg.set("overflow", "visible")
    (group := Element("g", transform=f"matrix({' '.join(map(repr, matrix))})")).append(svg)
    return _rasterize(group, canvas, size, background)


def _ancestry(document: Document) -> list[Element]:
    """Return the elements from the page's root down to the `svg` element."""
    parents = {child: parent for parent in document.page.iter() for child in parent}
    line = [document.svg]
    while line[0] in parents:
        line.insert(0, parents[line[0]])
    return line


def _stated_side(style: Mapping[str, str], name: str) -> float | None:
    """Return the width or height in pixels, or None where the window would decide it, as with `100%`."""
    with contextlib.suppress(InvalidValue):
        if (side := length(style.get(name, ""), 0)) > 0:
            return side
    return None


def _extent(svg: Element, declared: Declared, context: Context) -> tuple[float, float]:
    """Choose a canvas for a drawing with no size. A browser's window shows all of it, with room to spare.

    The drawing is painted coarsely, without the shapes that are sized by the window. The canvas leaves as much room
    to the right and below as the drawing leaves to the left and above, unless it has a background of its own.
    """
    probe, window = copy.deepcopy(svg), Box(0, 0, WINDOW, WINDOW)
    styles = {copied: declared[original] for original, copied in zip(svg.iter(), probe.iter(), strict=True)}
    for parent in probe.iter():
        parent[:] = [each for each in parent if not (each.tag == "rect" and each.get("width", "").endswith("%"))]
    write_attributes(probe, styles, context._replace(viewport=window))
    inked = Image.open(io.BytesIO(_rasterize(probe, window, PROBE_SIZE, None))).getchannel("A").getbbox()
    step = WINDOW / PROBE_SIZE
    left, top, right, bottom = (step * edge for edge in inked or (0, 0, PROBE_SIZE, PROBE_SIZE))
    first, *others = [each for each in probe.iter() if each.tag in SHAPES] or [probe]
    if first.tag == "rect" and others and left == top == 0:
        width, height = (_stated_side(first.attrib, name) or 0 for name in ("width", "height"))
        if abs(right - width) <= 2 * step and abs(bottom - height) <= 2 * step and width and height:
            return width, height
    return min(WINDOW, right + max(left, right / 10)), min(WINDOW, bottom + max(top, bottom / 10))


def _rasterize(content: Element, canvas: Box, size: int, background: str | None) -> bytes:
    # resvg rounds a document's size to whole units before it scales it, so it is given the size in pixels.
    width, height = (max(1, round(size * side / max(canvas[2:]))) for side in canvas[2:])
    root = Element("svg", width=str(width), height=str(height), viewBox=" ".join(map(repr, canvas)))
    root.set("preserveAspectRatio", "xMidYMid slice")
    root.append(content)
    text = serialize(root)
    try:
        return bytes(resvg_py.svg_to_bytes(svg_string=text, background=background, dpi=96, skip_system_fonts=True))
    except BaseException as error:  # a panic in Rust is not an `Exception`
        raise ImageError(f"the SVG cannot be drawn: {error}") from None
