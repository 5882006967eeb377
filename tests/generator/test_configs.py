"""The configs that test composition, extrapolation, style, labels, groups and solids."""

import itertools
import json
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import datasets
import numpy as np
import pytest
from scipy.ndimage import maximum_filter
from scipy.stats import chi2_contingency

import infinite_world
from infinite_world import InfiniteWorldError, World
from infinite_world_evaluator.language.parsing import to_target
from infinite_world_evaluator.language.vocabulary import ALL_FIGURES, LETTERS
from infinite_world_evaluator.reading.catalog import CATALOG
from infinite_world_generator.drawing.pictures import picture_of
from infinite_world_generator.drawing.rows import make_question
from infinite_world_generator.figures.registry import DESIGNS
from infinite_world_generator.worlds.captions import caption_pool
from infinite_world_generator.worlds.configs import CONFIGS


def first_pictures(name, rows):
    world = CONFIGS[name]
    return [(world.class_of("train", index), picture_of(world, 0, "train", index, 0)) for index in range(rows)]


@pytest.mark.parametrize("figure", ALL_FIGURES)
def test_a_registered_figure_is_drawn_captioned_asked_about_and_read(figure):
    assert DESIGNS.keys() == CATALOG.keys()
    counts = [DESIGNS[figure].counts[1], 10]
    world = World(figures=[figure], counts=counts, colors=["blue"], held_out={}, questions=True)
    for index, count in enumerate(counts):
        row = infinite_world.sample(world, "train", index)
        captions = caption_pool(figure, count, "blue")
        reading = infinite_world.read(row["image"])
        assert infinite_world.score([reading] * len(captions), captions).zsi == 100
        assert {to_target(caption).count for caption in captions} == {count}
        assert infinite_world.grade_answer(row["answer"], row).right
        for path in reading.paths():
            x, y = path.astype(int).T
            assert maximum_filter(np.array(row["image"]).max(axis=2), 7)[y, x].min() > 128


@pytest.mark.parametrize("name", ["3-9-styles", "3-9-labels", "groups", "solids"])
def test_a_config_builds_streams_and_reports(name, cli):
    whole = CONFIGS[name]
    world = replace(whole, counts=[3, 4], colors=["red"], held_out=[{"count": 4}], per_class={})
    infinite_world.build(world, per_class=1, workers=1)
    cli("verify", "--workers", 1)
    data = datasets.load_dataset("infinite_world", name)
    streamed = next(iter(infinite_world.stream(world, "zero_shot")))
    assert streamed == data["zero_shot"][0] | {"image": streamed["image"]}
    assert [data["train"].features["figure"].int2str(it) for it in data["train"]["figure"]] == list(whole.figures)
    made = infinite_world.report("infinite_world", split="zero_shot", out="report", workers=1, progress=False)
    assert made.zsi == 100 and {f"zsi_{figure}" for figure in whole.figures} <= made.summary.keys()
    assert Path("report/report.html").exists()


def test_a_report_on_groups_finds_its_world_and_its_copier():
    asked = list(infinite_world.prompts("groups", per_class=1))
    circles = infinite_world.sample(
        "groups", "zero_shot", next(at for at, it in enumerate(asked) if it["figure"] == "circles")
    )
    made = infinite_world.report({it["id"]: circles["image"] for it in asked[:6]}, asked, workers=1, progress=False)
    assert made.summary["zsi_circles"] > made.summary["zsi_squares"] > 0
    assert made.summary["world"] == "groups" and made.summary["references"]["by_split"]["held out"]["copier"] < 75


def test_a_style_is_independent_of_the_class():
    pictures = first_pictures("3-9-styles", 900)
    for field, part in itertools.product(range(3), range(4)):
        pairs = [(each[field], picture.extras["style"].split()[part]) for each, picture in pictures]
        table, rows, columns = Counter(pairs), *map(set, zip(*pairs, strict=True))
        assert len(columns) >= 3
        assert chi2_contingency([[table[row, column] for column in columns] for row in rows]).pvalue > 0.001


