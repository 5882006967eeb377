"""These parts of `benchmarks.speed` time whole commands, and note their memory. They work in the current folder."""

import contextlib
import itertools
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import infinite_world
from infinite_world_generator.drawing.rows import make_row
from infinite_world_generator.worlds.configs import to_world
from infinite_world_harness.bench.tracks import TRACKS

from .svg_samples import make_svg

# A child inherits its parent's peak memory, so each command is started by a small process of its own.
LAUNCHER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
# This runs a command, and records the processor time that its main process takes after the imports.
COMMAND = """import atexit, pathlib, time
import infinite_world
from infinite_world_cli.main import main
started = time.process_time()
atexit.register(lambda: pathlib.Path("main.seconds").write_text(str(time.process_time() - started)))
main()"""
# This counts the processor time of the renderer's process too.
GRADING = """import os, psutil, infinite_world
def seconds():
    return sum(sum(it.cpu_times()[:4]) for it in [psutil.Process(), *psutil.Process().children(recursive=True)])
infinite_world.reward(['<svg><rect width="9" height="9"/></svg>'], ["a triangle"])
started = seconds()
found = infinite_world.report("drawings.jsonl", "asked.jsonl", str(os.getpid()), workers=1, progress=False)
print(f"an SVG reply, metric version {found.version}: {(seconds() - started) / 0.3:.0f} ms; ZSI {found.zsi:.1f}")"""
SCRIPTED = """import itertools, infinite_world
numbers, quiet = itertools.count(), dict(name="m", workers=1, progress=False)
model = lambda prompt: f'<svg viewBox="0 0 99 99"><path d="M9 9H90V{{70 + next(numbers) / 200}}z" fill="red"/></svg>'
infinite_world.{}"""


class Cost(NamedTuple):
    """The seconds on the clock with start-up, and the megabytes of the largest process."""

    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def cost_of(program: str, *arguments: object) -> Cost:
    """Run a Python program in a new process."""
    started, line = time.perf_counter(), [sys.executable, "-c", program, *map(str, arguments)]
    kilobytes = int(subprocess.check_output([sys.executable, "-c", LAUNCHER, *line]))
    return Cost(time.perf_counter() - started, kilobytes / 1024)


def two_over_one(job: str, rows: int, *arguments: object) -> None:
    """Run a command with one worker and with two. With two, the main process does only what cannot be shared out."""
    one, two = (cost_of(COMMAND, *arguments, "--out", f"{job}-{workers}", "--workers", workers) for workers in (1, 2))
    serial = 1e6 * float(Path("main.seconds").read_text()) / rows
    print(
        f"{job}, {rows:,} rows: one worker {one}; two workers {two}; {one.seconds / two.seconds:.2f} times as fast; "
        f"the main process takes {serial:.0f} µs a row",
        flush=True,
    )


def build() -> None:
    """Time `build` on 93,600 rows, of which 90,000 are train rows."""
    two_over_one("build", 93_600, "build", "--per-class", 1000, "--seed", 1)


def score(rows: int = 100_000) -> None:
    """Time `score` on a folder of 64 px images."""
    _write_images(rows)
    two_over_one("score", rows, "score", "images", "--prompts", "prompts.jsonl")


def replies(release: Path | None) -> None:
    """Time the report on a run's SVG replies, and on the same run again. `release` is a clone to set beside it."""
    cases = {str(at): make_svg(0, at) for at in range(300)}
    _write_rows("drawings.jsonl", [{"id": name, "reply": svg} for name, (svg, _) in cases.items()])
    _write_rows("asked.jsonl", [{"id": name, **target} for name, (_, target) in cases.items()])
    subprocess.run([sys.executable, "-c", GRADING], check=True)
    if release:
        paths = os.pathsep.join(str(release / it) for it in ("", "cli", "evaluator", "generator", "harness"))
        subprocess.run([sys.executable, "-c", GRADING], check=True, env=os.environ | {"PYTHONPATH": paths})

    def model(prompt: str) -> str:
        time.sleep(0.05)
        asked.append(time.perf_counter())
        return make_svg(1, len(asked))[0]

    asked: list[float] = []
    infinite_world.run(model, "svg", "run", name="m", limit=300, progress=False)
    ready = time.perf_counter()
    infinite_world.report("run", out="run", progress=False)
    again = time.perf_counter()
    infinite_world.report("run", out="anew", workers=1, progress=False)
    times = f"ready {ready - asked[-1]:.1f} s after the last; graded again in {again - ready:.2f} s"
    print(f"a run of {len(asked)} replies: {times}; graded anew in {time.perf_counter() - again:.1f} s", flush=True)


