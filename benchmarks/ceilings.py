"""Simulated models with known ceilings climb the real ladder, to show how often the 95% interval covers the truth.

python -m benchmarks.ceilings [RUNS]
"""

import math
import statistics
import sys
from random import Random
from typing import Any, NamedTuple

from infinite_world_harness.bench.judging import PASSED, WRONG, Verdict
from infinite_world_harness.bench.ladder import Climb, climb_all


class Model(NamedTuple):
    """A model's odds of passing fall as the level to the power `slope`, and it fails a share `lapse` regardless."""

    slope: float
    lapse: float = 0.0
    midpoints: tuple[float, float] = (5, 150)  # each run draws one, evenly in log level
    is_normal: bool = False  # its curve is a normal distribution's, and not the logistic one that is fitted


MODELS = {
    "steep": Model(10),
    "steep, 10% lapses": Model(10, 0.1),
    "shallow": Model(2),
    "shallow, 10% lapses": Model(2, 0.1),
    "not logistic": Model(3, is_normal=True),
    "a step": Model(1e6),
    "perfect": Model(10, midpoints=(1e6, 1e6)),
    "hopeless": Model(10, midpoints=(0.01, 0.01)),
}


def simulate(model: Model, run: int) -> tuple[float, dict[str, Any]]:
    """Return a model's true ceiling, and its result on the track `lines`."""
    random = Random(f"{model}/{run}")
    midpoint = random.uniform(*map(math.log, model.midpoints))

    def verdict(level: int) -> Verdict:
        noise = random.gauss() if model.is_normal else math.log(1 / random.random() - 1)
        return Verdict(
            PASSED if math.log(level) < midpoint + noise / model.slope and random.random() >= model.lapse else WRONG
        )

    climb = Climb("svg", "lines", seed=run % 4)
    climb_all([climb], lambda problems: {problem: verdict(problem.level) for problem in problems})
    return math.exp(midpoint + math.log(1 - 2 * model.lapse) / model.slope), climb.result()


def measure(model: Model, runs: int) -> tuple[float, list[float]]:
    """Return the share of intervals that cover the truth, and the factor that each spans. An open one is infinite."""
    covered, spans = 0, []
    for truth, result in (simulate(model, run) for run in range(runs)):
        low, high = result["interval"]
        covered += (low or 0) <= truth <= (high or math.inf)
        spans.append(high / low if low and high else math.inf)
    return covered / runs, sorted(spans)


if __name__ == "__main__":
    print("| Model | Covered | Median span | 90th percentile |\n|---|---:|---:|---:|")
    for name, model in MODELS.items():
        coverage, spans = measure(model, int(sys.argv[1]) if sys.argv[1:] else 200)
        print(f"| {name} | {coverage:.1%} | {statistics.median(spans):.2f} | {spans[len(spans) * 9 // 10]:.2f} |")
