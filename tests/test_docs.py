"""The `sh` and `python` blocks of the docs run, in order, and print what their comments say."""

import re
import shlex
from dataclasses import fields
from pathlib import Path

import pytest
from helpers import ROOT

import infinite_world
from infinite_world_evaluator.language.parsing import to_target
from infinite_world_evaluator.language.targets import Target
from infinite_world_generator.storage.card import template
from infinite_world_generator.worlds.configs import CONFIGS
from infinite_world_harness.analysis.findings import references
from infinite_world_harness.analysis.splits import seen_classes

PAGES = [
    "README.md",
    "docs/app.md",
    "docs/bench.md",
    "docs/groups-and-solids.md",
    "docs/language.md",
    "docs/running.md",
    *(f"docs/{name}.md" for name in ("datasets", "evaluator", "inputs", "scoring", "tasks")),
]
PAGES_WITH_TORCH = ["docs/reward.md", "docs/training.md"]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES)
def test_the_examples(page, cli, capsys):
    run_the_examples(page, cli, capsys)


@pytest.mark.extra
@pytest.mark.parametrize("page", PAGES_WITH_TORCH)
def test_the_examples_that_train(page, cli, capsys, torch):
    run_the_examples(page, cli, capsys)


def run_the_examples(page, cli, capsys):
    blocks, names = re.findall(r"^```(sh|python|toml)\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE), {}
    assert blocks
    for language, code in blocks:
        if language == "toml":
            Path("world.toml").write_text(code, encoding="utf-8")
        elif language == "sh":
            for line in code.splitlines():
                cli(*shlex.split(line, comments=True)[1:])
        else:
            exec(code, names)
            printed = capsys.readouterr().out.splitlines()
            assert set(re.findall(r"^print\(.*\)  # (.*)", code, re.MULTILINE)) <= set(printed)


@pytest.mark.parametrize("family", ["SmolVLM", "SmolLM2"])
def test_the_tables_of_results_follow_from_the_stored_replies(family):
    runs = sorted((ROOT / "benchmarks/replies").glob(f"{family}-*"))
    infinite_world.compare([infinite_world.report(it, out=it.name, workers=1) for it in runs], table="table.md")
    assert len(runs) == 2 and text_of(Path.cwd() / "table.md").split("\n\n")[0] in text_of("docs/results.md")


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            assert not anchor or f"# {anchor.replace('-', ' ')}\n" in text_of(target).lower().replace("-", " ")


@pytest.mark.parametrize("name", CONFIGS)
def test_the_card_states_each_config(name):
    world = CONFIGS[name]
    found = references([Target(*it) for it in world.classes("zero_shot")], seen_classes(world))
    numbers = [f"{world.rows(split):,}" for split in world.splits]
    numbers += [f"{found[it]:.1f}" for it in ("constant", "copier", "count_blind")]
    row = rf"^\| `{name}` \| [^|]+ \| {world.size} \| [^|]+ \| {re.escape(' | '.join(numbers))} \|$"
    assert re.search(row, text_of("dataset_card.md"), re.MULTILINE)
    assert "docs/pictures" not in template()


def test_the_stated_references_and_tolerances():
    seen, found = seen_classes(infinite_world.World()), {}
    for split in ("train", "zero_shot"):
        found[split] = references([to_target(it) for it in infinite_world.prompts(split=split, per_class=1)], seen)
        assert f"**{found[split]['constant'] / 100:.2f}** on `{split}`" in text_of("docs/reward.md")
    assert f"scores {found['zero_shot']['copier']:.1f} on" in text_of("dataset_card.md")
    for each in fields(infinite_world.Tolerances):
        assert f"| `{each.name}` | {each.default:g}" in text_of("docs/evaluator.md")
