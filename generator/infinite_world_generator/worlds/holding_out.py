"""`held_out` names the classes that only `zero_shot` has, as a table of each figure's counts or as a list of rules.

A rule holds out the classes that match all of its keys, each of which takes one value or several.
"""

import hashlib
import itertools
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from infinite_world_evaluator.support.errors import InfiniteWorldError

from . import checks

Class = tuple[str, int, str]  # a figure, a count and a colour
HeldOut = Mapping[str, str | Sequence[int]] | Sequence[Mapping[str, Any]]
Axes = Mapping[str, Sequence[Any]]  # a world's values of `figure`, `count` and `color`, in that order


def checked_held_out(held_out: Any, axes: Axes) -> HeldOut:
    """Return a table or rules with all their values as tuples. Refuse what holds out nothing, or everything."""
    checked: HeldOut
    if isinstance(held_out, Mapping):
        checked = _checked_table(held_out, axes)
    elif isinstance(held_out, str | bytes) or not isinstance(held_out, Iterable):
        raise InfiniteWorldError(
            f"held_out must be a table of each figure's counts or a list of rules, not {held_out!r}"
        )
    else:
        checked = tuple(_checked_rule(f"held_out[{at}]", rule, axes) for at, rule in enumerate(held_out))
    if len(classes_held_out(checked, axes)) == len(axes["figure"]) * len(axes["count"]) * len(axes["color"]):
        raise InfiniteWorldError("held_out holds out everything, and leaves no class to train on")
    return checked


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
    table = checks.table_of("held_out", held_out, axes["figure"])
    counts = {figure: checks.counts_of(f"held_out.{figure}", value, 0) for figure, value in table.items()}
    for figure, held in counts.items():
        if strangers := sorted(set(held) - set(axes["count"])):
            raise InfiniteWorldError(f"held_out.{figure} has {strangers[0]}, which is not among the counts")
    return {figure: held for figure, held in counts.items() if held}


def _checked_rule(name: str, rule: Any, axes: Axes) -> dict[str, tuple[Any, ...]]:
    checked = {}
    for key, value in checks.table_of(name, rule, list(axes)).items():
        values = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        if key == "count":
            values = list(checks.counts_of(f"{name}.count", value if isinstance(value, str) else values, 0))
        if not values:
            raise InfiniteWorldError(f"{name} holds out nothing: its {key} is empty")
        for each in values:
            if each not in axes[key]:
                raise InfiniteWorldError(f"{name} holds out nothing with {each!r}, which is not among the {key}s")
        checked[key] = tuple(each for each in axes[key] if each in values)
    return checked
