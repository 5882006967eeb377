"""The schema says what each of a world's settings may be on its own. `World` then checks that they go together.

It also gives each value one form, so that neither the order nor the way in which it was typed changes a row.
"""

import re
from collections.abc import Callable, Collection
from typing import Annotated, Any

import numpy as np
import pydantic
from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, StrictInt

from infinite_world_evaluator.language.answers import KINDS
from infinite_world_evaluator.language.vocabulary import ALL_COLORS, ALL_FIGURES

from .checks import names_of
from .palette import SHADES

SPLITS = ("train", "validation", "zero_shot")
MOST_COUNT = 999
MOST_SIZE = 11_520  # pixels; the evaluator reads no larger square


def key_among(known: Collection[str]) -> AfterValidator:
    """Return a validator of a table's keys, whose error lists the known ones."""

    def check(key: str) -> str:
        if key not in known:
            raise ValueError(f"has the unknown key {key!r}; its keys are {', '.join(known)}")
        return key

    return AfterValidator(check)


def _some_of(known: Collection[str]) -> AfterValidator:
    return AfterValidator(lambda names: names_of("", names, known))


def _spanned(counts: Any) -> Any:
    if not isinstance(counts, str):
        return counts
    span = re.fullmatch(r"\s*(\d{1,9})\s*[-\u2013]\s*(\d{1,9})\s*", counts)
    if not span or int(span[1]) > int(span[2]):
        raise ValueError(f"must be a rising range such as '3-9', or a list, not {counts!r}")
    return range(int(span[1]), int(span[2]) + 1)


def _matching(pattern: str, wanted: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"must be {wanted}, not {text!r}")
        return text

    return AfterValidator(check)


def _flag_or_kinds(value: Any, as_kinds: Callable[[Any], Any]) -> Any:
    if not isinstance(value, bool | list | tuple):
        raise ValueError(f"must be true or false, or a list of kinds, not {value!r}")
    return value if isinstance(value, bool) else as_kinds(value)


Whole = Annotated[StrictInt, BeforeValidator(lambda number: int(number) if isinstance(number, np.integer) else number)]
Counts = Annotated[
    tuple[Annotated[Whole, Field(le=MOST_COUNT)], ...],
    Field(fail_fast=True),
    BeforeValidator(_spanned),
    AfterValidator(lambda counts: tuple(sorted(set(counts)))),
]


class _Settings(pydantic.BaseModel):
    """These are the fields of `World`, but for `held_out`, which only the others give a meaning."""

    name: Annotated[str, _matching(r"([A-Za-z0-9][A-Za-z0-9_-]{0,63})?", "up to 64 letters, digits, '-' and '_'")]
    counts: Counts
    size: Annotated[Whole, Field(le=MOST_SIZE)] | None
    figures: Annotated[tuple[str, ...], _some_of(ALL_FIGURES)]
    colors: Annotated[tuple[str, ...], _some_of(ALL_COLORS)]
    background: Annotated[str, _matching("|".join(["#[0-9a-fA-F]{6}", *SHADES]), f"'#rrggbb' or {', '.join(SHADES)}")]
    filled: StrictBool
    templates: dict[Annotated[str, key_among(ALL_FIGURES)], tuple[str, ...]]
    per_class: dict[Annotated[str, key_among(SPLITS)], Annotated[Whole, Field(ge=1)]]
    questions: Annotated[tuple[str, ...], _some_of(KINDS), pydantic.WrapValidator(_flag_or_kinds)]
    styles: StrictBool
    labels: StrictBool


SETTINGS = pydantic.TypeAdapter(_Settings)
