"""Speed, as ratios within one run. Start it on an idle machine with two or more cores.

python -m benchmarks.speed
"""

import contextlib
import itertools
import json
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageDraw
from threadpoolctl import threadpool_limits

import infinite_world
from infinite_world_evaluator.reading.paper import Recipe, read_paper
from infinite_world_generator.drawing.rows import make_row
from infinite_world_generator.worlds.configs import to_world

ROUNDS = 5
# A child inherits its parent's peak memory, so each command is started by a small process of its own.
LAUNCHER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def cpu_times(*tasks: tuple[Callable[[Any], Any], Sequence[Any]]) -> list[float]:
    """Milliseconds an item, at best. The tasks take turns, so a slow spell of the machine hits them all."""
    best = [math.inf] * len(tasks)
    for _, (place, (function, items)) in itertools.product(range(ROUNDS), enumerate(tasks)):
        started = time.process_time()
        for item in items:
            function(item)
        best[place] = min(best[place], 1000 * (time.process_time() - started) / len(items))
    return best


def bare_pillow(index: int) -> Image.Image:
    """A polygon drawn at five times the size and reduced with Lanczos, with no caption and no check."""
    angles = index + np.linspace(0, 2 * math.pi, 3 + index % 7, endpoint=False)
    image = Image.new("RGB", (320, 320))
    ImageDraw.Draw(image).polygon([(160 + 120 * math.cos(a), 160 + 120 * math.sin(a)) for a in angles], "red")
    return image.resize((64, 64), Image.Resampling.LANCZOS)


def one_core() -> None:
    """Print the ratios for reading and drawing on one core."""
    world, large, tolerances = to_world("3-9"), to_world("3-9", 1024), infinite_world.Tolerances()
    images = [make_row(world, 0, "train", index).pixels for index in range(450)]
    ours, theirs = cpu_times(
        (infinite_world.read, images), (lambda image: read_paper(image, tolerances, Recipe(clusters=3)), images)
    )
    print(
        f"read at 64 px: {ours:.2f} ms; the paper's recipe with KMeans(3): {theirs:.2f} ms; {theirs / ours:.1f} times"
    )
    ours, theirs = cpu_times(
        (lambda index: make_row(world, 0, "train", index).columns(), range(900)), (bare_pillow, range(900))
    )
    print(f"a finished row: {ours:.2f} ms; a bare Pillow polygon: {theirs:.2f} ms; {theirs / ours:.1f} times")
    (ours,) = cpu_times((infinite_world.read, [make_row(large, 0, "train", index).pixels for index in range(45)]))
    print(f"read at 1024 px: {ours:.1f} ms")


def command(*arguments: object) -> tuple[float, float]:
    """Seconds on the clock, start-up included, and the megabytes of its largest process."""
    started = time.perf_counter()
    line = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "infinite_world_cli", *map(str, arguments)]
    kilobytes = int(subprocess.check_output(line))
    return time.perf_counter() - started, kilobytes / 1024


def scaling(name: str, run: Callable[[int, int], tuple[float, float]], rows: int) -> None:
    """The pace is of the rows that the longer run adds, so it leaves out the start-up."""
    seconds = {}
    for workers, count in itertools.product((1, 2), (rows // 10, rows)):
        seconds[workers, count], memory = run(count, workers)
        print(f"{name}, {workers} worker(s), {count:,} rows: {seconds[workers, count]:.1f} s, {memory:.0f} MB")
    one, two = (seconds[workers, rows] - seconds[workers, rows // 10] for workers in (1, 2))
    print(f"{name}, two workers over one: {seconds[1, rows] / seconds[2, rows]:.2f} in all; {one / two:.2f} in pace")


def building(rows: int, workers: int) -> tuple[float, float]:
    """Return the seconds and megabytes that building so many rows takes."""
    return command("build", "--out", f"data-{rows}-{workers}", "--per-class", rows // 90, "--workers", workers)


def scoring(rows: int, workers: int) -> tuple[float, float]:
    """Return the seconds and megabytes that scoring so many images takes."""
    folder, world = Path(f"images-{rows}"), to_world("3-9")
    if not folder.exists():
        folder.mkdir()
        pngs = [make_row(world, 0, "train", index).columns()["image"]["bytes"] for index in range(4500)]
        with open(f"prompts-{rows}.jsonl", "w", encoding="utf-8") as file:
            for index, prompt in enumerate(
                itertools.islice(infinite_world.prompts("3-9", "train", per_class=rows), rows)
            ):
                print(json.dumps(prompt), file=file)
                (folder / f"{prompt['id']}.png").write_bytes(pngs[index % len(pngs)])
    return command("score", folder, "--prompts", f"prompts-{rows}.jsonl", "--workers", workers)


def main() -> None:
    """Run every benchmark."""
    cv2.setNumThreads(1)
    read_paper(np.eye(64, dtype=np.uint8)[..., None].repeat(3, 2) * 255, infinite_world.Tolerances())  # loads OpenMP
    with threadpool_limits(1):
        one_core()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        scaling("build", building, 180_000)
        scaling("score", scoring, 100_000)


if __name__ == "__main__":
    main()
