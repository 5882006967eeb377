"""This script measures the distances between caption embeddings, as in the paper's section 4.1.1 and figure 5.

python -m baselines.caption_study

Run it after the GANs and `baselines.results`, to set the distances beside each model's consistency.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
import tyro
from matplotlib.figure import Figure
from sklearn.linear_model import RidgeClassifier
from torch import Tensor
from torch.nn import functional

from .common.data import CLASS, Data
from .common.sentences import ENCODER, embed, whiten
from .evidence.run_records import chosen, recorded, shared_version
from .evidence.score_tables import GANS

SHOWN = [(0, 4, 0), (0, 5, 0), (0, 5, 2), (1, 5, 0), (1, 6, 0), (2, 6, 0)]  # figure, count and colour


def study(vectors: Tensor, data: Data) -> dict[str, Any]:
    """Return mean cosine distances by what two captions differ in, and a linear probe's accuracy on each field."""
    distances = 1 - functional.normalize(vectors) @ functional.normalize(vectors).T
    differs = data.caption_classes[:, None] != data.caption_classes[None]
    pairs = {name: differs[..., at] & (differs.sum(2) == 1) for at, name in enumerate(CLASS)}
    pairs = {"wording": (~differs.any(2)).fill_diagonal_(False), **pairs}
    seen, labels = len(data.train_captions), data.caption_classes.numpy()
    features, probes = vectors.numpy() / vectors.std(0).mean().item(), {}
    for at, name in enumerate(CLASS):
        probe = RidgeClassifier().fit(features[:seen], labels[:seen, at])
        probes[name] = round(float(probe.score(features[seen:], labels[seen:, at])), 3)
    return {
        "distance": {name: round(distances[where].mean().item(), 3) for name, where in pairs.items()},
        "probe": probes,
    }


def heat_maps(encoders: dict[str, Tensor], notes: list[str], data: Data, path: Path) -> None:
    """Plot the distances between the captions of six classes, with one panel for each encoder."""
    groups = [torch.nonzero((data.caption_classes == torch.tensor(it)).all(1))[:, 0] for it in SHOWN]
    middles = np.cumsum([len(it) for it in groups]) - np.array([len(it) + 1 for it in groups]) / 2
    names = [
        f"{n} {('lines', 'regular', 'irregular')[figure]}, {'blue' if color else 'red'}" for figure, n, color in SHOWN
    ]
    plot = Figure(figsize=(4.3 * len(encoders), 4.4), layout="constrained")
    for axes, (title, vectors), note in zip(plot.subplots(1, len(encoders)), encoders.items(), notes, strict=True):
        shown = functional.normalize(vectors[torch.cat(groups)])
        distances = (1 - shown @ shown.T).numpy()
        plot.colorbar(axes.imshow(distances, "magma", vmin=0), shrink=0.7, label="cosine distance")
        axes.set_title(f"{title}\n{note}", fontsize=10)
        axes.set_xticks(middles, names, rotation=60, ha="right", fontsize=8)
        axes.set_yticks(middles, names, fontsize=8)
    plot.savefig(path, dpi=100)


def main(
    runs: Path = Path("runs"),
    results: Path = Path("baselines/results"),
    pictures: Path = Path("docs/pictures"),
    per_class: int | None = None,
    encoder: str = ENCODER,
) -> None:
    """Write the study's figures and heat maps. Give the `per_class` and `encoder` that the GANs were trained with."""
    data = Data(runs / f"data-{per_class or 'full'}", "3-9", per_class)
    raw = embed(data.captions, runs, encoder)
    encoders = {"Sentence encoder": raw, "Whitened, for GAN-CLS": whiten(raw, len(data.train_captions), 64)}
    for checkpoint in sorted(runs.glob("attngan/seed*/checkpoint.pt"))[:1]:
        encoders["DAMSM, for AttnGAN"] = torch.load(checkpoint, "cpu", weights_only=True)["model"]["sentences"]
    found, notes = {title: study(vectors, data) for title, vectors in encoders.items()}, [""] * len(encoders)
    for at, (title, name) in enumerate(zip(list(found)[1:], GANS, strict=False), start=1):
        if points := [chosen(run)["seen"] for run in recorded(results, name)]:
            found[title]["version"] = shared_version(name, points)
            found[title]["paraphrases_agree"] = agree = round(
                float(np.mean([it["paraphrases_agree"] for it in points])), 3
            )
            notes[at] = f"paraphrases agree: {agree:.1%}"
    for folder in (results, pictures):
        folder.mkdir(parents=True, exist_ok=True)
    heat_maps(encoders, notes, data, pictures / "captions.png")
    (results / "captions.json").write_text(json.dumps(found, indent=1) + "\n", encoding="utf-8")
    print(json.dumps(found))


if __name__ == "__main__":
    tyro.cli(main)
