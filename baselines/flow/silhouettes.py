"""This module encodes an image of one figure as a smooth field and a few numbers, from its pixels alone.

Thin strokes that may lie anywhere are costly to learn: two images of one class share hardly a pixel. So the ink is
cropped to the smallest rotated box that holds it, stretched to a square, and its holes are filled. The field is the
signed distance from the edge of that silhouette. The layout keeps what the crop took away. Nothing here finds a line
or a corner, or counts.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

GRID = 40  # cells along a side of the field
BORDER = 0.08  # the share of the field that lies outside the box, on each side
ZOOM = 4  # masks are made this many times finer than the image or the field, to place edges within a pixel
INK_LEVEL = 0.42  # the cover from which a point is ink; at 0.5, the thinnest strokes break
REACH = 0.2  # the distance from the edge, as a share of the field's side, at which the field levels off


class Layout(NamedTuple):
    """A `Layout` gives the box's centre and size in pixels, its rotation, the stroke's width and the ink's colour."""

    x: float
    y: float
    width: float
    height: float
    cosine: float
    sine: float
    stroke: float
    red: float
    green: float
    blue: float


def encode(cover: np.ndarray, color: np.ndarray) -> tuple[np.ndarray, Layout]:
    """Return the field and the layout of one figure, given its map of ink and its colour. The field is from -1 to 1."""
    ink = (cv2.resize(cover, None, fx=ZOOM, fy=ZOOM) > INK_LEVEL).astype(np.uint8)
    edges, _ = cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    centre, sides, degrees = cv2.minAreaRect(np.concatenate(edges))
    x, y = ((it + 0.5) / ZOOM - 0.5 for it in centre)
    width, height = ((it + 1) / ZOOM for it in sides)
    stroke = 2 * float(cover.sum()) / (sum(cv2.arcLength(edge, True) for edge in edges) / ZOOM)
    angle = math.radians(degrees)
    layout = Layout(x, y, width, height, math.cos(angle), math.sin(angle), stroke, *color.tolist())
    cells = ZOOM * GRID
    crop = cv2.warpAffine(
        cover, _placement(layout, cells, 1), (cells, cells), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    )
    # Any side of the box could be its bottom. Taking the one with the most ink along it makes similar figures alike.
    band = round(1.5 * BORDER * cells)
    for _ in range(np.argmax([np.rot90(crop, turns)[-band:].sum() for turns in range(4)])):
        crop = np.rot90(crop)
        layout = layout._replace(width=layout.height, height=layout.width, cosine=-layout.sine, sine=layout.cosine)
    silhouette = np.ascontiguousarray(crop > INK_LEVEL, np.uint8)
    outlines, _ = cv2.findContours(silhouette, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    cv2.drawContours(silhouette, outlines, -1, (1,), cv2.FILLED)
    distance = _depth(silhouette) - _depth(1 - silhouette)
    distance -= np.sign(distance) / 2  # the edge lies halfway between a cell inside and a cell outside
    return np.tanh(cv2.resize(distance, (GRID, GRID), interpolation=cv2.INTER_AREA) / (REACH * cells)), layout


def decode(field: np.ndarray, layout: Layout, size: int) -> np.ndarray:
    """Return the map of ink that a field and a layout describe, `size` pixels wide.

    The ink is the silhouette's rim, one stroke deep. That gives a polygon's outline, and the whole of a line.
    """
    side, placement = ZOOM * size, _placement(layout, GRID, ZOOM)
    placed = cv2.warpAffine(field, placement, (side, side), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    depth = _depth((placed > 0).astype(np.uint8))
    rim = (depth > 0) & (depth <= ZOOM * layout.stroke + 0.5)
    return cv2.resize(rim.astype(np.float32), (size, size), interpolation=cv2.INTER_AREA)


def _depth(mask: np.ndarray) -> np.ndarray:
    """Return each cell's distance from the nearest cell outside the mask."""
    return cv2.distanceTransform(mask, cv2.DIST_L2, cv2.DIST_MASK_5)


def _placement(layout: Layout, cells: int, zoom: int) -> np.ndarray:
    """Return the affine map from a square crop of `cells` a side to the image, enlarged `zoom` times."""
    angle = math.atan2(layout.sine, layout.cosine)
    rotation = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    linear = rotation * [layout.width, layout.height] / (cells * (1 - 2 * BORDER))
    origin = np.array([layout.x, layout.y]) - linear @ np.full(2, (cells - 1) / 2)
    return np.column_stack([zoom * linear, zoom * (origin + 0.5) - 0.5])
