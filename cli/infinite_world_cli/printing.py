"""Tables for the terminal."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from typer import echo

from infinite_world_evaluator.answers import HEDGED, UNPARSED
from infinite_world_evaluator.reports.comparing import Difference

MOST_LISTED = 5


def print_summary(summary: Mapping[str, Any], out: Path) -> None:
    parts = [{**summary, "name": "all"}, *summary["by"].get("split", ()), *summary["by"]["figure"]]
    if "reviewed" in summary:
        parts.append({**summary["reviewed"], "name": f"all, with {summary['reviewed']['verdicts']} verdicts"})
    rows = (
        (it["name"].replace("_", " "), f"{it['n']:,}", f"{it['zsi']:.1f}", _span(it["zsi_ci"]), f"{it['exact']:.1%}")
        for it in parts
    )
    print_table(("", "Images", "ZSI", "95% interval", "Exact"), rows)
    references = summary["references"]
    echo(f"Ignoring the caption scores {references['constant']:.1f} (always: {references['constant_image']}).")
    if references["copier"] is None:
        echo("Name the world with --world to see seen against held-out classes, and what a copier scores.")
    else:
        echo(f"Copying the nearest seen class of {summary['world']} scores {references['copier']:.1f}.")
    print_list("Missing, scored 0", summary["missing"])
    print_list("Unreadable, scored 0", [f"{name} ({cause})" for name, cause in summary["unreadable"].items()])
    print_list("Extra files, not scored", summary["extra"])
    if summary["flagged"]:
        echo(f"Exceptions, scored 0 ({summary['flagged']:,}): saved in {out / 'exceptions'}.")
        echo(f"To review them, fill in figure, count and color in {out / 'review.csv'} and pass it as --review.")
    echo(f"Report: {out / 'report.html'}")


def print_accuracy(summary: Mapping[str, Any], out: Path) -> None:
    parts = {"all": summary, **summary["by_kind"], **{f"count of {n}": it for n, it in summary["by_count"].items()}}
    rows = (
        (
            name,
            f"{it['n']:,}",
            f"{100 * it['accuracy']:.1f}",
            _span([100 * end for end in it["accuracy_ci"]]),
            f"{100 * it['chance']:.1f}" if "chance" in it else "",
            f"{it['unparsed']:,}",
        )
        for name, it in parts.items()
    )
    print_table(("", "Questions", "Right, %", "95% interval", "Chance, %", "Unparsed"), rows)
    if matrix := summary["confusion"].get("count"):
        shown = [
            said
            for said in (*matrix, HEDGED, UNPARSED)
            if said in matrix or any(said in row for row in matrix.values())
        ]
        lines = (
            (
                truth,
                *(str(row.get(said, "")) for said in shown),
                str(sum(row[it] for it in row if it not in shown) or ""),
            )
            for truth, row in matrix.items()
        )
        print_table(("True count", *shown, "other"), lines)
    print_list("Missing, counted as wrong", summary["missing"], "accuracy.json")
    print_list("Extra answers, not scored", summary["extra"], "accuracy.json")
    echo(f"Summary: {out / 'accuracy.json'}")


def print_differences(first: Path, second: Path, differences: Sequence[Difference], unpaired: int) -> None:
    echo(f"A is {first} and B is {second}.")
    rows = (
        (
            it.name,
            f"{it.prompts:,}",
            f"{it.first:.1f}",
            f"{it.second:.1f}",
            f"{it.second - it.first:+.1f}",
            _span(it.interval),
        )
        for it in differences
    )
    print_table(("", "Prompts", "A", "B", "B - A", "95% interval"), rows)
    if unpaired:
        echo(f"{unpaired:,} prompts are in only one of the two, and are left out.")
    whole = differences[0]
    if whole.is_clear:
        echo(f"B scores {'higher' if whole.second > whole.first else 'lower'} than A on these prompts.\n")
    else:
        echo("This sample cannot separate the two runs: the interval for ZSI includes 0.\n")


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*header, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in table.columns[1:]:
        column.justify = "right"
    for row in rows:
        table.add_row(*row)
    Console(markup=False, highlight=False).print(table, "")


def print_list(title: str, items: Sequence[str], rest: str = "summary.json") -> None:
    if items:
        shown = "".join(each if each.isprintable() else "?" for each in ", ".join(items[:MOST_LISTED]))
        echo(f"{title} ({len(items):,}): {shown}{f', and more in {rest}' if len(items) > MOST_LISTED else ''}")


def _span(interval: Sequence[float]) -> str:
    return f"{interval[0]:.1f} to {interval[1]:.1f}"
