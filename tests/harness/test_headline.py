"""The headline, its verdict on generalization, and the references beside it."""

import functools
from collections import Counter
from pathlib import Path

import pytest
from helpers import lines, svg_of

import infinite_world
from infinite_world import Reading, Target, World
from infinite_world_evaluator.scoring.grading import grade
from infinite_world_harness.analysis.headline import difference
from infinite_world_harness.analysis.references import count_blind

picture = functools.cache(lines)


def report(asked, drawn, **options):
    """Score `drawn(count, place)` lines for each count that is asked for. None draws nothing."""
    prompts = [{"id": f"p{place}", "caption": f"{count} red parallel lines"} for place, count in enumerate(asked)]
    counts = {f"p{place}": drawn(count, place) for place, count in enumerate(asked)}
    images = {name: picture(count) for name, count in counts.items() if count}
    return infinite_world.report(images, prompts, workers=1, progress=False, **options)


def page():
    return Path("report/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("drawn", "verdict"),
    [
        (lambda count, place: count, "shown"),
        (lambda count, place: count if place % 5 < 2 else 1, "partial"),
        (lambda count, place: count if place % 5 < 3 else -1, "partial"),  # the rest are blank, so a copier is ahead
        (lambda count, place: 8, "not shown"),  # half are exactly right, and the ZSI is 78
        (lambda count, place: count + 1, "not shown"),
    ],
)
def test_the_verdict_rests_on_the_exact_share(drawn, verdict):
    made = report([5, 8] * 20, drawn)
    assert made.headline["generalization"]["verdict"] == verdict
    assert (
        ("The model generalizes" in page())
        == (made.headline["over_copier"]["verdict"] == "above")
        == (verdict == "shown")
    )
    assert made.headline["held_out"]["count_blind"] == (100 + 25 + 50 * 5 / 8) / 2


def test_one_count_drawn_for_both_held_out_counts_is_no_full_generalization():
    made = report([3, 4, 6, 9] * 10 + [5, 8] * 20, lambda count, _: 8 if count == 5 else count)
    assert made.headline["held_out"]["exact"] == 0.5 and made.headline["over_copier"]["value"] > 0
    assert made.headline["generalization"]["verdict"] == "partial"


def test_near_misses_that_beat_the_copier_show_nothing():
    world = World(counts=range(3, 10), held_out={"parallel_lines": [4, 5, 6, 7, 8, 9]})
    made = report([8, 9] * 30, lambda count, _: count - 1, world=world)
    assert made.exact == 0 and made.headline["over_copier"]["ci"][0] > 0
    assert made.headline["over_copier"]["verdict"] == "unclear" and "Generalization is not shown: 0.0%" in page()


def test_held_out_classes_meet_the_copier_on_their_own():
    made = report([4, 5] * 10, lambda count, _: 4)
    assert made.summary["references"]["by_split"]["seen"]["copier"] == 100
    assert made.headline["held_out"]["copier"] == pytest.approx(25 + 50 * 5 / 6)
    assert (made.headline["gap"]["value"], made.headline["over_copier"]["value"]) == pytest.approx((35, -5 / 3))


def test_a_headline_says_only_what_its_prompts_and_images_allow():
    assert report([4], lambda *_: 4).headline["generalization"] is None and "is not tested" in page()
    made = report([4, 5, 5], lambda count, _: 4 if count == 4 else None)
    assert made.headline["generalization"]["verdict"] is made.headline["over_copier"]["verdict"] is None
    assert "No verdict: 2 held-out prompts have no image" in page() and "is not shown" not in page()
    assert not any(infinite_world.report({"a": lines(4)}, [{"id": "a", "caption": "some lines"}]).headline.values())


def test_nothing_is_held_out_from_a_model_that_was_not_trained_on_the_world(cli):
    def model(prompt):
        return svg_of("parallel_lines", 5, "red")

    made = infinite_world.run(model, "svg", "report", name="<b>ig", limit=1, workers=1, progress=False)
    printed = made._repr_html_() + cli("compare", "report", "--table", "t.md") + Path("t.md").read_text()
    for text in (page().partition("</style>")[2], printed):
        assert "&lt;b&gt;ig" in text and not any(it in text.lower() for it in ("held out", "held-out", "seen"))
    assert made.headline["generalization"]["verdict"] is None and made.by["split"]["held out"].n == 1


def test_a_study_scores_each_participant():
    for name, count in (("ann", 5), ("bob", 4)):
        Path("study", name).mkdir(parents=True)
        lines(count).save(f"study/{name}/a.png")
        Path("study", name, "metadata.csv").write_text(f"file_name,id,caption,participant\na.png,a,five lines,{name}\n")
    made = infinite_world.report("study", workers=1)
    assert [(it["name"], it["zsi"]) for it in made.summary["participants"]] == [("ann", 100), ("bob", 65)]
    assert all("bob" in text and "model" not in text for text in (page(), made._repr_html_()))


def test_the_count_blind_reference_is_the_best_of_all_counts():
    asked = [Target(figure, count, "red") for figure in ("parallel_lines", "regular_polygon") for count in (3, 4, 9)]
    asked += [Target("parallel_lines", 7, "blue")] * 2

    def best(figure, color):
        own = [it for it in asked if (it.figure, it.color) == (figure, color)]
        return max(sum(grade(Reading(figure, n, color), it).score for it in own) for n in range(3, 12))

    expected = sum(best(*group) for group in {(it.figure, it.color) for it in asked}) / len(asked)
    assert count_blind(Counter(asked)) == pytest.approx(expected)


def test_the_interval_of_a_gap_is_newcombes():
    """56 of 70 against 48 of 80, from their Wilson intervals."""
    assert difference(0.8, (0.6918, 0.8770), 0.6, (0.4905, 0.7004))["ci"] == pytest.approx([0.0524, 0.3339], abs=2e-4)
