"""The drawing is found in a language model's reply: it is the last complete SVG of the final answer."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

from ..support.errors import ImageError
from ..support.replies import final_answer

SVG_TAG = re.compile(r"<(?:\w{1,16}:)?svg(?![\w:.-])", re.IGNORECASE)
_MARKS = re.compile(
    rf"(?P<hidden><!--|<!\[CDATA\[)|(?P<opens>{SVG_TAG.pattern}[^<>]*+>)|</(?:\w{{1,16}}:)?svg\s*+>", re.IGNORECASE
)
_MARKUP = re.compile(r"(?:\s|\\[nrt])*+<")  # `\n` may be spelled out, in a JSON string
_ELEMENT = re.compile(r"<[A-Za-z]")
_ENTITIES = re.compile(r"<!DOCTYPE\s++svg[^<>\[]*+\[(?:\s|<[^<>]*+>)*+\]\s*+>")
_PAGE_STARTS = re.compile(r"```|<!doctype html|<html[\s>]|</html>", re.IGNORECASE)
_PAGE_ENDS = re.compile(r"```|</html>|\Z", re.IGNORECASE)


class Drawing(NamedTuple):
    """A drawing is an `svg` element, with the HTML page or code block round it, whose styles may reach into it."""

    svg: str
    before: str = ""
    after: str = ""
    doctype: str = ""  # kept only if it declares entities, as Adobe Illustrator's does


def find_drawing(reply: str) -> Drawing:
    """Return the last complete SVG outside the reply's reasoning, or raise `ImageError` if there is none."""
    answer = final_answer(reply)
    spans = list(_complete_elements(answer))
    if not spans:
        if not SVG_TAG.search(answer) and SVG_TAG.search(reply):
            raise ImageError("its only SVG is in the model's reasoning, which is no answer")
        raise ImageError(f"not an image that Pillow knows, nor a well-formed SVG ({_fault_of(answer)})")
    # An empty `<svg></svg>` in the prose is a mention, unless there is nothing else.
    start, end = next((span for span in reversed(spans) if _ELEMENT.search(answer, span[0] + 1, span[1])), spans[-1])
    page_start = max((mark.start() for mark in _PAGE_STARTS.finditer(answer, 0, start)), default=0)
    before, after = answer[page_start:start], _PAGE_ENDS.split(answer[end:], maxsplit=1)[0]
    return Drawing(_unescaped(answer[start:end]), before, after, "".join(_ENTITIES.findall(before)[-1:]))


def _fault_of(text: str) -> str:
    """Say why a text holds no SVG. One with no markup gets the XML parser's words, as in reports already stored."""
    if "<" not in text:
        try:
            ElementTree.fromstring(text.encode(errors="replace"))
        except ElementTree.ParseError as error:
            return str(error)
    return "it has no complete `svg` element"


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
