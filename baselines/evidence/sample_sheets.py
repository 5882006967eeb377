"""This module stores a run's samples as one lossless picture, so that a later metric can score them again.

The images lie in reading order on a square grid: those of the seen classes and then those of the held-out ones, each
in the order of its prompts. The layout is part of the run record's format.
"""

import math
from pathlib import Path

import numpy as np
from PIL import Image

import infinite_world

from ..common.measuring import SPLITS, Samples, scored_prompts

LARGEST = 16_383  # pixels a side, which is WebP's limit


def save_sheet(samples: Samples, path: Path) -> None:
    """Write the samples of both splits as one WebP file."""
    images = np.concatenate([samples[split] for split in SPLITS])
    across, size = _across(len(images)), images.shape[1]
    if across * size > LARGEST:
        raise SystemExit(
            f"{path}: a sheet holds {(LARGEST // size) ** 2} images of {size} px; lower the run's --scored"
        )
    cells = np.pad(images, ((0, across**2 - len(images)), (0, 0), (0, 0), (0, 0)))
    sheet = cells.reshape(across, across, size, size, 3).swapaxes(1, 2).reshape(across * size, across * size, 3)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(sheet).save(path, lossless=True)


def load_sheet(path: Path, world: str, per_class: int, side: int | None = None) -> Samples:
    """Read back the samples of a run that drew `per_class` images for each class of a world, at its size or `side`."""
    counts = [len(scored_prompts(world, split, per_class)) for split in SPLITS]
    sheet, across = np.asarray(Image.open(path).convert("RGB")), _across(sum(counts))
    size = side or infinite_world.sample(world)["image"].width
    if sheet.shape[:2] != (across * size, across * size):
        raise SystemExit(f"{path} is not a sheet of {sum(counts)} samples, which its record says that it holds")
    images = sheet.reshape(across, size, across, size, 3).swapaxes(1, 2).reshape(-1, size, size, 3)
    return dict(zip(SPLITS, np.split(images, np.cumsum(counts)), strict=False))


def _across(images: int) -> int:
    return math.ceil(math.sqrt(images))
