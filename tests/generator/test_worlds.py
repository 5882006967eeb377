from pathlib import Path

import datasets
import numpy as np
import pytest

import infinite_world
from infinite_world import InfiniteWorldError, World
from infinite_world_generator.worlds.configs import to_world

TOML = """\
name = "mine"
counts = [3, 4, 12]
size = 128
figures = ["regular_polygon"]
colors = ["black", "blue"]
background = "#fff8e0"
filled = true
held_out.regular_polygon = [4]
templates.regular_polygon = ["un polygone régulier, {digits} côtés, {color}"]
per_class = {train = 2, validation = 1, zero_shot = 1}
"""


def test_a_world_file(cli):
    Path("world.toml").write_bytes(TOML.replace("\n", "\r\n").encode("utf-8-sig"))
    cli("build", "world.toml", "--workers", 1)
    data = datasets.load_dataset("infinite_world", "mine")
    assert data.num_rows == {"train": 8, "validation": 4, "zero_shot": 2}
    row = data["zero_shot"][0]
    assert row["caption"] == "un polygone régulier, 4 côtés, blue"
    assert (row["image"].size, row["image"].getpixel((0, 0))) == ((128, 128), (255, 248, 224))
    assert infinite_world.score(data["train"]["image"], data["train"]).zsi == 100


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"counts": "9-3"}, "counts"),
        ({"counts": [2, 3]}, "counts"),
        ({"counts": "3-999999999"}, "counts"),
        ({"size": "big"}, "size must be a whole number"),
        ({"questions": "yes"}, "questions must be true or false"),
        ({"templates": {"parallel_lines": ["{count} {color} lines" + "." * 10_000]}}, "too large"),
        ({"figures": ["circle"]}, "figures.*'circle'"),
        ({"colors": "red"}, "colors must be a list"),
        ({"background": "red"}, "colors has red"),
        ({"filled": "yes"}, "filled"),
        ({"name": "../x"}, "name"),
        ({"held_out": {"regular_polygon": [12]}}, "held_out.regular_polygon has 12"),
        ({"figures": ["parallel_lines"], "held_out": {"parallel_lines": "3-9"}}, "no class to train on"),
        ({"templates": {"parallel_lines": ["{color} lines"]}}, "templates.parallel_lines.*count"),
        ({"templates": {"parallel_lines": ["{count.__class__} {color}"]}}, "slot"),
        ({"templates": {"regular_polygon": ["an irregular {color} {shape}"]}}, "another class"),
        ({"per_class": {"test": 3}}, "per_class.*'test'"),
    ],
)
def test_errors_name_the_key(settings, cause):
    with pytest.raises(InfiniteWorldError, match=cause):
        World(**settings)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("colours = []", "'colours'"), ("format = 2", "upgrade"), ('format = "1"', "no quotes"), ("a =", "w.toml")],
)
def test_a_bad_world_file(cli, text, cause):
    Path("w.toml").write_text(text)
    assert cause in cli("build", "w.toml", fails=True)


def test_an_illegible_world_names_the_size_that_would_do(cli):
    assert "at least 9600" in cli("build", "3-200", "--size", 64, fails=True)
    assert not list(Path().iterdir())


def test_the_default_held_out_classes():
    held_out = {
        "parallel_lines": (5, 8, 11, 14),
        "regular_polygon": (4, 7, 10, 13),
        "irregular_polygon": (6, 9, 12, 15),
    }
    assert to_world("3-15", 256).held_out == held_out
    assert {count for _, count in to_world("3-30").shapes("zero_shot")} == set(range(14, 31))


def test_a_count_of_one_hundred():
    world = World(counts=np.array([100]), size=2400)
    rows = [infinite_world.sample(world, index=index) for index in range(3)]  # the reader has confirmed each
    assert [(row["figure"], len(row["vertices"]), row["image"].width) for row in rows] == [
        (0, 200, 2400),
        (1, 100, 2400),
        (2, 100, 2400),
    ]
