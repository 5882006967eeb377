"""Fit the weights of `POLYGON_COSTS`, by maximum likelihood of the true counts, and print them.

python -m benchmarks.polygon_costs

The curves come from the exam on a seed of its own, and from the tuning set of our GANs' samples. Other people's images
are never fitted to.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.optimize import minimize

from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.reading.bare import read_bare
from infinite_world_evaluator.reading.fits.sides import Curve, propose
from infinite_world_evaluator.reading.fits.sketches import Loop, find_loop
from infinite_world_evaluator.reading.separate.background import find_background
from infinite_world_evaluator.reading.tolerances import POLYGON_COSTS, PolygonCosts, Tolerances

from .agreement import labelled
from .exam.conditions import GROUPS, make_case

SEED = 1
SMOOTH_SKETCHES = 0.25  # their weight beside sketched polygons, which are what prompts ask for
GAN_WEIGHT = 5  # they are few
MISLABELLED = 0.003  # the chance that a curve does not show its count, which bounds the pull of any one
# A group, the start of its conditions' names, the cases of each, and their weight. Exact figures must never fail.
PAINTED = (
    *(("clean", "", 25, 4), ("many", "10", 30, 4), ("degraded", "", 60, 2), ("harder", "", 80, 2)),
    *(("harder", "freehand", 400, 2), ("harder", "careful", 40, 2)),
    *(("impostor", "circle", 50, 4), ("impostor", "ellipse", 50, 4), ("impostor", "freehand", 100, 4)),
    *(("outlines", "any shape, 8", 120, 4), ("outlines", "any shape, 31", 30, 4), ("outlines", "regular", 20, 4)),
    *(("outlines", "squashed", 30, 4), ("outlines", "sketch in one", 400, 1.5), ("outlines", "sketch in s", 150, 1.5)),
    *(("outlines", "sketch in haste", 2400, 1.5), ("outlines", "melted", 1200, 0.7), ("outlines", "curves", 800, 1.5)),
    *(("outlines", "rounded", 150, 0.7), ("outlines", "dots", 150, 0.7)),
)


def curves_of(image: Any) -> Iterator[Curve]:
    """Yield the curves of a bare figure that the reader may fit: an edge, and the middle line of the strokes."""
    rgb = load_image(image)
    if (traced := read_bare(rgb, find_background(rgb), Tolerances()).traced) is None:
        return
    (marks, ink), outline = traced, traced[0].outlines[0]
    if len(marks.outlines) == 1 and not marks.holes and outline.is_plump:
        yield Curve(outline.points, outline.length, outline.size, ink.pixel_scale, ink.jitter)
        return
    if len(marks.outlines) == 1 and marks.holes and (hole := marks.holes[0]).area > outline.area / 3:
        yield Curve(hole.points, hole.length, hole.size, ink.pixel_scale, ink.jitter, marks.stroke)
    if marks.size < 500 and isinstance(loop := find_loop(marks, Tolerances()), Loop):
        jitter = math.hypot(ink.jitter, loop.jitter)
        yield Curve(loop.curve, loop.length, marks.size, ink.pixel_scale, jitter, 1.5 * marks.stroke)


def examples() -> Iterator[tuple[Curve, int, float]]:
    """Yield each curve with its true count, which is 0 for a smooth one, and its weight."""
    for group, start, cases, weight in PAINTED:
        for name in (name for name in GROUPS[group] if name.startswith(start) and "1024" not in name):
            for case in (make_case(group, name, SEED, index) for index in range(cases)):
                if "lines" not in case.target.get("figure", ""):
                    prior = 1 if case.target or group == "impostor" else SMOOTH_SKETCHES
                    yield from ((it, case.target.get("count", 0), weight * prior) for it in curves_of(case.image))
    for image, label in labelled("tuning"):
        if "polygon" in label["figure"]:
            yield from ((curve, int(label["count"]), GAN_WEIGHT) for curve in curves_of(image))


def main() -> None:
    """Print the fitted weights, and the share of the curves that they count rightly."""
    blocks, truths, weights = [], [], []
    for curve, count, weight in examples():
        splits = propose(curve, Tolerances(), is_thorough=True)
        if any(is_true := [count == 0, *(each == count for split in splits for each in split.counts)]):
            blocks.append(np.concatenate([np.zeros((1, len(POLYGON_COSTS))), *(split.flaws for split in splits)]))
            truths += is_true
            weights.append(weight)
    flaws, owner = np.concatenate(blocks), np.repeat(np.arange(len(blocks)), list(map(len, blocks)))
    scale, is_right = 1 / (flaws.std(axis=0) + 0.1), np.array(truths)

    def loss(scaled: Any) -> tuple[float, Any]:
        costs = scaled * scale
        odds = np.exp(-(flaws @ costs).clip(-200, 200))
        every, right = np.bincount(owner, odds), np.bincount(owner, odds * is_right) + 1e-300
        pull = weights * right / (right + MISLABELLED * every)
        slope = (pull[owner] * odds * (is_right / right[owner] - 1 / every[owner])) @ flaws + 0.04 * costs
        return -np.log(right / every + MISLABELLED) @ weights + 0.02 * costs @ costs, slope * scale

    costs = (minimize(loss, np.zeros(len(scale)), jac=True, options={"gtol": 0.2}).x * scale).round(1)
    firsts = np.cumsum([0, *map(len, blocks)])[:-1]
    share = is_right[firsts + [(block @ costs).argmin() for block in blocks]].mean()
    print(PolygonCosts(*costs.tolist()), f"{share:.1%} of {len(blocks)} curves are right", sep="\n")


if __name__ == "__main__":
    main()
