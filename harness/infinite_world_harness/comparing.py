"""This module holds `compare`, which takes several reports and gives their differences or their curves."""

import os
from collections.abc import Iterable
from pathlib import Path

from infinite_world_evaluator.support.errors import InfiniteWorldError

from .analysis.differences import pair_reports
from .results import Comparison, Report


def compare(
    reports: Iterable[Report | str | os.PathLike[str]],
    *,
    plot: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
) -> Comparison:
    """Compare each report with the first, prompt by prompt, as `infinite-world compare` does.

    Args:
        reports: Two or more results of `report`, or their folders.
        plot: A .png, .svg or .pdf file. If it is given, the reports are taken for the checkpoints of a training run,
            with paths such as `seed0/epoch3`, and their ZSI is plotted by epoch in place of the pairing.
        overwrite: Whether `plot` may replace a file that is not an earlier plot of ours.
    """
    given = [reports] if isinstance(reports, Report | str | os.PathLike) else reports
    folders = [Path(getattr(each, "folder", each)) for each in given]  # type: ignore[arg-type]
    if len(folders) < 2:
        raise InfiniteWorldError("compare needs two or more reports")
    if plot is None:
        return Comparison(tuple(pair_reports(folders[0], other) for other in folders[1:]))
    from .output.curves import gather_curves, plot_curves  # Matplotlib takes a second to import

    plot_curves(*gather_curves(folders), Path(plot), overwrite)
    return Comparison(plot=Path(plot))
