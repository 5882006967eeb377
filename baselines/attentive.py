"""AttnGAN's generator: three stages, each twice the size of the last. The later two attend to the words."""

import math

import torch
from torch import Tensor, nn

from .damsm import Text


def doubling(here: int, there: int) -> nn.Module:
    return nn.Sequential(
        nn.ConvTranspose2d(here, there, 4, 2, 1, bias=False), nn.BatchNorm2d(there), nn.ReLU(inplace=True)
    )


class Augmentation(nn.Module):
    """Conditioning augmentation: a sentence gives a Gaussian, and the generator gets a draw from it."""

    def __init__(self, text: int, width: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Linear(text, 4 * width), nn.GLU())

    def forward(self, sentence: Tensor) -> tuple[Tensor, Tensor]:
        """The draw, and its Gaussian's divergence from the standard one."""
        mean, log_variance = self.project(sentence).float().chunk(2, 1)
        divergence = (mean.square() + log_variance.exp() - 1 - log_variance).mean() / 2
        return mean + torch.randn_like(mean) * (log_variance / 2).exp(), divergence


class WordAttention(nn.Module):
    def __init__(self, text: int, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(text, width, bias=False)

    def forward(self, hidden: Tensor, text: Text) -> Tensor:
        """For each place in the image, the mix of the words that it attends to."""
        places, words = hidden.permute(0, 2, 3, 1), self.project(text.words)
        logits = (words @ places.flatten(1, 2).mT).masked_fill(text.padding[:, :, None], -torch.inf)
        context: Tensor = logits.softmax(1).mT @ words
        return context.view(places.shape).permute(0, 3, 1, 2)


class Refinement(nn.Module):
    def __init__(self, text: int, here: int, there: int, blocks: int) -> None:
        super().__init__()
        self.attention = WordAttention(text, here)
        self.join = nn.Conv2d(2 * here, here, 1)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.BatchNorm2d(here), nn.ReLU(inplace=True), nn.Conv2d(here, here, 3, padding=1))
            for _ in range(blocks)
        )
        self.grow = doubling(here, there)

    def forward(self, hidden: Tensor, text: Text) -> Tensor:
        hidden = self.join(torch.cat([hidden, self.attention(hidden, text)], 1))
        for block in self.blocks:
            hidden = hidden + block(hidden)
        grown: Tensor = self.grow(hidden)
        return grown


class StackedGenerator(nn.Module):
    def __init__(self, size: int, noise: int, text: int, widths: tuple[int, int, int], blocks: int) -> None:
        super().__init__()
        self.noise, self.augmentation = noise, Augmentation(text, text // 2)
        first = [widths[0] << level for level in range(int(math.log2(size)) - 4, -1, -1)]
        self.start = nn.Linear(noise + text // 2, 4 * 4 * first[0], bias=False)
        self.first = nn.Sequential(nn.BatchNorm2d(first[0]), nn.ReLU(inplace=True), *map(doubling, first, first[1:]))
        self.later = nn.ModuleList(Refinement(text, widths[it], widths[it + 1], blocks) for it in range(2))
        self.to_images = nn.ModuleList(nn.Conv2d(width, 3, 1) for width in widths)

    def forward(self, text: Text) -> tuple[list[Tensor], Tensor]:
        """The image of each stage, and the divergence of the conditioning."""
        condition, divergence = self.augmentation(text.sentence)
        noise = torch.randn(len(condition), self.noise, device=condition.device)
        seed = self.start(torch.cat([noise, condition], 1)).view(len(noise), 4, 4, -1).permute(0, 3, 1, 2)
        hiddens = [self.first(seed)]
        for stage in self.later:
            hiddens.append(stage(hiddens[-1], text))
        images = [
            torch.tanh(paint(hidden).float() - 1.5) for paint, hidden in zip(self.to_images, hiddens, strict=True)
        ]
        return images, divergence
