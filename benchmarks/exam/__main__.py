"""Sit the exam with both methods, and print the table of docs/evaluator.md.

python -m benchmarks.exam --outside FOLDER
"""

import argparse
import functools
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from infinite_world_evaluator.reading.methods import METHODS, read
from infinite_world_evaluator.support.parallel import run_jobs

from .cases import Case
from .conditions import GROUPS, make_case
from .marking import is_right, is_silently_miscounted
from .outside import ROWS, cases_of_row

SLOW = {"60 at 2048 px": 5}  # conditions that get only one case in this many


def mark(group: str, cases: Iterable[Case], methods: Sequence[str]) -> Counter[str]:
    """Count the cases, and for each method its right readings, rightly named impostors, doubts and silent errors."""
    marks = Counter[str]()
    for case in cases:
        marks["cases"] += 1
        for method in methods:
            reading = read(case.image, method)
            marks[method] += (right := is_right(group, case, reading, method))
            marks[f"{method} doubted"] += right and reading.doubt is not None
            marks[f"{method} silent"] += not right and is_silently_miscounted(case, reading)
            marks[f"{method} named"] += reading.exception in case.exceptions
    return marks


def table_row(options: argparse.Namespace, place: tuple[str, str]) -> str:
    """Mark one condition, and return its row of the Markdown table."""
    group, name = place
    if group == "outside":
        cases = cases_of_row(options.outside, name, options.half)
    else:
        cases = (make_case(group, name, options.seed, index) for index in range(options.cases // SLOW.get(name, 1)))
    marks = mark(group, cases, options.methods)
    keys = [(method, f"{method} named") if group == "impostor" else (method,) for method in options.methods]
    keys += [(f"{options.methods[0]} silent",), (f"{options.methods[0]} doubted",)]
    cells = (" / ".join(f"{100 * marks[key] / marks['cases']:.1f}" for key in each) for each in keys)
    return f"| {group} | {name} | {marks['cases']} | {' | '.join(cells)} |"


def main() -> None:
    """Print the table for the conditions that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2026, help="no threshold was chosen on the default")
    parser.add_argument("--cases", type=int, default=400, help="of each condition")
    parser.add_argument("--groups", nargs="*", choices=list(GROUPS), default=list(GROUPS))
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--outside", type=Path, help="a folder of other people's images, with a labels.csv")
    parser.add_argument("--half", choices=("held-back", "tuning", "both"), default="held-back")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    places = [(group, name) for group in options.groups for name in GROUPS[group]]
    places += [("outside", name) for name in ROWS if options.outside]
    headings = ["Group", "Condition", "Images", *(f"`{method}`, %" for method in options.methods)]
    headings += ["Silently wrong, %", "Right but doubted, %"]
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for row in run_jobs(functools.partial(table_row, options), places, options.workers):
        print(row, flush=True)


if __name__ == "__main__":
    main()
