"""The drawing's ink at the picture's full size, where the segmenter's masks are too coarse for a high count."""

from collections.abc import Iterator

import cv2
import numpy as np

from ...support.arrays import Bytes, grown
from .. import tolerances as limits
from .segmenter import MARGIN, Masks

_FULL = 200  # the level of a matte's ink, which leaves room above it


def layers_of(rgb: Bytes, levels: Bytes, masks: Masks) -> Iterator[Bytes]:
    """Yield the segmented part of a canvas by its contrast, and then by its matte, both without the decoration."""
    top, bottom, left, right = masks.box
    is_drawn = np.maximum(masks.body, grown(np.maximum(masks.drawn, masks.stroke), 1)) > limits.UNLIKELY
    shift, flags = MARGIN + (masks.zoom - 1) / 2, cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    matrix = np.array([[masks.zoom, 0, shift], [0, masks.zoom, shift]])
    gate = cv2.warpAffine(255 * is_drawn.view(np.uint8), matrix, (right - left, bottom - top), flags=flags)
    yield np.asarray(cv2.multiply(levels[top:bottom, left:right], gate, scale=1 / 255), np.uint8)
    yield np.asarray(cv2.multiply(_matte(rgb[top:bottom, left:right], masks), gate, scale=1 / 255), np.uint8)


def _matte(rgb: Bytes, masks: Masks) -> Bytes:
    """Return the mix of red, green and blue that is most like the strokes, or like the body if there are none.

    Shrinking a picture is linear, so the mix that least squares finds at the network's size holds at the full size. It
    cancels what has another colour than the drawing, such as a grey grid or shadow.
    """
    is_near = grown(masks.line, 2 * limits.REACH) > limits.UNLIKELY
    terms = np.column_stack([masks.rgb[is_near], np.ones(np.count_nonzero(is_near))])
    damping = np.diag([1, 1, 1, 1e-9]) * (len(terms) + 1) * limits.MATTE_NOISE**2
    weights = np.linalg.solve(terms.T @ terms + damping, terms.T @ (masks.stroke if masks.pen else masks.body)[is_near])
    return np.asarray(cv2.transform(rgb, _FULL * weights[None]), np.uint8)
