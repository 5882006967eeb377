"""The last stage: a figure is given its colour, from the picture's pixels along its paths and within them."""

from collections.abc import Mapping

import cv2
import numpy as np

from ..support.arrays import Bytes, Flags, Floats, Points, as_pairs, as_points, evenly, sample, typical
from . import tolerances as limits
from .catalog import family_of
from .choose.candidates import Candidate, paths_of
from .colors import ink_color, is_mixed, name_color, yields_to_outline
from .fits.verdict import doubt_of_fit
from .record import MIXED, Reading
from .separate.contrast import levels_over

_HUE = np.exp(2j * np.pi * np.arange(3) / 3)  # the angle of a colour's product with this is its hue
_SURROUNDINGS = np.array([0.02, 0.06, 0.1, 0.14])  # shares of size beyond a figure, at which its background is taken
_DISC = np.sqrt(np.arange(400) / 400) * np.exp(2.39996j * np.arange(400))  # evenly spread over the unit disc

Ink = tuple[Floats, str]  # a shade and its name


def name(rgb: Bytes, candidate: Candidate, pen: float, measurements: Mapping[str, float]) -> Reading:
    """Return the reading of a figure or a closed curve, whose strokes are `pen` pixels wide."""
    verdict, family = candidate.verdict, family_of(candidate.verdict.name)
    paths = paths_of(verdict) or candidate.paths
    hull = as_points(cv2.convexHull(as_pairs(np.concatenate(paths)).astype(np.float32))[:, 0])
    background = _background(rgb, hull := np.append(hull, hull[0]), pen)
    if family == "lines":
        inks = [_stroke(rgb, path, pen, background, None) for path in paths]
    else:  # a solid has the colour of its silhouette, as hidden edges are often paler or grey
        rings = [hull] if family == "solid" else paths
        inks = [ink for ring in rings for ink in _shape(rgb, ring, pen, background, family)]
    contrasts = [float(np.linalg.norm(shade - background)) / 3**0.5 for shade, _ in inks]
    least = min(max(contrasts), 3 * limits.LEAST_CONTRAST)
    inks = [ink for ink, contrast in zip(inks, contrasts, strict=True) if contrast >= least]
    names, ground = [each for _, each in inks], name_color(*background)
    color, size = MIXED if is_mixed(inks) else max(names, key=names.count), float(np.ptp(as_pairs(hull), axis=0).max())
    measurements = {**measurements, **verdict.measurements, "size": size, "stroke": pen, "contrast": max(contrasts)}
    if verdict.vertices is None:
        return Reading(None, None, color, verdict.name, (), measurements, ground)
    vertices = tuple(map(tuple, verdict.vertices.round(2).tolist()))
    return Reading(verdict.name, verdict.count, color, None, vertices, measurements, ground, (), doubt_of_fit(verdict))


def _background(rgb: Bytes, hull: Points, pen: float) -> Floats:
    """Return the typical colour round a convex hull, or that of the picture's corners if it leaves no room."""
    size = float(np.abs(hull - hull[0]).max())
    rim = evenly(hull, size / 30 + 1e-6)
    places = (rim + _across(rim) * (pen / 2 + 2 + size * _SURROUNDINGS[:, None])).ravel()
    places = places[_is_within(rgb, places)]
    return typical(sample(rgb, places) if len(places) else rgb[[0, -1]][:, [0, -1]])


def _shape(rgb: Bytes, ring: Points, pen: float, background: Floats, family: str | None) -> list[Ink]:
    """Return the colour of a closed path's fill, or else those of its outline and of each of its sides."""
    inside = _inside(rgb, ring, pen)
    fills = [] if not len(inside) else _faces(inside) if family == "solid" else [typical(inside)]
    fill = fills[0] if fills else None
    outline = _stroke(rgb, ring, pen, background, fill)
    if fill is not None and not (pen and yields_to_outline(fill, outline[0], background)):
        return [(each, name_color(*each)) for each in fills]
    if family not in ("polygon", "solid") or (fill is not None and name_color(*fill) != "white"):
        return [outline]
    middles = np.column_stack([ring[:-1], ring[1:]]) @ np.array([[0.8, 0.2], [0.2, 0.8]])
    return [outline, *(_stroke(rgb, it, pen, background, fill) for it in middles if abs(it[1] - it[0]) > 2 * pen + 4)]


