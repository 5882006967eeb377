"""Sit the exam with both methods, and print a row for each condition, then the summary that docs/evaluator.md shows.

python -m benchmarks.exam --outside FOLDER
"""

import argparse
import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from infinite_world_evaluator.reading.methods import METHODS, read
from infinite_world_evaluator.support.parallel import run_jobs

from .cases import Case
from .conditions import GROUPS, make_case
from .marking import is_right, is_silently_miscounted
from .outside import ROWS, cases_of_row

# These conditions and groups get only one case in so many.
SLOW = {
    "60 at 2048 px": 5,
    "decorated": 2,
    "look-alike": 4,
    "materials": 2,
    "presented": 2,
    "outlines": 8,
    "shaded solids": 8,
    "gaming": 4,
    "groups": 4,
    "solids": 4,
    "no group or solid": 8,
}
UNLIKE = ("many", "harder", "outlines", "materials", "presented", "outside")

Place = tuple[str, str]  # a group, and one of its conditions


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


def mark_condition(options: argparse.Namespace, place: Place) -> Counter[str]:
    """Mark the cases of one condition."""
    group, name = place
    if group == "outside":
        return mark(group, cases_of_row(options.outside, name, options.half), options.methods)
    count = max(1, options.cases // SLOW.get(name, SLOW.get(group, 1)))
    return mark(group, (make_case(group, name, options.seed, index) for index in range(count)), options.methods)


def heading(methods: Sequence[str]) -> str:
    """Return the first two lines of a Markdown table of marks."""
    names = ["Group", "Condition", "Images", *(f"`{method}`, %" for method in methods)]
    names += ["Silently wrong, %", "Right but doubted, %"]
    return f"| {' | '.join(names)} |\n{'|---' * len(names)}|"


def table_row(group: str, name: str, marks: Counter[str], methods: Sequence[str]) -> str:
    """Return a row of that table. Its last two columns are of the first method."""
    keys = [(method, f"{method} named") if group == "impostor" else (method,) for method in methods]
    keys += [(f"{methods[0]} silent",), (f"{methods[0]} doubted",)]
    cells = (" / ".join(f"{100 * marks[key] / marks['cases']:.1f}" for key in each) for each in keys)
    return f"| {group} | {name} | {marks['cases']} | {' | '.join(cells)} |"


def summary_rows(group: str, marked: dict[str, Counter[str]], methods: Sequence[str]) -> list[str]:
    """Return a group's total and its worst condition, or every row if its conditions are too unlike to add up."""
    if group in UNLIKE:
        return [table_row(group, name, marks, methods) for name, marks in marked.items()]
    rows = [table_row(group, f"all {len(marked)}", sum(marked.values(), Counter[str]()), methods)]
    name, marks = min(marked.items(), key=lambda item: item[1][methods[0]] / item[1]["cases"])
    if marks[methods[0]] < marks["cases"]:
        rows.append(table_row(group, f"the worst: {name}", marks, methods))
    return rows


def main() -> None:
    """Print the table for the conditions that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2027, help="the docs give the figures of the default")
    parser.add_argument("--cases", type=int, default=400, help="of each condition")
    parser.add_argument("--groups", nargs="*", choices=list(GROUPS), default=list(GROUPS))
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--outside", type=Path, help="a folder of other people's images, with a labels.csv")
    parser.add_argument("--half", choices=("held-back", "tuning", "both"), default="held-back")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    places = [(group, name) for group in options.groups for name in GROUPS[group]]
    places += [("outside", name) for name in ROWS if options.outside]
    print(heading(options.methods))
    marked: defaultdict[str, dict[str, Counter[str]]] = defaultdict(dict)
    results = run_jobs(functools.partial(mark_condition, options), places, options.workers)
    for (group, name), marks in zip(places, results, strict=True):
        marked[group][name] = marks
        print(table_row(group, name, marks, options.methods), flush=True)
    print(f"\n{heading(options.methods)}")
    for group, conditions in marked.items():
        print(*summary_rows(group, conditions, options.methods), sep="\n")


if __name__ == "__main__":
    main()
