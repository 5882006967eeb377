"""What a geometric stage concludes, in the ink's own coordinates and before colour."""

from typing import NamedTuple

from ...support.jit import Floats


class Verdict(NamedTuple):
    name: str  # a figure, or an exception
    count: int | None  # type: ignore[assignment]
    vertices: Floats | None
    measurements: dict[str, float]


def exception(name: str, **measurements: float) -> Verdict:
    return Verdict(name, None, None, measurements)
