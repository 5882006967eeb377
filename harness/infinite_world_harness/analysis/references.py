"""Three scores take no counting: the best single image, the best count-blind policy, and a copier of seen classes.

All stay quick in worlds with hundreds of counts.
"""

import bisect
import itertools
from collections import Counter, defaultdict

import numpy as np

from infinite_world_evaluator.language.targets import Target
from infinite_world_evaluator.language.vocabulary import ALL_COLORS, ALL_FIGURES, family
from infinite_world_evaluator.reading.catalog import FAMILIES
from infinite_world_evaluator.reading.record import Reading
from infinite_world_evaluator.scoring.grading import CREDIT_RANGE, LEAST_CREDIT, grade

from .grouping import grouped
from .splits import Seen

ANY_COUNT = 3  # what the constant image shows where a target names no count


def best_constant(weights: Counter[Target]) -> tuple[float, Reading]:
    """Find the one reading that scores best over all the targets, and return its ZSI and itself.

    Closeness is convex between the counts that are asked for, so only those counts need to be tried. Targets that
    differ only in their count are graded once, and then against every count in one product of matrices.
    """
    counts = np.array(sorted({it.count or ANY_COUNT for it in weights}))
    ratios = np.minimum.outer(counts, counts) / np.maximum.outer(counts, counts)
    asked = defaultdict[Target, np.ndarray](lambda: np.zeros(len(counts)))  # by count; the keys have none
    uncounted = Counter[Target]()
    for target, weight in weights.items():
        if target.count is None:
            uncounted[target] = weight
        else:
            asked[Target(target.figure, None, target.color)][counts.searchsorted(target.count)] += weight
    nearness = {target: ratios @ by_count for target, by_count in asked.items()}
    colors = sorted({it.color or "red" for it in weights}, key=ALL_COLORS.index)
    figures = [*ALL_FIGURES, *(["lines"] if any(it.figure == "nonparallel_lines" for it in weights) else [])]
    totals = np.zeros((len(figures), len(counts), len(colors)))
    for (row, figure), (column, color) in itertools.product(enumerate(figures), enumerate(colors)):
        option, total = Reading(figure, ANY_COUNT, color), totals[row, :, column]
        total += sum(grade(option, target).score * weight for target, weight in uncounted.items())
        for target, by_count in asked.items():
            if score := grade(option, target).score:
                credit = min(score - LEAST_CREDIT, CREDIT_RANGE)  # at the right count, but for the leap to 100
                total += LEAST_CREDIT * by_count.sum() + credit * nearness[target]
                total += (score - LEAST_CREDIT - credit) * by_count
        total[counts < FAMILIES[family(figure)].least_count] = -1
    means = (totals / weights.total()).round(9)
    row, place, column = map(int, np.unravel_index(means.argmax(), means.shape))
    return float(means.max()), Reading(figures[row], int(counts[place]), colors[column])


def count_blind(weights: Counter[Target]) -> float:
    """Return the ZSI of the best policy that heeds a prompt's figure and colour, and ignores its count."""
    alike = grouped(weights, lambda it: (it.figure, it.color)).values()
    groups = [Counter({it: weights[it] for it in targets}) for targets in alike]
    return sum(best_constant(group)[0] * group.total() for group in groups) / weights.total()


def copier(weights: Counter[Target], seen: Seen) -> float:
    """Return the ZSI of a model that answers each target with the train class that scores best for it.

    A colour that the world does not have is taken to be no obstacle.
    """
    seen_counts = defaultdict[tuple[str, str | None], list[int]](list)
    for (figure, count, color), was_seen in seen.items():
        if was_seen:
            bisect.insort(seen_counts[figure, color], count)
    colors, total = {color for _, _, color in seen if color}, 0.0
    for target, weight in weights.items():
        if seen.get((target.figure, target.count or 0, target.color)):
            total += 100 * weight
            continue
        copies = []
        for (figure, color), counts in seen_counts.items():
            if (color is not None) == (target.color in colors):
                place = bisect.bisect(counts, target.count or 0)
                copies += [Reading(figure, n, color or target.color) for n in counts[max(0, place - 1) : place + 1]]
        total += max(grade(copy, target).score for copy in copies) * weight
    return total / weights.total()
