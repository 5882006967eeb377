"""A target says what an image was asked to show. Whatever it leaves unsaid is not checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..reading.catalog import ASKABLE, FAMILIES
from ..support.errors import TargetError
from .vocabulary import ALL_COLORS, ALL_FIGURES, family

TARGET_FIGURES = (*ASKABLE, *FAMILIES)
_LABELS = {
    key: {str(label): name for label, name in enumerate(names)}
    for key, names in (("figure", ALL_FIGURES), ("color", ALL_COLORS))
}


@dataclass(frozen=True)
class Target:
    """A target names a figure, and perhaps its count and colour.

    A family's name, such as `lines` or `polygon`, accepts any figure of that family.
    """

    figure: str
    count: int | None = None
    color: str | None = None

    def __post_init__(self) -> None:
        if self.figure not in TARGET_FIGURES:
            raise TargetError(f"figure must be one of {', '.join(TARGET_FIGURES)}, not {self.figure!r}")
        if self.color is not None and self.color not in ALL_COLORS:
            raise TargetError(f"color must be one of {', '.join(ALL_COLORS)}, not {self.color!r}")
        least = FAMILIES[family(self.figure)].least_count
        if self.count is not None and self.count < least:
            raise TargetError(f"count must be at least {least} for {self.figure}, not {self.count}")


def target_of_fields(fields: Mapping[str, Any]) -> Target:
    """Make a `Target` of the keys `figure`, `count` and `color`, which hold names or the dataset's class labels."""
    figure, color = _name(fields, "figure"), _name(fields, "color")
    return Target(str(figure), count_of(fields.get("count")), "gray" if color == "grey" else color)


def is_unsaid(value: Any) -> bool:
    """Say whether a value is missing: None, an empty cell, or the NaN that pandas puts in one."""
    return value is None or value != value or (isinstance(value, str) and not value.strip())


def count_of(value: Any) -> int | None:
    """Convert a table's cell to a whole number, or to None if it is empty. Anything else raises `TargetError`."""
    if is_unsaid(value):
        return None
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = 0.5
    if isinstance(value, bool) or not number.is_integer():
        raise TargetError(f"count must be a whole number, not {value!r}")
    return int(number)


def _name(fields: Mapping[str, Any], key: str) -> str | None:
    value: Any = fields.get(key)
    if is_unsaid(value):
        return None
    text = "_".join(str(value.item() if hasattr(value, "item") else value).lower().split())
    return _LABELS[key].get(text.removesuffix(".0"), text)
