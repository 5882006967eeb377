import hashlib
import random
from collections import Counter

import numpy as np
import pytest

import infinite_world
from infinite_world import World
from infinite_world_evaluator.language.vocabulary import FIGURES
from infinite_world_generator.drawing.rows import make_row
from infinite_world_generator.storage.shards import row_digest
from infinite_world_generator.worlds.configs import to_world

HELD_OUT = {*zip(sorted(FIGURES * 2), (6, 9, 5, 8, 4, 7), strict=True)}


@pytest.fixture(scope="module")
def rows():
    world = to_world("3-9")
    return [make_row(world, 0, split, index) for split in world.splits for index in range(2700)]


@pytest.mark.parametrize(
    ("world", "each", "digest"),
    [
        ("3-9", 300, "5477628b509a1f3b"),
        ("3-9-256", 30, "0b892a9d731b20ec"),
        ("3-9-qa", 300, "9d7a641131a1c11d"),
        ("3-30", 51, "cbffff6475129f82"),
        (World(counts="3-6", filled=True, background="white", colors=["black", "cyan"]), 30, "bcd3cef25e8c087d"),
    ],
)
def test_a_seed_draws_what_it_always_drew(world, each, digest):
    """If this fails, the change needs a new dataset version."""
    world, found = to_world(world), hashlib.sha256()
    for split in world.splits:
        for index in (*range(each), 10**12):
            row = make_row(world, 0, split, index)
            found.update(row_digest(row.columns(), row.pixels))
    assert found.hexdigest()[:16] == digest


def test_only_zero_shot_has_the_held_out_classes(rows):
    for row in rows:
        assert ((row.text.figure, row.text.count) in HELD_OUT) == row.text.id.startswith("zero_shot")
        assert len(set(row.text.captions)) == 7
    assert [to_world("3-9").rows(split) for split in ("train", "validation", "zero_shot")] == [41_400, 1_800, 1_800]


def test_figures_pass_at_once_and_never_repeat(rows):
    totals, redrawn = Counter(row.text[2:] for row in rows), Counter(row.text[2:] for row in rows if row.tries > 1)
    assert all(times <= 0.01 * totals[name] for name, times in redrawn.items())
    others = [make_row(to_world("3-9"), 1, "train", index) for index in range(500)]
    assert len({row.pixels.tobytes() for row in rows + others}) == len(rows) + len(others)


def test_any_prefix_is_balanced():
    world = to_world("3-9")
    for length in (90, 100, 1000):
        counts = Counter(world.class_of("train", index) for index in range(length))
        assert len(counts) == 90 and max(counts.values()) - min(counts.values()) <= 1


def test_ink_does_not_give_the_count_away(rows):
    for figure in FIGURES:
        own = [row for row in rows if row.text.figure == figure]
        ink = np.array([row.pixels.sum() / row.pixels.sum(axis=2).max() for row in own])
        counts = np.array([row.text.count for row in own])
        means = np.array([ink[counts == count].mean() for count in range(3, 10)])
        guesses = 3 + np.abs(ink[:, None] - means).argmin(axis=1)
        assert np.mean([(guesses[counts == count] == count).mean() for count in range(3, 10)]) < 0.3


def test_vertices_lie_on_the_ink(rows):
    for row in rows[:200]:
        assert len(row.vertices) == row.text.count * (2 if row.text.figure == "parallel_lines" else 1)
        x, y = row.vertices.astype(int).T
        assert row.pixels[y, x].max(axis=1).min() > 50


def test_the_large_config_has_the_same_figures():
    for index in range(30):
        small, large = (infinite_world.sample(name, "zero_shot", index) for name in ("3-9", "3-9-256"))
        assert large["image"].size == (256, 256) and large["captions"] == small["captions"]
        assert np.array_equal(large["vertices"], 4 * np.array(small["vertices"]))


def test_a_rejected_figure_is_redrawn_a_bounded_number_of_times(monkeypatch):
    from infinite_world_generator.drawing import rows

    first, real, verdicts = make_row(World(), 0, "train", 0), rows.read_robust, [infinite_world.Reading()]
    monkeypatch.setattr(rows, "read_robust", lambda *given: verdicts.pop() if verdicts else real(*given))
    second = make_row(World(), 0, "train", 0)
    assert (second.tries, second.text) == (2, first.text) and (second.pixels != first.pixels).any()
    verdicts += [infinite_world.Reading()] * rows.MOST_TRIES
    with pytest.raises(infinite_world.InfiniteWorldError, match="drawn 20 times"):
        make_row(World(), 0, "train", 0)


def test_global_random_state_is_untouched():
    before = random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2]
    infinite_world.sample(index=5), next(iter(infinite_world.stream()))
    assert before == (random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2])
