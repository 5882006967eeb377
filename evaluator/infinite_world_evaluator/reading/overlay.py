"""A picture of a reading: the fitted figure over the image, with everything that was set aside marked."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..support.arrays import Bytes
from .record import Reading

SIDE = 768  # pixels along the picture's longer side
FIGURE_COLOR, ASIDE_COLOR = (0, 255, 170), (255, 0, 200)
_LINE_HEIGHT = 22


def draw_overlay(rgb: Bytes, reading: Reading) -> Image.Image:
    """Draw the fitted figure in green, and the edges that were set aside in magenta, above the reading in words."""
    return _captioned(mark_reading(rgb, reading), reading)


def mark_reading(rgb: Bytes, reading: Reading, side: int = SIDE) -> Image.Image:
    """Draw the same marks without the words, on a picture that is `side` pixels along its longer side."""
    scale = side / max(rgb.shape[:2])
    size = max(1, round(rgb.shape[1] * scale)), max(1, round(rgb.shape[0] * scale))
    picture = np.array(Image.fromarray(rgb).resize(size, Image.Resampling.BICUBIC))
    points = np.array(reading.vertices).reshape(-1, 2) * scale
    paths = [(path * scale).round().astype(np.int32) for path in reading.paths()]
    if reading.ignored:
        edges = cv2.Canny(cv2.GaussianBlur(picture, (0, 0), 1.0), 8, 24)
        own_edges = round((reading.measurements.get("stroke", 0.0) + 3) * scale) + 4
        cv2.polylines(edges, paths, False, 0, min(own_edges, side // 12))
        for color, width in (((0, 0, 0), 4), (ASIDE_COLOR, 2)):
            picture[cv2.dilate(edges, np.ones((width, width), np.uint8)) > 0] = color
    thin = 1 + side // 512
    for color, width in (((0, 0, 0), 3 * thin), (FIGURE_COLOR, thin)):  # the dark casing shows on any background
        cv2.polylines(picture, paths, False, color, width, cv2.LINE_AA)
        for x, y in points.round().astype(int).tolist():
            cv2.circle(picture, (x, y), 2 * thin + (width + 1) // 2 + 1, color, -1, cv2.LINE_AA)
    return Image.fromarray(picture)


def _captioned(picture: Image.Image, reading: Reading) -> Image.Image:
    lines = [(str(reading), FIGURE_COLOR)]
    if reading.ignored:
        lines.append((f"set aside: {', '.join(reading.ignored)}", ASIDE_COLOR))
    if reading.doubt:
        lines.append((f"doubt: {reading.doubt}", (255, 200, 0)))
    page = Image.new("RGB", (SIDE, picture.height + _LINE_HEIGHT * len(lines) + 12), (24, 24, 24))
    page.paste(picture, ((SIDE - picture.width) // 2, 0))
    for index, (text, color) in enumerate(lines):
        ImageDraw.Draw(page).text(
            (8, picture.height + 6 + _LINE_HEIGHT * index), text, color, ImageFont.load_default(16)
        )
    return page
