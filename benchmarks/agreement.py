"""The evaluator against model-labelled samples of the GAN and diffusion baselines.

python -m benchmarks.agreement

Each set in `samples/` is a sheet of images, 20 across, and their labels, which were given
before any verdict was seen. An image shows a `clear` figure, `none`, or one that is `doubtful`.
"""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

import infinite_world

from .exam.cases import Case
from .exam.marking import is_silently_miscounted

FOLDER = Path(__file__).with_name("samples")
ACROSS = 20
SETS = ("tuning", "held-back")  # of the GANs
DIFFUSION_SET = "diffusion-held-back"


class Sample(NamedTuple):
    """One labelled sample, with the verdict on it."""

    shows: str
    reading: infinite_world.Reading
    agrees: bool
    is_silently_miscounted: bool  # it has a count that the label does not, and no doubt
    has_full_marks: bool  # for the prompt that it was drawn from


def labelled(name: str) -> list[tuple[np.ndarray, dict[str, str]]]:
    """Return each image of a set with its label."""
    sheet = np.array(Image.open(FOLDER / f"{name}.png").convert("RGB"))
    side = sheet.shape[1] // ACROSS
    images = sheet.reshape(-1, side, ACROSS, side, 3).swapaxes(1, 2).reshape(-1, side, side, 3)
    with open(FOLDER / f"{name}.csv", encoding="utf-8", newline="") as file:
        return list(zip(images, csv.DictReader(file), strict=True))


def samples(name: str) -> Iterator[Sample]:
    """Read and mark every sample of a set."""
    world = FOLDER.parents[1] / "baselines/white.toml" if name == DIFFUSION_SET else "3-9"
    asked = {it["id"]: it for split in ("validation", "zero_shot") for it in infinite_world.prompts(world, split)}
    for image, label in labelled(name):
        reading = infinite_world.read(image)
        agrees = infinite_world.score([reading], [label]).zsi == 100 if label["figure"] else reading.figure is None
        is_silent = is_silently_miscounted(Case(image, {"count": int(label["count"] or 0)}), reading)
        has_full_marks = infinite_world.score([reading], [asked[label["id"]]]).zsi == 100
        yield Sample(label["shows"], reading, agrees, is_silent, has_full_marks)


if __name__ == "__main__":
    print("| Set | Label | Images | Read as a figure | Agree | Silently miscounted | Score 100 |")
    print("|---" * 7 + "|")
    for each in (*SETS, DIFFUSION_SET):
        every = list(samples(each))
        for shows in ("clear", "doubtful", "none"):
            its = [it for it in every if it.shows == shows]
            figures, full = sum(it.reading.figure is not None for it in its), sum(it.has_full_marks for it in its)
            marks = sum(it.agrees for it in its), sum(it.is_silently_miscounted for it in its)
            agree = " | " if shows == "doubtful" else "{} | {}".format(*marks)
            print(f"| {each} | {shows} | {len(its)} | {figures} | {agree} | {full} |")
