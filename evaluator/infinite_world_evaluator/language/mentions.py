"""An answer's mentions of a count, a colour, a regularity, a figure or a letter are found and marked here.

Each function takes a `normalized` clause, and writes `@value` in place of each mention that may answer the question.
It writes `%value` for a passing mention, such as the count of some of the sides, and leaves other words as they are.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from .words import COLOR_WORDS, COMPOUND_NOUNS, SIDES, UNEVEN_SHAPES

HEDGED = "hedged"
LETTERED = "lettered"  # is put before a letter that names a corner or a line, since `normalized` loses its case

_SHAPE = "|".join(SIDES)
_COUNTED = r"(?:sides?|sided|edges?|lines?|segments?|strokes?|stripes?|bars?|gon|corners|vertices|angles)"
_OF_ALL = (  # adjectives that are said of all the lines or sides, and so do not pick out some of them
    r"(?:straight|parallel|separate|distinct|individual|equal|unequal|visible|total|interior|connected|thin|thick"
    rf"|colored|different|evenly|equally|spaced|length|such|{'|'.join(COLOR_WORDS)})"
)
_MEASURED = (
    r"(?:angles?|degrees?|lengths?|width|height|size|radius|area|perimeter|sum|sums|confidence|certainty|probability"
    r"|rgb|resolution|diagonals|symmetry|coordinates?"
    r"|score|slopes?|scale|spacing|orientation|thickness|distances?|measures?|[xy] =(?= ))"
)
_FUNCTION_WORD = (
    r"(?:or|and|in|is|was|are|as|it|i|to|the|a|an|of|for|on|at|here|there|total|altogether|overall|exactly|again|too"
    r"|not|both|each|with|would|seems|sounds|this|that|then|now|indeed|instead|rather|though|after|if|when"
    r"|maybe|so|plus)"
)
_VAGUE = re.compile(
    r"(?:\b(?:(?:no|not) )?(?:(?:more|less|fewer|greater) than|at (?:least|most)|up to|over|under|almost|nearly)"
    rf"|[<>\u2264\u2265](?: =)?) (?:an? )?(?:\d+|{_SHAPE})\b"
    r"|\b\d+ (?:\w+ )?(?:or (?:more|fewer|less|so)|at (?:least|most)|and a half)\b|\btwice \d+"
    r"|\b\d+ (?:groups|sets|rows|bundles) of \d+\b|\b\d+ \+(?! \d)|\b\d+ (?:to|/) \d+\b|\bbetween \d+ and \d+\b"
)
_NO_COUNT = re.compile(
    rf"\b(?:step|line|side|edge|vertex|corner|point|segment|figure|fig|image|option|question"
    rf"|number) \d+\b(?! {_COUNTED})"
    r"|\b[\d.]+ (?:x|by) [\d.]+\b|\b[\d.]+ (?:(?:to|and|or|/) [\d.]+ )?(?:degrees?|percent|px|pixels?|units?|cm"
    r"|mm|d|times|(?:\w+ )?(?:lines?|axes) of (?:\w+ )?symmetry)\b"
    r"|\b(?:this|that|each|every|the|any|no|which|(?:regular|irregular|first|last|other)) 1\b(?! gon)"
    rf"|\b1 (?:another|by 1|of|(?:\w+ ){{0,2}}(?=(?:polygon|figure|shape|{_SHAPE})\b))"
)
_NUMBER = re.compile(r"(?<![\w.@%])(minus |negative )?(\d+(?:\.\d+)?)\b")
_OF_WHOLE = re.compile(rf" (?:{_OF_ALL} ){{0,4}}(?:line )?{_COUNTED}\b")
_OF_SOME = re.compile(rf" (?:(?!{_FUNCTION_WORD} )\w+ ){{1,4}}{_COUNTED}\b")
# What follows a count of only some of the lines: "two sides are longer", "three lines on the left".
_PICKED_OUT = re.compile(
    r" (?:(?:are|is|look|appear|seem|have|run)\b(?! (?:visible|shown|present|drawn|seen|there|in|the (?:answer"
    r"|count))\b)"
    r"|(?:that|which) are (?:longer|shorter)"
    r"|(?:on|at|near|in) (?:the )?(?:left|right|top|bottom|each|middle|upper|lower)\b"
    r"|(?:above|below)\b)"
)
_ADDED_TO = re.compile(
    r" (?:\w+ ){0,3}(?:plus|and (?:then )?(?:another|\d+ more|some|an? (?:\w+ ){1,2}(?:1|line|side)\b))"
)

_COLOR = rf"(?:{'|'.join(COLOR_WORDS)})"
_GROUND = r"(?:background|backdrop|ground|canvas|paper|page|field|surroundings|bg)"
_OF_GROUND = re.compile(
    rf"\b{_COLOR} (?:(?:colored|color) )?{_GROUND}\b|\b{_GROUND} (?:(?:is|of|color|:|being|plain|solid|pure"
    rf"|dark|light) )*{_COLOR}\b"
    rf"|\b(?:on|against|over) (?:(?:an?|the|plain|solid|pure|dark|light) )*{_COLOR}\b"
)
_SQUARE_IMAGE = re.compile(
    rf"\bsquare(?= (?:{_COLOR} )?(?:{_GROUND}|image|picture|frame|pixels|units)\b)"
    r"|\b(?:(?:image|picture|canvas) is|(?:in|inside|on) a black|\d+ (?:x|by) \d+) square\b"
)
_IRREGULAR = rf"irregular|non regular|scalene|{'|'.join(UNEVEN_SHAPES)}"
_REGULAR = r"regular|equilateral|square(?! (?:image|canvas|frame))"
_NOT_OF_SHAPE = r"(?! (?:intervals?|spacing|gaps|distances))"


class Topic(NamedTuple):
    """A topic has the function that marks its mentions, and a pattern for the keys that hold it in a JSON reply."""

    mark: Callable[[str], str]
    json_keys: str


def without_measurements(text: str) -> str:
    """Drop lists of lengths or angles from a `normalized` text, before its commas would part them from their noun."""
    text = re.sub(r"\b[\d.]+(?: , [\d.]+){1,40}(?: ,)? and [\d.]+\b", "", text)
    return re.sub(rf"(\b{_MEASURED}(?: \S+){{0,2}}) \d[\d.]*(?: , \d[\d.]*){{2,40}}", r"\1", text)


def _counts(clause: str) -> str:
    clause = re.sub(rf"\b{_MEASURED} (?:: |of )?\d+ (?:/|to) \d+", "", clause)
    clause = re.sub(rf"\b\d+ (?:\w+ )?(?:more|fewer|less)(?: \w+)? than an? (?:{_SHAPE})\b", "", clause)
    clause = re.sub(r"\b(?:[\d.]+ (?:degrees )?(?:[+x/]|to|minus) ){1,40}[\d.]+ (?:degrees )?(?==)", "", clause)
    clause = _VAGUE.sub(f"@{HEDGED}", _NO_COUNT.sub("", _SQUARE_IMAGE.sub("", clause)))
    clause = _NUMBER.sub(_count, " ".join(clause.split()))
    return re.sub(rf"\b({_SHAPE})(?:al)?\b", lambda name: f"shape @{SIDES[name[1]]}", clause)


def _count(number: re.Match[str]) -> str:
    """Judge a number by its neighbours: what it counts, and whether it counts all of them."""
    before, after = number.string[max(0, number.start() - 80) : number.start()], number.string[number.end() :][:80]
    value = ("-" if number[1] else "") + number[2].removesuffix(".0")
    if _ADDED_TO.match(after):
        return f"%{HEDGED}"
    if counted := _OF_WHOLE.match(after):
        if counted[0].endswith(("parallel sides", "parallel edges")):
            return f"%{value}"
        is_whole = not _PICKED_OUT.match(after, counted.end()) and value not in ("0", "1")
        return f"{'@' if is_whole else '%'}{value}"
    if _OF_SOME.match(after):
        return f"%{value}"
    if re.search(rf"\b{_MEASURED}(?!\w)", before) or re.match(rf" (?!{_FUNCTION_WORD}\b)[a-z]", after):
        return ""  # it measures or counts something else
    is_term = re.match(r" (?:\+|=|x\b|are\b|of (?!them$)|on |at )", after) or before.endswith("+ ")
    is_likely = not is_term and "." not in value and value not in ("0", "1") and len(value) < 4
    return f"{'@' if is_likely else '%'}{value}"


def _colors(clause: str) -> str:
    def mark(word: re.Match[str]) -> str:
        color = COLOR_WORDS[word[0]]
        return f"{'%' if color == 'black' else '@'}{color}"  # black is the dataset's background, and so its inside too

    clause = re.sub(rf"\b(?:between|mix(?:ture)? of|blend of) {_COLOR} and {_COLOR}\b", f"%{HEDGED}", clause)
    clause = re.sub(rf"\b(?:inside|interior) (?:\w+ ){{0,2}}{_COLOR}\b(?<=white)", "", _OF_GROUND.sub("", clause))
    return re.sub(rf"\b{_COLOR}\b", mark, clause)


def _regularities(clause: str) -> str:
    pattern = rf"\b(?:({_IRREGULAR})|{_REGULAR})\b{_NOT_OF_SHAPE}"
    clause = re.sub(r"\b(?:almost|nearly|roughly|semi|somewhat|approximately) regular\b", f"@{HEDGED}", clause)
    return re.sub(pattern, lambda word: "@irregular" if word[1] else "@regular", clause)


def _families(clause: str) -> str:
    """A polygon is made of lines, and may have parallel sides, so only the two words together name the lines."""
    clause = re.sub(r"\bparallel (?:\w+ )?(?:lines|segments)\b|(?<=\blines )(?:\w+ ){0,3}parallel\b", _parallel, clause)
    clause = re.sub(
        r"\b(not|nor|or) (?:an? )?(?:ir)?regular(?: or (?:an? )?(?:ir)?regular)?(?: \w+gon| 1)?", _kind_only, clause
    )
    clause = re.sub(r"(?<![@%])\b(?:parallel|lines)\b", "%lines", clause)
    polygon = rf"\b(?:(?:polygon|gon|{_SHAPE})\b|(?:(?:ir)?regular|equilateral|scalene)\b{_NOT_OF_SHAPE})"
    return re.sub(polygon, "@polygon", clause)


def _kind_only(words: re.Match[str]) -> str:
    """To deny that a figure is a regular polygon is not to deny that it is a polygon."""
    return (
        words[0]
        if words[1] == "or" and "not" not in words.string[max(0, words.start() - 80) : words.start()].split()
        else words[1]
    )


def _parallel(words: re.Match[str]) -> str:
    return "not @lines" if "not" in words[0].split() else "@lines"


def _compounds(clause: str) -> str:
    nouns = {noun.removesuffix("s"): figure for noun, figure in COMPOUND_NOUNS.items()}
    return re.sub(rf"\b({'|'.join(nouns)})s?\b", lambda noun: f"@{nouns[noun[1]]}", clause)


def _letters(clause: str) -> str:
    return re.sub(rf"\b{LETTERED}([a-z]+)\b", lambda name: f"@{name[1].upper()}", clause)


COUNTS = Topic(
    _counts,
    r"(?:(?:num(?:ber)?|n|total)[_ ]?(?:of[_ ])?)?(?:sides|lines|edges|segments)|(?:\w{1,9}[_ ])?count|number|n|total",
)
COLORS = Topic(_colors, r"(?:(?:figure|shape|line|stroke)[_ ])?colou?r")
REGULARITIES = Topic(_regularities, "regularity|figure|type")
LINES_OR_POLYGON = Topic(_families, "figure|shape|type")
SHAPES = Topic(_compounds, "figure|shapes?|solid|type")
LETTERS = Topic(_letters, "letters?|corner|line|side")
