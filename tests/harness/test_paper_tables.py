"""`compare --table`: its figures, its marks, its seeds and its formats."""

import csv
import functools
import json
import math
import shutil
import statistics
from pathlib import Path

import pytest
from helpers import ROOT, lines

import infinite_world
from infinite_world import InfiniteWorldError
from infinite_world_evaluator.scoring.intervals import Mean

# In 3-9, four lines are seen and five are held out. The ids do not say so.
PROMPTS = [{"id": f"{count}-{n}x", "caption": f"{count} red parallel lines"} for count in (4, 5) for n in range(30)]
HOSTILE = "=[a]_b|c & 5% $x$ <i>*\\input{z}--#"


@pytest.fixture(autouse=True)
def no_plot(monkeypatch, request):
    """A plot takes most of a table's time, so only the tests that check one draw it."""
    if not request.node.name.startswith(("test_the_figures", "test_names_stay")):
        monkeypatch.setattr("infinite_world_harness.output.plots.plot_counts", lambda *_: None)


@functools.cache
def picture(count):
    return lines(count)


def scored(out, right, prompts=PROMPTS):
    """A model that is right on seen prompts and on `right` held-out ones. On the rest it draws four, for 65."""
    images = {row["id"]: picture(5 if 0 <= place - 30 < right else 4) for place, row in enumerate(prompts)}
    return infinite_world.report(images, prompts, out, workers=1, progress=False)


def answered(out, answer="red", name="parrot", **options):
    return infinite_world.run(lambda *_, **__: answer, "questions", out, name=name, limit=4, progress=False, **options)


def table_of(*reports):
    return infinite_world.compare(reports, table="t.md").standings


def test_the_figures_are_the_reports_and_close_leads_are_marked(cli):
    reports = [scored(f"runs/{name}/report", right) for name, right in (("a", 30), ("b", 28), ("c", 0))]
    printed = cli("compare", *(each.folder for each in reports), "--table", "t.csv")
    a, b, c, constant, _, copier = csv.DictReader(Path("t.csv").read_text().splitlines())
    assert [row["model"] for row in (a, b, c)] == ["a", "b", "c"]
    for row, report in zip((a, b, c), reports, strict=True):
        part, shown = report.by["split"]["held out"], ("held_out", "held_out_low", "held_out_high", "exact")
        expected = [part.zsi, *part.zsi_ci, 100 * report.exact]
        assert [float(row[key]) for key in shown] == pytest.approx(expected, abs=1e-3)
    assert [row["held_out_lead"] for row in (a, b, c)] == ["unclear", "unclear", ""]
    assert [float(it) for it in (constant["seen"], copier["seen"], copier["held_out"])] == [100, 100, 66.667]
    assert "cannot separate" in printed and "Warning" not in printed and Path("t.png").read_bytes()[1:4] == b"PNG"
    standings = table_of(reports[0], reports[2])
    assert "| a | 60 | **100.0**† (86.5 to 100.0) | **100.0** (86.5 to 100.0) |" in Path("t.md").read_text()
    assert {count: it.value for count, it in standings.by_count["c"].items()} == {4: 100, 5: 65}


def test_seeds_of_training_make_one_row_and_widen_its_interval():
    seeds = [scored(f"gan_seed{seed}", right) for seed, right in enumerate((12, 18, 24))]
    gan, other = table_of(*seeds, scored("other", 0)).models
    means, over_prompts = [each.by["split"]["held out"].zsi for each in seeds], Mean()
    for place in range(30):
        over_prompts.add(statistics.fmean(100 if place < right else 65 for right in (12, 18, 24)))
    margin = math.hypot(86 - over_prompts.interval[0], 4.302653 * statistics.stdev(means) / math.sqrt(3))
    held_out = gan.measures["held out"]
    assert (gan.name, gan.seeds, other.seeds, held_out.value) == ("gan", 3, 1, pytest.approx(86))
    assert held_out.interval[0] == pytest.approx(86 - margin) and held_out.is_close


