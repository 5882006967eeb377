import random
import re

import pytest

import infinite_world
from infinite_world_evaluator.language.parsing import parse_caption, to_target
from infinite_world_evaluator.language.targets import Target
from infinite_world_evaluator.language.vocabulary import ALL_COLORS, FIGURES
from infinite_world_generator.drawing.rows import make_text
from infinite_world_generator.worlds.captions import caption_pool
from infinite_world_generator.worlds.configs import to_world


def texts(split):
    world = to_world("3-9")
    return {text for index in range(1800) for text in make_text(world, 0, split, index).captions}


def test_every_caption_parses_back_to_its_class():
    rng = random.Random(0)
    for count in [*range(3, 22), 30, 100, 199, *rng.sample(range(32, 1000), 5)]:
        for figure in FIGURES:
            color = rng.choice(ALL_COLORS)
            pool = caption_pool(figure, count, color)
            assert len(pool) >= 12
            assert {parse_caption(text) for text in pool} == {Target(figure, count, color)}, pool


def test_articles_agree():
    pool = caption_pool("irregular_polygon", 8, "orange") + caption_pool("regular_polygon", 100, "red")
    assert {"an orange irregular octagon", "an 8-sided orange polygon that is irregular"} <= set(pool)
    assert "a one hundred-sided regular polygon in red" in pool
    assert not [text for text in pool if re.search(r"\ba (?!one)[aeiou8]|\ban [^aeiou8]", text)]


def test_zero_shot_has_new_captions_and_no_new_words():
    train, held_out = texts("train"), texts("zero_shot")
    assert len(train) >= 567 and len(held_out) >= 91
    assert not train & held_out
    assert set(re.findall(r"\w+", " ".join(held_out))) <= set(re.findall(r"\w+", " ".join(train)))


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("A Hexagon.", ("polygon", 6, None)),
        ("a red square", ("regular_polygon", 4, "red")),
        ("an equilateral triangle", ("regular_polygon", 3, None)),
        ("a 12-sided polygon", ("polygon", 12, None)),
        ("twenty-one blue lines", ("lines", 21, "blue")),
        ("three green colored lines", ("lines", 3, "green")),
        ("the image contains three lines that are green in color", ("lines", 3, "green")),
        ("one purple pentagon on a white background, 512x512", ("polygon", 5, "purple")),
        ("a non-regular 7-gon", ("irregular_polygon", 7, None)),
        ("a grey rhombus", ("irregular_polygon", 4, "gray")),
        ("4 lines that aren't parallel", ("nonparallel_lines", 4, None)),
        ("a single yellow line", ("lines", 1, "yellow")),
        ("a dozen red lines", ("lines", 12, "red")),
        ("half a dozen red lines", ("lines", 6, "red")),
        ("a half-dozen lines", ("lines", 6, None)),
        ("two dozen lines", ("lines", 24, None)),
        ("a pair of parallel lines", ("parallel_lines", 2, None)),
        ("three pairs of lines", ("lines", 6, None)),
        ("a regular hexagon with 120° angles", ("regular_polygon", 6, None)),
        ("a pentagon made of five lines", ("polygon", 5, None)),
    ],
)
def test_what_people_write(text, target):
    assert parse_caption(text) == Target(*target)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a cat",
        "a hexagon with five sides",
        "a red blue triangle",
        "an irregular square",
        "two pentagons",
        "five or six lines",
        "at least 4 lines",
        "a 2-sided polygon",
        "a polygon that is not red",
        "a five-pointed star",
        "half a hexagon",
        "two thousand lines",
        "pairs of lines",
        "two sets of parallel lines",
        "a square grid of lines",
        "a triangle inside a triangle",
        "three red lines and three red lines",
    ],
)
def test_text_without_one_figure_is_refused_and_quoted(text):
    with pytest.raises(infinite_world.InfiniteWorldError, match=re.escape(repr(text))):
        parse_caption(text)


def test_fields_win_over_the_caption_as_names_or_labels():
    expected = Target("regular_polygon", 7, "blue")
    assert to_target({"caption": "a cat", "figure": 1, "count": 7, "color": 2}) == expected
    assert to_target({"figure": "Regular polygon", "count": "7.0", "color": "BLUE"}) == expected
    assert to_target({"caption": "a red regular heptagon", "color": "blue", "count": float("nan")}) == expected
