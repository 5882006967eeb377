"""How far each pixel is from the background, with noise smoothed away and JPEG's smear discounted."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ...support.arrays import Bytes, Floats, Ints
from ...support.kernels import kernel
from .. import tolerances as limits
from .background import Background

# Each row weighs R, G and B; a pixel's contrast is the length of the three results.
_PLAIN = np.eye(3) / math.sqrt(3)
_LUMA = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]])
_LUMA[1:] *= limits.SMEARED_WEIGHT

_on_color = kernel("levels_on_color", np.uint8, np.float64, np.float64, np.uint8, np.int64)
_on_surface = kernel("levels_on_surface", np.uint8, np.float64, np.float64, np.uint8, np.int64)
_peak = kernel("peak_level", np.int64, float, float, float, returns=(int, float))
_count_inks = kernel("count_inks", np.uint8, np.uint8, np.float64, int, int, returns=(int, int))
_chroma_sharpness = kernel("chroma_sharpness", np.uint8, np.uint8, float, np.float64, returns=float)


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


def levels_over(rgb: Bytes, background: Floats) -> Bytes:
    """Return each pixel's distance, in levels, from one colour."""
    return _levels(rgb, background, _PLAIN)[0]


def _levels(rgb: Bytes, background: Floats, weights: Floats) -> tuple[Bytes, Ints]:
    """Return each pixel's level over a colour or over a surface, and the histogram of the levels."""
    levels, counts = np.zeros(rgb.shape[:2], np.uint8), np.zeros(256, np.int64)
    (_on_color if background.ndim == 1 else _on_surface)(rgb, background, weights, levels, counts)
    return levels, counts


def count_inks(contrast: Contrast, background: Floats) -> tuple[bool, bool]:
    """Say whether the ink has one hue, and whether it has one tone, blended with the background only at its edges."""
    hue, tone = _count_inks(contrast.rgb, contrast.levels, background, contrast.peak, limits.LEAST_CONTRAST)
    return bool(hue), bool(tone)


def _measure(rgb: Bytes, background: Background, weights: Floats, faint: float) -> Contrast:
    if background.samples is None:
        levels, counts = _levels(rgb, background.surface[0], weights)
        noise = 0.0
    else:
        levels, counts = _levels(rgb, background.surface, weights)
        middle, high = np.quantile(levels[background.samples], (0.5, 0.9))
        noise = limits.NOISE_MARGIN * min(high, 3 * middle + 1)  # a figure's halo may hold the top tenth
    peak, haze = _peak(counts, max(noise, limits.LEAST_CONTRAST - 1.0), faint, limits.PEAK_QUANTILE)
    return Contrast(levels, rgb, peak, max(noise, faint * peak, limits.LEAST_CONTRAST / 2), noise, haze)
