"""A small U-Net says which pixels of a picture are drawing, and which are decoration of each kind.

It redraws every stroke, and the edge of every fill and face, as a thin solid line, and leaves the decoration out. It
is never told a count. `python -m benchmarks.segmenter` trains it, on pictures that are painted with exact masks.
"""

import threading
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from ...support.arrays import Box, Bytes, Flags, Floats, typical
from .. import tolerances as limits
from .evidence import check

NETWORK = Path(__file__).with_name("segmenter.onnx")
SIDE, MARGIN = 256, 6  # pixels of the network's input, and of the background that is kept round a picture in it
LINE_WIDTH = 2.4  # pixels of the lines that it draws
KINDS = (
    "label", "mark", "construction line", "shadow", "shading", "symbol", "axes", "grid", "frame", "texture", "horizon",
)  # fmt: skip
_OPPONENT = np.array([[1 / 3, 1 / 3, 1 / 3], [0.41, -0.41, 0], [0.236, 0.236, -0.472]])  # brightness, and two of colour
_loaded = threading.local()  # a network holds its buffers, so each thread has its own


class Masks(NamedTuple):
    """What the segmenter finds. Each mask holds probabilities, at the network's size."""

    rgb: Bytes  # the picture that it was shown
    drawn: Floats  # the drawing as thin lines
    line: Floats  # those of them that the picture bears out
    body: Floats  # what closed outlines enclose
    stroke: Floats  # the ink of the strokes, at their true width
    shading: Flags  # where a line is only a step between two shades of one hue
    pen: float  # the strokes' mean width on the canvas, or 0 if there are only fills
    ignored: tuple[str, ...]  # the kinds of decoration
    box: Box  # the part of the canvas that it was shown
    zoom: float  # a place z on the canvas is zoom · z + shift on the masks
    shift: complex


def segment(canvas: Bytes, box: Box, faint: float) -> Masks:
    """Segment a part of a canvas. `faint` is the tolerance of that name."""
    top, bottom, left, right = box
    part, side = canvas[top:bottom, left:right], SIDE - 2 * MARGIN
    zoom = side / max(part.shape[:2])
    if zoom * min(part.shape[:2]) < 1:  # a sliver would shrink to nothing
        part = np.repeat(part, int(1 / zoom) + 1, int(np.argmin(part.shape[:2])))
    small = cv2.resize(part, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    rgb = padded(np.asarray(small, np.uint8))
    if not hasattr(_loaded, "network"):
        _loaded.network = cv2.dnn.readNetFromONNX(np.fromfile(NETWORK, np.uint8))
    _loaded.network.setInput(np.ascontiguousarray(as_input(rgb).transpose(2, 0, 1)[None]))
    blocks, kinds = (0.5 + 0.5 * np.tanh(it[0] / 2) for it in _loaded.network.forward(["masks", "kinds"]))
    drawn, body, stroke = blocks.reshape(3, 2, 2, SIDE // 2, SIDE // 2).transpose(0, 3, 1, 4, 2).reshape(3, SIDE, SIDE)
    line, stroke, shading = check(rgb, drawn, body, stroke, faint)
    pen = float(stroke[stroke > limits.UNLIKELY / 3].sum() / (line.sum() + 1) * LINE_WIDTH)
    pen, shift = pen / zoom if pen > limits.THINNEST_PEN else 0.0, MARGIN * (1 + 1j) - zoom * complex(left, top)
    return Masks(rgb, drawn, line, body, stroke, shading, pen, _names(kinds), box, zoom, shift)


def _names(kinds: Floats) -> tuple[str, ...]:
    """Return the kinds of decoration that are likely, or else the likeliest, unless that is unlikely too."""
    scores = np.partition(kinds.reshape(len(KINDS), -1), -limits.FEWEST_CELLS)[:, -limits.FEWEST_CELLS]
    least = np.clip(scores.max(), limits.UNLIKELY, limits.LIKELY)
    return tuple(sorted(kind for kind, score in zip(KINDS, scores, strict=True) if score >= least))


def padded(rgb: Bytes) -> Bytes:
    """Lay a picture of the working size on a square of its border's colour."""
    color = typical(np.concatenate([rgb[0], rgb[-1], rgb[:, 0], rgb[:, -1]])).tolist()
    below, beside = SIDE - MARGIN - len(rgb), SIDE - MARGIN - rgb.shape[1]
    return np.asarray(
        cv2.copyMakeBorder(rgb, MARGIN, below, MARGIN, beside, cv2.BORDER_CONSTANT, value=color), np.uint8
    )


def as_input(rgb: Bytes) -> Floats:
    """Return the network's eight channels, each from -1 to 1 at most.

    They are the colours; their fine detail, amplified so that faint lines show; and how far brightness and colour
    together, and colour alone, are from the border's, as shares of the boldest ink.
    """
    colors = rgb * np.float32(2 / 255) - 1
    offsets = cv2.transform(colors, np.column_stack([_OPPONENT, -_OPPONENT @ colors[0, 0]]))
    distances = np.sqrt(cv2.transform(offsets * offsets, np.array([[1, 1, 1], [0, 1, 1]], np.float32)))
    boldest = max(float(np.partition(distances[::2, ::2, 0], -100, axis=None)[-100]), 0.15)
    detail = np.tanh(10 * (colors - cv2.blur(colors, (5, 5))))
    return np.asarray(cv2.merge([colors, detail, np.minimum(distances / np.float32(boldest), 1)]))
