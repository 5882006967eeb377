"""How far each pixel is from the background, with noise smoothed away and JPEG's smear discounted."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ...support.jit import Bytes, Floats, Ints, kernel, subroutine
from .. import tolerances as limits
from .background import Background

# Each row weighs R, G and B; a pixel's contrast is the length of the three results.
_PLAIN = np.eye(3) / math.sqrt(3)
_CHROMA = (np.eye(3) - 1 / 3) / math.sqrt(3)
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


def levels_over(rgb: Bytes, background: Background | Floats, *, chroma_only: bool = False) -> Bytes:
    """Return each pixel's distance, in levels, from a background or from one colour."""
    weights = _CHROMA if chroma_only else _PLAIN
    if isinstance(background, Background) and background.samples is not None:
        return _from_surface(rgb, background.surface, weights)[0]
    color = background.surface[0] if isinstance(background, Background) else np.array(background, float)
    return _from_color(rgb, color, weights)[0]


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
        above, below = max(0, y - 1), min(height - 1, y + 1)
        for x in range(width):
            level = levels[y, x]
            if level <= least:
                continue
            is_off_tone = level > 1.5 * peak
            if 2 * level >= peak:
                r, g, b = rgb[y, x, 0] - background[0], rgb[y, x, 1] - background[1], rgb[y, x, 2] - background[2]
                askew = r * r + g * g + b * b - (r * red + g * green + b * blue) ** 2 * scale
                spare_hues -= askew > 3 * (least + 0.25 * level) ** 2
                is_off_tone |= askew > 3 * (least + 0.04 * level) ** 2
            if level < 0.97 * peak and spare_tones >= 0:
                left, right = max(0, x - 1), min(width - 1, x + 1)
                lowest = highest = level
                for row in (above, y, below):
                    lowest = min(lowest, min(levels[row, left], min(levels[row, x], levels[row, right])))
                    highest = max(highest, max(levels[row, left], max(levels[row, x], levels[row, right])))
                is_off_tone |= highest < (0.9 if lowest > 0.1 * peak else 0.55) * peak
                is_off_tone |= highest == lowest  # a flat patch of another shade, as a solid's face is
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


@subroutine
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
    last, level = np.int64(-1), 0  # a fill repeats its colour, so the last level is kept
    for start in range(0, len(out), _CHUNK):
        chunk = values[3 * start : 3 * (start + _CHUNK)]
        differs = np.uint8(0)
        for index in range(len(chunk)):  # compiles to vector code, and most chunks end here
            differs |= chunk[index] ^ bare[index]
        if differs:
            for index in range(len(chunk) // 3):
                r, g, b = chunk[3 * index], chunk[3 * index + 1], chunk[3 * index + 2]
                if r != bare[0] or g != bare[1] or b != bare[2]:
                    packed = 65536 * np.int64(r) + 256 * np.int64(g) + np.int64(b)
                    if packed != last:
                        level = _level(r - color[0], g - color[1], b - color[2], weights)
                    last = packed
                    out[start + index] = level
                    counts[level] += 1
    return levels, counts


@kernel
def _from_surface(rgb: Bytes, s: Floats, weights: Floats) -> tuple[Bytes, Ints]:
    """The same on a shaded background."""
    height, width = rgb.shape[:2]
    levels, counts = np.empty((height, width), np.uint8), np.zeros(256, np.int64)
    xs, offsets = np.empty(width), np.empty((3, width))
    for column in range(width):
        xs[column] = (2 * column + 1) / width - 1
    for row in range(height):
        y = (2 * row + 1) / height - 1
        for channel in range(3):
            constant, slope = s[0, channel] + y * (s[2, channel] + y * s[5, channel]), s[1, channel] + y * s[4, channel]
            curve = s[3, channel]
            for column in range(width):
                offsets[channel, column] = (
                    rgb[row, column, channel] - constant - xs[column] * (slope + xs[column] * curve)
                )
        for column in range(width):
            levels[row, column] = _level(offsets[0, column], offsets[1, column], offsets[2, column], weights)
        for column in range(width):
            counts[levels[row, column]] += 1
    return levels, counts


@kernel
def _peak(counts: Ints, least: float, faint: float, quantile: float) -> tuple[int, float]:
    """The given quantile of the levels that are above `least` and not faint, or 0; and the haze."""
    top = 255
    while top > 0 and counts[top] == 0:
        top -= 1
    first = int(max(least, faint * top)) + 1
    total, below = _between(counts, first, 256), 0
    for level in range(first, top + 1):
        below += counts[level]
        if below >= quantile * total:
            return level, _between(counts, 1, first) / (1 + _between(counts, first, int(0.8 * level) + 1))
    return 0, 0.0


@subroutine
def _between(counts: Ints, first: int, stop: int) -> int:
    total = 0
    for level in range(first, min(stop, len(counts))):
        total += counts[level]
    return total


@kernel
def _chroma_sharpness(rgb: Bytes, levels: Bytes, floor: float, background: Floats) -> float:
    """How steep chroma is across the ink, over how steep luma is. Unsmeared inks give 1."""
    height, width = levels.shape
    luma = chroma = luma_steps = chroma_steps = 0.0
    steps = askew = 0
    for y in range(1, height - 1):
        for x in range(1, width - 1):
            level = levels[y, x]
            if level <= floor:
                continue
            r, g, b = float(rgb[y, x, 0]), float(rgb[y, x, 1]), float(rgb[y, x, 2])
            own_bright, own_tint = _energies(r - background[0], g - background[1], b - background[2])
            luma, chroma = luma + own_bright, chroma + own_tint
            if levels[y, x - 1] == levels[y, x + 1] == levels[y - 1, x] == levels[y + 1, x] == level:
                continue
            for row, column in ((y, x + 1), (y + 1, x), (y, x - 1), (y - 1, x)):
                if levels[row, column] != level:
                    bright, tint = _energies(r - rgb[row, column, 0], g - rgb[row, column, 1], b - rgb[row, column, 2])
                    luma_steps, chroma_steps = luma_steps + bright, chroma_steps + tint
                    if tint + bright > 100:
                        steps += 1
                        askew += abs(tint / (tint + 20 * bright) - own_tint / (own_tint + 20 * own_bright)) > 0.1
    if 3 * askew <= steps or chroma < 0.05 * luma or luma < 0.002 * chroma:
        return 1.0  # only one of the two carries the figure
    return (chroma_steps / chroma) / (luma_steps / luma)


@subroutine
def _energies(r: float, g: float, b: float) -> tuple[float, float]:
    """The squared luma and the squared chroma of a difference between colours."""
    bright = 0.299 * r + 0.587 * g + 0.114 * b
    return bright * bright, (r - bright) ** 2 + (b - bright) ** 2
