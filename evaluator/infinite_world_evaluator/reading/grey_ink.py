"""The ink round a coloured figure is named: its outline, a grid or a frame, a shadow, and letters, or else nothing."""

import cv2
import numpy as np

from ..support.jit import Bytes, Flags, Floats
from . import tolerances as limits
from .pixels.edges import grown


def name_grey_ink(levels: Bytes, is_figure: Flags, is_body: Flags, size: float, faint: float) -> set[str] | None:
    """Return the kinds of decoration round a figure, or None if some ink could be a stroke or a shape of its own.

    Args:
        levels: Each pixel's distance from the background.
        is_figure: The coloured ink.
        is_body: The same with any pale fill, which is what casts a shadow.
        size: The size of the figure's largest mark, in pixels.
        faint: The share of the figure's contrast from which ink must be explained.
    """
    scale = -(-max(levels.shape) // limits.WORK_SIDE)
    levels, size = _shrunk(levels, scale), size / scale
    is_figure, is_body = (_shrunk(it.view(np.uint8), scale) > 0 for it in (is_figure, is_body))
    strength = float(np.quantile(levels[is_figure], 0.9))
    is_own = (grown(is_figure.view(np.uint8), round(limits.EDGE_SLACK)) > 0) & (levels < strength / limits.FULL_TONE)
    is_seen, is_rest = (levels > faint * strength / 2) & ~is_own, (levels > 0.8 * faint * strength) & ~is_own
    is_dim = levels < limits.DIM * strength
    rules, is_ruled = _rules(is_seen, is_own, is_dim)
    kinds, is_rest = {rules} - {""}, is_rest & ~is_ruled
    if (is_rest & is_dim).any():
        is_shadow = is_dim & _shadow(np.where(is_dim & ~is_ruled, levels, 0), is_rest & is_dim, is_body, size)
        kinds, is_rest = kinds | ({"shadow"} if is_shadow.any() else set()), is_rest & ~is_shadow
    if is_rest.sum() < limits.FEWEST_EDGES:
        return kinds
    extent = max(cv2.boundingRect(is_figure.view(np.uint8))[2:])
    return kinds | {"label"} if rules != "grid" and _is_text(np.where(is_rest, levels, 0), size, extent) else None


def find_grey_outline(levels: Bytes, is_fill: Flags, corners: Floats, size: float) -> Flags | None:
    """Flag the pixels of a stroke that runs all round a filled polygon, with its mitres, if there is one."""
    distances = cv2.distanceTransform((~is_fill).view(np.uint8), cv2.DIST_L2, 3)
    widest = int(limits.PEN_SHARE * size + limits.EDGE_SLACK)
    is_near = (distances > 0) & (distances < widest + 0.5)
    rings, is_inked = distances[is_near].round().astype(int), levels[is_near] > limits.LEAST_CHROMA
    is_whole = np.bincount(rings, is_inked, widest + 1) > limits.FIRM_SUPPORT * np.bincount(rings, minlength=widest + 1)
    if not (width := int(np.argmin(is_whole[1:]))):  # it is 0 too for a band that is wider than a pen
        return None
    is_outline = (distances < width + limits.EDGE_SLACK).view(np.uint8)
    for corner in corners.astype(int).tolist():
        cv2.circle(is_outline, corner, 3 * width + 3, 1, cv2.FILLED)
    return (is_outline > 0) & ~is_fill


def _shrunk(levels: Bytes, scale: int) -> Bytes:
    """Keep the largest level of each square of pixels, so that a hairline stays as bold as it was."""
    largest = cv2.dilate(levels, np.ones((scale, scale), np.uint8), anchor=(0, 0))
    return np.ascontiguousarray(largest[::scale, ::scale], np.uint8)


def _rules(is_seen: Flags, is_own: Flags, is_dim: Flags) -> tuple[str, Flags]:
    """Find the rows and columns that are inked nearly throughout, if they make a frame or a dim grid."""
    rows, columns = (is_seen.sum(axis=axis) > limits.FRAME_SPAN * (~is_own).sum(axis=axis) for axis in (1, 0))
    is_ruled = grown((rows[:, None] | columns).view(np.uint8), 1) > 0
    fewest = min((np.diff(it.view(np.int8), prepend=0) > 0).sum() for it in (rows, columns))
    is_middle = [it[np.abs(np.linspace(-1, 1, len(it))) < limits.FRAME_SPAN].any() for it in (rows, columns)]
    if fewest == 2 and not any(is_middle):
        return "frame", is_ruled
    return ("grid", is_ruled & is_dim) if fewest > 3 else ("", np.zeros_like(is_ruled))


def _shadow(levels: Bytes, is_grey: Flags, is_body: Flags, size: float) -> Flags:
    """Return the pixels of a slightly shifted copy of the whole body, if the grey ink shows one."""
    reach, (height, width) = int(limits.SHADOW_REACH * size) + 4, is_body.shape
    is_clear, half = grown(is_body.view(np.uint8), 1) == 0, float(np.quantile(levels[is_grey], 0.9)) / 2
    # A shift gains where the copy falls on grey ink, and loses where it falls on the bare background.
    gains = np.pad(is_clear * (levels - np.float32(half)), reach)
    x, y, columns, rows = cv2.boundingRect(is_body.view(np.uint8))
    body = is_body[y : y + rows, x : x + columns].astype(np.float32)
    scores = cv2.matchTemplate(gains[y : y + rows + 2 * reach, x : x + columns + 2 * reach], body, cv2.TM_CCORR).round()
    down, across = np.unravel_index(scores.argmax(), scores.shape)
    is_copy = np.pad(is_body, reach)[2 * reach - down :, 2 * reach - across :][:height, :width]
    if (is_copy & is_clear & (levels > half)).sum() <= limits.WHOLE_COPY * (is_copy & is_clear).sum():
        return np.zeros_like(is_copy)
    return grown(is_copy.view(np.uint8), round(limits.EDGE_SLACK + limits.SHADOW_BLUR * size)) > 0


def _is_text(levels: Bytes, size: float, extent: float) -> bool:
    """Say whether all marks are small or are words, and any dash or dot among them is beside a letter."""
    boxes = cv2.connectedComponentsWithStats((levels > 0).view(np.uint8))[2][1:, 2:4]
    if boxes.min(axis=1).max() > limits.SMALLEST_SHAPE * extent + 2:
        return False
    is_core = (levels > grown(levels, 2) // 3).view(np.uint8)
    contours = cv2.findContours(is_core, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if len(contours) > limits.MOST_SHAPES:
        return False
    beside_letters = np.zeros_like(is_core)
    for contour in contours:
        left, top, width, height = cv2.boundingRect(contour)
        blank, points = np.zeros((height, width), np.uint8), contour - (left, top)
        hull = np.count_nonzero(cv2.fillPoly(blank.copy(), [cv2.convexHull(points)], 1))
        within = np.asarray(cv2.fillPoly(blank, [points], 1), np.uint8)
        area = np.count_nonzero(within & is_core[top : top + height, left : left + width])
        if max(width, height) > min(limits.LETTER_SHARE * size, limits.SMALLEST_SHAPE * extent):
            if np.count_nonzero(within) > limits.CONVEX * hull or area < limits.WORD_INK * width * height:
                return False  # it is a shape, a line or a scribble
            if min(cv2.minAreaRect(contour)[1]) < limits.PEN_WIDTH:
                return False  # a hairline's steps keep it from filling its hull
        if area < limits.CONVEX * hull:
            reach = 3 * min(width, height)
            cv2.rectangle(
                beside_letters, (left - reach, top - reach), (left + width + reach, top + height + reach), 1, -1
            )
    return bool(np.count_nonzero(is_core > beside_letters) < limits.FEWEST_EDGES)
