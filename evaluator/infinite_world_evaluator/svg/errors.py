"""These errors tell apart the reasons why a reply gives no picture. A broken SVG raises a plain `ImageError`."""

from ..support.errors import ImageError


class NoSvgError(ImageError):
    """The reply's final answer holds no SVG."""


class CutOffError(ImageError):
    """The reply ends inside its reasoning, or inside its only SVG."""


class UnsupportedSvgError(ImageError):
    """A browser would show something that we cannot draw faithfully. This is our limit, and not the model's fault."""
