"""The recipes of CONTRIBUTING.md, followed to the letter."""

import json
import re
import sys
from pathlib import Path

import pytest
from helpers import run

import infinite_world
from infinite_world_evaluator.language.answers import KINDS
from infinite_world_evaluator.language.claims import claims_in
from infinite_world_evaluator.language.final_claim import final_claim
from infinite_world_evaluator.language.mentions import Topic
from infinite_world_evaluator.language.question_kinds import QuestionKind

PARITIES = Topic(lambda clause: re.sub(r"\b(even|odd)\b", r"@\1", clause), json_keys="parity")
PARITY = QuestionKind(
    truth=lambda target: target.count and ("odd" if target.count % 2 else "even"),
    read=lambda answer: final_claim(claims_in(answer.text, PARITIES)),
    wordings=("Is the count even or odd?",),
)
# The language's tables are made on import, so the family is registered in a process of its own.
STARS = """
from dataclasses import replace
from infinite_world_evaluator.reading.catalog import ASKABLE, CATALOG, FAMILIES
FAMILIES["stars"] = replace(FAMILIES["solid"], noun="a star", unit="point", least_count=4)
CATALOG["star"] = ASKABLE["star"] = replace(CATALOG["prism"], family="stars", nouns={"star": None, "hexagram": 6})

from infinite_world_evaluator.language.answers import parse_answer
from infinite_world_evaluator.language.parsing import Target, TargetError, parse_caption
for caption in ("a red star with five points", "Draw a 5-pointed star in red.", "a red star that has 5 points"):
    assert parse_caption(caption) == Target("star", 5, "red"), caption
assert parse_caption("a hexagram") == Target("star", 6)
for answer in ("It has five points.", "A five-pointed star."):
    assert parse_answer(answer, "count", "star") == "5", answer
for caption in ("a star with 3 points", "a hexagram with 5 points", "two stars", "a star with a square base"):
    try:
        print(parse_caption(caption))
    except TargetError:
        print("refused")
"""


def test_a_new_kind_of_question_is_asked_graded_and_reported(monkeypatch, cli):
    standard = [infinite_world.sample("3-9-qa", index=index) for index in range(20)]
    monkeypatch.setitem(KINDS, "parity", PARITY)
    Path("world.toml").write_text('counts = "3-5"\ncolors = ["red"]\nquestions = ["parity", "count"]')
    cli("prompts", "world.toml", "--per-class", 2, "--out", "asked.jsonl")
    asked = [json.loads(line) for line in Path("asked.jsonl").read_text().splitlines()]
    replies = [{"id": row["id"], "prediction": "It is not even but odd."} for row in asked]
    Path("replies.jsonl").write_text("\n".join(map(json.dumps, replies)))
    cli("score", "replies.jsonl", "--prompts", "asked.jsonl", "--out", "report")
    by_kind = json.loads(Path("report/accuracy.json").read_text())["by_kind"]
    assert {kind: it["accuracy"] for kind, it in by_kind.items()} == {"count": 0, "parity": 0.5}  # five and four
    assert [infinite_world.sample("3-9-qa", index=index) for index in range(20)] == standard


def test_a_new_family_needs_no_edit_in_the_language():
    assert run(sys.executable, "-c", STARS).split() == ["refused"] * 4


@pytest.mark.parametrize(("kinds", "cause"), [(["regularity"], "asked of parallel_lines"), (["parity"], "takes count")])
def test_a_world_lists_only_kinds_that_it_can_ask(kinds, cause):
    with pytest.raises(infinite_world.InfiniteWorldError, match=cause):
        infinite_world.World(questions=kinds)
