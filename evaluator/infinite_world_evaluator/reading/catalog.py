"""Every figure that the evaluator knows is defined here, once.

Targets, class labels, grades, summaries, reports and overlays all follow from these two tables. Figures of one family
give each other partial credit, and figures of different families give none.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ..support.arrays import Bytes, Floats
from .compounds.compound import Compound
from .compounds.groups import circles_of, fit_group, outlines_of
from .compounds.solids import fit_solid, wireframe_of
from .tolerances import Tolerances
from .trace.ink import Ink
from .trace.marks import Marks


@dataclass(frozen=True)
class Family:
    """A family holds figures that are counted in the same way.

    Attributes:
        noun: What a grade's reason calls any figure of the family.
        unit: What is counted, in the singular.
        least_count: The lowest count that can be asked for.
        fit: Finds a figure of the family that explains all the marks. Lines and polygons have none here, since they
            compete with each other and with their decoration in `choose`.
    """

    noun: str
    unit: str
    least_count: int
    fit: Callable[[Bytes, Marks, Ink, Tolerances], Compound | None] | None = None


@dataclass(frozen=True)
class Figure:
    """A figure is something that a reading can name.

    Attributes:
        family: Its key in `FAMILIES`.
        trait: What sets it apart within its family, as a grade's reason says it.
        wording: A reading of it in words, with the slots `count` and `color`.
        paths: Turns a reading's vertices into the polylines that trace the figure.
        nouns: The words that name a group or a solid in captions and answers, each with the count that it implies.
    """

    family: str
    trait: str
    wording: str
    paths: Callable[[Floats], list[Floats]]
    nouns: Mapping[str, int | None] = field(default_factory=dict)


def _pairs(vertices: Floats) -> list[Floats]:
    return list(vertices.reshape(-1, 2, 2))


def _ring(vertices: Floats) -> list[Floats]:
    return [np.vstack([vertices, vertices[:1]])]


FAMILIES = {
    "lines": Family("lines", "line", 1),
    "polygon": Family("a polygon", "side", 3),
    "group": Family("a group of shapes", "shape", 2, fit_group),
    "solid": Family("a solid", "side", 3, fit_solid),
}
# A stored `figure` label is a place in this table, so figures are only ever added at the end.
CATALOG = {
    "parallel_lines": Figure("lines", "parallel", "{count} {color} parallel lines", _pairs),
    "regular_polygon": Figure("polygon", "regular", "{color} regular polygon with {count} sides", _ring),
    "irregular_polygon": Figure("polygon", "irregular", "{color} irregular polygon with {count} sides", _ring),
    "triangles": Figure(
        "group", "triangles", "{count} {color} triangles", partial(outlines_of, 3), {"triangles": None}
    ),
    "squares": Figure("group", "squares", "{count} {color} squares", partial(outlines_of, 4), {"squares": None}),
    "circles": Figure(
        "group", "circles", "{count} {color} circles", circles_of, {"circles": None, "discs": None, "disks": None}
    ),
    "prism": Figure(
        "solid",
        "prism",
        "{color} prism with a base of {count} sides",
        partial(wireframe_of, "prism"),
        {"prism": None, "cube": 4, "cuboid": 4, "parallelepiped": 4},
    ),
    "pyramid": Figure(
        "solid",
        "pyramid",
        "{color} pyramid with a base of {count} sides",
        partial(wireframe_of, "pyramid"),
        {"pyramid": None, "tetrahedron": 3},
    ),
}
# No dataset has lines that are not parallel. A reading calls them `lines`, and a target `nonparallel_lines`.
_NONPARALLEL = Figure("lines", "not parallel", "{count} {color} lines, not parallel", _pairs)
READABLE = CATALOG | {"lines": _NONPARALLEL}
ASKABLE = CATALOG | {"nonparallel_lines": _NONPARALLEL}
