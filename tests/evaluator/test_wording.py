"""Captions and answers as people and models word them. The cases are model-labelled."""

import random
import re
from collections import Counter
from pathlib import Path

import datasets
import pytest

import infinite_world
from infinite_world_evaluator.language import clauses, tagging
from infinite_world_evaluator.language.answers import HEDGED, KINDS, UNPARSED, parse_answer
from infinite_world_evaluator.language.grammar import Grammar
from infinite_world_evaluator.language.parsing import parse_caption, to_target
from infinite_world_evaluator.language.targets import Target
from infinite_world_evaluator.support.errors import TargetError

CASES = Path(__file__).parent / "wording"


def cases_of(path):
    lines = [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
    return [(label.split(), text.replace("⏎", "\n")) for label, text in (line.split(" | ", 1) for line in lines)]


def caption_label(text):
    try:
        target = parse_caption(text)
    except TargetError:
        return "refused"
    return f"{target.figure.partition('_')[0]} {target.count or '-'} {target.color or '-'}"


def answer_label(text, kind):
    claim = parse_answer(text, kind)
    return "none" if claim in (HEDGED, UNPARSED) else claim.replace(" ", "_")


@pytest.mark.parametrize("path", sorted(CASES.glob("*.txt")), ids=lambda path: path.stem)
def test_nothing_is_misread_and_the_ordinary_is_understood(path):
    misread, understood = [], []
    for label, text in cases_of(path):
        is_unusual = label[-1] == "?" and label.pop()
        if path.stem.startswith("captions"):
            expected, found, refusal = " ".join(label), caption_label(text), "refused"
        else:
            expected, found, refusal = label[1], answer_label(text, label[0]), "none"
        if found not in (expected, refusal):
            misread.append((text, found))
        if expected != refusal and not is_unusual:
            understood.append(found == expected)
    assert misread == []
    assert sum(understood) >= 0.95 * len(understood) > 0


@pytest.mark.parametrize(
    "pattern",
    ["a {} red pentagon", "a red pentagon that is {}", "a red {} pentagon on white", "five lines {}", "a pentagon, {}",
     "Draw five lines. Make them {}.", "a pentagon with {} sides", "five lines with a {}", "a {} of a pentagon"],
)  # fmt: skip
def test_an_unknown_word_that_modifies_the_figure_is_named(pattern):
    with pytest.raises(TargetError, match=r"\. .*`figure` and `count`") as refusal:
        parse_caption(pattern.format("frobnic"))
    assert "'frobnic'" in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "label"),
    [("three squares", "squares 3 -"), ("a cube", "prism 4 -"), ("a mixed pentagon", "refused")],
)
def test_groups_and_solids_can_be_asked_for_but_mixed_colours_cannot(text, label):
    assert caption_label(text) == label


def test_style_and_instructions_change_no_caption():
    wrappers = ["{}, 35mm, f/2.8, trending on artstation", "{}. Return only one code block.", "You are an artist.\n{}"]
    for label, text in cases_of(CASES / "captions-first.txt")[::3]:
        if label[-1] != "?":
            assert {caption_label(wrapper.format(text)) for wrapper in wrappers} == {" ".join(label)}, text


def test_any_text_gives_a_target_or_a_refusal():
    rng = random.Random(0)
    words = [word for path in sorted(CASES.glob("*.txt")) for _, text in cases_of(path) for word in text.split(" ")]
    for _ in range(400):
        text = " ".join(rng.choices(words, k=rng.randint(0, 12)))
        assert re.fullmatch(r"refused|\w+ (\d+|-) (\w+|-)", caption_label(text))
        assert re.fullmatch(r"[\w .-]+", parse_answer(text, rng.choice(list(KINDS))))


def test_the_limits_of_length_are_stated():
    with pytest.raises(TargetError, match="10,000 characters"):
        parse_caption("a pentagon" + ", simple" * 2000)
    with pytest.raises(TargetError, match=f"limit of {clauses.LONGEST_CLAUSE} words"):
        parse_caption("a pentagon" + " that is red" * 30)
    assert parse_caption("a pentagon" + ", simple" * 1000) == Target("polygon", 5)
    assert parse_answer("<think>" + "It is 4. " * 20_000, "count") == UNPARSED


