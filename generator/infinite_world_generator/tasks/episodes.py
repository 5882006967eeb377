"""Episodes are N-way K-shot tasks over figures and counts. Colours are drawn from those that the split has."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from infinite_world_evaluator.support.arrays import Bytes, Ints
from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..drawing.rows import make_row
from ..worlds import checks
from ..worlds.configs import WorldLike, to_world
from ..worlds.seeding import random_bytes
from ..worlds.world import World

MOST_IMAGES = 10_000  # of an episode
_LAPS = 2**40  # rows of each class to choose among


@dataclass(frozen=True, eq=False)
class Episode:
    """An episode is one few-shot classification task.

    Attributes:
        classes: The figure and count that each label stands for.
        support: The examples, as (ways * shots, height, width, 3) bytes, in the order of their labels.
        support_labels: Their indices into `classes`.
        query: The images to classify, shuffled. None of them is in `support`.
        query_labels: Their indices into `classes`.
    """

    classes: tuple[tuple[str, int], ...]
    support: Bytes
    support_labels: Ints
    query: Bytes
    query_labels: Ints


def episodes(
    world: WorldLike = "3-9",
    split: str = "train",
    seed: int = 0,
    *,
    ways: int = 5,
    shots: int = 1,
    queries: int = 1,
    start: int = 0,
) -> Iterator[Episode]:
    """Yield episodes without end, drawn as they are asked for.

    Args:
        world: A config's name, a range of counts such as `3-15`, a TOML file or a `World`.
        split: `train` or `validation` for the seen classes, and `zero_shot` for the held-out ones.
        seed: Each seed gives other episodes.
        ways: The number of classes in an episode.
        shots: The number of support images of each class.
        queries: The number of query images of each class.
        start: The number of the first episode, for resuming.
    """
    chosen, seed = to_world(world), checks.whole("seed", seed)
    ways, shots = checks.whole("ways", ways, 2), checks.whole("shots", shots, 1)
    each = shots + checks.whole("queries", queries, 1)
    if ways > (most := len(chosen.shapes(split))):
        raise InfiniteWorldError(f"{ways} ways are too many: {split} of {chosen.name} has {most} figures and counts")
    if ways * each > MOST_IMAGES:
        raise InfiniteWorldError(f"{ways * each:,} images are more than an episode's limit of {MOST_IMAGES:,}")
    numbers = itertools.count(checks.whole("start", start))
    return (_episode(chosen, seed, split, number, ways, shots, each) for number in numbers)


def _episode(world: World, seed: int, split: str, number: int, ways: int, shots: int, each: int) -> Episode:
    def draws(purpose: str, amount: int) -> Ints:
        return np.frombuffer(random_bytes(world, seed, split, number, f"episode {purpose}", 8 * amount), "<u8")

    shapes = world.shapes(split)
    places = np.argsort(draws("classes", len(shapes)), kind="stable")[:ways].tolist()
    # A row's lap decides its colour. Each image takes a lap from a range of its own, so no two are the same row.
    laps = [slot * _LAPS + draw % _LAPS for slot, draw in enumerate(draws("rows", ways * each).tolist())]
    indices = [world.index_of(split, shapes[places[slot % ways]], lap) for slot, lap in enumerate(laps)]
    images = np.stack([make_row(world, seed, split, index).pixels for index in indices])
    labels = np.arange(ways * each) % ways
    support = np.argsort(labels[: ways * shots], kind="stable")
    query = ways * shots + np.argsort(draws("order", ways * (each - shots)), kind="stable")
    return Episode(tuple(shapes[at] for at in places), images[support], labels[support], images[query], labels[query])
