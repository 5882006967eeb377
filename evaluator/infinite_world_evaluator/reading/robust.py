"""The robust reader: propose figures, fit each, account for the rest of the ink, and choose.

A bare figure, which is one ink on a flat background, has a single candidate and is read at once.
"""

from dataclasses import replace

import cv2
import numpy as np

from ..support.jit import Bytes, Floats
from . import tolerances as limits
from .assembling import read_compound
from .bare import Bare
from .choice.choosing import Explanation, explain
from .choice.coloring import find_color
from .choice.doubts import doubt_of_choice
from .color_layer import read_color_layer
from .cropping import find_view
from .fits.lines import are_dashes
from .pixels.background import Background
from .pixels.edges import find_edges
from .pixels.orientation import standard_frame
from .record import Point, Reading
from .tolerances import Tolerances

_BACKDROPS = {"axes", "frame", "grid", "horizon", "shadow", "texture"}


def read_robust(rgb: Bytes, tolerances: Tolerances) -> Reading:
    """Read the figure in RGB pixels."""
    view = find_view(rgb, tolerances)
    return view.in_the_original(_read_against(view.rgb, view.background, view.bare, tolerances))


def _read_against(rgb: Bytes, background: Background, bare: Bare, tolerances: Tolerances) -> Reading:
    """Read pixels whose background is known, by the cheapest means that settles them."""
    if bare.reading.exception == "blank" or (bare.is_one_ink and bare.is_whole):
        return bare.reading
    if bare.reading.exception and _is_static(rgb):
        return bare.reading
    compound, is_plain = read_compound(rgb, *bare.traced, tolerances) if bare.traced else (None, False)
    if compound and is_plain:
        if not bare.is_one_ink and _are_dots(compound):  # they may mark the corners of a dimmer polygon
            reading = _read_decorated(rgb, bare, tolerances)
            if str(reading.figure).endswith("polygon") and reading.count == compound.count and reading.ignored:
                return reading
        return compound
    may_have_grey = not bare.is_one_ink or bare.reading.measurements["noise"] > limits.LEAST_CONTRAST
    colored = read_color_layer(rgb, background, tolerances) if may_have_grey else None
    if colored and not _loses_lines(bare, colored.count):
        return replace(colored, measurements={**bare.reading.measurements, **colored.measurements})
    if bare.is_coarse and bare.is_one_mark and (bare.is_one_ink or bare.reading.exception == "star"):
        return bare.reading
    reading = _read_decorated(rgb, bare, tolerances)
    return compound if compound and reading.exception else reading


