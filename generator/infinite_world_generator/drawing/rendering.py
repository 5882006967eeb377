"""Rendering turns vertices into pixels. A pixel's share of ink follows from its distance to the nearest stroke.

This uses only arithmetic that IEEE 754 fixes, and no drawing library, whose pixels can change with its release.
"""

import math

import numpy as np

from infinite_world_evaluator.support.jit import Bytes, Floats, kernel, subroutine

from ..worlds.palette import RGB


@kernel
def coverage(paths: Floats, stroke: float, closed: bool, filled: bool, size: int) -> Bytes:
    """Return each pixel's share of ink, from 0 to 255, for an array of (paths, points, 2).

    Ends and joins are round. A fill has no stroke, and where one filled path lies in another it makes a hole.
    """
    cover = np.zeros((size, size), np.uint8)
    for path in paths:
        for index in range(0 if closed else 1, len(path)):
            _cover_stroke(cover, path[index - 1], path[index], 0.0 if filled else stroke / 2)
    if filled:
        for path in paths:
            _cover_inside(cover, path)
    return cover


@kernel
def render(paths: Floats, stroke: float, closed: bool, filled: bool, size: int, ink: RGB, ground: RGB) -> Bytes:
    """Draw paths as a square RGB image, in the shade `ink` on the shade `ground`."""
    cover = coverage(paths, stroke, closed, filled, size)
    shades = np.empty((256, 3), np.uint8)
    for share in range(256):
        for channel in range(3):
            shades[share, channel] = (ink[channel] * share + ground[channel] * (255 - share) + 127) // 255
    rgb = np.empty((size, size, 3), np.uint8)
    for y in range(size):
        for x in range(size):
            for channel in range(3):
                rgb[y, x, channel] = shades[cover[y, x], channel]
    return rgb


def blended(pixels: Bytes, cover: Bytes, ink: RGB, opacity: float = 1.0) -> Bytes:
    """Return the pixels with a shade painted over them, as far as `cover` says."""
    rows, columns = np.nonzero(cover)
    share, painted = (cover[rows, columns, None] * opacity).astype(np.int64), pixels.copy()
    painted[rows, columns] = (share * ink + (255 - share) * pixels[rows, columns] + 127) // 255
    return painted


@subroutine
def _cover_stroke(cover: Bytes, start: Floats, end: Floats, half: float) -> None:
    dx, dy, reach = end[0] - start[0], end[1] - start[1], half + 0.5
    squared = max(dx * dx + dy * dy, 1e-18)  # a stroke of no length is a dot
    for y in range(max(0, int(min(start[1], end[1]) - reach)), min(len(cover), int(max(start[1], end[1]) + reach) + 1)):
        py = y + 0.5 - start[1]
        left, right = min(0.0, dx) - reach, max(0.0, dx) + reach
        if dy != 0:
            crossing, spread = py * dx / dy, reach * math.sqrt(squared) / abs(dy)
            left, right = max(left, crossing - spread), min(right, crossing + spread)
        for x in range(max(0, int(start[0] + left)), min(len(cover), int(start[0] + right) + 1)):
            px = x + 0.5 - start[0]
            along = min(1.0, max(0.0, (px * dx + py * dy) / squared))
            off_x, off_y = px - along * dx, py - along * dy
            share = min(1.0, reach - math.sqrt(off_x * off_x + off_y * off_y))
            cover[y, x] = max(cover[y, x], int(255 * max(0.0, share) + 0.5))


@subroutine
def _cover_inside(cover: Bytes, vertices: Floats) -> None:
    """Inside the polygon, what a bare edge covered is what the fill lacks."""
    crossings = np.empty(len(vertices))
    for y in range(len(cover)):
        found = 0
        for index in range(len(vertices)):
            ax, ay, bx, by = vertices[index - 1, 0], vertices[index - 1, 1], vertices[index, 0], vertices[index, 1]
            if (ay > y + 0.5) != (by > y + 0.5):
                place, found = found, found + 1
                crossing = ax + (y + 0.5 - ay) * (bx - ax) / (by - ay)
                while place and crossings[place - 1] > crossing:
                    crossings[place] = crossings[place - 1]
                    place -= 1
                crossings[place] = crossing
        for pair in range(0, found, 2):
            for x in range(math.ceil(crossings[pair] - 0.5), math.ceil(crossings[pair + 1] - 0.5)):
                cover[y, x] = 255 - cover[y, x]
