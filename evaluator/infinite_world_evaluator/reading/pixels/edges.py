"""The picture's sharp edges, which are the evidence that every candidate figure has to explain.

Colours are compared in an opponent space that weighs chroma above brightness, as a coloured figure stands out more
than its grey shadow. Soft edges, such as those of glows and blurred shadows, are dropped here.
"""

from typing import NamedTuple

import cv2
import numpy as np

from ...support.jit import Bytes, Flags, Floats, Ints, Points
from .. import tolerances as limits

# The rows give brightness, red against green, and yellow against blue.
_OPPONENT = np.array([[1 / 3, 1 / 3, 1 / 3], [0.64, -0.64, 0], [0.37, 0.37, -0.74]], np.float32)
_SOBEL_GAIN = 0.36  # with it, the gradient across a sharp step is about the step's height


class Edges(NamedTuple):
    """Edge pixels, as parallel arrays."""

    rows: Ints
    columns: Ints
    normal: Points  # a unit vector across the edge, of either sign
    strength: Floats  # levels
    chroma: Floats  # the share of the strength that is a change of colour and not of brightness

    @property
    def points(self) -> Points:
        """The pixels' centres, as x + iy."""
        return np.asarray(self.columns + 0.5 + 1j * (self.rows + 0.5))

    def runs_along(self, heading: complex | Points) -> Flags:
        """Flag the edges that run in the direction of a unit vector."""
        return np.abs((self.normal * np.conj(heading)).real) < limits.ALIGNED

    def where(self, chosen: Ints | Flags) -> "Edges":
        """Return the pixels that a mask or a list of indices picks."""
        rows, columns, normal, strength, chroma = self
        return Edges(rows[chosen], columns[chosen], normal[chosen], strength[chosen], chroma[chosen])


class Picture(NamedTuple):
    """An image at the working size, with its edges."""

    rgb: Bytes
    opponent: Floats
    gradient: Floats
    edges: Edges
    strong: float  # the strength of the boldest edges
    texture: float  # the strength that edges reach nearly everywhere

    def share_of(self, chosen: Flags) -> float:
        """Return the share of all the edges' strength, above that of the texture, which the chosen ones have."""
        weights = np.maximum(0, self.edges.strength - self.texture)
        return float(weights[chosen].sum() / (weights.sum() + 1))

    def raster(self, edges: Edges, reach: int = 0) -> Bytes:
        """Return a mask that is 1 within `reach` pixels of the given edges."""
        mask = np.zeros(self.gradient.shape, np.uint8)
        mask[edges.rows, edges.columns] = 1
        return grown(mask, reach)


def find_edges(rgb: Bytes) -> Picture:
    """Find edges by Canny's method, on the colour gradient of Di Zenzo."""
    opponent = to_opponent(cv2.GaussianBlur(rgb.astype(np.float32), (5, 5), limits.EDGE_BLUR))
    dx, dy = (cv2.Sobel(opponent, -1, *order, scale=_SOBEL_GAIN) for order in ((1, 0), (0, 1)))
    xx, xy, yy = (cv2.transform(a * b, np.ones((1, 3))) for a, b in ((dx, dx), (dx, dy), (dy, dy)))
    gradient, angle = np.sqrt(xx + yy), cv2.phase(xx - yy, 2 * xy) / 2
    across, down = (np.asarray(16 * part, np.int16) for part in cv2.polarToCart(gradient, angle))
    least = 16 * limits.LEAST_CONTRAST
    rows, columns = np.nonzero(cv2.Canny(across, down, least, least, L2gradient=True))
    strength = gradient[rows, columns]
    chroma = np.sqrt(np.maximum(0, 1 - (dx[rows, columns, 0] ** 2 + dy[rows, columns, 0] ** 2) / strength**2))
    edges = Edges(rows, columns, np.exp(1j * angle[rows, columns]), strength, chroma)
    if not len(rows):
        return Picture(rgb, opponent, gradient, edges, 0.0, 0.0)
    strong = float(np.sort(strength)[-min(len(rows) // 4 + 1, len(rgb))])
    beside = [sample(gradient, edges.points + side * edges.normal) for side in (-2, 2)]
    sharpness, is_strong = 1 - np.minimum(*beside) / strength, strength >= strong / 2
    edges = edges.where(is_strong | (sharpness >= limits.SOFT_SHARE * np.median(sharpness[is_strong])))
    tile = np.ones((max(rgb.shape) // limits.TEXTURE_TILES + 1,) * 2, np.uint8)
    texture = float(np.quantile(cv2.dilate(gradient, tile)[::4, ::4], 0.2))
    return Picture(rgb, opponent, gradient, edges, strong, texture)


def to_opponent(rgb: np.ndarray) -> Floats:
    """Return an RGB image, or a difference of two, in the opponent space."""
    return np.asarray(cv2.transform(np.asarray(rgb, np.float32), _OPPONENT), np.float32)


def sample(image: np.ndarray, points: Points) -> np.ndarray:
    """Return the pixels under the points. A point outside the image gets the nearest one."""
    rows = points.imag.astype(np.intp).clip(0, image.shape[0] - 1)
    return np.asarray(image[rows, points.real.astype(np.intp).clip(0, image.shape[1] - 1)])


def grown(mask: Bytes, reach: int) -> Bytes:
    """Return an image in which each pixel is the largest within `reach` rows and columns of it."""
    return np.asarray(cv2.dilate(mask, np.ones((2 * reach + 1,) * 2, np.uint8))) if reach else mask


def is_upright(heading: complex) -> bool:
    """Say whether a direction is horizontal or vertical, to within a degree."""
    return abs((heading**2).imag) < 0.035 * abs(heading) ** 2


def commonest_direction(edges: Edges) -> tuple[complex, float]:
    """Return the unit vector along which most edges run, and the share of their strength that does."""
    doubled = edges.normal**2  # a line has no forward, so opposite directions must coincide
    votes = np.bincount((np.angle(doubled) * 18 / np.pi).round().astype(int) % 36, edges.strength, 36)
    best = np.exp(1j * np.pi / 18 * np.argmax(votes + np.roll(votes, 1) + np.roll(votes, -1)))
    near = (doubled / best).real > 0.95
    mean = complex((doubled[near] * edges.strength[near]).sum())
    return 1j * (mean / abs(mean)) ** 0.5, float(edges.strength[near].sum() / edges.strength.sum())
