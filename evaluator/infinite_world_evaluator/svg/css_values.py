"""CSS values are reduced to the plain forms that resvg knows: variables, arithmetic, units and modern colours."""

import contextlib
import functools
import math
from collections.abc import Iterator, Mapping
from typing import Any

import tinycss2
from coloraide import Color

_PIXELS = {"px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "em": 16, "rem": 16, "ex": 8}
_DEGREES = {"deg": 1, "rad": 180 / math.pi, "grad": 0.9, "turn": 360}
_HUNDREDTHS = ("vw", "vh", "vmin", "vmax")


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


def quantity(token: Any, whole: float = 1.0) -> float:
    """Return a number, a length in pixels or an angle in degrees. A percentage is a share of `whole`."""
    if token.type == "number":
        value = token.value
    elif token.type == "percentage" or (token.type == "dimension" and token.lower_unit in _HUNDREDTHS):
        value = token.value * whole / 100
    elif token.type == "dimension" and token.lower_unit in _PIXELS | _DEGREES:
        value = token.value * (_PIXELS | _DEGREES)[token.lower_unit]
    elif token.type == "() block":
        value = _arithmetic(_significant(token.content), whole)
    elif token.type == "function" and token.lower_name in ("calc", "min", "max"):
        choose = max if token.lower_name == "max" else min
        value = choose(_arithmetic(argument, whole) for argument in arguments_of(token))
    else:
        raise InvalidValue(token.serialize())
    if not math.isfinite(value):
        raise InvalidValue(token.serialize())
    return float(value)


def _arithmetic(tokens: list[Any], whole: float) -> float:
    if len(tokens) % 2 == 0:
        raise InvalidValue("an operand is missing")
    terms = [quantity(tokens[0], whole)]
    for operator, operand in zip(tokens[1::2], (quantity(each, whole) for each in tokens[2::2]), strict=True):
        if operator == "+" or operator == "-":
            terms.append(operand if operator == "+" else -operand)
        elif operator == "*" or (operator == "/" and operand):
            terms[-1] *= operand if operator == "*" else 1 / operand
        else:
            raise InvalidValue(operator.serialize())
    return sum(terms)


def length(value: str, whole: float) -> float:
    """Return one length in pixels, or raise `InvalidValue`."""
    if len(tokens := tokens_of(value)) != 1:
        raise InvalidValue(value)
    return quantity(tokens[0], whole)


@functools.lru_cache(maxsize=1024)
def paint_of(value: str) -> str:
    """Return a colour as hexadecimal digits, or a keyword or a `url()` with its fallback as resvg spells them."""
    match tokens_of(value):
        case [first, *fallback] if (link := link_of(first)) is not None:
            return " ".join([f"url({link})", *(paint_of(each.serialize()) for each in fallback[:1])])
        case [token] if token.type == "ident" and token.lower_value == "currentcolor":
            return "currentColor"
        case [token] if token.type == "ident" and token.lower_value in ("none", "context-fill", "context-stroke"):
            return str(token.lower_value)
        case [token]:
            return _hexadecimal(_color(token))
    raise InvalidValue(value)


def link_of(token: Any) -> str | None:
    """Return the address in a `url()`, or None for any other token."""
    if token.type == "function" and token.lower_name == "url":
        return "".join(each.value for each in token.arguments if each.type == "string")
    return str(token.value) if token.type == "url" else None


def background_of(value: str) -> str | None:
    """Return the colour of a CSS `background`. A gradient counts as the mean of its stops."""
    colors = list(_colors_in(tokens_of(value)))
    return _hexadecimal(Color.average(colors, space="srgb")) if colors else None


def filters_of(value: str) -> str:
    """Return a list of CSS filter functions with its colours and links spelled plainly."""

    def plain(token: Any) -> str:
        if (link := link_of(token)) is not None:
            return f"url({link})"
        with contextlib.suppress(InvalidValue):
            return _hexadecimal(_color(token))
        if token.type == "function":
            return f"{token.lower_name}({' '.join(map(plain, _significant(token.arguments)))})"
        return str(token.serialize())

    return " ".join(map(plain, tokens_of(value)))


def _colors_in(tokens: list[Any]) -> Iterator[Color]:
    for token in tokens:
        if token.type == "function" and token.lower_name.endswith("gradient"):
            yield from _colors_in(token.arguments)
        else:
            with contextlib.suppress(InvalidValue):
                yield _color(token)


def _color(token: Any) -> Color:
    try:
        if token.type != "function":
            return Color(token.serialize())
        if token.lower_name == "light-dark":
            return _color(arguments_of(token)[0][0])
        if token.lower_name == "color-mix":
            (_, space, *_), first, second = arguments_of(token)
            shares = [quantity(part[1]) if len(part) > 1 else None for part in (first, second)]
            share = shares[1] if shares[1] is not None else 1 - shares[0] if shares[0] is not None else 0.5
            return _color(first[0]).mix(_color(second[0]), share, space=space.serialize())
        return Color(f"{token.lower_name}({''.join(map(_channel, token.arguments))})")
    except (ValueError, LookupError, OverflowError):
        raise InvalidValue(token.serialize()) from None


def _channel(token: Any) -> str:
    text = str(token.serialize())
    if token.type != "function":
        return text
    return f"{quantity(token, 100):f}{'%' if '%' in text else ''}"


def _hexadecimal(color: Color) -> str:
    try:
        return color.convert("srgb").to_string(hex=True, fit="clip")
    except (ValueError, OverflowError):
        raise InvalidValue("a channel is not finite") from None
