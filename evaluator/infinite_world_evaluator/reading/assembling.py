"""The reading of a compound figure: each family's fit is tried on the ink, and what it finds is given a colour."""

from dataclasses import replace

import cv2
import numpy as np

from ..support.arrays import Bytes, Floats, as_points
from . import tolerances as limits
from .catalog import CATALOG, FAMILIES
from .colors import MIXED, common_color, ink_color, inks_of_parts, is_mixed, name_color, yields_to_outline
from .record import Reading
from .separate.contrast import levels_over
from .separate.edges import grown, typical
from .tolerances import Tolerances
from .trace.ink import Ink
from .trace.marks import Marks

_HUE = np.exp(2j * np.pi * np.arange(3) / 3)  # the angle of a colour's product with this is its hue


def read_compound(rgb: Bytes, marks: Marks, ink: Ink, tolerances: Tolerances) -> tuple[Reading | None, bool]:
    """Return the group or solid that explains the marks, if any, and whether no single figure need be looked for."""
    fits = (family.fit(rgb, marks, ink, tolerances) for family in FAMILIES.values() if family.fit)
    if (found := next(filter(None, fits), None)) is None:
        return None, False
    vertices = ink.frame.to_image(np.ascontiguousarray(found.vertices, float))
    figure, width = CATALOG[found.figure], found.stroke + 2 * ink.pixel_scale
    paths = figure.paths(vertices)
    if figure.family == "solid":
        color, behind = _color_of_solid(rgb, vertices, paths, width)
    elif len(parts := [part for path in paths if (part := _color_of_shape(rgb, path, width))]) == len(paths):
        color, behind = common_color([part[:2] for part in parts]), np.median([part[2] for part in parts], axis=0)
    else:
        return None, False
    points = tuple(map(tuple, vertices.tolist()))
    measurements = {"size": marks.size, "stroke": found.stroke, "grain": ink.pixel_scale, "misfit": found.misfit}
    reading = Reading(found.figure, found.count, color, None, points, measurements, name_color(*behind), found.ignored)
    return replace(reading, doubt=found.doubt), found.is_all and found.doubt is None


def _color_of_solid(rgb: Bytes, vertices: Floats, edges: list[Floats], width: float) -> tuple[str, Floats]:
    """Return the colour of a solid's faces, or else of its silhouette, since hidden edges are often paler or grey.

    The shade behind it comes second.
    """
    hull = cv2.convexHull(vertices.astype(np.float32))[:, 0]
    body, seams = np.zeros((2, *rgb.shape[:2]), np.uint8)
    cv2.fillConvexPoly(body, hull.astype(np.int32), 1)
    cv2.polylines(seams, [edge.astype(np.int32) for edge in edges], False, 1, round(width))
    around = rgb[::2, ::2][(grown(body, round(3 * width)) > body | seams)[::2, ::2]]
    behind = typical(around if len(around) else rgb[0])
    levels, corners = levels_over(rgb, behind), as_points(hull)
    outline = ink_color(rgb, levels * seams, behind)
    fills = rgb[::3, ::3][(body > grown(seams, round(width / 2)))[::3, ::3]].astype(float)
    if not len(fills) or np.abs(typical(fills) - behind).max() <= 2 * limits.LEAST_CONTRAST:
        sides = inks_of_parts(rgb, levels, behind, np.column_stack([corners, np.roll(corners, 1)]), round(width))
        return common_color(sides or [outline]), behind
    # Shade and gloss both take chroma away, so the face that has most chroma and light has the solid's own colour.
    fills = fills[np.argsort((np.ptp(fills, axis=1) + limits.LEAST_CONTRAST) * fills.max(axis=1), kind="stable")]
    fill = fills[-len(fills) // 8]
    darker = fills[np.argsort(fills.sum(axis=1), kind="stable")[len(fills) // 4]]
    if all(yields_to_outline(each, outline[0], behind) for each in (fill, darker)):
        return outline[1], behind
    hued = fills[np.ptp(fills, axis=1) >= np.ptp(fill) / 2]
    order = np.argsort(np.angle(hued @ _HUE / (fill @ _HUE + 1e-9)), kind="stable")
    ends = hued[order[[len(hued) // 8, -len(hued) // 8]]]
    return MIXED if is_mixed([(each, name_color(*each)) for each in ends]) else name_color(*fill), behind


def _color_of_shape(rgb: Bytes, path: Floats, width: float) -> tuple[Floats, str, Floats] | None:
    """Return the shade and name of a shape, and the shade behind it; None if it holds another."""
    size = float(np.ptp(path, axis=0).max())
    width = min(width, 3 + size / 8)
    left, top = (path.min(axis=0) - width - 4).astype(int).clip(0)
    right, bottom = (path.max(axis=0) + width + 5).astype(int)
    patch, corners = np.ascontiguousarray(rgb[top:bottom, left:right]), [(path - (left, top)).astype(np.int32)]
    band = cv2.polylines(np.zeros(patch.shape[:2], np.uint8), corners, False, 1, round(width))
    body = cv2.fillPoly(band.copy(), corners, 1)
    behind = typical(patch[body == 0] if not body.all() else rgb[0])
    outline, name = ink_color(patch, np.where(band, levels_over(patch, behind), 0), behind)
    core = cv2.erode(body, np.ones((3, 3), np.uint8), iterations=round(1.5 * width), borderValue=0)
    if not core.any():
        return outline, name, behind
    fill = typical(patch[body > band])
    side = round(limits.NESTED_PATCH * np.sqrt(body.sum())) + 1
    is_foreign = (levels_over(patch, fill) > limits.FOREIGN_FILL) & (body > band)
    has_a_patch = cv2.erode(is_foreign.view(np.uint8), np.ones((side, side), np.uint8), borderValue=0).any()
    if has_a_patch or is_foreign.sum() > (body > band).sum() / 4:  # the latter is a band round an inner shape
        return None
    if yields_to_outline(fill, outline, behind):
        return outline, name, behind
    return fill, name_color(*fill), behind
