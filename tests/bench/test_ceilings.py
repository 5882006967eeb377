import statistics

import pytest

from benchmarks.ceilings import MODELS, measure, simulate
from infinite_world_harness.bench.ceilings import fit_ceiling
from infinite_world_harness.bench.judging import PASSED, WRONG, Verdict
from infinite_world_harness.bench.ladder import Climb, climb_all
from infinite_world_harness.bench.results import ceiling_text


@pytest.mark.parametrize("name", ["steep", "steep, 10% lapses", "shallow"])
def test_the_interval_covers_the_truth(name):
    coverage, spans = measure(MODELS[name], 40)
    assert coverage >= 0.9
    assert statistics.median(spans) < 1.5 or name == "shallow"


def test_perfect_and_hopeless_models_are_censored():
    perfect, hopeless = (simulate(MODELS[name], 0)[1] for name in ("perfect", "hopeless"))
    assert (ceiling_text(perfect), perfect["censored"], perfect["interval"][1]) == ("≥ 199", "above", None)
    assert (ceiling_text(hopeless), hopeless["censored"], hopeless["interval"][0]) == ("< 3", "below", None)
    assert (len(perfect["rungs"]), len(hopeless["rungs"])) == (12, 2)


@pytest.mark.parametrize("most", [3, 5, 20])
def test_a_step_lies_within_its_interval(most):
    levels = [*range(3, 30)] * 4
    fit = fit_ceiling(levels, [level <= most for level in levels], 35)
    assert most < fit["ceiling"] < most + 1 and (fit["interval"][0] or 0) <= most < most + 1 <= fit["interval"][1]


@pytest.mark.parametrize(("passes", "rungs"), [([10, 1, 1, 10], 3), ([0, 10, 0, 2, 1, 0, 10], 6)])
def test_a_track_stops_after_two_rungs_in_a_row_that_are_all_but_failed(passes, rungs):
    climb, left = Climb("svg", "lines"), iter(passes)
    climb_all(
        [climb], lambda asked: dict(zip(asked, [Verdict(PASSED)] * next(left) + [Verdict(WRONG)] * 10, strict=False))
    )
    assert len(climb.rungs) == rungs
