"""The two promises: a released program keeps working, and what a release stored opens whole."""

import csv
import json
import shutil
from pathlib import Path

import datasets
import evaluate
import interface
import pytest

import infinite_world
from infinite_world_evaluator.reading.tolerances import METRIC_VERSION

STORED = Path(__file__).with_name("9a547b7")
PROMISED = json.loads((STORED / "interface.json").read_text())


@pytest.fixture
def stored():
    shutil.copytree(STORED, ".", dirs_exist_ok=True)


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


def without_versions(summary):
    return {key: value for key, value in summary.items() if key not in ("format", "version", "versions")}


def assert_takes_the_same_calls(now, then):
    by_place = [each for each in then if each[1] != "KEYWORD_ONLY" and not each[1].startswith("VAR")]
    assert now[: len(by_place)] == by_place and all(each in now for each in then)
    assert all(
        default is not None or kind.startswith("VAR") for _, kind, default in (it for it in now if it not in then)
    )


@pytest.mark.parametrize("name", PROMISED["signatures"])
def test_signatures(name):
    now, then = interface.signatures()[name], PROMISED["signatures"][name]
    assert_takes_the_same_calls(now["parameters"], then["parameters"])
    for member, parameters in then["members"].items():
        assert_takes_the_same_calls(now["members"][member] or [], parameters or [])


@pytest.mark.parametrize("name", PROMISED["commands"])
def test_the_flags_of_commands(name):
    now, then = interface.commands()[name], PROMISED["commands"][name]
    assert_holds(now, then)
    assert not any(now[flag]["required"] for flag in now.keys() - then.keys())


@pytest.mark.extra
@pytest.mark.parametrize("line", PROMISED["scripts"])
def test_the_flags_of_scripts(torch, line):
    assert set(PROMISED["scripts"][line]) <= set(interface.script_flags(line))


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
    summary["reviewed"] = without_versions(summary["reviewed"])
    assert_holds(json_of("report/summary.json"), without_versions(summary))
    assert_holds(rows_of("report/scores.csv"), scores)
    assert_holds(rows_of("report/review.csv"), sheet)


def test_a_report(stored):
    (pairing,) = infinite_world.compare(["report", shutil.copytree("report", "copy")]).pairings
    whole = pairing.differences[0]
    assert (whole.prompts, whole.first) == (36, pytest.approx(json_of("report/summary.json")["zsi"]))


def test_questions_and_answers(stored, cli):
    accuracy, graded = json_of("graded/accuracy.json"), rows_of("graded/graded_answers.csv")
    cli("score", "answers.jsonl", "--prompts", "questions.jsonl", "--out", "graded")
    assert_holds(json_of("graded/accuracy.json"), without_versions(accuracy))
    assert_holds(rows_of("graded/graded_answers.csv"), graded)
