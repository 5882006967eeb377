"""The segmenter's lines are held against the picture, since so small a network also draws what is hardly there."""

import cv2
import numpy as np

from ...support.arrays import Bytes, Flags, Floats, grown, typical
from .. import tolerances as limits
from .contrast import levels_over


def check(rgb: Bytes, line: Floats, body: Floats, stroke: Floats, faint: float) -> tuple[Floats, Floats, Flags]:
    """Return the lines and the strokes that the picture bears out, and where a line is only shading."""
    is_round_it = (grown(line, 10) > limits.LIKELY) & (grown(np.maximum(body, stroke), 2) < limits.UNLIKELY)
    levels = levels_over(rgb, typical(rgb[is_round_it] if is_round_it.any() else rgb))
    is_real = ~_gaps(levels, (line > limits.UNLIKELY) & (stroke > limits.UNLIKELY) & (body < limits.LIKELY))
    line, stroke, is_inside = line * is_real, stroke * is_real, grown(1 - body, limits.REACH) < limits.LIKELY
    if not (line[is_inside] > limits.UNLIKELY).any():
        return line, stroke, np.zeros_like(is_inside)
    flat = np.asarray(cv2.medianBlur(rgb, 5), np.uint8)  # it has no thin strokes
    is_on_a_fill = is_inside & (-grown(-levels.astype(np.int16), 2) > 2 * limits.LEAST_CONTRAST)
    is_shading = is_on_a_fill & _has_one_hue(flat) & (grown(stroke, 1) < limits.LIKELY)
    return np.where(is_inside, line * _weights(rgb, flat, line, is_inside, faint), line), stroke, is_shading


def _gaps(levels: Bytes, is_stroke: Flags) -> Flags:
    """Flag the supposed strokes that are long, narrow gaps between bolder ink. Those between dashes are short."""
    valleys = cv2.morphologyEx(levels, cv2.MORPH_BLACKHAT, np.ones((2 * limits.REACH + 1,) * 2, np.uint8))
    is_gap = is_stroke & (valleys > limits.VALLEY * grown(levels, limits.REACH) + limits.LEAST_CONTRAST)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(is_gap.view(np.uint8))
    is_long = boxes[:, 2:4].max(axis=1) > limits.LEAST_PART / 2
    is_long[0] = False
    return np.asarray(is_long[np.asarray(labels, np.int32)])


def _weights(rgb: Bytes, flat: Bytes, line: Floats, is_inside: Flags, faint: float) -> Floats:
    """Return how far a line within an outline counts: it is a step, or a stroke as bold and as unbroken as that."""
    steps = _greatest(cv2.morphologyEx(flat, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)))
    ridges, is_line = _greatest(cv2.absdiff(rgb, flat)), line > limits.LIKELY
    inks, peaks = 7 * cv2.blur(ridges, (7, 7)), grown(ridges, 1)  # the first is contrast times width
    continuity = -grown(np.where(is_line, -peaks, np.float32(-255)), 4) / (grown(ridges, 5) + 1)
    if not (on_outline := is_line & ~is_inside).any():
        return np.ones_like(line)
    if np.median(np.where(steps > peaks, 1, continuity)[on_outline]) > limits.UNBROKEN_STROKE:
        inks *= np.minimum(1, continuity / limits.UNBROKEN_STROKE)
    outline = float(np.median(np.maximum(inks, steps / 2)[on_outline])) + 1
    as_a_stroke, as_a_step = inks / (2 * faint * outline + 1e-3) - 0.7, 2 * steps / limits.LEAST_CONTRAST - 1
    return np.asarray(np.maximum(as_a_stroke, as_a_step).clip(0, 1))


def _has_one_hue(rgb: Bytes) -> Flags:
    """Flag the pixels that have a hue, and the same one all round them."""
    hues = cv2.transform(rgb.astype(np.float32), np.array([[1, -0.5, -0.5], [0, 0.866, -0.866]]))
    units = hues / (np.hypot(hues[..., :1], hues[..., 1:]) + limits.LEAST_CONTRAST)
    return np.asarray(np.hypot(*cv2.split(cv2.blur(units, (5, 5)))) > limits.ONE_HUE)


def _greatest(channels: np.ndarray) -> Floats:
    return np.asarray(np.maximum.reduce(cv2.split(channels)), np.float32)
