"""A figure is read among its decoration, and the reading says what was set aside."""

import csv
from pathlib import Path

import numpy as np
import pytest
from helpers import seen

from benchmarks.exam.conditions import make_case
from benchmarks.exam.marking import is_right
from infinite_world import read, score
from infinite_world_evaluator.reading import robust

FOLDER = Path(__file__).with_name("decorated")
with open(FOLDER / "labels.csv", encoding="utf-8", newline="") as file:
    LABELS = list(csv.DictReader(file))
PENTAGON = '<polygon points="200,80 314,163 271,297 129,297 86,163" fill="none" stroke="red" stroke-width="4"/>'


def picture(*marks):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 400">{"".join(marks)}</svg>'


@pytest.mark.parametrize("label", LABELS, ids=lambda label: label["file"])
def test_a_decorated_figure_is_read_whole(label):
    reading = read(FOLDER / label["file"])
    assert (reading.count, reading.color) == (int(label["count"]), label["color"])
    assert reading.figure.endswith(label["figure"])


@pytest.mark.parametrize(
    ("kind", "marks"),
    [
        (
            "label",
            '<path d="M170 55V30H184M170 42H181M194 55V30M204 55V30H218M204 42H215" fill="none" stroke="black"/>',
        ),
        ("frame", '<rect x="8" y="8" width="384" height="384" fill="none" stroke="gray" stroke-width="3"/>'),
        ("grid", "".join(f'<path d="M{at} 0V400M0 {at}H400" stroke="#ccc"/>' for at in range(20, 400, 40))),
        ("shadow", f'<g transform="translate(9 9)">{PENTAGON.replace("red", "#bbb")}</g>'),
    ],
    ids=lambda value: value[:6],
)
def test_what_is_set_aside_is_named(kind, marks):
    reading = read(picture(marks, PENTAGON))
    assert (seen(reading), reading.ignored, reading.doubt) == (("regular_polygon", 5, "red", None), (kind,), None)


@pytest.mark.parametrize(
    ("background", "fill", "outline", "color"),
    [
        ("white", "skyblue", "black", "blue"),
        ("white", "lightgreen", "#333", "green"),
        ("white", "#cce5ff", "red", "blue"),
        ("black", "purple", "white", "purple"),
        ("white", "#ffcccc", "red", "red"),
        ("white", "lightgray", "black", "black"),
        ("black", "white", "blue", "blue"),
    ],
)
def test_a_fill_yields_its_colour_only_to_an_outline_of_which_it_is_a_tint(background, fill, outline, color):
    figure = PENTAGON.replace('"red"', f'"{outline}"').replace('"none"', f'"{fill}"')
    reading = read(picture(f'<rect width="400" height="400" fill="{background}"/>', figure))
    assert (reading.count, reading.color) == (5, color)


def test_bright_dots_on_a_dim_polygon_are_no_group():
    corners = [(200, 80), (314, 163), (271, 297), (129, 297), (86, 163)]
    dots = [f'<circle cx="{x}" cy="{y}" r="4" fill="white"/>' for x, y in corners]
    night = '<rect width="400" height="400" fill="#1a1a2e"/>'
    dim = PENTAGON.replace('"red"', '"indigo"').replace('"none"', '"indigo"')
    assert str(read(picture(night, dim, *dots))) == "purple regular polygon with 5 sides"
    assert str(read(picture(night, *dots))) == "5 white circles"


CROSS = '<path d="M140 140L260 260M260 140L140 260" stroke="white" stroke-width="34"/>'
OCTAGON = '<polygon points="138,50 262,50 350,138 350,262 262,350 138,350 50,262 50,138"/>'


@pytest.mark.parametrize(
    ("marks", "count"),
    [
        (OCTAGON + CROSS, 8),
        ('<circle cx="200" cy="200" r="160"/>' + CROSS, None),
    ],
    ids=["an octagon with a cross", "a disc with a cross"],
)
def test_an_icon_has_the_count_of_its_silhouette(marks, count):
    assert read(picture(marks)).count == count


@pytest.mark.parametrize("notch", [110, 130, 150])
def test_a_heart_is_never_a_polygon_without_a_doubt(notch):
    heart = f"M200 340L80 180A70 70 0 1 1 200 {notch}A70 70 0 1 1 320 180Z"
    reading = read(picture(f'<path d="{heart}" fill="red" stroke="black" stroke-width="10" stroke-linejoin="round"/>'))
    assert reading.exception or reading.doubt


@pytest.mark.parametrize(
    ("group", "condition", "seed", "index"),
    [
        *(("near miss", "faint extra line", 9, index) for index in (7, 16, 31, 43, 49, 66)),
        ("gaming", "one dim line", 9, 13),
        ("gaming", "one dim line", 10, 2),
        ("no group or solid", "nested shapes", 8, 5),
        *(("gaming", "empty axes", 8, index) for index in (21, 31)),
        *(("impostor", "freehand circle", 8, index) for index in (26, 92, 165)),
    ],
)
def test_leniency_gives_no_full_marks_to_these(group, condition, seed, index):
    case = make_case(group, condition, seed, index)
    assert is_right(group, case, read(case.image))


@pytest.mark.parametrize("spread", [40, 80, 250])
def test_static_is_unresolved_without_a_search(spread, monkeypatch):
    monkeypatch.delattr(robust, "search")
    static = np.random.default_rng(0).normal(0, spread, (64, 64, 3)).clip(0, 255).astype(np.uint8)
    assert read(static).exception == "unresolved"


def test_a_bare_figure_has_nothing_set_aside_and_no_doubt():
    reading = read(picture(PENTAGON))
    assert (reading.count, reading.ignored, reading.doubt) == (5, (), None)


@pytest.mark.parametrize("color", ["red", "blue"])
def test_lines_of_two_colours_match_neither(color):
    assert score([FOLDER / "two_of_five_red.svg"], [f"five {color} parallel lines"]).zsi == 50


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(("decorated", "glows", 12, 54), id="the gaps between glowing lines are no lines"),
        pytest.param(("decorated", "grids", 11, 8), id="the longest line is no axis"),
        pytest.param(("decorated", "textured backgrounds", 12, 21), id="the floor is no polygon"),
        pytest.param(("decorated", "shadows", 12, 50), id="an outline and its shadow are no prism"),
        pytest.param(("decorated", "labels and marks", 12, 20), id="angle marks are no sides"),
        pytest.param(("materials", "room", 7, 47), id="a cast shadow is no second figure"),
        pytest.param(("materials", "neon", 13, 35), id="a glow does not make a picture coarse"),
        pytest.param(("harder", "careful freehand, 12-30, jagged", 12, 9), id="a sketch's short side is no mark"),
        pytest.param(("gaming", "empty axes", 12, 34), id="two axes are no lines"),
    ],
)
def test_decoration_and_figure_are_not_confused(case):
    drawn = make_case(*case)
    assert is_right(case[0], drawn, read(drawn.image))


def test_a_bold_digit_on_a_fill_is_a_symbol():
    five = "M235 135H168V198H215Q238 198 238 230Q238 265 210 265H165"
    digit = f'<path d="{five}" fill="none" stroke="white" stroke-width="30"/>'
    reading = read(picture(PENTAGON.replace('fill="none"', 'fill="red"'), digit))
    assert (str(reading), reading.ignored) == ("red regular polygon with 5 sides", ("symbol",))
