"""This module holds the training step that both GANs share.

At a CPU's budget, a generator that learns from a discriminator alone collapses on these thin strokes.
So it is also the decoder of a variational autoencoder (Larsen et al. 2016), and only that for its first epochs.
"""

import copy
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..common.cover import Ink, to_ink
from ..common.data import Batch, Data
from ..common.training import Model, Settings
from .critics import Discriminator, Encoder, as_fake, as_real

PENALTY_EVERY = 8  # steps


@dataclass
class GanSettings(Settings):
    """Both GANs have these settings."""

    epochs: int = 14
    """Training lasts this many epochs. Raise it and run the command again to train further."""
    noise: int = 16
    """The generator's noise has this many dimensions."""
    critic_width: int = 32
    """The first layer of each discriminator, and of the encoder, has this many channels."""
    rate: float = 2e-3
    """This is Adam's learning rate in the first epoch."""
    decay: float = 0.9
    """The learning rate is multiplied by this after each epoch."""
    autoencoding: float = 0.05
    """The autoencoder's loss, in nats an image, has this weight beside the adversarial one. 0 gives the plain GAN."""
    divergence: float = 3.0
    """The KL divergence of the noise has this weight within the autoencoder's loss."""
    warm_epochs: int = 4
    """For this many epochs at the start, the generator trains as an autoencoder, with no discriminator."""
    penalty: float = 0.1
    """The R1 penalty on the discriminator's gradient has this weight."""


class Text(NamedTuple):
    """A `Text` holds a batch of encoded captions: a vector for each sentence, and one for each of its words."""

    sentence: Tensor  # (batch, width)
    words: Tensor  # (batch, length, width)
    padding: Tensor  # (batch, length), true where there is no word


class Generated(NamedTuple):
    """`Generated` holds a generator's output for a batch: its maps of ink, its colours and any loss of its own."""

    logits: list[Tensor]  # of the ink's cover, at each stage
    color: Tensor
    loss: Tensor  # whatever the generator asks of itself


