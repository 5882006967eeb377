"""What users type or store is validated by pydantic. Its first complaint becomes one line that names the key."""

import numbers
import reprlib
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from infinite_world_evaluator.support.errors import InfiniteWorldError

T = TypeVar("T")

# These words replace pydantic's, which speak of Python's types to someone who may have written TOML.
_WANTED = {"int_type": "a whole number", "bool_type": "true or false", "string_type": "text", "tuple_type": "a list"}
_WANTED |= dict.fromkeys(("dict_type", "model_type", "dataclass_type"), "a table")


def checked(kind: TypeAdapter[T], value: Any, name: str = "") -> T:
    """Return the value as the type that `kind` validates. `name` is what an error calls the value."""
    try:
        return kind.validate_python(value)
    except ValidationError as error:
        fault = error.errors()[0]
    is_of_a_key = fault["loc"][-1:] == ("[key]",)
    path = fault["loc"][:-2] if is_of_a_key else fault["loc"]
    key = (name + "".join(f"[{it}]" if isinstance(it, int) else f".{it}" for it in path)).lstrip(".") or "it"
    if fault["type"] == "missing":
        raise InfiniteWorldError(f"it lacks {key}")
    if fault["type"] == "value_error":
        raise InfiniteWorldError(f"{key} {fault['ctx']['error']}")
    wanted = _WANTED.get(fault["type"], fault["msg"].removeprefix("Input should be "))
    raise InfiniteWorldError(f"{'a key of ' * is_of_a_key}{key} must be {wanted}, not {reprlib.repr(fault['input'])}")


def whole(key: str, value: Any, least: int = 0, most: int | None = None) -> int:
    """Return a function's argument as an `int`, if it is a whole number from `least` to `most`."""
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= least and (most is None or number <= most):
            return number
    span = f"{least:,} or more" if most is None else f"from {least:,} to {most:,}"
    raise InfiniteWorldError(f"{key} must be a whole number, {span}, not {value!r}")


def names_of(key: str, names: Sequence[str], known: Collection[str]) -> tuple[str, ...]:
    """Return one or more names in the order of `known`, so that the order in which they were typed changes nothing."""
    for name in names or ["nothing"]:
        if name not in known:
            raise InfiniteWorldError(f"{key} takes {', '.join(known)}; got {name!r}".lstrip())
    return tuple(name for name in known if name in names)
