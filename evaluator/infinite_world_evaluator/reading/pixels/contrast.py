"""How far each pixel is from the background, with noise smoothed away and JPEG's smear discounted."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ...support.jit import Bytes, Floats, Ints, kernel
from .. import tolerances as limits
from .background import Background

# Each row weighs R, G and B; a pixel's contrast is the length of the three results.
_PLAIN = np.eye(3) / math.sqrt(3)
_LUMA = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]])
_LUMA[1:] *= limits.SMEARED_WEIGHT
_CHUNK = 32  # pixels


class Contrast(NamedTuple):
    """An image as distances from its background."""

    levels: Bytes  # the distance from the background, for the whole image
    rgb: Bytes  # the image it was measured on, after any smoothing
    peak: int  # the level of the figure's ink
    floor: float  # the level below which a pixel is background
    noise: float  # the level that the background itself reaches
    haze: float  # the number of faint pixels over that of pixels at the ink's edge
    is_smeared: bool = False  # its chroma is blurred, as by JPEG, so that one ink shows many hues


def find_contrast(rgb: Bytes, background: Background, faint: float) -> Contrast:
    """Measure the contrast, smoothing noise and discounting smeared colour where the image has them."""
    best = _measure(rgb, background, _PLAIN, faint)
    if best.peak >= limits.CLEAR_SIGNAL * best.noise:
        if (
            best.haze > limits.HAZE
            and best.peak >= 2 * limits.CLEAR_SIGNAL * best.noise
            and _chroma_sharpness(rgb, best.levels, best.floor, background.surface[0]) < limits.SMEARED_CHROMA
        ):
            return _measure(rgb, background, _LUMA, max(faint, limits.RINGING))._replace(is_smeared=True)
        return best
    for sigma in limits.SMOOTHING:
        smoother = _measure(np.asarray(cv2.GaussianBlur(rgb, (0, 0), sigma)), background, _PLAIN, faint)
        if smoother.peak * best.noise > best.peak * smoother.noise:
            best = smoother
        if best.peak >= limits.CLEAR_SIGNAL * best.noise:
            break
    return best


def count_inks(contrast: Contrast, background: Floats) -> tuple[bool, bool]:
    """Say whether the ink has one hue, and whether it has one tone, blended with the background only at its edges."""
    return _count_inks(contrast.rgb, contrast.levels, background, contrast.peak, limits.LEAST_CONTRAST)


@kernel
def _count_inks(rgb: Bytes, levels: Bytes, background: Floats, peak: int, least: int) -> tuple[bool, bool]:
    """Count the pixels of another hue, and those of another tint or tone, until there are too many of each."""
    height, width = levels.shape
    inked = bold = 0
    red = green = blue = 0.0
    for y in range(height):
        for x in range(width):
            level = levels[y, x]
            if level > least:
                inked += 1
                if 2 * level >= peak:
                    bold += 1
                    red, green, blue = red + rgb[y, x, 0], green + rgb[y, x, 1], blue + rgb[y, x, 2]
    red, green, blue = red - bold * background[0], green - bold * background[1], blue - bold * background[2]
    scale = 1 / (red * red + green * green + blue * blue + 1e-9)
    spare_hues, spare_tones = bold // 25, int(min(inked / 50, 2 * math.sqrt(inked)))
    for y in range(height):
        above, row, below = levels[max(0, y - 1)], levels[y], levels[min(height - 1, y + 1)]
        for x in range(width):
            level = row[x]
            if level <= least:
                continue
            is_off_tone = level > 1.5 * peak
            if 2 * level >= peak:
                r, g, b = rgb[y, x, 0] - background[0], rgb[y, x, 1] - background[1], rgb[y, x, 2] - background[2]
                askew = r * r + g * g + b * b - (r * red + g * green + b * blue) ** 2 * scale
                spare_hues -= askew > 3 * (least + 0.25 * level) ** 2
                is_off_tone |= askew > 3 * (least + 0.04 * level) ** 2
            if level < 0.9 * peak and spare_tones >= 0:
                lowest = highest = level
                for column in range(max(0, x - 1), min(width, x + 2)):
                    lowest = min(lowest, above[column], row[column], below[column])
                    highest = max(highest, above[column], row[column], below[column])
                is_off_tone |= highest < (0.9 if lowest > 0.1 * peak else 0.55) * peak
            spare_tones -= is_off_tone
        if spare_hues < 0 and spare_tones < 0:
            break
    return spare_hues >= 0, spare_tones >= 0


def _measure(rgb: Bytes, background: Background, weights: Floats, faint: float) -> Contrast:
    if background.samples is None:
        levels, counts = _from_color(rgb, background.surface[0], weights)
        noise = 0.0
    else:
        levels, counts = _from_surface(rgb, background.surface, weights)
        middle, high = np.quantile(levels[background.samples], (0.5, 0.9))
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
    """Each pixel's level on a flat background, and the histogram of the levels above 0."""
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
    """The same on a shaded background."""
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
def _chroma_sharpness(rgb: Bytes, levels: Bytes, floor: float, background: Floats) -> float:
    """How steep chroma is across the ink, over how steep luma is. Unsmeared inks give 1."""
    height, width = levels.shape
    luma = chroma = luma_steps = chroma_steps = 0.0
    steps = askew = 0
    for y in range(1, height - 1):
        for x in range(1, width - 1):
            if levels[y, x] > floor:
                own_bright = own_tint = 0.0
                for dy, dx in ((0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)):
                    r, g, b = background[0], background[1], background[2]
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
