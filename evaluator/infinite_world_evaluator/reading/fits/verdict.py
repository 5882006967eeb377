"""What a geometric stage concludes, in the ink's own coordinates and before colour."""

from typing import NamedTuple

from ...support.arrays import Floats
from .. import tolerances as limits


class Verdict(NamedTuple):
    """A figure with its corners or its lines' ends, or an exception."""

    name: str  # a figure, or an exception
    count: int | None  # type: ignore[assignment]
    vertices: Floats | None
    measurements: dict[str, float]
    path: Floats | None = None  # the closed curve that was fitted

    @property
    def is_ruled(self) -> bool:
        """Whether its sides are straight to within the pixels' own noise."""
        return bool(self.measurements.get("ruled"))


def exception(name: str, **measurements: float) -> Verdict:
    """Return the verdict that there is no figure, for the named reason."""
    return Verdict(name, None, None, measurements)


def doubt_of_fit(verdict: Verdict) -> str | None:
    """Return a doubt if another number of sides fits nearly as well."""
    is_close = verdict.measurements.get("margin", limits.SURE_LEAD) < limits.SURE_LEAD
    return "another number of sides fits nearly as well" if is_close else None
