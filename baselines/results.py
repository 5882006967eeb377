"""This script records finished runs in `baselines/results`, draws their pictures, and prints the docs' tables.

python -m baselines.results

Saved samples are scored again first, by the evaluator as it is now. Runs that are only on record keep their scores.
"""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import tyro
from matplotlib.figure import Figure
from PIL import Image

from .common.measuring import SPLITS, measure, scored_prompts

Run = dict[str, Any]
GANS = {"gan_cls": "GAN-CLS", "attngan": "AttnGAN"}
CURVES = {"zsi_parallel_lines": "lines", "zsi_regular_polygon": "regular", "zsi_irregular_polygon": "irregular"}
SHARES = ("exact", "exceptions", "right_color", "right_count", "paraphrases_agree")


def gather(runs: Path, name: str) -> dict[Path, Run]:
    """Load a model's finished runs by folder, score their samples again, and choose each run's reported epoch."""
    found = {path.parent: json.loads(path.read_bytes()) for path in sorted(runs.glob(f"{name}*/seed*/run.json"))}
    for folder, run in found.items():
        for point in run["curve"] if name != "metanet" else ():
            samples = np.load(folder / f"samples-{point['epoch']:03d}.npz")
            point.update(measure(samples, run["settings"]["world"], run["settings"]["scored"]))
        if name != "metanet":
            # By images of seen or withheld classes alone, never by the held-out ones.
            best = max(run["curve"], key=lambda it: it["losses"].get("withheld_zsi", it["seen"]["zsi"]))
            run["chosen_epoch"] = best["epoch"]
    return found


def record(path: Path, new: Iterable[Run]) -> list[Run]:
    """Add runs to a results file. Each replaces the one with its seed and gate, and the others stay."""
    old = json.loads(path.read_bytes())["runs"] if path.exists() else []
    merged = {(run["settings"].get("gate", ""), run["seed"]): run for run in (*old, *new)}
    runs = [merged[key] for key in sorted(merged)]
    if runs:
        text = ",\n".join(map(json.dumps, runs))
        path.write_text(f'{{"runs": [\n{text}\n]}}\n', encoding="utf-8")
    return runs


def chosen(run: Run) -> dict[str, Any]:
    """Return the point of a run's curve at its reported epoch."""
    return dict(run["curve"][run["chosen_epoch"] - 1])


def plot_curves(models: dict[str, list[Run]], path: Path) -> None:
    """Plot each model's ZSI by epoch and figure, as the mean and range of its runs."""
    plot = Figure(figsize=(9, 3.1 * len(models)), layout="constrained")
    for row, (title, runs) in zip(
        plot.subplots(len(models), 2, sharey=True, squeeze=False), models.items(), strict=True
    ):
        for axes, side in zip(row, SPLITS.values(), strict=True):
            for key, label in CURVES.items():
                scores = np.array(list(zip(*([it[side][key] for it in run["curve"]] for run in runs), strict=False)))
                epochs = np.arange(1, len(scores) + 1)
                axes.plot(epochs, scores.mean(1), ".-", label=label)
                axes.fill_between(epochs, scores.min(1), scores.max(1), alpha=0.18)
            axes.set(title=f"{title}, {side.replace('_', '-')} classes", xlabel="epoch", ylabel="ZSI")
            axes.spines[["top", "right"]].set_visible(False)
    plot.axes[0].legend(frameon=False)
    plot.savefig(path, dpi=100)


def sample_grid(folder: Path, run: Run, path: Path, rows: int = 4) -> None:
    """Save a sheet of a run's first samples, with a column for each figure and count. Held-out ones are framed."""
    settings, columns = run["settings"], dict[tuple[int, int], list[np.ndarray]]()
    samples = np.load(folder / f"samples-{run['chosen_epoch']:03d}.npz")
    for split in SPLITS:
        for prompt, image in zip(
            scored_prompts(settings["world"], split, settings["scored"]), samples[split], strict=True
        ):
            framed = np.pad(image, ((1, 1), (1, 1), (0, 0)), constant_values=255 if split == "zero_shot" else 50)
            columns.setdefault((list(CURVES).index(f"zsi_{prompt['figure']}"), prompt["count"]), []).append(framed)
    Image.fromarray(np.hstack([np.vstack(columns[key][:rows]) for key in sorted(columns)])).quantize().save(path)


def spread(runs: list[Run], value: Callable[[Run], float]) -> str:
    """Format the mean of a value over runs, followed by its range."""
    values = list(map(value, runs))
    return f"{np.mean(values):.1f} ({min(values):.1f} to {max(values):.1f})"


def print_scores(title: str, runs: list[Run]) -> None:
    """Print a model's rows of the score table: one for the seen classes and one for the held-out ones."""
    minutes = np.mean([sum(it["seconds"] for it in run["curve"]) for run in runs]) / 60
    print(f"{title}: {minutes:.1f} minutes a run; epochs chosen: {[run['chosen_epoch'] for run in runs]}")
    for side in SPLITS.values():
        points = [chosen(run)[side] for run in runs]
        cells = [
            f"{np.mean([it[key] or 0 for it in points]) * (100 if key in SHARES else 1):.1f}"
            for key in (*CURVES, *SHARES)
        ]
        print(f"| {title} | {side.replace('_', ' ')} | {spread(points, lambda it: it['zsi'])} | {' | '.join(cells)} |")


def main(
    runs: Path = Path("runs"), results: Path = Path("baselines/results"), pictures: Path = Path("docs/pictures")
) -> None:
    """Record the runs in `runs`. Other recorded runs are kept, so seeds can be trained on different machines."""
    for folder in (results, pictures):
        folder.mkdir(parents=True, exist_ok=True)
    recorded = {}
    for name in (*GANS, "proactive", "metanet"):
        found = gather(runs, name)
        recorded[name] = record(results / f"{name}.json", found.values())
        if found and name != "metanet":
            sample_grid(*next(iter(found.items())), pictures / f"{name}.png")
    models = {title: recorded[name] for name, title in GANS.items() if recorded[name]}
    if models:
        plot_curves(models, pictures / "gan_curves.png")
    for run in recorded["proactive"]:
        models.setdefault(f"pen, gate {run['settings']['gate']}", []).append(run)
    print(f"| Model | Classes | ZSI | {' | '.join([*CURVES.values(), *SHARES])} |")
    for title, runs_of_one in models.items():
        print_scores(title, runs_of_one)
    for run in recorded["metanet"]:
        print(f"one-shot, seed {run['seed']}: held out {run['held_out']}; seen {run['seen']}")


if __name__ == "__main__":
    tyro.cli(main)
