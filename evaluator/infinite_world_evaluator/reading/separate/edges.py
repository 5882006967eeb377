"""The picture's sharp edges, which are the evidence that every description has to pay for.

Colours are compared in an opponent space that weighs chroma above brightness, as a coloured figure stands out more
than its grey shadow. Soft edges, such as those of glows and blurred shadows, are dropped here.
"""

from typing import NamedTuple

import cv2
import numpy as np

from ...support.arrays import Bytes, Flags, Floats, Ints, Points, quantile
from ...support.kernels import kernel
from .. import tolerances as limits

# The rows give brightness, red against green, and yellow against blue.
OPPONENT = np.array([[1 / 3, 1 / 3, 1 / 3], [0.64, -0.64, 0], [0.37, 0.37, -0.74]], np.float32)
_SOBEL_GAIN = 0.36  # with it, the gradient across a sharp step is about the step's height
_find_ridges = kernel("find_ridges", np.int16, np.int16, np.float32, int, np.float32, np.float64, returns=int)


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
    dx, dy = (cv2.Sobel(smooth, cv2.CV_16S, *order) for order in ((1, 0), (0, 1)))
    field, ridges = np.zeros((len(rgb) + 4, rgb.shape[1] + 4), np.float32), np.empty((rgb.size // 3, 6))
    count = _find_ridges(dx, dy, _SOBEL_GAIN * OPPONENT, limits.LEAST_CONTRAST, field, ridges)
    x, y, angle, strength, chroma, sharpness = ridges[:count].T
    edges = Edges(x + 1j * y, np.exp(1j * angle), strength, chroma)
    gradient = np.asarray(cv2.convertScaleAbs(field[2:-2, 2:-2]), np.uint8)
    strong = float(np.sort(strength)[-min(len(x) // 4 + 1, len(rgb))]) if len(x) else 0.0
    is_strong = strength >= strong / 2
    edges = edges.where(is_strong | (sharpness >= limits.SOFT_SHARE * quantile(sharpness[is_strong], 0.5)))
    texture = quantile(grown(gradient, max(rgb.shape) // limits.TEXTURE_TILES // 2)[::8, ::8], 0.2)
    weights = np.maximum(0, edges.strength - texture)
    return Picture(rgb, gradient, edges, weights / (weights.sum() + 1), strong, texture, canvas)


def sample(image: np.ndarray, points: Points) -> np.ndarray:
    """Return the pixels under the points. A point outside the image gets the nearest one."""
    rows = np.minimum(np.maximum(points.imag.astype(np.intp), 0), image.shape[0] - 1)
    return np.asarray(image[rows, np.minimum(np.maximum(points.real.astype(np.intp), 0), image.shape[1] - 1)])


def rays_within(mask: np.ndarray, origins: Points, stretch: Floats) -> Points:
    """Return the far ends of the rays from some origins that stay in a mask between two distances."""
    rays = origins[:, None, None] + np.outer(
        np.exp(2j * np.pi * np.arange(250) / 250), np.linspace(stretch[0], stretch[1], 16)
    )
    return np.asarray(rays[sample(mask, rays).all(axis=2), -1])


def grown(mask: np.ndarray, reach: int) -> Bytes:
    """Return an image in which each pixel is the largest within `reach` rows and columns of it."""
    return np.asarray(cv2.dilate(mask, np.ones((2 * reach + 1,) * 2, np.uint8))) if reach else mask


def typical(pixels: Bytes) -> Floats:
    """Return the median of each channel, from an even sample of some pixels."""
    pixels = pixels.reshape(-1, 3)
    ranked = np.sort(pixels[:: len(pixels) // 999 | 1], axis=0)
    return np.asarray(ranked[len(ranked) // 2], float)


def is_upright(heading: complex | Points) -> Flags:
    """Say whether a direction is horizontal or vertical, to within a degree."""
    return np.asarray(np.abs((heading**2).imag) < 0.035 * np.abs(heading) ** 2)
