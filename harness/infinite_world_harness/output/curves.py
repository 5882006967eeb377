"""ZSI is plotted by epoch and figure over a run's checkpoints, as in the paper's figures 3 and 4."""

import io
import re
from collections import defaultdict
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from infinite_world_evaluator.language.vocabulary import ALL_FIGURES
from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.sealing import save_picture

from ..analysis.differences import check_comparable
from ..sources.stored_reports import read_summary, report_folder

Curves = dict[str, dict[str, dict[int, dict[str, float]]]]  # panel, figure, epoch, run
_EPOCH = re.compile(r"(epoch|step|checkpoint|ckpt)[-_= ]?(\d+)", re.IGNORECASE)


def gather_curves(reports: list[Path]) -> tuple[Curves, str]:
    """Collect the reports' scores as curves, and return them with the word for their steps, such as `epoch`.

    A report's path names its epoch, and the rest of the path names its run.
    """
    check_comparable(reports)
    curves: Curves = defaultdict(lambda: defaultdict(lambda: defaultdict(dict)))
    for report in reports:
        path = str(report_folder(report).resolve())
        found = list(_EPOCH.finditer(path))
        if not found:
            raise InfiniteWorldError(f"{report} names no epoch; call the reports something like seed0/epoch3")
        epoch, groups = found[-1], read_summary(report)["by"]
        for part in groups.get("split_and_figure") or groups["figure"]:
            panel, _, figure = part["name"].rpartition(", ")
            curves[panel or "all"][figure][int(epoch[2])][path[: epoch.start()] + path[epoch.end() :]] = part["zsi"]
    return curves, epoch[1].lower()


def plot_curves(curves: Curves, unit: str, path: Path, overwrite: bool = False) -> None:
    """Plot the curves to a file. Each line is the mean over runs, and its band spans them.

    A file that is not an earlier plot of ours is replaced only if `overwrite` is set.
    """
    plot = Figure(figsize=(5.2 * len(curves), 3.8), layout="constrained")
    if path.suffix.lower()[1:] not in plot.canvas.get_supported_filetypes():
        raise InfiniteWorldError(f"cannot plot to {path}: end its name with .png, .svg or .pdf")
    panels = plot.subplots(1, len(curves), sharey=True, squeeze=False)[0]
    for axes, panel in zip(panels, sorted(curves, reverse=True), strict=True):
        runs = 0
        for figure, points in curves[panel].items():
            epochs = sorted(points)
            scores = [list(points[epoch].values()) for epoch in epochs]
            color = f"C{ALL_FIGURES.index(figure) if figure in ALL_FIGURES else len(ALL_FIGURES)}"
            axes.plot(epochs, [np.mean(each) for each in scores], ".-", color=color, label=figure.replace("_", " "))
            axes.fill_between(epochs, list(map(min, scores)), list(map(max, scores)), color=color, alpha=0.18, lw=0)
            runs = max(runs, *map(len, scores))
        spread = f"mean and range of {runs} runs" if runs > 1 else "one run"
        axes.set(title=f"{panel.capitalize()} classes ({spread})", xlabel=unit, ylim=(-2, 102))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
    panels[0].set_ylabel("ZSI")
    panels[0].legend(frameon=False)
    plot.savefig(picture := io.BytesIO(), format=path.suffix.lower()[1:], dpi=130)
    save_picture(path, picture.getvalue(), "plot", "pass --overwrite to replace it, or another --plot", overwrite)