def test_runs_are_grouped_by_model_and_settings(cli):
    runs = [answered("a"), answered("b", "blue", seed=1), answered("c", template="Say: {question}")]
    standings = table_of(*runs, answered("d", "4", name="counter", prompt_seed=1))
    assert [(it.name, it.seeds) for it in standings.models] == [("parrot (a)", 2), ("parrot (c)", 1), ("counter", 1)]
    mean = statistics.fmean(each.summary["by_split"]["seen"]["accuracy"] for each in runs[:2])
    assert standings.models[0].measures["seen"].value == pytest.approx(100 * mean)
    parts = runs[0].summary["by_split"] | runs[0].summary["by_kind"]
    parts["all"] = runs[0].summary
    assert standings.references[0][1] == pytest.approx({name: 100 * it["chance"] for name, it in parts.items()})
    assert standings.warnings == [
        "The questions or images differ: parrot (a), parrot (c) against counter.",
        "The templates differ: parrot (a), counter against parrot (c).",
    ]
    assert "accuracy, color" in cli("compare", "a", "b")
    assert "compare each kind apart" in cli("compare", "a", scored("e", 0).folder, "--table", "t.md", fails=True)


def test_other_captions_or_prompts_bring_a_warning(cli):
    scored("a", 3), scored("b", 3, [{**row, "caption": f"Draw {row['caption']}"} for row in PROMPTS[:50]])
    for printed in (cli("compare", "a", "b", "--table", "t.md"), Path("t.md").read_text(), cli("compare", "a", "b")):
        assert printed.count("sets of prompts differ") == printed.count("captions or targets differ") == 1


def test_sampling_settings_are_named_once():
    runs = [answered(name, name=name, temperature=heat) for name, heat in (("a", 0.7), ("b", 0.7), ("c", None))]
    assert table_of(*runs).warnings == ["The sampling settings differ: temperature is 0.7 for a, b, and not set for c."]


def test_an_incomplete_run_is_not_ranked(cli):
    answered("a", name="a"), answered("b", "blue", name="b"), answered("c", name="c")
    rows = list(map(json.loads, Path("c/replies.jsonl").read_text().splitlines()))
    truths = {row["id"]: row["truth"] for row in csv.DictReader(Path("c/graded_answers.csv").read_text().splitlines())}
    Path("c/replies.jsonl").write_text(json.dumps(rows[0] | {"reply": truths[rows[0]["id"]]}) + "\n")
    assert infinite_world.report("c", out="c").accuracy == 1
    *complete, partial = table_of("a", "b", "c").models
    assert any(it.measures["all"].leads for it in complete)
    assert not any(it.leads or it.is_close for it in partial.measures.values())
    assert "No verdict" in cli("compare", "a", "c")


def test_a_row_is_left_unranked_only_on_the_world_where_it_is_incomplete():
    runs = [answered("a"), answered("b", world="3-30"), answered("c", name="other")]
    Path("b/replies.jsonl").write_text(Path("b/replies.jsonl").read_text().splitlines(keepends=True)[0])
    infinite_world.report("b", out="b")
    standings = table_of(*runs)
    assert standings.models[0].measures["3-9: all"].leads
    assert standings.warnings == ["3-30: Incomplete, and so not ranked: parrot."]


def test_the_order_of_a_models_seeds_does_not_decide_its_columns():
    runs = [answered("a"), answered("b", seed=1, trained=True)]
    assert table_of(*runs).shown == table_of(*runs[::-1]).shown and "held out" in table_of(*runs).shown


def test_faulty_replies_are_counted_in_a_caption_wherever_they_were_made():
    replies = ["<think>Four, or", "<think>Four.</think>", "No."]
    Path("r.json").write_text(json.dumps({row["id"]: text for row, text in zip(PROMPTS, replies, strict=False)}))
    made = infinite_world.report("r.json", PROMPTS[:4], "mine", workers=1)
    assert table_of(made).warnings == [
        "Prompts with nothing to grade, scored 0: 1 of 4 in mine.",
        "Replies cut off at the token limit: 1 of 4 in mine.",
        "Replies with only reasoning: 1 of 4 in mine.",
    ]


def test_a_result_of_bench_is_not_compared_with_a_report(cli):
    answered("a"), Path("b").mkdir(), Path("b/bench.json").write_text("{}")
    assert "b is a result of `bench` and a is not" in cli("compare", "a", "b", fails=True)


def test_leaving_out_hard_prompts_wins_no_lead():
    whole, easy = table_of(scored("whole", 10), scored("easy", 5, PROMPTS[:40])).models
    assert easy.measures["held out"].value > whole.measures["held out"].value
    assert not easy.measures["held out"].leads


