"""This module splits an image of one figure on black into a map of ink and one colour.

A pixel's cover is the share of it that ink fills. A narrow network that is given RGB instead spends most of its
filters on repeating each stroke in each colour.
"""

from typing import NamedTuple

from torch import Tensor


class Ink(NamedTuple):
    """An `Ink` holds a batch of figures, each as a map of how much ink covers each pixel and one RGB colour."""

    cover: Tensor  # (batch, 1, height, width), from 0 to 1
    color: Tensor  # (batch, 3), from 0 to 1

    def image(self) -> Tensor:
        """Paint the figures on black, as NCHW images from 0 to 1."""
        return self.cover * self.color[:, :, None, None]


def to_ink(images: Tensor) -> Ink:
    """Split NCHW images from 0 to 1 into cover and colour. An image's colour is each channel's highest value."""
    images = images.contiguous()
    color = images.amax((2, 3))
    return Ink(images.amax(1, keepdim=True) / color.amax(1).clamp(min=1e-3)[:, None, None, None], color)
