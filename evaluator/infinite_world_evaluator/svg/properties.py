"""Each element's CSS is computed, and written back in the plain forms that librsvg draws as a browser does."""

import contextlib
import copy
import math
import re
from collections.abc import Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from .animations import settle_css
from .cascade import Declaration, Declared, Keyframes
from .css_values import InvalidValue, length, plain, substitute
from .errors import UnsupportedSvgError
from .filters import filter_for
from .markup import NUMBER, SHAPES
from .transforms import MOVES, Box, css_matrix, perimeter, placed, spelled

MOST_REACH = 4000  # widths of the canvas; at 2,048 px, cairo's coordinates end at 4,096 of them

_ACROSS, _DOWN = {"x", "cx", "rx", "width", "x1", "x2"}, {"y", "cy", "ry", "height", "y1", "y2"}
_LENGTHS = _ACROSS | _DOWN | {"r", "stroke-width", "stroke-dasharray", "stroke-dashoffset", "font-size"}
_PROPERTY = re.compile(r"(fill|stroke|stop|flood|font|color|opacity|filter|clip-path|transform-origin)(-.*)?")
_INHERITED = re.compile(r"(fill|stroke|color|font|text-anchor|visibility|-)(-.*)?")
_UNSUPPORTED = {"all", "offset-path", "mask-image", "-webkit-mask-image", "zoom"}
_INITIAL = {"fill": "black", "stroke": "none", "color": "black", "stroke-width": "1"}
_SYSTEM_COLORS = {"canvas": "white", "canvastext": "black"}
_NOT_PLAIN = re.compile(r"\(|\d(?!px|e[-+\dmx])[a-z]", re.IGNORECASE)


class Context(NamedTuple):
    """The context holds the page's styles, and what an element gets from its ancestors."""

    declared: Declared
    keyframes: Keyframes
    inherited: Mapping[str, str]
    viewport: Box


def compute_style(element: Element, context: Context) -> tuple[list[Declaration], Context]:
    """Return an element's declarations with their variables replaced, the weakest first, and its children's context.

    A property may be declared several times. librsvg takes the last value that is valid.
    """
    attributes = [Declaration(*each) for each in element.items() if each[0] in _LENGTHS or _PROPERTY.fullmatch(each[0])]
    written = attributes + [each for each in context.declared[element] if each.name not in ("x1", "y1", "x2", "y2")]
    style, variables = _substituted(written, context.inherited)
    if held := settle_css(style, context.keyframes):
        style, variables = _substituted(sorted(written + held, key=lambda each: each.is_important), context.inherited)
    passed = {name: value for name, value, _ in style if _INHERITED.fullmatch(name) and value != "inherit"}
    return style, context._replace(inherited=variables | passed)


def _substituted(written: list[Declaration], inherited: Mapping[str, str]) -> tuple[list[Declaration], dict[str, str]]:
    own = {name: value for name, value, _ in written if name.startswith("--")}
    variables, style = {**inherited, **own}, list[Declaration]()
    for name, value in own.items():
        try:
            variables[name] = substitute(value, variables, frozenset([name]))
        except InvalidValue:
            del variables[name]
    for name, value, _ in (each for each in written if each.name not in own):
        if name in _UNSUPPORTED and value != "none":
            raise UnsupportedSvgError.of(f"the CSS property `{name}`")
        try:
            value = substitute(_SYSTEM_COLORS.get(value.lower(), value), variables)
        except InvalidValue:
            value = "unset"
        if value in ("unset", "initial", "revert"):  # these override earlier values
            style = [each for each in style if each.name != name]
            style += [Declaration(name, _INITIAL[name])] if value == "initial" and name in _INITIAL else []
        else:
            style.append(Declaration(name, value))
    return style, variables


def write_styles(element: Element, context: Context) -> None:
    """Give an element and its descendants their whole style in plain form, and their transforms as matrices."""
    style, context = compute_style(element, context)
    element.attrib = {name: value for name, value in element.items() if not _PROPERTY.fullmatch(name)}
    written, moves = [], dict[str, str]()
    for name, value, _ in style:
        with contextlib.suppress(InvalidValue):
            if name == "transform":
                css_matrix(value, context.viewport)  # raises if it is invalid
            if name in MOVES:
                moves[name] = value
            else:
                written += _write(element, name, value, context.viewport)
    _check_reach(element, context.viewport)
    element[:] = [child for child in element if child.tag != "style"]
    inner = context._replace(viewport=view_box(element) or context.viewport)
    for child in element:
        write_styles(child, inner)
    # What follows may need a group's box, which depends on its children.
    functions = next((each for each in reversed(written) if each.startswith("filter:")), "").removeprefix("filter:")
    if functions and not functions.startswith("url("):
        with contextlib.suppress(InvalidValue):
            written.append(f"filter:{filter_for(element, functions, context.viewport)}")
    element.set("style", ";".join(written + _dashes_by_length(element, context)))
    if moves or "transform" in element.attrib:
        element.set("transform", spelled(placed(element, moves, context.viewport)))


