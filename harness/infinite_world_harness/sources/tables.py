"""Tables are read as programs, spreadsheets and people save them, in CSV, JSON Lines or JSON, and written as CSV."""

import csv
import io
import itertools
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any, NamedTuple, TextIO

import charset_normalizer

from infinite_world_evaluator.support.errors import InfiniteWorldError

MOST_TABLE_BYTES = 2**30
HEAD_CHARS = 2**16  # a header is looked for among these, under any number of titles and comments
CAPTION_COLUMNS = ("caption", "prompt", "text")
# The first that a file has serves for all its rows. In an export of the dataset, `answer` is the truth.
ANSWER_COLUMNS = ("prediction", "response", "reply", "completion", "output", "answer")
_KEY_COLUMNS = {"id", "image", "file_name"}
_KNOWN_COLUMNS = {*_KEY_COLUMNS, *CAPTION_COLUMNS, *ANSWER_COLUMNS, "svg", "figure", "count", "color", "kind"}
_FORMULA = re.compile(r"'*(?:\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r])")  # a spreadsheet would run such a cell
_JSON_COMMENT = re.compile(r"^[ \t]*(?:#|//|```)[^\r\n]*", re.MULTILINE)

Rows = Iterator[tuple[int, dict[str, Any]]]
TableLike = str | os.PathLike[str] | Iterable[Mapping[str, Any]]
_Cells = Iterator[tuple[int, Iterable[tuple[str, Any]]]]


def placed_rows(table: TableLike) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Yield the rows of a file or of a Python iterable, each after its place as an error should name it."""
    if isinstance(table, str | os.PathLike):
        unit = "entry" if Path(table).suffix.lower() == ".json" else "line"
        yield from ((f"{table}, {unit} {number}", row) for number, row in read_table(Path(table)))
        return
    for number, row in enumerate(table):
        if not isinstance(row, Mapping):
            raise InfiniteWorldError(f"row {number} must be a mapping with an id, not a {type(row).__name__}")
        yield f"row {number}", row


def name_of(table: TableLike) -> str:
    """Say what an error should call a table."""
    return str(table) if isinstance(table, str | os.PathLike) else "the table"


def read_table(path: Path) -> Rows:
    """Yield each row of a file that is not empty, after its line number. Column names are put in lower case."""
    if path.stat().st_size > MOST_TABLE_BYTES:
        raise InfiniteWorldError(f"{path} is larger than the limit of {MOST_TABLE_BYTES:,} bytes")
    return parse_table(path.read_bytes(), str(path))


def parse_table(content: bytes, name: str) -> Rows:
    """Yield the rows of a table's bytes as `read_table` does. The suffix of `name` says whether it is JSON."""
    text, _ = _decoded(content, name)
    is_json = PurePath(name).suffix.lower() in (".jsonl", ".ndjson", ".json")
    for number, cells in _json_rows(text, name) if is_json else _csv_rows(text, name):
        row: dict[str, Any] = {}
        for column, value in cells:
            key = _key(column)
            if key and key in row:
                raise InfiniteWorldError(f"{name}, line {number}: there are two columns named {key!r}")
            if key not in row or value:  # of several columns without a name, an empty one hides no other
                row[key] = value.strip() if isinstance(value, str) else value
        yield number, row


def columns_of(path: Path) -> tuple[str, ...]:
    """Return the column names of a CSV file as `read_table` gives them, or none if it is not such a file."""
    try:
        return _header_of(_decoded(path.read_bytes(), str(path))[0]).columns
    except InfiniteWorldError:
        return ()


def with_more_rows(path: Path, rows: Iterable[Mapping[str, Any]]) -> bytes:
    """Return a CSV file's bytes with rows added under its own columns, in its own encoding and delimiter."""
    text, encoding = _decoded(path.read_bytes(), str(path))
    header = _header_of(text)
    added = "".join(csv_line(map(row.get, header.columns), header.delimiter) for row in rows)
    return (text + ("" if text.endswith(("\n", "\r")) else "\r\n") + added).encode(encoding, "replace")


def with_cells(path: Path, column: str, is_wanted: Callable[[str], bool], cells: Mapping[str, Any]) -> bytes:
    """Return a CSV file's bytes with `cells` set in each row whose `column` is wanted.

    The file keeps its encoding, its delimiter and every other cell. A column that it lacks is added at the end.
    """
    text, encoding = _decoded(path.read_bytes(), str(path))
    header, lines, edited = _header_of(text), io.StringIO(text, newline=""), io.StringIO()
    edited.writelines(itertools.islice(lines, header.lines_above))
    titles, *rows = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True)
    titles += [name for name in cells if name not in header.columns]
    names = list(map(_key, titles))
    for row in rows:
        if is_wanted(dict(zip(names, row, strict=False)).get(column, "").strip()):
            row += [""] * (len(names) - len(row))
            for name, cell in cells.items():
                row[names.index(name)] = _inert(cell)
    csv.writer(edited, delimiter=header.delimiter).writerows([titles, *rows])
    return edited.getvalue().encode(encoding, "replace")


