"""Ink that lies along the picture's border, so that the border does not show the background.

Parallel lines or an upright rectangle do so when they are cropped with no margin. Taken at its border's word, such a
picture shows the gaps between the lines, or the rectangle's inside. So it is given a margin of its true background.
A frame on the very edge does so too, and is cut off.
"""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from ..support.jit import Bytes, Floats
from . import tolerances as limits
from .bare import Bare, read_bare
from .colors import name_color
from .pixels.background import Background, find_background
from .pixels.contrast import levels_over
from .record import Reading
from .tolerances import Tolerances

_LIKENESS_TO_PAPER = {"white": 2, "gray": 1, "black": 1}  # any hue has 0
_GAPS_MAY_BE_LINES = "the gaps between the lines may be the lines"


class View(NamedTuple):
    """A picture as it is to be read, with a margin of its background added all round, or a frame cut off."""

    rgb: Bytes
    background: Background
    bare: Bare
    margin: int = 0  # pixels; it is negative where a frame was cut off
    doubt: str | None = None  # why the figure and the background may be the other way round

    def in_the_original(self, reading: Reading) -> Reading:
        """Return a reading of this view with the view's doubt, in the coordinates of the picture that was given."""
        if not (reading.figure and (self.margin or self.doubt)):
            return reading
        vertices = tuple((round(x - self.margin, 2), round(y - self.margin, 2)) for x, y in reading.vertices)
        ignored = tuple(sorted({"frame", *reading.ignored})) if self.margin < 0 else reading.ignored
        return replace(reading, vertices=vertices, ignored=ignored, doubt=reading.doubt or self.doubt)


def find_view(rgb: Bytes, tolerances: Tolerances) -> View:
    """Return a view of a picture whose border shows the background. For most pictures, that is the picture itself."""
    given = _view_of(rgb, tolerances)
    if _has_a_margin(given):
        return given
    return _without_a_frame(given, tolerances) or _with_a_margin(given, tolerances)


def _without_a_frame(given: View, tolerances: Tolerances) -> View | None:
    """Cut a thin frame from round parallel lines. With it, they would box in strips of background, as a ladder does."""
    rgb, frame, depth = given.rgb, given.background.surface[0], max(_insets(given))
    cut = depth + round(limits.EDGE_SLACK)
    if not depth or cut > limits.WIRE_STROKE * min(rgb.shape[:2]):
        return None
    sides = np.array([np.median(side, axis=0) for side in (rgb[0], rgb[-1], rgb[:, 0], rgb[:, -1])])
    if np.abs(sides - frame).max() > limits.LEAST_CONTRAST:
        return None
    inside = _view_of(np.ascontiguousarray(rgb[cut:-cut, cut:-cut]), tolerances)._replace(margin=-cut)
    lines, ground = inside.bare.reading, inside.background.surface[0]
    if not (inside.bare.is_whole and _is_a_set_of_lines(lines)):
        return None
    is_plain = np.mean(levels_over(inside.rgb, ground) <= limits.LEAST_CONTRAST) >= limits.PLAIN_GROUND
    if not is_plain or _likeness_to_paper(ground) <= _likeness_to_paper(frame):
        return None
    is_a_ladder = lines.color == name_color(*frame.tolist()) and not min(_insets(inside))
    return inside._replace(doubt=_GAPS_MAY_BE_LINES) if is_a_ladder else inside


def _with_a_margin(given: View, tolerances: Tolerances) -> View:
    """Add a margin if the border is the ink of parallel lines or of an outline."""
    if (tones := _find_tones(rgb := given.rgb)) is None:
        return given
    margin = max(rgb.shape) // 8 + 2  # enough that an outline is not taken for the new picture's frame
    pixels = cv2.copyMakeBorder(rgb, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=tones.ground.tolist())
    padded = _view_of(np.asarray(pixels, np.uint8), tolerances)._replace(margin=margin)
    if not padded.bare.is_whole:
        return given
    if _is_a_set_of_lines(padded.bare.reading):
        is_plain = tones.ground_share >= limits.PLAIN_GROUND
        return padded if is_plain else padded._replace(doubt=_GAPS_MAY_BE_LINES)
    likeness, stroke = _likeness_to_paper(tones.ground), (1 - tones.ground_share**0.5) / 2
    if str(padded.bare.reading.figure).endswith("polygon") and likeness and stroke <= limits.WIRE_STROKE:
        is_an_outline = likeness > _likeness_to_paper(tones.ink)
        return (padded if is_an_outline else given)._replace(doubt="the border may be an outline or a margin")
    return given


def _view_of(rgb: Bytes, tolerances: Tolerances) -> View:
    background = find_background(rgb)
    return View(rgb, background, read_bare(rgb, background, tolerances))


def _insets(view: View) -> tuple[int, int, int, int]:
    """Return how far a flat border's colour reaches in from the top, the bottom, the left and the right, or zeros."""
    if view.background.samples is not None or view.bare.traced is None:
        return 0, 0, 0, 0
    (top, bottom, left, right), (height, width) = view.bare.traced[1].frame.box, view.rgb.shape[:2]
    return top, height - bottom, left, width - right


def _has_a_margin(view: View) -> bool:
    """Say whether the border is flat, and has more room before any ink than a stroke would take."""
    if view.background.samples is None and view.bare.traced is None:
        return True
    (top, bottom, left, right), (height, width) = _insets(view), view.rgb.shape[:2]
    return bool(min((top + bottom) / height, (left + right) / width) > 2 * limits.WIRE_STROKE)


class _Tones(NamedTuple):
    """The two colours of a picture that has its ink along the border."""

    ground: Floats
    ink: Floats
    ground_share: float


def _find_tones(rgb: Bytes) -> _Tones | None:
    """Split a picture into two colours, and return them if much of its border has the one that is ink.

    The background is the colour that plainly covers more. Failing that, it is the one without a hue.
    """
    step = 1 + min(rgb.shape[:2]) // limits.BACKGROUND_SAMPLES
    sample = rgb[::step, ::step].reshape(-1, 3)
    bins = (sample // 32).astype(np.intp) @ (64, 8, 1)
    common = np.median(sample[bins == np.bincount(bins).argmax()], axis=0).round()
    levels = levels_over(rgb, common)
    is_other = levels > max(levels.max() // 2, limits.LEAST_CONTRAST)
    if not len(others := np.flatnonzero(is_other)):
        return None
    other = np.median(rgb.reshape(-1, 3)[others[:: 1 + len(others) // len(sample)]], axis=0).round()
    tones = _Tones(common, other, 1 - len(others) / levels.size)
    on_border = float(np.concatenate([is_other[0], is_other[-1], is_other[:, 0], is_other[:, -1]]).mean())
    if tones.ground_share < limits.PLAIN_GROUND and _likeness_to_paper(other) and not _likeness_to_paper(common):
        tones, on_border = _Tones(other, common, 1 - tones.ground_share), 1 - on_border
    return tones if on_border > (1 - limits.FLAT_BORDER) / 2 else None


def _likeness_to_paper(color: Floats) -> int:
    return _LIKENESS_TO_PAPER.get(name_color(*color.tolist()), 0)


def _is_a_set_of_lines(reading: Reading) -> bool:
    """Say whether there are three or more parallel lines of one length. Two may be the margins of one broad stroke."""
    if reading.figure != "parallel_lines":
        return False
    lengths = [float(np.linalg.norm(end - start)) for start, end in reading.paths()]
    return len(lengths) > 2 and max(lengths) < limits.LONGER * min(lengths)
