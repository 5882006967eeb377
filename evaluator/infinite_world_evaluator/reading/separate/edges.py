"""The picture's sharp edges, which are the evidence that every description has to pay for.

Colours are compared in an opponent space that weighs chroma above brightness, as a coloured figure stands out more
than its grey shadow. Soft edges, such as those of glows and blurred shadows, are dropped here.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ...support.jit import Bytes, Flags, Floats, Ints, Points, kernel, subroutine
from .. import tolerances as limits

# The rows give brightness, red against green, and yellow against blue.
OPPONENT = np.array([[1 / 3, 1 / 3, 1 / 3], [0.64, -0.64, 0], [0.37, 0.37, -0.74]], np.float32)
_SOBEL_GAIN = 0.36  # with it, the gradient across a sharp step is about the step's height


class Edges(NamedTuple):
    """Edge pixels, as parallel arrays."""

    points: Points  # the pixels' centres, as x + iy
    normal: Points  # a unit vector across the edge, of either sign
    strength: Floats  # levels
    chroma: Floats  # the share of the strength that is a change of colour and not of brightness

    def runs_along(self, heading: complex | Points) -> Flags:
        """Flag the edges that run in the direction of a unit vector."""
        return np.abs((self.normal * np.conj(heading)).real) < limits.ALIGNED

    def where(self, chosen: Ints | Flags) -> "Edges":
        """Return the pixels that a mask or a list of indices picks."""
        return Edges(self.points[chosen], self.normal[chosen], self.strength[chosen], self.chroma[chosen])

    def commonest_direction(self) -> tuple[complex, float]:
        """Return the unit vector along which most edges run, and the share of their strength that does."""
        doubled = self.normal**2  # a line has no forward, so opposite directions must coincide
        votes = np.bincount((np.angle(doubled) * 18 / np.pi).round().astype(int) % 36, self.strength, 36)
        best = np.exp(1j * np.pi / 18 * np.argmax(votes + np.roll(votes, 1) + np.roll(votes, -1)))
        near = (doubled / best).real > 0.95
        mean = complex((doubled[near] * self.strength[near]).sum())
        return 1j * (mean / abs(mean)) ** 0.5, float(self.strength[near].sum() / self.strength.sum())


class Picture(NamedTuple):
    """A drawing at the working size, with its edges."""

    rgb: Bytes
    gradient: Bytes
    edges: Edges
    weights: Floats  # of each edge: its strength above the texture's, as a share of all
    strong: float  # the strength of the boldest edges
    texture: float  # the strength that edges reach nearly everywhere
    canvas: complex  # the width and height of the canvas that the drawing was cut from

    def colors_at(self, points: Points) -> Floats:
        """Return the colours under some points, in the opponent space."""
        return np.asarray(sample(self.rgb, points) @ OPPONENT.T)

    def raster(self, points: Points, reach: int = 0) -> Bytes:
        """Return a mask that is 1 within `reach` pixels of some edge pixels."""
        mask = np.zeros_like(self.gradient)
        mask[points.imag.astype(np.intp), points.real.astype(np.intp)] = 1
        return grown(mask, reach)


def find_edges(rgb: Bytes, canvas: complex) -> Picture:
    """Find the ridges of Di Zenzo's colour gradient, as Canny's method does."""
    smooth = cv2.GaussianBlur(rgb, (5, 5), limits.EDGE_BLUR)
    dx, dy = (np.asarray(cv2.Sobel(smooth, cv2.CV_16S, *order), np.int16) for order in ((1, 0), (0, 1)))
    field, found = _ridges(dx, dy, _SOBEL_GAIN * OPPONENT, limits.LEAST_CONTRAST)
    x, y, angle, strength, chroma, sharpness = found.T
    edges, gradient = (
        Edges(x + 1j * y, np.exp(1j * angle), strength, chroma),
        np.asarray(cv2.convertScaleAbs(field), np.uint8),
    )
    strong = float(np.sort(strength)[-min(len(x) // 4 + 1, len(rgb))]) if len(x) else 0.0
    is_strong = strength >= strong / 2
    edges = edges.where(is_strong | (sharpness >= limits.SOFT_SHARE * quantile(sharpness[is_strong], 0.5)))
    texture = quantile(grown(gradient, max(rgb.shape) // limits.TEXTURE_TILES // 2)[::8, ::8], 0.2)
    weights = np.maximum(0, edges.strength - texture)
    return Picture(rgb, gradient, edges, weights / (weights.sum() + 1), strong, texture, canvas)


@kernel
def _ridges(dx: Ints, dy: Ints, axes: Floats, least: int) -> tuple[Floats, Floats]:
    """Return the gradient, and for each of its ridge's pixels x, y, angle, strength, chroma and sharpness."""
    height, width = dx.shape[:2]
    field, found, count = np.zeros((height + 4, width + 4), np.float32), np.empty((height * width, 6)), 0
    for y in range(height):
        for x in range(width):
            if dx[y, x, 0] | dx[y, x, 1] | dx[y, x, 2] | dy[y, x, 0] | dy[y, x, 1] | dy[y, x, 2]:
                xx, _, yy, _ = _tensor(dx, dy, y, x, axes)
                field[y + 2, x + 2] = math.sqrt(xx + yy)
    for y in range(height):
        for x in range(width):
            here = field[y + 2, x + 2]
            if here > least:
                xx, xy, yy, bright = _tensor(dx, dy, y, x, axes)
                is_slanting = abs(xx - yy) <= 2 * abs(xy)
                right = (1 if xy > 0 else -1) if is_slanting else (1 if xx > yy else 0)
                down = 1 if is_slanting else 1 - right
                if here > field[y + 2 - down, x + 2 - right] and here >= field[y + 2 + down, x + 2 + right]:
                    angle = math.atan2(2 * xy, xx - yy) / 2
                    u, v = round(2 * math.cos(angle)), round(2 * math.sin(angle))
                    row = found[count]
                    row[0], row[1], row[2], row[3] = x + 0.5, y + 0.5, angle, here
                    row[4] = math.sqrt(max(0.0, 1 - bright / (xx + yy)))
                    row[5] = 1 - min(field[y + 2 - v, x + 2 - u], field[y + 2 + v, x + 2 + u]) / here
                    count += 1
    return field[2:-2, 2:-2], found[:count]


