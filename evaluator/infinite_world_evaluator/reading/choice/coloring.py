"""The colour of a decorated figure: its fill's or its outline's, or `mixed`."""

import cv2
import numpy as np

from ...support.jit import Bytes, Floats
from .. import tolerances as limits
from ..colors import ink_color, is_mixed, name_color, yields_to_outline
from ..pixels.contrast import levels_over
from ..pixels.edges import Picture, grown
from ..record import MIXED
from .backdrops import is_near_the_border, is_upright_rectangle
from .candidates import Candidate
from .claims import Claim


def find_color(candidate: Candidate, claim: Claim, picture: Picture) -> tuple[str, str]:
    """Return the names of the figure's colour and of the background's."""
    body, step = grown(claim.stroke | claim.interior, 1), 1 + int(candidate.size) // 100
    surroundings = picture.rgb[::step, ::step][(grown(body, 3 + int(candidate.size / 6)) > body)[::step, ::step]]
    background = np.median(surroundings if len(surroundings) else picture.rgb[0], axis=0).astype(float)
    behind = name_color(*background)
    levels = levels_over(picture.rgb, background)
    stroke = claim.stroke
    if not candidate.is_closed and candidate.widths.min() > 3.5:  # the middle of a bar is its fill
        core = np.asarray(cv2.erode(stroke, np.ones((3, 3), np.uint8)), np.uint8)
        stroke = core if core.any() and name_color(*np.median(picture.rgb[core > 0], axis=0)) != "white" else stroke
    if claim.fill is not None and name_color(*claim.fill) != "white":  # the stroke's mask reaches into the fill
        unlike_fill = stroke * (levels_over(picture.rgb, claim.fill) > limits.LEAST_CONTRAST)
        stroke = unlike_fill if (levels * unlike_fill).any() else stroke
    inks = _inks_of_sides(candidate, picture, levels * stroke, background) or [
        ink_color(picture.rgb, levels * stroke, background)
    ]
    outline, name = max(inks, key=lambda ink: [other for _, other in inks].count(ink[1]))
    if claim.fill is not None:
        fill = name_color(*claim.fill)
        if (
            fill == "white"
            and is_upright_rectangle(candidate)
            and is_near_the_border(candidate, picture, 0.88)
            and name == fill
        ):
            return behind, fill  # a frame on the very border of a white page
        if not yields_to_outline(claim.fill, outline, background):
            return fill, behind
    return MIXED if is_mixed(inks) else name, behind


def _inks_of_sides(
    candidate: Candidate, picture: Picture, levels: Bytes, background: Floats
) -> list[tuple[Floats, str]]:
    """Return the ink of each side or line, away from its ends."""
    if candidate.verdict.vertices is None:
        return []
    corners = candidate.verdict.vertices
    pieces = (
        np.stack([corners, np.roll(corners, 1, axis=0)], axis=1) if candidate.is_closed else corners.reshape(-1, 2, 2)
    )
    reach, inks = int(candidate.widths.max() if not candidate.is_closed else 6 + candidate.size / 20), []
    for start, end in pieces:
        mask = np.zeros_like(levels)
        first, last = (np.array([[0.8, 0.2], [0.2, 0.8]]) @ [start, end]).astype(int).tolist()
        cv2.line(mask, first, last, 1, max(2, reach))
        if (own := levels * mask).max() > 3 * limits.LEAST_CONTRAST:
            inks.append(ink_color(picture.rgb, own, background))
    return inks
