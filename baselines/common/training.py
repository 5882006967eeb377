"""The caption-to-image models share this loop: train for an epoch, draw the prompts, score them, and save."""

import json
import platform
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from .data import Batch, Data
from .formats import RUN_FORMAT, migrated
from .measuring import SPLITS, Samples, measure, scored_prompts


@dataclass
class Settings:
    """Every caption-to-image model has these settings. Each is a flag of its script."""

    seed: int = 0
    """This seeds the weights, the order of the rows and the noise. The dataset's seed is always 0."""
    epochs: int = 10
    """Training lasts this many epochs. Raise it and run the command again to train further."""
    batch: int = 32
    """Each training step takes this many rows."""
    world: str = "3-9"
    """The model trains on the world with this name."""
    per_class: int | None = None
    """The world is cut down to this many train rows of each class, if it is given."""
    scored: int = 10
    """After each epoch, this many images of each class are drawn and scored."""
    bfloat16: bool = False
    """Train in mixed precision. It is faster on a GPU or a processor with AVX512-BF16, and far slower elsewhere."""
    out: Path = Path("runs")
    """This folder holds the data, and each run's checkpoint, samples and curve."""

    def __post_init__(self) -> None:
        self.scored = min(self.scored, self.per_class or self.scored)  # a smaller world lacks the others' captions

    @property
    def data_folder(self) -> Path:
        """Return the folder in which the world is built."""
        return self.out / f"data-{self.per_class or 'full'}"

    def load_data(self) -> Data:
        """Return the rows that the model trains on, building the world if it is not built yet."""
        return Data(self.data_folder, self.world, self.per_class)


class Model(nn.Module):
    """A caption-to-image model subclasses this, and gives the loop its optimizers, `learn` and `draw`."""

    optimizers: list[Optimizer]

    def epoch(self, number: int, data: Data, size: int) -> Iterator[dict[str, float]]:
        """Train for the epoch with this number, counted from 1, in batches of `size`. Yield each step's losses."""
        return (self.learn(batch, data) for batch in data.batches(size))

    def learn(self, batch: Batch, data: Data) -> dict[str, float]:
        """Take one training step on a batch, and return its losses by name."""
        raise NotImplementedError

    def draw(self, captions: Tensor) -> Tensor:
        """Draw one image for each index into `Data.captions`, as NCHW from 0 to 1."""
        raise NotImplementedError

    @property
    def device(self) -> torch.device:
        """Return the device that holds the model's weights."""
        return next(self.parameters()).device


S = TypeVar("S", bound=Settings)
M = TypeVar("M", bound=Model)


def train(name: str, settings: S, make_model: Callable[[S, Data], M]) -> M:
    """Train a model. A stopped run resumes, and ends as an unbroken one would."""
    folder = run_folder(name, settings)
    data = settings.load_data()
    torch.manual_seed(settings.seed)
    model = make_model(settings, data).to(best_device())
    kept = {key: value for key, value in asdict(settings).items() if key not in ("out", "seed")}
    curve = resume(folder, model, model.optimizers, kept)
    run = {"format": RUN_FORMAT, "name": name, "seed": settings.seed, "settings": kept}
    run |= {"hardware": hardware(), "curve": curve}
    for epoch in range(len(curve) + 1, settings.epochs + 1):
        torch.manual_seed(settings.seed * 10_000 + epoch)
        started, losses = clock(), defaultdict(list)
        for step in model.train().epoch(epoch, data, settings.batch):
            for key, value in step.items():
                losses[key].append(value)
        point: dict[str, Any] = {"epoch": epoch, "seconds": round(clock() - started, 1)}
        point |= {"losses": {key: round(float(np.mean(values)), 4) for key, values in losses.items()}}
        curve.append(_scored(name, settings, point, draw_samples(model, data, settings)))
        save_checkpoint(folder, model, model.optimizers, run)
    (folder / "run.json").write_text(json.dumps(run, indent=1), encoding="utf-8")
    return model


@torch.no_grad()
def draw_samples(model: Model, data: Data, settings: Settings) -> Samples:
    """Draw the scored prompts of each split, from the same noise every time."""
    samples = {}
    for split in SPLITS:
        torch.manual_seed(settings.seed)
        prompts = scored_prompts(settings.world, split, settings.scored)
        captions = data.places([prompt["caption"] for prompt in prompts]).to(model.device)
        samples[split] = np.concatenate([to_pixels(model.eval().draw(part)) for part in torch.split(captions, 100)])
    return samples


def to_pixels(images: Tensor) -> np.ndarray:
    """Turn NCHW images from 0 to 1 into an NHWC array of bytes."""
    return (images.float().cpu() * 255).round().clamp(0, 255).byte().permute(0, 2, 3, 1).numpy()


def best_device() -> torch.device:
    """Return the GPU if there is one, and otherwise the CPU."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def clock() -> float:
    """Return seconds of processor time, which other programs do not stretch. On a GPU, return wall-clock time."""
    return time.perf_counter() if torch.cuda.is_available() else time.process_time()


def hardware() -> str:
    """Describe the device that training runs on, for the run's record."""
    if torch.cuda.is_available():
        return torch.cuda.get_device_name()
    kind = torch.backends.cpu.get_cpu_capability()
    return f"{platform.machine()} CPU with {kind}, {torch.get_num_threads()} thread(s), torch {torch.__version__}"


def save_checkpoint(folder: Path, model: nn.Module, optimizers: Sequence[Optimizer], run: dict[str, Any]) -> None:
    """Save the weights, the optimizers and the record. An interrupted save leaves the previous checkpoint whole."""
    folder.mkdir(parents=True, exist_ok=True)
    state = {"model": model.state_dict(), "optimizers": [each.state_dict() for each in optimizers], "run": run}
    torch.save(state, folder / "checkpoint.part")
    (folder / "checkpoint.part").replace(folder / "checkpoint.pt")


def resume(folder: Path, model: nn.Module, optimizers: Sequence[Optimizer], settings: dict[str, Any]) -> list[Any]:
    """Load the folder's checkpoint, if it has one, and return the curve so far."""
    if not (folder / "checkpoint.pt").exists():
        return []
    state = torch.load(folder / "checkpoint.pt", best_device(), weights_only=True)
    run = migrated(state["run"], folder.parent.name.partition("-")[0])
    if changed := [key for key, value in settings.items() if key != "epochs" and run["settings"].get(key) != value]:
        raise SystemExit(f"{folder} holds a run with another {changed[0]}; choose another --out, or remove it")
    model.load_state_dict(state["model"])
    for optimizer, saved in zip(optimizers, state["optimizers"], strict=True):
        optimizer.load_state_dict(saved)
    return list(run["curve"])


def run_folder(name: str, settings: Settings) -> Path:
    """Make and return the folder of the run with this name and the settings' seed."""
    folder = settings.out / name / f"seed{settings.seed}"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _scored(name: str, settings: Settings, point: dict[str, Any], samples: Samples) -> dict[str, Any]:
    """Save an epoch's samples, print their scores, and return its point of the curve with the scores added."""
    np.savez_compressed(run_folder(name, settings) / f"samples-{point['epoch']:03d}.npz", **samples)  # type: ignore[arg-type]
    point = point | measure(samples, settings.world, settings.scored)
    scores = ", ".join(f"{side} ZSI {point[side]['zsi']:.1f}" for side in SPLITS.values())
    title = f"{name}, seed {settings.seed}, epoch {point['epoch']}"
    print(f"{title}: {scores}; {point['losses']}; {point['seconds']:.0f} s", flush=True)
    return point
