"""A drawing is parsed, styled, given a canvas, and painted by librsvg. All of this happens in the child process.

librsvg is reached through libvips, whose wheel carries it and hands over raw pixels.
"""

import contextlib
import copy
import functools
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import pyvips

from .animations import settle_smil
from .cascade import Declaration, cascade
from .css_values import InvalidValue, background_of, length
from .errors import SvgError, UnsupportedSvgError
from .extraction import SvgSource
from .markup import SHAPES, Document, parse_svg, serialize
from .properties import Context, compute_style, expand_uses, view_box, write_styles
from .transforms import MOVES, Box

WINDOW = 2048  # pixels a side: what a drawing with no size is looked for in
PROBE_SIZE = 256  # pixels a side: how finely it is looked for
FONT = Path(__file__).with_name("fonts") / "LiberationSans-Regular.ttf"  # its letters are as wide as Arial's

_SETTLED = {"x", "y", "width", "height", "overflow", *MOVES}  # the canvas decides these for the `svg` element

pyvips.cache_set_max(0)


def paint(source: SvgSource, size: int) -> tuple[memoryview, int]:
    """Return a drawing's RGBA pixels and their width, or raise `SvgError`. Its longer side has `size` pixels."""
    document = parse_svg(source)
    svg, (declared, keyframes) = document.svg, cascade(document.page)
    settle_smil(svg, declared)
    expand_uses(svg, declared)
    _replace_missing_glyphs(svg)
    context, backgrounds = Context(declared, keyframes, {}, Box(0, 0, 0, 0)), list[str]()
    for element in _ancestry(document):
        from_page = [Declaration(*each) for each in context.inherited.items()]
        style, context = compute_style(element, context)
        backgrounds += _background(style)

    # A group round the element takes what it inherits from the page, and its transform, whose origin is its centre.
    width, height = (_stated_side({it.name: it.value for it in style}, name) for name in ("width", "height"))
    (group := Element("g", transform=svg.get("transform", ""))).append(svg)
    declared[group] = [*from_page, Declaration("transform-origin", "center"), *(it for it in style if it.name in MOVES)]
    declared[svg] = [each for each in style if each.name not in _SETTLED]
    svg.attrib = {name: value for name, value in svg.items() if name not in _SETTLED}
    context = context._replace(inherited={name: value for name, value in context.inherited.items() if name[0] == "-"})

    if box := view_box(svg):
        aspect = box.width / box.height
        width = width or (height * aspect if height else size * min(aspect, 1))
        height = height or width / aspect
    elif not (width and height):
        found = _extent(group, context)
        width, height = width or found[0], height or found[1]
    canvas = Box(0, 0, width, height)
    if not 0 < width * height < math.inf:
        raise SvgError(f"the SVG cannot be drawn: its size is {width:g} x {height:g}")
    write_styles(group, context._replace(viewport=canvas))
    svg.attrib |= {"width": repr(width), "height": repr(height)}
    image = _rasterize(group, canvas, size, backgrounds)
    return memoryview(image.write_to_memory()).cast("B"), image.width


def _ancestry(document: Document) -> list[Element]:
    """Return the elements from the page's root down to the `svg` element."""
    parents = {child: parent for parent in document.page.iter() for child in parent}
    line = [document.svg]
    while line[0] in parents:
        line.insert(0, parents[line[0]])
    return line


def _background(style: list[Declaration]) -> list[str]:
    """Return the colour of an element's CSS background, if it has one."""
    color = None
    for name, value, _ in style:
        if name in ("background", "background-color", "background-image"):
            with contextlib.suppress(InvalidValue):
                color = background_of(value) or (color if name == "background-image" else None)
    return [color] if color else []


def _stated_side(style: Mapping[str, str], name: str) -> float | None:
    """Return the width or height in pixels, or None where the window would decide it, as with `100%`."""
    with contextlib.suppress(InvalidValue):
        if (side := length(style.get(name, ""), 0)) > 0:
            return side
    return None


def _replace_missing_glyphs(svg: Element) -> None:
    """Put a letter for each character that our font lacks, so that a label stays a label and is no row of boxes."""
    for text in svg.iter("text"):
        if missing := {ord(each) for each in "".join(text.itertext()) if each > "~"}:
            missing -= _glyphs()
        if missing and not any(each.tag in SHAPES and each.get("width") != "100%" for each in svg.iter()):
            raise UnsupportedSvgError.of(f"the character {chr(min(missing))!r} as its figure")
        for part in text.iter():
            part.text, part.tail = ((it or "").translate(dict.fromkeys(missing, "x")) for it in (part.text, part.tail))


@functools.cache
def _glyphs() -> set[int]:
    from fontTools.ttLib import TTFont

    return set(TTFont(FONT).getBestCmap())


def _extent(content: Element, context: Context) -> tuple[float, float]:
    """Choose a canvas for a drawing with no size. A browser's window shows all of it, with room to spare.

    The drawing is painted coarsely, without the shapes that are sized by the window. The canvas leaves as much room
    to the right and below as the drawing leaves to the left and above, unless it has a background of its own.
    """
    probe, window = copy.deepcopy(content), Box(0, 0, WINDOW, WINDOW)
    styles = {twin: context.declared[original] for original, twin in zip(content.iter(), probe.iter(), strict=True)}
    for parent in probe.iter():
        parent[:] = [each for each in parent if not (each.tag == "rect" and each.get("width", "").endswith("%"))]
    write_styles(probe, context._replace(declared=styles, viewport=window))
    x, y, across, down = _rasterize(probe, window, PROBE_SIZE, [])[3].find_trim(
        threshold=0, background=0, line_art=True
    )
    step = WINDOW / PROBE_SIZE
    left, top, right, bottom = (
        step * it for it in ((x, y, x + across, y + down) if across else (0, 0, WINDOW, WINDOW))
    )
    first, *others = [each for each in probe.iter() if each.tag in SHAPES] or [probe]
    if first.tag == "rect" and others and left == top == 0:
        width, height = (_stated_side(first.attrib, name) or 0 for name in ("width", "height"))
        if abs(right - width) <= 2 * step and abs(bottom - height) <= 2 * step and width and height:
            return width, height
    return min(WINDOW, right + max(left, right / 10)), min(WINDOW, bottom + max(top, bottom / 10))


def _rasterize(content: Element, canvas: Box, size: int, backgrounds: list[str]) -> Any:
    width, height = (max(1, round(size * side / max(canvas[2:]))) for side in canvas[2:])
    root = Element("svg", width=str(width), height=str(height), viewBox=" ".join(map(repr, canvas)))
    root.attrib |= {"preserveAspectRatio": "xMidYMid slice", "font-size": "16px"}
    for background in backgrounds:
        SubElement(root, "rect", width="100%", height="100%", fill=background)
    root.append(content)
    try:
        return pyvips.Image.svgload_buffer(serialize(root), unlimited=True, access="sequential").copy_memory()
    except pyvips.Error as error:
        cause = " ".join(error.detail.split())[:200]
        raise UnsupportedSvgError(f"the SVG is too complex for the renderer or its memory ({cause})") from None
