"""This module draws rows on demand, either one by its index or all of them in an endless stream."""

import functools
import io
import pickle
from typing import Any

import datasets
from PIL import Image

from ..drawing.rows import make_row
from ..worlds import checks
from ..worlds.configs import WorldLike, to_world
from ..worlds.features import features_of
from ..worlds.world import World
from .blocks import BLOCKS, Blocks


def sample(world: WorldLike = "3-9", split: str = "train", index: int = 0, seed: int = 0) -> dict[str, Any]:
    """Draw one row, which equals that row of a build or a stream. It takes the same time for any index."""
    return _decoded(checks.whole("index", index), to_world(world), checks.whole("seed", seed), split)


def stream(world: WorldLike = "3-9", split: str = "train", seed: int = 0) -> datasets.IterableDataset:
    """Return a split's rows in index order, drawn as they are asked for. There are eight million million.

    DataLoader workers and the ranks of `split_dataset_by_node` each take blocks of their own. So `take` gives rows
    that depend on the number of workers; for a fixed set, use `list(stream().take(n))`.
    """
    world = to_world(world)
    world.class_of(split, 0)  # refuses an unknown split now, and not in a worker
    # Resuming from a `state_dict` replays a block up to its place. Only the indices are replayed, not the drawing.
    indices = datasets.IterableDataset(Blocks(list(range(BLOCKS))), split=datasets.NamedSplit(split))
    settings = {"world": world, "seed": checks.whole("seed", seed), "split": split}
    return indices.map(_decoded, input_columns="id", fn_kwargs=settings, features=features_of(world))


def _decoded(index: int, world: World, seed: int, split: str) -> dict[str, Any]:
    """Return a row as a built dataset gives it, without the time that encoding and decoding its PNG would take.

    Pillow's images are equal only if their classes are, so the pixels go into a copy of a blank PNG image.
    """
    row = make_row(world, seed, split, index)
    image = pickle.loads(_blank_png(len(row.pixels)))
    image.frombytes(row.pixels.tobytes())
    return row.columns(image)


@functools.lru_cache(maxsize=4)
def _blank_png(size: int) -> bytes:
    """Return a blank image as our own pickle, since `copy` would not keep its class."""
    Image.new("RGB", (size, size)).save(file := io.BytesIO(), "PNG")
    return pickle.dumps(Image.open(file))
