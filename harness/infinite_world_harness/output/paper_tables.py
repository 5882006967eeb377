"""The standings are written as a table in LaTeX, Markdown or CSV. A model's name stays text in each."""

from collections.abc import Callable
from pathlib import Path

from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..analysis.ranking import EXACT, Estimate, Standings
from ..sources.tables import csv_text
from . import table_files
from .overviews import Overview


def write_table(standings: Standings, path: Path, overwrite: bool = False) -> None:
    """Write the table in the format that the suffix names. Without `overwrite`, only a table of ours is replaced."""
    if path.suffix.lower() not in _WRITERS:
        raise InfiniteWorldError(f"cannot write a table to {path}: end its name with .tex, .md or .csv")
    table_files.save_table(path, _WRITERS[path.suffix.lower()](standings), overwrite)


def overview_of(standings: Standings) -> Overview:
    """Give the means as plain text, for the terminal and the notebook."""
    header, models, references = _cells(
        standings, table_files.one_line, lambda it: f"{it.value:.1f}{'†' * it.is_close}"
    )
    notes = [_legend(standings, with_intervals=False), *(f"Warning: {it}" for it in standings.warnings)]
    return Overview(header, [*models, *references], notes)


def _cells(
    standings: Standings, text: Callable[[str], str], number: Callable[[Estimate], str]
) -> tuple[list[str], list[list[str]], list[list[str]]]:
    """Return the header, the models' rows and the references' rows, with a format's own way of writing each cell."""
    measures, has_seeds = standings.shown, any(model.seeds > 1 for model in standings.models)
    header = [text(title) for title in ("Model", *["Seeds"] * has_seeds, "Prompts", *map(_title, measures))]
    models = [
        [
            text(model.name + " (incomplete)" * (not model.complete) + " (reviewed)" * model.reviewed),
            *[str(model.seeds)] * has_seeds,
            f"{model.prompts:,}",
            *(number(model.measures[name]) if name in model.measures else "" for name in measures),
        ]
        for model in standings.models
    ]
    references = [
        [
            text(title),
            *[""] * (1 + has_seeds),
            *(f"{values[it]:.1f}" if it in values else "" for it in measures),
        ]
        for title, values in standings.references
    ]
    return header, models, references


def _legend(standings: Standings, with_intervals: bool = True) -> str:
    estimates = [model.measures[it] for model in standings.models for it in standings.shown if it in model.measures]
    what, parts = ("Accuracy in %", "kind of question") if standings.of_answers else ("ZSI", "figure")
    sentences = [
        f"{what}{', with 95% intervals' * with_intervals}; metric version {standings.version}.",
        f"The columns by {parts}{' and Exact' * (not standings.of_answers)} are over all prompts.",
    ]
    if with_intervals and any(each.leads for each in estimates):
        sentences.append("The highest mean is in bold.")
    if any(each.is_close for each in estimates):
        sentences.append("† The sample cannot separate the leader from the others that have this mark.")
    return " ".join(sentences)


def _title(measure: str) -> str:
    world, colon, name = measure.rpartition(": ")
    return world + colon + ("Exact, %" if name == EXACT else name.replace("_", " ").capitalize())


def _latex(standings: Standings) -> str:
    def number(it: Estimate) -> str:
        value = (rf"\textbf{{{it.value:.1f}}}" if it.leads else f"{it.value:.1f}") + r"$^\dagger$" * it.is_close
        return rf"\shortstack{{\strut {value}\\\scriptsize {it.interval[0]:.1f}--{it.interval[1]:.1f}}}"

    header, models, references = _cells(standings, table_files.latex_text, number)
    caption = table_files.latex_text(" ".join([_legend(standings), *standings.warnings]))
    return table_files.latex_table(header, [models, references], caption)


def _markdown(standings: Standings) -> str:
    def number(it: Estimate) -> str:
        value = f"**{it.value:.1f}**" if it.leads else f"{it.value:.1f}"
        return f"{value}{'†' * it.is_close} ({it.interval[0]:.1f} to {it.interval[1]:.1f})"

    header, models, references = _cells(standings, table_files.markdown_text, number)
    caption = table_files.markdown_text(" ".join([_legend(standings), *standings.warnings]))
    return table_files.markdown_table(header, [*models, *references], caption)


def _csv(standings: Standings) -> str:
    """Give each measure four columns: its mean, the two ends of its interval, and its mark."""
    keys = {name: name.replace(": ", "_").replace(" ", "_") for name in standings.measures}
    ends, counts, flags = ("", "_low", "_high", "_lead"), ("seeds", "prompts"), ("complete", "reviewed", "trained")
    rows = []
    for model in standings.models:
        row = {"model": model.name} | {name: getattr(model, name) for name in (*counts, *flags)}
        for name, it in model.measures.items():
            lead = "unclear" if it.is_close else "clear" if it.leads else ""
            cells = (round(it.value, 3), round(it.interval[0], 3), round(it.interval[1], 3), lead)
            row |= {keys[name] + end: cell for end, cell in zip(ends, cells, strict=True)}
        rows.append(row)
    for title, values in standings.references:
        rows.append({"model": title, **{keys[name]: round(value, 3) for name, value in values.items()}})
    measured = [key + end for key in keys.values() for end in ends]
    columns = [table_files.FIRST_COLUMN, *counts, *measured, *flags, table_files.LAST_COLUMN]
    return csv_text(columns, (row | {table_files.LAST_COLUMN: standings.version} for row in rows))


_WRITERS = {".tex": _latex, ".md": _markdown, ".csv": _csv}
