"""Both proactive steps use this module to predict what belongs to one count from what belongs to others."""

import torch
from torch import Tensor


def interpolation_weights(offsets: Tensor) -> Tensor:
    """Return the weights that blend known values into a prediction, given how far each one's count is from the wanted.

    The prediction is that of a straight line, fitted mostly to the nearest counts. No offset may be zero.
    """
    nearness = 1 / offsets.square()
    design = torch.stack([torch.ones_like(offsets), offsets], 1)
    weights: Tensor = torch.linalg.pinv(design * nearness[:, None])[0] * nearness
    return weights
