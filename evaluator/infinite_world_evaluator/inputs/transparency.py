"""A transparent image gets a background, which is chosen so that its strokes stay visible."""

import cv2
import numpy as np
from PIL import Image

from ..support.jit import Bytes

HIDDEN = 48  # a stroke this close to the ground in every channel is lost on it
MOST_HIDDEN = 0.02  # share of the figure's rim


def flatten(pixels: Bytes) -> Bytes:
    """Convert pixels with one to four channels to opaque RGB. With two or four channels, the last one is alpha."""
    channels = pixels.shape[2]
    if channels == 4:  # much faster than numpy's copy of three channels in four
        rgb = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB), np.uint8)
    else:
        rgb = pixels if channels == 3 else np.repeat(pixels[:, :, :1], 3, axis=2)
    if channels % 2 or pixels[:, :, -1].min() == 255:
        return rgb
    alpha = np.ascontiguousarray(pixels[:, :, -1])
    ground = Image.new("RGB", alpha.shape[::-1], _ground(rgb, alpha))
    ground.paste(Image.fromarray(np.ascontiguousarray(rgb)), mask=Image.fromarray(alpha))
    return np.array(ground)


def _ground(rgb: Bytes, alpha: Bytes) -> tuple[int, int, int]:
    solid = alpha > alpha.max() // 2
    border = np.ones_like(solid)
    border[1:-1, 1:-1] = False
    if (
        solid[border].mean() > 0.5 and solid.mean() > 0.5
    ):  # the image brings its own ground, with clear corners or holes
        red, green, blue = np.median(rgb[solid & border], axis=0).astype(int).tolist()
        return red, green, blue
    rim = rgb[solid & (cv2.erode(solid.view(np.uint8), np.ones((3, 3), np.uint8)) == 0)].astype(np.int16)
    hidden = {grey: int((np.abs(rim - grey).max(axis=1) < HIDDEN).sum()) for grey in (255, 0, 128)}
    grey = min(hidden, key=lambda each: max(hidden[each], MOST_HIDDEN * len(rim)))
    return grey, grey, grey
