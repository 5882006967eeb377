"""`report` and `compare` do from Python what the commands do."""

import json
from pathlib import Path

import datasets
import numpy as np
import pytest
from helpers import circle, lines

import infinite_world
from infinite_world import InfiniteWorldError, compare, report

ASKED = [{"id": name, "caption": "five red lines"} for name in ("a", "b", "<i>c")]


def test_a_call_and_the_command_write_the_same_report(cli, built):
    made = report(built, out="called", split="zero_shot", workers=1)
    cli("score", built, "--split", "zero_shot", "--out", "typed", "--workers", 1)
    assert json.loads(Path("typed/summary.json").read_text()) == json.loads((made.folder / "summary.json").read_text())
    assert (made.zsi, made.n, made.by["split"]["held out"].exact) == (100, 108, 1)


def test_images_and_prompts_in_memory():
    made = report({"a": [lines(5), np.array(lines(4)) / 255], "b": circle()}, ASKED, workers=1)
    assert made.zsi == pytest.approx(82.5 / 3) and made.summary["missing"] == ["<i>c"]
    assert "<td>27.5</td>" in made._repr_html_() and "&lt;i&gt;c" in made._repr_html_()


def test_a_split_of_a_dataset(built):
    rows = datasets.load_dataset(str(built), "3-9", split="zero_shot").select(range(36))
    assert report(rows, workers=1).zsi == 100
    assert report(rows, infinite_world.prompts(per_class=2), "half", workers=1).zsi == 50


def test_answers():
    row = infinite_world.sample("3-9-qa", "zero_shot", 0)
    Path("answers.jsonl").write_text(json.dumps({"id": row["id"], "answer": row["answer"]}))
    made = report("answers.jsonl", infinite_world.prompts("3-9-qa", per_class=1))
    assert (made.accuracy, made.n) == (1 / 36, 36) and "Chance" in made._repr_html_()


def test_compare_takes_results_and_folders():
    first, second = (report({"a": lines(count)}, ASKED[:1], f"epoch{count}", workers=1) for count in (4, 5))
    comparison = compare([first, "epoch5"])
    assert comparison.pairings[0].differences[0][:4] == ("ZSI", 1, 65, 100) and "+35.0" in comparison._repr_html_()
    assert compare([first, second], plot="curves.png").plot.stat().st_size


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: report([lines(5)], ASKED), "a mapping from ids to images, not a list"),
        (lambda: report({"a": lines(5)}, ["five lines"]), "row 0 must be a mapping"),
        (lambda: compare("report"), "two or more"),
    ],
)
def test_mistakes(call, cause):
    with pytest.raises(InfiniteWorldError, match=cause):
        call()
