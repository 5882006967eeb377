"""Tagging gives each word of a caption its part in the grammar, and cuts the caption into sentences and clauses."""

import functools
import itertools
import re
import tomllib
from collections.abc import Iterator
from importlib import resources
from typing import NamedTuple

from ..reading.catalog import FAMILIES
from .vocabulary import ALL_COLORS, counts_copies, family
from .words import COLOR_WORDS, COMPOUND_NOUNS, SIDES, normalized

_UNITS = "px|pixels?|pt|units?|mm|cm|inch(?:es)?|percent|k|p|dpi|bit|mp"
_NUMBER = r"\d+(?:\.\d+)?"
_PICTURE = "(?:image|picture|frame|canvas|background|paper|page|viewbox)"
_ANY_POLYGON = "|".join(["polygon", "gon", *SIDES])
_ANY_SOLID = "|".join(noun for noun, figure in COMPOUND_NOUNS.items() if not counts_copies(figure))
# Words that a pattern recognizes, tried in this order before the lexicon. A pattern's group is the word's meaning.
_PATTERNS = {
    "MEASURE": rf"{_NUMBER}(?: (?:{_UNITS}))? (?:x|by) {_NUMBER}(?: (?:{_UNITS}))?"
    rf"|(?:half|(?:a|\d) (?:third|quarter)s?)(?= (?:of )?the {_PICTURE})"
    rf"|\d+ : \d+|1 / \d+ s|1 / \d\d+|[f\u0192v] (?:/ )?{_NUMBER}"
    rf"|{_NUMBER}(?: to {_NUMBER})? (?:{_UNITS})|\d+ (?:st|nd|rd|th) (?:grade|century)|(?:19|20)?\d0 s",
    "GROUND": rf"(?:edge|border|side|corner|boundarie|boundary)s? of the {_PICTURE}|{_PICTURE} (?:edge|border)s?",
    "STYLE": rf"(?:{'|'.join(ALL_COLORS)}) light(?:s|ing)?",
    "DEGREES": rf"(?:minus )?{_NUMBER} (?:degrees?|deg)(?: angle)?|right(?= angles)",
    "POLYGON": r"(\d+) gon",
    "SIDED": r"(\d+) (?:sided|cornered|edged)",
    "DECIMAL": r"\d+\.\d+",
    "FOREIGN": rf"(?!(?:{'|'.join(COMPOUND_NOUNS)}) )(?:{_ANY_POLYGON})e?s",
    "UNEVEN": r"right(?: angle)?(?= triangle)",
    "LOOK": rf"(?:square|rectangular)(?= (?:\d+ x \d+ )?{_PICTURE})"
    r"|interior(?= angles)|looks? like(?= $)",
    "DRAW": r"(?:sketch|outline|render|paint|design|print|picture|center|centre|color|code)"
    r"(?= (?:an?|the|it|them|exactly) )",
}
_PATTERN = re.compile("|".join(rf"(?P<{tag}>{pattern})(?= )" for tag, pattern in _PATTERNS.items()))
_NOT_PROSE = re.compile(
    r"negative prompt\b.*|--no\b[^-\n]*"  # what an image model is told to avoid
    r"|--[a-z]{1,12}(?: \d+(?:[.:]\d+)?| raw)?"  # Midjourney's settings
    r"|\[/?INST\]|<\|\w{1,20}\|>"  # a chat template's marks
    r"|https?://\S+|</?[a-z]\w{0,20}(?: ?/?>)?|(?<=\w)\.(?=svg|png|jpe?g|pdf|py\b)"
    r"|\b(?:viewbox|xmlns|width|height)(?: ?=| of|:)? ?[\"'`][^\"'`]{1,60}[\"'`]"  # an attribute of the layout
    r"|\bviewbox(?: ?=| of|:)? ?\d+ \d+ \d+ \d+"
    r"|(?<=\w):\d\.\d+(?=\))"  # a word's weight, as in "(pentagon:1.3)"
    r"|^[ \t]{0,8}\d{1,2}[.)](?= )"  # a list's numbering
    r"|\(\d{1,4}, ?\d{1,4}\)",  # coordinates
    re.IGNORECASE | re.MULTILINE,
)
# Three pairs of lines are six lines, but three pairs of parallel lines need not be six parallel lines.
_PAIRS = re.compile(r"\b(?:(?:a |1 )?(pair|trio)|(\d+) pairs(?!(?: \w+){1,6} parallel)) of\b")
_REWORDINGS = [
    (re.compile(rf"\b3 (?:d|dimensional) (?=(?:\w+ ){{0,5}}(?:{_ANY_SOLID})\b)"), ""),  # it goes without saying
    (re.compile(rf"\b({_ANY_POLYGON}|sided)(al)? based (?=(?:{_ANY_SOLID})\b)"), r"\1\2 "),
    (re.compile(r"\b(\d+) , \1 ,"), r"\1"),  # "five (5) lines"
    (re.compile(rf"({_PICTURE}(?: should| must)? (?:is|be)) (?:square|rectangular)\b"), r"\1 wide"),
    (re.compile(r"\bnot an? (regular|irregular) (?:1|polygon|shape)\b"), r"not \1"),
    (re.compile(rf"\bfrom 1 (?:side|edge|end)(?: of the {_PICTURE})? to the other\b"), "edge to edge"),
    (re.compile(r"\b(prompt|caption|description) (?=an? |\d)"), r"\1 : "),
    (re.compile(r"^(\d+) x (?=[a-z])"), r"\1 "),  # "5x red lines"
    (re.compile(r"(?<=regular) in (?:shape|form)\b"), ""),
    (re.compile(r"\b(?:only|solely|entirely|exclusively) (?=of\b)"), ""),
    (re.compile(r"\b(?:figure|fig \.) \d+ [:.]"), "caption :"),
    (re.compile(r"(?<=:)(?: [.,])+"), ""),  # what follows a colon belongs to it, even on the next line
]
_NOUNS = {"POLYGON", "LINES", "SHAPE", "SIDE", "CORNER", "ANGLE", "BACKGROUND", "GROUND", "PICTURE", "TASK", "TOTAL"}
_NOUNS |= {"GROUP", "SOLID"}
_ADJECTIVES = {"LOOK", "TRAIT", "KIND", "UNEVEN", "PERFECT", "DIRECTION", "SIDED", "COLOR", "WORD", "STYLE", "FILLER"}
_ADJECTIVES |= {"MEDIUM", "EQUAL"}


