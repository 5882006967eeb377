"""The standings are written as a table in LaTeX, Markdown or CSV. A model's name stays text in each."""

import io
import re
from collections.abc import Callable
from pathlib import Path

from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.sealing import save_picture

from ..analysis.standings import EXACT, Estimate, Standings
from ..sources.tables import CsvWriter, columns_of
from .overviews import Overview

_FIRST_COLUMNS, _LAST_COLUMN = ("model", "seeds", "prompts"), "metric_version"
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\`{}",
    "[": "{[}",  # after the end of a row, this and the star would be taken for its arguments
    "*": "{*}",
    "†": r"$\dagger$",
}


def check_table_name(path: Path) -> None:
    """Raise an error unless a file's suffix names a format of tables."""
    if path.suffix.lower() not in _WRITERS:
        raise InfiniteWorldError(f"cannot write a table to {path}: end its name with .tex, .md or .csv")


def write_table(standings: Standings, path: Path, overwrite: bool = False) -> None:
    """Write the table in the format that the suffix names. Without `overwrite`, only a table of ours is replaced."""
    if path.suffix.lower() == ".csv" and path.is_file():  # it has no room for a seal, so it is known by its columns
        columns = columns_of(path)
        overwrite |= columns[:3] == _FIRST_COLUMNS and columns[-1] == _LAST_COLUMN
    content = _WRITERS[path.suffix.lower()](standings).encode(errors="backslashreplace")
    save_picture(path, content, "table", "pass --overwrite to replace it, or another --table", overwrite)


def overview_of(standings: Standings) -> Overview:
    """Give the means as plain text, for the terminal and the notebook."""
    header, models, references = _cells(standings, str, lambda it: f"{it.value:.1f}{'†' * it.is_close}")
    notes = [_legend(standings, with_intervals=False), *(f"Warning: {it}" for it in standings.warnings)]
    return Overview(header, [*models, *references], notes)


def _cells(
    standings: Standings, text: Callable[[str], str], number: Callable[[Estimate], str]
) -> tuple[list[str], list[list[str]], list[list[str]]]:
    """Return the header, the models' rows and the references' rows, with a format's own way of writing each cell."""
    measures, has_seeds = standings.measures, any(model.seeds > 1 for model in standings.models)
    titles = ["Exact, %" if name == EXACT else name.replace("_", " ").capitalize() for name in measures]
    header = [text(title) for title in ("Model", *["Seeds"] * has_seeds, "Prompts", *titles)]
    models = [
        [
            text(_one_line(model.name) + " (incomplete)" * (not model.complete)),
            *[str(model.seeds)] * has_seeds,
            f"{model.prompts:,}",
            *(number(model.measures[name]) if name in model.measures else "" for name in measures),
        ]
        for model in standings.models
    ]
    references = [
        [
            text(_one_line(title)),
            *[""] * (1 + has_seeds),
            *(f"{values[it]:.1f}" if it in values else "" for it in measures),
        ]
        for title, values in standings.references
    ]
    return header, models, references


def _legend(standings: Standings, with_intervals: bool = True) -> str:
    estimates = [each for model in standings.models for each in model.measures.values()]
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


def _one_line(name: str) -> str:
    return "".join(each if each.isprintable() else " " for each in name)


def _latex(standings: Standings) -> str:
    def text(words: str) -> str:
        return re.sub("-(?=-)", "-{}", "".join(_LATEX.get(each, each) for each in words))

    def number(it: Estimate) -> str:
        value = (rf"\textbf{{{it.value:.1f}}}" if it.leads else f"{it.value:.1f}") + r"$^\dagger$" * it.is_close
        return rf"\shortstack{{\strut {value}\\\scriptsize {it.interval[0]:.1f}--{it.interval[1]:.1f}}}"

    (first, *titles), *bodies = _cells(standings, text, number)
    header = [first, *(r"\shortstack{\strut " + title.replace(" ", r"\\\strut ") + "}" for title in titles)]
    lines = [r"\begin{table*}", r"\centering\small\setlength{\tabcolsep}{3pt}"]
    lines += [rf"\begin{{tabular}}{{l{'c' * len(titles)}}}", r"\hline"]
    for rows in filter(None, ([header], *bodies)):
        lines += [*(" & ".join(row) + r" \\" for row in rows), r"\hline"]
    caption = text(_one_line(" ".join([_legend(standings), *standings.warnings])))
    return "\n".join([*lines, r"\end{tabular}", rf"\caption{{{caption}}}", r"\end{table*}", ""])


def _markdown(standings: Standings) -> str:
    def text(words: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", words)

    def number(it: Estimate) -> str:
        value = f"**{it.value:.1f}**" if it.leads else f"{it.value:.1f}"
        return f"{value}{'†' * it.is_close} ({it.interval[0]:.1f} to {it.interval[1]:.1f})"

    header, models, references = _cells(standings, text, number)
    rows = [header, ["---", *["---:"] * (len(header) - 1)], *models, *references]
    notes = text(_one_line(" ".join([_legend(standings), *standings.warnings])))
    return "\n".join([*(f"| {' | '.join(row)} |" for row in rows), "", notes, ""])


def _csv(standings: Standings) -> str:
    """Give each measure four columns: its mean, the two ends of its interval, and its mark."""
    keys = {name: name.replace(" ", "_") for name in standings.measures}
    measured = [f"{key}{end}" for key in keys.values() for end in ("", "_low", "_high", "_lead")]
    table = CsvWriter(file := io.StringIO(), [*_FIRST_COLUMNS, *measured, "complete", _LAST_COLUMN])
    for model in standings.models:
        row: dict[str, object] = {"model": model.name, "seeds": model.seeds, "prompts": model.prompts}
        for name, it in model.measures.items():
            lead = "unclear" if it.is_close else "clear" if it.leads else ""
            cells = (round(it.value, 3), round(it.interval[0], 3), round(it.interval[1], 3), lead)
            row |= {keys[name] + end: cell for end, cell in zip(("", "_low", "_high", "_lead"), cells, strict=True)}
        table.write(row | {"complete": model.complete, _LAST_COLUMN: standings.version})
    for title, values in standings.references:
        scores = {keys[name]: round(value, 3) for name, value in values.items()}
        table.write({"model": title, **scores, _LAST_COLUMN: standings.version})
    return file.getvalue()


_WRITERS = {".tex": _latex, ".md": _markdown, ".csv": _csv}
