"""The parsed clauses of a caption make claims about figure, count and colour, and the claims make a `Target`.

Where two claims differ, the caption is refused. Neither is ever picked: a misread target is a wrong score.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from ..reading.catalog import CATALOG, FAMILIES
from ..support.errors import TargetError
from .clauses import Parsed
from .tagging import Word
from .targets import Target
from .vocabulary import counts_copies, family
from .words import UNEVEN_SHAPES

T = TypeVar("T")

_SET_ASIDE = {"aside", "decoration", "banned", "preamble", "setting", "colored_picture", "instruction", "remark"}
_SET_ASIDE |= {"harmless", "optional"}
_PARTS = {"parts", "sides"}
_OPPOSITES = {
    "regular_polygon": "irregular_polygon",
    "irregular_polygon": "regular_polygon",
    "parallel_lines": "nonparallel_lines",
}
_KIND_OF_NOUN = {"square": "regular_polygon"} | dict.fromkeys(UNEVEN_SHAPES, "irregular_polygon")
_NEUTRALS = ("black", "white", "gray")


@dataclass
class _Claims:
    """Everything that a caption says of its figure, before it is checked for agreement."""

    is_polygon: bool = False
    lines: list[Word] = field(default_factory=list)  # the nouns for lines, be they the figure or a polygon's sides
    introduced: list[list[Word]] = field(default_factory=list)  # by clause, the nouns that bring in a figure
    compounds: list[Word] = field(default_factory=list)  # the nouns for groups and solids
    has_base: bool = False
    has_parts: bool = False  # it speaks of sides, corners or angles, and not as those of a base
    kinds: list[str] = field(default_factory=list)
    polygon_kinds: list[str] = field(default_factory=list)  # "equal" makes a polygon regular, but lines not parallel
    implied: list[str] = field(default_factory=list)  # words that only a regular or parallel figure can be held to
    sides: list[int] = field(default_factory=list)
    figures: list[int] = field(default_factory=list)  # "one" in "one hexagon", and "five" in "five lines"
    stray_numbers: list[str] = field(default_factory=list)
    colors: list[str] = field(default_factory=list)
    outlines: list[str] = field(default_factory=list)
    directions: list[str] = field(default_factory=list)


def target_of_clauses(clauses: Iterable[list[Parsed]]) -> Target:
    """Return the one figure that a caption's clauses ask for, or raise `TargetError`."""
    claims = _Claims()
    for clause in clauses:
        _collect(claims, clause)
    if claims.compounds:
        return _compound_target(claims)
    if claims.has_base:
        raise TargetError("only a prism or a pyramid has a base that can be scored")
    if not claims.is_polygon and not claims.lines:
        raise TargetError("it names no figure, such as lines, a polygon or a hexagon")
    _check_one_figure(claims)
    name = "polygon" if claims.is_polygon else "lines"
    figure = _agreed(claims.kinds + (claims.polygon_kinds if claims.is_polygon else [])) or name
    if family(figure) != name:
        raise TargetError("it asks for both lines and a polygon")
    if claims.implied and figure not in ("regular_polygon", "parallel_lines"):
        raise TargetError(f"{claims.implied[0]!r} cannot be scored")
    return Target(figure, _count(claims), _color(claims))


def _compound_target(claims: _Claims) -> Target:
    """Return the group or solid that the claims ask for. Of a solid's proportions only its base's sides are checked."""
    figure = str(_agreed(word.meaning for word in claims.compounds))
    nouns = [word for clause in claims.introduced for word in clause]
    is_solid = not counts_copies(figure)
    if (
        len(nouns) > 1
        or claims.lines
        or (is_solid and set(claims.figures) - {1})
        or (claims.is_polygon and not is_solid)
    ):
        raise TargetError("it asks for more than one figure")
    if claims.has_parts or claims.implied or (claims.has_base and FAMILIES[family(figure)].unit != "side"):
        raise TargetError(f"of {claims.compounds[0].text!r} only the count and the colour can be scored")
    for kind in claims.kinds:
        if not (kind == "regular_polygon" and figure != "triangles") and not (is_solid and claims.sides == [4]):
            raise TargetError(f"{kind.partition('_')[0]!r} cannot be scored of {claims.compounds[0].text!r}")
    implied = [CATALOG[figure].nouns[word.text] for word in claims.compounds]
    count = _agreed(filter(None, [*claims.sides, *implied] if is_solid else claims.figures))
    if 0 in claims.figures + claims.sides or (count is None and claims.stray_numbers):
        raise TargetError("its count is not clear")
    claims.is_polygon = not is_solid  # the shapes of a group take their colour as a polygon does
    return Target(figure, count, _color(claims))


