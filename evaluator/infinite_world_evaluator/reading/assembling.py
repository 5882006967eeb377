"""The reading of a compound figure: each family's fit is tried on the ink, and what it finds is given a colour."""

from dataclasses import replace

import cv2
import numpy as np

from ..support.arrays import Bytes, Floats
from . import tolerances as limits
from .catalog import CATALOG, FAMILIES
from .colors import ink_color, is_mixed, name_color, yields_to_outline
from .compounds.solids import fit_shaded_solid
from .record import MIXED, Reading
from .separate.contrast import levels_over
from .separate.edges import typical
from .tolerances import Tolerances
from .trace.ink import Ink
from .trace.marks import Marks

_HUE = np.exp(2j * np.pi * np.arange(3) / 3)  # the angle of a colour's product with this is its hue


def read_compound(rgb: Bytes, marks: Marks, ink: Ink, tolerances: Tolerances) -> tuple[Reading | None, bool]:
    """Return the group or solid that explains the marks, if any, and whether no single figure need be looked for."""
    fits = (family.fit(marks, ink, tolerances) for family in FAMILIES.values() if family.fit)
    if (found := next(filter(None, fits), None)) is None:
        return None, False
    vertices = ink.frame.to_image(np.ascontiguousarray(found.vertices, float))
    paths = CATALOG[found.figure].paths(vertices)
    if len(paths[0]) == 2:  # a solid has the colour of its silhouette, as hidden edges are often paler or grey
        hull = cv2.convexHull(vertices.astype(np.float32))
        paths = [edge for edge in paths if cv2.pointPolygonTest(hull, edge.mean(axis=0).tolist(), True) < 0.5]
    parts = [part for path in paths if (part := _color_of(rgb, path, found.stroke + 2 * ink.pixel_scale))]
    if not parts or len(parts) < len(paths):
        return None, False
    inks = [(color, name) for color, name, _ in parts]
    names = [name for _, name in inks]
    color = MIXED if is_mixed(inks) else max(names, key=names.count)
    behind = np.median([each for _, _, each in parts], axis=0)
    if color == MIXED and len(paths[0]) == 2:  # its edges may only lie beside faces of unlike shades
        faces, is_filled = _color_of_faces(rgb, found.figure, vertices, found.stroke, behind) or (color, False)
        color = faces if is_filled else color
    points = tuple(map(tuple, vertices.tolist()))
    measurements = {"size": marks.size, "stroke": found.stroke, "grain": ink.pixel_scale}
    reading = Reading(found.figure, found.count, color, None, points, measurements, name_color(*behind), found.ignored)
    return replace(reading, doubt=found.doubt), found.doubt is None


def read_shaded_solid(rgb: Bytes, tolerances: Tolerances) -> Reading | None:
    """Return the prism or pyramid whose shaded faces the picture shows, or None."""
    scale = -(-max(rgb.shape) // limits.FACES_SIDE)
    if min(rgb.shape[:2]) < scale * limits.LEAST_SIZE:
        return None
    small = np.asarray(cv2.resize(rgb, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA), np.uint8)
    behind = typical(np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]]))
    if (found := fit_shaded_solid(small, behind, tolerances)) is None:
        return None
    if (colored := _color_of_faces(small, found.figure, found.vertices, found.stroke, behind)) is None:
        return None
    color, vertices = colored[0], (found.vertices + 0.5) * scale
    measurements = {"size": float(np.ptp(vertices, axis=0).max()), "stroke": scale * found.stroke, "grain": 1.0}
    points = tuple(map(tuple, vertices.round(2).tolist()))
    return Reading(found.figure, found.count, color, None, points, measurements, name_color(*behind), (), found.doubt)


def _color_of_faces(
    rgb: Bytes, figure: str, vertices: Floats, stroke: float, behind: Floats
) -> tuple[str, bool] | None:
    """Return a solid's colour, and whether its faces give that and not its edges; None if no face shows."""
    edges = [edge.round().astype(np.int32) for edge in CATALOG[figure].paths(vertices)]
    seams = cv2.polylines(np.zeros(rgb.shape[:2], np.uint8), edges, False, 1, round(stroke) + 2)
    fills = rgb[cv2.fillConvexPoly(np.zeros_like(seams), cv2.convexHull(np.concatenate(edges)), 1) > seams][::7]
    if not len(fills):
        return None
    # Shade and gloss both take chroma away, so the face that has most of it has the solid's own colour.
    fills = fills[np.argsort(np.ptp(fills, axis=1), kind="stable")].astype(float)
    fill = fills[-len(fills) // 12]
    hued = fills[np.ptp(fills, axis=1) >= np.ptp(fill) / 2]
    order = np.argsort(np.angle(hued @ _HUE / (fill @ _HUE + 1e-9)), kind="stable")
    outline, color = ink_color(rgb, np.where(seams, levels_over(rgb, behind), 0), behind)
    if yields_to_outline(fill, outline, behind):
        return color, False
    ends = hued[order[[len(hued) // 8, -len(hued) // 8]]]
    return MIXED if is_mixed([(each, name_color(*each)) for each in ends]) else name_color(*fill), True


def _color_of(rgb: Bytes, path: Floats, width: float) -> tuple[Floats, str, Floats] | None:
    """Return the shade and name of a shape or an edge, and the shade behind it; None if a shape holds another."""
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
    if len(path) == 2 or not core.any():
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
