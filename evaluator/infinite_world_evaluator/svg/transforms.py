"""Transforms become matrices, which librsvg knows. Some need a shape's box or length, which are measured here."""

import contextlib
import math
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from fontTools.misc.transform import Identity, Transform
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.perimeterPen import PerimeterPen
from fontTools.pens.transformPen import TransformPen
from fontTools.svgLib.path import PathBuilder, parse_path

from .css_values import InvalidValue, arguments_of, length, plain, quantity, tokens_of
from .markup import NUMBER, NUMBERS, SHAPES

MOVES = {"transform", "transform-origin", "transform-box", "translate", "rotate", "scale"}

_SIDES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}
_STEP = rf"(matrix|translate|scale|rotate|skewX|skewY)\s*\(\s*({NUMBERS})\s*\)"
_ATTRIBUTE = re.compile(rf"\s*{_STEP}(?:\s*,?\s*{_STEP})*+\s*")


class Box(NamedTuple):
    """A box is an upright rectangle in user units."""

    x: float
    y: float
    width: float
    height: float


def _turn(angle: float, *center: float) -> Transform:
    x, y = center or (0, 0)
    return Identity.translate(x, y).rotate(math.radians(angle)).translate(-x, -y)


_FUNCTIONS: dict[str, Callable[..., Transform]] = {
    "matrix": lambda a, b, c, d, e, f: Transform(a, b, c, d, e, f),
    "translate": lambda x, y=0: Identity.translate(x, y),
    "translate3d": lambda x, y, _: Identity.translate(x, y),
    "translatex": lambda x: Identity.translate(x, 0),
    "translatey": lambda y: Identity.translate(0, y),
    "translatez": lambda _: Identity,
    "scale": lambda x, y=None: Identity.scale(x, y),
    "scale3d": lambda x, y, _: Identity.scale(x, y),
    "scalex": lambda x: Identity.scale(x, 1),
    "scaley": lambda y: Identity.scale(1, y),
    "rotate": _turn,
    "rotatex": lambda angle: Identity.scale(1, math.cos(math.radians(angle))),
    "rotatey": lambda angle: Identity.scale(math.cos(math.radians(angle)), 1),
    "rotatez": _turn,
    "skew": lambda x, y=0: Identity.skew(math.radians(x), math.radians(y)),
    "skewx": lambda x: Identity.skew(math.radians(x), 0),
    "skewy": lambda y: Identity.skew(0, math.radians(y)),
}


def _product(steps: list[tuple[str, list[float]]]) -> Transform:
    matrix = Identity
    for name, numbers in steps:
        try:
            matrix = matrix.transform(_FUNCTIONS[name](*numbers))
        except (KeyError, TypeError, ValueError):
            raise InvalidValue(name) from None
    return matrix


def attribute_matrix(element: Element) -> Transform:
    """Return the matrix of an element's `transform` attribute, which is the identity if that is absent or invalid."""
    if _ATTRIBUTE.fullmatch(value := element.get("transform", "")):
        with contextlib.suppress(InvalidValue):
            steps = re.findall(_STEP, value)
            return _product([(name.lower(), list(map(float, re.findall(NUMBER, text)))) for name, text in steps])
    return Identity


def css_matrix(value: str, box: Box) -> Transform:
    """Parse the CSS property `transform`, in which lengths and angles need units. Percentages are shares of `box`."""
    steps = []
    for function in tokens_of("" if value == "none" else value):
        if function.type != "function":
            raise InvalidValue(value)
        plain(function.serialize())  # raises if it is not supported
        name, arguments = function.lower_name, [token for part in arguments_of(function) for token in part]
        if name[:4] in ("tran", "rota", "skew") and any(each.type == "number" and each.value for each in arguments):
            raise InvalidValue(value)
        sides = [box.height] if name == "translatey" else [box.width, box.height] if name[:4] == "tran" else []
        steps.append((name, list(map(quantity, arguments, sides + [1.0] * len(arguments)))))
    return _product(steps)


def placed(element: Element, moves: Mapping[str, str], viewport: Box) -> Transform:
    """Combine an element's `transform` attribute with the CSS properties that replace it or move its origin."""
    is_own_box = moves.get("transform-box") in ("fill-box", "stroke-box", "content-box", "border-box")
    box = bounds(element) if is_own_box else viewport._replace(x=0, y=0)
    x, y = box.x, box.y
    with contextlib.suppress(InvalidValue):
        x, y = _origin(moves.get("transform-origin", "0 0"), box)
    matrix = Identity.translate(x, y)
    for name in ("translate", "rotate", "scale"):
        with contextlib.suppress(InvalidValue):
            matrix = matrix.transform(css_matrix(f"{name}({moves[name]})", box) if name in moves else Identity)
    own = css_matrix(moves["transform"], box) if "transform" in moves else attribute_matrix(element)
    return matrix.transform(own).translate(-x, -y)


def spelled(matrix: Transform) -> str:
    """Return a matrix as the value of a `transform` attribute."""
    return f"matrix({' '.join(map(repr, matrix))})"


def _origin(value: str, box: Box) -> tuple[float, float]:
    x, y, *_ = (part.serialize().lower() for part in tokens_of(f"{value} center center"))
    if x in ("top", "bottom") or y in ("left", "right"):
        x, y = y, x
    return box.x + length(_SIDES.get(x, x), box.width), box.y + length(_SIDES.get(y, y), box.height)


def bounds(element: Element) -> Box:
    """Return the box round an element's shapes, without their strokes."""
    _trace(element, pen := BoundsPen(None))
    left, top, right, bottom = pen.bounds or (0, 0, 0, 0)
    return Box(left, top, right - left, bottom - top)


def perimeter(shape: Element) -> float:
    """Return the length of a shape's outline in user units."""
    _trace(shape, pen := PerimeterPen(None))
    return float(pen.value)


def _trace(element: Element, pen: Any) -> None:
    """Draw an element's shapes with a fontTools pen, as far as their data is valid."""
    with contextlib.suppress(ValueError, TypeError, LookupError, ArithmeticError, AssertionError):
        if element.tag in SHAPES:
            geometry = {key: value.removesuffix("px") for key, value in element.items() if key != "transform"}
            (builder := PathBuilder()).add_path_from_element(Element(element.tag, {"cx": "0", "cy": "0"} | geometry))
            parse_path(builder.paths[0], pen)
        elif element.tag in ("g", "a", "svg"):
            x, y = (length(element.get(name, "0"), 0) if element.tag == "svg" else 0 for name in "xy")
            for child in element:
                _trace(child, TransformPen(pen, Identity.translate(x, y).transform(attribute_matrix(child))))
