"""A language model's replies are taken from a JSON Lines, JSON or CSV file, in which each row names its prompt's id.

A reply is always text. One that happens to be the name of a file is never opened.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from infinite_world_evaluator.language.answers import KINDS
from infinite_world_evaluator.language.targets import is_unsaid
from infinite_world_evaluator.support.errors import ImageError, InfiniteWorldError
from infinite_world_evaluator.support.replies import MOST_REPLY_CHARS, ends_in_reasoning, final_answer, opens_reasoning

from .prompt_files import id_of
from .samples import Sample, Source
from .tables import ANSWER_COLUMNS, CAPTION_COLUMNS, placed_rows

TABLE_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv")
REPLY_COLUMNS = ("svg", *ANSWER_COLUMNS)  # the first that it has
_PARTS = ("text", "output_text", "thinking", "reasoning", "refusal", "image", "image_url")


def is_question(row: Mapping[str, Any]) -> bool:
    """Say whether a row of prompts asks a question about an image, and not for a drawing.

    Prompts for drawings may have a `kind` of their user's own.
    """
    has_caption = any(not is_unsaid(row.get(key)) for key in CAPTION_COLUMNS)
    has_our_kind = str(row.get("kind")).lower().replace("colour", "color") in KINDS
    return not is_unsaid(row.get("question")) or (has_our_kind and not has_caption)


def text_of(message: Any) -> str:
    """Return the text of a reply, which is a string, a chat message, or a conversation that ends with the reply."""
    if message is None or isinstance(message, str | int | float):
        return "" if message is None else str(message)
    if _is_message(message):
        is_reasoning = message.get("type") in ("thinking", "reasoning")
        return "" if is_reasoning else text_of(message.get("content", message.get("text")))
    if isinstance(message, Sequence) and all(map(_is_message, message)):
        if any("role" in each for each in message):
            return text_of(next((each for each in reversed(message) if each.get("role") == "assistant"), None))
        return "".join(map(text_of, message))  # the parts of one message
    raise InfiniteWorldError(f"a reply must be text or chat messages, not {message!r:.80}")


def reply_in(cell: Any, row: Mapping[str, Any]) -> str:
    """Return the text of a table's reply, with the marks of reasoning that only its message or its row can tell of."""
    text, last = text_of(cell), cell[-1] if isinstance(cell, list) and cell else cell
    holders = [it for it in (row, last) if isinstance(it, Mapping)]
    if not text.strip() and any(it.get(key) for it in holders for key in ("reasoning", "reasoning_content")):
        return "<think></think>"
    is_opened = any(opens_reasoning(str(row.get(key))) for key in (*CAPTION_COLUMNS, "question"))
    return "<think>" * is_opened + text


def _is_message(value: Any) -> bool:
    """Say whether a value is a chat message, or one part of a message's content."""
    return isinstance(value, Mapping) and ("role" in value or "content" in value or value.get("type") in _PARTS)


def reply_column(rows: Iterable[Mapping[str, Any]], columns: Sequence[str], path: Path) -> str:
    """Return the first of `columns` that any row has. One column serves the whole file."""
    present = {key for row in rows for key in row}
    if column := next((key for key in columns if key in present), None):
        return column
    raise InfiniteWorldError(f"{path} needs the columns id and one of {', '.join(columns)}")


def of_table(path: Path) -> Source:
    """Open a table of replies that hold SVG. Rows with one id are samples of one prompt, as is a list of texts."""
    rows = list(placed_rows(path))
    column = reply_column((row for _, row in rows), REPLY_COLUMNS, path)
    replies = []
    for place, row in rows:
        if id_of(row) is None:
            raise InfiniteWorldError(f"{place}: it has no id")
        cell = row.get(column)
        several = isinstance(cell, list) and cell and all(isinstance(each, str) for each in cell)
        try:
            texts = [reply_in(each, row) for each in (row[column] if several else [cell])]
        except InfiniteWorldError as error:
            raise InfiniteWorldError(f"{place}: {error}") from None
        replies += [({key: row[key] for key in row if key not in REPLY_COLUMNS}, text) for text in texts]
    return of_replies(replies)


def of_replies(replies: Iterable[tuple[dict[str, Any], str | ImageError]]) -> Source:
    """Make a source of replies, each after a row that holds its prompt's id and perhaps its caption."""
    samples, listing, taken = [], {}, Counter[str | None]()
    for row, text in replies:
        name = f"{id_of(row)}/{taken[id_of(row)]}.txt"
        taken[id_of(row)] += 1
        has_target = any(not is_unsaid(row.get(key)) for key in (*CAPTION_COLUMNS, "figure"))
        samples.append(Sample(name, lambda text=text: text, row if has_target else None))  # type: ignore[misc]
        listing[name] = id_of(row)
    return Source(iter(samples), len(samples), listing)


def fault_of(reply: str) -> str | None:
    """Say whether a reply has no answer because it is `too_large`, `cut_off` in its reasoning, or `reasoning_only`."""
    if len(reply) > MOST_REPLY_CHARS:
        return "too_large"
    if final_answer(reply) or not reply.strip():
        return None
    return "cut_off" if ends_in_reasoning(reply) else "reasoning_only"
