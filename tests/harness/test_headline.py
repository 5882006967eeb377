"""The headline by split, and tables of SVG replies."""

import csv
import json
from pathlib import Path

import pytest
from helpers import lines, svg_of

import infinite_world
from infinite_world import InfiniteWorldError
from infinite_world_harness.analysis.headline import difference

PROMPTS = [{"id": "a", "caption": "five red parallel lines"}, {"id": "b", "caption": "a blue regular hexagon"}]
FIVE, SIX = svg_of("parallel_lines", 5, "red"), svg_of("regular_polygon", 6, "blue")


def report(images, prompts=PROMPTS, **options):
    return infinite_world.report(images, prompts, workers=1, progress=False, **options)


def write_lines(*rows):
    Path("r.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return "r.jsonl"


@pytest.mark.parametrize(("right", "verdict"), [(40, "above"), (4, "unclear"), (None, "below")])
def test_held_out_classes_meet_the_copier_on_their_own(right, verdict):
    counts = {f"seen{n}": 4 for n in range(120)} | {f"new{n}": 5 for n in range(60)}
    prompts = [{"id": name, "caption": f"{count} red parallel lines"} for name, count in counts.items()]
    drawn = counts | {f"new{n}": 6 if right else 1 for n in range(right or 0, 60)}
    made = report({name: lines(count) for name, count in drawn.items()}, prompts)
    held_out, copier = made.by["split"]["held out"].zsi, 25 + 50 * 5 / 6
    assert held_out < made.summary["references"]["copier"] or verdict == "above"
    assert made.summary["references"]["by_split"]["seen"]["copier"] == 100
    assert made.headline["held_out"]["copier"] == pytest.approx(copier)
    assert made.headline["gap"]["value"] == pytest.approx(100 - held_out)
    assert made.headline["over_copier"]["value"] == pytest.approx(held_out - copier)
    assert made.headline["over_copier"]["verdict"] == verdict
    assert "the 66.7 of a copier" in made._repr_html_() and "a gap of" in made._repr_html_()


def test_a_headline_says_only_what_its_prompts_allow():
    seen = report({"a": lines(4)}, [{"id": "a", "caption": "four red parallel lines"}])
    assert (seen.headline["held_out"], seen.headline["gap"], seen.headline["over_copier"]) == (None, None, None)
    assert "says nothing of generalization" in seen._repr_html_()
    assert not any(report({"a": lines(4)}, [{"id": "a", "caption": "some lines"}]).headline.values())


def test_the_interval_of_a_gap_is_newcombes():
    """56 of 70 against 48 of 80, from their Wilson intervals."""
    assert difference(0.8, (0.6918, 0.8770), 0.6, (0.4905, 0.7004))["ci"] == pytest.approx([0.0524, 0.3339], abs=2e-4)


def test_replies_score_the_same_in_every_form():
    fenced = f'Here, with "pleasure":\n```svg\n{FIVE}\n```' + " " * 200_000 + "."
    with open("r.csv", "w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows([("ID", "Response"), ("a", fenced), ("b", SIX), ("b", "")])
    assert report("r.csv").zsi == 75
    chat = [{"role": "user", "content": SIX}, {"role": "assistant", "content": [{"type": "text", "text": FIVE}]}]
    made = report(write_lines({"id": "a", "completion": chat}, {"id": "b", "completion": [SIX, "No."]}), iter(PROMPTS))
    assert (made.zsi, made.n, made.summary["unreadable"]) == (75, 3, {"b/1.txt": "the reply holds no SVG"})
    assert report(write_lines({**PROMPTS[0], "svg": FIVE}), None).zsi == 100


def test_a_reply_that_names_a_file_is_not_opened():
    lines(5).save("five.png")
    made = report(write_lines({"id": "a", "svg": "five.png"}))
    assert (made.zsi, made.summary["missing"]) == (0, ["b"])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"id": "a", "picture": FIVE}, "needs the columns id and one of svg"),
        ({"svg": FIVE}, "line 1: it has no id"),
        ({"id": "a", "svg": {"path": "five.png"}}, "line 1: a reply must be text"),
        ({"id": "z", "svg": FIVE}, "matches a prompt's id"),
    ],
)
def test_a_bad_table_of_replies(row, cause):
    with pytest.raises(InfiniteWorldError, match=cause):
        report(write_lines(row))
