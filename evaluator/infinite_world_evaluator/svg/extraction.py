"""The drawing is found in a language model's reply: it is the final answer's last SVG that is no mere example."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import NamedTuple, Self

from ..support.replies import ends_in_reasoning, final_answer
from .errors import CutOffError, NoSvgError

SVG_TAG = re.compile(r"<(?:\w{1,16}:)?svg(?![\w:.-])", re.IGNORECASE)
_MARKS = re.compile(
    rf"(?P<hidden><!--|<!\[CDATA\[)|(?P<opens>{SVG_TAG.pattern}[^<>]*+>)|</(?:\w{{1,16}}:)?svg\s*+>", re.IGNORECASE
)
_MARKUP = re.compile(r"(?:\s|\\[nrt])*+<")  # `\n` may be spelled out, in a JSON string
_ELEMENT = re.compile(r"<[A-Za-z]")
_BEGUN = re.compile(rf"{SVG_TAG.pattern}[^<>]*+(?:>{_MARKUP.pattern}|>?\s*+\Z|<)", re.IGNORECASE)
_DRAWS = re.compile(r"<(?:\w{1,16}:)?(?:path|rect|circle|ellipse|line|polyline|polygon|image)\s", re.IGNORECASE)
_CANVAS = re.compile(r"""\s(?:width=\W{0,2}|viewBox=\W{1,2}(?:[-\d.]++[\s,]++){2})(\d{1,9}(?:\.\d+)?)""", re.IGNORECASE)
_SENTENCE_BEFORE = re.compile(r"(?:(?<!`)`|[\w,.(] ?)\Z")
_SENTENCE_AFTER = re.compile(r"`(?!`)|[.,;)]| \w")
_ENTITIES = re.compile(r"<!DOCTYPE\s++svg[^<>\[]*+\[(?:\s|<[^<>]*+>)*+\]\s*+>")
_PAGE_STARTS = re.compile(r"```|<!doctype html|<html[\s>]|</html>", re.IGNORECASE)
_PAGE_ENDS = re.compile(r"```|</html>|\Z", re.IGNORECASE)


class SvgSource(NamedTuple):
    """This is the text of an `svg` element, and of the page or code block round it, whose styles may reach into it."""

    svg: str
    before: str = ""
    after: str = ""
    doctype: str = ""  # kept only if it declares entities, as Adobe Illustrator's does


def find_svg(reply: str) -> SvgSource:
    """Return the drawing in a reply's final answer, or raise `NoSvgError` or `CutOffError`."""
    answer, chosen = final_answer(reply), None
    for candidate in (_Candidate.of(answer, *span) for span in _complete_elements(answer)):
        if chosen is None or not candidate.illustrates(chosen):
            chosen = candidate
    if chosen is None:
        if ends_in_reasoning(reply):
            raise CutOffError("the reply is cut off in its reasoning, which is no answer")
        if _BEGUN.search(answer):
            raise CutOffError("the reply is cut off: it has no complete, well-formed SVG")
        if SVG_TAG.search(reply) and not SVG_TAG.search(answer):
            raise NoSvgError("its only SVG is in the model's reasoning, which is no answer")
        raise NoSvgError("the reply holds no SVG" if reply.strip() else "the reply is empty")
    start, end = chosen.start, chosen.end
    page_start = max((mark.start() for mark in _PAGE_STARTS.finditer(answer, 0, start)), default=0)
    before, after = answer[page_start:start], _PAGE_ENDS.split(answer[end:], maxsplit=1)[0]
    return SvgSource(_unescaped(answer[start:end]), before, after, "".join(_ENTITIES.findall(before)[-1:]))


class _Candidate(NamedTuple):
    """A candidate is a complete `svg` element, with what its text and its place say about it."""

    start: int
    end: int
    tag: str  # the opening one
    side: float  # the first width that the tag states, or 0
    draws: bool
    is_quoted: bool  # as inline code, or inside a sentence

    @classmethod
    def of(cls, text: str, start: int, end: int) -> Self:
        tag = text[start : text.index(">", start)]
        side = float(found[1]) if (found := _CANVAS.search(tag)) else 0
        is_quoted = _SENTENCE_BEFORE.search(text, max(0, start - 4), start) and _SENTENCE_AFTER.match(text, end)
        return cls(start, end, tag, side, bool(_DRAWS.search(text, start, end)), bool(is_quoted))

    def illustrates(self, drawing: "_Candidate") -> bool:
        """Say whether this is only an example in a remark about an earlier drawing, and is not a revision of it.

        An example draws nothing, or it is shorter and is set out as less of a document than the drawing is.
        """
        share = (self.end - self.start) / (drawing.end - drawing.start)
        if not self.draws or share >= 1 or not drawing.draws:
            return not self.draws and (drawing.draws or share < 1)
        is_quoted = self.is_quoted and not drawing.is_quoted
        if share < 1 / 2:
            return is_quoted or 4 * self.side < drawing.side  # the canvas of an icon, or none
        return (is_quoted and self.tag != drawing.tag) or self.side == 0 < drawing.side


def _complete_elements(text: str) -> Iterator[tuple[int, int]]:
    """Yield the span of each `svg` element that is closed, and that is neither prose nor a part of another."""
    unclosed: list[tuple[re.Match[str], bool]] = []  # each opening tag, and whether it is nested
    endings, position, previous = {"<!--": "-->", "<![CDATA[": "]]>"}, 0, 0
    while mark := _MARKS.search(text, position):
        follows_markup = text[previous : mark.start()].replace("\\n", "").rstrip().endswith(">")
        previous, position = mark.end() - 1, mark.end()
        if mark["hidden"]:
            if unclosed and follows_markup and (ending := endings.get(mark[0])):
                if (found := text.find(ending, position)) < 0:
                    del endings[mark[0]]  # nor will a later one end
                position = max(position, found)
        elif mark["opens"]:
            is_nested = bool(unclosed) and follows_markup and "xmlns" not in mark[0]
            is_nested = is_nested and bool(_ELEMENT.search(text, unclosed[-1][0].end(), mark.start()))
            if mark[0].endswith("/>"):
                if not unclosed:
                    yield mark.span()
            elif not text.startswith("`", position):
                unclosed.append((mark, is_nested))
        elif unclosed:
            opening, is_nested = unclosed.pop()
            if not is_nested and (follows_markup or _MARKUP.match(text, opening.end())):
                yield opening.start(), position


def _unescaped(svg: str) -> str:
    """Decode an SVG that stands inside a JSON string, as in a structured reply or a tool call."""
    if '=\\"' in svg or ">\\n" in svg:
        with contextlib.suppress(ValueError):
            return str(json.loads(f'"{svg}"', strict=False))
    return svg
