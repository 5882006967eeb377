"""A transparent image gets a background, which is chosen so that its strokes stay visible."""

import cv2
import numpy as np

from ..support.arrays import Bytes

HIDDEN = 48  # a stroke this close to the background in every channel is lost on it
MOST_HIDDEN = 0.02  # share of the figure's rim


def flatten(pixels: Bytes) -> Bytes:
    """Convert pixels with one to four channels to opaque RGB. With two or four channels, the last one is alpha."""
    channels = pixels.shape[2]
    if channels % 2:
        return pixels if channels == 3 else np.repeat(pixels, 3, axis=2)
    # OpenCV does each of these steps several times as fast as NumPy or Pillow, and every SVG takes them.
    rgba = np.ascontiguousarray(pixels if channels == 4 else pixels[:, :, [0, 0, 0, 1]])
    rgb, alpha = np.asarray(cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB), np.uint8), cv2.extractChannel(rgba, 3)
    if alpha.min() == 255:
        return rgb
    background = np.array(_background(rgb, np.asarray(alpha, np.uint8)), np.uint8)
    flat = np.tile(background, (1, rgb.shape[1], 1)).repeat(len(rgb), axis=0)
    cv2.copyTo(rgb, alpha, flat)
    edges = np.flatnonzero((alpha > 0) & (alpha < 255))
    share = alpha.reshape(-1, 1)[edges] / np.float32(255)
    flat.reshape(-1, 3)[edges] = np.rint(share * rgb.reshape(-1, 3)[edges] + (1 - share) * background)
    return flat


def _background(rgb: Bytes, alpha: Bytes) -> list[int]:
    solid = alpha > alpha.max() // 2
    border = np.concatenate([solid[0], solid[-1], solid[1:-1, 0], solid[1:-1, -1]])
    if border.mean() > 0.5 and solid.mean() > 0.5:  # the image brings its own background, with clear corners or holes
        colors = np.concatenate([rgb[0], rgb[-1], rgb[1:-1, 0], rgb[1:-1, -1]])[border]
        return [int(each) for each in np.median(colors, axis=0)]
    inner = cv2.erode(solid.view(np.uint8), np.ones((3, 3), np.uint8))
    rim = rgb.reshape(-1, 3)[np.flatnonzero(solid > inner.view(np.bool_))].T.astype(np.int16, order="C")
    hidden = {grey: int((np.abs(rim - grey).max(axis=0) < HIDDEN).sum()) for grey in (255, 0, 128)}
    return [min(hidden, key=lambda each: max(hidden[each], MOST_HIDDEN * rim.shape[1]))] * 3
