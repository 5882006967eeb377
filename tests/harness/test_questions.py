import json
from collections import Counter, defaultdict
from pathlib import Path

import datasets
import pytest

import infinite_world
from infinite_world_evaluator.language.answers import parse_answer
from infinite_world_generator.worlds.configs import to_world
from infinite_world_generator.worlds.questions import question_of


@pytest.mark.parametrize("split", ["train", "validation", "zero_shot"])
def test_each_wording_has_each_answer_equally_often(split):
    world, answers = to_world("3-9-qa"), defaultdict(Counter)
    for index in range(world.rows(split)):
        kind, question, answer = question_of(world, split, index)
        answers[kind, question][answer] += 1
    choices = {"count": 6 if split == "zero_shot" else 7, "figure": 3, "regularity": 2, "color": 6}
    assert {kind for kind, _ in answers} == set(choices)
    for (kind, _), counts in answers.items():
        assert len(counts) == choices[kind] and len(set(counts.values())) == 1


@pytest.mark.parametrize(
    ("kind", "expected", "texts"),
    [
        ("count", "7", ["7", "Seven.", "a heptagon", r"\boxed{7}", r"$\boxed{\text{seven}}$", "7.0", "**7** sides"]),
        ("count", "7", ["One red heptagon, with 7 sides", "It isn't a hexagon; it has seven", "1, 2, 3...\nAnswer: 7"]),
        ("count", "7", ["<think>6 or 8?</think>7", r"Maybe 6. No: \boxed{7}", "a 7-gon in a 64x64 image"]),
        ("count", "17", ["17", "seventeen"]),
        ("count", "27", ["twenty-seven"]),
        ("count", "hedged", ["6 or 7", "6-7", "at least 7", "a hexagon with 7 sides", r"\boxed{6, 7}"]),
        ("count", "unparsed", ["I cannot tell.", "many", "not 7", "red"]),
        (
            "regularity",
            "irregular",
            [
                "Irregular.",
                "It is not regular",
                "not a regular polygon",
                "non-regular",
                "irregular rather than regular",
            ],
        ),
        ("regularity", "regular", ["REGULAR", "a regular one, not irregular", "a square"]),
        ("regularity", "hedged", ["regular or irregular"]),
        ("figure", "parallel lines", ["parallel_lines", "Five lines", "parallel lines, not a polygon"]),
        ("figure", "regular polygon", ["A regular hexagon made of six lines", "regular_polygon"]),
        ("figure", "polygon", ["a hexagon"]),
        ("color", "purple", ["Violet.", "purple on a black background", "It's purple, not blue"]),
        ("color", "hedged", ["red or orange"]),
    ],
)
def test_answers(kind, expected, texts):
    assert [parse_answer(text, kind) for text in texts] == [expected] * len(texts)


def test_from_the_config_to_an_accuracy(cli):
    cli("build", "3-9-qa", "--per-class", 10, "--workers", 1)
    cli("prompts", "3-9-qa", "--per-class", 10, "--out", "q.csv")
    data = datasets.load_dataset("infinite_world", "3-9-qa")["zero_shot"]
    assert data[7]["image"].tobytes() == infinite_world.sample("3-9", "zero_shot", 7)["image"].tobytes()
    assert "is whole" in cli("verify", "--workers", 1)
    rows = data.remove_columns("image").to_list()
    for row in rows:
        row["prediction"] = {"7": "6 or 7", "9": "Eight.", "regular": "no idea"}.get(row["answer"], row["answer"])
    del next(row for row in rows if row["answer"] == "red")["prediction"]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, [*rows[::-1], {"id": "stray", "prediction": "=1"}])))
    assert "Missing, counted as wrong (1)" in cli("score", "a.jsonl", "--prompts", "q.csv")
    summary = json.loads(Path("report/accuracy.json").read_text())
    assert [it["accuracy"] for it in summary["by_kind"].values()] == [4 / 6, 1, 0.5, 131 / 132]
    assert [it["accuracy"] for it in summary["by_count"].values()] == [1, 1, 1, 0, 1, 0]
    assert (summary["unparsed"], summary["extra"], summary["confusion"]["count"]["9"]) == (24, ["stray"], {"8": 18})
    assert "needs the columns" in cli("score", "q.csv", "--prompts", "q.csv", fails=True)
