"""A row's random numbers are the SHAKE-128 stream of the dataset version, the world, the seed, the split and the index.

No library's release can change them, no two keys share them, and global random state is never touched.
"""

import hashlib

import numpy as np

from infinite_world_evaluator.support.arrays import Floats

from ..figures.design import Draws
from .world import World

DATASET_VERSION = "1.0.0"  # any change to a row's pixels, vertices or captions needs a new one


def random_bytes(world: World, seed: int, split: str, index: int, purpose: str, length: int) -> bytes:
    """Return the random bytes that one row uses for one purpose, such as choosing its captions."""
    key = f"{DATASET_VERSION}/{world._key}/{seed}/{split}/{index}/{purpose}"
    return hashlib.shake_128(key.encode()).digest(length)


def row_draws(world: World, seed: int, split: str, index: int, purpose: str) -> Draws:
    """Return the source of the uniform random numbers that one row uses for one purpose."""

    def draws(amount: int, batch: int = 0) -> Floats:
        stream = random_bytes(world, seed, split, index, f"{purpose} {batch}", 4 * amount)
        return np.asarray(np.frombuffer(stream, "<u4") / 2**32)

    return draws
