"""A figure is read among its decoration, and the reading says what was set aside."""

import csv
from pathlib import Path

import pytest
from helpers import seen

from infinite_world import read, score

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


def test_a_bare_figure_has_nothing_set_aside_and_no_doubt():
    reading = read(picture(PENTAGON))
    assert (reading.count, reading.ignored, reading.doubt) == (5, (), None)


@pytest.mark.parametrize("color", ["red", "blue"])
def test_lines_of_two_colours_match_neither(color):
    assert score([FOLDER / "two_of_five_red.svg"], [f"five {color} parallel lines"]).zsi == 50
