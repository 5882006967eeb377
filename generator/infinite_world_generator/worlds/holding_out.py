"""`held_out` names the classes that only `zero_shot` has, as a table of each figure's counts or as a list of rules.

A rule holds out the classes that match all of its keys, each of which takes one value or several.
"""

import hashlib
import itertools
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

from pydantic import TypeAdapter

from infinite_world_evaluator.support.errors import InfiniteWorldError

from .checks import checked
from .schema import Counts, key_among

Class = tuple[str, int, str]  # a figure, a count and a colour
HeldOut = Mapping[str, str | Sequence[int]] | Sequence[Mapping[str, Any]]
Axes = Mapping[str, Sequence[Any]]  # a world's values of `figure`, `count` and `color`, in that order
_TABLE = TypeAdapter(dict[str, Counts])
_RULES = TypeAdapter(tuple[dict[Annotated[str, key_among(("figure", "count", "color"))], Any], ...])


def checked_held_out(held_out: Any, axes: Axes) -> HeldOut:
    """Return a table or rules with all their values as tuples. Refuse what holds out nothing, or everything."""
    valid: HeldOut
    if isinstance(held_out, Mapping):
        valid = _checked_table(held_out, axes)
    elif isinstance(held_out, str | bytes) or not isinstance(held_out, Iterable):
        raise InfiniteWorldError(f"held_out must be a table of figures' counts or a list of rules, not {held_out!r}")
    else:
        rules = checked(_RULES, held_out, "held_out")
        valid = tuple(_checked_rule(f"held_out[{at}]", rule, axes) for at, rule in enumerate(rules))
    if len(classes_held_out(valid, axes)) == len(axes["figure"]) * len(axes["count"]) * len(axes["color"]):
        raise InfiniteWorldError("held_out holds out everything, and leaves no class to train on")
    return valid


def classes_held_out(held_out: HeldOut, axes: Axes) -> frozenset[Class]:
    """Return the classes that a checked table or list of rules holds out."""
    matches = (itertools.product(*(rule.get(key, axes[key]) for key in axes)) for rule in _rules(held_out))
    return frozenset((figure, count, color) for figure, count, color in itertools.chain(*matches))


def held_out_key(classes: frozenset[Class], axes: Axes) -> dict[str, list[int]] | str:
    """Return what seeds a world's rows. It depends on which classes are held out, and not on how that was said."""
    shapes = {each[:2] for each in classes}
    if len(classes) < len(shapes) * len(axes["color"]):
        return hashlib.sha256(json.dumps(sorted(classes)).encode()).hexdigest()
    table = {figure: [count for count in axes["count"] if (figure, count) in shapes] for figure in axes["figure"]}
    return {figure: counts for figure, counts in table.items() if counts}


def held_out_in_words(held_out: HeldOut) -> str:
    """Return a checked table or list of rules as one line, such as "regular_polygon 4, 7; 5 red"."""
    return "; ".join(" ".join(", ".join(map(str, values)) for values in rule.values()) for rule in _rules(held_out))


def _rules(held_out: HeldOut) -> Sequence[Mapping[str, Any]]:
    if isinstance(held_out, Mapping):
        return [{"figure": (figure,), "count": counts} for figure, counts in held_out.items()]
    return held_out


def _checked_table(held_out: Mapping[str, Any], axes: Axes) -> dict[str, tuple[int, ...]]:
    if set(held_out) & set(axes):
        raise InfiniteWorldError(f"held_out takes its rules in a list, as in [{dict(held_out)!r}]")
    table = checked(_TABLE, held_out, "held_out")
    for figure, counts in table.items():
        if figure not in axes["figure"]:
            raise InfiniteWorldError(f"held_out has the unknown key {figure!r}, which is not among the figures")
        if strangers := sorted(set(counts) - set(axes["count"])):
            raise InfiniteWorldError(f"held_out.{figure} has {strangers[0]}, which is not among the counts")
    return {figure: table[figure] for figure in axes["figure"] if table.get(figure)}


def _checked_rule(name: str, rule: Mapping[str, Any], axes: Axes) -> dict[str, tuple[Any, ...]]:
    valid = {}
    for key, value in ((key, rule[key]) for key in axes if key in rule):
        values: Any = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        if key == "count":
            values = checked(_TABLE, {key: value if isinstance(value, str) else values}, name)[key]
        if not values:
            raise InfiniteWorldError(f"{name} holds out nothing: its {key} is empty")
        if strangers := [each for each in values if each not in axes[key]]:
            raise InfiniteWorldError(f"{name} holds out nothing with {strangers[0]!r}, which is not among the {key}s")
        valid[key] = tuple(each for each in axes[key] if each in values)
    return valid
