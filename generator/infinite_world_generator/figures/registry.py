"""Each design is registered here under the name that its figure has in the evaluator's catalog."""

from infinite_world_evaluator.language.answers import KINDS
from infinite_world_evaluator.language.targets import Target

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


def wordings_of(figure: str, kind: str) -> tuple[str, ...]:
    """Return the ways to ask a kind of question of a figure. There are none if its class gives no answer."""
    design, truth = DESIGNS[figure], KINDS[kind].truth
    has_answer = truth and truth(Target(figure, design.counts[-1], "red"))
    return design.questions.get(kind, KINDS[kind].wordings) if has_answer else ()
