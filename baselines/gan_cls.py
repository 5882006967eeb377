"""This script trains GAN-CLS (Reed et al. 2016), a DCGAN that is given a sentence embedding.

python -m baselines.gan_cls --seed 0
"""

from dataclasses import dataclass

import torch
import tyro
from torch import Tensor, nn

from .common.data import Data
from .common.sentences import ENCODER, embed, whiten
from .common.training import train
from .gans.adversarial import Gan, GanSettings, Generated, Text
from .gans.generator_layers import Start, ToCover, doubling, to_color


@dataclass
class GanClsSettings(GanSettings):
    """Train GAN-CLS at 64 px."""

    width: int = 16
    """The generator's last layer has this many channels. They double at each level inwards."""
    text: int = 64
    """This many principal components of the sentence embedding are kept."""
    encoder: str = ENCODER
    """This names the frozen sentence encoder, on the Hub or as a folder."""


class Generator(nn.Module):
    """This generator grows noise and a compressed sentence embedding into a 64 px figure."""

    def __init__(self, noise: int, text: int, width: int) -> None:
        super().__init__()
        self.compress = nn.Sequential(nn.Linear(text, 64), nn.LeakyReLU(0.2), nn.Linear(64, 16))
        self.start, self.color = Start(noise + 16, 8 * width), to_color(text)
        self.grow = nn.Sequential(
            *(doubling(2 * width << level, width << level) for level in (2, 1, 0)), ToCover(width)
        )

    def forward(self, text: Text, noise: Tensor) -> Generated:
        """Draw one figure for each sentence and row of noise."""
        logits = self.grow(self.start(noise, self.compress(text.sentence)))
        return Generated([logits], self.color(text.sentence).float(), noise.new_zeros(()))


class GanCls(Gan):
    """GAN-CLS has one generator, and one discriminator that also learns to reject mismatched captions."""

    def __init__(self, settings: GanClsSettings, data: Data) -> None:
        if data.size != 64:
            raise SystemExit(f"GAN-CLS draws at 64 px, and {settings.world} has {data.size}")
        texts = whiten(embed(data.captions, settings.out, settings.encoder), len(data.train_captions), settings.text)
        torch.manual_seed(settings.seed)  # loading the encoder draws random numbers, and a cached embedding does not
        super().__init__(settings, Generator(settings.noise, texts.shape[1], settings.width), [64], texts.shape[1])
        self.texts = nn.Buffer(texts)

    def text(self, captions: Tensor) -> Text:
        """Look up the captions' whitened sentence embeddings. This model has no word vectors."""
        sentence = self.texts[captions]
        return Text(sentence, words=sentence[:, :0], padding=sentence[:, :0])


if __name__ == "__main__":
    train("gan_cls", tyro.cli(GanClsSettings), GanCls)
