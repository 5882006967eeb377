"""Whatever makes some rows less than comparable is said once, by the rows' names."""

import json
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from .grouping import grouped
from .saved_reports import SavedReport

Rows = Mapping[str, Sequence[SavedReport]]
_FAULTS = {
    "unsupported": "SVG that we cannot draw faithfully, scored 0",
    "cut_off": "Replies cut off at the token limit",
    "reasoning_only": "Replies with only reasoning",
    "refused": "Replies refused by the model",
    "too_large": "Replies too large to read",
}
_SHORTFALLS = {
    "reviewed": "Images scored by a reviewer's verdict",
    "missing": "Prompts with nothing to grade, scored 0",
}


def faults_in(summary: Mapping[str, Any]) -> Counter[str]:
    """Count a report's replies by their fault. A run knows of more faults than its texts show."""
    run = summary["run"] or {}
    return Counter({key: max(run.get(key, 0), summary["faults"].get(key, 0)) for key in _FAULTS})


def shortfalls(rows: Rows) -> list[str]:
    """Say which rows are incomplete, which were reviewed, and which have replies that are no proper answers."""
    sentences = []
    if names := [name for name, reports in rows.items() if not all(it.is_complete for it in reports)]:
        sentences.append(f"Incomplete, and so not ranked: {', '.join(names)}.")
    counts = {name: sum(map(_counts, reports), Counter[str]()) for name, reports in rows.items()}
    for key, title in (_SHORTFALLS | _FAULTS).items():
        if found := [f"{it[key]:,} of {it['all']:,} in {name}" for name, it in counts.items() if it[key]]:
            sentences.append(f"{title}: {', '.join(found)}.")
    return sentences


def _counts(report: SavedReport) -> Counter[str]:
    every, missing = report.run.get("replies", report.summary["n"]), len(report.summary["missing"])
    return faults_in(report.summary) + Counter(all=every, missing=missing, reviewed=report.judged)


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
    return {value: ", ".join(names) for value, names in grouped(values, values.__getitem__).items()}


def _json(value: object) -> str:
    return json.dumps(value, sort_keys=True, ensure_ascii=False)
