"""Prompts are read from a table, each under its id."""

import functools
import hashlib
import json
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from infinite_world_evaluator.language.parsing import to_target
from infinite_world_evaluator.language.targets import Target, is_unsaid
from infinite_world_evaluator.support.errors import InfiniteWorldError, TargetError
from infinite_world_generator.tasks.prompts import WORLD_COLUMN

from .tables import CAPTION_COLUMNS, TableLike, name_of, placed_rows


class Prompt(NamedTuple):
    """A prompt is the caption that a model was given, and the target that its image is graded against.

    `world` holds the settings of the world that it comes from, as JSON, if it states them.
    """

    caption: str
    target: Target
    world: str | None = None


def read_prompts(table: TableLike) -> dict[str, Prompt]:
    """Read a file or rows of prompts into a mapping by id. Every row needs an id of its own."""
    prompts = {name: prompt_of(row, place) for name, place, row in rows_by_id(table)}
    if not prompts:
        raise InfiniteWorldError(f"{name_of(table)} holds no prompts")
    return prompts


def rows_by_id(table: TableLike) -> Iterator[tuple[str, str, Mapping[str, Any]]]:
    """Yield each row after its id and its place, and refuse one that has no id of its own."""
    taken = set()
    for place, row in placed_rows(table):
        name = id_of(row)
        if name is None:
            raise InfiniteWorldError(f"{place}: it has no id; the columns are {', '.join(row):.200}")
        if name in taken:
            raise InfiniteWorldError(f"{place}: the id {name!r} occurs twice")
        taken.add(name)
        yield name, place, row


def id_of(row: Mapping[str, Any]) -> str | None:
    """Return a row's id as text in Unicode's composed form, or None if it has none."""
    return None if is_unsaid(row.get("id")) else unicodedata.normalize("NFC", str(row["id"]))


def prompt_of(row: Mapping[str, Any], place: str) -> Prompt:
    """Make a prompt from a row's caption and fields. An error names the row as `place`."""
    caption = next((str(row[key]) for key in CAPTION_COLUMNS if not is_unsaid(row.get(key))), "")
    world = None if is_unsaid(row.get(WORLD_COLUMN)) else sys.intern(str(row[WORLD_COLUMN]))
    try:
        return _shared(sys.intern(caption), to_target({**row, "caption": caption} if caption else row), world)
    except TargetError as error:
        raise TargetError(f"{place}: {error}") from None


_shared = functools.lru_cache(maxsize=8192)(Prompt)  # equal prompts take the memory of one


def digest_of(prompts: Iterable[tuple[str, Prompt]]) -> str:
    """Return a short hash that is the same for the same prompts, in any order and any file format."""
    digest = hashlib.sha256()
    for name, (caption, target, _) in sorted(prompts, key=lambda entry: entry[0]):
        digest.update(json.dumps([name, caption, target.figure, target.count, target.color]).encode())
    return digest.hexdigest()[:16]