class Word(NamedTuple):
    """A word, or a fixed phrase, with its tag in the grammar and its meaning, if that bears on the target."""

    tag: str
    text: str
    meaning: str = ""


Clause = list[Word]


def sentences_of(caption: str) -> list[list[Clause]]:
    """Return the tagged words of a caption, by sentence and by clause."""
    text = normalized(_NOT_PROSE.sub(_in_place_of, caption))
    text = _PAIRS.sub(lambda group: {"pair": "2", "trio": "3"}.get(group[1]) or str(2 * int(group[2])), text)
    for pattern, replacement in _REWORDINGS:
        text = pattern.sub(replacement, text)
    for noun, figure in COMPOUND_NOUNS.items():  # "a star with five points" is parsed as "a star, five-sided"
        if (unit := FAMILIES[family(figure)].unit) not in ("shape", "side") and noun in text.split():
            text = re.sub(
                rf"\b(?:(?:with|(?:that |which )?has|having) (?:exactly )?)?(\d+) {unit}(?:s|e?d)\b", r"\1 sided", text
            )
    sentences = (re.split(r"(?:^| ),", sentence) for sentence in re.split(r"(?:^| )[.?]", text))
    return [_rejoined([list(_tagged(part.split())) for part in parts if part.strip()]) for parts in sentences]


def _in_place_of(notation: re.Match[str]) -> str:
    """Coordinates and attributes are part of a sentence, so a measure stands in for them."""
    return " 0px " if re.match(r"\(|view|xml|width|height", notation[0], re.IGNORECASE) else " "