def _inside(rgb: Bytes, ring: Points, pen: float) -> Bytes:
    """Return an even sample of the colours within a closed path, or none if the same colour lies on both its sides."""
    rim = evenly(ring, np.abs(np.diff(ring)).sum() / 100 + 1e-6)
    radius, sense = np.abs(rim - rim.mean()).max(), np.sign((ring[:-1].conj() * ring[1:]).imag.sum())
    outward = sense * _across(rim) * (pen / 2 + 2 + radius / 50)
    steps = (sample(rgb, rim - outward).astype(int) - sample(rgb, rim + outward))[_is_within(rgb, rim + outward)]
    if len(steps) and np.abs(typical(steps)).max() <= 2 * limits.LEAST_CONTRAST:
        return rgb[0, :0]
    places, outline = rim.mean() + radius * _DISC[:: 1 + int(100 / (radius + 1))], as_pairs(ring).astype(np.float32)
    depths = np.array([cv2.pointPolygonTest(outline, (it.real, it.imag), True) for it in places.tolist()])
    return sample(rgb, places[depths > pen / 2 + 1])


def _faces(colors: Bytes) -> list[Floats]:
    """Return a shaded solid's own colour, and its two outermost hues too if they are mixed.

    Shade and gloss both take chroma away, so the face that has most of it has the solid's own colour.
    """
    ranked = colors[np.argsort(np.ptp(colors, axis=1), kind="stable")].astype(float)
    fill = ranked[-len(ranked) // 12]
    hued = ranked[np.ptp(ranked, axis=1) >= np.ptp(fill) / 2]
    order = np.argsort(np.angle(hued @ _HUE / (fill @ _HUE + 1e-9)), kind="stable")
    ends = hued[order[[len(hued) // 8, -len(hued) // 8]]]
    return [fill, *ends] if is_mixed([(each, name_color(*each)) for each in ends]) else [fill]


def _stroke(rgb: Bytes, path: Points, pen: float, background: Floats, fill: Floats | None) -> Ink:
    """Return the commonest ink in a strip along a path, but for what has the fill's colour."""
    places, reach = evenly(path, max(1.0, np.abs(np.diff(path)).sum() / 100)), round(pen / 2 + 1.5)
    strip = sample(rgb, places[:, None] + _across(places)[:, None] * np.arange(-reach, reach + 1))
    levels = levels_over(strip, background)
    if fill is not None and name_color(*fill) != "white":
        unlike_fill = levels * (levels_over(strip, fill) > limits.LEAST_CONTRAST)
        levels = unlike_fill if unlike_fill.any() else levels
    elif len(path) == 2 and pen > 3.5 and name_color(*typical(strip[:, reach])) != "white":
        levels[:, : reach // 2 + 1] = levels[:, -(reach // 2 + 1) :] = 0  # the middle of a bar is its fill
    shade, color = ink_color(strip, levels, background)
    if color in ("white", "pink"):  # the pale core of a neon tube is not its colour
        is_bold = levels > levels.max() / 3
        is_vivid = is_bold & (np.ptp(strip, axis=2) > np.ptp(shade) + limits.PLAIN_TINT)
        if is_vivid.sum() > is_bold.sum() / 3:
            return ink_color(strip, levels * is_vivid, background)
    return shade, color


def _across(path: Points) -> Points:
    """Return the unit vector across a path at each place. It points out of a closed path with a positive area."""
    return np.asarray(-1j * np.exp(1j * np.angle(np.gradient(path))))


def _is_within(rgb: Bytes, places: Points) -> Flags:
    return np.asarray(((as_pairs(places) > 0) & (as_pairs(places) < rgb.shape[1::-1])).all(axis=1))


def is_visible(reading: Reading, shape: tuple[int, ...], background: Floats) -> bool:
    """Say whether a figure is large and light enough for a person to see it as the picture's subject."""
    least = limits.LEAST_SPAN * min(shape[:2])
    if reading.measurements["size"] < least and np.ptp(reading.vertices, axis=0).max() < least:
        return False
    behind = max(0.0, sum(background.tolist()) / 3)
    values = behind, behind + reading.measurements.get("contrast", 255)
    dark, light = (116 * ((value / 255) ** 2.2 + limits.FLARE) ** (1 / 3) for value in values)  # CIE lightness
    return bool(light - dark >= limits.LEAST_LIGHTNESS)
