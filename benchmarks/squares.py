"""How regular are the squares that people draw? A check of the tolerances against the QuickDraw squares.

python -m benchmarks.squares FOLDER
"""

import csv
import sys
from pathlib import Path

import numpy as np

import infinite_world


def main(folder: Path) -> None:
    """Print how far the squares in a folder of outside images are from regular."""
    with open(folder / "labels.csv", encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["file"].startswith("quickdraw") and not row["doubt"]]
    readings = [infinite_world.read(folder / row["file"]) for row in rows if row["label_as_published"] == "square"]
    squares = [it for it in readings if it.count == 4 and it.figure != "lines"]
    regular = sum(it.figure == "regular_polygon" for it in squares)
    print(f"{len(squares)} of {len(readings)} have four sides; {regular} are regular")
    for key in ("side_error", "angle_error", "gap"):
        values = [it.measurements.get(key, 0.0) for it in squares]
        print(
            f"{key}: lower quartile, median, upper quartile, worst:", np.quantile(values, (0.25, 0.5, 0.75, 1)).round(2)
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
