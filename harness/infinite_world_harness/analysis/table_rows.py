"""Reports are grouped into the rows of a table: one for each model, with its seeds and its worlds together.

A report of `run` names its model. Any other is known by its path. In either, a mark such as `seed3` names a seed.
"""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from pathlib import PurePath

from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..sources.stored_reports import report_folder
from .grouping import grouped
from .saved_reports import SavedReport

_SEED = re.compile(r"[-_ .]?(?<![a-z])seed[-_= ]?\d+", re.IGNORECASE)
_SETTINGS = ("task", "through", "template", "sampling")
_SELECTION = ("world", "splits", "per_class", "limit")

_Group = list[SavedReport]


def rows_of(reports: Sequence[SavedReport]) -> dict[str, _Group]:
    """Group the reports that differ only in their seed or their world, and give each group a name of its own."""
    if twice := [path for path, times in Counter(map(_path, reports)).items() if times > 1]:
        raise InfiniteWorldError(f"{twice[0]} is given twice")
    keys: list[Callable[[SavedReport], Hashable]] = [
        lambda it: (_plain(it.run.get("model") or _path(it), it.world), it.run.get("task")),
        lambda it: _json(it, _SETTINGS),
        lambda it: _json(it, _SELECTION),
        _path,
    ]
    rows = [list(reports)]
    for step, key in enumerate(keys):  # a group is divided further only while it cannot be one row
        rows = [part for row in rows for part in ([row] if step and _is_one_row(row) else grouped(row, key).values())]
    places = _shortened([_plain(_path(row[0]), row[0].world) if len(row) > 1 else _path(row[0]) for row in rows])
    models = [_model_of(row) for row in rows]
    names = [f"{it} ({at})" if it and models.count(it) > 1 else it or at for it, at in zip(models, places, strict=True)]
    return {name if names.count(name) == 1 else _path(row[0]): row for name, row in zip(names, rows, strict=True)}


def are_samples_of_one_model(reports: Sequence[SavedReport]) -> bool:
    """Say whether the reports' seeds are known to be those of sampling alone, and not of training."""
    runs = [report.run for report in reports]
    return (
        all(runs)
        and len({run["model"] for run in runs}) == 1
        and len({(run["seed"], run["prompt_seed"]) for run in runs}) == len(runs)
    )


def _is_one_row(group: _Group) -> bool:
    """Say whether the reports on each world have the same settings, and each a seed of its own.

    Two with the same seed are a repeat, or different models.
    """
    return all(
        len({_json(it, _SETTINGS + _SELECTION) for it in same_world}) == 1
        and len(set(map(_seeds, same_world))) == len(same_world)
        for same_world in grouped(group, lambda it: it.world).values()
    )


def _path(report: SavedReport) -> str:
    return os.path.abspath(report_folder(report.folder))


def _json(report: SavedReport, keys: Sequence[str]) -> str:
    return json.dumps([report.run.get(key) for key in keys], sort_keys=True)


def _seeds(report: SavedReport) -> Hashable:
    run = report.run
    return *_SEED.findall(f"{run.get('model')}/{_path(report)}"), run.get("seed"), run.get("prompt_seed")


def _model_of(reports: _Group) -> str:
    first, *others = sorted({str(report.run.get("model", "")) for report in reports})
    return _plain(first, reports[0].world) if others else first


def _plain(name: str, world: str | None) -> str:
    """Take the marks of a seed and of the world out of a path or a model's name."""
    name = re.sub(rf"[-_ .]?(?<![a-zA-Z\d]){re.escape(world)}(?![a-zA-Z\d])", "", name) if world else name
    return "/".join(filter(None, (_SEED.sub("", part).strip("-_") for part in re.split(r"[/\\]", name))))


def _shortened(paths: Sequence[str]) -> list[str]:
    """Drop the folders that all the paths share, at their start and at their end."""
    parts = [PurePath("/", path).parts[1:] for path in paths]
    while all(len(each) > 1 for each in parts) and len({each[0] for each in parts}) == 1:
        parts = [each[1:] for each in parts]
    while all(len(each) > 1 for each in parts) and len({each[-1] for each in parts}) == 1:
        parts = [each[:-1] for each in parts]
    return ["/".join(each) for each in parts]
