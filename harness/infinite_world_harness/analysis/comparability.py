"""Whatever makes some rows less than comparable is said once, by the rows' names."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence

from .saved_reports import SavedReport

Rows = Mapping[str, Sequence[SavedReport]]
_COUNTS: dict[str, Callable[[SavedReport], int]] = {
    "Images scored by a reviewer's verdict": lambda it: it.judged,
    "Prompts with nothing to grade, scored 0": lambda it: len(it.summary["missing"]),
    "SVG that we cannot draw faithfully, scored 0": lambda it: it.summary["faults"].get("unsupported", 0),
}
_FATES = {
    "cut_off": "Replies cut off at the token limit",
    "reasoning_only": "Replies with only reasoning",
    "refused": "Replies refused by the model",
}


def shortfalls(rows: Rows) -> list[str]:
    """Say which rows are incomplete, which were reviewed, and which have replies that are no proper answers."""
    sentences = []
    if names := [name for name, reports in rows.items() if not all(it.is_complete for it in reports)]:
        sentences.append(f"Incomplete, and so not ranked: {', '.join(names)}.")
    for fate, count_in in _COUNTS.items():
        totals = {name: sum(map(count_in, reports)) for name, reports in rows.items()}
        if counts := [f"{total:,} in {name}" for name, total in totals.items() if total]:
            sentences.append(f"{fate}: {', '.join(counts)}.")
    for key, fate in _FATES.items():
        sums = {
            name: [sum(it.run.get(k, 0) for it in reports) for k in (key, "replies")] for name, reports in rows.items()
        }
        if counts := [f"{some:,} of {every:,} in {name}" for name, (some, every) in sums.items() if some]:
            sentences.append(f"{fate}: {', '.join(counts)}.")
    return sentences


def mismatches(rows: Rows) -> list[str]:
    """Say how the prompts and settings differ between the rows of one world."""
    runs = {name: reports for name, reports in rows.items() if reports[0].run}
    questions = {name: reports for name, reports in runs.items() if reports[0].answers}
    shared = sorted(set.intersection(*(set(it.prompts) for reports in rows.values() for it in reports)))
    aspects: dict[str, tuple[Rows, Callable[[SavedReport], Hashable]]] = {
        "sets of prompts": (rows, lambda it: frozenset(it.prompts)),
        "captions or targets": (rows, lambda it: tuple(it.prompts[name][:2] for name in shared)),
        "questions or images": (questions, lambda it: (it.run["prompt_seed"], _json(it.run["world"]))),
        "held-out classes": (rows, lambda it: tuple(it.prompts[name].split for name in shared)),
        "templates": (runs, lambda it: it.run["template"]),
    }
    sentences = []
    for aspect, (compared, value_of) in aspects.items():
        if len(sides := _sides({name: frozenset(map(value_of, its)) for name, its in compared.items()})) > 1:
            sentences.append(f"The {aspect} differ: {' against '.join(sides.values())}.")
    sampling = {name: reports[0].run.get("sent") or reports[0].run["sampling"] for name, reports in runs.items()}
    differences = []
    for key in sorted({key for settings in sampling.values() for key in settings}):
        sides = _sides({name: _json(it[key]) if key in it else "not set" for name, it in sampling.items()})
        if len(sides) > 1:
            differences.append(f"{key} is " + ", and ".join(f"{value} for {names}" for value, names in sides.items()))
    return sentences + [f"The sampling settings differ: {'; '.join(differences)}."] * bool(differences)


def _sides(values: Mapping[str, Hashable]) -> dict[Hashable, str]:
    """List the names that share each value."""
    names = defaultdict(list)
    for name, value in values.items():
        names[value].append(name)
    return {value: ", ".join(each) for value, each in names.items()}


def _json(value: object) -> str:
    return json.dumps(value, sort_keys=True, ensure_ascii=False)
