"""The reward reads an SVG from a small draft first, because drawing it at full size takes most of the time.

A draft stands only if it shows one large, clear figure and nothing else. Whatever a finer look might judge otherwise
is drawn again at full size. `python -m benchmarks.svg_samples` measures how often the two still differ.
"""

import cv2
import numpy as np

from ..inputs import load_image
from ..inputs.svg_text import draw_svg
from ..reading.methods import read
from ..reading.record import Reading
from ..reading.tolerances import Tolerances
from ..support.jit import Bytes

DRAFT_SIZE = 384  # pixels along the longer side, which makes a seventh of the full size's pixels
LEAST_SIZE = 128  # pixels across the figure
LEAST_SIDE = 16  # pixels; a shorter side may be a notch or a blunt corner
MOST_COUNT = 12  # among more lines, close neighbours may have merged
MOST_RESIDUAL = 0.1  # pixels from straight sides; ruled edges leave less, so there is some detail that was not fitted
LEAST_CONTRAST = 64  # levels; a stroke that is thinner than a pixel is faint, and its colour is diluted
CLOSE_CALL = 0.2  # share of a tolerance, within which a measurement could fall on either side of it
REACH = 12  # pixels from the figure's paths, within which an edge is that of its own stroke
FLAT = 2  # levels by which neighbouring pixels may differ without making an edge

_TOLERANCES = {"side_error": Tolerances.side, "angle_error": Tolerances.angle, "spread": Tolerances.parallel}


def read_draft(text: str) -> Reading | None:
    """Return the default reading of a text's SVG if its draft settles it, and otherwise None."""
    rgb = load_image(draw_svg(text, DRAFT_SIZE))
    if min(rgb.shape[:2]) < REACH:
        return None
    reading = read(rgb)
    return reading if _is_clear(reading) and not _has_other_edges(rgb, reading) else None


def _is_clear(reading: Reading) -> bool:
    found = reading.measurements
    return (
        bool(reading.figure and found.get("ruled") and not reading.ignored and not reading.doubt)
        and (reading.count or 0) <= MOST_COUNT
        and found["size"] >= LEAST_SIZE
        and found.get("residual", 0) <= MOST_RESIDUAL
        and found["contrast"] >= LEAST_CONTRAST
        and all(abs(found.get(name, 0) / tolerance - 1) > CLOSE_CALL for name, tolerance in _TOLERANCES.items())
        and all(np.hypot(*np.diff(path, axis=0).T).min() >= LEAST_SIDE for path in reading.paths())
    )


def _has_other_edges(rgb: Bytes, reading: Reading) -> bool:
    """Say whether anything is drawn away from the figure, however faintly."""
    steps = cv2.morphologyEx(rgb, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    cv2.polylines(steps, [path.astype(np.int32) for path in reading.paths()], False, (0, 0, 0), 2 * REACH)
    for x, y in reading.vertices:  # a mitre reaches further
        cv2.circle(steps, (round(x), round(y)), 2 * REACH, (0, 0, 0), cv2.FILLED)
    return bool(steps.max() > FLAT)