def scaling() -> None:
    """Time each command with one worker, at one size and at ten times that. A bench is at most seven tracks."""
    for scale in (1, 10):
        Path(str(scale)).mkdir()
        with contextlib.chdir(str(scale)):
            _write_images(10_000 * scale)
            costs = {
                "build": cost_of(COMMAND, "build", "--per-class", 200 * scale, "--seed", 1, "--workers", 1),
                "score": cost_of(COMMAND, "score", "images", "--prompts", "prompts.jsonl", "--workers", 1),
                "run": cost_of(SCRIPTED.format(f"run(model, 'svg', 'run', limit={150 * scale}, **quiet)")),
                "bench": cost_of(SCRIPTED.format(f"bench(model, 'svg', 'bench', {list(TRACKS)[:scale]}, **quiet)")),
            }
            runs = [shutil.copytree("run" if scale == 1 else "../1/run", f"run-{at}") for at in range(2 * scale)]
            costs["compare"] = cost_of(COMMAND, "compare", *runs)
        print(f"size {scale}:", "; ".join(f"{job} {cost}" for job, cost in costs.items()), flush=True)
    print(f"start-up alone: {cost_of('import infinite_world')}", flush=True)


def parquet() -> None:
    """Note the memory of `score` on a Parquet file with one row group, and on one ten times as large."""
    rng, pngs = np.random.default_rng(0), _pngs(90)
    captions = [prompt["caption"] for prompt in infinite_world.prompts("3-9", "train", per_class=1)]
    for rows in (2_000, 20_000):
        # Bytes after a PNG's end are not read. They make each image as large as a generator's, and incompressible.
        images = [pngs[index % 90] + rng.bytes(25_000) for index in range(rows)]
        table = pa.table({"image": images, "caption": [captions[index % 90] for index in range(rows)]})
        pq.write_table(table, "images.parquet", row_group_size=rows, write_batch_size=64)
        cost = cost_of(COMMAND, "score", "images.parquet", "--workers", 1)
        print(f"score, one row group of {os.path.getsize('images.parquet') / 2**20:.0f} MB: {cost}", flush=True)


def counts() -> None:
    """Time a report on one prompt of each class, in worlds with ever more counts. It has a single image."""
    png = _pngs(1)[0]
    for most in (30, 300):
        classes = itertools.product(to_world("3-9").figures, range(3, most + 3), to_world("3-9").colors)
        rows = [{"id": f"{f}{n}{c}", "figure": f, "count": n, "color": c} for f, n, c in classes]
        started = time.process_time()
        infinite_world.report({rows[0]["id"]: png}, rows, f"counts-{most}", workers=1, progress=False)
        print(f"a report on {most} counts, {len(rows):,} classes: {time.process_time() - started:.1f} s", flush=True)


def _write_images(rows: int) -> None:
    Path("images").mkdir()
    prompts = list(itertools.islice(infinite_world.prompts("3-9", "train", per_class=rows), rows))
    for prompt, png in zip(prompts, itertools.cycle(_pngs(900))):
        Path("images", f"{prompt['id']}.png").write_bytes(png)
    _write_rows("prompts.jsonl", prompts)


def _pngs(rows: int) -> list[bytes]:
    return [make_row(to_world("3-9"), 0, "train", index).columns()["image"]["bytes"] for index in range(rows)]


def _write_rows(path: str, rows: Iterable[Any]) -> None:
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
