"""An image of one figure on black, as a map of the ink's cover and one colour.

A narrow network that is given RGB spends most of its filters on repeating each stroke in each colour.
"""

from typing import NamedTuple

from torch import Tensor


class Ink(NamedTuple):
    cover: Tensor  # (batch, 1, height, width), from 0 to 1
    color: Tensor  # (batch, 3), from 0 to 1

    def image(self) -> Tensor:
        """NCHW, from 0 to 1."""
        return self.cover * self.color[:, :, None, None]


def to_ink(images: Tensor) -> Ink:
    images = images.contiguous()
    color = images.amax((2, 3))
    return Ink(images.amax(1, keepdim=True) / color.amax(1).clamp(min=1e-3)[:, None, None, None], color)
