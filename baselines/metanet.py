"""This script compares three one-shot classifiers, as in the paper's appendix A.2.

python -m baselines.metanet --seed 0

They are a Meta Network, a prototypical network, and the nearest neighbour on pixels.
"""

import itertools
import json
import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import tyro
from torch import Tensor, nn
from torch.nn import functional

import infinite_world

from .common.cover import to_ink
from .common.formats import RUN_FORMAT
from .common.training import best_device, clock, hardware, resume, save_checkpoint
from .one_shot.fast_weights import MetaNetwork

Classifier = Callable[[Tensor, Tensor, Tensor], Tensor]  # support, its labels and queries, to the queries' logits
FEATURES = 64


@dataclass
class OneShotSettings:
    """Train both networks on episodes of the seen classes, and test them on the held-out ones."""

    seed: int = 0
    """This seeds the weights and the training episodes. All seeds are tested on the same episodes."""
    world: str = "3-9"
    """The episodes come from the world with this name."""
    ways: int = 5
    """An episode has this many classes."""
    queries: int = 3
    """An episode has this many query images of each class."""
    epochs: int = 8
    """Training lasts this many epochs."""
    episodes: int = 800
    """An epoch has this many episodes."""
    tested: int = 600
    """Each final test has this many episodes. The validation after each epoch has a fifth as many."""
    rate: float = 2e-3
    """This is Adam's learning rate. It falls to zero over the second half of training."""
    bfloat16: bool = False
    """Train in mixed precision. It is faster on a GPU or a processor with AVX512-BF16, and far slower elsewhere."""
    out: Path = Path("runs")
    """This folder holds each run's checkpoint and record."""


def prototypes(support: Tensor, labels: Tensor, query: Tensor) -> Tensor:
    """Return each query's logits as minus its squared distance from each class's mean (Snell et al. 2017)."""
    members = functional.one_hot(labels).float()
    return -(query[:, None] - members.T @ support / members.sum(0)[:, None]).square().mean(2)


def nearest_pixels(support: Tensor, labels: Tensor, query: Tensor) -> Tensor:
    """Return each query's logits by its distance from the support images in raw pixels."""
    return prototypes(support.flatten(1), labels, query.flatten(1))


class Learner(nn.Module):
    """A `Learner` is a small convolutional network, with a head that classifies its features in one shot."""

    def __init__(self, head: Classifier, classes: int, mixed: bool) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for here, there in itertools.pairwise((1, 16, 32, 48, FEATURES)):
            layers += [nn.Conv2d(here, there, 4, 2, 1, bias=False), nn.BatchNorm2d(there), nn.ReLU(inplace=True)]
        pool = (nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.BatchNorm1d(FEATURES))
        self.features, self.head, self.mixed = nn.Sequential(*layers, *pool), head, mixed
        self.namer = nn.Linear(FEATURES, classes)
        self.features.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, support: Tensor, labels: Tensor, query: Tensor) -> Tensor:
        """Return each query image's logits over the classes of the labelled support images."""
        features = self.look(torch.cat([support, query]))
        return self.head(features[: len(support)], labels, features[len(support) :])

    def look(self, covers: Tensor) -> Tensor:
        """Return a vector of features for each map of ink."""
        with torch.autocast(covers.device.type, torch.bfloat16, enabled=self.mixed):
            features: Tensor = self.features(covers)
        return features.float()

    def loss(self, support: Tensor, labels: Tensor, query: Tensor, truth: Tensor, classes: Tensor) -> Tensor:
        """Return the episode's loss plus that of naming each image's class, which teaches the features sooner."""
        features = self.look(torch.cat([support, query]))
        episodic = functional.cross_entropy(
            self.head(features[: len(support)], labels, features[len(support) :]), truth
        )
        return episodic + functional.cross_entropy(self.namer(features), classes[torch.cat([labels, truth])])


