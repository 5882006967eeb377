"""Other people's images, from a folder with a `labels.csv`. Rows with a doubt are left out."""

import csv
import hashlib
from collections.abc import Iterator
from pathlib import Path

from .cases import Case

SETS = ("blindtest", "quickdraw", "hds", "lucide", "decorated")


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
