"""Tables are read as programs, spreadsheets and Windows save them, in CSV or JSON Lines, and written as CSV."""

import codecs
import csv
import io
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any, TextIO

import charset_normalizer

from infinite_world_evaluator.support.errors import InfiniteWorldError

MOST_TABLE_BYTES = 2**30
_HEADER_BYTES = 2**12  # enough of a file to hold the names of its columns
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_FORMULA = re.compile(r"'*[=+\-@\t\r]")  # a spreadsheet would run a cell that starts like this

Rows = Iterator[tuple[int, dict[str, Any]]]
TableLike = str | os.PathLike[str] | Iterable[Mapping[str, Any]]


def placed_rows(table: TableLike) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Yield the rows of a file or of a Python iterable, each after its place as an error should name it."""
    if isinstance(table, str | os.PathLike):
        yield from ((f"{table}, line {number}", row) for number, row in read_table(Path(table)))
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
    """Yield the rows of a table's bytes as `read_table` does. The suffix of `name` says whether it is JSON Lines."""
    lines = io.StringIO(str(_decoded(content, name)), newline="")
    is_json = PurePath(name).suffix.lower() in (".jsonl", ".ndjson", ".json")
    for number, cells in _json_rows(lines, name) if is_json else _csv_rows(lines, name):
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
    with open(path, "rb") as file:
        start = file.read(_HEADER_BYTES)
    lines = io.StringIO(start.decode("utf-16" if start[:2] in _UTF16_MARKS else "utf-8-sig", "replace"), newline="")
    try:
        return tuple(map(_key, next(_csv_cells(lines), (0, []))[1]))
    except csv.Error:
        return ()


def with_more_rows(path: Path, rows: Iterable[Mapping[str, Any]]) -> bytes:
    """Return a CSV file's bytes with rows added under its own columns, in its own encoding and delimiter."""
    decoded, added = _decoded(path.read_bytes(), str(path)), io.StringIO()
    text, columns = str(decoded), columns_of(path)
    writer = csv.writer(added, delimiter=_delimiter(io.StringIO(text, newline="")))
    writer.writerows([_inert(row.get(column)) for column in columns] for row in rows)
    text += ("" if text.endswith(("\n", "\r")) else "\r\n") + added.getvalue()
    return _encoded_like(text, decoded)


def with_cells(path: Path, column: str, is_wanted: Callable[[str], bool], cells: Mapping[str, Any]) -> bytes:
    """Return a CSV file's bytes with `cells` set in each row whose `column` is wanted.

    The file keeps its encoding, its delimiter and every other cell. A column that it lacks is added at the end.
    """
    decoded = _decoded(path.read_bytes(), str(path))
    lines, edited = io.StringIO(str(decoded), newline=""), io.StringIO()
    delimiter = _delimiter(lines)
    rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    header = next(row for row in rows if column in map(_key, row))
    header += [name for name in cells if name not in map(_key, header)]
    names = list(map(_key, header))
    for row in rows[rows.index(header) + 1 :]:
        if is_wanted(dict(zip(names, row, strict=False)).get(column, "").strip()):
            row += [""] * (len(names) - len(row))
            for name, cell in cells.items():
                row[names.index(name)] = _inert(cell)
    csv.writer(edited, delimiter=delimiter).writerows(rows)
    return _encoded_like(edited.getvalue(), decoded)


def _encoded_like(text: str, decoded: charset_normalizer.CharsetMatch) -> bytes:
    return text.encode("utf-8-sig" if decoded.bom and decoded.encoding == "utf_8" else decoded.encoding, "replace")


def _decoded(content: bytes, name: str) -> charset_normalizer.CharsetMatch:
    if content.startswith(b"%PDF-"):  # it may decode, since it begins as text
        raise InfiniteWorldError(f"{name} is a PDF, not a table; save it as CSV or JSON Lines, in UTF-8")
    decoded = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if decoded is None or content.startswith(b"PK\x03\x04"):
        raise InfiniteWorldError(f"{name} is not text; save it as CSV or JSON Lines, in UTF-8")
    return decoded


def _key(column: str) -> str:
    return column.strip().lower().replace("colour", "color")


def _json_rows(lines: TextIO, name: str) -> Iterator[tuple[int, Iterable[tuple[str, Any]]]]:
    for number, line in enumerate(lines, start=1):
        if line.strip():
            try:
                yield number, json.loads(line, object_pairs_hook=dict).items()
            except (ValueError, AttributeError, RecursionError) as error:
                cause = error.msg if isinstance(error, json.JSONDecodeError) else "it is another kind of value"
                raise InfiniteWorldError(f"{name}, line {number}: expected one JSON object a line ({cause})") from None


def _delimiter(lines: TextIO) -> str:
    delimiter = max(",;\t", key=next((line for line in lines if line.strip()), "").count)
    lines.seek(0)
    return delimiter


def _csv_cells(lines: TextIO) -> Iterator[tuple[int, list[str]]]:
    """Yield the header and then each row that is not empty, after its line number. Errors start with that number."""
    csv.field_size_limit(max(csv.field_size_limit(), MOST_TABLE_BYTES))  # a model's reply may pass the default 128 kB
    reader = csv.reader(lines, delimiter=_delimiter(lines), skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if "".join(cells).strip() and not cells[0].lower().startswith("sep="):
                yield reader.line_num, cells
    except csv.Error as error:
        raise csv.Error(f"line {reader.line_num}: {error}") from None


def _csv_rows(lines: TextIO, name: str) -> Iterator[tuple[int, Iterable[tuple[str, Any]]]]:
    delimiter, rows = _delimiter(lines), _csv_cells(lines)
    try:
        _, header = next(rows, (0, []))
        for number, cells in rows:
            if "".join(cells[len(header) :]).strip():
                raise csv.Error(
                    f"line {number}: it has {len(cells)} cells under {len(header)} columns; "
                    f"quote text with {delimiter!r}"
                )
            plain = (cell.removeprefix("'") if _FORMULA.match(cell) else cell for cell in cells)
            yield number, zip(header, plain, strict=False)
    except csv.Error as error:
        raise InfiniteWorldError(f"{name}, {error}") from None


class CsvWriter:
    """This writer makes CSV that is safe to open in a spreadsheet.

    Text that would be taken for a formula gets an apostrophe in front, which `read_table` removes.
    """

    def __init__(self, file: TextIO, columns: Sequence[str]) -> None:
        self._writer = csv.DictWriter(file, columns)
        self._writer.writeheader()

    def write(self, row: Mapping[str, Any]) -> None:
        """Write one row. A column that the row lacks is left empty."""
        self._writer.writerow({key: _inert(cell) for key, cell in row.items()})


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def open_text(path: Path) -> TextIO:
    """Open a file for writing UTF-8. Text that is not Unicode, as file names can be, is written as escapes."""
    return open(path, "w", encoding="utf-8", errors="backslashreplace", newline="")
