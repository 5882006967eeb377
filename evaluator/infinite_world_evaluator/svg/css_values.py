"""CSS values are reduced to the plain forms that librsvg knows: variables, arithmetic, units and modern colours."""

import contextlib
import math
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import tinycss2

from .errors import UnsupportedSvgError

_PIXELS = {"px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "em": 16, "rem": 16, "ex": 8}
_DEGREES = {"deg": 1, "rad": 180 / math.pi, "grad": 0.9, "turn": 360}
_HUNDREDTHS = ("vw", "vh", "vmin", "vmax")
_MATH: dict[str, Callable[..., float]] = {
    "calc": float,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "clamp": lambda least, value, most: max(least, min(value, most)),
    "abs": math.fabs,
    "sqrt": math.sqrt,
    "pow": math.pow,
}
_TRIGONOMETRY = {"sin": math.sin, "cos": math.cos, "tan": math.tan}
_NEW_COLORS = {"hwb", "lab", "lch", "oklab", "oklch", "color", "color-mix", "light-dark"}
# A browser knows these functions. It ignores a value with a function that it does not know, and so does librsvg.
_UNSUPPORTED = re.compile(
    r"polygon|circle|ellipse|inset|rect|xywh|path|shape|ray|attr|if|round|mod|rem|hypot|exp|log|sign|a(sin|cos|tan2?)"
    r"|sibling-.*|(matrix|rotate)3d|perspective|repeating-.*|conic-gradient|contrast-color"
)


class InvalidValue(ValueError):
    """A browser would ignore this value."""


def tokens_of(value: str) -> list[Any]:
    """Split a value into tinycss2's tokens, without white space."""
    return _significant(tinycss2.parse_component_value_list(value))


def arguments_of(function: Any) -> list[list[Any]]:
    """Split a function token's arguments at their commas."""
    arguments: list[list[Any]] = [[]]
    for token in _significant(function.arguments):
        arguments.append([]) if token == "," else arguments[-1].append(token)
    return arguments


def _significant(tokens: list[Any]) -> list[Any]:
    return [token for token in tokens if token.type not in ("whitespace", "comment")]


def substitute(value: str, variables: Mapping[str, str], resolving: frozenset[str] = frozenset()) -> str:
    """Replace each `var()` with its variable or its fallback. Raise `InvalidValue` if it has neither."""

    def text_of(token: Any) -> str:
        if token.type == "() block":
            return f"({''.join(map(text_of, token.content))})"
        if token.type != "function":
            return str(token.serialize())
        if token.lower_name != "var":
            return f"{token.name}({''.join(map(text_of, token.arguments))})"
        name, comma, fallback = tinycss2.serialize(token.arguments).partition(",")
        if (name := name.strip()) in variables and name not in resolving:
            with contextlib.suppress(InvalidValue):
                return substitute(variables[name], variables, resolving | {name})
        if not comma:
            raise InvalidValue(value)
        return substitute(fallback.strip(), variables, resolving)

    return "".join(map(text_of, tinycss2.parse_component_value_list(value))) if "var(" in value.lower() else value


def plain(value: str, whole: float | None = None) -> str:
    """Rewrite a value's arithmetic, units and colours. If it is a length, its percentages are shares of `whole`."""

    def text_of(token: Any) -> str:
        if token.type == "dimension" and token.lower_unit not in ("px", "em", "ex", "deg"):
            with contextlib.suppress(InvalidValue):
                return f"{quantity(token, whole or 0)}{'deg' if token.lower_unit in _DEGREES else 'px'}"
        if token.type != "function":
            return str(token.serialize())
        name = token.lower_name
        if _UNSUPPORTED.fullmatch(name) or tinycss2.serialize(token.arguments).split()[:1] == ["from"]:
            raise UnsupportedSvgError.of(f"`{token.serialize()[:60]}`")
        if name in _MATH or name in _TRIGONOMETRY:
            if whole is None and "%" in token.serialize():
                return f"{quantity(token, 100):f}%"
            return f"{quantity(token, whole or 0):f}{'deg' if _is_angle(token) else ''}"
        text = f"{name}({''.join(map(text_of, token.arguments))})"
        is_new = name in _NEW_COLORS or (name.startswith("hsl") and "," not in text)
        return _hexadecimal(_color(tokens_of(text)[0])) if is_new else text

    return "".join(map(text_of, tinycss2.parse_component_value_list(value)))


def quantity(token: Any, whole: float = 1.0) -> float:
    """Return a number, a length in pixels or an angle in degrees. A percentage is a share of `whole`."""
    name = getattr(token, "lower_name", None)
    try:
        if token.type == "number":
            value = token.value
        elif token.type == "percentage" or (token.type == "dimension" and token.lower_unit in _HUNDREDTHS):
            value = token.value * whole / 100
        elif token.type == "dimension":
            value = token.value * (_PIXELS | _DEGREES)[token.lower_unit]
        elif token.type == "ident":
            value = {"pi": math.pi}[token.lower_value]
        elif token.type == "() block":
            value = _arithmetic(_significant(token.content), whole)
        elif name in _TRIGONOMETRY:
            angle = _arithmetic(_significant(token.arguments), whole)
            value = _TRIGONOMETRY[name](math.radians(angle) if any(map(_is_angle, token.arguments)) else angle)
        else:
            value = _MATH[str(name)](*(_arithmetic(argument, whole) for argument in arguments_of(token)))
    except (LookupError, TypeError, ValueError, ArithmeticError):
        value = math.nan
    if not math.isfinite(value):
        raise InvalidValue(token.serialize())
    return float(value)


def _arithmetic(tokens: list[Any], whole: float) -> float:
    terms = [quantity(tokens[0], whole)]
    for operator, operand in zip(tokens[1::2], (quantity(each, whole) for each in tokens[2::2]), strict=True):
        if operator == "+" or operator == "-":
            terms.append(operand if operator == "+" else -operand)
        else:
            terms[-1] *= operand ** {"*": 1, "/": -1}[operator.serialize()]
    return sum(terms)


def _is_angle(token: Any) -> bool:
    parts = getattr(token, "arguments", None) or getattr(token, "content", [])
    is_ratio = getattr(token, "lower_name", None) in _TRIGONOMETRY
    return getattr(token, "lower_unit", None) in _DEGREES or (not is_ratio and any(map(_is_angle, parts)))


def length(value: str, whole: float) -> float:
    """Return one length in pixels, or raise `InvalidValue`."""
    if len(tokens := tokens_of(value)) != 1:
        raise InvalidValue(value)
    return quantity(tokens[0], whole)


def background_of(value: str) -> str | None:
    """Return the colour of a CSS `background`, unless it is clear. A gradient counts as the mean of its stops."""
    colors = list(_colors_in(tokens_of(plain(value))))
    mean = colors[0].average(colors, space="srgb") if colors else None
    return _hexadecimal(mean) if mean and mean.alpha() else None


def _colors_in(tokens: list[Any]) -> Iterator[Any]:
    for token in tokens:
        if token.type == "function" and token.lower_name.endswith("gradient"):
            yield from _colors_in(token.arguments)
        else:
            with contextlib.suppress(InvalidValue):
                yield _color(token)


def _color(token: Any) -> Any:
    from coloraide import Color  # it is slow to import, and few drawings need it

    try:
        if token.type == "function" and token.lower_name == "light-dark":
            return _color(arguments_of(token)[0][0])
        if token.type == "function" and token.lower_name == "color-mix":
            (_, space, *_), first, second = arguments_of(token)
            shares = [quantity(part[1]) if len(part) > 1 else None for part in (first, second)]
            share = shares[1] if shares[1] is not None else 1 - shares[0] if shares[0] is not None else 0.5
            return _color(first[0]).mix(_color(second[0]), share, space=space.serialize())
        return Color(token.serialize())
    except (ValueError, LookupError, OverflowError):
        raise InvalidValue(token.serialize()) from None


def _hexadecimal(color: Any) -> str:
    try:
        return str(color.convert("srgb").to_string(hex=True, fit="clip"))
    except (ValueError, OverflowError):
        raise InvalidValue("a channel is not finite") from None
