"""What lies inside a mark: whether it is filled, and whether the fill hides another figure."""

import cv2
import numpy as np

from ...support.jit import Bytes, Floats
from .. import tolerances as limits
from .ink import Ink
from .marks import Contour, Marks


def is_filled(marks: Marks, ink: Ink) -> bool:
    """Whether the ink is one solid shape, perhaps with a bolder outline round a pale fill."""
    outline = marks.outlines[0]
    if not marks.holes:
        if len(marks.outlines) > 1:
            return False
        hull = cv2.contourArea(cv2.convexHull(outline.points.astype(np.float32)))
        if marks.stroke > limits.SOLID * marks.size or outline.area > limits.SOLID_HULL * hull:
            return True
        thickest = 2 * float(cv2.distanceTransform((ink.field > 0).view(np.uint8), cv2.DIST_L2, 3).max())
        return thickest > limits.SOLID_SWELLING * marks.stroke + limits.SOLID / 3 * marks.size + 2 * ink.grain
    return (len(marks.holes), len(marks.outlines)) != (1, 1) and is_inked_throughout(marks, ink)


def is_inked_throughout(marks: Marks, ink: Ink) -> bool:
    """Whether the largest mark encloses the others, and the ground shows nowhere inside it."""
    inside = _inside(marks.outlines[0], ink)
    encloses_all = all(inside[round(mark.points[0, 1]), round(mark.points[0, 0])] for mark in marks.outlines[1:])
    return encloses_all and float((ink.levels[inside > 0] > ink.floor).mean()) >= limits.FILLED


def silhouette(ink: Ink) -> Floats:
    """The ink's field with one threshold for the whole figure."""
    level = max(ink.floor, limits.SHARP_CUT * float(np.median(ink.levels[ink.field > 0])))
    return np.subtract(ink.levels, level, dtype=np.float32)


def has_inner_figure(outline: Contour, ink: Ink, rgb: Bytes) -> bool:
    """Whether edges as long as half the figure run through its fill, clear of its own outline."""
    margin = 0.1 * outline.size + 2 * ink.grain
    core = cv2.distanceTransform(_inside(outline, ink), cv2.DIST_L2, 3)[1:-1, 1:-1] > margin
    if not core.any():
        return False
    step = max(1, round(2 * ink.grain), int(outline.size / 100))
    smooth = cv2.blur(np.ascontiguousarray(ink.crop(rgb)[::step, ::step]), (2, 2)).astype(np.float32)
    rise = np.square(smooth[2:, 1:-1] - smooth[:-2, 1:-1]) + np.square(smooth[1:-1, 2:] - smooth[1:-1, :-2])
    edges = (rise.mean(axis=2) > (limits.INNER_EDGE + ink.floor) ** 2) & core[::step, ::step][1:-1, 1:-1]
    _, _, boxes, _ = cv2.connectedComponentsWithStats(edges.astype(np.uint8))
    return bool((boxes[1:, 2:4].max(axis=1) * step > limits.SPECK_MOST * outline.size).any())


def _inside(outline: Contour, ink: Ink) -> Bytes:
    inside = np.zeros_like(ink.levels)
    cv2.fillPoly(inside, [(outline.points * 16).round().astype(np.int32)], 1, shift=4)
    return inside