@pytest.mark.parametrize("key", ["caption", "question", "figure", "colour"])
def test_a_text_past_the_limit_is_too_large_even_beside_the_fields(key):
    row = {"figure": "polygon", "count": 5, "kind": "count", key: "red " * 2501}
    for use in (to_target, lambda row: infinite_world.grade_answer("5", row)):
        with pytest.raises(TargetError, match=f"the {key} .{{,70}} is too large"):
            use(row)


def test_a_long_answer_is_read_at_its_end_and_a_huge_one_is_too_large():
    row = {"figure": "polygon", "count": 5, "kind": "count"}
    assert infinite_world.grade_answer(" " * 200_000 + "Five.", row).right
    assert infinite_world.grade_answer(" " * 2**24 + "Five.", row).parsed == "too large"


@pytest.mark.parametrize("count", [50, 90, 100, 108, 120, 180, 199])
def test_large_counts_in_digits_are_not_taken_for_measures(count):
    assert parse_caption(f"Draw exactly {count} separate red circles.") == Target("circles", count, "red")
    for answer in (f"{count}", f"I see {count} separate red shapes.", f"There are 10 rows, for a total of {count}."):
        assert parse_answer(answer, "count", "circles") == str(count)


def test_no_word_has_two_tags_and_the_grammar_knows_every_tag():
    listed = Counter(word.text for word in tagging.listed_words())
    assert [text for text, times in listed.items() if times > 1] == []
    grammar = re.sub("#.*", "", Path(clauses.__file__).with_name("caption.ebnf").read_text())
    tags = {word.tag for word in tagging.listed_words()} - {"FILLER", "ALL"}
    made = {"WORD", "NUMBER", "DECIMAL", "MEASURE", "DEGREES", "COLOR", "POLYGON", "SIDED", "GROUP", "SOLID"}
    assert set(re.findall(r"\b[A-Z_]+\b", grammar)) == tags | made


def test_a_grammar_gives_its_heaviest_parse():
    grammar = Grammar("start: (light | heavy | _hidden)+ END?\nlight: A B?\nheavy.2: A B  # a comment\n_hidden: C*")
    assert grammar.parse(["A", "B", "C", "A"]) == [{"start", "heavy"}] * 2 + [{"start"}, {"start", "light"}]
    assert grammar.parse(["B"]) is None
    assert grammar.parse(["A", "END", "A"]) is None


@pytest.mark.parametrize(
    ("key", "value"),
    [("n_sides", 5), ("numSides", "5"), ("Count", 5), ("number of sides", 5.0), ("cuont", 5), ("colour", "red"),
     ("Color", "Red"), ("stroke_color", "#ff0000"), ("shape", "pentagon"), ("regularity", "irregular")],
)  # fmt: skip
def test_a_misnamed_field_is_refused_by_name_in_every_form(key, value):
    row = {"figure": "regular_polygon", key: value}
    columns = {name: [cell] for name, cell in row.items()}
    dataset = datasets.Dataset.from_dict(columns)
    for targets in (row, [row], columns, dataset, dataset.to_pandas()):
        with pytest.raises(TargetError, match=repr(key)):
            infinite_world.score([infinite_world.Reading("regular_polygon", 6, "blue")], targets)


def test_a_row_may_carry_other_columns():
    others = {
        "seed": 3,
        "background_color": "white",
        "vertices": [[1, 2]],
        "shape": (64, 64),
        "n": 2,
        "country": "Peru",
    }
    assert to_target({"caption": "a pentagon", **others}) == Target("polygon", 5)
    assert to_target({"caption": "a red pentagon", "colour": "red", "n_sides": 5}) == Target("polygon", 5, "red")
    assert to_target({"figure": "polygon", "count": 5, "n_sides": 6}) == Target("polygon", 5)
    with pytest.raises(TargetError, match="'colour'"):
        to_target({"caption": "a red pentagon", "colour": "blue"})
