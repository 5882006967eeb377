"""This script trains a small U-Net from `diffusers` to denoise the dataset's images, given their captions.

python -m baselines.diffusion --seed 0
python -m baselines.diffusion --seed 0 --control    # the held-out classes are in its training data too

The network outputs pixels, which the judge reads untouched. A run saves a pipeline that `run` and `bench` load.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
import tyro
from diffusers import DDPMScheduler, IFPipeline, UNet2DConditionModel
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from torch import Tensor, nn
from transformers import PreTrainedTokenizerFast, T5Config, T5EncoderModel

from .common.data import Batch, Data
from .common.training import Model, Settings, run_folder, train

LEVELS = 1000  # of noise
TOKENS = 77  # the length to which the pipeline pads a caption
TEXT_WIDTH = 64
WARM_UP = 100  # steps
DECAYING = 0.6  # the last share of training, over which the learning rates fall to zero
UNCAPTIONED = 0.1  # the share of rows that lose their caption, for classifier-free guidance
MOST_WEIGHT = 5  # the cap on the loss's weight at low noise, after Hang et al. (2023)


@dataclass
class DiffusionSettings(Settings):
    """Train the diffusion model, or its control."""

    control: bool = False
    """Train on the held-out classes too, for the same number of steps."""
    world: str = "baselines/white.toml"
    """The model trains on this world. It is 3-9 in one colour."""
    side: int = 48
    """The images are reduced to this many pixels a side, a multiple of 8."""
    epochs: int = 3
    """Training lasts this many epochs. The learning rates fall to zero at the end of the last."""
    steps: int = 2000
    """An epoch has this many steps, each on rows drawn at random."""
    scored: int = 20
    """After each epoch, this many images of each class are drawn and scored."""
    widths: tuple[int, ...] = (16, 32, 64, 96)
    """The U-Net's levels have these numbers of channels."""
    rate: float = 3e-3
    """This is the highest learning rate of both optimizers."""
    noise_shift: float = 4.0
    """The cosine schedule's noise is multiplied by this, since the count is decided while the noise is high."""
    sampling_steps: int = 20
    """An image is drawn in this many steps."""
    guidance: float = 3.0
    """This is the weight of classifier-free guidance. 1 gives none."""

    def load_data(self) -> Data:
        """Return the world's train rows, which for the control include rows of the held-out classes."""
        return Data(self.data_folder, self.world, self.per_class, with_held_out=self.control)


def make_tokenizer(captions: list[str]) -> PreTrainedTokenizerFast:
    """Learn a vocabulary of whole words. Every caption gets an end mark, so that even an empty one has a token."""
    words = Tokenizer(models.WordLevel(unk_token="<unk>"))
    words.normalizer, words.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    words.train_from_iterator(captions, trainers.WordLevelTrainer(special_tokens=["<pad>", "</s>", "<unk>"]))
    words.post_processor = processors.TemplateProcessing(single="$A </s>", special_tokens=[("</s>", 1)])
    marks = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    return PreTrainedTokenizerFast(tokenizer_object=words, **marks)  # type: ignore[no-untyped-call]


def make_pipeline(settings: DiffusionSettings, captions: list[str]) -> IFPipeline:
    """Assemble an untrained pipeline of the class that `diffusers` has for text-to-image diffusion on pixels."""
    tokenizer = make_tokenizer(captions)
    unet = UNet2DConditionModel(
        sample_size=settings.side,
        in_channels=3,
        out_channels=6,  # the pipeline expects three more for a variance, which our scheduler does not use
        block_out_channels=settings.widths,
        layers_per_block=1,
        down_block_types=["DownBlock2D"] * len(settings.widths),
        up_block_types=["UpBlock2D"] * len(settings.widths),
        mid_block_type="UNetMidBlock2DSimpleCrossAttn",
        attention_head_dim=24,
        norm_num_groups=4,
        cross_attention_dim=TEXT_WIDTH,
        addition_embed_type="text",  # the pooled caption scales and shifts every block, as the noise level does
        addition_embed_type_num_heads=8,
        time_embedding_dim=96,
        resnet_time_scale_shift="scale_shift",
    )
    noise = settings.noise_shift * np.tan(np.pi / 2 * 0.99 * np.arange(LEVELS + 1) / LEVELS)
    signal = 1 / (1 + noise**2)
    scheduler = DDPMScheduler(
        trained_betas=(1 - signal[1:] / signal[:-1]).tolist(), prediction_type="sample", timestep_spacing="trailing"
    )
    config = T5Config(
        vocab_size=len(tokenizer),
        d_model=TEXT_WIDTH,
        d_ff=TEXT_WIDTH,
        d_kv=16,
        num_heads=2,
        num_layers=1,
        dropout_rate=0.0,
    )
    text_encoder = T5EncoderModel(config)
    pipeline = IFPipeline(tokenizer, text_encoder, unet, scheduler, None, None, None, requires_safety_checker=False)
    pipeline.set_progress_bar_config(disable=True)
    return pipeline


