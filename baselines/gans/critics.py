"""These networks look at a figure: the matching-aware discriminator, and the encoder that steadies a generator."""

import itertools
import math

import torch
from torch import Tensor, nn
from torch.nn import functional

FEATURES = 256
COLOR_NOISE = 0.1  # real colours take six exact values, which would give every fake away


class Trunk(nn.Module):
    """A `Trunk` is the convolutional network that reduces a map of ink to one vector of features."""

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        widths = [4, *(min(width << level, 8 * width) for level in range(int(math.log2(size)) - 3))]
        self.layers = nn.Sequential()
        for here, there in itertools.pairwise(widths):
            convolution = nn.Conv2d(here, there, 4, 2, 1)
            nn.init.kaiming_normal_(convolution.weight, 0.2)
            self.layers.extend(nn.Sequential(convolution, nn.LeakyReLU(0.2, inplace=True)))
        self.gather = nn.Linear(16 * widths[-1], FEATURES)

    def forward(self, cover: Tensor) -> Tensor:
        """Return a vector of features for each map of ink."""
        blocks = functional.pixel_unshuffle(2 * cover, 2).contiguous(memory_format=torch.channels_last)
        features: Tensor = self.gather(self.layers(blocks).permute(0, 2, 3, 1).flatten(1))
        return features.float()


class Discriminator(nn.Module):
    """A `Discriminator` judges whether a figure is real and fits a text."""

    def __init__(self, size: int, width: int, text: int) -> None:
        super().__init__()
        self.trunk, self.color = Trunk(size, width), nn.Linear(3, FEATURES, bias=False)
        self.alone, self.project = nn.Linear(FEATURES, 1), nn.Linear(text, FEATURES, bias=False)
        self.project.weight.data *= 0.1

    def forward(self, cover: Tensor, color: Tensor, *texts: Tensor) -> list[Tensor]:
        """Return the images' logits for each of the texts, and last their logits of being real whatever the text."""
        color = color + COLOR_NOISE * torch.randn_like(color)
        features = functional.leaky_relu(self.trunk(cover) + 0.3 * self.color(color), 0.2)
        alone = self.alone(features)[:, 0].float()
        return [*(alone + (features * self.project(text)).sum(1) for text in texts), alone]


class Encoder(nn.Module):
    """An `Encoder` infers the noise from which the generator would draw a given figure, as in a VAE."""

    def __init__(self, size: int, width: int, text: int, noise: int) -> None:
        super().__init__()
        self.trunk, self.text, self.gaussian = (
            Trunk(size, width),
            nn.Linear(text, FEATURES),
            nn.Linear(FEATURES, 2 * noise),
        )
        self.text.weight.data *= 0.3

    def forward(self, cover: Tensor, text: Tensor) -> tuple[Tensor, Tensor]:
        """Return a sample of each figure's noise, and the mean KL divergence from the standard Gaussian."""
        hidden = functional.leaky_relu(self.trunk(cover) + self.text(text), 0.2)
        mean, log_variance = self.gaussian(hidden).float().chunk(2, 1)
        return reparameterized(mean, log_variance - 4)


def reparameterized(mean: Tensor, log_variance: Tensor) -> tuple[Tensor, Tensor]:
    """Return a sample of each Gaussian, and their mean KL divergence from the standard one."""
    divergence = (mean.square() + log_variance.exp() - 1 - log_variance).sum(1).mean() / 2
    return mean + torch.randn_like(mean) * (log_variance / 2).exp(), divergence


def as_real(logits: Tensor) -> Tensor:
    """Return the mean logistic loss of logits whose right answer is that the image is real."""
    return functional.softplus(-logits).mean()


def as_fake(logits: Tensor) -> Tensor:
    """Return the mean logistic loss of logits whose right answer is that the image is fake."""
    return functional.softplus(logits).mean()
