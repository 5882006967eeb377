"""This module turns a caption, a dataset row or a mapping into a `Target`.

The parser collects every claim that a text makes about figure, count and colour, and refuses the text if two claims
differ. It never picks one: a misread target is a wrong score.
"""

import functools
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from PIL import ImageColor

from ..reading.robust.colors import name_color
from ..support.errors import TargetError
from .targets import Target, is_unsaid, target_of_fields
from .vocabulary import ALL_COLORS, SHAPE_NAMES, TENS, UNITS, family

T = TypeVar("T")
LONGEST_CAPTION = 10_000  # characters

SIDES = {name: count for count, name in SHAPE_NAMES.items()} | {"septagon": 7, "enneagon": 9, "undecagon": 11}
SIDES |= {"tetracontagon": 40, "pentacontagon": 50, "hexacontagon": 60, "hectogon": 100}
_UNEVEN = ("rhombus", "oblong", "trapezoid", "trapezium", "parallelogram", "kite")
SIDES |= dict.fromkeys(("square", "rectangle", "quadrangle", "tetragon", *_UNEVEN), 4)
_ADJECTIVES = {f"{name}al": count for name, count in SIDES.items()} | {"triangular": 3, "rectangular": 4}
_NUMBERS = {word: value for value, word in [*enumerate(UNITS), *TENS.items()]}
COLOR_WORDS = {name: name_color(*ImageColor.getrgb(name)[:3]) for name in list(ImageColor.colormap)}
COLOR_WORDS |= {name: name for name in ALL_COLORS} | {"violet": "purple", "golden": "yellow", "scarlet": "red"}

_COLOR = f"(?:{'|'.join(COLOR_WORDS)})"
_NOUN = rf"(?:lines?|polygon|{'|'.join(SIDES)})"
_SHADE = rf"(?:(?:a|an|the|plain|solid|pure|flat|dark|light|pale|bright|off) )*{_COLOR}"
_GROUND = r"(?:background|backdrop|ground|canvas|paper|page|field)"
_DIGIT = "|".join(UNITS[1:10])
_SMALL = rf"(?:(?:{'|'.join(TENS.values())})(?: (?:{_DIGIT}))?|{'|'.join(UNITS)})"
_NUMBER = re.compile(rf"\b(?:(?:(?:{_DIGIT}|a) )?hundred(?: (?:and )?{_SMALL})?|{_SMALL})\b")
_GROUPS = re.compile(r"\b(?:(half(?: a)?|\d{1,9}) )?(dozen|pairs? of)\b")
_ASIDES = re.compile(  # the background, and numbers and shapes that describe the picture instead of the figure
    rf"\b(?:{_SHADE} (?:colou?red )?{_GROUND}|{_GROUND} (?:is |of |colou?r )*{_SHADE}"
    rf"|(?:on|against|over) {_SHADE}(?! {_NOUN}\b)"
    rf"|(?:square|rectangular) (?:image|picture|frame|{_GROUND})"
    r"|\d+ ?(?:x|by) ?\d+|[\d.]+ ?(?:px|pixels?|degrees?|cm|mm|k|d|dimensional)"
    r"|line (?:art|drawing|width)|1 (?:another|of)|(?:each|every|to) 1)\b"
)
_CLAIMS = {
    "irregular_polygon": r"irregular(?:ly)?|(?:non ?|not (?:an? )?)(?:regular|equilateral)|scalene|obtuse|concave"
    r"|(?:unequal|uneven) (?:sides|edges|angles)|right (?:angled )?triangle|(?:not all|are not) equal|"
    + "|".join(_UNEVEN),
    "nonparallel_lines": r"(?:non ?|not )parallel",
    "regular_polygon": r"regular|equilateral|square|equal (?:sides|edges)|(?:sides|edges) (?:are |all )*equal",
    "parallel_lines": r"parallel",
}
_FOREIGN = r"stars?|\w+agrams?|circles?|ellipses?|ovals?|spirals?|grids?|curved|wavy|zigzag|crossing|intersecting"
_VAGUE = (
    r"(?:more|less|fewer) than \d+|at (?:least|most) \d+|up to \d+|\d+ or (?:more|fewer|less)|\d+\.\d+"
    r"|half|twice|dozens|hundreds|thousands?|millions?|(?:sets|groups|bundles|pairs) of"
)
_SECOND_FIGURE = (
    rf"\b(?:{_NOUN}|gon) (?:and|plus|inside|within|around|beside|next to|above|below|crossed by) "
    rf"(?:an?|another|\d+) (?:\w+ ){{0,3}}(?:{_NOUN}|gon)\b"
)


