"""The connected objects that are left beside a figure, and the measures by which they are told apart."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np

from ...support.arrays import Bytes, Flags, Floats, Ints, as_pairs, quantile
from .. import tolerances as limits
from ..separate.edges import Edges, Picture, grown, sample
from .ownership import clearance


@dataclass
class Object:
    """Connected edges. Measures are taken when they are first needed."""

    members: Ints  # its places among the picture's edges
    edges: Edges
    offsets: Floats  # from the figure's path
    picture: Picture
    figure_size: float

    def __post_init__(self) -> None:
        self.hull = cv2.convexHull(as_pairs(self.edges.points).astype(np.int32))
        self.breadth, self.size = sorted(cv2.minAreaRect(self.hull)[1])
        self.strength = quantile(self.edges.strength, 0.5)
        self.centre = complex(self.edges.points.mean())

    @property
    def touches_the_border(self) -> bool:
        """Whether it runs out of the picture."""
        return bool(clearance(self.edges.points, self.picture).min() < 3)

    @functools.cached_property
    def is_stroke(self) -> bool:
        """Whether it is drawn with a pen, so that the colour is the same on both sides of it, and is no step."""
        reaches = np.array([[1.5], [limits.PEN * self.figure_size + 4]]) * self.edges.normal
        colors = self.picture.colors_at(self.edges.points + np.array([reaches, -reaches]))
        near, far = np.linalg.norm(colors[0] - colors[1], axis=2)
        return quantile(far / (near + 1), 0.5) < 0.5

    @functools.cached_property
    def closure(self) -> float:
        """The share of its convex hull that its edges run along, as all of a polygon's do, or 0 if it is slender."""
        if self.breadth < 0.45 * self.size:
            return 0.0
        x, y, width, height = cv2.boundingRect(self.hull)
        rim, ink = np.zeros((2, height, width), np.uint8)
        cv2.polylines(rim, [self.hull - (x, y)], True, 1)
        ink[self.edges.points.imag.astype(int) - y, self.edges.points.real.astype(int) - x] = 1
        return float(grown(ink, 1)[rim > 0].mean())

    @property
    def is_a_bar(self) -> bool:
        """Whether most of its edges run along its length, as those of a row of ticks or arrowheads do not."""
        axis = np.sqrt(np.square(self.edges.points - self.centre).sum())
        return bool(np.mean(np.abs((self.edges.normal * axis.conj()).real) < 2 * limits.ALIGNED * abs(axis)) > 0.7)

    @property
    def is_convex(self) -> bool:
        """Whether it is closed and all its edges face its centre, which tells a small shape from most letters."""
        spokes = self.edges.points - self.centre
        is_facing = np.abs((self.edges.normal * spokes.conj()).real) > limits.ALIGNED * np.abs(spokes)
        return is_facing.mean() > 0.95 and self.closure > 0.97

    @functools.cached_property
    def is_smooth(self) -> bool:
        """Whether its edges keep their direction for a while, as those of text and dashes do not."""
        points, normal = self.edges[:2]
        normals = np.zeros(self.picture.gradient.shape, np.complex64)
        normals[points.imag.astype(int), points.real.astype(int)] = normal**2
        ahead = points + normal * (1j * (limits.PEN * self.figure_size + 3) + np.array([[-1], [0], [1]]))
        return bool(((sample(normals, ahead) * normal.conj() ** 2).real.max(axis=0) > 0.75).mean() > 0.72)

    @functools.cached_property
    def straight_length(self) -> float:
        """The length of its longest unbroken straight edge, in its commonest direction."""
        direction, _ = self.edges.commonest_direction()
        is_along = self.edges.runs_along(direction)
        is_along &= self.edges.strength > 0.6 * quantile(self.edges.strength[is_along], 0.8)
        local = self.edges.points[is_along] / direction
        across = local.imag - local.imag.min()
        offset = np.argmax(np.convolve(np.bincount(across.astype(int)), np.ones(3))) - 0.5
        places = np.sort(local.real[np.abs(across - offset) < 2])
        breaks = np.flatnonzero(np.diff(places, prepend=-np.inf, append=np.inf) > 2.9)
        return float((places[breaks[1:] - 1] - places[breaks[:-1]]).max())

    def is_beside(self, other: "Object") -> bool:
        """Say whether it stands as close to another as letters in a word do, and is about as tall."""
        (x, y, width, height), (left, top, across, down) = cv2.boundingRect(self.hull), cv2.boundingRect(other.hull)
        gap = max(x - left - across, left - x - width, y - top - down, top - y - height)
        return (
            self is not other
            and -other.size / 3 < gap < 0.8 * other.size
            and 0.7 * other.size < self.size
            and self.breadth < 2.5 * other.size
        )


def split_into_objects(
    picture: Picture, is_rest: Flags, offsets: Floats, size: float, hidden: Bytes | None, width: float
) -> list[Object]:
    """Return the objects that the chosen edges make, but for specks.

    An object may pass behind what is `hidden`, which is strokes of about this `width`.
    """
    rest = np.flatnonzero(is_rest)
    joined = picture.raster(picture.edges.points[rest], 1)
    if hidden is not None:
        joined |= grown(joined, 4 + int(max(size / 50, width / 2))) & hidden
    labels = sample(cv2.connectedComponents(joined)[1], picture.edges.points[rest])
    counts = np.bincount(labels)
    stops, rest = np.cumsum(counts), rest[np.argsort(labels, kind="stable")]
    largest = np.argsort(-counts, kind="stable")[: limits.MOST_OBJECTS]
    groups = (rest[stops[at] - counts[at] : stops[at]] for at in largest if counts[at] > limits.FEWEST_EDGES)
    return [Object(each, picture.edges.where(each), offsets[each], picture, size) for each in groups]
