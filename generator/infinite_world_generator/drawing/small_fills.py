"""Dataset version 1.0.0 draws a few small filled polygons again, though they are right.

Metric version 1 confirmed that version's rows, and took the rim of about one filled square in eighty, at 64 px, for
the edge of a second figure. Today's reader does not. So its test is kept here, with its own constants, and no row
changes. It can go with the next dataset version.
"""

import cv2
import numpy as np

from infinite_world_evaluator.reading.pixels.background import find_background
from infinite_world_evaluator.reading.pixels.contrast import find_contrast
from infinite_world_evaluator.reading.pixels.ink import find_ink
from infinite_world_evaluator.reading.pixels.marks import find_marks
from infinite_world_evaluator.reading.record import Reading
from infinite_world_evaluator.reading.tolerances import Tolerances
from infinite_world_evaluator.support.jit import Bytes

_LARGEST = 48  # pixels; the rim of a larger figure is well clear of its core
_RIM = 0.1  # share of the figure's size that is left out of its core, besides two pixels
_EDGE = 25  # levels between neighbouring samples that make an edge
_LONG = 0.3  # share of the figure's size from which an edge counts


def is_passed_over(rgb: Bytes, reading: Reading) -> bool:
    """Say whether a coarse sampling of a filled polygon shows a long edge within its core."""
    if not str(reading.figure).endswith("polygon") or reading.measurements["size"] > _LARGEST:
        return False
    contrast = find_contrast(rgb, find_background(rgb), Tolerances.faint)
    ink = find_ink(contrast.levels, contrast.peak, contrast.floor)
    if (marks := find_marks(ink)) is None:
        return False
    outline, step = marks.outlines[0], round(2 * ink.pixel_scale)
    inside = cv2.fillPoly(
        np.zeros(ink.field.shape, np.uint8), [(outline.points * 16).round().astype(np.int32)], 1, shift=4
    )
    core = cv2.distanceTransform(inside, cv2.DIST_L2, 3)[1:-1, 1:-1] > _RIM * outline.size + 2 * ink.pixel_scale
    smooth = cv2.blur(np.ascontiguousarray(ink.frame.crop(contrast.rgb)[::step, ::step]), (2, 2)).astype(np.float32)
    rise = np.square(smooth[2:, 1:-1] - smooth[:-2, 1:-1]) + np.square(smooth[1:-1, 2:] - smooth[1:-1, :-2])
    edges = (rise.mean(axis=2) > (_EDGE + contrast.floor) ** 2) & core[::step, ::step][1:-1, 1:-1]
    if not edges.any():
        return False
    lengths = cv2.connectedComponentsWithStats(edges.astype(np.uint8))[2][1:, 2:4].max(axis=1)
    return bool((lengths * step > _LONG * outline.size).any())
