"""This script trains a small latent diffusion model, a rectified flow, on captions and pixels alone.

python -m baselines.diffusion --seed 0
python -m baselines.diffusion --seed 0 --control    # the held-out classes are in its training data too
python -m baselines.diffusion --preset long         # or gpu

A run that is not a control ends with two more sets of samples, which need no training. One is drawn after the proactive
step. The other holds real images that have been encoded and decoded, and shows the most that the model could score.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import torch
import tyro
from torch import Tensor, nn

import infinite_world

from .common.data import Batch, Data
from .common.interpolation import interpolation_weights
from .common.measuring import SPLITS, scored_prompts
from .common.tokenizing import PADDING, tokenize
from .common.training import Model, Settings, Trained, draw_samples, save_variant, to_pixels, train
from .flow.denoiser import Denoiser
from .flow.latents import Latents, to_fields

WARM_UP = 50  # steps
DECAYING = 0.7  # the last share of training, over which the learning rate falls to zero


@dataclass
class DiffusionSettings(Settings):
    """Train the diffusion model, or its control."""

    preset: Literal["short", "long", "gpu"] = "short"
    """This sets the other flags' defaults. `long` takes four times the steps, and `gpu` trains a larger model."""
    control: bool = False
    """Train on the held-out classes too, for the same number of steps."""
    epochs: int = 2
    """Training lasts this many epochs. The learning rate falls to zero at the end of the last."""
    steps: int = 1200
    """An epoch has this many steps, each on rows drawn at random."""
    batch: int = 256
    """Each training step takes this many rows."""
    rate: float = 3e-3
    """This is AdamW's highest learning rate."""
    components: int = 96
    """The latent vector keeps this many principal components of a figure's field."""
    whitening: float = 0.4
    """Each component is divided by its standard deviation to this power."""
    code: int = 64
    """A caption's code has this many dimensions."""
    width: int = 256
    """The network's hidden layers have this many units."""
    blocks: int = 4
    """The network has this many residual blocks."""
    noise_shift: float = 0.4
    """The logits of training's noise levels have this mean. Above 0 favours high noise, which decides the count."""
    sampling_steps: int = 20
    """An image is drawn in this many steps."""
    guidance: float = 2.0
    """This is the weight of classifier-free guidance on the field. 1 gives none."""

    def load_data(self) -> Data:
        """Return the world's train rows, which for the control include rows of the held-out classes."""
        return Data(self.data_folder, self.world, self.per_class, with_held_out=self.control)


PRESETS = {
    "short": DiffusionSettings(),
    "long": DiffusionSettings(preset="long", epochs=4, steps=2400),
    "gpu": DiffusionSettings(
        preset="gpu", epochs=10, steps=10_000, batch=1024, rate=1e-3, components=192, code=128, width=1024, blocks=8
    ),
}


