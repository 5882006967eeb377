"""Each design is registered here under its figure's name, in the order of the evaluator's catalog."""

from . import group_figures, plane_figures, solid_figures
from .design import Design

DESIGNS: dict[str, Design] = {
    "parallel_lines": plane_figures.PARALLEL_LINES,
    "regular_polygon": plane_figures.REGULAR_POLYGON,
    "irregular_polygon": plane_figures.IRREGULAR_POLYGON,
    "triangles": group_figures.TRIANGLES,
    "squares": group_figures.SQUARES,
    "circles": group_figures.CIRCLES,
    "prism": solid_figures.PRISM,
    "pyramid": solid_figures.PYRAMID,
}
