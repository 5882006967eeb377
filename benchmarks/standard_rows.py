"""Compare the rows of the ten standard configs, at seed 0, with those that release 2c8138b drew.

No reader can change these rows, so one that differs is a change to the drawing. It also names the rows that today's
reader does not confirm, each of which is a fault of the reader.

python -m benchmarks.standard_rows                          # every recorded block
python -m benchmarks.standard_rows 3-9-styles --share 0.1   # a tenth of one config's

standard_rows.json holds digests of blocks of rows from all over each split. `--record`, run with that
release on the path, wrote it.
"""

import argparse
import hashlib
import json
import sys
import time
from pathlib import Path

from infinite_world_evaluator.reading.methods import read
from infinite_world_generator.drawing.rows import Row, make_row
from infinite_world_generator.storage.shards import row_digest
from infinite_world_generator.worlds.configs import CONFIGS

RECORD = Path(__file__).with_suffix(".json")
BLOCK_ROWS = 50
# Of these configs `--record` takes one block in so many, and of the others all. The first two have the figures of 3-9.
STRIDES = {
    "3-9-256": 7,
    "3-9-qa": 11,
    "3-30": 4,
    "3-9-colors": 2,
    "3-9-beyond": 4,
    "groups": 3,
    "solids": 3,
}


def draw_block(name: str, block: str) -> tuple[str, list[Row]]:
    """Return the digest of a block, such as "train 100", and its rows."""
    world, (split, start) = CONFIGS[name], block.split()
    rows = [make_row(world, 0, split, index) for index in range(int(start), world.rows(split))[:BLOCK_ROWS]]
    digest = hashlib.sha256(b"".join(row_digest(row.columns(), row.pixels) for row in rows))
    return digest.hexdigest()[:8], rows


def is_read_rightly(row: Row) -> bool:
    """Say whether today's reader sees the row's figure, count and colour."""
    reading = read(row.pixels)
    return (reading.figure, reading.count, reading.color) == row.text[2:]


def record(name: str) -> dict[str, str]:
    """Return the digests of a config's blocks."""
    world, step = CONFIGS[name], BLOCK_ROWS * STRIDES.get(name, 1)
    blocks = [f"{split} {start}" for split in world.splits for start in range(0, world.rows(split), step)]
    return {block: draw_block(name, block)[0] for block in blocks}


def compare(name: str, recorded: dict[str, str], share: float) -> bool:
    """Draw a share of a config's recorded blocks, print those that differ, and say whether all are the same."""
    blocks, started, differing, misread = list(recorded)[:: max(1, round(1 / share))], time.process_time(), [], []
    for block in blocks:
        digest, rows = draw_block(name, block)
        differing += [block] * (digest != recorded[block])
        misread += [row.text.id for row in rows if not is_read_rightly(row)]
    took = f"{len(blocks)} blocks of {BLOCK_ROWS} rows in {time.process_time() - started:.0f} s"
    print(
        f"{name}: {took}; differing: {', '.join(differing) or 'none'}; misread: {', '.join(misread) or 'none'}",
        flush=True,
    )
    return not differing


def main() -> None:
    """Do what the command line asks."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=list(CONFIGS))
    parser.add_argument("--share", type=float, default=1.0, help="of the recorded blocks")
    parser.add_argument("--record", action="store_true", help="write the digests, in place of comparing them")
    options = parser.parse_args()
    recorded = json.loads(RECORD.read_text()) if RECORD.exists() else {}
    if options.record:
        for name in options.names:
            recorded[name] = record(name)
            RECORD.write_text(json.dumps(recorded, separators=(",", ":")).replace("},", "},\n") + "\n")
    elif [name for name in options.names if not compare(name, recorded[name], options.share)]:
        sys.exit(1)


if __name__ == "__main__":
    main()