def test_each_letter_answers_equally_often():
    world, answers = CONFIGS["3-9-labels"], defaultdict(Counter)
    for index in range(world.rows("zero_shot")):
        asked = make_question(world, 0, "zero_shot", index)
        answers[asked.kind][asked.answer] += 1
    assert len(answers.pop("longest_side")) > 40
    assert len(answers) == 3
    assert all(set(counts) == set(LETTERS) and len(set(counts.values())) == 1 for counts in answers.values())


def test_the_answers_about_letters_are_true_and_plain():
    world, kinds = CONFIGS["3-9-labels"], set()
    for index in range(0, 3500, 37):
        figure, picture = world.class_of("train", index)[0], picture_of(world, 0, "train", index, 0)
        kind, question, answer = make_question(world, 0, "train", index)
        letters, points = picture.extras["labels"], picture.layout.vertices @ (1, 1j)
        is_lines, at = figure == "parallel_lines", letters.index(answer[0])
        lengths = np.abs(points[1::2] - points[::2] if is_lines else np.roll(points, -1) - points)
        kinds.add(kind)
        if kind == "neighbor":
            given = next(letters.index(word[0]) for word in question.split() if word.strip("?.,") in letters)
            assert is_lines or (points.conj() * np.roll(points, -1)).imag.sum() > 0  # clockwise, with y downwards
            assert (
                (given, at) in ((0, 1), (len(letters) - 1, len(letters) - 2))
                if is_lines
                else letters[at - 1] == letters[given]
            )
        elif kind == "highest":
            assert np.delete(points.imag, at).min() - points.imag[at] > 0.07 * world.layout_size
        else:
            longest = int(lengths.argmax())
            assert lengths[longest] > 1.2 * np.delete(lengths, longest).max()
            assert set(answer) == set((letters * 2)[longest : longest + len(answer)])
    assert len(kinds) == 4


def test_answers_about_letters_are_scored_from_a_file(cli):
    cli("prompts", "3-9-labels", "--per-class", 1, "--out", "asked.jsonl")
    asked = [json.loads(line) for line in Path("asked.jsonl").read_text().splitlines()]
    replies = [
        {"id": it["id"], "prediction": f"It is {it['answer'] if at % 2 else 'unclear'}."} for at, it in enumerate(asked)
    ]
    Path("replies.jsonl").write_text("\n".join(map(json.dumps, replies)))
    cli("score", "replies.jsonl", "--prompts", "asked.jsonl", "--out", "report")
    assert json.loads(Path("report/accuracy.json").read_text())["accuracy"] == 0.5


def test_ink_does_not_give_a_groups_count_away():
    own = [(count, it.paint(128)) for (figure, count, _), it in first_pictures("groups", 648) if figure == "squares"]
    counts, ink = np.array([(count, pixels.sum() / pixels.sum(axis=2).max()) for count, pixels in own]).T
    seen = np.unique(counts)
    means = np.array([ink[counts == count].mean() for count in seen])
    assert (seen[np.abs(ink[:, None] - means).argmin(axis=1)] == counts).mean() < 1.5 / len(seen)


def test_no_corner_of_a_solid_hides_another_or_lies_on_an_edge():
    for _, picture in first_pictures("solids", 60):
        corners = picture.layout.vertices @ (1, 1j)
        for start, end in picture.layout.paths @ (1, 1j):
            others = (corners[(corners != start) & (corners != end)] - start) / (end - start)
            assert len(others) == len(corners) - 2
            assert np.abs(others - others.real.clip(0, 1)).min() * abs(end - start) > picture.layout.stroke + 4


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"styles": True, "background": "white"}, "styles chooses"),
        ({"styles": True, "colors": ["gray"]}, "lost among"),
        ({"styles": "yes"}, "true or false"),
        ({"labels": True, "figures": ["prism"]}, "not for prism"),
        ({"labels": True, "counts": "3-13"}, "12 letters"),
        ({"figures": ["prism"], "counts": "3-11"}, "counts"),
        ({"figures": ["circles"], "counts": "1-4"}, "counts"),
        ({"figures": ["circles"], "size": 64}, "128"),
    ],
)
def test_a_world_that_cannot_be_drawn(settings, cause):
    with pytest.raises(InfiniteWorldError, match=cause):
        World(**settings)
