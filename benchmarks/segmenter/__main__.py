"""Train the reader's segmenter on the CPU, and write it where the reader loads it. A stopped run goes on where it was.

python -m benchmarks.segmenter RUN_FOLDER
"""

import argparse
import copy
from collections import deque
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel
from torch.utils.data import DataLoader, Dataset

from infinite_world_evaluator.reading.separate.segmenter import NETWORK, SIDE, as_input
from infinite_world_evaluator.reading.tolerances import FEWEST_CELLS

from .network import Segmenter
from .painter import paint

REPORTING = 200  # steps between checkpoints
BATCH, REPEATED = 12, 4  # pictures a step, and how many of them are hard ones from earlier steps
RATE = 4e-3  # the learning rate, which falls evenly to nothing
WARMING = 100  # steps
AVERAGING = 0.01  # the share of each step's weights in the moving average, which is what is written
WEIGHTS = {"line": 8.0, "body": 1.5, "stroke": 3.0, "kinds": 8.0, "cells": 10.0, "names": 1.5}  # of the losses
USUAL_LINE = 3500  # pixels; a picture with more line than this counts for less a pixel

Example = tuple[Tensor, Tensor, Tensor]  # a picture with its channels last, and its masks and its kinds


class Pictures(Dataset[Example]):
    """Endless pictures with their masks, each a function of its index."""

    def __getitem__(self, index: int) -> Example:
        rgb, masks, kinds = paint(np.random.default_rng([index, 0x5E6]))
        return torch.from_numpy(as_input(rgb)).bfloat16(), torch.from_numpy(masks), torch.from_numpy(kinds)


def varied(example: Example, rng: np.random.Generator) -> Example:
    """Return an example that is mirrored, perhaps turned, and has its colour channels in another order."""
    is_turned, order = rng.random() < 0.3, rng.permutation(3)
    picture = example[0][..., [*order, *(order + 3), 6, 7]]
    masks, kinds = (it.transpose(1, 2) if is_turned else it.flip(2) for it in example[1:])
    return picture.transpose(0, 1) if is_turned else picture.flip(1), masks, kinds


def losses(network: Segmenter, examples: list[Example]) -> tuple[Tensor, Tensor]:
    """Return the cross-entropies and Dice's loss on the lines, and how many cells of each picture are quite wrong."""
    pictures, masks, kinds = map(torch.stack, zip(*examples, strict=True))
    with torch.autocast("cpu", torch.bfloat16):
        found_masks, found_kinds = network(pictures.permute(0, 3, 1, 2))
    found = _outputs(found_masks.contiguous().float(), found_kinds.float())
    true = _outputs(functional.pixel_unshuffle(masks, 2) / 255, kinds / 255)
    true["names"] = true["names"].round()
    shares, each_picture = (USUAL_LINE / (true["line"].sum((1, 2, 3)) + 1)).clamp(max=1), (1, 2, 3)
    terms = []
    for name, weight in WEIGHTS.items():
        entropy = functional.binary_cross_entropy_with_logits(found[name], true[name], reduction="none")
        terms.append(weight * (entropy.mean(each_picture) * shares).mean())
    lines, cells = found["line"].sigmoid(), found["cells"].detach().sigmoid()
    errors, both = (lines - true["line"]).square(), lines.square() + true["line"].square()
    dice = errors.sum(each_picture) / (both.sum(each_picture) + 300)
    spurious = cells - functional.max_pool2d(true["cells"], 3, 1, 1)
    missed = true["cells"] - functional.max_pool2d(cells, 3, 1, 1)
    return torch.stack([*terms, dice.mean()]), (torch.maximum(spurious, missed) > 0.25).sum(each_picture) * shares


def _outputs(masks: Tensor, kinds: Tensor) -> dict[str, Tensor]:
    """Name the masks, and add what the reader makes of them: which cells hold a line, and which kinds are named."""
    line, body, stroke = masks.chunk(3, 1)
    cells = functional.max_pool2d(line.amax(1, keepdim=True), 3, 2, 1)
    names = kinds.flatten(2).topk(FEWEST_CELLS).values[..., -1:, None]
    return {"line": line, "body": body, "stroke": stroke, "kinds": kinds, "cells": cells, "names": names}


def export(network: Any, path: Path) -> None:
    """Write a network as ONNX, in a form that OpenCV 4 and 5 both run."""
    plain, example = copy.deepcopy(network).to(memory_format=torch.contiguous_format), torch.zeros(1, 8, SIDE, SIDE)
    torch.onnx.export(plain.eval(), (example,), path, output_names=["masks", "kinds"], opset_version=13, dynamo=False)


def train(folder: Path, steps: int, out: Path) -> None:
    """Train with Muon on the inner convolutions, and Adam on the rest."""
    torch.manual_seed(0)
    network: Any = Segmenter()
    network.to(memory_format=torch.channels_last)
    average = AveragedModel(network, use_buffers=True, avg_fn=lambda old, new, _: old + AVERAGING * (new - old))
    inner = [it for name, it in network.named_parameters() if it.ndim == 4 and not name.startswith(("masks", "kinds"))]
    others = [it for it in network.parameters() if not any(it is each for each in inner)]
    # Muon takes matrices, so each is a view of a convolution's weights.
    matrices = [torch.nn.Parameter(it.data.permute(0, 2, 3, 1).view(len(it), -1)) for it in inner]
    muon = torch.optim.Muon(matrices, RATE, weight_decay=0.05, adjust_lr_fn="match_rms_adamw")
    optimizers: list[torch.optim.Optimizer] = [muon, torch.optim.Adam(others, RATE, betas=(0.9, 0.98))]
    parts, start, checkpoint = (network, average, *optimizers), 0, folder / "checkpoint.pt"
    folder.mkdir(parents=True, exist_ok=True)
    if checkpoint.exists():
        start, *states = torch.load(checkpoint, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    fresh, hard, rng = BATCH - REPEATED, deque[Example](maxlen=1000), np.random.default_rng(start)
    batches = DataLoader(Pictures(), fresh, sampler=range(start * fresh, steps * fresh), num_workers=1)
    recent = deque[Tensor](maxlen=REPORTING)
    for step, batch in enumerate(batches, start + 1):
        examples = list(zip(*batch, strict=True))
        examples += [varied(hard[rng.integers(len(hard))] if hard else examples[at], rng) for at in range(REPEATED)]
        terms, wrong = losses(network, examples)
        hard.extend(tuple(it.clone() for it in examples[at]) for at in wrong[:fresh].topk(REPEATED // 2).indices)
        network.zero_grad()
        torch.autograd.backward(terms.sum())
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        for matrix, weight in zip(matrices, inner, strict=True):
            matrix.grad = weight.grad.permute(0, 2, 3, 1).reshape(matrix.shape)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = RATE * min(step / WARMING, (steps + 1 - step) / steps)
            optimizer.step()
        average.update_parameters(network)
        recent.append(terms.detach())
        if step % REPORTING == 0 or step == steps:
            means = zip([*WEIGHTS, "dice"], torch.stack(list(recent)).mean(0), strict=True)
            print(f"step {step}:", ", ".join(f"{name} {mean:.3f}" for name, mean in means), flush=True)
            torch.save([step, *(part.state_dict() for part in parts)], folder / "next.pt")
            (folder / "next.pt").replace(checkpoint)
    export(average.module, out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the checkpoint")
    parser.add_argument("--steps", type=int, default=18000)
    parser.add_argument("--out", type=Path, default=NETWORK, help="by default, the reader's own network")
    cv2.setNumThreads(0)
    train(**vars(parser.parse_args()))
