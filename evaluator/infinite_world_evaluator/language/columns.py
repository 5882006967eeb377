"""A row may carry any other columns, but not one that was meant as part of the target and would go unchecked."""

import difflib
import functools
import re
from collections.abc import Mapping, Sized
from typing import Any

import numpy as np

from ..support.errors import TargetError
from .targets import Target, is_unsaid
from .vocabulary import ALL_COLORS, FIGURES, family
from .words import COLOR_WORDS, SIDES, normalized

FIELDS = ("figure", "count", "color")
_NAMES = {
    "color": {"color", "colors", "colour", "colours", "hue", "fill", "stroke"},
    "count": {
        "count",
        "counts",
        "n",
        "num",
        "number",
        "side",
        "sides",
        "lines",
        "edges",
        "corners",
        "vertices",
        "angles",
    },
    "figure": {"figure", "figures", "shape", "regular", "irregular", "regularity", "parallel"},
}
_QUALIFIERS = {"of", "is", "no", "nb", "target", "true", "expected", "gt", "name", "type", "line", "polygon", "outline"}
_VAGUE_NAMES = ("n", "num", "number")  # these may as well number the row, so a caption's count wins over them


def bears_on_target(key: Any) -> bool:
    """Say whether a column is part of the target, or is named as if it were."""
    return key == "caption" or _field_meant_by(key) is not None


def as_column(values: Any, rows: int) -> Any:
    """Return a batch's entry as a column. An entry that is no column holds for every row."""
    is_column = isinstance(values, Sized) and not isinstance(values, str) and len(values) == rows
    return values if is_column else [values] * rows


@functools.lru_cache(maxsize=1024)
def _field_meant_by(key: Any) -> str | None:
    """Return the field that a column's name seems to stand for: `count` for `n_sides`, and None for `seed`."""
    if not isinstance(key, str) or key == "vertices":  # the dataset's own column of coordinates
        return None
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|^(?:num|n)(?=sides|lines)", r"\g<0> ", key)
    words = set(re.findall(r"[a-z]+", spaced.lower())) - _QUALIFIERS
    if words and words <= set().union(*_NAMES.values()):
        return next(name for name, known in _NAMES.items() if words & known)
    return next(iter(difflib.get_close_matches(key.lower(), FIELDS, 1, 0.8)), None)


def check_other_columns(row: Mapping[str, Any], target: Target) -> None:
    """Raise a `TargetError` that names any column which asks for something that the target does not."""
    for key, value in row.items():
        name = None if key in FIELDS else _field_meant_by(key)
        if name is None or isinstance(value, list | tuple | Mapping) or np.ndim(value) or is_unsaid(value):
            continue
        if not is_unsaid(row.get(name)) and (name != "figure" or target.count):
            continue
        if key in _VAGUE_NAMES and target.count:
            continue
        if _asks_for_more(name, normalized(str(value)).removesuffix(".0"), target):
            raise TargetError(
                f"the key {key!r} would go unchecked: state its {value!r} under `{name}`, or give the key another name"
            )


def _asks_for_more(name: str, value: str, target: Target) -> bool:
    """Say whether a value is one that the field could hold, and is not the target's already."""
    if name == "count":
        return value.isdecimal() and int(value) != target.count
    if name == "color":
        labels = {str(label): color for label, color in enumerate(ALL_COLORS)}
        colors = {(COLOR_WORDS | labels).get(word) for word in value.split()}
        return bool(colors - {None, target.color})
    words = set(value.split())
    kinds = words & {figure.partition("_")[0] for figure in FIGURES}
    is_unchecked = bool(words & {"true", "false", "yes"}) and target.figure == family(target.figure)
    sides = {SIDES[word] for word in words & SIDES.keys()}
    return is_unchecked or bool(kinds - {target.figure.partition("_")[0]} or sides - {target.count})