class Diffusion(Model):
    """This model trains a pipeline's text encoder and U-Net together, from scratch, to predict the clean image."""

    def __init__(self, settings: DiffusionSettings, data: Data) -> None:
        super().__init__()
        self.settings, self.captions = settings, data.captions
        # The vocabulary is the train split's in the control too, so both start from the same weights.
        self.pipeline = make_pipeline(settings, sorted(set().union(*data.splits["train"]["captions"])))
        self.text_encoder, self.unet = self.pipeline.text_encoder, self.pipeline.unet
        tokens = self.pipeline.tokenizer([*data.captions, ""], padding="max_length", max_length=TOKENS).input_ids
        self.tokens: Tensor = nn.Buffer(torch.tensor(tokens), persistent=False)
        # Muon learns faster than Adam, but takes only matrices. Adam keeps the input and output layers, and the biases.
        self.kernels = [it for name, it in self.unet.named_parameters() if "block" in name and it.dim() > 1]
        others = [it for it in self.parameters() if all(it is not kernel for kernel in self.kernels)]
        self.matrices = [kernel.detach().flatten(1) for kernel in self.kernels]
        self.optimizers = [
            torch.optim.Muon(self.matrices, settings.rate, weight_decay=0.01, adjust_lr_fn="match_rms_adamw"),
            torch.optim.Adam(others, settings.rate, (0.9, 0.99)),
        ]

    def epoch(self, number: int, data: Data, size: int) -> Iterator[dict[str, float]]:
        """Take one epoch's steps, and yield their losses."""
        steps, total = self.settings.steps, self.settings.steps * self.settings.epochs
        for matrix, kernel in zip(self.matrices, self.kernels, strict=True):
            matrix.data = kernel.data.flatten(1)  # it shares the kernel's memory, on whichever device that now is
        for step in range((number - 1) * steps, number * steps):
            share = min((step + 1) / WARM_UP, 1, (1 - step / total) / DECAYING)
            for optimizer in self.optimizers:
                optimizer.param_groups[0]["lr"] = share * self.settings.rate
            yield self.learn(data.batch(torch.randint(len(data.classes), (size,))), data)

    def learn(self, batch: Batch, data: Data) -> dict[str, float]:
        """Add noise to the batch's images, and take one step towards predicting them."""
        scheduler, rows = self.pipeline.scheduler, len(batch.rows)
        images = nn.functional.interpolate(data.images(batch.rows), self.settings.side, mode="bilinear", antialias=True)
        clean = images.to(self.device).contiguous() * 2 - 1
        tokens = self.tokens[torch.where(torch.rand(rows) < UNCAPTIONED, -1, batch.captions)]
        levels = ((torch.arange(rows) + torch.rand(1)) * LEVELS / rows).long().clamp(max=LEVELS - 1)  # evenly spread
        noisy = scheduler.add_noise(clean, torch.randn_like(clean), levels)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.settings.bfloat16):
            text = self.text_encoder(tokens, attention_mask=tokens > 0).last_hidden_state
            predicted = self.unet(noisy, levels.to(self.device), text).sample[:, :3]
        weights = (1 / (1 - scheduler.alphas_cumprod[levels])).clamp(max=MOST_WEIGHT).to(self.device)
        loss = ((predicted - clean).square().mean((1, 2, 3)) * weights).mean()
        self.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.parameters(), 1.0)
        for matrix, kernel in zip(self.matrices, self.kernels, strict=True):
            matrix.grad = kernel.grad.flatten(1)
        for optimizer in self.optimizers:
            optimizer.step()
        return {"denoising": loss.item()}

    def draw(self, captions: Tensor) -> Tensor:
        """Draw one image for each caption, through the pipeline that is saved."""
        prompts, settings = [self.captions[place] for place in captions.tolist()], self.settings
        drawn = self.pipeline(
            prompts, settings.sampling_steps, guidance_scale=settings.guidance, output_type="pt", clean_caption=False
        )
        images: Tensor = drawn.images / 2 + 0.5
        return images


def main(settings: DiffusionSettings) -> None:
    """Train the model or its control, and save it as a pipeline."""
    name = "diffusion-unet-control" if settings.control else "diffusion-unet"
    model = train(name, settings, Diffusion)
    model.pipeline.save_pretrained(run_folder(name, settings) / "pipeline")


if __name__ == "__main__":
    main(tyro.cli(DiffusionSettings))
