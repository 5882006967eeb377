"""These functions check the values that users type. Each takes the value's `key`, and names it in its error."""

import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from infinite_world_evaluator.support.errors import InfiniteWorldError

MOST_COUNT = 999


def whole(key: str, value: Any, least: int = 0, most: int | None = None) -> int:
    """Return the value as an `int`, if it is a whole number from `least` to `most`."""
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= least and (most is None or number <= most):
            return number
    span = f"{least:,} or more" if most is None else f"from {least:,} to {most:,}"
    raise InfiniteWorldError(f"{key} must be a whole number, {span}, not {value!r}")


def listed(key: str, value: Any) -> Iterable[Any]:
    """Return the value, if it is a list or another iterable that is neither text nor a mapping."""
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise InfiniteWorldError(f"{key} must be a list, not {value!r}")
    return value


def counts_of(key: str, value: Any, least: int, most: int = MOST_COUNT) -> tuple[int, ...]:
    """Return the distinct counts, in rising order, of a text such as "3-9", a range or a list."""
    if isinstance(value, str):
        span = re.fullmatch(r"\s*(\d{1,9})\s*[-\u2013]\s*(\d{1,9})\s*", value)
        if not span or int(span[1]) > int(span[2]):
            raise InfiniteWorldError(f"{key} must be a rising range such as '3-9', or a list, not {value!r}")
        value = range(int(span[1]), int(span[2]) + 1)
    return tuple(sorted({whole(f"each of {key}", count, least, most) for count in listed(key, value)}))


def names_of(key: str, value: Any, known: Sequence[str]) -> tuple[str, ...]:
    """Return the listed names in the order of `known`, so that the order in which they were typed changes nothing."""
    names = list(listed(key, value))
    for name in names or ["nothing"]:
        if name not in known:
            raise InfiniteWorldError(f"{key} takes {', '.join(known)}; got {name!r}")
    return tuple(name for name in known if name in names)


def table_of(key: str, value: Any, known: Sequence[str]) -> dict[str, Any]:
    """Return the value as a dict in the order of `known`, if it is a mapping with no other keys."""
    if not isinstance(value, Mapping):
        raise InfiniteWorldError(f"{key} must be a table with keys among {', '.join(known)}, not {value!r}")
    for name in value:
        if name not in known:
            raise InfiniteWorldError(f"{key} has the unknown key {name!r}; its keys are {', '.join(known)}")
    return {name: value[name] for name in known if name in value}
