"""Captions and answers are brought to one spelling here, so that each thing need be recognized in only one form."""

import re
import unicodedata

from PIL import ImageColor

from ..reading.catalog import CATALOG
from ..reading.colors import name_color
from .vocabulary import ALL_COLORS, SHAPE_NAMES, TENS, UNITS

COMPOUND_NOUNS = {noun: name for name, figure in CATALOG.items() for noun in figure.nouns}
UNEVEN_SHAPES = ("rhombus", "rhomboid", "oblong", "trapezoid", "trapezium", "parallelogram", "kite")
SIDES = {name: count for count, name in SHAPE_NAMES.items()} | {"septagon": 7, "enneagon": 9, "undecagon": 11}
SIDES |= {"tetracontagon": 40, "pentacontagon": 50, "hexacontagon": 60, "hectogon": 100}
SIDES |= dict.fromkeys(("square", "rectangle", "quadrangle", "tetragon", *UNEVEN_SHAPES), 4)

# CSS gives these names a shade that is not what people mean by them: its lavender and azure are nearly white.
_MISLEADING = ("azure", "lavender", "plum", "tan", "chocolate", "thistle")
COLOR_WORDS = {
    name: name_color(*ImageColor.getrgb(name)[:3]) for name in list(ImageColor.colormap) if name not in _MISLEADING
}
COLOR_WORDS |= {name: name for name in ALL_COLORS} | {"violet": "purple", "golden": "yellow", "scarlet": "red"}

_VALUES = {word: value for value, word in [*enumerate(UNITS), *TENS.items()]}
_DIGIT = "|".join(UNITS[1:10])
_SMALL = rf"(?:(?:{'|'.join(TENS.values())})(?: (?:{_DIGIT}))?|{'|'.join(UNITS)})"
_NUMBER = re.compile(rf"\b(?:(?:(?:{_DIGIT}|a) )?hundred(?: (?:and )?{_SMALL})?|{_SMALL})\b")
_DOZENS = re.compile(r"\b(?:(half(?: a)?|\d{1,9}) )?dozen\b")
_COLOR_CODE = re.compile(r"#(?:[0-9a-f]{6}|(?![1-9]\d\d)[0-9a-f]{3})\b|rgb\((?: ?\d{1,3} ?,){2} ?\d{1,3} ?\)")
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[\u2018\u2019\u02bc]", "'"),
        (r"[\u00ad\u200b-\u200d\u2060\ufeff]", ""),  # invisible characters
        (r"\b(?:cannot|can't)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b|(?:(?<=\bis)|(?<=\bare)|(?<=\bdo)|(?<=\bdoes))nt\b", " not"),
        (r"(?:(?<=\bit)|(?<=\bthat)|(?<=\bthere)|(?<=\bhere))'s\b|'m\b", " is"),
        (r"'re\b", " are"),
        (r"'d\b", " would"),
        (r"'(?:s|ll|ve)\b", ""),
        (r"colour", "color"),
        (r"\b(?:e\.g|i\.e|etc)\.", ","),
        (r"\bnon(?=parallel|regular|convex|intersecting|overlapping)", "non "),
        (r"(?<=\d),(?=000\b)", ""),
        (r"(?<=\d) ?[\u00d7*] ?(?=\d)", " x "),
        (r"(?<=\d) ?[-\u2013] ?(?=\d)", " to "),
        (r"(?<![\w)-])[-\u2212](?=\d)", " minus "),
        (r"\u00f7", " / "),
        (r"\u00b0", " degrees "),
        (r"%", " percent "),
        (r"&", " and "),
        (r"\u2026|[!;\n\r\u3002]", " . "),
        (r" -{1,2} |[\u2013\u2014|()\[\]{}]", " , "),
    )
]
_TOKEN = re.compile(r"\d{1,9}(?:\.\d{1,9})?|[^\W\d_]+|[.,?:=+/<>~\u2264\u2265]")


def normalized(text: str) -> str:
    """Return lower-case words, numbers and punctuation, with one space between each and the next.

    Numbers are in digits, contractions are spelled out, and a colour's code becomes its name. Whatever ends a
    sentence becomes "." or "?", and whatever sets off a part of one becomes ",".
    """
    text = _COLOR_CODE.sub(_name_of_code, unicodedata.normalize("NFKC", text).casefold())
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    text = _NUMBER.sub(_digits, " ".join(_TOKEN.findall(text)))
    return _DOZENS.sub(_dozens, text)


def _name_of_code(code: re.Match[str]) -> str:
    return f" {name_color(*ImageColor.getrgb(code[0])[:3])} "


def _digits(words: re.Match[str]) -> str:
    total = 0
    for word in words[0].split():
        total = 100 * max(1, total) if word == "hundred" else total + _VALUES.get(word, 0)
    return str(total)


def _dozens(dozens: re.Match[str]) -> str:
    many = dozens[1] or "1"
    return str(12 * int(many) if many.isdecimal() else 6)
