"""Reports are grouped into the models that they are of, so that several seeds make one row of a table.

A report of `run` names its model. Any other is known by its path. In either, a mark such as `seed3` names a seed.
"""

import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..sources.stored_reports import report_folder
from .report_scores import ReportScores

_SEED = re.compile(r"[-_ .]?(?<![a-z])seed[-_= ]?\d+", re.IGNORECASE)
_SETTINGS = ("task", "through", "template", "sampling", "world", "splits", "per_class", "limit")


class Contender(NamedTuple):
    """A contender is a model with its reports, one for each seed."""

    name: str
    reports: Sequence[ReportScores]

    @property
    def is_one_model(self) -> bool:
        """This says whether the seeds are known to be those of sampling alone, and not of training."""
        runs = [report.run for report in self.reports]
        return len(runs) == 1 or (
            all(runs)
            and len({run["model"] for run in runs}) == 1
            and len({(run["seed"], run["prompt_seed"]) for run in runs}) == len(runs)
        )


def group_seeds(reports: Sequence[ReportScores]) -> list[Contender]:
    """Group the reports that differ only in a seed, in the order given, and give each group a name of its own."""
    paths = [os.path.abspath(report_folder(report.folder)) for report in reports]
    if len(set(paths)) < len(paths):
        raise InfiniteWorldError(f"{Counter(paths).most_common(1)[0][0]} is given twice")
    groups: dict[tuple[str, ...], list[tuple[ReportScores, str]]] = defaultdict(list)
    for report, path in zip(reports, paths, strict=True):
        settings = json.dumps([report.run.get(key) for key in _SETTINGS], sort_keys=True)
        groups[_without_seed(report.run.get("model", path)), settings].append((report, path))
    rows = [row for group in groups.values() for row in ([group] if _are_seeds(group) else [[it] for it in group])]
    places = _shortened([_without_seed(row[0][1]) if len(row) > 1 else row[0][1] for row in rows])
    models = [_model_of([report for report, _ in row]) for row in rows]
    return [
        Contender(f"{model} ({place})" if model and models.count(model) > 1 else model or place, [it for it, _ in row])
        for row, model, place in zip(rows, models, places, strict=True)
    ]


def _are_seeds(group: Sequence[tuple[ReportScores, str]]) -> bool:
    """Say whether each report has a seed of its own. Two with the same seed are a repeat, or different models."""
    seeds = {
        (*_SEED.findall(f"{report.run.get('model')}/{path}"), report.run.get("seed"), report.run.get("prompt_seed"))
        for report, path in group
    }
    return len(seeds) == len(group)


def _model_of(reports: Sequence[ReportScores]) -> str:
    first, *others = sorted({str(report.run.get("model", "")) for report in reports})
    return _without_seed(first) if others else first


def _without_seed(name: str) -> str:
    return "/".join(filter(None, (_SEED.sub("", part).strip("-_") for part in re.split(r"[/\\]", name))))


def _shortened(paths: Sequence[str]) -> list[str]:
    """Drop the folders that all the paths share, at their start and at their end."""
    parts = [PurePath("/", path).parts[1:] for path in paths]
    while all(len(each) > 1 for each in parts) and len({each[0] for each in parts}) == 1:
        parts = [each[1:] for each in parts]
    while all(len(each) > 1 for each in parts) and len({each[-1] for each in parts}) == 1:
        parts = [each[:-1] for each in parts]
    return ["/".join(each) for each in parts]
