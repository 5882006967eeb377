"""This module prints the runs' scores as Markdown tables."""

from collections import Counter, defaultdict

import numpy as np

from ..common.measuring import FIGURES, SPLITS
from .run_records import Run, chosen, shared_version

SHARES = ("exact", "exceptions", "right_color", "right_count", "paraphrases_agree")


def print_scores(variants: dict[str, list[Run]]) -> None:
    """Print each variant's mean scores over its seeds, for the seen classes and for the held-out ones."""
    _row("Model", "Classes", "Metric", "ZSI", *FIGURES.values(), *SHARES, "Minutes", "Epochs")
    for title, runs in variants.items():
        minutes = np.mean([sum(it["seconds"] for it in run["curve"]) for run in runs]) / 60
        for side in SPLITS.values():
            points = [chosen(run)[side] for run in runs]
            version, scores = shared_version(title, points), [it["zsi"] for it in points]
            zsi = f"{np.mean(scores):.1f} ({min(scores):.1f} to {max(scores):.1f})"
            by_figure = (f"{np.mean([it[f'zsi_{figure}'] or 0 for it in points]):.1f}" for figure in FIGURES)
            shares = (f"{np.mean([it[key] or 0 for it in points]):.1%}" for key in SHARES)
            epochs = [run["chosen_epoch"] for run in runs]
            _row(title, side.replace("_", " "), version, zsi, *by_figure, *shares, f"{minutes:.1f}", epochs)


def print_intervals(title: str, runs: list[Run]) -> None:
    """Print each run's ZSI and exact share by figure, with 95% intervals over its images, and the reference scores."""
    _row(title, "Classes", "Figure", "ZSI", "Exact, %", "Constant image", "Copier")
    for run in runs:
        for side in SPLITS.values():
            scores = run["reported"][side]
            for part in (scores, *scores["by_figure"]):
                zsi = "{:.1f} ({:.1f} to {:.1f})".format(part["zsi"], *part["zsi_ci"])
                exact = "{:.0f} ({:.0f} to {:.0f})".format(*(100 * it for it in (part["exact"], *part["exact_ci"])))
                references = (part.get("references", {}).get(key, "") for key in ("constant", "copier"))
                figure = FIGURES.get(part.get("name"), "all")
                _row(f"seed {run['seed']}", side.replace("_", " "), figure, zsi, exact, *references)


def print_drawn(title: str, runs: list[Run]) -> None:
    """Print the counts that were drawn for each held-out count, as shares of all the runs' images."""
    shared_version(title, (run["reported"]["held_out"] for run in runs))
    drawn: dict[str, Counter[int | str]] = defaultdict(Counter)
    for run in runs:
        for figure, matrix in run["reported"]["held_out"]["confusion"].items():
            for asked, images in zip(matrix["asked"], matrix["images"], strict=True):
                drawn[f"{FIGURES[figure]}, {asked}"].update(dict(zip(matrix["drawn"], images, strict=True)))
    _row(f"Asked of {title}", "Drawn")
    for asked, counts in drawn.items():
        _row(asked, ", ".join(f"{count}: {n / counts.total():.0%}" for count, n in counts.most_common() if n))


def _row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")