def test_one_model_on_two_worlds_is_one_row():
    runs = [answered("a"), answered("b", world="3-30"), answered("c", "blue", name="other", world="3-30")]
    standings = table_of(*runs)
    parrot, other = standings.models
    assert (parrot.name, parrot.seeds, standings.warnings) == ("parrot", 1, [])
    assert [parrot.measures[f"{it}: all"].value for it in ("3-9", "3-30")] == [100 * it.accuracy for it in runs[:2]]
    assert not parrot.measures["3-9: all"].leads and "3-9: all" not in other.measures
    folders = [Path(f"gan-{world}") for world in ("3-9", "3-30")]
    for folder, world in zip(folders, ("3-9", "3-30"), strict=True):
        infinite_world.report({"4-0x": picture(4)}, PROMPTS[:1], folder, world=world, workers=1)
    assert [it.name for it in table_of(*folders).models] == ["gan"]


@pytest.mark.parametrize(
    ("name", "edit", "cause"),
    [
        ("scores.csv", lambda text: text.replace("65.0", "100"), "the ZSI is 100, but summary.json says 82.5"),
        ("scores.csv", lambda text: text.replace("65.0", "nan"), "the ZSI is nan"),
        ("scores.csv", lambda text: "\n".join(text.splitlines()[:-1]), "the number of images is 1"),
        (
            "scores.csv",
            lambda text: text.replace("65.0", "?").replace("100.0", "65").replace("?", "100"),
            "for count 4",
        ),
        ("summary.json", lambda text: text.replace('"zsi": 82.5', '"zsi": 99'), "summary.json says 99"),
        ("summary.json", lambda text: text.replace('"n": 2', '"n": "two"'), "its `n` is missing or wrong"),
        ("summary.json", lambda text: text.replace('"format": 1', '"format": 2'), "upgrade"),
        ("graded_answers.csv", lambda text: text.replace(",0\n", ",1\n"), "the accuracy is 100"),
    ],
)
def test_an_edited_report_is_refused(name, edit, cause):
    if name.startswith("graded"):
        answered("a")
    else:
        infinite_world.report({"4-29x": picture(4), "5-0x": picture(4)}, PROMPTS[29:31], "a", workers=1)
    Path("a", name).write_text(edit(Path("a", name).read_text()))
    with pytest.raises(InfiniteWorldError, match=cause):
        table_of("a")


def test_the_terminal_cuts_no_name_short(cli):
    for end in "XZ":
        answered(end.lower(), name="a-long-name-" * 8 + end)
    printed = cli("compare", "x", "z", "--table", "t.md")
    assert "X" in printed and "Z" in printed and "…" not in printed


def test_names_stay_text():
    made = answered("a", name=f"{HOSTILE}\nz")
    for suffix in ("tex", "md", "csv"):
        infinite_world.compare(made, table=f"t.{suffix}", plot="t.svg")
    latex = r"={[}a]\_b\textbar{}c \& 5\% \$x\$ \textless{}i\textgreater{}{*}\textbackslash{}input\{z\}-{}-\# z & 8 &"
    assert latex in Path("t.tex").read_text()
    assert r"| =\[a\]\_b\|c \& 5% \$x\$ \<i\>\*\\input{z}--\# z | 8 |" in Path("t.md").read_text()
    assert f'"\'{HOSTILE}\nz"' in Path("t.csv").read_text()


@pytest.mark.parametrize("name", ["t.tex", "t.md", "t.csv"])
def test_only_our_own_table_is_replaced(name, cli):
    answered("a"), answered("b", name="other")
    cli("compare", "a", "--table", name)
    cli("compare", "a", "b", "--table", name)
    Path(name).write_text(edited := "mine, " + Path(name).read_text())
    assert "--overwrite" in cli("compare", "a", "--table", name, fails=True) and Path(name).read_text() == edited
    cli("compare", "a", "--table", name, "--overwrite")


def test_reports_of_the_first_release():
    for name in ("report", "graded"):
        shutil.copytree(ROOT / "tests/release/9a547b7" / name, name)
    assert table_of("report").models[0].prompts == table_of("graded").models[0].prompts == 36
    with pytest.raises(InfiniteWorldError, match="is given twice"):
        table_of("report", "report/summary.json")
    with pytest.raises(InfiniteWorldError, match=r"\.tex, \.md or \.csv"):
        infinite_world.compare(["report"], table="t.xlsx")
