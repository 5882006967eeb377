"""AttnGAN's generator has three stages, each twice the size of the last. The later two attend to the words."""

import math

import torch
from torch import Tensor, nn

from .adversarial import Generated, Text
from .critics import reparameterized
from .generator_layers import Start, ToCover, doubling, to_color

CONDITION = 16


class WordAttention(nn.Module):
    """This layer lets each position of a feature map attend to the caption's words."""

    def __init__(self, text: int, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(text, width, bias=False)

    def forward(self, hidden: Tensor, text: Text) -> Tensor:
        """Return, for each position in the feature map, the mix of word vectors that it attends to."""
        places, words = hidden.permute(0, 2, 3, 1), self.project(text.words)
        logits = (words @ places.flatten(1, 2).mT).masked_fill(text.padding[:, :, None], -torch.inf)
        context: Tensor = logits.softmax(1).mT @ words
        return context.view(places.shape).permute(0, 3, 1, 2)


class Refinement(nn.Module):
    """A `Refinement` is one of the generator's later stages. It maps `here` channels to `there` at twice the size."""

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
        """Join a feature map with the words that it attends to, and double its size."""
        hidden = self.join(torch.cat([hidden, self.attention(hidden, text)], 1))
        for block in self.blocks:
            hidden = hidden + block(hidden)
        grown: Tensor = self.grow(hidden)
        return grown


class StackedGenerator(nn.Module):
    """This generator draws a figure at a quarter of `size`, and refines it at half and at full size."""

    def __init__(self, size: int, noise: int, text: int, widths: tuple[int, int, int], blocks: int) -> None:
        super().__init__()
        self.augmentation = nn.Sequential(nn.Linear(text, 4 * CONDITION), nn.GLU())
        first = [widths[0] << level for level in range(int(math.log2(size)) - 5, -1, -1)]
        self.start, self.first = Start(noise + CONDITION, first[0]), nn.Sequential(*map(doubling, first, first[1:]))
        self.later = nn.ModuleList(Refinement(text, widths[it], widths[it + 1], blocks) for it in range(2))
        self.to_covers, self.color = nn.ModuleList(map(ToCover, widths)), to_color(text)

    def forward(self, text: Text, noise: Tensor) -> Generated:
        """Draw each caption at all three sizes. The drawing's loss keeps the condition near a standard Gaussian."""
        # Conditioning augmentation: a sentence gives a Gaussian, and the generator gets a draw from it.
        condition, divergence = reparameterized(*self.augmentation(text.sentence).float().chunk(2, 1))
        hiddens = [self.first(self.start(noise, condition))]
        for stage in self.later:
            hiddens.append(stage(hiddens[-1], text))
        logits = [paint(hidden) for paint, hidden in zip(self.to_covers, hiddens, strict=True)]
        return Generated(logits, self.color(text.sentence).float(), divergence / (2 * CONDITION))