@subroutine
def _tensor(dx: Ints, dy: Ints, y: int, x: int, axes: Floats) -> tuple[float, float, float, float]:
    """Return the structure tensor of a pixel, and the part of its trace that is brightness."""
    xx = xy = yy = last = 0.0
    for axis in range(2, -1, -1):
        across = axes[axis, 0] * dx[y, x, 0] + axes[axis, 1] * dx[y, x, 1] + axes[axis, 2] * dx[y, x, 2]
        down = axes[axis, 0] * dy[y, x, 0] + axes[axis, 1] * dy[y, x, 1] + axes[axis, 2] * dy[y, x, 2]
        xx, xy, yy, last = xx + across * across, xy + across * down, yy + down * down, across * across + down * down
    return xx, xy, yy, last


def sample(image: np.ndarray, points: Points) -> np.ndarray:
    """Return the pixels under the points. A point outside the image gets the nearest one."""
    rows = np.minimum(np.maximum(points.imag.astype(np.intp), 0), image.shape[0] - 1)
    return np.asarray(image[rows, np.minimum(np.maximum(points.real.astype(np.intp), 0), image.shape[1] - 1)])


def grown(mask: Bytes, reach: int) -> Bytes:
    """Return an image in which each pixel is the largest within `reach` rows and columns of it."""
    return np.asarray(cv2.dilate(mask, np.ones((2 * reach + 1,) * 2, np.uint8))) if reach else mask


def quantile(values: np.ndarray, share: float) -> float:
    """Return the value that has a share of the others below it, or 0 if there is none. NumPy's own is far slower."""
    rank = int(share * values.size)
    return float(np.partition(values, rank, axis=None)[rank]) if values.size else 0.0


def typical(pixels: Bytes) -> Floats:
    """Return the median of each channel, from an even sample of some pixels."""
    pixels = pixels.reshape(-1, 3)
    ranked = np.sort(pixels[:: len(pixels) // 999 | 1], axis=0)
    return np.asarray(ranked[len(ranked) // 2], float)


def is_upright(heading: complex | Points) -> Flags:
    """Say whether a direction is horizontal or vertical, to within a degree."""
    return np.asarray(np.abs((heading**2).imag) < 0.035 * np.abs(heading) ** 2)
