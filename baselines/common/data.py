"""This module serves a world's rows to the baselines. Images stay as PNG bytes until a batch needs them."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import datasets
import numpy as np
import torch
from torch import Tensor

import infinite_world

CLASS = ("figure", "count", "color")


class Batch(NamedTuple):
    """A `Batch` names some train rows by their indices, with one caption and the class of each."""

    rows: Tensor
    captions: Tensor  # for each row, one of its seven, as an index into `Data.captions`
    classes: Tensor  # (batch, 3): figure, count, colour


class Data:
    """`Data` holds a world's train rows and the captions of all its splits. It builds the world in `folder`.

    `with_held_out` adds train rows of the held-out classes, as many for each as a seen class has.
    """

    def __init__(self, folder: Path, world: str, per_class: int | None, with_held_out: bool = False) -> None:
        built = infinite_world.build(world, folder, per_class=per_class)
        self.splits = datasets.load_dataset(str(built.path), built.name).cast_column(
            "image", datasets.Image(decode=False)
        )
        train = self.splits["train"][:]
        if with_held_out:
            _add_held_out(train, world)
        self.train_captions = sorted({caption for row in train["captions"] for caption in row})
        tables = [[rows[key][:] for key in ("captions", *CLASS)] for rows in (train, *self.splits.values())]
        classes = {text: label for table in tables for texts, *label in zip(*table, strict=True) for text in texts}
        self.captions = self.train_captions + sorted(classes.keys() - self.train_captions)
        self.caption_classes = torch.tensor([classes[caption] for caption in self.captions])
        self._places = {caption: place for place, caption in enumerate(self.captions)}
        self._pngs = [np.frombuffer(image["bytes"], np.uint8) for image in train["image"]]
        self._choices = torch.stack([self.places(row) for row in train["captions"]])
        self.classes = torch.tensor([train[key] for key in CLASS]).T
        self.figure_names: list[str] = self.splits["train"].features["figure"].names
        self.vertices: list[list[list[float]]] = train["vertices"]
        self.size = self.images(torch.tensor([0])).shape[-1]

    def places(self, captions: list[str]) -> Tensor:
        """Return the index of each caption in `self.captions`, which is how models are given captions."""
        return torch.tensor([self._places[caption] for caption in captions])

    def batches(self, size: int, rows: Tensor | None = None) -> Iterator[Batch]:
        """Yield one epoch of full batches of the given rows, or of all, shuffled by torch's global generator."""
        rows = torch.arange(len(self._pngs)) if rows is None else rows
        for chosen in torch.split(rows[torch.randperm(len(rows))], size):
            if len(chosen) == min(size, len(rows)):
                yield self.batch(chosen)

    def batch(self, rows: Tensor) -> Batch:
        """Make a batch of the given rows, with one of each row's captions chosen at random."""
        return Batch(rows, self._choices[rows, torch.randint(self._choices.shape[1], rows.shape)], self.classes[rows])

    def images(self, rows: Tensor) -> Tensor:
        """Decode the given rows' images, as NCHW from 0 to 1."""
        bgr = np.stack([np.asarray(cv2.imdecode(self._pngs[row], cv2.IMREAD_COLOR)) for row in rows.tolist()])
        return torch.from_numpy(bgr[..., ::-1].copy()).permute(0, 3, 1, 2) / 255

    def mismatched(self, batch: Batch) -> Tensor:
        """Return for each row a caption of another class: the most similar class among 256 random rows.

        Five in six random captions have another colour, which would be all that a discriminator had to check.
        """
        others = self.batch(torch.randint(len(self._pngs), (256,)))
        differences = (batch.classes[:, None] != others.classes[None]).sum(2).float()
        distance = differences.masked_fill(differences == 0, torch.inf) + torch.rand_like(differences)
        return others.captions[distance.argmin(1)]


def _add_held_out(train: dict[str, list[Any]], world: str) -> None:
    """Extend the train split's columns with rows of the held-out classes that the `zero_shot` split does not hold."""
    seen, held_out = (len(list(infinite_world.prompts(world, it, per_class=1))) for it in ("train", "zero_shot"))
    first = len(list(infinite_world.prompts(world, "zero_shot")))
    for index in range(first, first + len(train["id"]) // seen * held_out):
        row, png = infinite_world.sample(world, "zero_shot", index), io.BytesIO()
        row["image"].save(png, "PNG", compress_level=1)
        for key, value in (row | {"image": {"bytes": png.getvalue()}}).items():
            train[key].append(value)
