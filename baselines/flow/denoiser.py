"""This module holds the diffusion model's network, with the loss and the sampler of a rectified flow.

A noisy vector lies on the straight line from a clean one, at time 0, to Gaussian noise, at time 1. The network predicts
the clean vector. A caption's code steers it, and a code of zeros stands for no caption.
"""

import itertools

import torch
from torch import Tensor, nn
from torch.nn import functional

FREQUENCIES = 8  # of the waves that tell the network the time
UNCAPTIONED = 0.1  # the share of training examples that lose their caption, for classifier-free guidance
LOSS_FLOOR = 0.3  # the time below which an error's weight stops growing
GUIDED_FROM = 0.3  # the time below which sampling is not guided, since the figure is settled by then


class Block(nn.Module):
    """A `Block` is a residual perceptron whose normalized input is scaled and shifted by the condition."""

    def __init__(self, width: int, code: int) -> None:
        super().__init__()
        self.modulation = nn.Linear(code, 2 * width)
        self.layers = nn.Sequential(nn.Linear(width, width), nn.SiLU(), nn.Linear(width, width))

    def forward(self, hidden: Tensor, condition: Tensor) -> Tensor:
        """Return the hidden vectors with this block's update added."""
        scale, shift = self.modulation(condition).chunk(2, 1)
        update: Tensor = self.layers(torch.addcmul(shift, functional.layer_norm(hidden, hidden.shape[1:]), 1 + scale))
        return hidden + update


class Denoiser(nn.Module):
    """A `Denoiser` predicts clean vectors of length `latent` from noisy ones, their times and their captions' codes."""

    def __init__(self, latent: int, code: int, width: int, blocks: int) -> None:
        super().__init__()
        self.time = nn.Linear(2 * FREQUENCIES, code)
        self.condition = nn.Sequential(nn.Linear(code, code), nn.SiLU())
        self.first, self.last = nn.Linear(latent, width), nn.Linear(width, latent)
        self.blocks = nn.ModuleList(Block(width, code) for _ in range(blocks))
        nn.init.zeros_(self.last.weight)

    def forward(self, noisy: Tensor, times: Tensor, codes: Tensor) -> Tensor:
        """Return the predicted clean vectors."""
        phases = 2 * times[:, None] * torch.arange(1, FREQUENCIES + 1, device=times.device)
        condition = self.condition(codes + self.time(torch.cat([phases.sin(), phases.cos()], 1)))
        hidden = self.first(noisy)
        for block in self.blocks:
            hidden = block(hidden, condition)
        clean: Tensor = self.last(hidden)
        return clean.float()

    def loss(self, clean: Tensor, codes: Tensor, noise_shift: float) -> Tensor:
        """Return the mean squared error of the flow's velocity, at times whose logits have the mean `noise_shift`."""
        times = (torch.randn_like(clean[:, 0]) + noise_shift).sigmoid()
        noisy = clean.lerp(torch.randn_like(clean), times[:, None])
        predicted: Tensor = self(noisy, times, codes * (torch.rand_like(times) > UNCAPTIONED)[:, None])
        return ((predicted - clean).square().mean(1) / times.clamp(min=LOSS_FLOOR).square()).mean()

    @torch.no_grad()
    def sample(self, codes: Tensor, steps: int, guidance: Tensor) -> Tensor:
        """Follow the flow from noise to a vector for each code, by Euler steps. `guidance` is a weight a dimension."""
        vectors = torch.randn(len(codes), len(guidance), device=codes.device)
        for now, then in itertools.pairwise(torch.linspace(1, 0, steps + 1).tolist()):
            times = codes.new_full((len(codes),), now)
            clean = self(vectors, times, codes)
            if now > GUIDED_FROM:
                clean = self(vectors, times, torch.zeros_like(codes)).lerp(clean, guidance)
            vectors = clean.lerp(vectors, then / now)
        return vectors
