"""The headline of a report is what the benchmark tests: seen classes, held-out classes, and the gap between them.

A copier is perfect on seen classes, so over a mix of splits it scores nearly 100 and no model seems to beat it. The
held-out score is therefore set against the copier's score on the held-out prompts alone.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

SEEN, HELD_OUT = "seen", "held out"


def headline(parts: Sequence[Mapping[str, Any]], references: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    """Make the headline from a report's parts by split and its references by split.

    Each of `seen`, `held_out`, `gap` and `over_copier` is None if the prompts lack a split that it needs.
    """
    splits = {part["name"]: {**part, **references[part["name"]]} for part in parts}
    seen, held_out = splits.get(SEEN), splits.get(HELD_OUT)
    gap = over_copier = None
    if seen and held_out:
        gap = difference(seen["zsi"], seen["zsi_ci"], held_out["zsi"], held_out["zsi_ci"])
    if held_out:
        copier = held_out["copier"]  # it is computed, not sampled, so its interval is a point
        over_copier = difference(held_out["zsi"], held_out["zsi_ci"], copier, (copier, copier))
    return {"seen": seen, "held_out": held_out, "gap": gap, "over_copier": over_copier}


def difference(first: float, first_ci: Sequence[float], second: float, second_ci: Sequence[float]) -> dict[str, Any]:
    """Give the `value` of one independent mean less another, its 95% interval `ci`, and a `verdict`.

    The interval is recovered from those of the two means, as in Newcombe's method for proportions. The verdict is
    `above` or `below` if it leaves out 0, and otherwise `unclear`.
    """
    value = first - second
    low = value - math.hypot(first - first_ci[0], second_ci[1] - second)
    high = value + math.hypot(first_ci[1] - first, second - second_ci[0])
    return {"value": value, "ci": [low, high], "verdict": "above" if low > 0 else "below" if high < 0 else "unclear"}
