"""A score is explained by its parts, the counts that were drawn, its references and its consistency."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from infinite_world_evaluator.language.targets import TARGET_FIGURES, Target
from infinite_world_evaluator.language.vocabulary import ALL_COLORS, family
from infinite_world_evaluator.scoring.grading import Grade
from infinite_world_evaluator.scoring.metric import Tally

from .evaluation import Evaluation
from .grouping import grouped
from .headline import headline
from .references import best_constant, copier, count_blind
from .splits import HELD_OUT, SEEN, Seen, Splits

SPARE_COUNTS = 3  # columns of the confusion matrix beyond the largest count asked for

Grades = Mapping[str, Sequence[Grade]]  # of each prompt's samples, by its id
Participants = Mapping[str, Sequence[tuple[str, int]]]  # each one's drawings, as a prompt's id and a sample's place


def explain(summary: Mapping[str, Any], grades: Grades, splits: Splits, participants: Participants) -> dict[str, Any]:
    """Give every entry of a summary that a review can change. `summary` holds those that it cannot."""
    tallies = tallies_by_target(grades)
    every = [each for samples in grades.values() for each in samples]
    found = {
        **joined(tallies.values()).result(summary["version"]).summary(),
        "by": breakdown(tallies, splits),
        "classes": by_class(tallies, splits),
        "confusion": confusion(every),
        "flagged": sum(each.reading.exception is not None for each in every),
        "doubted": sum(each.reading.doubt is not None for each in every),
        "participants": [
            _part(name, tally_of([grades[it][place]] for it, place in drawings))
            for name, drawings in sorted(participants.items())
        ],
    }
    missing = sum(splits[grades[name][0].target] == HELD_OUT for name in summary["missing"])
    return found | {"headline": headline({**summary, **found}, missing)}


def tally_of(prompts: Iterable[Sequence[Grade]]) -> Tally:
    """Tally some prompts, from the grades of each one's samples."""
    tally = Tally()
    for samples in prompts:
        tally.add(samples)
    return tally


def tallies_by_target(grades: Grades) -> dict[Target, Tally]:
    """Tally the prompts that ask for each target."""
    return {target: tally_of(prompts) for target, prompts in grouped(grades.values(), lambda it: it[0].target).items()}


def joined(tallies: Iterable[Tally]) -> Tally:
    """Tally the prompts of several tallies together."""
    whole = Tally()
    for tally in tallies:
        whole.join(tally)
    return whole


def breakdown(by_target: Mapping[Target, Tally], splits: Splits) -> dict[str, list[dict[str, Any]]]:
    """Give the score by split, figure, count and colour."""
    tallies: dict[str, dict[Any, Tally]] = defaultdict(lambda: defaultdict(Tally))
    for target, tally in by_target.items():
        split = splits[target]
        keys = {"split": split, "figure": target.figure, "count": target.count, "color": target.color}
        keys["split_and_figure"] = split and f"{split}, {target.figure}"
        for group, key in keys.items():
            if key is not None:
                tallies[group][key].join(tally)
    return {group: [_part(key, parts[key]) for key in sorted(parts, key=_place)] for group, parts in tallies.items()}


def by_class(by_target: Mapping[Target, Tally], splits: Splits) -> list[dict[str, Any]]:
    """Give the score of each figure and count. Where only some of its colours are held out, those come separately."""
    classes = grouped(by_target, lambda it: (it.figure, it.count, splits[it]))
    found = []
    for figure, count, split in sorted(classes, key=lambda it: (_place(it[0]), it[1] or 0, it[2] == HELD_OUT)):
        targets = classes[figure, count, split]
        named = {
            "figure": figure,
            "count": count,
            "split": split,
            "colors": sorted((it.color for it in targets), key=str),
        }
        found.append(named | _scores(joined(by_target[it] for it in targets)))
    return found


def _place(key: str | int) -> list[int]:
    order = (SEEN, HELD_OUT, *TARGET_FIGURES, *ALL_COLORS)
    return [key] if isinstance(key, int) else [order.index(name) for name in key.split(", ")]


def _part(key: Any, tally: Tally) -> dict[str, Any]:
    return {"name": key, **_scores(tally)}


