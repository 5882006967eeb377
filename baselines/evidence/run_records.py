"""This module reads finished runs, and keeps their records and reported samples in a results folder.

A record is a run's settings and curve. Its `reported` entry has the scores of the samples that are kept as a sheet.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ..common.formats import migrated
from ..common.measuring import SPLITS, Samples, explain, measure, metric_version
from .sample_sheets import load_sheet, save_sheet

Run = dict[str, Any]


def chosen(run: Run) -> dict[str, Any]:
    """Return a run's scores at its reported epoch: those of its kept samples, or else those on its curve."""
    return dict(run.get("reported") or run["curve"][run["chosen_epoch"] - 1])


def shared_version(title: str, scores: Iterable[dict[str, Any]]) -> str:
    """Return the metric version of scores that are about to be averaged, and refuse them if they have several."""
    version, *others = sorted({each["version"] for each in scores})
    if others:
        raise SystemExit(
            f"{title}: scores of metric versions {version} and {others[0]} cannot be averaged. Run "
            "`python -m baselines.results --rescore`, and train again or remove any run that has no kept samples"
        )
    return str(version)


def gather(runs: Path, model: str, results: Path, every_epoch: bool) -> list[Run]:
    """Load a model's finished runs, and keep and score the samples of each one's reported epoch.

    An epoch that another metric version scored is scored again, and with `every_epoch` so are the others.
    """
    paths = sorted(runs.glob(f"{model}*/seed*/run.json"))
    found = {path.parent: migrated(json.loads(path.read_bytes()), model) for path in paths}
    for folder, run in found.items() if model != "metanet" else ():
        for point in run["curve"]:
            if every_epoch or point.get("seen", {}).get("version") != metric_version():
                samples = _saved(folder, point["epoch"])
                point.update(measure(samples, run["settings"]["world"], run["settings"]["scored"]))
        # The diffusion model and its control are compared after equal training. No choice looks at held-out classes.
        candidates = run["curve"][-1:] if model == "diffusion" else run["curve"]
        best = max(candidates, key=lambda it: it["losses"].get("withheld_zsi", it["seen"]["zsi"]))
        run["chosen_epoch"] = best["epoch"]
        save_sheet(_saved(folder, best["epoch"]), _sheet(results, run))
        rescore(results, run)
    return list(found.values())


def kept_samples(results: Path, run: Run) -> Samples | None:
    """Return the samples of a run's reported epoch, or None if they were not kept."""
    path, settings = _sheet(results, run), run["settings"]
    return load_sheet(path, settings["world"], settings["scored"], settings.get("side")) if path.exists() else None


def rescore(results: Path, run: Run) -> None:
    """Set a run's reported scores from its kept samples, by today's evaluator. A run without any is left as it is."""
    if samples := kept_samples(results, run):
        scores = explain(samples, run["settings"]["world"], run["settings"]["scored"])
        run["reported"] = {"epoch": run["chosen_epoch"], **scores}


def recorded(results: Path, model: str) -> list[Run]:
    """Return a model's runs that are on record."""
    path = results / f"{model}.json"
    return [migrated(run, model) for run in json.loads(path.read_bytes())["runs"]] if path.exists() else []


def record(results: Path, model: str, runs: Iterable[Run]) -> list[Run]:
    """Write a model's results file, and return its runs. Of runs with the same name and seed, the last is kept."""
    merged = {(run["name"], run["seed"]): run for run in runs}
    ordered = [merged[key] for key in sorted(merged)]
    if ordered:
        text = ",\n".join(map(json.dumps, ordered))
        (results / f"{model}.json").write_text(f'{{"runs": [\n{text}\n]}}\n', encoding="utf-8")
    return ordered


def _saved(folder: Path, epoch: int) -> Samples:
    with np.load(folder / f"samples-{epoch:03d}.npz") as file:
        return {split: file[split] for split in SPLITS}


def _sheet(results: Path, run: Run) -> Path:
    return results / "samples" / f"{run['name']}-seed{run['seed']}.webp"
