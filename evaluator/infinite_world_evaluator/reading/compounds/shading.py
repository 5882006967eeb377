"""The silhouette and the seams of a solid whose faces are shaded. A seam is a step in colour, or a stroke."""

from typing import Any

import cv2
import numpy as np

from ...support.arrays import Bytes, Floats, Ints, Points
from .. import tolerances as limits
from ..separate.edges import sample


def find_body(rgb: Bytes, background: Floats) -> Ints | None:
    """Return the outline of the largest object without the shadow that it stands on, or None if it is not convex."""
    is_soft = _steps(cv2.GaussianBlur(rgb, (3, 3), 0)) <= 4 * limits.FACE_STEP
    _, labels, stats, centres = cv2.connectedComponentsWithStats(is_soft.view(np.uint8), connectivity=4)
    is_outside = np.zeros(len(stats), bool)
    is_outside[np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = True
    is_outside[0] = False
    inner = np.flatnonzero((~is_outside & (stats[:, cv2.CC_STAT_AREA] > limits.LEAST_SIZE**2))[1:]) + 1
    if not 0 < len(inner) < limits.MOST_REGIONS:
        return None
    wash = np.array([cv2.mean(rgb, (labels == label).view(np.uint8))[:3] for label in inner]) - background
    is_gray = np.ptp(wash, axis=1) < limits.GRAY_SATURATION * np.abs(wash).max(axis=1) + limits.LEAST_CONTRAST
    is_dimmed = is_gray & (wash.max(axis=1) < -limits.FACE_STEP) & (wash.min(axis=1) > -0.7 * background.max())
    if not is_gray.all():
        is_outside[inner[is_dimmed & (centres[inner, 1] > centres[inner[~is_gray], 1].min())]] = True
    body = cv2.morphologyEx((~is_outside).view(np.uint8)[np.asarray(labels, np.int32)], cv2.MORPH_OPEN, _disc(7))
    body = cv2.morphologyEx(body, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))  # a seam may have the background's colour
    contours = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    areas = sorted(map(cv2.contourArea, contours), reverse=True)
    if not areas or areas[0] < (3 * limits.LEAST_SIZE) ** 2 or max(areas[1:], default=0) > areas[0] * limits.SMALL**2:
        return None
    outline = np.ascontiguousarray(max(contours, key=cv2.contourArea)[::-1, 0], np.int32)
    return outline if areas[0] > limits.CONVEX * cv2.contourArea(cv2.convexHull(outline)) else None


def find_seams(rgb: Bytes) -> Bytes:
    """Return a mask of the edges, in which the two edges of a stroke are one."""
    steps, least = _steps(rgb), limits.FACE_STEP
    if np.count_nonzero(steps > limits.FACE_STEP) > 1.5 * np.count_nonzero(steps > 4 * limits.FACE_STEP):
        steps, least = _steps(cv2.GaussianBlur(rgb, (0, 0), 1.0)), 2 * least  # many of them are JPEG's ripples
    is_edge = (steps > least) & (steps > limits.RINGING * cv2.dilate(steps, _disc(11)))
    return np.asarray(cv2.morphologyEx(is_edge.view(np.uint8), cv2.MORPH_CLOSE, _disc(5)), np.uint8)


def parts_two_shades(rgb: Bytes, edges: Points, reach: float) -> bool:
    """Say whether the shade differs between the two sides of any edge, as it does not beside a stroke on one fill."""
    starts, ends = edges.T
    middles, across = np.linspace(starts, ends, 9)[2:-2], 1j * reach * np.exp(1j * np.angle(ends - starts))
    steps = sample(rgb, middles + across).astype(int) - sample(rgb, middles - across)
    return bool((np.abs(np.median(steps, axis=0)) > 2 * limits.FACE_STEP).any())


def _steps(rgb: Any) -> Bytes:
    """Return the most that any channel changes across each pixel."""
    red, green, blue = cv2.split(cv2.morphologyEx(rgb, cv2.MORPH_GRADIENT, _disc(3)))
    return np.asarray(cv2.max(cv2.max(red, green), blue), np.uint8)


def _disc(width: int) -> Any:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width))
