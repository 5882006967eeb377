"""Speed, as ratios within one run. Start it on an idle machine with two or more cores; it takes about four minutes.

python -m benchmarks.speed [PART ...] [--release CLONE]
"""

import argparse
import contextlib
import itertools
import math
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
from infinite_world import Tolerances
from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.reading.paper import Recipe, read_paper
from infinite_world_generator.drawing.rows import make_row
from infinite_world_generator.worlds.configs import to_world

from . import whole_jobs
from .exam.decorations import DECORATIONS, decorate
from .exam.scenes import FIGURES, make_style

ROUNDS = 3

Task = tuple[Callable[[Any], Any], Sequence[Any]]


def best_times(*tasks: Task, clock: Callable[[], float] = time.process_time) -> list[float]:
    """Milliseconds an item, at best. The tasks take turns, so a slow spell of the machine hits them all."""
    best = [math.inf] * len(tasks)
    for _, (place, (function, items)) in itertools.product(range(ROUNDS), enumerate(tasks)):
        started = clock()
        for item in items:
            function(item)
        best[place] = min(best[place], 1000 * (clock() - started) / len(items))
    return best


def print_ratio(job: str, ours: float, reference: str, theirs: float) -> None:
    """Print a job's time, its reference's, and how many times faster the job is."""
    print(f"{job}: {ours:.2f} ms; {reference}: {theirs:.2f} ms; {theirs / ours:.1f} times as fast", flush=True)


def bare_pillow(index: int) -> Image.Image:
    """A polygon drawn at five times the size and reduced with Lanczos, with no caption and no check."""
    angles = index + np.linspace(0, 2 * math.pi, 3 + index % 7, endpoint=False)
    image = Image.new("RGB", (320, 320))
    ImageDraw.Draw(image).polygon([(160 + 120 * math.cos(a), 160 + 120 * math.sin(a)) for a in angles], "red")
    return image.resize((64, 64), Image.Resampling.LANCZOS)


def recipe(image: Any) -> infinite_world.Reading:
    """Read an image by the paper's recipe, with three clusters of all its pixels."""
    return read_paper(image, Tolerances(), Recipe(clusters=3))


def bare() -> None:
    """Time `read` on bare 64 px images."""
    images = [make_row(to_world("3-9"), 0, "train", index).pixels for index in range(450)]
    ours, theirs = best_times((infinite_world.read, images), (recipe, images))
    print_ratio("read, bare, 64 px", ours, "the paper's recipe", theirs)


def row() -> None:
    """Time the making of rows through `sample`. Those of seed 0 are published, and so are not read again."""
    rows = [(lambda index, seed=seed: infinite_world.sample(index=index, seed=seed), range(900)) for seed in (0, 1)]
    published, confirmed, theirs = best_times(*rows, (bare_pillow, range(450)))
    print_ratio("a published row", published, "a bare render", theirs)
    print_ratio("a new row, confirmed by the reader", confirmed, "a bare render", theirs)


def decorated() -> None:
    """Time `read` on a 1,024 px image with each kind of decoration, and count the right readings."""
    images, right = [], 0
    for index, name in enumerate(name for name in DECORATIONS if name != "tight crops"):  # that would be smaller
        style = make_style(np.random.default_rng(index), size=1024, smooth=True)
        style.add_figure(figure := FIGURES[index % 3], count := 3 + index % 7)
        images.append(load_image(decorate(style, [name])))
        reading = infinite_world.read(images[-1])
        right += (reading.figure, reading.count, reading.color) == (figure, count, style.color)
    ours, theirs = best_times((infinite_world.read, images), (recipe, images))
    print_ratio(f"read, decorated, 1,024 px ({right} of {len(images)} right)", ours, "the paper's recipe", theirs)


def stream() -> None:
    """Time the wait for the first row of a shuffled stream."""
    ours, render = best_times(
        (lambda seed: next(iter(infinite_world.stream().shuffle(seed=seed, buffer_size=10))), [0]),
        (bare_pillow, range(200)),
    )
    print(f"the first row of a shuffled stream: {ours:.0f} ms, or {ours / render:.0f} bare renders", flush=True)


QUICK = (bare, row, decorated, stream, whole_jobs.replies, whole_jobs.score)
LONG = (whole_jobs.parquet, whole_jobs.counts, whole_jobs.build, whole_jobs.scaling)
PARTS: dict[str, Callable[..., None]] = {part.__name__: part for part in (*QUICK, *LONG)}


def main() -> None:
    """Run the parts that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default the first {len(QUICK)}")
    parser.add_argument("--release", type=Path, help="a clone of an earlier release, which `replies` times too")
    options = parser.parse_args()
    names, release = options.parts or list(PARTS)[: len(QUICK)], options.release and options.release.resolve()
    if unknown := set(names) - set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}, and not {', '.join(unknown)}")
    cv2.setNumThreads(1)
    recipe(np.eye(64, dtype=np.uint8)[..., None].repeat(3, 2) * 255)  # loads OpenMP, so that it can be limited
    with threadpool_limits(1), tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name in names:
            if name == "replies":
                whole_jobs.replies(release)
            else:
                PARTS[name]()


if __name__ == "__main__":
    main()
