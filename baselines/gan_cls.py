"""GAN-CLS (Reed et al. 2016): a DCGAN that is given a sentence embedding, and a matching-aware discriminator.

python -m baselines.gan_cls --seed 0
"""

from dataclasses import dataclass

import torch
import tyro
from torch import Tensor, nn

from .adversarial import Discriminator, Gan, as_real
from .data import Batch, Data
from .sentences import ENCODER, embed, whiten
from .training import Settings, train


@dataclass
class GanClsSettings(Settings):
    """Train GAN-CLS at 64 px."""

    width: int = 32
    """Channels of the outermost layers. They double at each level inwards."""
    noise: int = 32
    text: int = 64
    """Principal components of the sentence embedding that are kept."""
    rate: float = 4e-4
    encoder: str = ENCODER
    """The frozen sentence encoder: a name on the Hub, or a folder."""


class Generator(nn.Module):
    def __init__(self, noise: int, text: int, width: int) -> None:
        super().__init__()
        self.noise = noise
        self.compress = nn.Sequential(nn.Linear(text, 2 * text), nn.LeakyReLU(0.2))
        self.start = nn.Linear(noise + 2 * text, 4 * 4 * 8 * width, bias=False)
        layers: list[nn.Module] = []
        for here, there in ((8 * width, 4 * width), (4 * width, 2 * width), (2 * width, width), (width, 3)):
            layers += [nn.BatchNorm2d(here), nn.ReLU(inplace=True), nn.ConvTranspose2d(here, there, 4, 2, 1)]
        self.grow = nn.Sequential(*layers)

    def forward(self, text: Tensor) -> Tensor:
        noise = torch.randn(len(text), self.noise, device=text.device)
        seed = self.start(torch.cat([noise, self.compress(text)], 1)).view(len(text), 4, 4, -1).permute(0, 3, 1, 2)
        return torch.tanh(self.grow(seed).float() - 1.5)


class GanCls(Gan):
    critics: Discriminator

    def __init__(self, settings: GanClsSettings, data: Data) -> None:
        if data.size != 64:
            raise SystemExit(f"GAN-CLS draws at 64 px, and {settings.world} has {data.size}")
        texts = whiten(embed(data.captions, settings.out, settings.encoder), len(data.train_captions), settings.text)
        torch.manual_seed(settings.seed)  # loading the encoder draws random numbers, and a cached embedding does not
        generator = Generator(settings.noise, texts.shape[1], settings.width)
        super().__init__(generator, Discriminator(64, settings.width, texts.shape[1]), settings.rate, settings.bfloat16)
        self.texts = nn.Buffer(texts)

    def learn(self, batch: Batch, data: Data) -> dict[str, float]:
        real, critic = data.images(batch.rows).to(self.device), self.critics
        text, wrong_text = self.texts[batch.captions], self.texts[data.mismatched(batch)]
        with self.precision():
            fake = self.generator(text)
            loss = critic.matching_loss(critic.features(real), critic.features(fake.detach()), text, wrong_text)
        losses = {"discriminator": self.improve(critic, loss)}
        with self.precision():
            loss = as_real(critic.fit(critic.features(fake), text))
        return losses | {"generator": self.improve(self.generator, loss)}

    def draw(self, captions: Tensor) -> Tensor:
        images: Tensor = self.average(self.texts[captions])
        return images


if __name__ == "__main__":
    train("gan_cls", tyro.cli(GanClsSettings), GanCls)
