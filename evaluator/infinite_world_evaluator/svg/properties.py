"""Each element's CSS is computed, and written back as the plain attributes that resvg draws correctly."""

import contextlib
import copy
import math
import re
from collections.abc import Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from .cascade import Declared
from .css_values import InvalidValue, filters_of, length, link_of, paint_of, quantity, substitute, tokens_of
from .markup import SHAPES
from .transforms import Box, attribute_matrix, matrix_of, perimeter, placed

_PAINTS = {"fill", "stroke", "color", "stop-color", "flood-color", "lighting-color"}
_EFFECTS = {"filter", "clip-path", "mask"}
_MARKERS = ("marker-start", "marker-mid", "marker-end")
_ACROSS, _DOWN = {"x", "cx", "rx", "width", "x1", "x2"}, {"y", "cy", "ry", "height", "y1", "y2"}
_LENGTHS = _ACROSS | _DOWN | {"r", "stroke-width", "stroke-dashoffset"}
_OPACITIES = {"opacity", "fill-opacity", "stroke-opacity", "stop-opacity", "flood-opacity"}
_KEYWORDS = {
    *("display", "visibility", "overflow", "fill-rule", "clip-rule", "paint-order", "vector-effect", "mask-type"),
    *("stroke-linecap", "stroke-linejoin", "stroke-miterlimit", "shape-rendering", "image-rendering"),
}
_PRESENTATION = {*_PAINTS, *_EFFECTS, *_MARKERS, *_LENGTHS, *_OPACITIES, *_KEYWORDS, "stroke-dasharray"}
_MOVES = {"transform", "transform-origin", "transform-box", "translate", "rotate", "scale"}
_INITIAL = {"fill": "black", "stroke": "none", "color": "black", "stroke-width": "1"}
_INHERITED = ("fill", "stroke", "color", "stroke-width", "stroke-dasharray", "stroke-dashoffset")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


class Context(NamedTuple):
    """The context is what an element gets from its ancestors."""

    inherited: Mapping[str, str]  # variables, and those inherited properties that are needed here
    viewport: Box
    scale: float  # CSS pixels to a user unit
    ids: frozenset[str]


def compute_style(element: Element, declared: Declared, context: Context) -> tuple[dict[str, str], Context]:
    """Return an element's own valid properties in plain form, and the context of its children."""
    variables = {**context.inherited, **{name: value for name, value, _ in declared[element] if name.startswith("--")}}
    for name in {name for name, _, _ in declared[element] if name.startswith("--")}:
        try:
            variables[name] = substitute(variables[name], variables, frozenset([name]))
        except InvalidValue:
            del variables[name]
    attributes = [(name, value) for name, value in element.items() if name in _PRESENTATION | {"transform-origin"}]
    from_css = [(name, value) for name, value, _ in declared[element] if name not in ("x1", "y1", "x2", "y2")]
    style: dict[str, str] = {}
    for written_name, written in attributes + from_css:
        for name in _MARKERS if written_name == "marker" else [written_name]:
            try:
                value = _plain(name, substitute(written, variables), element, context)
                style.pop(name, None)  # the later of `background` and `background-color` wins
                style[name] = value
            except InvalidValue:
                if "var(" in written or written == "unset":  # these override earlier values, even so
                    style.pop(name, None)
    inherited = variables | {name: style[name] for name in _INHERITED if style.get(name, "inherit") != "inherit"}
    return style, context._replace(inherited=inherited)


def _plain(name: str, value: str, element: Element, context: Context) -> str:
    if value == "inherit" and name in _PRESENTATION:
        return value
    value = _INITIAL.get(name, value) if value == "initial" else value
    if name in _PAINTS:
        return paint_of(value)
    if name in _EFFECTS or name in _MARKERS:
        if any(link is not None and link[1:] not in context.ids for link in map(link_of, tokens_of(value))):
            return "none"  # resvg would hide the whole element
        return filters_of(value)
    if name in _LENGTHS and not _NUMBER.fullmatch(value) and value != "auto":
        if value.endswith("%") and element.tag not in SHAPES and name != "stroke-width":
            return value  # it may be a share of some other box
        return repr(length(value, _whole(name, context.viewport)))
    if name in _OPACITIES:
        return repr(length(value, 1))
    if name == "stroke-dasharray" and value != "none":
        return " ".join(
            repr(quantity(each, _whole(name, context.viewport))) for each in tokens_of(value) if each != ","
        )
    if name == "transform":
        matrix_of(value, context.viewport, is_css=True)  # raises if it is invalid
    return value.lower() if name in _KEYWORDS else value


