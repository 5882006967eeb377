"""Fit the weights of `POLYGON_COSTS`, by maximum likelihood of the true counts, and print them.

python -m benchmarks.polygon_costs --outside FOLDER

The curves come from the exam on a seed of its own, and from the tuning halves of people's sketches and of the GANs'
samples. Those real ones are few, so each is also stretched four times, and simplified as a tablet's polyline is.
"""

import argparse
import csv
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image
from scipy.optimize import minimize

from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.reading.bare import read_bare
from infinite_world_evaluator.reading.fits.sides import Curve, propose
from infinite_world_evaluator.reading.fits.sketches import Loop, find_loop
from infinite_world_evaluator.reading.separate.background import find_background
from infinite_world_evaluator.reading.tolerances import POLYGON_COSTS, PolygonCosts, Tolerances

from .agreement import FOLDER
from .exam.conditions import GROUPS, make_case
from .exam.outside import outside_cases

SEED = 1
MISLABELLED = 0.003  # the chance that a curve does not show its count, which bounds the pull of any one
# A group, the start of its conditions' names, the cases of each, and their weight. Exact figures must never fail.
PAINTED = (
    *(("clean", "", 25, 4), ("many", "10", 30, 4), ("degraded", "", 60, 2), ("harder", "", 80, 2)),
    *(("harder", "freehand", 400, 2), ("harder", "careful", 40, 2)),
    *(("impostor", "circle", 50, 4), ("impostor", "ellipse", 50, 4), ("impostor", "freehand", 100, 4)),
    *(("outlines", "any shape, 8", 120, 4), ("outlines", "any shape, 31", 30, 4), ("outlines", "regular", 20, 4)),
    *(("outlines", "squashed", 30, 4), ("outlines", "sketch in one", 400, 1.5), ("outlines", "sketch in s", 150, 1.5)),
    *(("outlines", "sketch in haste", 400, 0.7), ("outlines", "curves", 400, 0.7)),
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


def _through(curve: Curve, points: Any) -> Curve:
    length = cv2.arcLength(points[:, :2].astype(np.float32), True)
    return curve._replace(points=points, length=length, size=float(np.ptp(points[:, :2], axis=0).max()))


def variants_of(curve: Curve, rng: np.random.Generator) -> Iterator[Curve]:
    """Yield stretched copies of a curve, and a large polyline with a gap."""
    for _ in range(4):
        points, turn = curve.points.copy(), cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), rng.uniform(0.8, 1.25))
        points[:, :2] = points[:, :2] @ turn[:, :2] * (1, rng.uniform(0.65, 1))
        yield _through(curve, points)
    if np.ptp(curve.points[:, :2], axis=0).min() > 0.4 * curve.size:
        corners = cv2.approxPolyDP((curve.points[:, :2] * 255 / curve.size).astype(np.float32), 3, True)[:, 0] @ (1, 1j)
        along = np.append(0, np.abs(np.roll(corners, -1) - corners).cumsum())
        path = np.interp(np.arange(along[-1]), along, np.append(corners, corners[0])).round()
        points = np.column_stack([path.real, path.imag, np.arange(len(path)) > rng.integers(3, 25)])
        yield _through(curve._replace(pixel=1.0, jitter=0.28, pen=5.0), points)


def real_images(outside: Path) -> Iterator[tuple[Any, int]]:
    """Yield the tuning images that show a polygon or a smooth curve, with its count or 0."""
    with open(outside / "labels.csv", encoding="utf-8", newline="") as file:
        circles = {outside / row["file"] for row in csv.DictReader(file) if row["figure"] == "circle"}
    for case in (case for name in ("hds", "quickdraw", "lucide") for case in outside_cases(outside, name, "tuning")):
        if case.target.get("figure") == "polygon" or case.image in circles:
            yield case.image, case.target.get("count", 0)
    sheet = np.array(Image.open(FOLDER / "tuning.png")).reshape(-1, 64, 20, 64, 3).swapaxes(1, 2).reshape(-1, 64, 64, 3)
    with open(FOLDER / "tuning.csv", encoding="utf-8", newline="") as file:
        for image, label in zip(sheet, csv.DictReader(file), strict=True):
            if label["shows"] == "none" or "polygon" in label["figure"]:
                yield image, int(label["count"] or 0)


def examples(outside: Path) -> Iterator[tuple[Curve, int, float]]:
    """Yield each curve with its true count and its weight."""
    for group, start, cases, weight in PAINTED:
        for name in (name for name in GROUPS[group] if name.startswith(start) and "1024" not in name):
            for case in (make_case(group, name, SEED, index) for index in range(cases)):
                if "lines" not in case.target.get("figure", ""):
                    yield from ((curve, case.target.get("count", 0), weight) for curve in curves_of(case.image))
    rng = np.random.default_rng(SEED)
    for image, count in real_images(outside):
        for curve in curves_of(image):
            yield curve, count, 3
            yield from ((variant, count, 1.5) for variant in variants_of(curve, rng) if count < 6)


def main() -> None:
    """Print the fitted weights, and the share of the curves that they count rightly."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--outside", type=Path, required=True, help="the exam's folder of other people's images")
    blocks, truths, weights = [], [], []
    for curve, count, weight in examples(parser.parse_args().outside):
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

    costs = (minimize(loss, POLYGON_COSTS / scale, jac=True, options={"gtol": 0.2}).x * scale).round(1)
    firsts = np.cumsum([0, *map(len, blocks)])[:-1]
    share = is_right[firsts + [(block @ costs).argmin() for block in blocks]].mean()
    print(PolygonCosts(*costs.tolist()), f"{share:.1%} of {len(blocks)} curves are right", sep="\n")


if __name__ == "__main__":
    main()