def _write(element: Element, name: str, value: str, viewport: Box) -> list[str]:
    """Set a geometric property as an attribute. Return any other as CSS declarations, unless it is invalid."""
    if name == "d" and (path := re.fullmatch(r"""path\(\W*(.*)["']\s*\)""", value, re.DOTALL)):
        element.set("d", path[1])
        return []
    value = plain(value, _whole(name, viewport)) if _NOT_PLAIN.search(value) else value
    if name in _ACROSS or name in _DOWN or name == "r":
        length(value, 0)  # raises if it is invalid
        element.set(name, value)
        return []
    if ";" in value or "!" in value or (name == "stroke-width" and value.startswith("-")):
        return []
    return [f"{name}:{value}"]


def _check_reach(shape: Element, viewport: Box) -> None:
    """Refuse a shape that reaches so far that librsvg's fixed-point coordinates would lose it."""
    geometry = " ".join(value for name, value in shape.items() if name in _LENGTHS or name in ("d", "points"))
    farthest = max(map(abs, map(float, re.findall(NUMBER, geometry))), default=0)
    if shape.tag in SHAPES and farthest > MOST_REACH * max(viewport.width, viewport.height, 1):
        raise UnsupportedSvgError.of("a coordinate that is far outside the picture")


def _whole(name: str, viewport: Box) -> float | None:
    """Return the length of which a property's percentages are shares, or None if it is no length."""
    if name in _ACROSS or name in _DOWN:
        return viewport.width if name in _ACROSS else viewport.height
    return math.hypot(viewport.width, viewport.height) / math.sqrt(2) if name in _LENGTHS else None


def _dashes_by_length(shape: Element, context: Context) -> list[str]:
    """Apply `pathLength`, which librsvg ignores, by scaling the dashes."""
    stated, scaled = shape.get("pathLength", ""), []
    if shape.tag in SHAPES and re.fullmatch(NUMBER, stated) and float(stated) > 0:
        factor = perimeter(shape) / float(stated)
        for name in ("stroke-dasharray", "stroke-dashoffset"):
            if numbers := re.findall(NUMBER, context.inherited.get(name, "")):
                scaled.append(f"{name}:{' '.join(f'{float(each) * factor:f}' for each in numbers)}")
    return scaled


def view_box(element: Element) -> Box | None:
    """Return an element's `viewBox`, or None if it has no valid one."""
    try:
        box = Box(*map(float, element.get("viewBox", "").replace(",", " ").split()))
    except (TypeError, ValueError):
        return None
    return box if box.width > 0 and box.height > 0 and math.isfinite(sum(box)) else None


def expand_uses(svg: Element, declared: Declared) -> None:
    """Replace each `use` with a copy of its target, if a style depends on the place of use or on what is used."""
    targets = {f"#{element.get('id')}": element for element in reversed(list(svg.iter()))}

    def expand(element: Element, expanding: frozenset[Element]) -> None:
        if element.tag == "use" and (target := targets.get(element.get("href", ""))) is not None:
            element.tag, element[:] = "g", []
            if target in expanding:
                return
            twin, expanding = copy.deepcopy(target), expanding | {target}
            for original, copied in zip(target.iter(), twin.iter(), strict=True):
                declared[copied] = declared[original]
                copied.attrib.pop("id", None)
            if twin.tag in ("symbol", "svg"):
                twin.tag = "svg"
                twin.attrib |= {name: element.attrib[name] for name in ("width", "height") if name in element.attrib}
            offset = SubElement(element, "svg", x=element.get("x", "0"), y=element.get("y", "0"), overflow="visible")
            declared[offset] = []
            offset.append(twin)
        for child in element if element.tag != "clipPath" else []:  # which may hold a `use`, but no group
            expand(child, expanding | {element})

    values = (it for each in svg.iter() for it in [*each.attrib.values(), *(one.value for one in declared[each])])
    is_circular = any(targets.get(each.get("href", "")) is parent for parent in svg.iter() for each in parent)
    if svg.find(".//use") is not None and (is_circular or any("var(" in it or it.endswith("-box") for it in values)):
        expand(svg, frozenset())
