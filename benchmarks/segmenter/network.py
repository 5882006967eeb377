"""The segmenter's network: a U-Net that works at half the picture's size and below."""

import itertools

from torch import Tensor, nn
from torch.nn import functional

from infinite_world_evaluator.reading.separate.segmenter import KINDS, SIDE

WIDTHS = (16, 32, 64, 96, 96)  # channels at each level, from a half to a 32nd of the picture's size


def _layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Segmenter(nn.Module):
    """It takes what `as_input` makes, and returns the logits of the masks and of the kinds of decoration.

    The masks have four channels each, one for each pixel of a 2 by 2 block. The kinds are at a quarter size.
    """

    def __init__(self) -> None:
        super().__init__()
        pairs = list(itertools.pairwise(WIDTHS))
        self.stem, self.first = _layer(8, WIDTHS[0], 2, 4), _layer(WIDTHS[0], WIDTHS[0])
        self.shrink = nn.ModuleList(_layer(fine, coarse, 2) for fine, coarse in pairs)
        self.encode = nn.ModuleList(_layer(coarse, coarse) for _, coarse in pairs)
        self.summary, self.last = nn.Conv2d(WIDTHS[-1], WIDTHS[-1], 1), _layer(WIDTHS[-1], WIDTHS[-1])
        self.narrow = nn.ModuleList(nn.Conv2d(coarse, fine, 1) for fine, coarse in pairs)
        self.decode = nn.ModuleList(_layer(fine, fine) for fine, _ in pairs)
        self.refine = nn.ModuleList(_layer(fine, fine) for fine, _ in pairs[:3])
        self.masks, self.kinds = nn.Conv2d(WIDTHS[0], 3 * 4, 1), nn.Conv2d(WIDTHS[1], len(KINDS), 1)
        for head in (self.masks, self.kinds):  # most pixels are background
            nn.init.constant_(head.get_parameter("bias"), -3.0)

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """Segment a batch."""
        levels = [self.first(self.stem(pictures))]
        for shrink, encode in zip(self.shrink, self.encode, strict=True):
            shrunk = shrink(levels[-1])
            levels.append(shrunk + encode(shrunk))
        # Every place is told of the whole picture. It is enlarged by hand, as OpenCV 5 does not broadcast here.
        summary = self.summary(functional.adaptive_avg_pool2d(levels[-1], 1))
        features = levels[-1] + self.last(
            levels[-1] + functional.interpolate(summary, scale_factor=SIDE / 2 ** len(WIDTHS))
        )
        for at in reversed(range(len(self.decode))):
            features = self.decode[at](levels[at] + functional.interpolate(self.narrow[at](features), scale_factor=2.0))
            if at < len(self.refine):
                features = features + self.refine[at](features)
            if at == 1:
                kinds = self.kinds(features)
        return self.masks(features), kinds
