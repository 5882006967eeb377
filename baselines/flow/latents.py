"""This module compresses a figure's field and layout into the short vector that the diffusion model generates."""

import numpy as np
import torch
from torch import Tensor, nn

from ..common.cover import Ink, to_ink
from .silhouettes import GRID, Layout, decode, encode

LAYOUT = len(Layout._fields)
FITTED_ON = 12_000  # fields, which are plenty for the principal components


def to_fields(images: Tensor) -> tuple[Tensor, Tensor]:
    """Return the fields, as (batch, GRID, GRID), and the layouts of NCHW images."""
    ink = to_ink(images)
    fields, layouts = zip(*map(encode, ink.cover[:, 0].numpy(), ink.color.numpy()), strict=True)
    return torch.from_numpy(np.stack(fields)), torch.tensor(layouts)


class Latents(nn.Module):
    """This linear autoencoder's vector holds a field's first principal components, followed by the layout.

    Each component is divided by its standard deviation to the power `whitening`. At 0, the noise would drown the small
    components that make a corner sharp. At 1, the network would spend as much on the last as on the first.
    """

    def __init__(self, components: int, whitening: float) -> None:
        super().__init__()
        self.components, self.whitening, self.width = components, whitening, components + LAYOUT
        self.axes: Tensor = nn.Buffer(torch.zeros(GRID**2, components))
        self.mean_field: Tensor = nn.Buffer(torch.zeros(GRID**2))
        self.mean_layout: Tensor = nn.Buffer(torch.zeros(LAYOUT))
        self.scales: Tensor = nn.Buffer(torch.ones(self.width))

    def fit(self, fields: Tensor, layouts: Tensor) -> None:
        """Find the principal components of the train rows' fields, and scale the vectors to a mean variance of 1."""
        chosen = fields[torch.randperm(len(fields))[:FITTED_ON]].flatten(1)
        variances, axes = torch.linalg.eigh(chosen.T.cov())
        spreads = variances.flip(0)[: self.components].clamp(min=1e-6).sqrt()
        scales = spreads**self.whitening
        self.axes.copy_(axes.flip(1)[:, : self.components])
        self.mean_field.copy_(chosen.mean(0))
        self.mean_layout.copy_(layouts.mean(0))
        self.scales.copy_(torch.cat([scales * (spreads / scales).square().mean().sqrt(), layouts.std(0) + 1e-3]))

    def compress(self, fields: Tensor, layouts: Tensor) -> Tensor:
        """Return the vector of each field and layout."""
        components = (fields.to(self.axes).flatten(1) - self.mean_field) @ self.axes
        return torch.cat([components, layouts.to(self.axes) - self.mean_layout], 1) / self.scales

    def paint(self, vectors: Tensor, size: int) -> Tensor:
        """Return the images that vectors describe, as NCHW from 0 to 1."""
        components, offsets = (vectors * self.scales).tensor_split([self.components], 1)
        fields = (components @ self.axes.T + self.mean_field).view(-1, GRID, GRID).cpu().numpy()
        layouts = [Layout(*row) for row in (offsets + self.mean_layout).tolist()]
        covers = np.stack([decode(field, layout, size) for field, layout in zip(fields, layouts, strict=True)])
        colors = torch.tensor([(it.red, it.green, it.blue) for it in layouts])
        return Ink(torch.from_numpy(covers)[:, None], colors.clamp(0, 1)).image()
