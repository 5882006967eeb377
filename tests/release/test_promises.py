"""The two promises: a released program keeps working, and what a release stored opens whole."""

import csv
import json
import shutil
from pathlib import Path
from unittest.mock import ANY

import datasets
import evaluate
import interface
import pytest

import infinite_world
from infinite_world_evaluator.reading.tolerances import METRIC_VERSION

RELEASES = ("9a547b7", "2c8138b")
DOCUMENTED = json.loads((Path(__file__).with_name(RELEASES[-1]) / "documented.json").read_text())
since_the_second_release = pytest.mark.parametrize("stored", RELEASES[1:], indirect=True)


@pytest.fixture(params=RELEASES)
def stored(request):
    shutil.copytree(Path(__file__).with_name(request.param), ".", dirs_exist_ok=True)


def json_of(path):
    return json.loads(Path(path).read_text())


def rows_of(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def assert_holds(new, old):
    """Every key of `old` is in `new` with its value, at any depth."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_holds(new[key], value)
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == (pytest.approx(old) if isinstance(old, float) else old)


def findings(record):
    """Return a summary or a row without what describes the judge: its versions, its tolerances and its wording."""
    about_the_judge = ("format", "version", "versions", "tolerances", "reason", "doubt")
    kept = {key: value for key, value in record.items() if key not in about_the_judge}
    return kept | ({"unreadable": dict.fromkeys(kept["unreadable"], ANY)} if "unreadable" in kept else {})


@pytest.mark.parametrize("name", DOCUMENTED["calls"])
def test_the_documented_calls(name):
    now, then = interface.calls()[name], DOCUMENTED["calls"][name]
    assert now["by_place"][: len(then["by_place"])] == then["by_place"]
    assert set(then["by_name"]) <= {*now["by_place"], *now["by_name"]}
    assert set(then["members"]) <= set(now["members"])


def test_the_documented_flags():
    now = interface.flags()
    assert {name: [flag for flag in flags if flag in now[name]] for name, flags in DOCUMENTED["flags"].items()} == (
        DOCUMENTED["flags"]
    )


def test_a_built_folder_and_its_world_file(stored, cli):
    assert "is whole" in cli("verify", "--workers", 1)
    for name, world in (("3-5", "3-5"), ("pond", "world.toml")):
        for split, rows in datasets.load_dataset("infinite_world", name).items():
            for index, row in enumerate(rows):
                drawn = infinite_world.sample(world, split, index)
                assert (row["captions"], row["image"].tobytes()) == (drawn["captions"], drawn["image"].tobytes())
    assert "Up to date" in cli("build", "world.toml", "--workers", 1)
    assert "Up to date" in cli("build", "3-5", "--per-class", 1, "--workers", 1)


def test_the_metric_script(stored):
    rows = datasets.load_dataset("infinite_world", "3-5", split="zero_shot")
    summary = evaluate.load("zsi").compute(predictions=rows["image"], references=rows["caption"])
    assert (summary["zsi"], summary["n"], summary["version"]) == (100, len(rows), METRIC_VERSION)


@pytest.mark.parametrize("prompts", ["prompts.jsonl", "prompts.csv"])
def test_prompts_and_a_filled_in_review_sheet(stored, cli, prompts):
    summary, scores, sheet = json_of("report/summary.json"), rows_of("report/scores.csv"), rows_of("report/review.csv")
    cli("score", "images.zip", "--prompts", prompts, "--review", "report/review.csv", "--workers", 1)
    assert summary["reviewed"]["verdicts"] == 2
    summary["reviewed"] = findings(summary["reviewed"])
    assert_holds(json_of("report/summary.json"), findings(summary))
    assert_holds(rows_of("report/scores.csv"), [findings(row) for row in scores])
    assert_holds(rows_of("report/review.csv"), sheet)


def test_a_report(stored):
    (pairing,) = infinite_world.compare(["report", shutil.copytree("report", "copy")]).pairings
    whole = pairing.differences[0]
    assert (whole.prompts, whole.first) == (36, pytest.approx(json_of("report/summary.json")["reviewed"]["zsi"]))


def test_questions_and_answers(stored, cli):
    accuracy, graded = json_of("graded/accuracy.json"), rows_of("graded/graded_answers.csv")
    cli("score", "answers.jsonl", "--prompts", "questions.jsonl", "--out", "graded")
    assert_holds(json_of("graded/accuracy.json"), findings(accuracy))
    assert_holds(rows_of("graded/graded_answers.csv"), graded)


@since_the_second_release
def test_a_folder_with_rows_that_an_earlier_reader_had_drawn_again(stored, cli):
    def images():
        return [image.tobytes() for image in datasets.load_dataset("infinite_world", "tiles", split="train")["image"]]

    before = images()
    assert "Up to date" in cli("build", "tiles.toml", "--workers", 1)
    assert len(before) == 24 and images() == before


@since_the_second_release
def test_a_run_that_was_stopped_halfway(stored):
    kept, asked = Path("stopped/replies.jsonl").read_text(), []

    def triangle(prompt):
        asked.append(prompt)
        return json.loads(kept.splitlines()[0])["reply"]

    half = infinite_world.report("stopped", out="half", workers=1)
    assert (half.n, half.complete) == (5, False)
    whole = infinite_world.run(triangle, "svg", "stopped", limit=6, name="checkpoint-1", workers=1)
    assert (whole.n, whole.complete, len(asked)) == (12, True, 7)
    assert Path("stopped/replies.jsonl").read_text().startswith(kept)


@since_the_second_release
def test_a_participants_zip(stored):
    report = infinite_world.report("study", out="scored", workers=1)
    assert (report.n, report.exact) == (2, 0.5)
    sitting = infinite_world.Sitting("study", secret="a secret of sixteen letters")
    assert (sitting.task, sitting.result()) == ("irregular-4", None)  # it was begun without feedback
    sitting.end()
    assert sitting.result().zsi == report.zsi