class Gan(Model):
    """A `Gan` trains a generator against one discriminator for each image size in `sizes`.

    The generator takes a `Text` and noise, and returns `Generated`. Samples come from a running average of its weights.
    """

    has_unconditional_loss = False

    def __init__(self, settings: GanSettings, generator: nn.Module, sizes: list[int], text: int) -> None:
        super().__init__()
        self.settings, self.generator, self.steps, self.is_warming = settings, generator, 0, False
        self.stages = [Discriminator(size, settings.critic_width, text) for size in sizes]
        self.critics = nn.ModuleList(self.stages)
        self.encoder = Encoder(sizes[-1], settings.critic_width, text, settings.noise)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.average = copy.deepcopy(generator).requires_grad_(False)
        self.drawing = [*generator.parameters(), *self.encoder.parameters()]
        self.optimizers = [
            torch.optim.Adam(self.drawing, settings.rate, (0.8, 0.99), fused=True),
            torch.optim.Adam(self.critics.parameters(), settings.rate, (0.0, 0.99), fused=True),
        ]

    def text(self, captions: Tensor) -> Text:
        """Encode the captions that have these indices in `Data.captions`."""
        raise NotImplementedError

    def further_loss(self, fake: Ink, text: Text, classes: Tensor) -> Tensor:
        """Return any loss that a subclass adds to the generator's. It is zero here."""
        return fake.color.new_zeros(())

    def precision(self) -> torch.autocast:
        """Return a context in which the networks run in bfloat16, if the settings ask for it."""
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.settings.bfloat16)

    def epoch(self, number: int, data: Data, size: int) -> Iterator[dict[str, float]]:
        """Train for one epoch, updating the learning rate and the averaged generator. Yield each step's losses."""
        self.is_warming = bool(self.settings.autoencoding) and number <= self.settings.warm_epochs
        if self.settings.autoencoding and number == self.settings.warm_epochs + 1:
            self.stages[-1].trunk.load_state_dict(self.encoder.trunk.state_dict())
        for self.steps, batch in enumerate(data.batches(size)):
            rate = self.settings.rate * self.settings.decay ** (number - 1)
            for optimizer in self.optimizers:
                optimizer.param_groups[0]["lr"] = rate * min(1, (self.steps + 1) / 100 if number == 1 else 1)
            yield self.learn(batch, data)
            if self.steps % 4 == 0:
                for mean, now in zip(self.average.parameters(), self.generator.parameters(), strict=True):
                    mean.lerp_(now.detach(), 0.02)
        for batch in itertools.islice(data.batches(size), 50):  # the average needs batch statistics of its own
            self.draw(batch.captions)

    def learn(self, batch: Batch, data: Data) -> dict[str, float]:
        """Take one step, in which the generator reconstructs the batch and draws half a batch from fresh noise."""
        real, size = to_ink(data.images(batch.rows).to(self.device)), len(batch.rows)
        rebuilt = size if self.settings.autoencoding else 0
        fresh = 0 if self.is_warming else size - rebuilt // 2
        text = self.text(torch.cat([batch.captions[:rebuilt], batch.captions[:fresh]]))
        noise, losses = torch.randn(fresh, self.settings.noise, device=self.device), {}
        with self.precision():
            if rebuilt:
                found, divergence = self.encoder(real.cover, text.sentence[:rebuilt])
                noise = torch.cat([found, noise])
            drawn: Generated = self.generator(text, noise)
        loss = drawn.loss
        covers = [functional.avg_pool2d(real.cover, real.cover.shape[-1] // it.shape[-1]) for it in drawn.logits]
        if rebuilt:
            errors = (
                functional.binary_cross_entropy_with_logits(logits[:rebuilt], cover, reduction="sum") / rebuilt
                for logits, cover in zip(drawn.logits, covers, strict=True)
            )
            color = 100 * (drawn.color[:rebuilt] - real.color).square().sum(1).mean()
            losses["autoencoder"] = sum(errors, color + self.settings.divergence * divergence)
            loss = loss + self.settings.autoencoding * losses["autoencoder"]
        if fresh:
            text = Text(*(part[rebuilt:] for part in text))
            fakes = [Ink(logits[rebuilt:].sigmoid(), drawn.color[rebuilt:]) for logits in drawn.logits]
            reals = [Ink(cover[:fresh], real.color[:fresh]) for cover in covers]
            wrong = self.text(data.mismatched(batch)[:fresh]).sentence
            losses["discriminator"], losses["generator"] = self.contest(reals, fakes, text.sentence, wrong)
            loss = loss + losses["generator"] + self.further_loss(fakes[-1], text, batch.classes[:fresh])
            torch.autograd.backward(losses["discriminator"], retain_graph=True, inputs=[*self.critics.parameters()])
        torch.autograd.backward(loss, inputs=self.drawing)
        for optimizer in self.optimizers:
            optimizer.step()
            optimizer.zero_grad()
        return {name: value.item() for name, value in losses.items()}

    def contest(self, reals: list[Ink], fakes: list[Ink], text: Tensor, wrong: Tensor) -> tuple[Tensor, Tensor]:
        """Return the discriminators' loss and the generator's, from Reed et al.'s real, mismatched and fake pairs."""
        critics = generator = text.new_zeros(())
        is_penalized = self.steps % PENALTY_EVERY == 0
        for stage, real, fake in zip(self.stages, reals, fakes, strict=True):
            cover = real.cover.detach().requires_grad_(is_penalized)
            with self.precision():
                right, mismatched, real_alone = stage(cover, real.color, text, wrong)
                faked, fake_alone = stage(*fake, text)
            critics = critics + as_real(right) + (as_fake(mismatched) + as_fake(faked)) / 2
            share = 1.0 if fake is fakes[-1] else 0.25
            generator = generator + share * as_real(faked)
            if self.has_unconditional_loss:
                critics = critics + (as_real(real_alone) + as_fake(fake_alone)) / 2
                generator = generator + share * as_real(fake_alone) / 2
            if is_penalized:
                (slope,) = torch.autograd.grad(right.sum(), cover, create_graph=True)
                critics = critics + self.settings.penalty * PENALTY_EVERY / 2 * slope.square().sum() / len(slope)
        return critics, generator

    @torch.no_grad()
    def draw(self, captions: Tensor) -> Tensor:
        """Draw one image for each caption with the averaged generator."""
        noise = torch.randn(len(captions), self.settings.noise, device=self.device)
        drawn: Generated = self.average(self.text(captions), noise)
        return Ink(drawn.logits[-1].sigmoid(), drawn.color).image()
