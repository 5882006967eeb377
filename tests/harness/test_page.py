"""What the report's page says, and which examples it keeps."""

import re
from pathlib import Path

import pytest
from helpers import lines

from infinite_world import Reading, World, report, score
from infinite_world_harness.output import gallery


@pytest.mark.parametrize(
    ("reading", "outcomes"),
    [
        (Reading("regular_polygon", 5, "red"), ("exactly right",)),
        (Reading("regular_polygon", 5, "red", doubt="a close call"), ("exactly right", "doubtful")),
        (Reading("irregular_polygon", 6, "blue"), ("wrong count", "wrong shape", "wrong colour")),
        (Reading("parallel_lines", 5, "red"), ("wrong family",)),
        (Reading(exception="star"), ("no figure: star",)),
    ],
)
def test_the_outcomes_of_an_image(reading, outcomes):
    assert gallery.outcomes_of(*score([reading], ["a red regular pentagon"]).grades) == outcomes


def test_repeats_do_not_crowd_a_class_out_of_the_gallery(monkeypatch):
    monkeypatch.setattr(gallery, "MOST_REPEATS", 2)
    counts = [4] * 8 + [6] * 8 + [3]
    rows = [{"id": f"p{number}", "figure": "lines", "count": count} for number, count in enumerate(counts)]
    report({row["id"]: lines(3) for row in rows}, rows, workers=1)
    shown = re.findall(r'<figure [^>]*data-count="(\d+)', Path("report/report.html").read_text(encoding="utf-8"))
    assert sorted(shown) == ["3", "4", "4", "4", "6"]


def test_a_count_that_is_held_out_in_one_colour_is_scored_apart():
    rows = [{"id": color, "figure": "parallel_lines", "count": 5, "color": color} for color in ("red", "blue")]
    world = World(held_out=[{"count": 5, "color": "red"}])
    made = report({"red": lines(4), "blue": lines(5, "blue")}, rows, world=world, workers=1)
    found = [(it["split"], it["colors"], it["zsi"]) for it in made.summary["classes"]]
    assert found == [("seen", ["blue"], 100), ("held out", ["red"], 65)]
    assert "◆5</b>0%" in Path("report/report.html").read_text(encoding="utf-8")