class Diffusion(Model):
    """This model sums a caption's word vectors into a code, and generates a latent vector for that code."""

    def __init__(self, settings: DiffusionSettings, data: Data) -> None:
        super().__init__()
        self.settings, self.size = settings, data.size
        self.tokens: Tensor = nn.Buffer(tokenize(data))
        self.words = nn.EmbeddingBag(int(self.tokens.max()) + 1, settings.code, mode="sum", padding_idx=PADDING)
        nn.init.normal_(self.words.weight, std=0.2)
        self.latents = Latents(settings.components, settings.whitening)
        self.denoiser = Denoiser(self.latents.width, settings.code, settings.width, settings.blocks)
        # The proactive step adds these to the captions' codes. Until then they are zero.
        self.corrections: Tensor = nn.Buffer(torch.zeros(len(self.tokens), settings.code), persistent=False)
        self.vectors = torch.empty(0)  # (2, rows, latent): each train row as it is, and mirrored
        self.optimizers = [torch.optim.AdamW(self.parameters(), settings.rate, (0.9, 0.99), fused=True)]

    def epoch(self, number: int, data: Data, size: int) -> Iterator[dict[str, float]]:
        """Take one epoch's steps, and yield their losses. The train rows are encoded first, if they are not yet."""
        if not len(self.vectors):
            self.encode_rows(data, fit=number == 1)
        steps, total = self.settings.steps, self.settings.steps * self.settings.epochs
        for step in range((number - 1) * steps, number * steps):
            share = min((step + 1) / WARM_UP, 1, (1 - step / total) / DECAYING)
            self.optimizers[0].param_groups[0]["lr"] = share * self.settings.rate
            yield self.learn(data.batch(torch.randint(len(data.classes), (size,))), data)

    def encode_rows(self, data: Data, fit: bool) -> None:
        """Store the latent vectors of the train images and their mirror images. `fit` first fits the autoencoder."""
        parts = [to_fields(data.images(rows)) for rows in torch.split(torch.arange(len(data.classes)), 256)]
        fields, layouts = map(torch.cat, zip(*parts, strict=True))
        fields, layouts = torch.cat([fields, fields.flip(2)]), layouts.repeat(2, 1)
        if fit:
            self.latents.fit(fields, layouts)
        self.vectors = self.latents.compress(fields, layouts).view(2, len(data.classes), -1)

    def learn(self, batch: Batch, data: Data) -> dict[str, float]:
        """Take one step on the batch's latent vectors, half of them mirrored, and return the loss."""
        clean = self.vectors[torch.randint(2, batch.rows.shape), batch.rows]
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.settings.bfloat16):
            loss = self.denoiser.loss(clean, self.words(self.tokens[batch.captions]), self.settings.noise_shift)
        self.optimizers[0].zero_grad()
        torch.autograd.backward(loss)
        self.optimizers[0].step()
        return {"flow": loss.item()}

    @torch.no_grad()
    def draw(self, captions: Tensor) -> Tensor:
        """Draw one image for each caption. Only the field is guided, since guidance distorts the layout."""
        guidance = torch.ones(self.latents.width, device=self.device)
        guidance[: self.settings.components] = self.settings.guidance
        codes = self.words(self.tokens[captions]) + self.corrections[captions]
        return self.latents.paint(self.denoiser.sample(codes, self.settings.sampling_steps, guidance), self.size)

    @torch.no_grad()
    def propose(self, data: Data) -> None:
        """Take the proactive step: set the code of each class that has no rows, with no image and no evaluator.

        The code is interpolated on the count, from the mean codes of the seen classes of the same figure and colour.
        """
        codes, seen = self.words(self.tokens), torch.unique(data.classes, dim=0)
        means = torch.stack([codes[(data.caption_classes == each).all(1)].mean(0) for each in seen])
        for caption, (figure, count, color) in enumerate(data.caption_classes.tolist()):
            kin = (seen[:, 0] == figure) & (seen[:, 2] == color)
            offsets = (seen[kin, 1] - count).to(codes)
            if kin.any() and offsets.all():
                self.corrections[caption] = interpolation_weights(offsets) @ means[kin] - codes[caption]

    def round_trip(self, split: str) -> np.ndarray:
        """Return the real images of a split's scored prompts, after encoding and decoding them."""
        world = self.settings.world
        rows = range(len(scored_prompts(world, split, self.settings.scored)))
        real = torch.from_numpy(np.stack([infinite_world.sample(world, split, row)["image"] for row in rows]))
        vectors = self.latents.compress(*to_fields(real.permute(0, 3, 1, 2) / 255))
        return to_pixels(self.latents.paint(vectors, self.size))


def main(settings: DiffusionSettings) -> None:
    """Train the model or its control. For the model, also score the proactive step and the encoding alone."""
    # Each preset has its own name, so that its runs neither replace another's nor are averaged with them.
    name = "diffusion" if settings.preset == "short" else f"diffusion-{settings.preset}"
    trained: Trained[Diffusion] = train(f"{name}-control" if settings.control else name, settings, Diffusion)
    if not settings.control:
        model, data, run = trained
        model.propose(data)
        save_variant(f"{name}-proactive", settings, run, draw_samples(model, data, settings))
        if settings.seed == 0:  # other seeds would repeat the same real images
            save_variant(f"{name}-encoding", settings, run, {split: model.round_trip(split) for split in SPLITS})


if __name__ == "__main__":
    main(tyro.cli(DiffusionSettings, default=PRESETS[tyro.cli(DiffusionSettings).preset]))
