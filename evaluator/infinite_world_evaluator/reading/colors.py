"""The figure's colour.

A thin or blurred stroke is a mix of ink and background, so its pixels lie on a ray from the background's
colour towards the ink's. The ray's direction is summed over the stroke and its halo, which JPEG
and blur preserve. A stroke that never reaches full strength is followed along the ray to the
edge of the gamut: otherwise orange on black would be brown, and red on white pink.
"""

import colorsys
import functools
import math
import operator

import cv2
import numpy as np

from ..support.arrays import Bytes, Floats, Points, as_pairs, quantile
from ..support.kernels import kernel
from . import tolerances as limits

MIXED = "mixed"  # the colour of a figure whose sides or lines differ in hue; it cannot be asked for
_GRAYS = ("black", "gray", "white")
_ray = kernel("commonest_ink", np.uint8, np.uint8, *[int] * 4, np.float64, float, float, returns=(float,) * 4)


def ink_color(
    rgb: Bytes, levels: Bytes, background: Floats, floor: float = 0.0, box: tuple[int, int, int, int] | None = None
) -> tuple[Floats, str]:
    """Return the commonest ink among the pixels whose levels are above the floor, and its name."""
    if box is None:
        left, top, width, height = cv2.boundingRect(levels)
        box, floor = (
            (top, top + height, left, left + width),
            0.4 * quantile(levels[levels > 0], 0.75),
        )
    *offset, plateau = _ray(rgb, levels, *box, background, floor, limits.SAME_INK)
    base = background.tolist()
    seen = list(map(operator.add, base, offset))
    name, is_diluted = name_color(*seen), plateau < limits.PLATEAU
    if name in ("white", "pink") and name_color(*base) == "white" and not is_diluted:
        # An upright hairline is diluted evenly. Diluted red has no blue in it, as pink has.
        is_a_hairline = not cv2.erode((levels > floor).view(np.uint8), np.ones((3, 3), np.uint8)).any()
        is_diluted = is_a_hairline and (name == "white" or seen[2] - seen[1] < limits.LEAST_CONTRAST)
        if name == "white":  # beside the paper, its tint shows
            name = name_color(*(background + np.array(offset) * limits.PLAIN_TINT / (max(map(abs, offset)) + 1e-9)))
    return np.array(seen), _name_diluted(base, offset) if is_diluted else name


def inks_of_parts(rgb: Bytes, levels: Bytes, background: Floats, parts: Points, width: int) -> list[tuple[Floats, str]]:
    """Return the ink of each side or line that shows, away from its ends. `parts` has a row of two ends for each."""
    inks = []
    for part in parts @ np.array([[0.8, 0.2], [0.2, 0.8]]):
        ends = as_pairs(part).astype(int)
        (left, top), (right, bottom) = np.maximum(0, ends.min(axis=0) - width), np.maximum(1, ends.max(axis=0) + width)
        if (patch := levels[top:bottom, left:right]).size:
            first, last = (ends - (left, top)).tolist()
            own = np.where(cv2.line(np.zeros_like(patch), first, last, 1, width), patch, 0)
            if own.max() > 3 * limits.LEAST_CONTRAST:
                inks.append(ink_color(np.ascontiguousarray(rgb[top:bottom, left:right]), own, background))
    return inks


def common_color(inks: list[tuple[Floats, str]]) -> str:
    """Return the commonest name among some inks, or `mixed` if they differ in hue."""
    names = [name for _, name in inks]
    return MIXED if is_mixed(inks) else max(names, key=names.count)


def _name_diluted(base: list[float], offset: list[float]) -> str:
    ray = list(zip(base, offset, strict=True))
    longest = max(abs(step) for step in offset)
    rooms = [((255 if step > 0 else 0) - start) / step for start, step in ray if abs(step) >= longest / 2 > 0]
    gain = min(max(min(rooms, default=1.0), 1.0), limits.MOST_DILUTION)
    name = name_color(*[start + gain * step for start, step in ray])
    return "purple" if name == "magenta" and max(map(sum, ray)) < 255 * limits.MAGENTA_VALUE else name


def name_color(red: float, green: float, blue: float) -> str:
    """The everyday name of a colour with channels from 0 to 255."""
    return _name(max(0, round(red)), max(0, round(green)), max(0, round(blue)))


@functools.lru_cache(maxsize=4096)
def _name(*channels: int) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*(min(1.0, each / 255) for each in channels))
    if saturation * value < limits.GRAY_CHROMA or saturation < limits.GRAY_SATURATION * (1.6 - value):
        return "black" if value < limits.BLACK_VALUE else "white" if value > limits.WHITE_VALUE else "gray"
    name = next(name for end, name in limits.HUES if hue * 360 <= end)
    if name in ("orange", "yellow") and value < limits.BROWN_VALUE:
        return "brown" if name == "orange" else "green"
    if name in ("magenta", "pink") and value < limits.MAGENTA_VALUE:
        return "purple"
    if name in ("red", "magenta") and saturation < limits.PINK_SATURATION:
        return "pink" if value > limits.MAGENTA_VALUE else "brown"
    return name


def yields_to_outline(fill: Floats, outline: Floats, background: Floats) -> bool:
    """Say whether a fill is white, or a pale tint of its outline, on white or on the background."""
    wash, ink = fill - background, outline - background
    has_a_hue = name_color(*fill) not in (*_GRAYS, name_color(*background))
    is_unlike = _hue_gap(fill, outline) > limits.SAME_HUE or fill.std() > outline.std()
    if has_a_hue and is_unlike and _angle(wash, ink) > limits.MIXED_HUE / 3:
        return False  # light blue is no tint of black
    if name_color(*fill) == "gray" and fill.max() < min(limits.PALE_GRAY, background.max() - 60):
        return False
    if np.linalg.norm(wash) < limits.PALE / 3 * np.linalg.norm(ink):
        return True
    if np.linalg.norm(wash) < np.linalg.norm(ink) and _angle(wash, ink) < limits.MIXED_HUE / 3 < _chroma_share(ink):
        return True  # the outline's own ink, thinly laid, as when yellow on black looks olive
    for paper in (np.full(3, 255.0), background):
        tint, full = fill - paper, outline - paper
        if np.linalg.norm(tint) < limits.PALE * np.linalg.norm(full) and (
            _angle(tint, full) < limits.SAME_HUE or name_color(*fill) == "white"
        ):
            return True
    return False


def is_mixed(inks: list[tuple[Floats, str]]) -> bool:
    """Say whether two inks differ in both hue and name."""
    return any(
        name != other_name and _hue_gap(color, other) > limits.MIXED_HUE
        for color, name in inks
        for other, other_name in inks
    )


def _hue_gap(color: Floats, other: Floats) -> float:
    """Return the angle between two colours' hues. Grey is far from every hue."""
    is_gray = [name_color(*each) in _GRAYS for each in (color, other)]
    return math.pi * (is_gray[0] != is_gray[1]) if any(is_gray) else _angle(color - color.mean(), other - other.mean())


def _chroma_share(color: Floats) -> float:
    return float(color.std() / (np.abs(color).max() + 1e-9))


def _angle(one: Floats, other: Floats) -> float:
    return math.acos(np.clip(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-9), -1, 1))