def to_target(target: Any) -> Target:
    """Make a `Target` of a caption, or of a mapping whose `figure`, `count` and `color` win over its `caption`."""
    if isinstance(target, Target):
        return target
    if isinstance(target, str):
        return parse_caption(target)
    if not isinstance(target, Mapping):
        raise TargetError(f"a target is a caption, a dataset row or a mapping, not {type(target).__name__}")
    if not is_unsaid(target.get("figure")):
        return target_of_fields(target)
    if is_unsaid(target.get("caption")):
        raise TargetError(f"a target needs a figure or a caption, and this one has only {list(target)}")
    parsed = parse_caption(str(target["caption"]))
    stated = target_of_fields({**target, "figure": parsed.figure})
    return replace(parsed, count=stated.count or parsed.count, color=stated.color or parsed.color)


@functools.lru_cache(maxsize=8192)
def parse_caption(caption: str) -> Target:
    """Return the `Target` that a caption asks for, or raise a `TargetError` that quotes the caption."""
    if len(caption) > LONGEST_CAPTION:
        raise TargetError(f"the caption {caption[:60]!r}... is longer than {LONGEST_CAPTION:,} characters")
    try:
        return _parse(normalized(caption))
    except TargetError as error:
        raise TargetError(f"cannot use the caption {caption!r}: {error}") from None


def normalized(caption: str) -> str:
    """Return the text as lower-case words between single spaces, with numbers as digits and no asides."""
    text = unicodedata.normalize("NFKC", caption).casefold().replace("n't", " not")
    text = text.replace("\u00d7", "x").replace("\u00b0", " degrees ")
    text = " ".join(re.findall(r"\d+\.\d+|\d+|[^\W\d_]+", text))
    text = _GROUPS.sub(_members, _NUMBER.sub(lambda match: str(_value(match[0])), text))
    return " ".join(_ASIDES.sub(" ", text).split())


def _members(groups: re.Match[str]) -> str:
    """Of "half a dozen" or "3 pairs of". A bare "pairs of" has no number, and stays."""
    many, size = groups[1], 12 if groups[2] == "dozen" else 2
    if many is None:
        return groups[0] if groups[2] == "pairs of" else str(size)
    return str(size * int(many) if many.isdecimal() else size // 2)


def _value(words: str) -> int:
    total = 0
    for word in words.split():
        total = 100 * max(1, total) if word == "hundred" else total + _NUMBERS.get(word, 0)
    return total


def _parse(text: str) -> Target:
    words = text.split()
    counts = [SIDES.get(word) or _ADJECTIVES[word] for word in words if word in SIDES or word in _ADJECTIVES]
    is_polygon = bool(counts or re.search(r"\b(?:polygon(?:al)?|gon|sided|\d+ (?:\w+ )?(?:sides|corners))\b", text))
    if any(
        word.removesuffix("s") in (*SIDES, "polygon", "gon") and word not in SIDES for word in words if word[-1] == "s"
    ):
        raise TargetError("it asks for more than one polygon")
    if not is_polygon and not re.search(r"\b(?:lines?|strokes|stripes|segments)\b", text):
        raise TargetError("it names no figure, such as lines, a polygon or a hexagon")
    if foreign := re.search(rf"\b(?:{_FOREIGN}|{_VAGUE})\b", text):
        raise TargetError(f"{foreign[0]!r} cannot be scored")
    if is_polygon and re.search(r"\bparallel (?:\w+ )?lines\b|\blines (?:and|beside|inside|next to) an? ", text):
        raise TargetError("it asks for both lines and a polygon")
    if re.search(_SECOND_FIGURE, text):
        raise TargetError("it asks for more than one figure")

    kind, claims = "polygon" if is_polygon else "lines", []
    for figure, pattern in _CLAIMS.items():
        text, found = re.subn(rf"\b(?:{pattern})\b", "_", text)
        if found and family(figure) == kind:
            claims.append(figure)
    if re.search(rf"\b(?:not|no|never|without) (?:an? |in )?(?:{_COLOR}|\d+|_|{_NOUN})\b", text):
        raise TargetError("it says what not to draw")
    if is_polygon:  # "one hexagon" counts figures
        text = re.sub(r"\b1 (?!(?:sided?|gon)\b)", "", text)
    counts += [int(number) for number in re.findall(r"\d{1,9}", text)]
    if not is_polygon and not counts and not re.search(r"\b(?:lines|strokes|stripes|segments)\b", text):
        counts = [1]
    colors = [COLOR_WORDS[word] for word in text.split() if word in COLOR_WORDS]
    return Target(_agreed(claims) or kind, _agreed(counts), _agreed(colors))


def _agreed(claims: Iterable[T]) -> T | None:
    distinct = list(dict.fromkeys(claims))
    if len(distinct) > 1:
        raise TargetError(f"it contradicts itself, with both {distinct[0]} and {distinct[1]}")
    return distinct[0] if distinct else None
