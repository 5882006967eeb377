import itertools
import re
from collections import Counter
from random import Random

import numpy as np
import pytest
from scripted import drawing_of

import infinite_world
from benchmarks.certify.__main__ import errors
from infinite_world import InfiniteWorldError, judge
from infinite_world_harness.bench import witnesses
from infinite_world_harness.bench.judging import picture
from infinite_world_harness.bench.polygons import interior_angles, side_lengths
from infinite_world_harness.bench.suite import RUNGS, all_problems, digest, problem_of, rung_problems, top_rung
from infinite_world_harness.bench.tracks import TRACKS

REACH = {"lines": 199, "regular": 49, "irregular": 99, "groups": 99, "turns": 49, "angles": 25, "lengths": 25}
HOUSE = np.array([100 + 900j, 900 + 900j, 900 + 500j, 500 + 100j, 100 + 400j])  # 90, 90, 135, 98.1 and 126.9 degrees


def corners_of(problem):
    return np.array([complex(*map(float, it)) for it in re.findall(r"([\d.]+),([\d.]+)", problem.witness)])


def test_the_suite_is_pinned():
    assert digest() == "4f2c297f0e9b89b0", "whatever changes the digest makes a new suite, which needs a new name"


def test_tracks_reach_far_enough_within_the_budget():
    assert all(RUNGS[top_rung("svg", track) - 1][1] >= level for track, level in REACH.items())
    assert len({problem.prompt for problem in all_problems("svg")}) == len(list(all_problems("svg"))) <= 700


def test_levels_are_balanced_within_their_band_and_follow_the_seed():
    for rung, (low, high) in enumerate(RUNGS):
        levels = Counter(problem.level for problem in rung_problems("questions", "lines", rung))
        counts = [levels[level] for level in range(low, high + 1)]
        assert sum(counts) == 10 and max(counts) - min(counts) <= 1
    first, other = (rung_problems("svg", "lines", 11, seed) for seed in (0, 1))
    assert [it.level for it in first] != [it.level for it in other]
    assert problem_of(other[3].id) == other[3]


def test_witnesses_keep_the_rules_that_their_prompts_state():
    for problem in all_problems("svg", ["irregular", "turns", "angles", "lengths"]):
        angles, sides = interior_angles(corners := corners_of(problem)), side_lengths(corners)
        assert len(corners) == problem.level and angles.sum() == pytest.approx(180 * (problem.level - 2))
        assert sides.min() >= 20 and sides.max() >= 1.3 * sides.min() and (abs(abs(angles - 180) - 90) < 75).all()
        if problem.track == "angles":
            assert sum(map(int, problem.given.split(","))) == 180 * (problem.level - 2)


@pytest.mark.parametrize("track", TRACKS)
def test_the_judge_is_right_on_a_sample_of_the_top_rung(track):
    top = top_rung("svg", track) - 1
    problem = rung_problems("svg", track, top)[-1]
    assert judge(problem, problem.witness).passed
    assert [*errors(track, top, None, True, 1, seed=1), *errors(track, top, None, False, 1, seed=1)] == []


@pytest.mark.parametrize("track", ["turns", "angles", "lengths"])
def test_lazy_answers_fail(track, monkeypatch):
    monkeypatch.setattr("infinite_world_harness.bench.judging.SVG_SIZES", (400, 400))
    problem = rung_problems("svg", track, 2)[-1]
    ring = np.exp(2j * np.pi * np.arange(problem.level) / problem.level)
    for lazy in (450 * ring, 450 * ring.real + 300j * ring.imag):
        assert re.match(r"(corner|side) \d is", judge(problem, drawing_of(lazy + (500 + 500j))).reason)
    assert judge(problem, drawing_of(np.roll(corners_of(problem), 3).conj()[::-1] * 0.7 + 900j)).passed
    out_of_order = ", ".join(sorted(problem.given.split(", ")))
    assert not judge(problem.row() | {"given": out_of_order}, problem.witness)


@pytest.mark.parametrize(
    ("track", "given", "reason"),
    [
        ("angles", "133, 92, 88, 127, 100", ""),
        ("angles", "90, 90, 135, 110, 127", r"corner 4 is 98\.\d°, not 110°"),
        ("lengths", "83, 38.5, 57, 50, 50", ""),
        ("lengths", "80, 48, 57, 50, 50", r"side 2 is (39|40)\.\d long, not 48"),
        ("turns", "convex, convex, reflex, convex, convex", "corner 3 is convex, not reflex"),
    ],
)
def test_a_failure_names_its_corner_or_side_and_marks_it(track, given, reason):
    row = {"task": "svg", "track": track, "level": 5, "figure": "polygon", "given": given}
    verdict = judge(row, drawing_of(HOUSE))
    assert re.fullmatch(reason, verdict.reason) and verdict.passed == (not reason)
    if reason and track != "turns":
        shown = np.asarray(picture(problem_of("svg-angles-0-1-0"), drawing_of(HOUSE), 200, verdict))
        rows, columns = np.nonzero((shown == (255, 0, 0)).all(axis=2))
        assert (columns.mean(), rows.mean()) == pytest.approx((100, 20) if track == "angles" else (180, 140), abs=4)


@pytest.mark.parametrize(("cut", "passed"), [(8, True), (70, False)])
def test_a_bevelled_tip_is_one_corner_but_a_plain_side_is_not(cut, passed):
    row = {"task": "svg", "track": "angles", "level": 5, "figure": "polygon", "given": "90, 90, 135, 98, 127"}
    cut_off = np.array([HOUSE[0] - cut * 0.7j, HOUSE[0] + cut * 0.7, *HOUSE[1:]])
    assert judge(row, drawing_of(cut_off).replace('"none"', '"navy"').replace('"6"', '"0"')).passed == passed


def test_failures_are_told_apart(tmp_path):
    problem = rung_problems("svg", "lines", 0)[0]
    (path := tmp_path / "right.svg").write_text(problem.witness)
    speck = '<svg viewBox="0 0 1000 1000"><path d="M9 9h2M9 10h2M9 11h2" stroke="black" stroke-width=".5"/></svg>'
    replies = [witnesses.lines(5, Random(0)), speck, problem.witness[:-9], str(path)]
    assert [judge(problem, reply).outcome for reply in replies] == ["wrong", "too fine", "cut off", "no answer"]


def test_training_problems_are_endless_rewarded_and_none_of_the_suites():
    for task in ("svg", "image"):
        suite = {it.prompt for seed in range(20) for it in rung_problems(task, "lines", 0, seed)}
        assert not suite & {row["prompt"] for row in itertools.islice(infinite_world.problems("lines", 3, task), 200)}
    right, other = itertools.islice(infinite_world.problems("angles", 6), 2)
    columns = {key: [value] * 2 for key, value in right.items() if key != "prompt"}
    assert infinite_world.trl_reward([right["prompt"]] * 2, [right["witness"], other["witness"]], **columns) == [1, 0]
    for track, level in (("angles", 200), ("turns", 3), ("stars", 5)):
        with pytest.raises(InfiniteWorldError, match=r"level|tracks"):
            infinite_world.problems(track, level)
