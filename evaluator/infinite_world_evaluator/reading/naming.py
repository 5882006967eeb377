"""The last stage: the cheapest description is given a colour and any doubt, and becomes a reading."""

from dataclasses import replace

import cv2
import numpy as np

from ..support.arrays import Floats
from . import tolerances as limits
from .choose.candidates import Candidate
from .choose.cost import Description
from .choose.ownership import Own, stroked
from .colors import MIXED, common_color, ink_color, inks_of_parts, name_color, yields_to_outline
from .fits.verdict import doubt_of_fit
from .record import Reading
from .separate.contrast import levels_over
from .separate.edges import Picture, grown, typical


def name(found: list[Description], picture: Picture) -> Reading:
    """Return the reading that the first of some descriptions makes, in the picture's coordinates."""
    candidate, own = found[0][:2]
    verdict, ignored, compound = candidate.verdict, found[0].ignored, candidate.compound
    stroke = own.outer - own.inner if candidate.rings else float(np.median(candidate.widths))
    measurements = {"size": candidate.size, "stroke": stroke, "cost": float(found[0].cost), **verdict.measurements}
    if compound:
        color, background, ignored = compound.color, compound.background, tuple(sorted({*ignored, *compound.ignored}))
    else:
        color, background, measurements["contrast"] = _colors(candidate, own, picture)
    if verdict.vertices is None:
        return Reading(None, None, color, verdict.name, (), measurements, background, ignored)
    vertices = tuple(map(tuple, verdict.vertices.tolist()))
    doubt = _doubt(found, picture, color) or (compound.doubt if compound else doubt_of_fit(verdict))
    return Reading(verdict.name, verdict.count, color, None, vertices, measurements, background, ignored, doubt)


def moved(reading: Reading, scale: int, origin: complex) -> Reading:
    """Return a reading in the coordinates of the larger picture that its own was cut from."""
    points = tuple((round(scale * x + origin.real, 2), round(scale * y + origin.imag, 2)) for x, y in reading.vertices)
    sizes = {key: scale * value for key, value in reading.measurements.items() if key in ("size", "stroke")}
    return replace(reading, vertices=points, measurements={**reading.measurements, **sizes})


def is_visible(reading: Reading, shape: tuple[int, ...], background: Floats) -> bool:
    """Say whether a figure is large and light enough for a person to see it as the picture's subject."""
    least = limits.LEAST_SPAN * min(shape[:2])
    if reading.measurements["size"] < least and np.ptp(reading.vertices, axis=0).max() < least:
        return False
    behind = max(0.0, sum(background.tolist()) / 3)
    values = behind, behind + reading.measurements.get("contrast", 255)
    dark, light = (116 * ((value / 255) ** 2.2 + limits.FLARE) ** (1 / 3) for value in values)  # CIE lightness
    return bool(light - dark >= limits.LEAST_LIGHTNESS)


def _doubt(found: list[Description], picture: Picture, color: str | None) -> str | None:
    """Return a doubt if a description with another verdict costs nearly as little, or the best is dear itself."""
    best, *rivals = found
    lead = limits.CLEAR_COST * (1 if best.candidate.verdict.is_ruled else 2)
    for rival in (it for it in rivals if it.cost < best.cost + lead):
        count = None if rival.further else rival.candidate.verdict.count
        if count != best.candidate.verdict.count:
            return f"it can also be read as {count or rival.further or rival.candidate.verdict.name}"
        if rival.candidate.verdict.name != best.candidate.verdict.name:
            return f"it can also be read as {rival.candidate.verdict.name.replace('_', ' ')}"
    if best.has_a_fold:
        return "its shading may be the faces of a solid"
    if best.own.support < limits.FIRM_SUPPORT:
        return "part of the figure is faint or hidden"
    if best.cost > limits.NO_FIGURE_COST - 4 * limits.CLEAR_COST:
        return "most of the ink was set aside"
    return "some of the figure may be decoration" if color == MIXED and best.ignored else None


def _colors(candidate: Candidate, own: Own, picture: Picture) -> tuple[str, str, float]:
    """Return the names of the figure's colour and of the background's, and the levels between the two."""
    rgb, stroke = picture.rgb, stroked(picture, candidate, candidate.widths)
    if candidate.rings:
        within, beyond = (stroked(picture, candidate, 2 * max(0, reach) + 2) for reach in (-own.inner, own.outer))
        stroke = np.where(own.inside, within, beyond)
    body, step = grown(stroke | own.inside, 1), 1 + int(candidate.size) // 100
    around = rgb[::step, ::step][(grown(body, 3 + int(candidate.size / 6)) > body)[::step, ::step]]
    background = typical(around if len(around) else rgb[0])
    levels = levels_over(rgb, background)
    if not candidate.rings and candidate.widths.min() > 3.5:  # the middle of a bar is its fill
        core = np.asarray(cv2.erode(stroke, np.ones((3, 3), np.uint8)), np.uint8)
        stroke = core if core.any() and name_color(*typical(rgb[core > 0])) != "white" else stroke
    if own.fill is not None:  # the stroke's mask reaches into the fill
        unlike_fill = stroke * (levels_over(rgb, own.fill) > limits.LEAST_CONTRAST)
        stroke = unlike_fill if (levels * unlike_fill).any() else stroke
    corners = candidate.corners
    parts = np.column_stack([corners, np.roll(corners, 1)]) if candidate.rings else corners.reshape(-1, 2)
    width, levels = max(2, int(6 + candidate.size / 20 if candidate.rings else candidate.widths.max())), levels * stroke
    inks = inks_of_parts(rgb, levels, background, parts, width) or [ink_color(rgb, levels, background)]
    names = [each for _, each in inks]
    shade, _ = max(inks, key=lambda ink: names.count(ink[1]))
    contrast = max(float(np.linalg.norm(it - background)) for it in (shade, own.fill) if it is not None) / 3**0.5
    if own.fill is not None and not yields_to_outline(own.fill, shade, background):
        return name_color(*own.fill), name_color(*background), contrast
    return common_color(inks), name_color(*background), contrast
