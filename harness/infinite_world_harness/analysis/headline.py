"""The headline of a report is what the benchmark tests: seen classes, held-out classes, and the gap between them.

Near misses earn most of the ZSI, so a model that is always one off can beat a copier. The verdict on generalization
therefore rests on the share of held-out images that are exactly right, which must be above chance.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from .splits import HELD_OUT, SEEN

MOST_MISSING = 0.1  # share of the held-out images; a larger gap in the sample could decide the verdict
PARTLY_EXACT = 0.5  # share of the held-out images; where two counts are held out, drawing just one gets this much


def headline(summary: Mapping[str, Any], missing: int) -> dict[str, Any]:
    """Make the headline from the rest of a summary. `missing` counts the held-out prompts that have no image.

    Each entry is None if the prompts lack a split that it needs. The verdicts are None if the model was not trained on
    the world, or if the sample is incomplete.
    """
    references = summary["references"]["by_split"]
    splits = {part["name"]: {**part, **references[part["name"]]} for part in summary["by"].get("split", ())}
    seen, held_out = splits.get(SEEN), splits.get(HELD_OUT)
    if not held_out:
        return {"seen": seen} | dict.fromkeys(("held_out", "gap", "over_copier", "generalization"))
    gap = seen and difference(seen["zsi"], seen["zsi_ci"], held_out["zsi"], held_out["zsi_ci"])
    copier = held_out["copier"]  # it is computed, not sampled, so its interval is a point
    lead = difference(held_out["zsi"], held_out["zsi_ci"], copier, (copier, copier))
    chance, verdict = _chance(summary), None
    is_whole = missing <= MOST_MISSING * held_out["n"] and (not summary["run"] or summary["run"]["complete"])
    if not (summary["trained"] and is_whole):
        lead["verdict"] = None
    elif held_out["exact_ci"][0] > chance:
        verdict = "shown" if held_out["exact"] > PARTLY_EXACT and lead["value"] > 0 else "partial"
    else:
        verdict = "not shown"
        lead["verdict"] = lead["verdict"].replace("above", "unclear")  # near misses or luck could give that lead
    generalization = {"verdict": verdict, "chance": chance, "missing": missing}
    return {"seen": seen, "held_out": held_out, "gap": gap, "over_copier": lead, "generalization": generalization}


def _chance(summary: Mapping[str, Any]) -> float:
    """Return the share of held-out counts that would be right if each figure's images were shuffled among its prompts.

    A model that ignores the count gets no more than this. A figure that is asked for at only one count adds nothing,
    since a shuffle cannot tell right from lucky there.
    """
    held_out, right = [it for it in summary["classes"] if it["split"] == HELD_OUT], 0.0
    for it in held_out:
        matrix = summary["confusion"].get(it["figure"])
        if it["count"] and len(matrix["asked"]) > 1:
            column = matrix["drawn"].index(it["count"])
            right += it["n"] * sum(row[column] for row in matrix["images"]) / sum(map(sum, matrix["images"]))
    return right / sum(int(it["n"]) for it in held_out)


def difference(first: float, first_ci: Sequence[float], second: float, second_ci: Sequence[float]) -> dict[str, Any]:
    """Give the `value` of one independent mean less another, its 95% interval `ci`, and a `verdict`.

    The interval is recovered from those of the two means, as in Newcombe's method for proportions. The verdict is
    `above` or `below` if it leaves out 0, and otherwise `unclear`.
    """
    value = first - second
    low = value - math.hypot(first - first_ci[0], second_ci[1] - second)
    high = value + math.hypot(first_ci[1] - first, second - second_ci[0])
    return {"value": value, "ci": [low, high], "verdict": "above" if low > 0 else "below" if high < 0 else "unclear"}
