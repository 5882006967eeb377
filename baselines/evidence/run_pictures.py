"""This module draws the runs' curves and samples for the docs."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from ..common.measuring import FIGURES, SPLITS, Samples, scored_prompts
from .run_records import Run, shared_version


def plot_curves(models: dict[str, list[Run]], path: Path) -> None:
    """Plot each model's ZSI by epoch and figure, as the mean and range of its runs."""
    plot = Figure(figsize=(9, 3.1 * len(models)), layout="constrained")
    for row, (title, runs) in zip(
        plot.subplots(len(models), 2, sharey=True, squeeze=False), models.items(), strict=True
    ):
        version = shared_version(title, (point["seen"] for run in runs for point in run["curve"]))
        for axes, side in zip(row, SPLITS.values(), strict=True):
            for figure, label in FIGURES.items():
                key = f"zsi_{figure}"
                scores = np.array(list(zip(*([it[side][key] for it in run["curve"]] for run in runs), strict=False)))
                epochs = np.arange(1, len(scores) + 1)
                axes.plot(epochs, scores.mean(1), ".-", label=label)
                axes.fill_between(epochs, scores.min(1), scores.max(1), alpha=0.18)
            axes.set(
                title=f"{title}, {side.replace('_', '-')} classes",
                xlabel="epoch",
                ylabel=f"ZSI, metric version {version}",
            )
            axes.spines[["top", "right"]].set_visible(False)
    plot.axes[0].legend(frameon=False)
    plot.savefig(path, dpi=100)


def sample_grid(samples: Samples, run: Run, path: Path, rows: int = 4) -> None:
    """Save a sheet of a run's first samples, with a column for each figure and count. Held-out ones are framed."""
    settings, columns = run["settings"], dict[tuple[int, int], list[np.ndarray]]()
    for split in SPLITS:
        for prompt, image in zip(
            scored_prompts(settings["world"], split, settings["scored"]), samples[split], strict=True
        ):
            framed = np.pad(image, ((1, 1), (1, 1), (0, 0)), constant_values=255 if split == "zero_shot" else 50)
            columns.setdefault((list(FIGURES).index(prompt["figure"]), prompt["count"]), []).append(framed)
    Image.fromarray(np.hstack([np.vstack(columns[key][:rows]) for key in sorted(columns)])).quantize().save(path)