def tensors(episode: infinite_world.Episode) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Return an episode's support images, their labels, its query images and their labels, as tensors."""
    parts = episode.support, episode.support_labels, episode.query, episode.query_labels
    support, labels, query, truth = (torch.from_numpy(part).to(best_device()) for part in parts)
    # Every model sees only the ink's cover, as colour says nothing of the class.
    return to_ink(support.permute(0, 3, 1, 2) / 255).cover, labels, to_ink(query.permute(0, 3, 1, 2) / 255).cover, truth


@torch.no_grad()
def accuracies(models: dict[str, Classifier], settings: OneShotSettings, split: str, count: int) -> dict[str, Any]:
    """Return each model's accuracy on the first `count` episodes of a split, with a 95% interval over episodes."""
    shares: dict[str, list[float]] = {name: [] for name in models}
    episodes = infinite_world.episodes(settings.world, split, ways=settings.ways, queries=settings.queries)
    for *task, truth in map(tensors, itertools.islice(episodes, count)):
        for name, model in models.items():
            shares[name].append((model(*task).argmax(1) == truth).float().mean().item())
    found = {}
    for name, values in shares.items():
        mean, half = float(np.mean(values)), 1.96 * float(np.std(values)) / math.sqrt(count)
        found[name] = {"accuracy": round(mean, 4), "accuracy_ci": [round(mean - half, 4), round(mean + half, 4)]}
    return found


def train(settings: OneShotSettings) -> dict[str, Any]:
    """Train and test both networks, resuming from a checkpoint if there is one, and return the run's record."""
    folder = settings.out / "metanet" / f"seed{settings.seed}"
    torch.manual_seed(settings.seed)
    heads: dict[str, Classifier] = {"metanet": MetaNetwork(FEATURES, settings.ways), "prototypical": prototypes}
    shapes = sorted(
        {(it["figure"], it["count"]) for it in infinite_world.prompts(settings.world, "train", per_class=1)}
    )
    learners = {name: Learner(head, len(shapes), settings.bfloat16) for name, head in heads.items()}
    networks = nn.ModuleDict(learners).to(best_device())
    models: dict[str, Classifier] = {**learners, "pixels": nearest_pixels}
    optimizer = torch.optim.Adam(networks.parameters(), settings.rate, fused=True)
    kept = {key: value for key, value in asdict(settings).items() if key not in ("out", "seed")}
    curve = resume(folder, networks, [optimizer], kept)
    run: dict[str, Any] = {"format": RUN_FORMAT, "name": "metanet", "seed": settings.seed}
    run |= {"settings": kept, "hardware": hardware(), "curve": curve}
    for epoch in range(len(curve), settings.epochs):
        started, first = clock(), epoch * settings.episodes
        episodes = infinite_world.episodes(
            settings.world, "train", settings.seed, ways=settings.ways, queries=settings.queries, start=first
        )
        networks.train()
        for step, episode in enumerate(itertools.islice(episodes, settings.episodes), first):
            task = *tensors(episode), torch.tensor([shapes.index(it) for it in episode.classes], device=best_device())
            optimizer.param_groups[0]["lr"] = settings.rate * min(
                1, 2 - 2 * step / (settings.epochs * settings.episodes)
            )
            optimizer.zero_grad()
            torch.autograd.backward([learner.loss(*task) for learner in learners.values()])
            optimizer.step()
        networks.eval()
        seen = accuracies(models, settings, "validation", math.ceil(settings.tested / 5))
        curve.append({"epoch": epoch + 1, "seconds": round(clock() - started, 1), "seen": seen})
        save_checkpoint(folder, networks, [optimizer], run)
        print(
            f"seed {settings.seed}, epoch {epoch + 1}:", {name: it["accuracy"] for name, it in seen.items()}, flush=True
        )
    networks.eval()
    seen, held_out = (accuracies(models, settings, split, settings.tested) for split in ("validation", "zero_shot"))
    run |= {**held_out["metanet"], "held_out": held_out, "seen": seen}
    (folder / "run.json").write_text(json.dumps(run, indent=1), encoding="utf-8")
    return run


if __name__ == "__main__":
    print(json.dumps(train(tyro.cli(OneShotSettings))["held_out"]))
