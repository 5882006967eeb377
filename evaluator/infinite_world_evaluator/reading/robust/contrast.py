"""How far each pixel is from the ground, with noise smoothed away and JPEG's smear discounted."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ...support.jit import Bytes, Floats, Ints, kernel
from .. import tolerances as limits
from .ground import Ground

# Each row weighs R, G and B; a pixel's contrast is the length of the three results.
_PLAIN = np.eye(3) / math.sqrt(3)
_LUMA = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]])
_LUMA[1:] *= limits.SMEARED_WEIGHT
_CHUNK = 32  # pixels


class Contrast(NamedTuple):
    levels: Bytes  # the distance from the ground, for the whole image
    rgb: Bytes  # the image it was measured on, after any smoothing
    peak: int  # the level of the figure's ink
    floor: float  # the level below which a pixel is ground
    noise: float  # the level that the ground itself reaches
    haze: float  # the number of faint pixels over that of pixels at the ink's edge


def find_contrast(rgb: Bytes, ground: Ground, faint: float) -> Contrast:
    best = _measure(rgb, ground, _PLAIN, faint)
    if best.peak >= limits.CLEAR_SIGNAL * best.noise:
        if (
            best.haze > limits.HAZE
            and best.peak >= 2 * limits.CLEAR_SIGNAL * best.noise
            and _chroma_sharpness(rgb, best.levels, best.floor, ground.surface[0]) < limits.SMEARED_CHROMA
        ):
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
    if ground.samples is None:
        levels, counts = _from_color(rgb, ground.surface[0], weights)
        noise = 0.0
    else:
        levels, counts = _from_surface(rgb, ground.surface, weights)
        middle, high = np.quantile(levels[ground.samples], (0.5, 0.9))
        noise = limits.NOISE_MARGIN * min(high, 3 * middle + 1)  # a figure's halo may hold the top tenth
    peak, haze = _peak(counts, max(noise, limits.LEAST_CONTRAST - 1.0), faint, limits.PEAK_QUANTILE)
    return Contrast(levels, rgb, peak, max(noise, faint * peak, limits.LEAST_CONTRAST / 2), noise, haze)


@kernel
def _level(r: float, g: float, b: float, weights: Floats) -> int:
    total = 0.0
    for axis in range(3):
        total += (weights[axis, 0] * r + weights[axis, 1] * g + weights[axis, 2] * b) ** 2
    return min(255, int(math.sqrt(total) + 0.5))


@kernel
def _from_color(rgb: Bytes, color: Floats, weights: Floats) -> tuple[Bytes, Ints]:
    """Each pixel's level on a flat ground, and the histogram of the levels above 0."""
    levels, counts = np.zeros(rgb.shape[:2], np.uint8), np.zeros(256, np.int64)
    values, out = rgb.reshape(-1), levels.reshape(-1)
    bare = np.empty(3 * _CHUNK, np.uint8)
    for index in range(3 * _CHUNK):
        bare[index] = color[index % 3]
    for start in range(0, len(out), _CHUNK):
        chunk = values[3 * start : 3 * (start + _CHUNK)]
        differs = np.uint8(0)
        for index in range(len(chunk)):  # compiles to vector code, and most chunks end here
            differs |= chunk[index] ^ bare[index]
        if differs:
            for index in range(len(chunk) // 3):
                r, g, b = chunk[3 * index], chunk[3 * index + 1], chunk[3 * index + 2]
                if r != bare[0] or g != bare[1] or b != bare[2]:
                    level = _level(r - color[0], g - color[1], b - color[2], weights)
                    out[start + index] = level
                    counts[level] += 1
    return levels, counts


@kernel
def _from_surface(rgb: Bytes, s: Floats, weights: Floats) -> tuple[Bytes, Ints]:
    """The same on a shaded ground."""
    height, width = rgb.shape[:2]
    levels, counts = np.empty((height, width), np.uint8), np.zeros(256, np.int64)
    for row in range(height):
        y = (2 * row + 1) / height - 1
        for column in range(width):
            x = (2 * column + 1) / width - 1
            red = s[0, 0] + x * (s[1, 0] + x * s[3, 0] + y * s[4, 0]) + y * (s[2, 0] + y * s[5, 0])
            green = s[0, 1] + x * (s[1, 1] + x * s[3, 1] + y * s[4, 1]) + y * (s[2, 1] + y * s[5, 1])
            blue = s[0, 2] + x * (s[1, 2] + x * s[3, 2] + y * s[4, 2]) + y * (s[2, 2] + y * s[5, 2])
            level = _level(rgb[row, column, 0] - red, rgb[row, column, 1] - green, rgb[row, column, 2] - blue, weights)
            levels[row, column] = level
            counts[level] += 1
    return levels, counts


@kernel
def _peak(counts: Ints, least: float, faint: float, quantile: float) -> tuple[int, float]:
    """The given quantile of the levels that are above `least` and not faint, or 0; and the haze."""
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
            return level, counts[1:first].sum() / (1 + counts[first : int(0.8 * level) + 1].sum())
    return 0, 0.0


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
