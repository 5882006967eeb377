import json
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import circle, lines, polygon, svg_of

import infinite_world
from benchmarks.svg_samples import make_svg
from infinite_world import InfiniteWorldError, Reading, read, reward, score
from infinite_world_evaluator.reading.tolerances import METRIC_VERSION
from infinite_world_evaluator.scoring.intervals import Mean


@pytest.mark.parametrize(
    ("image", "target", "expected"),
    [
        (lines(5), "five red parallel lines", 100),
        (lines(4), "five red parallel lines", 65),
        (lines(5), "four red parallel lines", 65),
        (lines(4, fan=18), "four red parallel lines", 50),
        (lines(4, fan=18), "four red lines", 100),
        (polygon(6, "blue"), "a red regular hexagon", 50),
        (polygon(6, squash=0.6), "a red regular hexagon", 50),
        (polygon(3, "blue", squash=0.6), "a red regular hexagon", 31.25),
        (polygon(6, "blue", squash=0.6), "a hexagon", 100),
        (polygon(4, "white", "red"), "a red square", 50),
        (polygon(5), "five red lines", 0),
        (lines(5), "a red pentagon", 0),
        (circle(), "a red octagon", 0),
    ],
)
def test_the_score_table(image, target, expected):
    assert score([image], [target]).zsi == pytest.approx(expected)


def test_the_summary():
    result = score([lines(4), polygon(4), circle()], ["5 parallel lines", "a square", "a regular octagon"])
    summary = json.loads(json.dumps(result.summary()))
    low, high = summary.pop("zsi_ci")
    assert 0 <= low < 55 < high <= 100
    assert summary == {
        **{"zsi": 55, "zsi_parallel_lines": 65, "zsi_regular_polygon": 50, "zsi_irregular_polygon": None},
        **{"exact": 1 / 3, "exceptions": 1 / 3, "n": 3, "version": METRIC_VERSION, "doubtful": 0},
    }
    assert result.grades[0].reason == "4 lines, asked for 5"


def test_other_tolerances_change_the_verdict_and_the_version():
    image = polygon(4, squash=0.8)
    assert score([image], ["a square"]).zsi == 50
    loose = score([image], ["a square"], tolerances={"side": 0.3, "angle": 30})
    assert (loose.zsi, loose.version) == (100, f"{METRIC_VERSION}+side=0.3+angle=30")
    with pytest.raises(InfiniteWorldError, match="sides"):
        score([image], ["a square"], tolerances={"sides": 0.3})


def test_the_papers_method_accepts_the_colour_of_the_ground():
    result = score([polygon(4, "white", "red"), lines(3)], ["a red square", "3 red parallel lines"], "paper")
    assert (result.zsi, result.version) == (100, f"{METRIC_VERSION}+paper")


@pytest.mark.parametrize(
    ("images", "targets", "cause"),
    [
        ([], [], "empty"),
        ([lines(3)], ["3 lines"] * 2, "1 images and 2 targets"),
        (iter([lines(3)] * 2), ["3 lines"], "more images"),
        ([lines(3)], ["a cat"], "target 0.*'a cat'"),
        ([b"junk"], ["3 lines"], "image 0"),
    ],
)
def test_bad_input_names_its_cause(images, targets, cause):
    with pytest.raises(InfiniteWorldError, match=cause):
        score(images, targets)


def test_a_fault_of_ours_is_never_a_score(monkeypatch):
    monkeypatch.setattr("infinite_world_evaluator.reading.methods.Reader.__call__", lambda *_: 1 / 0)
    for function in (score, reward):
        with pytest.raises(ZeroDivisionError):
            function([lines(3)], ["3 lines"])


@pytest.mark.parametrize("fault", ["close", "hairline", "thin", "many"])
def test_the_reward_is_the_score(fault):
    replies, targets = zip(*(make_svg(0, index, fault) for index in range(3)), ("No.", "a square"), strict=True)
    scores = [each.score / 100 for each in score(replies, targets, strict=False).grades]
    assert reward(replies, targets) == scores


def test_the_exact_reward_and_an_empty_batch():
    assert reward([lines(5), lines(4)], ["five lines"] * 2, exact=True) == [1, 0] and reward([], []) == []


def test_a_prompt_that_opens_the_reasoning_makes_a_draft_of_the_reply():
    drawing = svg_of("parallel_lines", 5, "red")
    replies, prompts = [f"Try {drawing} but", f"Five.</think>{drawing}"], ["five red lines\n<think>\n"] * 2
    assert reward(replies, prompts) == [0, 1]
    assert "cut off" in score(replies, prompts, strict=False).grades[0].reason


def test_workers_change_nothing():
    rows = [infinite_world.sample(index=index) for index in range(70)]
    images = [row["image"] for row in rows]
    assert score(images, rows[::-1], workers=2) == score(images, rows[::-1])


@pytest.mark.parametrize(("n", "share"), [(5, 0.5), (10, 0.9), (30, 0.95), (100, 0.99), (200, 0.3)])
def test_intervals_cover_the_truth(n, share):
    rng, covered = random.Random(0), 0
    for _ in range(1000):
        mean = Mean()
        for _ in range(n):
            mean.add(100 * (rng.random() < share))
        covered += mean.interval[0] <= 100 * share <= mean.interval[1]
    assert covered >= 925


def test_ten_perfect_scores_prove_little():
    low, high = score([lines(3)] * 10, ["3 lines"] * 10).zsi_ci
    assert 60 < low < 75 and high == 100


@pytest.mark.extra
def test_reward_survives_nan_and_blank_images_and_threads(torch):
    batch = torch.from_numpy(np.stack([lines(5), lines(4), lines(5), lines(5)])).permute(0, 3, 1, 2) / 127.5 - 1
    batch[2, 0, 0, 0], batch[3] = float("nan"), -1
    with ThreadPoolExecutor(4) as pool:
        rewards = list(pool.map(lambda _: reward(batch, ["five red lines"] * 4), range(32)))
    assert rewards == [[1, 0.65, 0, 0]] * 32
    assert reward(["I cannot draw that.", "<svg><path"], ["a square"] * 2) == [0, 0]


def test_workers_follow_the_working_folder(tmp_path, monkeypatch):
    for index in (0, 1):  # two figures under one name
        (tmp_path / str(index)).mkdir()
        monkeypatch.chdir(tmp_path / str(index))
        row = infinite_world.sample(index=index)
        row["image"].save("figure.png")
        assert infinite_world.score(["figure.png"] * 70, [row["caption"]] * 70, workers=2).zsi == 100


def test_the_version_is_that_of_the_readings():
    strict, plain = read(lines(5), "paper", tolerances={"side": 0.05}), read(lines(5))
    assert score([strict], ["five lines"]).version == f"{METRIC_VERSION}+paper+side=0.05"
    assert score([plain], ["five lines"], "paper", tolerances={"side": 0.05}).version == METRIC_VERSION
    assert score([Reading("parallel_lines", 5, "red")], ["five lines"]).version == f"{METRIC_VERSION}+given"
    with pytest.raises(InfiniteWorldError, match="different ways"):
        score([strict, lines(5)], ["five lines"] * 2)


def test_a_doubtful_reading_keeps_its_score_and_survives_json():
    reading = Reading("parallel_lines", 5, "red", ignored=("label",), doubt="a reason")
    assert Reading(**json.loads(json.dumps(vars(reading)))).ignored == ("label",)
    summary = score([reading, Reading("parallel_lines", 5, "mixed")], ["five red lines"] * 2).summary()
    assert (summary["zsi"], summary["doubtful"]) == (75, 0.5)
