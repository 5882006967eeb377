"""These errors tell apart the reasons why a reply gives no picture."""

from ..support.errors import ImageError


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
