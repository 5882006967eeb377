import hashlib
import json
import random
from collections import Counter

import numpy as np
import pytest

import infinite_world
from benchmarks import standard_rows
from infinite_world import World
from infinite_world_evaluator.language.vocabulary import FIGURES
from infinite_world_generator.drawing.rows import make_row
from infinite_world_generator.storage.shards import row_digest
from infinite_world_generator.worlds.configs import CONFIGS, to_world

HELD_OUT = {*zip(sorted(FIGURES * 2), (6, 9, 5, 8, 4, 7), strict=True)}


@pytest.fixture(scope="module")
def rows():
    world = to_world("3-9")
    return [make_row(world, 0, split, index) for split in world.splits for index in range(450)]


@pytest.mark.parametrize("name", CONFIGS)
def test_a_standard_config_draws_what_it_always_drew(name):
    """If this fails, the change needs a new dataset version. `benchmarks.standard_rows` compares many more rows."""
    block = {"3-9-qa": "train 550", "3-9-styles": "zero_shot 1000"}.get(name, "zero_shot 0")
    digest, rows = standard_rows.draw_block(name, block)
    assert digest == json.loads(standard_rows.RECORD.read_text())[name][block]
    assert all(standard_rows.is_read_rightly(row) and len(set(row.text.captions)) == 7 for row in rows)


def test_a_world_of_ones_own_draws_what_it_always_drew():
    world, found = World(counts="3-6", filled=True, background="white", colors=["black", "cyan"]), hashlib.sha256()
    for split in world.splits:
        for index in (*range(30), 10**12):
            row = make_row(world, 0, split, index)
            found.update(row_digest(row.columns(), row.pixels))
    assert found.hexdigest()[:16] == "bcd3cef25e8c087d"


def test_only_zero_shot_has_the_held_out_classes(rows):
    for row in rows:
        assert ((row.text.figure, row.text.count) in HELD_OUT) == row.text.id.startswith("zero_shot")
        assert len(set(row.text.captions)) == 7
    assert [to_world("3-9").rows(split) for split in ("train", "validation", "zero_shot")] == [41_400, 1_800, 1_800]


def test_figures_pass_at_once_and_never_repeat(rows):
    totals, redrawn = (
        Counter(row.text[2:] for row in rows),
        Counter(row.text[2:] for row in rows if not standard_rows.is_read_rightly(row)),
    )
    assert all(times <= 0.01 * totals[name] for name, times in redrawn.items())
    others = [make_row(to_world("3-9"), 1, "train", index) for index in range(100)]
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
    for index in range(6):
        small, large = (infinite_world.sample(name, "zero_shot", index) for name in ("3-9", "3-9-256"))
        assert large["image"].size == (256, 256) and large["captions"] == small["captions"]
        assert np.array_equal(large["vertices"], 4 * np.array(small["vertices"]))


def test_a_rejected_figure_is_redrawn_a_bounded_number_of_times(monkeypatch):
    from infinite_world_generator.drawing import rows

    first, real, verdicts = make_row(World(), 1, "train", 0), rows.read_robust, [infinite_world.Reading()]
    monkeypatch.setattr(rows, "read_robust", lambda *given: verdicts.pop() if verdicts else real(*given))
    second = make_row(World(), 1, "train", 0)
    assert (second.tries, second.text) == (2, first.text) and (second.pixels != first.pixels).any()
    verdicts += [infinite_world.Reading()] * rows.MOST_TRIES
    with pytest.raises(infinite_world.InfiniteWorldError, match="drawn 20 times"):
        make_row(World(), 1, "train", 0)


def test_no_reader_changes_a_published_row(monkeypatch, cli):
    styles = CONFIGS["3-9-styles"]
    assert [make_row(styles, 0, "train", index).tries for index in (2162, 2163)] == [1, 2]
    before = make_row(to_world("3-9-256"), 0, "train", 41_399)
    for name in ("drawing.rows.read_robust", "storage.verifying.read"):
        monkeypatch.setattr(f"infinite_world_generator.{name}", lambda *_: infinite_world.Reading(exception="open"))
    after = make_row(to_world("3-9-256"), 0, "train", 41_399)
    assert np.array_equal(before.pixels, after.pixels)
    assert infinite_world.build(per_class=1, workers=1).drawn == 216
    assert "misreads 216" in cli("verify", "--workers", 1)
    with pytest.raises(infinite_world.InfiniteWorldError, match="drawn 20 times"):
        make_row(World(), 0, "train", 41_400)


def test_global_random_state_is_untouched():
    before = random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2]
    infinite_world.sample(index=5), next(iter(infinite_world.stream()))
    assert before == (random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2])
