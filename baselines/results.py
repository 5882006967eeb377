"""This script records finished runs in `baselines/results`, draws their pictures, and prints the docs' tables.

python -m baselines.results
python -m baselines.results --rescore    # also score the kept samples of recorded runs again, with no training
python -m baselines.results --page docs/baselines.md    # also write the tables into the page

The reported samples of new runs are scored by the evaluator as it is now. Scores of different metric versions are never
averaged.
"""

from collections import defaultdict
from pathlib import Path

import tyro

from .evidence.run_pictures import plot_curves, sample_grid
from .evidence.run_records import Run, gather, kept_samples, record, recorded
from .evidence.run_records import rescore as rescore_run
from .evidence.score_tables import GANS, fill, tables

PICTURED = {  # the variants whose samples the docs show, with their pictures' names
    **{name: name for name in GANS},
    "diffusion-unet": "diffusion",
    "proactive-always": "proactive",
}


def main(
    runs: Path = Path("runs"),
    results: Path = Path("baselines/results"),
    pictures: Path = Path("docs/pictures"),
    rescore: bool = False,
    page: Path | None = None,
) -> None:
    """Record finished runs. Other recorded runs are kept, so seeds can be trained on different machines.

    Args:
        runs: This folder is the one that the models were given as --out.
        results: This folder holds the records, and the samples of each run's reported epoch.
        pictures: The curves and the sheets for the docs are drawn in this folder.
        rescore: Score the kept samples of the recorded runs again, and every epoch of the runs in --runs.
        page: The marked tables of this Markdown page are replaced with those of the records.
    """
    for folder in (results, pictures):
        folder.mkdir(parents=True, exist_ok=True)
    variants: dict[str, list[Run]] = defaultdict(list)
    for model in ("diffusion", "proactive", *GANS, "metanet"):
        new = gather(runs, model, results, rescore)
        replaced = {(run["name"], run["seed"]) for run in new}
        old = [run for run in recorded(results, model) if (run["name"], run["seed"]) not in replaced]
        for run in old if rescore else ():
            rescore_run(results, run)
        for run in record(results, model, [*old, *new]):
            name = run["name"]
            if name in PICTURED and name not in variants and (samples := kept_samples(results, run)):
                sample_grid(samples, run, pictures / f"{PICTURED[name]}.png")
            variants[name].append(run)
    for run in variants.pop("metanet", []):
        print(f"one-shot, seed {run['seed']}: held out {run['held_out']}; seen {run['seen']}")
    filled = tables(variants)
    for name, table in filled.items():
        print(f"\n{name}\n\n{table}")
    if page:
        fill(page, filled)
    if curves := {title: variants[name] for name, title in GANS.items() if name in variants}:
        plot_curves(curves, pictures / "gan_curves.png")


if __name__ == "__main__":
    tyro.cli(main)
