"""Letters come from the bundled capitals of DejaVu Sans Bold, and are drawn by our own renderer.

No font of the machine and no font rasterizer is used, so a letter has the same pixels everywhere. Each line of the
bundled file has a letter, its width, and the x and y of one contour's points, in the font's units. Each of the font's
curves was cut into four straight pieces.
"""

import functools
from importlib import resources

import numpy as np

from infinite_world_evaluator.support.arrays import Bytes, Floats

from .rendering import coverage

CAP_HEIGHT = 1493  # in the font's units


def text_coverage(text: str, centre: Floats, height: float, size: int) -> Bytes:
    """Return each pixel's share of ink for a line of capitals that is `height` pixels tall and centred on a point."""
    contours, width = [], 0.0
    for letter in text:
        outlines, advance = _glyphs()[letter]
        contours += [outline + np.array([width, 0]) for outline in outlines]
        width += advance
    longest = max(map(len, contours))
    paths = np.stack([np.pad(it, ((0, longest - len(it)), (0, 0)), mode="edge") for it in contours])
    placed = centre + (paths - (width / 2, CAP_HEIGHT / 2)) * (height / CAP_HEIGHT) * (1, -1)
    return coverage(placed, 0.0, True, True, size)


@functools.cache
def _glyphs() -> dict[str, tuple[list[Floats], float]]:
    """Return each letter's contours as polygons, and the distance to the next letter."""
    glyphs: dict[str, tuple[list[Floats], float]] = {}
    for line in (resources.files(__package__) / "DejaVuSans-Bold-outlines.txt").read_text("ascii").splitlines():
        letter, width, *points = line.split()
        glyphs.setdefault(letter, ([], float(width)))[0].append(np.array(points, float).reshape(-1, 2))
    return glyphs