def _is_static(rgb: Bytes) -> bool:
    """Say whether most pixels differ widely from the next, as in an untrained model's noise."""
    rows = rgb[:: 1 + len(rgb) // limits.BACKGROUND_SAMPLES].astype(np.int16)
    steps = np.abs(np.diff(rows, axis=1)).max(axis=2)
    return bool(2 * np.count_nonzero(steps > limits.STATIC) > steps.size)


def _are_dots(compound: Reading) -> bool:
    """Say whether a group's shapes are tiny beside the space between them."""
    return bool(compound.measurements["size"] < limits.DOT_SHARE * np.ptp(compound.vertices, axis=0).max())


def _loses_lines(bare: Bare, count: int | None) -> bool:
    """Say whether a count leaves out some of the bare parallel lines, though too few to be shadows or gaps."""
    lines = bare.reading.count if bare.is_whole and bare.reading.figure == "parallel_lines" else None
    return bool(lines and count and count < lines <= 1.5 * count)


def _read_decorated(rgb: Bytes, bare: Bare, tolerances: Tolerances) -> Reading:
    """Explain the picture at the working size and in a standard orientation, which mirrors and turns do not change."""
    scale = -(-max(rgb.shape) // limits.WORK_SIDE)
    height, width = (max(1, round(side / scale)) for side in rgb.shape[:2])
    small = np.asarray(cv2.resize(rgb, (width, height), interpolation=cv2.INTER_AREA), np.uint8)
    frame = standard_frame(np.asarray(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)), (0, height, 0, width))
    picture = find_edges(np.ascontiguousarray(frame.crop(small)))
    is_tiny = bare.is_coarse and max(rgb.shape) < limits.COARSE  # a glow is coarse too, but has a sharp core
    layers = 1 if bare.is_one_ink else 3 if is_tiny else None  # one hue leaves only the ink and its core
    found = explain(picture, tolerances, layers) if picture.strong > picture.texture else []
    if not found or not found[0].is_admissible:
        return _without_explanation(bare, found)
    candidate, claim, account = found[0][:3]
    verdict = candidate.verdict
    if _is_the_bare_reading_better(bare, found[0], is_tiny):
        return bare.reading
    color, background = find_color(candidate, claim, picture)
    sizes = {"size": candidate.size * scale, "stroke": max(claim.outer - claim.inner, 0) * scale}
    if not candidate.is_closed:
        sizes["stroke"] = float(np.median(candidate.widths)) * scale
    measurements = {**bare.reading.measurements, **sizes, **verdict.measurements}
    reading = Reading(None, None, color, verdict.name, (), measurements, background, tuple(sorted(account.ignored)))
    if verdict.vertices is None:
        return reading
    vertices = _points(frame.to_image(verdict.vertices + 0.5) * scale)
    doubt = doubt_of_choice(found, picture, color)
    return replace(reading, figure=verdict.name, count=verdict.count, exception=None, vertices=vertices, doubt=doubt)


def _is_the_bare_reading_better(bare: Bare, best: Explanation, is_tiny: bool) -> bool:
    """Say whether an explanation takes debris for decoration, or is only a rougher look at the same ink."""
    candidate, claim, account = best[:3]
    is_most_of_the_ink = candidate.is_closed and claim.share > 0.5
    is_most_of_the_ink |= bool(bare.reading.exception) and claim.share > 1 - limits.STRAY_INK
    is_exact = candidate.verdict.is_ruled and claim.support >= limits.FIRM_SUPPORT
    is_clear = is_exact and (is_most_of_the_ink or account.ignored <= _BACKDROPS)
    # A glow or a grain makes the ink of a large picture look coarse, though its edges are sharp.
    is_clear |= not (is_tiny or bare.is_whole) and claim.share > limits.LEAST_SUPPORT and bool(account.ignored)
    if bare.is_coarse and not is_clear:
        return True
    if bare.is_one_mark and bare.reading.exception == "tangled" and account.ignored == {"symbol"}:
        sizes = bare.reading.measurements  # thin strokes that branch from the outline are a wireframe's edges
        return sizes["stroke"] < limits.WIRE_STROKE * sizes["size"]
    if not candidate.is_closed and _loses_lines(bare, count := candidate.verdict.count):
        # A dim line between close neighbours has hardly any edge of its own, and one line is no shadow of several.
        return not account.ignored or (account.ignored == {"shadow"} and bare.reading.count == (count or 0) + 1)
    # A label stands apart from the figure. Where all the ink is one whole figure, it is only a piece of the stroke.
    ignored = account.ignored - {"label"} if bare.is_one_mark and bare.is_whole else account.ignored
    if ignored or candidate.drawn < 1:
        return False
    return bare.is_one_ink if bare.reading.exception else bare.is_coarse and bare.is_whole and candidate.is_closed


def _without_explanation(bare: Bare, found: list[Explanation]) -> Reading:
    """Name the exception. Coarse or enlarged strokes have false edges beside them, so their bare reading stands."""
    reading = bare.reading
    if reading.figure == "lines" and are_dashes(np.array(reading.vertices), reading.measurements["stroke"]):
        return Reading(exception="open", measurements=reading.measurements)
    if reading.exception or (bare.is_one_ink and reading.figure == "lines" and not found):
        return reading
    is_confirmed = bool(found) and found[0].candidate.verdict.count == reading.count
    may_ring = bare.is_coarse or (bare.is_whole and reading.measurements["grain"] > 1)
    may_ring |= is_confirmed and reading.measurements["size"] < limits.COARSE
    if may_ring and reading.measurements["stroke"] < limits.SOLID * reading.measurements["size"]:
        return replace(reading, doubt="some of the ink is not explained")
    name = found[0].account.unexplained if found else "unresolved"
    return Reading(exception=name, measurements=reading.measurements)


def _points(vertices: Floats) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in vertices.tolist())
