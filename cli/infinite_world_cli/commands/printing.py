"""Results are printed as tables for the terminal, with the next step to take."""

from collections.abc import Mapping

from rich import box
from rich.console import Console
from rich.table import Table
from typer import echo

from infinite_world_evaluator.language.answers import HEDGED, UNPARSED
from infinite_world_harness.output import overviews
from infinite_world_harness.result_types import AnswerReport, Comparison, Report

LEAST_NAME_WIDTH = 24  # characters


def print_report(report: Report | AnswerReport) -> None:
    """Print a report's score, and say how to review the exceptions and the doubtful images."""
    if isinstance(report, AnswerReport):
        return _print_answer_report(report)
    summary, out = report.summary, report.folder
    print_overview(overviews.of_images(summary))
    if summary["trained"] and summary["references"]["copier"] is None:
        echo("Name the world with --world to see seen against held-out classes, and what a copier scores.")
    if summary["flagged"] or summary["doubted"]:
        echo(f"The images to review are saved in {out / 'exceptions'}; `infinite-world review {out}` shows them.")
        echo(f"Their verdicts go in {out / 'review.csv'}. Then pass that as --review.")
    echo(f"Report: {out / 'report.html'}")


def _print_answer_report(report: AnswerReport) -> None:
    """Print the accuracy of answers, and which counts were mistaken for which."""
    print_overview(overviews.of_answers(report.summary))
    if matrix := report.summary["confusion"].get("count"):
        print_overview(_count_confusion(matrix))
    echo(f"Summary: {report.folder / 'accuracy.json'}")


def print_comparison(comparison: Comparison) -> None:
    """Print each report's differences from the first, or the table of models, and name the files written."""
    for overview in comparison.summaries():
        print_overview(overview)
        echo()
    for path in filter(None, (comparison.table, comparison.plot)):
        echo(f"Wrote {path}.")


def _count_confusion(matrix: Mapping[str, Mapping[str, int]]) -> overviews.Overview:
    shown = [*matrix, *(said for said in (HEDGED, UNPARSED) if any(said in row for row in matrix.values()))]
    rows = [
        (truth, *(str(row.get(said, "")) for said in shown), str(sum(row[it] for it in row if it not in shown) or ""))
        for truth, row in matrix.items()
    ]
    return overviews.Overview(("True count", *shown, "other"), rows)


def print_overview(overview: overviews.Overview) -> None:
    """Print a table and its notes."""
    table = Table(*overview.header, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in overview.rows:
        table.add_row(*row)
    table.columns[0].overflow = "fold"  # names may differ only at their end
    console, needed = Console(markup=False, highlight=False), LEAST_NAME_WIDTH
    for place, column in enumerate(table.columns[1:], start=1):  # a number is never broken, however wide the table
        width = max(map(len, [*overview.header[place].split(), *(row[place] for row in overview.rows)]))
        column.justify, column.width, needed = "right", width, needed + width + 3
    console.width = max(console.width, needed)
    console.print(table, "")
    for note in overview.notes:
        echo(note)
