"""Flat drawings that are also views of a solid: a tile, a house, or a polygon with spokes, diagonals or a height."""

import numpy as np

from ...support.arrays import Flags, Points
from .. import tolerances as limits
from ..fits.lines import any_cross
from .views import View, holds
from .wires import depths_in

# Of a prism on four sides, any two opposite faces can be taken for its bases.
_OPPOSITE_FACES = np.array([[[0, 1, 2, 3], [4, 5, 6, 7]], [[0, 1, 5, 4], [3, 2, 6, 7]], [[1, 2, 6, 5], [0, 3, 7, 4]]])
_SAME_CORNER = limits.SAME_CORNER * limits.WIRE_SIZE


def has_depth(view: View, silhouette: Points, is_dashed: Flags, is_lit: bool, reach: float) -> bool:
    """Say whether a person would see a view as a solid. `is_lit` says that its faces differ in shade."""
    depths = depths_in(silhouette, view.segments.mean(axis=1)) - reach
    is_lifted = depths_in(silhouette, view.corners).max() > reach
    if len(silhouette) == 3 and (depths > 0.75 * _SAME_CORNER).sum() < 2 and (is_lit or not is_lifted):
        return False  # it is a triangle with its height
    if any_cross(*view.segments[is_dashed].T):  # hidden edges never cross each other
        return False
    if not (_is_a_prism(view) if view.figure == "prism" else _is_a_pyramid(view, bool(is_dashed.any()))):
        return False
    if view.is_seen.all():  # a hexagon with six spokes is also a cube, two of whose corners coincide
        gaps = np.abs(view.corners[:, None] - view.corners)[np.triu_indices(len(view.corners), 1)]
        return bool(is_lit or gaps.min() > reach or is_dashed.any())
    if abs(view.axis) < limits.THINNEST * np.abs(view.base[:, None] - view.base).max():
        return False  # it is a tile
    inner = view.segments[depths > 0]
    return len(inner) > 1 or _is_a_fold(view, silhouette, inner[0], is_lit)


def _is_a_prism(view: View) -> bool:
    """Say whether the bases are alike, as a frustum's are not, and lie further apart than an outline and its shadow."""
    bases = np.split(view.corners, 2)
    opposites = view.corners[_OPPOSITE_FACES] if len(view.corners) == 8 else np.array([bases])
    widths = np.abs(opposites[..., None] - opposites[..., None, :]).max(axis=(2, 3))
    tapers = (widths.min(axis=1) <= limits.FRUSTUM * widths.max(axis=1)).any()
    is_flat = abs(view.axis) < limits.FLAT_PATTERN * widths.max()
    return not tapers and not is_flat and not any(holds(*pair) for pair in (bases, bases[::-1]))


def _is_a_pyramid(view: View, has_dashes: bool) -> bool:
    """Say whether the lateral edges are more than spokes to the centre, or the diagonals of a parallelogram."""
    corners = view.corners
    offsets = (corners - corners.mean()) / np.abs(corners[:, None] - corners).max()
    if len(corners) > 4:
        return not holds(view.base, corners[-1:]) or bool(abs(offsets[-1]) > limits.APEX_OFFSET)
    is_parallelogram = np.abs(offsets[0] + offsets[1:]).min() < limits.FLAT_PATTERN
    return bool(np.abs(offsets).min() >= limits.FLAT_PATTERN and (has_dashes or not is_parallelogram))


def _is_a_fold(view: View, silhouette: Points, edge: Points, is_lit: bool) -> bool:
    """Say whether the only edge within a silhouette is a fold, and not a diagonal or the eaves of a house."""
    start, end = edge
    if view.figure == "prism":
        return is_lit or bool(abs(np.cos(np.angle(view.axis / (end - start)))) > limits.SAME_CORNER)
    if view.margin < np.inf or (is_lit and len(view.base) == 3):  # two triangles, which must be no parallelogram
        return bool(abs(silhouette.mean() - edge.mean()) > _SAME_CORNER / 4)
    heights = np.abs(((view.corners - start) / (end - start)).imag)
    return is_lit and bool(heights[-1] > heights[:-1].max())
