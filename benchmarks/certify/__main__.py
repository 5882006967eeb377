"""Measure the benchmark's judge on right drawings and on drawings that are one off, and print each track's reach.

    python -m benchmarks.certify [--task image] [--track lines] [--each 10] [--top 100] [--failures FOLDER]

A rung is certified if on it, and on every rung below, the judge passes 99% of the right drawings and at most 1% of the
others. A small sample finds the top rung, and a larger one confirms it or steps down. For pictures, each size starts
where the size before it stopped. The reach that is printed belongs in the benchmark's `tracks.py`.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from random import Random

from infinite_world_harness.bench.judging import judge
from infinite_world_harness.bench.suite import RUNGS, all_problems, top_rung, tracks_of
from infinite_world_harness.bench.tracks import TRACKS

from .painters import paint, picture_of

PICTURE_SIZES = (48, 128, 256, 512, 1024, 2048)


def errors(track: str, rung: int, size: int | None, is_right: bool, count: int, seed: int) -> Iterator[tuple[str, str]]:
    """Paint and judge so many drawings, as SVG or at a size. Yield the name and SVG of each that is judged wrongly."""
    low, high = RUNGS[rung]
    for index in range(count):
        random = Random(name := f"{track}-{size or 'svg'}-{rung}-{'right' if is_right else 'off'}-{seed}-{index}")
        problem, svg = paint(track, random.randint(max(low, TRACKS[track].least), high), is_right, size, random)
        verdict = judge(problem, picture_of(svg, size, random) if size else svg)
        if verdict.passed != is_right:
            yield name, f"<!-- n = {problem.level} {problem.given}: {verdict.reason or 'passed'} -->\n{svg}"


def is_certified(track: str, rung: int, size: int | None, count: int, options: argparse.Namespace) -> bool:
    """Measure a rung, and print how many drawings were judged wrongly."""
    missed, let_through = (list(errors(track, rung, size, right, count, options.seed)) for right in (True, False))
    print(f"{track} {size or 'svg'} {RUNGS[rung]}: of {count}, {len(missed)} failed and {len(let_through)} let through")
    if options.failures:
        options.failures.mkdir(parents=True, exist_ok=True)
        for name, svg in missed + let_through:
            (options.failures / f"{name}.svg").write_text(svg, encoding="utf-8")
    return max(len(missed), len(let_through)) <= count / 100


def main() -> None:
    """Climb each track until the judge errs, or to the top that the suite has for SVG, which its budget limits."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", choices=["svg", "image"], default="svg")
    parser.add_argument("--track", action="append")
    parser.add_argument("--each", type=int, default=10, help="right drawings a rung, and as many that are one off")
    parser.add_argument("--top", type=int, default=100, help="the same, to confirm the top rung")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--failures", type=Path, help="a folder for the drawings that are judged wrongly")
    options = parser.parse_args()
    for track in tracks_of(options.task, options.track):
        rung, top, reach = 0, top_rung("svg", track), {}
        for size in PICTURE_SIZES if options.task == "image" else [None]:
            start = rung
            while rung < top and is_certified(track, rung, size, options.each, options):
                rung += 1
            while rung > start and not is_certified(track, rung - 1, size, options.top, options):
                rung -= 1
            if rung > start:
                reach[size or "svg"] = RUNGS[rung - 1][1]
        print(f"The reach of {track}: {reach}")
        if options.task == "svg":
            failed = [problem.id for problem in all_problems("svg", track) if not judge(problem, problem.witness)]
            print(f"The suite's witnesses that fail on {track}: {failed}")


if __name__ == "__main__":
    main()
