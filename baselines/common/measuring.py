"""This module scores the images that a model drew for the seen classes and for the held-out ones."""

import itertools
import json
import tempfile
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

import infinite_world

SPLITS = {"validation": "seen", "zero_shot": "held_out"}
FIGURES = {"parallel_lines": "lines", "regular_polygon": "regular", "irregular_polygon": "irregular"}
Samples = dict[str, np.ndarray]  # for each split, NHWC bytes in the order of its scored prompts


def scored_prompts(world: str, split: str, per_class: int) -> list[dict[str, Any]]:
    """List the prompts of a split that every model is asked to draw, in the order of its samples."""
    return list(infinite_world.prompts(world, split, per_class=per_class))


def metric_version() -> str:
    """Return the version of the metric that scores images now."""
    return infinite_world.score([np.zeros((64, 64, 3), np.uint8)], ["a triangle"]).version


def measure(samples: Mapping[str, np.ndarray], world: str, per_class: int) -> dict[str, Any]:
    """Score the samples of each split, and return the figures for the seen classes and for the held-out ones.

    They are the metric's summary, the shares with the right colour and count, and how well paraphrases agree.
    """
    sides = {}
    for split, side in SPLITS.items():
        prompts = scored_prompts(world, split, per_class)
        result = infinite_world.score(samples[split], prompts)
        classes = defaultdict(list)
        for prompt, each in zip(prompts, result.grades, strict=True):
            classes[each.target].append((prompt["caption"], each))
        pairs = [
            (a, b)
            for members in classes.values()
            for (caption, a), (other, b) in itertools.combinations(members, 2)
            if caption != other
        ]
        shares: dict[str, list[float]] = {
            "right_color": [each.reading.color == each.target.color for each in result.grades],
            "right_count": [each.reading.count == each.target.count and each.score > 0 for each in result.grades],
            # Two exceptions agree on nothing that a caption says, so they do not count as agreeing.
            "paraphrases_agree": [a.reading.count is not None and str(a.reading) == str(b.reading) for a, b in pairs],
            "paraphrase_gap": [abs(a.score - b.score) for a, b in pairs],
        }
        figures = result.summary() | {key: float(np.mean(values)) if values else None for key, values in shares.items()}
        figures["zsi_ci"] = [round(end, 2) for end in result.zsi_ci]
        sides[side] = {key: round(value, 4) if isinstance(value, float) else value for key, value in figures.items()}
    return sides


def explain(samples: Samples, world: str, per_class: int) -> dict[str, Any]:
    """Return what `measure` does, with the scores by figure, the counts that were drawn, and the reference scores."""
    sides = measure(samples, world, per_class)
    for split, side in SPLITS.items():
        prompts = scored_prompts(world, split, per_class)
        images = {prompt["id"]: image for prompt, image in zip(prompts, samples[split], strict=True)}
        with tempfile.TemporaryDirectory() as folder:
            summary = infinite_world.report(images, prompts, folder, world=world, workers=1, progress=False).summary
        details = {key: summary[key] for key in ("confusion", "references")}
        details |= {"by_figure": summary["by"]["figure"], "exact_ci": summary["by"]["split"][0]["exact_ci"]}
        sides[side] |= json.loads(json.dumps(details), parse_float=lambda text: round(float(text), 4))
    return sides