def _tagged(tokens: list[str]) -> Iterator[Word]:
    lexicon, at = _lexicon(), 0
    while at < len(tokens):
        ahead = tokens[at : at + 6]
        if found := _PATTERN.match(" ".join(ahead) + " "):
            number = next((group for group in found.groups() if group and group.isdecimal()), "")
            word = Word(str(found.lastgroup), found[0], "irregular_polygon" if found["UNEVEN"] else number)
        else:
            phrases = (" ".join(ahead[:length]) for length in range(len(ahead), 0, -1))
            unlisted = Word("NUMBER", ahead[0], ahead[0]) if ahead[0].isdecimal() else Word("WORD", ahead[0])
            word = next((lexicon[phrase] for phrase in phrases if phrase in lexicon), unlisted)
        yield word
        at += word.text.count(" ") + 1


@functools.cache
def _lexicon() -> dict[str, Word]:
    words = [Word("COLOR", text, color) for text, color in COLOR_WORDS.items()]
    words += [Word("POLYGON", "polygon"), Word("POLYGON", "n gon"), Word("SIDED", "polygonal")]
    words += [Word("SIDED", "triangular", "3"), Word("SIDED", "rectangular", "4")]
    for name, sides in SIDES.items():
        words += [Word("POLYGON", name, str(sides)), Word("SIDED", f"{name}al", str(sides))]
        words.append(Word("SIDED", f"{name} shaped", str(sides)))
    nouns = [Word("GROUP" if counts_copies(it) else "SOLID", noun, it) for noun, it in COMPOUND_NOUNS.items()]
    listed = list(listed_words())
    plurals = [Word(tag, f"{text}s") for tag, text, _ in listed if tag in ("STYLE", "MEDIUM", "TASK", "PICTURE")]
    adverbs = [Word(tag, re.sub("(?:(?<=[bpt])le)?$", "ly", text, count=1)) for tag, text, _ in listed if tag == "LOOK"]
    return {word.text: word for word in [*plurals, *adverbs, *words, *listed, *nouns]}


def listed_words() -> Iterator[Word]:
    """Yield every word and phrase that lexicon.toml lists."""
    for tag, table in tomllib.loads((resources.files(__package__) / "lexicon.toml").read_text("utf-8")).items():
        for meaning, entries in table.items() if isinstance(table, dict) else [("", table)]:
            for entry in entries.split(","):
                spellings = itertools.product(*(choices.split("|") for choices in entry.split()))
                yield from (Word(tag, " ".join(spelling), meaning) for spelling in spellings)


def _rejoined(parts: list[Clause]) -> list[Clause]:
    """Not every comma ends a clause: some part adjectives, and some the items of a list."""
    clauses: list[Clause] = []
    last_or = max((at for at, part in enumerate(parts) if any(word.tag == "OR" for word in part)), default=0)
    for at, part in enumerate(parts):
        before, tags = [word.tag for word in clauses[-1]] if clauses else [], [word.tag for word in part]
        if "NO" in before and at <= last_or and "NO" not in tags:  # "no text, labels or other shapes"
            clauses[-1] += part if tags[0] == "OR" else [Word("OR", "or"), *part]
        elif _awaits_noun(before) and tags[0] in _ADJECTIVES | _NOUNS:  # "a large, red pentagon"
            clauses[-1] += part
        elif before[-1:] == ["PICTURE"] and tags[0] == "OF":  # "a graphic (SVG) of a pentagon"
            clauses[-1] += part
        elif (
            "BACKGROUND" in before
            and "COLOR" not in before[max(0, before.index("BACKGROUND") - 2) :]
            and _is_color(tags)
        ):
            clauses[-1] += [Word("COLON", ":"), *part]  # "a plain background (white)"
        else:
            clauses.append(part)
    return clauses


def _awaits_noun(tags: list[str]) -> bool:
    start = len(tags)
    while start and tags[start - 1] in _ADJECTIVES:
        start -= 1
    is_prepositional = start > 1 and tags[start - 2] in ("ON", "IN", "AT", "FOR", "BY")
    is_adjective = start < len(tags) and not (is_prepositional and tags[-1] in ("WORD", "STYLE", "MEDIUM"))
    return start > 0 and tags[start - 1] in ("A", "NUMBER") and is_adjective


def _is_color(tags: list[str]) -> bool:
    return "COLOR" in tags and set(tags) <= {"COLOR", "SHADE", "LOOK", "FILLER", "WORD"}
