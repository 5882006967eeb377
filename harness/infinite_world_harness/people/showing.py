"""An image is shown to a person together with what the evaluator found in it."""

from typing import Any

from PIL import Image

from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.reading.overlay import SIDE, mark_reading
from infinite_world_evaluator.reading.record import Reading


def overlay(image: Any, reading: Reading, side: int = SIDE) -> Image.Image:
    """Draw a reading over its image: the fitted figure in green, and the edges that were set aside in magenta.

    `image` is whatever `read` takes. The picture is `side` pixels along its longer side, and has no words on it.
    """
    return mark_reading(load_image(image), reading, side)
