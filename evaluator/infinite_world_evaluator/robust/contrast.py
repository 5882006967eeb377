"""How far each pixel is from the ground, with noise smoothed away and JPEG's smear discounted."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from .. import tolerances as limits
from ..jit import Bytes, Floats, Ints, kernel
from .ground import Ground

# Each row weighs R, G and B; a pixel's contrast is the length of the three results.
_PLAIN = np.eye(3) / math.sqrt(3)
_LUMA = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]])
_LUMA[1:] *= limits.SMEARED_WEIGHT


class Contrast(NamedTuple):
    levels: Bytes  # the distance from the ground, for the whole image
    rgb: Bytes  # the image it was measured on, after any smoothing
    peak: int  # the level of the figure's ink
    floor: float  # the level below which a pixel is ground
    noise: float  # the level that the ground itself reaches


def find_contrast(rgb: Bytes, ground: Ground, faint: float) -> Contrast:
    best = _measure(rgb, ground, _PLAIN, faint)
    if best.peak >= limits.CLEAR_SIGNAL * best.noise:
        smeared = _chroma_sharpness(rgb, best.levels, best.floor, ground.surface[0]) < limits.SMEARED_CHROMA
        if smeared and best.peak >= 2 * limits.CLEAR_SIGNAL * best.noise:
            return _measure(rgb, ground, _LUMA, max(faint, limits.RINGING))
        return best
    for sigma in limits.SMOOTHING:
        smoother = _measure(np.asarray(cv2.GaussianBlur(rgb, (0, 0), sigma)), ground, _PLAIN, faint)
        if smoother.peak * best.noise > best.peak * smoother.noise:
            best = smoother
        if best.peak >= limits.CLEAR_SIGNAL * best.noise:
            break
    return best


def _measure(rgb: Bytes, ground: Ground, weights: Floats, faint: float) -> Contrast:
    levels, counts = _distances(rgb, ground.surface, weights)
    noise = 0.0
    if ground.samples is not None:
        middle, high = np.quantile(levels[ground.samples], (0.5, 0.9))
        noise = limits.NOISE_MARGIN * min(high, 3 * middle + 1)  # a figure's halo may hold the top tenth
    peak = _peak(counts, max(noise, limits.LEAST_CONTRAST - 1.0), faint, limits.PEAK_QUANTILE)
    return Contrast(levels, rgb, peak, max(noise, faint * peak, limits.LEAST_CONTRAST / 2), noise)


@kernel
def _distances(rgb: Bytes, surface: Floats, weights: Floats) -> tuple[Bytes, Ints]:
    """Each pixel's level, and the histogram of the levels above 0."""
    height, width = rgb.shape[:2]
    levels = np.zeros((height, width), np.uint8)
    counts = np.zeros(256, np.int64)
    s, w = surface, weights
    flat = True
    for term in range(1, 6):
        flat = flat and s[term, 0] == 0 and s[term, 1] == 0 and s[term, 2] == 0
    red, green, blue = s[0, 0], s[0, 1], s[0, 2]
    for row in range(height):
        y = (2 * row + 1) / height - 1
        for column in range(width):
            if not flat:
                x = (2 * column + 1) / width - 1
                red = s[0, 0] + x * (s[1, 0] + x * s[3, 0] + y * s[4, 0]) + y * (s[2, 0] + y * s[5, 0])
                green = s[0, 1] + x * (s[1, 1] + x * s[3, 1] + y * s[4, 1]) + y * (s[2, 1] + y * s[5, 1])
                blue = s[0, 2] + x * (s[1, 2] + x * s[3, 2] + y * s[4, 2]) + y * (s[2, 2] + y * s[5, 2])
            r, g, b = rgb[row, column, 0] - red, rgb[row, column, 1] - green, rgb[row, column, 2] - blue
            if r != 0 or g != 0 or b != 0:
                total = 0.0
                for axis in range(3):
                    total += (w[axis, 0] * r + w[axis, 1] * g + w[axis, 2] * b) ** 2
                level = min(255, int(math.sqrt(total) + 0.5))
                levels[row, column] = level
                counts[level] += 1
    return levels, counts


@kernel
def _peak(counts: Ints, least: float, faint: float, quantile: float) -> int:
    """The given quantile of the levels that are above `least` and not faint; 0 if there are none."""
    top = 255
    while top > 0 and counts[top] == 0:
        top -= 1
    first = int(max(least, faint * top)) + 1
    total = 0
    for level in range(first, 256):
        total += counts[level]
    below = 0
    for level in range(first, top + 1):
        below += counts[level]
        if below >= quantile * total:
            return level
    return 0


@kernel
def _chroma_sharpness(rgb: Bytes, levels: Bytes, floor: float, ground: Floats) -> float:
    """How steep chroma is across the ink, over how steep luma is. Unsmeared inks give 1."""
    height, width = levels.shape
    luma = chroma = luma_steps = chroma_steps = 0.0
    steps = askew = 0
    for y in range(1, height - 1):
        for x in range(1, width - 1):
            if levels[y, x] > floor:
                own_bright = own_tint = 0.0
                for dy, dx in ((0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)):
                    r, g, b = ground[0], ground[1], ground[2]
                    if dy or dx:
                        if levels[y + dy, x + dx] == levels[y, x]:
                            continue
                        near = rgb[y + dy, x + dx]
                        r, g, b = float(near[0]), float(near[1]), float(near[2])
                    r, g, b = rgb[y, x, 0] - r, rgb[y, x, 1] - g, rgb[y, x, 2] - b
                    bright = 0.299 * r + 0.587 * g + 0.114 * b
                    tint = (r - bright) ** 2 + (b - bright) ** 2
                    if dy or dx:
                        luma_steps += bright * bright
                        chroma_steps += tint
                        share, own = tint / (tint + 20 * bright**2), own_tint / (own_tint + 20 * own_bright**2)
                        if tint + bright**2 > 100:
                            steps += 1
                            askew += abs(share - own) > 0.1
                    else:
                        own_bright, own_tint = bright, tint
                        luma += bright * bright
                        chroma += tint
    if 3 * askew <= steps or chroma < 0.05 * luma or luma < 0.002 * chroma:
        return 1.0  # only one of the two carries the figure
    return (chroma_steps / chroma) / (luma_steps / luma)
