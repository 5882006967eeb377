"""Both generators are made of these layers."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Start(nn.Module):
    """A generator starts with this perceptron, which makes its first feature map."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        hidden = (nn.Linear(inputs, 256), nn.LeakyReLU(0.2), nn.Linear(256, 256), nn.LeakyReLU(0.2))
        self.layers = nn.Sequential(*hidden, nn.Linear(256, 16 * width))

    def forward(self, noise: Tensor, condition: Tensor) -> Tensor:
        """Turn noise and a condition into a 4 x 4 feature map."""
        flat: Tensor = self.layers(torch.cat([noise, condition], 1))
        return flat.view(len(noise), 4, 4, -1).permute(0, 3, 1, 2)


def doubling(here: int, there: int) -> nn.Module:
    """Return a block that doubles a feature map's size, and takes it from `here` channels to `there`."""
    return nn.Sequential(
        nn.BatchNorm2d(here), nn.LeakyReLU(0.2, inplace=True), nn.ConvTranspose2d(here, there, 4, 2, 1)
    )


class ToCover(nn.Module):
    """A generator ends with this layer, which turns features into a map of ink. It starts dark, as most pixels are."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.paint = nn.Conv2d(width, 4, 3, padding=1)

    def forward(self, hidden: Tensor) -> Tensor:
        """Return the logits of the ink's cover, at twice the size of the feature map."""
        return functional.pixel_shuffle(self.paint(functional.leaky_relu(hidden, 0.2)), 2).float() - 2


def to_color(text: int) -> nn.Module:
    """Return a small perceptron that predicts an RGB colour from a sentence vector of width `text`."""
    return nn.Sequential(nn.Linear(text, 32), nn.LeakyReLU(0.2), nn.Linear(32, 3))
