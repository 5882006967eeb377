"""Scores are plotted by epoch for a run's checkpoints, as in the paper's figures 3 and 4, or by count for models."""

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

from ..analysis.report_scores import check_versions
from ..analysis.standings import Standings
from ..sources.stored_reports import read_summary, report_folder

Curves = dict[str, dict[str, dict[int, dict[str, float]]]]  # panel, figure, epoch, run
_EPOCH = re.compile(r"(epoch|step|checkpoint|ckpt)[-_= ]?(\d+)", re.IGNORECASE)


def gather_curves(reports: list[Path]) -> tuple[Curves, str]:
    """Collect the reports' scores as curves, and return them with the word for their steps, such as `epoch`.

    A report's path names its epoch, and the rest of the path names its run.
    """
    check_versions({report: read_summary(report) for report in reports})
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
    _save(plot, path, overwrite)


def plot_counts(standings: Standings, path: Path, overwrite: bool = False) -> None:
    """Plot each model's score against the count that was asked for, with 95% intervals."""
    models = standings.models
    plot = Figure(figsize=(6.4, 3.6 + 0.22 * len(models)), layout="constrained")
    axes, lines = plot.subplots(), []
    for place, model in enumerate(models):
        shift = 0.4 * ((place + 0.5) / len(models) - 0.5)  # so that the intervals do not hide each other
        counts, estimates = np.array(list(model.by_count)) + shift, model.by_count.values()
        marker = "osD^v"[place // 10 % 5]  # there are only ten colours
        lines += axes.plot(counts, [each.value for each in estimates], color=f"C{place}", marker=marker, ms=4)
        low, high = ([each.interval[end] for each in estimates] for end in (0, 1))
        axes.vlines(counts, low, high, color=lines[-1].get_color(), alpha=0.4, linewidth=1)
    measure = "Accuracy on counting questions, %" if standings.of_answers else "ZSI"
    axes.set(xlabel="True count" if standings.of_answers else "Count asked for", ylabel=measure, ylim=(-2, 102))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    # Matplotlib hides a label that starts with an underscore, and reads one with dollar signs as a formula.
    legend = plot.legend(lines, [f" {model.name}" for model in models], loc="outside lower center", frameon=False)
    for label in legend.get_texts():
        label.set(parse_math=False, usetex=False)
    _save(plot, path, overwrite)


def _save(plot: Figure, path: Path, overwrite: bool) -> None:
    if path.suffix.lower()[1:] not in plot.canvas.get_supported_filetypes():
        raise InfiniteWorldError(f"cannot plot to {path}: end its name with .png, .svg or .pdf")
    plot.savefig(picture := io.BytesIO(), format=path.suffix.lower()[1:], dpi=130)
    save_picture(path, picture.getvalue(), "plot", "pass --overwrite to replace it, or another --plot", overwrite)
