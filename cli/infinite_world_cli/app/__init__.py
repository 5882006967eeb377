"""The web app. The Space imports `launch` from here."""

from .server import launch

__all__ = ["launch"]
