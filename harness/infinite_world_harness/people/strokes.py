"""A drawing is a list of strokes. It becomes an image here, so that no score depends on a browser or a screen."""

import io
from collections.abc import Sequence
from typing import Literal

import cv2
import numpy as np
from PIL import Image

from infinite_world_evaluator.support.errors import InfiniteWorldError

SIZE, PEN_WIDTH = 1024, 5  # pixels
MOST_POINTS = 20_000  # in one drawing; a freehand stroke has about a hundred a second
_SUPERSAMPLING = 3

# A stroke is a tool and its points, whose x and y run from 0 to 1 across the canvas and down it. The tool `freehand`
# follows the pointer. The tool `corners` joins the points that were clicked, and closes them.
Strokes = Sequence[tuple[Literal["freehand", "corners"], Sequence[tuple[float, float]]]]


def render_strokes(strokes: Strokes) -> bytes:
    """Draw strokes in black on white, and return the PNG. A drawing without a line is refused."""
    if sum(len(points) for _, points in strokes) > MOST_POINTS:
        raise InfiniteWorldError(f"the drawing has more than the limit of {MOST_POINTS:,} points")
    if not any(len(set(map(tuple, points))) > 1 for _, points in strokes):
        raise InfiniteWorldError("draw on the canvas first")
    side = SIZE * _SUPERSAMPLING
    canvas = np.full((side, side), 255, np.uint8)
    for tool, points in strokes:
        path = np.array(points, float).reshape(-1, 2)
        if not np.all((path >= 0) & (path <= 1)):
            raise InfiniteWorldError("a stroke's points must lie on the canvas, from 0 to 1")
        cv2.polylines(canvas, [(path * side).astype(np.int32)], tool == "corners", 0, PEN_WIDTH * _SUPERSAMPLING)
    Image.fromarray(canvas).reduce(_SUPERSAMPLING).save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def tool_of(strokes: Strokes) -> str:
    """Name the way in which a drawing was made: `freehand`, `corners` or `both`."""
    tools = {tool for tool, _ in strokes}
    return "both" if len(tools) > 1 else tools.pop()
