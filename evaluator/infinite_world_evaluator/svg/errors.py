"""These errors tell apart the reasons why a reply gives no picture."""

import warnings

from ..support.errors import ImageError

MOST_MEMORY = 2**30  # bytes of address space for drawing an SVG
OUT_OF_MEMORY = f"needs more than the limit of {MOST_MEMORY >> 20:,} MB of memory"


class SvgError(ImageError):
    """A reply gives no picture. This class itself is raised if its SVG is broken, or is past a limit."""


class NoSvgError(SvgError):
    """The reply's final answer holds no SVG."""


class CutOffError(SvgError):
    """The reply ends inside its reasoning, or inside its only SVG."""


class UnsupportedSvgError(SvgError):
    """A browser would show something that we cannot draw faithfully. This is our limit, and not the model's fault."""

    @classmethod
    def of(cls, feature: str) -> "UnsupportedSvgError":
        """Make the error that names a feature of a drawing."""
        return cls(f"the SVG cannot be drawn faithfully: it uses {feature}")


def warn_of_unsupported(cause: object) -> None:
    """Say that a drawing gets 0 by our limit, where there is no report to name it in."""
    warnings.warn(f"a drawing scores 0 by a limit of Infinite World, and not by its own fault: {cause}", stacklevel=3)
