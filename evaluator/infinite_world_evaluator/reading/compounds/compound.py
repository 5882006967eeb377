"""The fit of a compound figure returns this record."""

from typing import NamedTuple

from ...support.arrays import Floats


class Compound(NamedTuple):
    """A compound is a figure that explains the ink, in the ink's own coordinates and before colour.

    Attributes:
        figure: Its name in the catalog.
        count: Its shapes, or the sides of its base.
        vertices: Its points, in the order that the catalog's `paths` expects.
        stroke: The pen's width in pixels.
        ignored: The kinds of decoration that were set aside.
        doubt: Why a person should look at it, or None.
        is_all: Whether it accounts for all the ink, so that nothing else need be looked for.
        misfit: From 0 to 1, how far its edges are from the picture's.
    """

    figure: str
    count: int  # type: ignore[assignment]
    vertices: Floats
    stroke: float
    ignored: tuple[str, ...] = ()
    doubt: str | None = None
    is_all: bool = True
    misfit: float = 0.0