def _whole(name: str, viewport: Box) -> float:
    """Return the length of which a property's percentages are shares."""
    diagonal = math.hypot(viewport.width, viewport.height) / math.sqrt(2)
    return viewport.width if name in _ACROSS else viewport.height if name in _DOWN else diagonal


def write_attributes(element: Element, declared: Declared, context: Context) -> None:
    """Replace the CSS of an element and its descendants with attributes."""
    style, context = compute_style(element, declared, context)
    element.attrib = {name: value for name, value in element.items() if name not in _PRESENTATION} | {
        name: value for name, value in style.items() if name in _PRESENTATION
    }
    element.attrib.pop("transform-origin", None)
    if path := re.fullmatch(r"""path\(\s*["'](.*)["']\s*\)""", style.get("d", ""), re.DOTALL):
        element.set("d", path[1])
    if blending := [f"{name}:{style[name]}" for name in ("mix-blend-mode", "isolation") if name in style]:
        element.set("style", ";".join(blending))
    element[:] = [child for child in element if child.tag != "style"]

    matrix = placed(element, style, context.viewport) if style.keys() & _MOVES else attribute_matrix(element)
    context = context._replace(scale=context.scale * math.sqrt(abs(matrix.xx * matrix.yy - matrix.xy * matrix.yx)))
    if element.tag in ("svg", "symbol", "marker", "pattern") and (inner := view_box(element)):
        if element.tag == "svg":
            with contextlib.suppress(InvalidValue):
                sides = (
                    length(element.get(name, "100%"), _whole(name, context.viewport)) for name in ("width", "height")
                )
                zoom = min(side / whole for side, whole in zip(sides, inner[2:], strict=True))
                context = context._replace(scale=context.scale * zoom)
        context = context._replace(viewport=inner)
    if element.tag in SHAPES:
        _rescale_stroke(element, context)
    for child in element:
        write_attributes(child, declared, context)
    if style.keys() & _MOVES:  # a group's own box depends on its children's attributes, which are only now final
        matrix = placed(element, style, context.viewport)
    if style.keys() & _MOVES or "transform" in element.attrib:
        element.set("transform", f"matrix({' '.join(map(repr, matrix))})")


def _rescale_stroke(shape: Element, context: Context) -> None:
    """Apply `non-scaling-stroke` and `pathLength`, which resvg ignores, by changing the stroke's lengths."""
    dashes, stated = ("stroke-dasharray", "stroke-dashoffset"), shape.get("pathLength", "")
    if shape.get("vector-effect") == "non-scaling-stroke" and context.scale:
        factors = dict.fromkeys([*dashes, "stroke-width"], 1 / context.scale)
    elif _NUMBER.fullmatch(stated) and float(stated) > 0:
        factors = dict.fromkeys(dashes, perimeter(shape) / float(stated))
    else:
        return
    for name, factor in factors.items():
        with contextlib.suppress(ValueError):
            values = context.inherited.get(name, _INITIAL.get(name, "none")).split()
            shape.set(name, " ".join(repr(float(value) * factor) for value in values))


def view_box(element: Element) -> Box | None:
    """Return an element's `viewBox`, or None if it has no valid one."""
    try:
        box = Box(*map(float, element.get("viewBox", "").replace(",", " ").split()))
    except (TypeError, ValueError):
        return None
    return box if box.width > 0 and box.height > 0 and math.isfinite(sum(box)) else None


def expand_uses(svg: Element, declared: Declared) -> None:
    """Replace a `use` with a copy of its target, where the target's style depends on the place of use."""
    targets = {element.get("id"): element for element in reversed(list(svg.iter()))}

    def depends_on_place(element: Element) -> bool:
        values = [*element.attrib.values(), *(value for _, value, _ in declared[element])]
        return any("var(" in value or value == "non-scaling-stroke" for value in values)

    def expand(element: Element, expanding: frozenset[str]) -> None:
        link = element.get("href", "")
        if element.tag == "use" and link.startswith("#") and link[1:] in targets and link not in expanding:
            target, expanding = targets[link[1:]], expanding | {link}
            twin = copy.deepcopy(target)
            for original, copied in zip(target.iter(), twin.iter(), strict=True):
                declared[copied] = declared[original]
                copied.attrib.pop("id", None)
            if twin.tag in ("symbol", "svg"):
                twin.tag = "svg"
                twin.attrib |= {name: element.attrib[name] for name in ("width", "height") if name in element.attrib}
            x, y = (element.get(name, "0") for name in "xy")
            element.tag, element[:] = "g", []
            declared[offset := SubElement(element, "svg", x=x, y=y, overflow="visible")] = []
            offset.append(twin)
        for child in element:
            expand(child, expanding)

    if svg.find(".//use") is not None and any(map(depends_on_place, svg.iter())):
        expand(svg, frozenset())