def _collect(claims: _Claims, clause: list[Parsed]) -> None:
    said = [each for each in clause if not each.within & _SET_ASIDE]
    tags = {word.tag for word, _ in said}
    is_of_angles = "ANGLE" in tags and not tags & {"SIDE", "LENGTH"}
    claims.stray_numbers += [it.word.text for it in clause if it.word.tag == "NUMBER" and it.within & _SET_ASIDE]
    claims.stray_numbers += [it.word.text for it in said if it.word.tag == "MEASURE" and "figure" in it.within]
    _check_attachment(clause)
    earlier = {word.tag for nouns in claims.introduced for word in nouns}
    is_bare = {each.word.tag for each in clause} <= {"NUMBER", "KIND", "DRAW", "THERE", "BE", *earlier}
    claims.introduced.append([] if is_bare else list(_introduced(clause)))  # "Use exactly five lines" only restates
    for word, within in said:
        meaning = _OPPOSITES.get(word.meaning, "") if "denial" in within else word.meaning
        match word.tag:
            case "POLYGON" | "SIDED":
                claims.is_polygon = True
                claims.sides += [int(meaning)] if meaning else []
                noun = word.text.removesuffix(" shaped").removesuffix("al")
                claims.kinds += [_KIND_OF_NOUN[noun]] if noun in _KIND_OF_NOUN else []
            case "TRAIT":
                claims.is_polygon |= meaning == "polygon"
            case "SIDE" | "CORNER" | "ANGLE":
                claims.is_polygon |= bool(tags & {"NUMBER", "EQUAL", "DEGREES"})
                claims.has_parts |= "base" not in within
            case "GROUP" | "SOLID":
                claims.compounds.append(word)
            case "BASE" if "base" in within:
                claims.has_base = True
            case "LINES":
                claims.lines.append(word)
            case "NUMBER":
                (claims.sides if within & {"base", *_PARTS} else claims.figures).append(int(meaning))
            case "KIND" | "UNEVEN":
                claims.kinds.append(meaning)
            case "EQUAL" if is_of_angles and meaning == "regular_polygon":
                claims.implied.append("equal angles")
            case "EQUAL" | "PERFECT":
                claims.polygon_kinds.append(meaning)
            case "IMPLIED" | "DEGREES":
                claims.implied.append(word.text)
            case "COLOR":
                (claims.outlines if within & {"outline", *_PARTS} else claims.colors).append(meaning)
            case "DIRECTION":
                claims.directions.append(meaning)


def _check_attachment(clause: list[Parsed]) -> None:
    """In "a pentagon on a table that is red", the colour may be either's."""
    for (noun, within), (word, _), (_, after) in zip(clause, clause[1:], clause[2:], strict=False):
        if (
            "aside" in within
            and noun.tag in ("WORD", "GROUND", "BACKGROUND")
            and word.tag == "THAT"
            and "aside" not in after
        ):
            raise TargetError(f"it is not clear whether {word.text!r} means the figure or the {noun.text}")


def _introduced(clause: list[Parsed]) -> Iterator[Word]:
    """Yield the nouns that bring in a figure. The "clean lines" of a list of styles do not, and "five lines" do."""
    for at, (word, within) in enumerate(clause):
        if word.tag not in ("POLYGON", "LINES", "SHAPE", "GROUP", "SOLID") or not within & {"figure", "renamed"}:
            continue
        before = max((place for place in range(at) if clause[place].within != within), default=0)
        tags = {each.word.tag for each in clause[before:at]}  # of the noun's phrase, and of the word before it
        is_defined = at + 1 < len(clause) and clause[at + 1].word.text == "has"  # "A pentagon has five sides."
        is_new = "figure" in within and not is_defined
        if tags & {"AND", "ADD"} and tags & {"A", "NUMBER"} and "figure" in within and word.tag == "SHAPE":
            yield word
        elif word.tag == "POLYGON" and is_new:
            if at + 1 == len(clause) or clause[at + 1].word.tag != "SOLID":  # "a square pyramid" is one figure
                yield word
        elif word.tag in ("GROUP", "SOLID") and "figure" in within:
            yield word
        elif word.tag == "LINES" and is_new and tags & {"NUMBER", "A", "AND", "ADD"}:
            yield word


def _check_one_figure(claims: _Claims) -> None:
    """A polygon may be named twice in different words, as in "a heptagon (a seven-sided polygon)"."""
    nouns = [word for clause in claims.introduced for word in clause]
    if claims.is_polygon and any(word in nouns or word.meaning.startswith("bar") for word in claims.lines):
        raise TargetError("it asks for both lines and a polygon")
    if claims.is_polygon and claims.lines and claims.directions:
        raise TargetError("it asks for both lines and a polygon")
    is_joined = any(len(clause) > 1 for clause in claims.introduced)
    if is_joined or len(set(nouns)) < len(nouns) or (len(nouns) > 1 and not claims.is_polygon):
        raise TargetError("it asks for more than one figure")
    if claims.is_polygon and set(claims.figures) - {1}:
        raise TargetError("it asks for more than one polygon")
    if not claims.is_polygon:
        _agreed(claims.directions)


def _count(claims: _Claims) -> int | None:
    count = _agreed(claims.sides if claims.is_polygon else claims.sides + claims.figures)
    if count is None and claims.stray_numbers:
        raise TargetError(f"it is not clear whether {claims.stray_numbers[0]} is the count")
    if count is None and not claims.is_polygon and all(word.meaning in ("line", "bar") for word in claims.lines):
        return 1
    return count


def _color(claims: _Claims) -> str | None:
    """The evaluator reads a filled and outlined polygon in the colour of its fill, unless that is white."""
    color, outline = _agreed(claims.colors), _agreed(claims.outlines)
    if claims.is_polygon and color and outline:
        if color == "white" and outline not in _NEUTRALS:
            return outline
        if outline in _NEUTRALS and color not in _NEUTRALS:
            return color
    return _agreed(claims.colors + claims.outlines)


def _agreed(claims: Iterable[T]) -> T | None:
    distinct = list(dict.fromkeys(claims))
    if len(distinct) > 1:
        raise TargetError(f"it contradicts itself, with both {distinct[0]} and {distinct[1]}")
    return distinct[0] if distinct else None
