"""This module holds `compare`, which takes several reports and gives their differences, table or curves."""

import os
from collections.abc import Iterable
from pathlib import Path

from infinite_world_evaluator.support.errors import InfiniteWorldError

from .analysis.differences import pair_reports
from .analysis.ranking import rank
from .analysis.saved_reports import open_reports
from .bench.leaderboard import Leaderboard
from .bench.results import Bench, is_bench
from .output.paper_tables import write_table
from .result_types import AnswerReport, Comparison, Report


def compare(
    reports: Iterable[Report | AnswerReport | Bench | str | os.PathLike[str]],
    *,
    table: str | os.PathLike[str] | None = None,
    plot: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
) -> Comparison:
    """Compare each report with the first, prompt by prompt, or tabulate them, as `infinite-world compare` does.

    Args:
        reports: Two or more results of `report` or `run`, or their folders. One is enough for a table.
            Results of `bench` give a leaderboard instead, whose `table` may also be an .html file.
        table: A .tex, .md or .csv file. If it is given, it gets a row for each model in place of the pairing, and the
            models' scores by count are plotted to `plot`, or else beside it as a .png file.
        plot: A .png, .svg or .pdf file. If it is given without `table`, the reports are taken for the checkpoints of a
            training run, with paths such as `seed0/epoch3`, and their ZSI is plotted by epoch in place of the pairing.
        overwrite: Whether `table` and `plot` may replace a file that is not an earlier one of ours.
    """
    given = [reports] if isinstance(reports, Report | AnswerReport | Bench | str | os.PathLike) else reports
    folders = [Path(getattr(each, "folder", each)) for each in given]  # type: ignore[arg-type]
    if benches := list(filter(is_bench, folders)):
        if other := next((it for it in folders if it not in benches), None):
            raise InfiniteWorldError(f"{benches[0]} is a result of `bench` and {other} is not; compare each kind apart")
        if plot is not None:
            raise InfiniteWorldError("bench results have no --plot; --table board.html has their plots")
        board = Leaderboard(folders)
        if table is not None:
            board.write(table := Path(table), overwrite)
        return Comparison(table=table, leaderboard=board)
    if len(folders) < (2 if table is None else 1):
        raise InfiniteWorldError("compare needs two or more reports, or one and --table")
    if table is None and plot is None:
        first, *others = open_reports(folders)
        return Comparison(tuple(pair_reports(first, other) for other in others))
    from .output import plots  # Matplotlib takes a second to import

    if table is None:
        plots.plot_curves(open_reports(folders), Path(plot or ""), overwrite)
        return Comparison(plot=Path(plot or ""))
    standings = rank(open_reports(folders))
    write_table(standings, table := Path(table), overwrite)
    plots.plot_counts(standings, picture := Path(plot or table.with_suffix(".png")), overwrite)
    return Comparison(plot=picture, table=table, standings=standings)
