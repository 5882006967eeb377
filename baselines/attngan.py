"""AttnGAN (Xu et al. 2018): pre-train the DAMSM, then train stacked generators against it and three discriminators.

python -m baselines.attngan narrow --seed 0    # 16, 32, 64 px, for a CPU
python -m baselines.attngan paper --seed 0     # 64, 128, 256 px, for a GPU
"""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
import tyro
from torch import Tensor, nn
from torch.nn import functional

from .adversarial import Discriminator, Gan, as_fake, as_real
from .attentive import StackedGenerator
from .damsm import Damsm, Text, damsm_loss
from .data import Batch, Data
from .training import Settings, train
from .words import tokenize


@dataclass
class AttnGanSettings(Settings):
    """Train AttnGAN. Its three stages end at the world's size."""

    widths: tuple[int, int, int] = (48, 24, 12)
    """Channels of each stage of the generator."""
    blocks: int = 1
    """Residual blocks in each later stage."""
    critic_width: int = 24
    noise: int = 32
    text: int = 64
    """Width of the word and sentence vectors."""
    rate: float = 4e-4
    damsm_width: int = 16
    damsm_epochs: int = 3
    damsm_weight: float = 0.5
    """Xu et al.'s lambda."""


PRESETS = {
    "narrow": ("Ends at 64 px, for a CPU.", AttnGanSettings()),
    "paper": (
        "Ends at 256 px, for a GPU.",
        AttnGanSettings(
            world="3-9-256",
            epochs=100,
            widths=(32, 32, 32),
            blocks=2,
            critic_width=64,
            noise=100,
            text=256,
            rate=2e-4,
            damsm_width=32,
            damsm_epochs=20,
            damsm_weight=5.0,
        ),
    ),
}


class AttnGan(Gan):
    def __init__(self, settings: AttnGanSettings, data: Data) -> None:
        generator = StackedGenerator(data.size, settings.noise, settings.text, settings.widths, settings.blocks)
        self.stages = [Discriminator(data.size >> level, settings.critic_width, settings.text) for level in (2, 1, 0)]
        super().__init__(generator, nn.ModuleList(self.stages), settings.rate, settings.bfloat16)
        self.settings, self.tokens = settings, nn.Buffer(tokenize(data))
        self.damsm = Damsm(int(self.tokens.max()) + 1, data.size, settings.damsm_width, settings.text)
        # Once the DAMSM is frozen, each caption is read once.
        self.words = nn.Buffer(torch.zeros(*self.tokens.shape, settings.text))
        self.sentences = nn.Buffer(torch.zeros(len(self.tokens), settings.text))

    def epoch(self, number: int, data: Data, size: int) -> Iterator[dict[str, float]]:
        if number == 1:
            yield from self.pretrain(data, size)
        self.damsm.eval().requires_grad_(False)
        yield from super().epoch(number, data, size)

    def pretrain(self, data: Data, size: int) -> Iterator[dict[str, float]]:
        optimizer = torch.optim.Adam(self.damsm.parameters(), 2e-3, fused=True)
        for _ in range(self.settings.damsm_epochs):
            for batch in data.batches(size):
                with self.precision():
                    seen = self.damsm.look(data.images(batch.rows).to(self.device))
                loss = damsm_loss(*seen, self.damsm.read(self.tokens[batch.captions]), batch.classes.to(self.device))
                optimizer.zero_grad()
                torch.autograd.backward(loss)
                optimizer.step()
                yield {"pretraining": loss.item()}
        with torch.no_grad():
            self.words, self.sentences, _ = self.damsm.read(self.tokens)

    def learn(self, batch: Batch, data: Data) -> dict[str, float]:
        real, text = data.images(batch.rows).to(self.device), self._text(batch.captions)
        reals = [functional.avg_pool2d(real, 4), functional.avg_pool2d(real, 2), real]
        wrong = self.sentences[data.mismatched(batch)]
        with self.precision():
            fakes, divergence = self.generator(text)
            loss = real.new_zeros(())
            for critic, true, fake in zip(self.stages, reals, fakes, strict=True):
                true, fake = critic.features(true), critic.features(fake.detach())
                loss = loss + as_real(critic.alone(true)) + as_fake(critic.alone(fake))
                loss = loss + critic.matching_loss(true, fake, text.sentence, wrong)
        losses = {"discriminator": self.improve(self.critics, loss / 2)}
        with self.precision():
            loss = divergence
            for critic, fake in zip(self.stages, fakes, strict=True):
                fake = critic.features(fake)
                loss = loss + as_real(critic.alone(fake)) + as_real(critic.fit(fake, text.sentence))
            seen = self.damsm.look(fakes[-1])
        match = damsm_loss(*seen, text, batch.classes.to(self.device))
        loss = loss + self.settings.damsm_weight * match
        return losses | {"generator": self.improve(self.generator, loss), "damsm": match.item()}

    def draw(self, captions: Tensor) -> Tensor:
        images: list[Tensor] = self.average(self._text(captions))[0]
        return images[-1]

    def _text(self, captions: Tensor) -> Text:
        return Text(self.words[captions], self.sentences[captions], self.tokens[captions] == 0)


if __name__ == "__main__":
    train("attngan", tyro.extras.overridable_config_cli(PRESETS), AttnGan)
