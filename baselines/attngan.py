"""This script trains AttnGAN (Xu et al. 2018): first its text-image matching model, the DAMSM, and then the GAN.

python -m baselines.attngan narrow --seed 0    # 16, 32, 64 px, for a CPU
python -m baselines.attngan paper --seed 0     # 64, 128, 256 px, for a GPU
"""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
import tyro
from torch import Tensor, nn

from .common.cover import Ink
from .common.data import Data
from .common.tokenizing import tokenize
from .common.training import train
from .gans.adversarial import Gan, GanSettings, Text
from .gans.attentive import StackedGenerator
from .gans.damsm import Damsm, damsm_loss


@dataclass
class AttnGanSettings(GanSettings):
    """Train AttnGAN. Its three stages end at the world's size."""

    epochs: int = 9
    """Training lasts this many epochs. Raise it and run the command again to train further."""
    warm_epochs: int = 3
    """For this many epochs at the start, the generator trains as an autoencoder, with no discriminator."""
    widths: tuple[int, int, int] = (64, 32, 16)
    """The generator's three stages have these numbers of channels."""
    blocks: int = 0
    """The second and third stages each have this many residual blocks."""
    text: int = 32
    """The word and sentence vectors have this many dimensions."""
    damsm_width: int = 12
    """The first layer of the DAMSM's image encoder has this many channels."""
    damsm_epochs: int = 2
    """The DAMSM trains for this many epochs before the GAN starts."""
    damsm_weight: float = 0.2
    """The DAMSM's loss has this weight in the generator's. Xu et al. call it lambda."""


_PAPER = AttnGanSettings(
    world="3-9-256",
    epochs=100,
    noise=100,
    critic_width=64,
    rate=2e-4,
    decay=1.0,
    autoencoding=0.0,
    widths=(32, 32, 32),
    blocks=2,
    text=256,
    damsm_width=32,
    damsm_epochs=20,
    damsm_weight=5.0,
)
PRESETS = {"narrow": ("Ends at 64 px, for a CPU.", AttnGanSettings()), "paper": ("Ends at 256 px, for a GPU.", _PAPER)}


class AttnGan(Gan):
    """AttnGAN draws in three stages that attend to the caption's words, each with its own discriminator."""

    settings: AttnGanSettings
    has_unconditional_loss = True

    def __init__(self, settings: AttnGanSettings, data: Data) -> None:
        generator = StackedGenerator(data.size, settings.noise, settings.text, settings.widths, settings.blocks)
        super().__init__(settings, generator, [data.size // 4, data.size // 2, data.size], settings.text)
        self.tokens = nn.Buffer(tokenize(data))
        self.damsm = Damsm(int(self.tokens.max()) + 1, data.size, settings.damsm_width, settings.text)
        # Once the DAMSM is frozen, each caption is read once.
        self.words: Tensor = nn.Buffer(torch.zeros(*self.tokens.shape, settings.text))
        self.sentences: Tensor = nn.Buffer(torch.zeros(len(self.tokens), settings.text))

    def epoch(self, number: int, data: Data, size: int) -> Iterator[dict[str, float]]:
        """Train the GAN for one epoch with the DAMSM frozen. The first epoch starts by training the DAMSM."""
        if number == 1:
            yield from self.pretrain(data, size)
        self.damsm.eval().requires_grad_(False)
        yield from super().epoch(number, data, size)

    def pretrain(self, data: Data, size: int) -> Iterator[dict[str, float]]:
        """Train the DAMSM on real images, yielding each step's loss, and then store its vectors for every caption."""
        optimizer = torch.optim.Adam(self.damsm.parameters(), 3e-3, fused=True)
        for _ in range(self.settings.damsm_epochs):
            for batch in data.batches(size):
                with self.precision():
                    seen = self.damsm.look(data.images(batch.rows).to(self.device))
                loss = damsm_loss(*seen, self.damsm.read(self.tokens[batch.captions]), batch.classes.to(self.device))
                optimizer.zero_grad()
                torch.autograd.backward(loss)
                optimizer.step()
                yield {"damsm": loss.item()}
        with torch.no_grad():
            sentences, self.words, _ = self.damsm.read(self.tokens)
            self.sentences = sentences / sentences.std()  # the DAMSM compares only directions

    def text(self, captions: Tensor) -> Text:
        """Look up the DAMSM's sentence and word vectors for the captions."""
        return Text(self.sentences[captions], self.words[captions], self.tokens[captions] == 0)

    def further_loss(self, fake: Ink, text: Text, classes: Tensor) -> Tensor:
        """Return the weighted DAMSM loss, which is low when each generated image matches its own caption."""
        with self.precision():
            seen = self.damsm.look(fake.image())
        return self.settings.damsm_weight * damsm_loss(*seen, text, classes.to(self.device))


if __name__ == "__main__":
    train("attngan", tyro.extras.overridable_config_cli(PRESETS), AttnGan)