def _decoded(content: bytes, name: str) -> tuple[str, str]:
    """Return a file's text, and the encoding that writes it back as it was."""
    found = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if found is None or content.startswith((b"%PDF-", b"PK\x03\x04")):  # a PDF and a workbook begin as text
        raise InfiniteWorldError(f"{name} is not a table in plain text; save it as CSV or JSON Lines, in UTF-8")
    return str(found), "utf-8-sig" if found.bom and found.encoding == "utf_8" else found.encoding


def _key(column: str) -> str:
    return column.strip().lower().replace("colour", "color")


def _json_rows(text: str, name: str) -> _Cells:
    """Yield the objects of JSON Lines or of one JSON array. One object that has no id maps ids to replies."""
    text = _JSON_COMMENT.sub("", text)
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError):
        whole = None
    if isinstance(whole, dict) and name.lower().endswith(".json") and "id" not in map(_key, whole):
        whole = [{"id": key, **(it if isinstance(it, dict) else {"reply": it})} for key, it in whole.items()]
    if isinstance(whole, list) and all(isinstance(each, dict) for each in whole):
        yield from enumerate((each.items() for each in whole), start=1)
        return
    for number, line in enumerate(io.StringIO(text, newline=""), start=1):
        if line.strip():
            try:
                yield number, json.loads(line).items()
            except (ValueError, AttributeError, RecursionError):
                raise InfiniteWorldError(
                    f"{name}, line {number}: expected one whole JSON object a line, or one list of objects in all"
                ) from None


class _Header(NamedTuple):
    lines_above: int
    delimiter: str
    columns: tuple[str, ...]


def _header_of(text: str) -> _Header:
    """Find the first line that names a key column and another that we know, or else the one that comes nearest.

    Whatever stands above it, such as a title or the details of an export, is no part of the table.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MOST_TABLE_BYTES))  # a model's reply may pass the default 128 kB

    def fit(it: _Header) -> tuple[int, ...]:
        known = _KNOWN_COLUMNS.intersection(it.columns)
        return min(2, len(known)), bool(known & _KEY_COLUMNS), len(it.columns) > 1, -it.lines_above, len(it.columns)

    options = []
    for above, line in enumerate(io.StringIO(text[:HEAD_CHARS], newline="")):
        for delimiter in ",;\t" if line.strip() else ():
            titles = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            options.append(_Header(above, delimiter, tuple(map(_key, titles))))
        if any(fit(it)[:2] == (2, True) for it in options[-3:]):
            break
    return max(options, key=fit, default=_Header(0, ",", ()))


def _csv_rows(text: str, name: str) -> _Cells:
    above, delimiter, columns = _header_of(text)
    lines = itertools.islice(io.StringIO(text, newline=""), above + 1, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if _is_no_data(cells, columns):
                continue
            if "".join(cells[len(columns) :]).strip():
                raise csv.Error(
                    f"it has {len(cells)} cells under {len(columns)} columns; quote text with {delimiter!r}"
                )
            plain = (cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell for cell in cells)
            yield above + 1 + reader.line_num, zip(columns, plain, strict=False)
    except csv.Error as error:
        raise InfiniteWorldError(f"{name}, line {above + 1 + reader.line_num}: {error}") from None


def _is_no_data(cells: list[str], columns: tuple[str, ...]) -> bool:
    """Say whether a row is empty, a comment, a code fence, a row of totals, or the header again."""
    filled = list(filter(None, map(str.strip, cells)))
    if not filled or (len(filled) == 1 and cells[0].startswith(("# ", "```"))):
        return True
    if _key(cells[0]) == "total":
        return all(cell.replace(".", "").isdecimal() for cell in filled[1:])
    return _key(cells[0]) == columns[0] and tuple(map(_key, cells)) == columns


def csv_line(cells: Iterable[Any], delimiter: str = ",") -> str:
    """Return one row of CSV that is safe to open in a spreadsheet.

    Text that would be taken for a formula gets an apostrophe in front, which `read_table` removes.
    """
    csv.writer(line := io.StringIO(), delimiter=delimiter).writerow(map(_inert, cells))
    return line.getvalue()


def csv_text(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> str:
    """Return a header and rows as `csv_line` writes them. A column that a row lacks is left empty."""
    return csv_line(columns) + "".join(csv_line(map(row.get, columns)) for row in rows)


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def open_text(path: Path) -> TextIO:
    """Open a file for writing UTF-8. Text that is not Unicode, as file names can be, is written as escapes."""
    return open(path, "w", encoding="utf-8", errors="backslashreplace", newline="")
