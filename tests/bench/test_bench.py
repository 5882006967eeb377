import csv
import io
import json
import re
import shutil
from pathlib import Path

import pytest
import yaml
from endpoint import completion
from PIL import Image
from scripted import right_up_to

import infinite_world
from infinite_world import Bench, InfiniteWorldError, bench, verify_bench
from infinite_world_evaluator.inputs import load_reply
from infinite_world_harness.bench import suite, witnesses
from infinite_world_harness.bench.suite import all_problems, digest

QUIET = {"workers": 1, "progress": False, "name": "m"}


@pytest.fixture(autouse=True)
def small_pictures(monkeypatch):
    monkeypatch.setattr("infinite_world_harness.bench.judging.SVG_SIZES", (300, 300))


def edited(result, name, **changes):
    """Copy a result's `bench.json` alone, with some changes."""
    (folder := Path(name)).mkdir()
    (folder / "bench.json").write_text(json.dumps({**result.summary, "model": name, **changes}))
    return folder


def test_a_scripted_model_gets_its_ceiling_and_a_page(result):
    stored = json.loads((result.folder / "bench.json").read_text())
    assert [stored[key] for key in ("version", "suite", "digest", "complete")] == [1, "iw-1", digest(), True]
    lines = stored["tracks"]["lines"]
    assert lines["interval"][0] <= 6 < lines["ceiling"] < 7 <= lines["interval"][1] and lines["censored"] is None
    rungs = [(it["band"], it["asked"], it["passed"]) for it in lines["rungs"]]
    assert rungs == [([3, 4], 10, 10), ([5, 6], 10, 10), ([7, 9], 10, 0), ([10, 13], 10, 0)]
    page = (result.folder / "bench.html").read_text()
    assert "n = 6: passed" in page and "n = 7: no answer" in page and "data:image" in page
    assert "&lt;b&gt;a_1" in page and "<script" not in page


def test_a_failed_request_is_no_failed_problem_and_is_asked_again(capsys):
    right, calls = right_up_to(4), []

    def flaky(prompt):
        calls.append(prompt)
        return None if len(calls) in (2, 13) else right(prompt)

    first = bench(flaky, "svg", "a", "lines", retries=0, **QUIET | {"progress": True})
    assert capsys.readouterr().err.startswith("Suite iw-1: at most 120 problems")
    assert not first.complete and "Incomplete" in first.cautions()[0]
    assert [(it["asked"], it["passed"]) for it in first.tracks["lines"]["rungs"]] == [(9, 9), (9, 0), (10, 0)]
    with pytest.raises(InfiniteWorldError, match="incomplete"):
        infinite_world.export_result("a", "me/iw-1")
    assert bench(flaky, "svg", "a", "lines", **QUIET).complete and calls[30:] == [calls[1], calls[12]]
    assert list(bench(lambda prompt: "No.", "svg", "a", "angles", **QUIET).tracks) == ["lines", "angles"]
    with pytest.raises(InfiniteWorldError, match="prompt_seed"):
        bench(flaky, "svg", "a", prompt_seed=1, **QUIET)


def test_the_command_asks_a_weak_model_little_and_fails_replies_that_were_cut_off(cli, endpoint):
    endpoint.script = lambda _, body: completion(right_up_to(9)(body["messages"][-1]["content"]), "length")
    printed = cli("bench", "tiny", "--task", "svg", "--base-url", endpoint.url, "--workers", 1)
    assert len(endpoint.bodies) == 140 and printed.count("< 3") == 7
    assert "Cut off, and failed (lines 20," in printed


def test_questions_show_chance(monkeypatch):
    monkeypatch.setattr(suite.Problem, "image", lambda self: Image.new("RGB", (self.level, 1)))
    counter = bench(lambda image, question: f"I see {min(image.width, 9)}.", "questions", "a", "groups", **QUIET)
    assert 9 < counter.tracks["groups"]["ceiling"] < 10 and not counter.cautions()
    guesser = bench(lambda image, question: "3", "questions", "b", "lines", **QUIET)
    assert [rung["chance"] for rung in guesser.tracks["lines"]["rungs"]] == [0.5, 0.5, 0.4]
    assert "no rung is above chance" in guesser.cautions()[0]


def test_the_top_rung_follows_the_size_of_the_pictures():
    def model(prompt):
        drawing = witnesses.regular(int(re.search(r"\d+", prompt)[0]), suite.Random(0))
        return load_reply(drawing.replace('"3.00"', '"15"'), 128)

    track = bench(model, "image", "a", "regular", **QUIET).tracks["regular"]
    assert (track["censored"], track["ceiling"]) == ("above", suite.PICTURE_REACH["regular"][128])


