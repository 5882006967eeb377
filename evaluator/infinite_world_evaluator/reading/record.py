"""What the evaluator saw in one image."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..support.arrays import Floats
from .catalog import READABLE

Point = tuple[float, float]

EXCEPTIONS = {
    "blank": "nothing is drawn",
    "open": "the outline does not close",
    "star": "points all round",
    "curved": "no clear corners",
    "multiple": "more than one figure",
    "tangled": "strokes cross or branch",
    "unresolved": "too small or faint to tell",
}


@dataclass(frozen=True)
class Reading:
    """A figure with its count and colour, or the exception that stands in its place.

    Attributes:
        figure: `parallel_lines`, `lines` (not parallel), `regular_polygon` or `irregular_polygon`; a group of
            `triangles`, `squares` or `circles`; or the wireframe of a `prism` or a `pyramid`.
        count: Sides or lines, the shapes of a group, or the sides of a solid's base.
        color: The figure's colour, not the background's; `mixed` if its sides or lines differ in hue.
        exception: Why there is no figure; a key of `EXCEPTIONS`.
        vertices: A polygon's corners in order, or both ends of each line. A group has the corners of each shape,
            or each circle's centre and a point on it. A solid has its base, and then its apex or other base. They
            are (x, y) in pixels from the top left corner of the image, whose first pixel centres on (0.5, 0.5).
        measurements: The numbers behind the verdict.
        background: The background's colour.
        ignored: The kinds of decoration that were set aside, such as `label` or `shadow`.
        doubt: Why a person should look at the image, or None. It does not change the score.
        version: The metric's version, method and tolerances that made this reading; None if `read` did not.
    """

    figure: str | None = None
    count: int | None = None
    color: str | None = None
    exception: str | None = None
    vertices: tuple[Point, ...] = ()
    measurements: Mapping[str, float] = field(default_factory=dict)
    background: str | None = None
    ignored: tuple[str, ...] = ()
    doubt: str | None = None
    version: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "ignored", tuple(self.ignored))  # JSON turns it into a list

    def __str__(self) -> str:
        if self.figure is None:
            return f"{self.exception}: {EXCEPTIONS[self.exception]}" if self.exception else "no image"
        if self.count == 1:
            return f"1 {self.color} line"
        return READABLE[self.figure].wording.format(count=self.count, color=self.color)

    def paths(self) -> list[Floats]:
        """Return the polylines that trace the figure, each as an array of (x, y)."""
        return READABLE[self.figure].paths(np.array(self.vertices)) if self.figure and self.vertices else []
