"""Rows of text are written as a table in LaTeX or Markdown, in which a user's words stay text."""

import re
from collections.abc import Sequence
from pathlib import Path

from infinite_world_evaluator.support.sealing import save_picture

from ..sources.tables import columns_of

Row = Sequence[str]
FIRST_COLUMN, LAST_COLUMN = "model", "metric_version"  # of a CSV table, which has no room for a seal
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


def one_line(words: str) -> str:
    """Put a space in place of each line break and control character."""
    return "".join(each if each.isprintable() else " " for each in words)


def latex_text(words: str) -> str:
    """Escape text for LaTeX."""
    return re.sub("-(?=-)", "-{}", "".join(_LATEX.get(each, each) for each in one_line(words)))


def markdown_text(words: str) -> str:
    """Escape text for Markdown."""
    return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", one_line(words))


def latex_table(header: Row, bodies: Sequence[Sequence[Row]], caption: str) -> str:
    """Lay out escaped cells as a table that needs no package, with a rule after each body of rows."""
    first, *titles = header
    header = [first, *(r"\shortstack{\strut " + title.replace(" ", r"\\\strut ") + "}" for title in titles)]
    lines = [r"\begin{table*}", r"\centering\small\setlength{\tabcolsep}{3pt}"]
    lines += [rf"\begin{{tabular}}{{l{'c' * len(titles)}}}", r"\hline"]
    for rows in filter(None, ([header], *bodies)):
        lines += [*(" & ".join(row) + r" \\" for row in rows), r"\hline"]
    return "\n".join([*lines, r"\end{tabular}", rf"\caption{{{caption}}}", r"\end{table*}", ""])


def markdown_table(header: Row, rows: Sequence[Row], caption: str) -> str:
    """Lay out escaped cells as a table, with the caption under it."""
    rows = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    return "\n".join([*(f"| {' | '.join(row)} |" for row in rows), "", caption, ""])


def save_table(path: Path, text: str, overwrite: bool = False) -> None:
    """Write a table. Without `overwrite`, only a table of ours is replaced."""
    if path.suffix.lower() == ".csv" and path.is_file():
        columns = columns_of(path)
        overwrite |= (*columns[:1], *columns[-1:]) == (FIRST_COLUMN, LAST_COLUMN)
    content = text.encode(errors="backslashreplace")
    save_picture(path, content, "table", "pass --overwrite to replace it, or another --table", overwrite)
