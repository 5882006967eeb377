"""Rules hold out classes, and reports follow them."""

import itertools
import random
import re
from collections import Counter
from pathlib import Path

import datasets
import pytest

import infinite_world
from infinite_world import InfiniteWorldError, Reading, World
from infinite_world_evaluator.language.targets import TARGET_FIGURES, Target
from infinite_world_evaluator.language.vocabulary import ALL_FIGURES, COLORS, FIGURES
from infinite_world_evaluator.scoring.grading import grade
from infinite_world_generator.worlds.captions import caption_pool
from infinite_world_generator.worlds.configs import CONFIGS
from infinite_world_harness.analysis.references import best_constant, copier
from infinite_world_harness.analysis.splits import seen_classes, world_behind
from infinite_world_harness.sources.prompt_files import read_prompts

RED_FIVES = World(held_out=[{"count": 5, "color": "red"}])


def test_a_rule_holds_out_the_classes_that_match_all_its_keys():
    assert set(RED_FIVES.classes("zero_shot")) == {(figure, 5, "red") for figure in FIGURES}
    train = Counter(RED_FIVES.class_of("train", index) for index in range(2 * 123))
    assert set(train.values()) == {2} and not train.keys() & RED_FIVES.held_out_classes
    several = World(held_out=[{"count": "8-9", "figure": "parallel_lines"}, {"color": ["red", "blue"], "count": [3]}])
    assert len(several.classes("zero_shot")) == 2 * 6 + 2 * 3


def test_rows_depend_on_what_is_held_out_and_not_on_how_it_is_said():
    rules = [{"figure": figure, "count": counts} for figure, counts in World().held_out.items()]
    assert infinite_world.sample(World(held_out=rules[::-1]), index=7) == infinite_world.sample("3-9", index=7)


@pytest.mark.parametrize(
    ("held_out", "cause"),
    [
        ([{"count": 12}], r"held_out\[0\] holds out nothing.*12"),
        ([{"count": 5}, {"color": "pink"}], r"held_out\[1\] holds out nothing.*pink"),
        ([{"color": []}], "holds out nothing"),
        ([{}], "everything"),
        ([{"count": "3-5"}, {"count": "6-9"}], "everything"),
        ([{"colour": "red"}], "unknown key 'colour'"),
        ([{"count": True}], "whole number"),
        ([5], "must be a table"),
        ({"count": 5}, "rules in a list"),
        ("5", "list of rules"),
    ],
)
def test_a_bad_rule(held_out, cause):
    with pytest.raises(InfiniteWorldError, match=cause):
        World(held_out=held_out)


def test_a_report_follows_the_rule_of_a_world_file(cli):
    Path("mine.toml").write_text('counts = "4-5"\ncolors = ["red", "blue"]\n[[held_out]]\ncount = 5\ncolor = "red"\n')
    cli("build", "mine.toml", "--per-class", 1, "--workers", 1)
    assert "Up to date" in cli("build", "mine.toml", "--per-class", 1, "--workers", 1)
    cli("prompts", "mine.toml", "--per-class", 1, "--split", "zero_shot", "--split", "validation", "--out", "p.csv")
    data = datasets.load_dataset("infinite_world", "mine")
    images = {row["id"]: row["image"] for split in ("validation", "zero_shot") for row in data[split]}
    made = infinite_world.report(images, "p.csv", workers=1, progress=False)
    assert (made.zsi, made.summary["world"]) == (100, "mine")
    assert {name: part.n for name, part in made.by["split"].items()} == {"seen": 9, "held out": 3}
    assert made.summary["references"]["by_split"]["held out"]["copier"] == 65  # four red for five red


@pytest.mark.parametrize("name", ["3-9", "3-30", "3-9-colors", "3-9-beyond"])
@pytest.mark.parametrize("split", ["validation", "zero_shot"])
def test_prompts_tell_their_config(name, split):
    assert world_behind(read_prompts(infinite_world.prompts(name, split, per_class=1))).name == name


def test_composition_is_all_that_the_colors_config_holds_out():
    world = CONFIGS["3-9-colors"]
    train, held = world.classes("train"), world.classes("zero_shot")
    assert {it[:2] for it in train} == set(itertools.product(FIGURES, range(3, 10)))
    assert {it[::2] for it in train} == set(itertools.product(FIGURES, COLORS))
    assert not {it[1:] for it in train} & {it[1:] for it in held}
    episode = next(infinite_world.episodes(world, "zero_shot"))
    read = [infinite_world.read(image) for image in episode.support]
    assert tuple((it.figure, it.count) for it in read) == episode.classes


@pytest.mark.parametrize("name", [name for name in CONFIGS if name != "3-30"])
def test_the_words_that_only_zero_shot_has(name):
    def words(split):
        captions = (caption for each in CONFIGS[name].classes(split) for caption in caption_pool(*each))
        return set(re.findall(r"\w+", " ".join(captions)))

    new = "10 11 12 13 14 ten eleven twelve thirteen fourteen decagon hendecagon dodecagon tridecagon tetradecagon"
    assert words("zero_shot") - words("train") == set(new.split() if name == "3-9-beyond" else ())


@pytest.mark.parametrize("seed", range(3))
def test_the_references_equal_a_search_of_every_class(seed):
    pick = random.Random(seed).choice
    options = TARGET_FIGURES, [None, *range(3, 12)], [None, "red", "blue"]
    weights = Counter(Target(*map(pick, options)) for _ in range(12))

    def zsi(answer):
        return sum(answer(target) * weight for target, weight in weights.items()) / weights.total()

    every = [Reading(*it) for it in itertools.product([*ALL_FIGURES, "lines"], range(3, 12), ["red", "blue"])]
    best, image = best_constant(weights)
    assert best == pytest.approx(max(zsi(lambda target, it=it: grade(it, target).score) for it in every))
    assert best == pytest.approx(zsi(lambda target: grade(image, target).score))
    world = World(held_out=[{"count": "4-8", "color": "red"}, {"figure": "parallel_lines", "count": 9}])
    nearest = zsi(lambda target: max(grade(Reading(*it), target).score for it in world.classes("train")))
    assert copier(weights, seen_classes(world)) == pytest.approx(nearest)
