"""This module describes the dataset's columns to the `datasets` library."""

import datasets

from infinite_world_evaluator.language.vocabulary import ALL_COLORS, ALL_FIGURES, COLORS, FIGURES

from .questions import Question
from .world import World


def features_of(world: World) -> datasets.Features:
    """Return the names and types of a world's columns.

    A class label has the same number in every world, so a world may list labels that it does not use.
    """
    colors = ALL_COLORS[: max(len(COLORS), ALL_COLORS.index(world.colors[-1]) + 1)]
    figures = ALL_FIGURES[: max(len(FIGURES), ALL_FIGURES.index(world.figures[-1]) + 1)]
    return datasets.Features(
        {
            "id": datasets.Value("string"),
            "image": datasets.Image(),
            "caption": datasets.Value("string"),
            "captions": datasets.List(datasets.Value("string")),
            "figure": datasets.ClassLabel(names=list(figures)),
            "count": datasets.Value("int32"),
            "color": datasets.ClassLabel(names=list(colors)),
            "vertices": datasets.List(datasets.List(datasets.Value("float32"))),
            **({"style": datasets.Value("string")} if world.styles else {}),
            **({"labels": datasets.List(datasets.Value("string"))} if world.labels else {}),
            **{name: datasets.Value("string") for name in Question._fields if world.questions},
        }
    )
