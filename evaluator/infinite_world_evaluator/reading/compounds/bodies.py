"""The body of a solid: its convex silhouette, and the strokes or the seams that part its faces."""

from typing import Any, NamedTuple

import cv2
import numpy as np

from ...support.arrays import Bytes, Ints, Points, as_pairs, quantile
from .. import tolerances as limits
from ..fits import runs
from ..separate.edges import grown, is_upright, rays_within, sample
from ..trace.ink import Ink
from ..trace.marks import Marks

_MARGIN = 8  # pixels round the body


class Body(NamedTuple):
    """A body, redrawn at `WIRE_SIZE`. A place z on it is z / scale + origin on the ink."""

    silhouette: Points
    strokes: Bytes  # the strength of its strokes or seams, and 0 elsewhere
    depths: Any  # of each pixel within the silhouette
    shaded: Bytes | None  # its pixels, if it is filled
    scale: float
    origin: complex


def find_body(rgb: Bytes, marks: Marks, ink: Ink) -> Body | None:
    """Return the body that the marks of some RGB pixels make, if it is convex and an edge leads in from a corner."""
    if marks.is_a_ring and marks.holes[0].area > limits.PLAIN_BACKGROUND * marks.outlines[0].area:
        if sum(map(marks.holes[0].holds, (marks.outlines + marks.specks)[: limits.MOST_REGIONS])) < 3:
            return None  # it holds no dashes
    if (corners := _find_silhouette(marks, ink)) is None or is_upright(corners - np.roll(corners, 1)).all():
        return None
    extent = np.ptp(as_pairs(corners), axis=0)
    scale = limits.WIRE_SIZE / extent.max()
    origin = complex(*as_pairs(corners).min(axis=0)) - _MARGIN * (1 + 1j) / scale
    corners, shape = scale * (corners - origin), (extent * scale).astype(int) + 2 * _MARGIN
    within = cv2.fillConvexPoly(np.zeros(shape[::-1], np.uint8), as_pairs(corners).round().astype(np.int32), 1)
    # A hairline must outlast the shrinking.
    field = ink.field if scale > 1 else (ink.field > 0).astype(np.float32) - np.float32(scale / 3)
    strokes, shaded = (_viewed(field, origin, scale, shape) > 0).view(np.uint8), None
    if cv2.mean(strokes, within)[0] > limits.PLAIN_BACKGROUND:
        shaded = _viewed(ink.frame.widened(_MARGIN, rgb), origin + (_MARGIN - 1) * (1 + 1j), scale, shape)
        strokes = _find_seams(shaded)
    strokes, depths = strokes * grown(within, _MARGIN // 2), cv2.distanceTransform(within, cv2.DIST_L2, 3)
    ends = rays_within(grown(strokes, 1) * within, corners, limits.WIRE_SIZE * np.array(limits.LEADING_EDGE))
    leads_in = sample(depths, ends) > _MARGIN
    is_a_texture = cv2.countNonZero(strokes) > limits.SMALL * strokes.size
    return Body(corners, strokes, depths, shaded, scale, origin) if leads_in.any() and not is_a_texture else None


def _find_silhouette(marks: Marks, ink: Ink) -> Points | None:
    """Return the corners of the convex polygon that the large marks fill, without thin things such as letters."""
    large = [mark for mark in marks.outlines[: limits.MOST_REGIONS] if mark.size > limits.SMALL * marks.size]
    faces = [mark.points for mark in large]
    extent = np.ptp(np.concatenate(faces), axis=0)
    if extent.max() < 3 * limits.LEAST_SIZE or sum(it.area for it in large) < extent.prod() / 6:
        return None
    scale = 2 * limits.WIRE_SIZE / extent.max()
    origin = np.concatenate(faces).min(axis=0) - _MARGIN / scale
    body = np.zeros((extent[::-1] * scale).astype(int) + 2 * _MARGIN, np.uint8)
    for face in faces:
        cv2.fillPoly(body, [(16 * scale * (face - origin)).round().astype(np.int32)], 1, shift=4)
    gap, thin = limits.WIDEST_SEAM, limits.THINNEST_BODY
    body = grown(1 - grown(1 - grown(body, gap), gap + thin), thin)  # a closing, and then an opening
    parts = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    areas = [cv2.contourArea(part) for part in parts]
    if sum(areas) < limits.WIRE_SIZE**2 / 4:
        return None
    hull = cv2.convexHull(np.concatenate([it for it, area in zip(parts, areas, strict=True) if area > max(areas) / 20]))
    if sum(areas) < limits.CONVEX * cv2.contourArea(hull):
        return None
    ring = cv2.findContours(cv2.fillConvexPoly(0 * body, hull, 1), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0][0]
    jitter = ink.jitter * min(1, 3 / ink.pixel_scale)  # a gradient on a face passes for blur
    sides = _ruled_sides(np.ascontiguousarray(ring[::-1, 0], float), np.hypot(0.2, jitter * scale / 2))
    return None if sides is None else np.asarray(sides["corner"] / scale + complex(*origin))


def _ruled_sides(ring: Any, noise: float) -> runs.Sides | None:
    """Return the sides of a convex curve that is taken to be ruled, however shallow its corners are."""
    sums = runs.running_sums(points := runs.resample(ring, len(ring) // 2))
    starts = runs.split_all_ways(points, sums, limits.RUN_COST)
    counts = range(3, len(starts))[: limits.MOST_BASE_SIDES]
    fits = [runs.fit_sides(points, sums, starts[count, :count], limits.CORNER_SHARE / 2) for count in counts]
    variances = np.array([np.average(sides["middle_variance"], weights=sides["points"]) for sides in fits])
    are_flat = np.array([sides["turn"].min() < limits.LEAST_BASE_TURN / 2 for sides in fits])
    sides = fits[np.argmin(np.log(variances + noise**2) + limits.SIDE_COST * np.array(counts) + are_flat)]
    return sides if sides["middle_variance"].max() < (6 * noise) ** 2 and sides["turn"].min() > 0 else None


def _viewed(image: np.ndarray, origin: complex, scale: float, shape: Ints) -> Any:
    """Return the part of an image that begins at `origin`, at another scale."""
    smooth = cv2.GaussianBlur(image, (0, 0), 0.35 / scale) if scale < 1 else image
    move = np.array([[scale, 0, -scale * origin.real], [0, scale, -scale * origin.imag]])
    return cv2.warpAffine(smooth, move, shape.tolist(), borderMode=cv2.BORDER_REPLICATE)


def _find_seams(rgb: Bytes) -> Bytes:
    """Return the strength of the steps in colour. The two edges of a stroke are one seam."""
    steps, least = _steps(rgb), limits.FACE_STEP
    if np.count_nonzero(steps > limits.FACE_STEP) > 1.5 * np.count_nonzero(steps > 4 * limits.FACE_STEP):
        steps, least = _steps(cv2.GaussianBlur(rgb, (0, 0), 1.0)), 2 * least  # many of them are JPEG's ripples
    least = max(least, 3 * int(quantile(steps[::3, ::3], 0.4)))  # and so above any noise
    is_edge = (steps > least) & (steps > limits.RINGING * grown(steps, 4))
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
    return np.asarray(cv2.morphologyEx(is_edge.view(np.uint8), cv2.MORPH_CLOSE, disc) * grown(steps, 2), np.uint8)


def _steps(rgb: Any) -> Bytes:
    """Return the most that any channel changes across each pixel."""
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    red, green, blue = cv2.split(cv2.morphologyEx(rgb, cv2.MORPH_GRADIENT, cross))
    return np.asarray(cv2.max(cv2.max(red, green), blue), np.uint8)


def parts_two_shades(body: Body, edges: Points, reach: float) -> bool:
    """Say whether the shade differs between the two sides of any edge, as it does not beside a stroke on one fill."""
    if (rgb := body.shaded) is None or not len(edges):
        return False
    starts, ends = edges.T
    middles, across = np.linspace(starts, ends, 9)[2:-2], 1j * reach * np.exp(1j * np.angle(ends - starts))
    far_left, left, right, far_right = (sample(rgb, middles + it * across).astype(int) for it in (-1.5, -1, 1, 1.5))
    slopes = np.array([left - far_left, far_right - right])  # a gradient over the whole fill is no step
    steps = right - left - 4 * np.take_along_axis(slopes, np.abs(slopes).argmin(axis=0)[None], 0)[0]
    return bool((np.minimum(*np.abs(np.median([steps, right - left], axis=1))) > 2 * limits.FACE_STEP).any())
