"""Every figure that the evaluator knows is defined here, once.

Targets, class labels, grades, summaries, reports and overlays all follow from these two tables. Figures of one family
give each other partial credit, and figures of different families give none.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..support.jit import Floats


@dataclass(frozen=True)
class Family:
    """A family holds figures that are counted in the same way.

    Attributes:
        noun: What a grade's reason calls any figure of the family.
        unit: What is counted, in the singular.
        least_count: The lowest count that can be asked for.
    """

    noun: str
    unit: str
    least_count: int


@dataclass(frozen=True)
class Figure:
    """A figure is something that a reading can name.

    Attributes:
        family: Its key in `FAMILIES`.
        trait: What sets it apart within its family, as a grade's reason says it.
        wording: A reading of it in words, with the slots `count` and `color`.
        paths: Turns a reading's vertices into the polylines that trace the figure.
    """

    family: str
    trait: str
    wording: str
    paths: Callable[[Floats], list[Floats]]


def _pairs(vertices: Floats) -> list[Floats]:
    return list(vertices.reshape(-1, 2, 2))


def _ring(vertices: Floats) -> list[Floats]:
    return [np.vstack([vertices, vertices[:1]])]


FAMILIES = {
    "lines": Family("lines", "line", 1),
    "polygon": Family("a polygon", "side", 3),
}
# A stored `figure` label is a place in this table, so figures are only ever added at the end.
CATALOG = {
    "parallel_lines": Figure("lines", "parallel", "{count} {color} parallel lines", _pairs),
    "regular_polygon": Figure("polygon", "regular", "{color} regular polygon with {count} sides", _ring),
    "irregular_polygon": Figure("polygon", "irregular", "{color} irregular polygon with {count} sides", _ring),
}
# No dataset has lines that are not parallel. A reading calls them `lines`, and a target `nonparallel_lines`.
_NONPARALLEL = Figure("lines", "not parallel", "{count} {color} lines, not parallel", _pairs)
READABLE = CATALOG | {"lines": _NONPARALLEL}
ASKABLE = CATALOG | {"nonparallel_lines": _NONPARALLEL}
