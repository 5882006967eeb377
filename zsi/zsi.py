"""This script offers Zero-Shot Intelligence (ZSI) as an `evaluate` metric.

Images are read as they are added, and only their readings are stored. So memory stays flat, and
no image passes through the `Image` feature, which refuses some arrays and recompresses JPEGs.
This file uses only the public API, so a copy of it works with every later release.
"""

import dataclasses
import importlib
import importlib.util
import json
import warnings
from collections.abc import Sized
from typing import Any

import datasets
import evaluate

# `evaluate` scans import statements, and would advise installing a name that this project does not own.
# A dataset folder of the same name has no origin.
if getattr(importlib.util.find_spec("infinite_world"), "origin", None) is None:
    raise ImportError(
        "ZSI needs the Infinite World package, which is not on PyPI. Run `pip install .` in a clone of the "
        "project, or `pip install git+URL` with the URL of the project or of this metric's Space."
    )
infinite_world: Any = importlib.import_module("infinite_world")

_OPTIONS = ("method", "tolerances", "value_range", "workers")
_CITATION = """@article{chidambaram2018geometric,
  title={Geometric Generalization Based Zero-Shot Learning Dataset Infinite World: Simple Yet Powerful},
  author={Chidambaram, Rajesh and Kampffmeyer, Michael and Neiswanger, Willie and Liang, Xiaodan and
          Lachmann, Thomas and Xing, Eric},
  journal={arXiv:1807.03711},
  year={2018}
}"""
_INPUTS = """
Args:
    predictions: Pillow images, paths, bytes, SVG or whole replies, or arrays or tensors in HWC or CHW.
    references: Captions, dataset rows, or mappings with `figure`, `count` and `color`.
    method, tolerances, value_range, workers: As for `infinite_world.score`. Given to `evaluate.load`,
        they hold for every call.
Returns:
    `zsi` (0-100), `zsi_parallel_lines`, `zsi_regular_polygon`, `zsi_irregular_polygon`, `zsi_ci` (95%),
    `exact`, `exceptions` and `doubtful` (shares), `n` and `version`. `unreadable` counts the replies
    that give no picture, and `unsupported` the SVG that we cannot draw faithfully, if there are any.
"""


class Zsi(evaluate.Metric):  # type: ignore[misc]
    """ZSI measures how well images show the lines or polygons that their captions ask for."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        self._options = {name: settings.pop(name) for name in _OPTIONS if name in settings}
        super().__init__(*arguments, **settings)

    def _info(self) -> evaluate.MetricInfo:
        stored = datasets.Features({"predictions": datasets.Value("string"), "references": datasets.Value("string")})
        return evaluate.MetricInfo(self.__doc__, _CITATION, stored, inputs_description=_INPUTS, license="MIT")

    def add(self, *, prediction: Any = None, reference: Any = None, **options: Any) -> None:
        """Read one image and keep its reading."""
        image = options.pop("predictions", prediction)  # `evaluate` takes either spelling here
        self.add_batch(predictions=[image], references=[options.pop("references", reference)], **options)

    def add_batch(self, *, predictions: Any = None, references: Any = None, **options: Any) -> None:
        """Read a batch of images and keep their readings. A reply that gives no picture scores 0."""
        if all(
            isinstance(each, Sized) and not isinstance(each, str) and len(each) == 0
            for each in (predictions, references)
        ):
            super().add_batch(predictions=[], references=[])
            return
        options = self._options | options
        result = infinite_world.score(predictions, references, strict=False, **options)
        if causes := [
            each.reason for each in result.grades if _is_unreadable(each.reading) and not each.is_unsupported
        ]:
            warnings.warn(
                f"{len(causes)} of {result.n} replies give no picture, and score 0: {causes[0]}", stacklevel=2
            )
        protocol = [options.get("method", "robust"), result.version]
        readings = [dataclasses.replace(each.reading, vertices=(), measurements={}) for each in result.grades]
        super().add_batch(
            predictions=[
                json.dumps([protocol, vars(reading), each.is_unsupported])
                for reading, each in zip(readings, result.grades, strict=True)
            ],
            references=[json.dumps(vars(each.target)) for each in result.grades],
        )

    def compute(self, *, predictions: Any = None, references: Any = None, **options: Any) -> dict[str, Any] | None:
        """Score the images given here, and all that were added since the last call."""
        if predictions is not None or references is not None:
            self.add_batch(predictions=predictions, references=references, **options)
        elif options:
            raise ValueError(f"images are read as they are added: give {', '.join(options)} to add_batch or to load")
        elif self.writer is None:
            raise ValueError("nothing to score: give predictions and references, or call add or add_batch first")
        summary: dict[str, Any] | None = super().compute()
        return summary

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, Any]:
        if not predictions:
            return {"zsi": None, "exact": None, "n": 0}
        protocols, stored, unsupported = zip(*map(json.loads, predictions), strict=True)
        (method, version), *others = sorted(set(map(tuple, protocols)))
        if others:
            raise ValueError(f"the batches were read in different ways: versions {version} and {others[0][1]}")
        readings = [infinite_world.Reading(**reading) for reading in stored]
        result = infinite_world.score(readings, map(json.loads, references), method)
        counts = {"unreadable": sum(map(_is_unreadable, readings)) - sum(unsupported), "unsupported": sum(unsupported)}
        return {**result.summary(), "version": version, **{name: count for name, count in counts.items() if count}}


def _is_unreadable(reading: Any) -> bool:
    return reading.figure is None and reading.exception is None
