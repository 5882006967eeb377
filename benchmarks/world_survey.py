"""Draw the dataset card's pictures, and print how many rows of each config are confirmed at the first try.

python -m benchmarks.world_survey --pictures
python -m benchmarks.world_survey --rows 10 groups solids
"""

import argparse
from collections import Counter
from pathlib import Path

from infinite_world_generator.drawing.preview import contact_sheet
from infinite_world_generator.drawing.rows import make_row
from infinite_world_generator.worlds.configs import CONFIGS

FOLDER, WIDTH = Path("docs/pictures"), 960
NAMES = ("3-9-colors", "3-9-beyond", "3-9-styles", "3-9-labels", "groups", "solids")


def save_picture(name: str) -> None:
    """Save a config's contact sheet. Where only some colours are held out, a second row of samples shows them."""
    sheet = contact_sheet(CONFIGS[name], samples=2 if name == "3-9-colors" else 1)
    sheet.thumbnail((WIDTH, sheet.height))
    sheet.save(FOLDER / f"{name}.png", optimize=True)


def table_row(name: str, rows: int, seed: int) -> str:
    """Draw so many rows of each class, and return the config's row of the Markdown table."""
    world, drawn, redrawn = CONFIGS[name], Counter[tuple[str, int]](), Counter[tuple[str, int]]()
    for split in ("train", "zero_shot"):
        for index in range(rows * len(world.classes(split))):
            shape = world.class_of(split, index)[:2]
            drawn[shape] += 1
            redrawn[shape] += make_row(world, seed, split, index).tries > 1
    worst = max(drawn, key=lambda shape: redrawn[shape] / drawn[shape])
    return f"| `{name}` | {drawn.total():,} | {redrawn.total()} | {redrawn[worst]} of {drawn[worst]} |"


def main() -> None:
    """Do what the command line asks."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=NAMES)
    parser.add_argument("--pictures", action="store_true", help="draw the pictures in place of the table")
    parser.add_argument("--rows", type=int, default=17, help="of each class")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not options.pictures:
        print("| Config | Rows | Drawn again | In the worst figure and count |\n|---|---|---|---|")
    for name in options.names:
        if options.pictures:
            save_picture(name)
        else:
            print(table_row(name, options.rows, options.seed), flush=True)


if __name__ == "__main__":
    main()