def _scores(tally: Tally) -> dict[str, Any]:
    scores = {"zsi": tally.zsi.value, "zsi_ci": tally.zsi.interval}
    shares = {"exact": tally.exact.value, "exact_ci": tally.exact.interval, "doubtful": tally.doubtful.value}
    return {"n": tally.images, **scores, **shares}


def confusion(grades: Iterable[Grade]) -> dict[str, dict[str, Any]]:
    """Count each figure's images by the count asked for and the count drawn.

    The column `none` holds the images that show no figure of the right family.
    """
    cells: dict[str, Counter[tuple[int, int | None]]] = defaultdict(Counter)
    for each in grades:
        if each.target.count is not None:
            is_kin = family(each.reading.figure or "") == family(each.target.figure)
            cells[each.target.figure][each.target.count, each.reading.count if is_kin else None] += 1
    matrices = {}
    for figure in sorted(cells, key=TARGET_FIGURES.index):
        asked = sorted({count for count, _ in cells[figure]})
        most, named = asked[-1] + SPARE_COUNTS, Counter[tuple[int, int | str]]()
        for (count, drawn), images in cells[figure].items():
            named[count, "none" if drawn is None else drawn if drawn <= most else "more"] += images
        found = {*asked, *(drawn for _, drawn in named)}
        columns = [column for column in (*range(most + 1), "more", "none") if column in found]
        rows = [[named[count, column] for column in columns] for count in asked]
        matrices[figure] = {"asked": asked, "drawn": columns, "images": rows}
    return matrices


def references(targets: Collection[Target], seen: Seen) -> dict[str, Any]:
    """Give the ZSI of the best single image, of the best policy that ignores the count, and of a copier."""
    weights = Counter(targets)
    best, reading = best_constant(weights)
    copied = copier(weights, seen) if any(seen.values()) else None
    return {"constant": best, "constant_image": str(reading), "count_blind": count_blind(weights), "copier": copied}


def references_by_split(targets: Collection[Target], splits: Splits, seen: Seen) -> dict[str, dict[str, Any]]:
    """Give the references for the seen and for the held-out prompts, each on their own."""
    groups = {split: [it for it in targets if splits[it] == split] for split in (SEEN, HELD_OUT)}
    return {split: references(group, seen) for split, group in groups.items() if group}


def consistency(evaluation: Evaluation) -> dict[str, Any]:
    """Measure how often two images of one class agree: from different captions, and as a yardstick from the same."""
    classes: dict[Target, dict[str, Counter[tuple[Any, ...]]]] = defaultdict(lambda: defaultdict(Counter))
    for name, samples in evaluation.grades.items():
        for each in samples:
            it = each.reading
            if it.figure or it.exception:
                outcome = (each.score, it.figure, it.count, it.exception or it.color)
                classes[each.target][evaluation.prompts[name].caption][outcome] += 1
    every, same = Counter[str](), Counter[str]()
    for captions in classes.values():
        pooled = Counter[tuple[Any, ...]]()
        for outcomes in captions.values():
            pooled.update(outcomes)
            same.update(_pairs(outcomes))
        every.update(_pairs(pooled))
    every.subtract(same)
    return {"paraphrases": _shares(every), "same_caption": _shares(same)}


def _pairs(outcomes: Counter[tuple[Any, ...]]) -> dict[str, Any]:
    scores = Counter[float]()
    for outcome, images in outcomes.items():
        scores[outcome[0]] += images
    return {
        "pairs": outcomes.total() * (outcomes.total() - 1) // 2,
        "same_reading": sum(n * (n - 1) // 2 for n in outcomes.values()),
        "same_score": sum(n * (n - 1) // 2 for n in scores.values()),
        "score_gap": sum(abs(a - b) * scores[a] * scores[b] for a, b in itertools.combinations(scores, 2)),
    }


def _shares(sums: Counter[str]) -> dict[str, Any] | None:
    if not sums["pairs"]:
        return None
    shares = {key: max(0, sums[key]) / sums["pairs"] for key in ("same_reading", "same_score", "score_gap")}
    return {"pairs": sums["pairs"], **shares}
