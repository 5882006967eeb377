"""Other people's images, from a folder with a `labels.csv`. Rows with a doubt are left out."""

import csv
import hashlib
from collections.abc import Iterator
from pathlib import Path

from .cases import Case

ROWS = ("blindtest", "quickdraw", "hds", "lucide", "decorated, a figure", "decorated, no single figure")


def cases_of_row(folder: Path, row: str, half: str) -> Iterator[Case]:
    """Yield the cases of one row: a set of images, or the part of it that shows a figure or none."""
    name, _, part = row.partition(", ")
    return (case for case in outside_cases(folder, name, half) if not part or bool(case.target) == (part == "a figure"))


def outside_cases(folder: Path, name: str, half: str) -> Iterator[Case]:
    """The `tuning` half, the `held-back` half or `both`; the hash of a file's name decides which it is in."""
    with open(folder / "labels.csv", encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["file"].startswith(name) and not row["doubt"]]
    for row in rows:
        is_tuning = hashlib.sha256(row["file"].encode()).digest()[0] % 2 == 0
        if half in ("both", "tuning" if is_tuning else "held-back"):
            family = row["figure"].rpartition("_")[2]
            target = {"figure": family, "count": int(row["count"])} if family in ("polygon", "lines") else {}
            yield Case(folder / row["file"], target)
