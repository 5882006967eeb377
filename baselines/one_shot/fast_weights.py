"""A Meta Network (Munkhdalai and Yu 2017) adds fast weights, written from a few examples, to its slow ones."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

Weights = list[Tensor]  # one matrix for each layer, with the bias as its last column


class Augmented(nn.Module):
    """Each of these two layers adds the outputs of its slow weights, which gradients train, and of its fast ones."""

    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        shapes = ((hidden, inputs + 1), (outputs, hidden + 1))
        self.slow = nn.ParameterList(torch.randn(shape) / math.sqrt(shape[1]) for shape in shapes)

    def forward(self, inputs: Tensor, fast: Weights) -> Tensor:
        """Apply both layers. The inputs share `fast`, unless it has a leading axis that gives each its own."""
        hidden = _layer(self.slow[0], inputs).relu() + _layer(fast[0], inputs).relu()
        return _layer(self.slow[1], hidden) + _layer(fast[1], hidden)

    def gradients(self, inputs: Tensor, labels: Tensor) -> Tensor:
        """Return each example's flattened gradient in the slow weights, taking the first outputs as class logits."""
        with torch.enable_grad():
            copies = [it.detach().expand(len(inputs), -1, -1).clone().requires_grad_() for it in self.slow]
            outputs = _layer(copies[1], _layer(copies[0], inputs.detach()).relu())
            loss = functional.cross_entropy(outputs[:, : int(labels.max()) + 1], labels, reduction="sum")
            return torch.cat([it.flatten(1) for it in torch.autograd.grad(loss, copies)], 1)

    def unflatten(self, flat: Tensor) -> Weights:
        """Reshape flat vectors, laid out as `gradients` returns them, into one matrix for each layer."""
        parts = flat.tensor_split([self.slow[0].numel()], -1)
        return [torch.unflatten(part, -1, slow.shape) for part, slow in zip(parts, self.slow, strict=True)]


def _layer(weights: Tensor, inputs: Tensor) -> Tensor:
    return (weights[..., :-1] * inputs[:, None]).sum(-1) + weights[..., -1]


def preprocessed(gradients: Tensor, scale: float = 7.0) -> Tensor:
    """Encode each gradient as its log magnitude and its sign, so that small ones are not lost."""
    size = (gradients.abs() + 1e-12).log() / scale
    return torch.stack([size.clamp(min=-1), (gradients * math.exp(scale)).clamp(-1, 1)], -1)


class MetaNetwork(nn.Module):
    """This head classifies features in one shot. Its meta learners see one weight at a time, and serve all weights."""

    def __init__(self, features: int, ways: int, hidden: int = 32, meta: int = 12) -> None:
        super().__init__()
        self.representation, self.base = Augmented(features, hidden, hidden), Augmented(features, hidden, ways)
        self.task_reader, self.task_writer = nn.LSTM(2, meta), nn.Linear(meta, 1)
        self.example_writer = nn.Sequential(
            nn.Linear(2, meta), nn.ReLU(), nn.Linear(meta, meta), nn.ReLU(), nn.Linear(meta, 1)
        )
        self.log_strength, self.step = nn.Parameter(torch.tensor(2.0)), nn.Parameter(torch.tensor(0.5))

    def forward(self, support: Tensor, labels: Tensor, query: Tensor) -> Tensor:
        """Write fast weights from the labelled support features, and return each query's logits under them."""
        states, _ = self.task_reader(preprocessed(self.representation.gradients(support, labels)))
        for_task = self.representation.unflatten(0.1 * self.task_writer(states[-1])[:, 0])
        gradients = self.base.gradients(support, labels)
        # The writer starts from a step of gradient descent, and learns what to add. From nothing it is far slower.
        memory = 0.1 * self.example_writer(preprocessed(gradients))[..., 0] - self.step * gradients
        keys, asked = (functional.normalize(self.representation(it, for_task)) for it in (support, query))
        attention = (self.log_strength.exp() * asked @ keys.T).softmax(1)
        logits: Tensor = self.base(query, self.base.unflatten(attention @ memory))
        return logits