def test_verify_confirms_a_result_and_finds_each_kind_of_change(result, cli):
    assert "confirmed" in cli("verify", result.folder, "--workers", 1)
    folder = shutil.copytree(result.folder, Path("a"))
    for name, old, new in [
        ("bench.json", '"passed": 0', '"passed": 3'),
        ("bench.json", f'"ceiling": {result.tracks["lines"]["ceiling"]}', '"ceiling": 12.0'),
        ("prompts.jsonl", "exactly 7", "exactly 3"),
        ("replies.jsonl", "<polyline", "<desc"),
    ]:
        (folder / name).write_text((folder / name).read_text().replace(old, new, 1))
    with open(folder / "replies.jsonl", "a") as file:
        file.write(json.dumps({"id": "svg-lines-0-9-0", "sample": 0, "reply": ""}) + "\n")
    faults = cli("verify", folder, "--workers", 1, fails=True)
    for expected in ("rungs/2/passed is 3", "ceiling is 12", "/prompt is", "0-0/outcome is 'passed'", "stopping rule"):
        assert expected in faults
    with pytest.raises(InfiniteWorldError, match="release that made it"):
        verify_bench(edited(result, "old", digest="0"))


def test_a_leaderboard_marks_close_leads_and_ranks_only_what_compares(result, cli):
    def scoring(ceiling, low, high):
        lines = {**result.tracks["lines"], "ceiling": ceiling, "interval": [low, high]}
        return {**result.tracks, "lines": lines}

    folders = [
        edited(result, "unfinished", tracks=scoring(90, 80, 99), complete=False),
        result.folder,
        edited(result, "second", tracks=scoring(38, 33, 44), prompt_seed=7),
        edited(result, "=first", tracks=scoring(41, 36, 47)),
        edited(result, "other", tracks=scoring(90, 80, 99), digest="0"),
    ]
    printed = cli("compare", *folders, "--table", "board.csv")
    assert digest() in printed and "seeds differ" in printed and "other is not ranked: suite iw-1 (0)" in printed
    rows = list(csv.DictReader(io.StringIO(Path("board.csv").read_text("utf-8-sig"))))
    assert [row["model"] for row in rows] == ["'=first", "second", "<b>a_1", "unfinished", "other"]
    assert [row["lines_lead"] for row in rows] == ["unclear", "unclear", "", "", ""]
    for name, best in (("b.md", "**41† (36 to 47)**"), ("b.tex", r"\textbf{41$\dagger$}"), ("b.html", "<b>41†</b>")):
        for _ in range(2):  # our own table is replaced
            infinite_world.compare(folders, table=name)
        assert best in (text := Path(name).read_text()) and "<b>a_1" not in text and digest() in text
    assert "†" not in "".join(infinite_world.compare(folders[1:3]).leaderboard.overview().rows[0][2])
    assert "one task" in cli("compare", result.folder, edited(result, "q", task="questions"), fails=True)


@pytest.mark.parametrize(("change", "cause"), [({"version": 2}, "upgrade"), ({"tracks": {"lines": {}}}, "ceiling")])
def test_a_damaged_or_newer_result_is_refused(result, change, cause):
    with pytest.raises(InfiniteWorldError, match=cause):
        Bench.load(edited(result, "a", **change))


def test_the_hub_files_name_the_same_tasks(result, cli, monkeypatch):
    import datasets

    monkeypatch.setattr(suite.Problem, "image", lambda self: Image.new("RGB", (self.level, 1)))
    cli("export")
    rows = datasets.load_dataset("iw-1", "questions", split="groups")
    assert list(rows["id"]) == [it.id for it in all_problems("questions", "groups")]
    assert rows[-1]["image"].width == rows[-1]["level"] and "witness" not in rows.column_names
    assert "not empty" in cli("export", fails=True)
    cli("export", folder := edited(result, "a"), "--dataset", "me/iw-1")
    entries = yaml.safe_load((folder / ".eval_results/iw-1-svg.yaml").read_text())
    assert entries[0]["dataset"] == {"id": "me/iw-1", "task_id": "svg-lines"}
    assert entries[0]["value"] == result.tracks["lines"]["ceiling"]
    listed = yaml.safe_load(Path("iw-1/eval.yaml").read_text())["tasks"]
    assert {"id": "svg-lines", "config": "svg", "split": "lines"} in listed and len(listed) == 15


@pytest.mark.extra
def test_inspect_gives_the_same_result(result):
    inspect_ai = pytest.importorskip("inspect_ai")
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    from infinite_world_harness.inspect_tasks import bench

    def reply(messages, *_):
        output = ModelOutput.from_content("m", right_up_to(6)(messages[-1].text))
        return output.model_copy(update={"usage": ModelUsage()})

    (log,) = inspect_ai.eval(bench(tracks="lines"), get_model("mockllm/model", custom_outputs=reply), display="none")
    assert log.samples[0].metadata["result"] == result.tracks["lines"]
    assert log.results.scores[0].metrics["lines"].value == result.tracks["lines"]["ceiling"]


@pytest.mark.parametrize("model", ["SmolLM2-135M", "SmolVLM-256M"])
def test_the_published_results_are_confirmed(model):
    assert verify_bench(Path(__file__).parents[2] / "benchmarks/ceilings_of" / model, workers=1) == []
