"""A ceiling is the level at which the pass rate falls to one half.

The pass rate is a logistic curve in log level, times one less the lapse rate: the share of problems that a model fails
however easy they are. Weak priors on the slope and the lapse rate keep the fit finite where passes and failures do not
overlap. SciPy finds the most probable curve, and the interval is the central 95% of the ceiling's posterior, summed
over a grid. `benchmarks/ceilings.py` measures how often it covers the truth.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import optimize, special

from infinite_world_evaluator.support.arrays import Floats

LOWEST = 3  # level
TYPICAL_SLOPE, SLOPE_SPREAD = 8.0, 1.2  # the median of a log-normal prior, and its deviation in log slope
TYPICAL_LAPSE = 0.08  # the mean of an exponential prior
_GRID = np.linspace(0, math.log(600), 320), np.linspace(math.log(0.7), math.log(150), 10), np.linspace(0, 0.4, 9)


def pass_rate(level: Any, ceiling: Any, slope: Any, lapse: Any) -> Floats:
    """Return the curve's pass rate at a level. It is one half at the ceiling, whatever the lapse rate."""
    return np.asarray((1 - lapse) * special.expit(slope * np.log(ceiling / level) - np.log1p(-2 * lapse)))


def fit_ceiling(levels: Sequence[int], passed: Sequence[bool], top: int) -> dict[str, Any]:
    """Fit a track's verdicts, and return its `ceiling`, `interval`, `censored` and `curve`, as `bench.json` has them.

    `top` is the highest level of the last rung that was asked. Nothing is claimed beyond it, or below level 3.
    """
    asked, places = np.unique(levels, return_inverse=True)
    passes, failures = np.bincount(places, passed), np.bincount(places, np.logical_not(passed))

    def cost(point: Any) -> Any:
        log_ceiling, log_slope, lapse = point
        curve = (np.expand_dims(each, -1) for each in (np.exp(log_ceiling), np.exp(log_slope), lapse))
        rates = pass_rate(asked, *curve).clip(1e-12, 1 - 1e-12)
        prior = ((log_slope - math.log(TYPICAL_SLOPE)) / SLOPE_SPREAD) ** 2 / 2 + lapse / TYPICAL_LAPSE
        return prior - np.log(rates) @ passes - np.log1p(-rates) @ failures

    costs = cost(np.meshgrid(*_GRID, indexing="ij", sparse=True))
    start = [axis[place] for axis, place in zip(_GRID, np.unravel_index(costs.argmin(), costs.shape), strict=True)]
    best = optimize.minimize(cost, start, method="L-BFGS-B", bounds=[(axis[0], axis[-1]) for axis in _GRID]).x
    ceiling, posterior = math.exp(best[0]), special.softmax(-costs).sum(axis=(1, 2))
    low, high = np.exp(np.interp([0.025, 0.975], posterior.cumsum() - posterior / 2, _GRID[0]))
    # Levels are whole, so no verdict can place a ceiling between two neighbours.
    low, high = min(math.floor(10 * low) / 10, math.floor(ceiling)), max(math.ceil(10 * high) / 10, math.ceil(ceiling))
    censored = "above" if ceiling >= top else "below" if ceiling < LOWEST else None
    return {
        "ceiling": {"above": top, "below": LOWEST, None: round(ceiling, 1)}[censored],
        "interval": [min(low, top) if low >= LOWEST else None, max(high, LOWEST) if high <= top else None],
        "censored": censored,
        "curve": {
            "ceiling": round(ceiling, 2),
            "slope": round(math.exp(best[1]), 2),
            "lapse": round(float(best[2]), 3),
        },
    }
