"""This package is the web app. The metric's Space imports `launch` from here."""

from .server import launch

__all__ = ["launch"]
