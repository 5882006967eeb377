"""Scores are plotted by epoch for a run's checkpoints, as in the paper's figures 3 and 4, or by count for models."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from infinite_world_evaluator.language.vocabulary import ALL_FIGURES
from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.sealing import save_picture

from ..analysis.ranking import Standings
from ..analysis.saved_reports import SavedReport
from ..sources.stored_reports import report_folder

_Curves = dict[str, dict[str, dict[int, dict[str, float]]]]  # panel, figure, epoch, run
_EPOCH = re.compile(r"(epoch|step|checkpoint|ckpt)[-_= ]?(\d+)", re.IGNORECASE)


def _gather_curves(reports: Sequence[SavedReport]) -> tuple[_Curves, str]:
    """Collect the reports' scores as curves, and return them with the word for their steps, such as `epoch`.

    A report's path names its epoch, and the rest of the path names its run.
    """
    curves: _Curves = defaultdict(lambda: defaultdict(lambda: defaultdict(dict)))
    for report in reports:
        path = str(report_folder(report.folder).resolve())
        found = list(_EPOCH.finditer(path))
        if not found:
            raise InfiniteWorldError(f"{report.folder} names no epoch; call the reports something like seed0/epoch3")
        if report.answers or not report.is_complete:
            raise InfiniteWorldError(f"{report.folder} is not a complete report of drawings, so it has no ZSI to plot")
        epoch, scores = found[-1], defaultdict(list)
        for it in report.prompts.values():
            scores[(report.summary["trained"] and it.split) or "all", it.group].append(it.score)
        for (panel, figure), each in scores.items():
            curves[panel][figure][int(epoch[2])][path[: epoch.start()] + path[epoch.end() :]] = fmean(each)
    return curves, epoch[1].lower()


def plot_curves(reports: Sequence[SavedReport], path: Path, overwrite: bool = False) -> None:
    """Plot the ZSI of checkpoints by epoch. Each line is the mean over runs, and its band spans them.

    A file that is not an earlier plot of ours is replaced only if `overwrite` is set.
    """
    curves, unit = _gather_curves(reports)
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
        style_axes(axes)
    panels[0].set_ylabel("ZSI, reviewed" if any(it.judged for it in reports) else "ZSI")
    panels[0].legend(frameon=False)
    save_plot(plot, path, overwrite)


def plot_counts(standings: Standings, path: Path, overwrite: bool = False) -> None:
    """Plot each model's score against the count that was asked for, with 95% intervals."""
    models = standings.by_count
    plot = Figure(figsize=(6.4, 3.6 + 0.22 * len(models)), layout="constrained")
    axes, lines = plot.subplots(), []
    for place, model in enumerate(models.values()):
        shift = 0.4 * ((place + 0.5) / len(models) - 0.5)  # so that the intervals do not hide each other
        counts, estimates = np.array(list(model)) + shift, model.values()
        marker = "osD^v"[place // 10 % 5]  # there are only ten colours
        lines += axes.plot(counts, [each.value for each in estimates], color=f"C{place}", marker=marker, ms=4)
        low, high = ([each.interval[end] for each in estimates] for end in (0, 1))
        axes.vlines(counts, low, high, color=lines[-1].get_color(), alpha=0.4, linewidth=1)
    measure = "Accuracy on counting questions, %" if standings.of_answers else "ZSI"
    axes.set(xlabel="True count" if standings.of_answers else "Count asked for", ylabel=measure, ylim=(-2, 102))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    style_axes(axes)
    add_legend(plot, lines, models)
    save_plot(plot, path, overwrite)


def style_axes(axes: Axes) -> None:
    """Give a panel the look that all our plots share."""
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)


def add_legend(plot: Figure, lines: Sequence[Artist], names: Iterable[str]) -> None:
    """Name the lines under the plot. Matplotlib would hide a name that starts with `_`, and read `$` as a formula."""
    legend = plot.legend(lines, [f" {name}" for name in names], loc="outside lower center", frameon=False)
    for label in legend.get_texts():
        label.set(parse_math=False, usetex=False)


def save_plot(plot: Figure, path: Path, overwrite: bool) -> None:
    """Write a plot in the format that the suffix names. Without `overwrite`, only a plot of ours is replaced."""
    if path.suffix.lower()[1:] not in plot.canvas.get_supported_filetypes():
        raise InfiniteWorldError(f"cannot plot to {path}: end its name with .png, .svg or .pdf")
    plot.savefig(picture := io.BytesIO(), format=path.suffix.lower()[1:], dpi=130)
    save_picture(path, picture.getvalue(), "plot", "pass --overwrite to replace it, or another --plot", overwrite)
