"""This package is the web app. The metric's Space imports `launch` from here.

The screens are plain HTML, CSS and JavaScript in `static/`. Each calls the routes of one module, which call the
public API. Gradio serves them, so that the app runs in a Gradio Space.
"""

from .server import launch, launch_review

__all__ = ["launch", "launch_review"]
