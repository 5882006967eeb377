"""This module embeds captions with a frozen sentence encoder, in place of the paper's skip-thought vectors."""

import hashlib
import json
from pathlib import Path

import torch
from torch import Tensor

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def embed(captions: list[str], cache: Path, encoder: str = ENCODER) -> Tensor:
    """Return a unit vector for each caption, cached on disk. `encoder` is a name on the Hub, or a folder."""
    path = cache / f"embeddings-{hashlib.sha256(json.dumps([encoder, captions]).encode()).hexdigest()[:12]}.pt"
    if not path.exists():
        from transformers import AutoModel, AutoTokenizer

        tokenizer, model, parts = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder).eval(), []
        for start in range(0, len(captions), 256):
            tokens = tokenizer(captions[start : start + 256], padding=True, return_tensors="pt")
            with torch.no_grad():
                parts.append((model(**tokens).last_hidden_state * tokens["attention_mask"][..., None]).sum(1))
        cache.mkdir(parents=True, exist_ok=True)
        torch.save(torch.nn.functional.normalize(torch.cat(parts)), path.with_suffix(".part"))
        path.with_suffix(".part").replace(path)
    embeddings: Tensor = torch.load(path, weights_only=True)
    return embeddings


def whiten(embeddings: Tensor, fitted_on: int, width: int) -> Tensor:
    """Project embeddings on the first `width` principal components of the first `fitted_on`, at unit variance.

    Colour and wording move an embedding far more than the count does. Whitening gives them equal weight.
    """
    centred = embeddings - embeddings[:fitted_on].mean(0)
    _, spread, axes = torch.linalg.svd(centred[:fitted_on], full_matrices=False)
    whitened: Tensor = centred @ axes[:width].T / (spread[:width] + 1e-3 * spread[0]) * fitted_on**0.5
    return whitened
