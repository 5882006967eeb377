"""The robust reader: ground, contrast, ink, marks, then lines or an outline, then colour."""

from ...support.jit import Bytes
from .. import tolerances as limits
from ..record import Reading
from ..tolerances import Tolerances
from .colors import find_colors
from .contrast import find_contrast
from .fills import has_inner_figure, is_filled, is_inked_throughout, silhouette
from .ground import find_ground
from .ink import Ink, find_ink
from .lines import read_lines
from .marks import Marks, find_marks
from .outlines import read_loop, read_ring
from .sketches import Loop, find_loop
from .verdict import Verdict, exception


def read_robust(rgb: Bytes, tolerances: Tolerances) -> Reading:
    ground = find_ground(rgb)
    contrast = find_contrast(rgb, ground, tolerances.faint)
    measurements = {"contrast": float(contrast.peak), "noise": float(contrast.noise)}
    if contrast.peak <= max(contrast.floor, limits.LEAST_SIGNAL * contrast.noise):
        is_quiet = contrast.noise <= limits.LEAST_CONTRAST
        return Reading(exception="blank" if is_quiet else "unresolved", measurements=measurements)
    ink = find_ink(contrast)
    marks = find_marks(ink)
    if marks is None:
        return Reading(exception="unresolved", measurements=measurements)
    verdict = _read_marks(marks, ink, contrast.rgb, tolerances)
    measurements |= {"size": marks.size, "stroke": marks.stroke, "grain": ink.grain, **verdict.measurements}
    color, background = find_colors(contrast, ground, ink)
    if verdict.vertices is None:
        return Reading(color=color, exception=verdict.name, measurements=measurements, background=background)
    vertices = tuple(map(tuple, ink.to_image(verdict.vertices).tolist()))
    return Reading(verdict.name, verdict.count, color, None, vertices, measurements, background)


def _read_marks(marks: Marks, ink: Ink, rgb: Bytes, tolerances: Tolerances) -> Verdict:
    if marks.size < limits.LEAST_SIZE * ink.grain or marks.dirt > limits.SPECK_AREA:
        return exception("unresolved")
    lines = read_lines(marks, ink.grain, tolerances)
    if lines is not None and (lines.name == "parallel_lines" or len(marks.outlines) < 3):
        return lines
    if ring := read_ring(marks, ink, tolerances):
        return ring
    if is_filled(marks, ink):
        return _read_fill(marks, ink, rgb, tolerances)
    loop = find_loop(marks, tolerances)
    if not isinstance(loop, Loop) and marks.holes and is_inked_throughout(marks, ink):
        return _read_fill(marks, ink, rgb, tolerances)  # its mottled fill looked like strokes
    verdict = read_loop(loop, marks, ink, tolerances) if isinstance(loop, Loop) else loop
    # Separate straight strokes are a polygon if they all but meet, and otherwise lines.
    return lines if lines is not None and verdict.count is None else verdict


def _read_fill(marks: Marks, ink: Ink, rgb: Bytes, tolerances: Tolerances) -> Verdict:
    if has_inner_figure(marks.outlines[0], ink, rgb):
        return exception("multiple")
    verdict = _read_edge(marks, ink, tolerances)
    if verdict.name == "star" or verdict.measurements.get("ruled"):
        return verdict
    if marks.flaws or marks.holes:
        # A mottled fill is holed only beside its brighter patches. The ground itself shows through a scribble.
        whole = find_marks(ink._replace(field=silhouette(ink)))
        if whole is not None and len(whole.outlines) == 1 and not whole.holes and not whole.flaws:
            mottled = _read_edge(whole, ink, tolerances)
            verdict, marks = (mottled, whole) if mottled.count else (verdict, marks)
    return exception("tangled", flaws=marks.flaws) if marks.flaws >= limits.RIDDLED else verdict


def _read_edge(marks: Marks, ink: Ink, tolerances: Tolerances) -> Verdict:
    outline = marks.outlines[0]
    return read_loop(Loop(outline.points, outline.length), marks._replace(stroke=0.0), ink, tolerances)
