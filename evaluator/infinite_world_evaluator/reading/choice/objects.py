"""The connected objects that are left beside a figure, and the measures by which they are told apart."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np

from ...support.jit import Bytes, Flags, Floats, Ints
from .. import tolerances as limits
from ..pixels.edges import Edges, Picture, commonest_direction, grown, sample
from .claims import Claim


@dataclass
class Object:
    """Connected edges that are too large to be a mere mark. Measures are taken when they are first needed."""

    edges: Edges
    offsets: Floats  # from the figure's path
    picture: Picture
    figure_size: float

    @functools.cached_property
    def hull(self) -> Ints:
        """The corners of its convex hull."""
        return np.asarray(cv2.convexHull(np.column_stack([self.edges.columns, self.edges.rows]).astype(np.int32)))

    @property
    def size(self) -> float:
        """The longer side of the smallest rectangle round it."""
        return float(max(cv2.minAreaRect(self.hull)[1]))

    @property
    def breadth(self) -> float:
        """The shorter side of that rectangle."""
        return float(min(cv2.minAreaRect(self.hull)[1]))

    @property
    def strength(self) -> float:
        """The median strength of its edges."""
        return float(np.median(self.edges.strength))

    @property
    def touches_the_border(self) -> bool:
        """Whether it runs out of the picture."""
        left, top, width, height = cv2.boundingRect(self.hull)
        rows, columns = self.picture.gradient.shape
        return min(left, top, columns - left - width, rows - top - height) <= 2

    @functools.cached_property
    def is_stroke(self) -> bool:
        """Whether it is drawn with a pen, so that the colour is the same on both sides of it, and is no step."""
        points, normal = self.edges.points, self.edges.normal

        def step(reach: float) -> Floats:
            one, other = (sample(self.picture.opponent, points + side * normal) for side in (-reach, reach))
            return np.asarray(np.linalg.norm(one - other, axis=1))

        return bool(np.median(step(limits.PEN_SHARE * self.figure_size + 4) / (step(1.5) + 1)) < 0.5)

    @property
    def is_a_shape(self) -> bool:
        """Whether its edges run nearly all round a plump convex hull, as those of a polygon or a circle do."""
        return self.closure > 0.85

    @functools.cached_property
    def closure(self) -> float:
        """The share of its convex hull that its edges run along, or 0 if the hull is slender."""
        perimeter = cv2.arcLength(self.hull, True)
        if cv2.contourArea(self.hull) < limits.COMPACT * perimeter**2 or self.breadth < 0.45 * self.size:
            return 0.0
        rim = np.zeros(self.picture.gradient.shape, np.uint8)
        cv2.polylines(rim, [self.hull], True, 1)
        return float(self.picture.raster(self.edges, 1)[rim > 0].mean())

    @functools.cached_property
    def is_smooth(self) -> bool:
        """Whether its edges keep their direction for a while, as those of text and dashes do not."""
        normals = np.zeros(self.picture.gradient.shape, np.complex64)
        normals[self.edges.rows, self.edges.columns] = self.edges.normal**2
        ahead = self.edges.points + 1j * self.edges.normal * (0.04 * self.figure_size + 2)
        met = np.max(
            [
                (sample(normals, ahead + side * self.edges.normal) * self.edges.normal.conj() ** 2).real
                for side in (-1, 0, 1)
            ],
            axis=0,
        )
        return bool((met > 0.75).mean() > 0.72)

    @functools.cached_property
    def line(self) -> tuple[complex, complex]:
        """The ends of its longest unbroken straight edge, in its commonest direction."""
        direction, _ = commonest_direction(self.edges)
        is_along = self.edges.runs_along(direction)
        is_along &= self.edges.strength > 0.6 * np.quantile(self.edges.strength[is_along], 0.8)
        local = self.edges.points[is_along] / direction
        bins = (local.imag - local.imag.min()).astype(int)
        offset = local.imag.min() + np.argmax(np.convolve(np.bincount(bins), np.ones(3))) - 0.5
        places = np.sort(local.real[np.abs(local.imag - offset) < 2])
        longest = max(np.split(places, np.flatnonzero(np.diff(places) > 2.9) + 1), key=np.ptp)
        return complex(longest[0], offset) * direction, complex(longest[-1], offset) * direction

    @property
    def straight_length(self) -> float:
        """The length of that edge."""
        return abs(self.line[1] - self.line[0])

    @property
    def is_a_line(self) -> bool:
        """Whether that edge is most of it."""
        return self.straight_length > 0.7 * self.size

    def is_beside(self, other: "Object") -> bool:
        """Say whether it stands next to another of like size, as letters in a word do."""
        apart = abs(self.edges.points.mean() - other.edges.points.mean())
        return 0.4 * other.size < apart < 1.5 * other.size and self.size > 0.7 * other.size


def split_into_objects(
    picture: Picture, is_rest: Flags, claim: Claim, size: float, bridges: Bytes | None
) -> tuple[Flags, list[Object]]:
    """Return which edges belong to small marks, and the larger objects. An object may pass behind the figure."""
    edges = picture.edges
    joined = picture.raster(edges.where(is_rest), 1)
    if not np.isfinite(claim.inner):
        joined |= grown(joined, 4 + int(size / 50)) & grown(claim.stroke, 3)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(joined if bridges is None else joined | bridges)
    label_of = np.where(is_rest, labels[edges.rows, edges.columns], 0)
    is_large = np.hypot(boxes[:, cv2.CC_STAT_WIDTH], boxes[:, cv2.CC_STAT_HEIGHT]) - 3 > limits.SMALLEST_SHAPE * size
    is_large &= np.bincount(label_of, minlength=len(boxes)) > limits.FEWEST_EDGES
    is_large[0] = False
    members = (label_of == label for label in np.flatnonzero(is_large))
    objects = [Object(edges.where(each), claim.offsets[each], picture, size) for each in members]
    return is_rest & ~is_large[label_of], objects
