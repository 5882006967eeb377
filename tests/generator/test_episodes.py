import itertools
from collections import Counter

import numpy as np
import pytest

from infinite_world import InfiniteWorldError, World, episodes, read


def first(count, *arguments, **options):
    return list(itertools.islice(episodes(*arguments, **options), count))


@pytest.mark.parametrize("split", ["train", "zero_shot"])
def test_images_show_their_labels_and_never_repeat(split):
    for episode in first(3, split=split, shots=2, queries=3):
        assert len(set(episode.classes)) == 5 and set(episode.classes) <= set(World().shapes(split))
        assert episode.support_labels.tolist() == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4]
        assert sorted(episode.query_labels) == sorted([*range(5)] * 3)
        images = [*episode.support, *episode.query]
        assert len({image.tobytes() for image in images}) == 25
        labels = [*episode.support_labels, *episode.query_labels]
        assert [(it.figure, it.count) for it in map(read, images)] == [episode.classes[label] for label in labels]


def test_neither_colour_nor_order_gives_a_clue():
    matches, in_place, labels = [], [], Counter()
    for episode in first(150, split="zero_shot"):
        colors = [read(image).color for image in episode.support]
        matches += [read(it).color == colors[n] for it, n in zip(episode.query, episode.query_labels, strict=True)]
        in_place += list(episode.query_labels == np.arange(5))
        labels[episode.classes[0]] += 1
    assert np.mean(matches) == pytest.approx(1 / 6, abs=0.045) and np.mean(in_place) == pytest.approx(1 / 5, abs=0.045)
    assert len(labels) == 6 and min(labels.values()) > 12


def test_a_seed_fixes_the_episodes():
    third = first(3, seed=4)[2]
    assert np.array_equal(third.query, first(1, seed=4, start=2)[0].query)
    assert not np.array_equal(third.query, first(1, seed=5, start=2)[0].query)


def test_too_many_ways():
    with pytest.raises(InfiniteWorldError, match="7 ways are too many: zero_shot of 3-9 has 6"):
        episodes(split="zero_shot", ways=7)
