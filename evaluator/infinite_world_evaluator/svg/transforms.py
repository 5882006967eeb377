"""CSS transforms become the matrices that resvg knows. Some need a shape's box or length, which are measured here."""

import contextlib
import math
from collections.abc import Mapping
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from fontTools.misc.transform import Identity, Transform
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.perimeterPen import PerimeterPen
from fontTools.pens.transformPen import TransformPen
from fontTools.svgLib.path import PathBuilder, parse_path

from .css_values import InvalidValue, arguments_of, quantity, tokens_of
from .markup import SHAPES

_SIDES = {"left": 0.0, "top": 0.0, "center": 0.5, "right": 1.0, "bottom": 1.0}


class Box(NamedTuple):
    """A box is an upright rectangle in user units."""

    x: float
    y: float
    width: float
    height: float


def matrix_of(value: str, box: Box, is_css: bool) -> Transform:
    """Parse a list of transforms. CSS requires units, the attribute forbids them, and percentages are of `box`."""
    matrix = Identity
    for function in tokens_of(value):
        if function.type == "function":
            name, arguments = function.lower_name, [token for part in arguments_of(function) for token in part]
            needs_units = is_css and name.startswith(("translate", "rotate", "skew"))
            if any(each.type == "number" and each.value and needs_units for each in arguments):
                raise InvalidValue(value)
            if any(each.type != "number" and not is_css for each in arguments):
                raise InvalidValue(value)
            matrix = matrix.transform(_step(name, arguments, box))
        elif function != "," and function.serialize() != "none":
            raise InvalidValue(value)
    return matrix


def _step(name: str, arguments: list[Any], box: Box) -> Transform:
    wholes = {"translate": [box.width, box.height], "translatex": [box.width], "translatey": [box.height]}.get(name, [])
    numbers = [quantity(each, whole) for each, whole in zip(arguments, wholes + [1.0] * len(arguments), strict=False)]
    match name, numbers:
        case "matrix", [_, _, _, _, _, _]:
            return Transform(*numbers)
        case ("translate", [x, y]) | ("translate3d", [x, y, _]):
            return Identity.translate(x, y)
        case "translate" | "translatex", [x]:
            return Identity.translate(x, 0)
        case "translatey", [y]:
            return Identity.translate(0, y)
        case "scale", [_] | [_, _]:
            return Identity.scale(*numbers)
        case "scalex", [x]:
            return Identity.scale(x, 1)
        case "scaley", [y]:
            return Identity.scale(1, y)
        case "rotate" | "rotatez", [angle]:
            return Identity.rotate(math.radians(angle))
        case "rotate", [angle, x, y]:
            return Identity.translate(x, y).rotate(math.radians(angle)).translate(-x, -y)
        case ("skew", [_] | [_, _]) | ("skewx", [_]):
            return Identity.skew(*map(math.radians, numbers))
        case "skewy", [angle]:
            return Identity.skew(0, math.radians(angle))
    raise InvalidValue(name)


def placed(element: Element, style: Mapping[str, str], viewport: Box) -> Transform:
    """Combine an element's `transform` attribute with the CSS properties that replace it or move its origin."""
    is_own_box = style.get("transform-box") in ("fill-box", "stroke-box", "content-box", "border-box")
    box = _bounds(element) if is_own_box else viewport._replace(x=0, y=0)
    x, y = box.x, box.y
    with contextlib.suppress(InvalidValue):
        x, y = _origin(style.get("transform-origin", "0 0"), box)
    matrix = Identity.translate(x, y)
    for name in ("translate", "rotate", "scale"):
        with contextlib.suppress(InvalidValue):
            matrix = matrix.transform(matrix_of(f"{name}({style[name]})", box, True) if name in style else Identity)
    own = matrix_of(style["transform"], box, True) if "transform" in style else attribute_matrix(element)
    return matrix.transform(own).translate(-x, -y)


def attribute_matrix(element: Element) -> Transform:
    """Return the matrix of an element's `transform` attribute, which is the identity if that is absent or invalid."""
    try:
        return matrix_of(element.get("transform", ""), Box(0, 0, 0, 0), is_css=False)
    except InvalidValue:
        return Identity


def _origin(value: str, box: Box) -> tuple[float, float]:
    parts = [*tokens_of(value), *tokens_of("center center")][:2]
    words = [part.serialize().lower() for part in parts]
    if words[0] in ("top", "bottom") or words[1] in ("left", "right"):
        parts, words = parts[::-1], words[::-1]
    x, y = (
        _SIDES[word] * whole if word in _SIDES else quantity(part, whole)
        for part, word, whole in zip(parts, words, (box.width, box.height), strict=True)
    )
    return box.x + x, box.y + y


def _bounds(element: Element) -> Box:
    _trace(element, pen := BoundsPen(None))
    left, top, right, bottom = pen.bounds or (0, 0, 0, 0)
    return Box(left, top, right - left, bottom - top)


def perimeter(shape: Element) -> float:
    """Return the length of a shape's outline in user units."""
    _trace(shape, pen := PerimeterPen(None))
    return float(pen.value)


def _trace(element: Element, pen: Any) -> None:
    """Draw an element's shapes with a fontTools pen, as far as their data is valid."""
    if element.tag in SHAPES:
        builder, geometry = PathBuilder(), {key: value for key, value in element.items() if key != "transform"}
        with contextlib.suppress(ValueError, TypeError, LookupError, ArithmeticError, AssertionError):
            builder.add_path_from_element(Element(element.tag, {"cx": "0", "cy": "0"} | geometry))
            parse_path(builder.paths[0], pen)
    elif element.tag in ("g", "a"):
        for child in element:
            _trace(child, TransformPen(pen, attribute_matrix(child)))
