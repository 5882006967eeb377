"""The parts that both GANs have: a matching-aware discriminator, its losses, and an averaged generator."""

import copy
import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from .training import Model


class Discriminator(nn.Module):
    """Halves the image down to 4 x 4, and then asks whether it is real, and whether it fits a text."""

    def __init__(self, size: int, width: int, text: int) -> None:
        super().__init__()
        widths = [3, *(min(width << level, 8 * width) for level in range(int(math.log2(size)) - 2))]
        layers: list[nn.Module] = []
        for level in range(1, len(widths)):
            layers.append(nn.Conv2d(widths[level - 1], widths[level], 4, 2, 1, bias=level == 1))
            layers += [nn.BatchNorm2d(widths[level])] if level > 1 else []
            layers.append(nn.LeakyReLU(0.2, inplace=True))
        top = widths[-1]
        self.features = nn.Sequential(*layers)
        self.alone = nn.Conv2d(top, 1, 4)
        self.joint = nn.Sequential(nn.Conv2d(top + text, top, 1), nn.LeakyReLU(0.2), nn.Conv2d(top, 1, 4))

    def fit(self, features: Tensor, text: Tensor) -> Tensor:
        """The logit that the image is real and fits the text."""
        tiled = text[:, :, None, None].expand(-1, -1, 4, 4).to(features.dtype)
        logits: Tensor = self.joint(torch.cat([features, tiled], 1).contiguous(memory_format=torch.channels_last))
        return logits.flatten().float()

    def matching_loss(self, real: Tensor, fake: Tensor, text: Tensor, wrong_text: Tensor) -> Tensor:
        """Reed et al.'s three terms, from features: real and right; real but mismatched; fake."""
        return as_real(self.fit(real, text)) + (as_fake(self.fit(real, wrong_text)) + as_fake(self.fit(fake, text))) / 2


def as_real(logits: Tensor) -> Tensor:
    return functional.softplus(-logits.float()).mean()


def as_fake(logits: Tensor) -> Tensor:
    return functional.softplus(logits.float()).mean()


class Gan(Model):
    """Samples come from a running average of the generator's weights, which wavers less than they do."""

    def __init__(self, generator: nn.Module, critics: nn.Module, rate: float, bfloat16: bool) -> None:
        super().__init__()
        for layer in (*generator.modules(), *critics.modules()):
            if isinstance(layer, nn.Conv2d | nn.ConvTranspose2d):
                nn.init.normal_(layer.weight, 0, 0.02)
                layer.weight.data = layer.weight.data.contiguous(memory_format=torch.channels_last)
        self.generator, self.critics, self.bfloat16 = generator, critics, bfloat16
        self.average = copy.deepcopy(generator).requires_grad_(False)
        self.steps = nn.Buffer(torch.zeros(()))
        self.optimizers = [
            torch.optim.Adam(it.parameters(), rate, (0.5, 0.999), fused=True) for it in (generator, critics)
        ]

    def precision(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16)

    def improve(self, part: nn.Module, loss: Tensor) -> float:
        optimizer = self.optimizers[part is self.critics]
        optimizer.zero_grad()
        torch.autograd.backward(loss, inputs=list(part.parameters()))
        optimizer.step()
        if part is self.generator:
            self.steps += 1
            share = max(0.005, 1 / float(self.steps))
            with torch.no_grad():
                for mean, now in zip(self.average.state_dict().values(), part.state_dict().values(), strict=True):
                    mean.lerp_(now, share) if mean.is_floating_point() else mean.copy_(now)
        return loss.item()
