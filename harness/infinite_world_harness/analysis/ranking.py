"""Models are ranked on each measure, and a lead is marked if the sample cannot separate it.

Seeds are averaged within each prompt, and an interval is taken over prompts. Where the seeds may be those of training,
Student's interval for their mean is added to it in quadrature. A lead is tested on paired differences.
"""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from scipy.special import stdtrit

from infinite_world_evaluator.language.answers import KINDS
from infinite_world_evaluator.language.targets import TARGET_FIGURES
from infinite_world_evaluator.scoring.intervals import Interval, Mean

from .comparability import Rows, mismatches, shortfalls
from .headline import difference
from .saved_reports import PromptScore, SavedReport
from .splits import HELD_OUT, SEEN
from .table_rows import are_samples_of_one_model, rows_of

ALL, EXACT = "all", "exact"
_REFERENCES = {
    "constant": "Best constant image",
    "count_blind": "Best policy that ignores the count",
    "copier": "Copier of the nearest seen class",
    "chance": "Chance",
}


@dataclass(frozen=True)
class Estimate:
    """An estimate is a model's mean on one measure, from 0 to 100, with a 95% interval.

    `leads` is true of the highest mean. `is_close` is true of each model that the sample cannot separate from the
    leader, and then of the leader too.
    """

    value: float
    interval: Interval
    leads: bool = False
    is_close: bool = False


@dataclass(frozen=True)
class Standing:
    """A standing is one model's row. A measure that none of its prompts falls under is absent from `measures`."""

    name: str
    seeds: int
    prompts: int
    complete: bool
    reviewed: bool
    trained: bool
    measures: Mapping[str, Estimate]


@dataclass(frozen=True)
class Standings:
    """The standings hold a table of models.

    Attributes:
        of_answers: Whether the scores are accuracies on questions, and not ZSI.
        version: The metric's version.
        measures: The columns: `seen` and `held out`, or `all`; `exact`; and each figure or kind of question.
            With several worlds, each has columns of its own, such as `3-30: exact`.
        shown: The measures that a table for people shows. It leaves out the splits of a world that no model was
            trained on.
        models: A row for each model.
        references: The rows of scores to beat, each with its name and its value by measure.
        by_count: The estimates by the count asked for, under a label for each model and world.
        warnings: What makes the rows less than comparable.
    """

    of_answers: bool
    version: str
    measures: Sequence[str]
    shown: Sequence[str]
    models: Sequence[Standing]
    references: Sequence[tuple[str, Mapping[str, float]]]
    by_count: Mapping[str, Mapping[int, Estimate]]
    warnings: Sequence[str]


class _Sample(NamedTuple):
    """This is a model's score on each prompt of a measure, and the half-width that its training seeds add."""

    scores: Mapping[tuple[object, ...], float]
    seed_margin: float

    def estimate(self) -> Estimate:
        value = statistics.fmean(self.scores.values())
        low, high = _interval(self.scores.values(), 0, self.seed_margin)
        return Estimate(value, (max(0, low), min(100, high)))


def rank(reports: Sequence[SavedReport]) -> Standings:
    """Set the models of some reports side by side, and rank them within each world."""
    rows, worlds = rows_of(reports), dict.fromkeys(it.world for it in reports)
    columns: dict[str, dict[str, Estimate]] = {}
    references: dict[str, dict[str, float]] = defaultdict(dict)
    shown, by_count, warnings = [], {}, []
    for world in worlds:
        prefix = f"{world or 'no world'}: " * (len(worlds) > 1)
        entrants = {name: its for name in rows if (its := [it for it in rows[name] if it.world == world])}
        untrained = [name for name, its in entrants.items() if not any(it.summary["trained"] for it in its)]
        has_splits, measures = len(untrained) < len(entrants), _measures(entrants, with_all=bool(untrained))
        shown += [prefix + it for it in measures if has_splits or it not in (SEEN, HELD_OUT)]
        columns |= {prefix + measure: _column(entrants, measure) for measure in measures}
        for title, values in _references(entrants, measures, has_splits).items():
            references[title] |= {prefix + measure: value for measure, value in values.items()}
        for name, its in entrants.items():
            by_count[prefix + name + " (incomplete)" * (not all(it.is_complete for it in its))] = _by_count(its)
        warnings += [prefix + sentence for sentence in (*shortfalls(entrants), *mismatches(entrants))]
        if untrained and has_splits:
            warnings.append(f"Nothing was held out from the models not trained on {world}: {', '.join(untrained)}.")
    models = [
        Standing(
            name,
            max(Counter(it.world for it in its).values()),
            len({(it.world, prompt) for it in its for prompt in it.prompts}),
            all(it.is_complete for it in its),
            any(it.judged for it in its),
            any(it.summary["trained"] for it in its),
            {measure: column[name] for measure, column in columns.items() if name in column},
        )
        for name, its in rows.items()
    ]
    of_answers, version = bool(reports[0].answers), reports[0].summary["version"]
    return Standings(of_answers, version, list(columns), shown, models, list(references.items()), by_count, warnings)


def _measures(rows: Rows, with_all: bool) -> list[str]:
    reports = [it for its in rows.values() for it in its]
    splits, groups = zip(*{(each.split, each.group) for it in reports for each in it.prompts.values()}, strict=True)
    wholes = [name for name in (SEEN, HELD_OUT) if name in splits] + [ALL] * (with_all or None in splits)
    order = [*(KINDS if reports[0].answers else TARGET_FIGURES), *sorted(groups)]
    return [*wholes, *[EXACT] * (not reports[0].answers), *sorted(set(groups), key=order.index)]


def _by_count(seeds: Sequence[SavedReport]) -> dict[int, Estimate]:
    def at(count: int) -> Estimate:
        return _sample(seeds, lambda it: it.true_count == count).estimate()

    counts = {each.true_count for report in seeds for each in report.prompts.values() if each.true_count}
    return {count: at(count) for count in sorted(counts)}


def _sample(seeds: Sequence[SavedReport], is_taken: Callable[[PromptScore], bool], exact: bool = False) -> _Sample:
    by_prompt, means = defaultdict(list), []
    for report in seeds:
        taken = {
            (name, *it.asked): it.exact if exact else it.score for name, it in report.prompts.items() if is_taken(it)
        }
        for key, score in taken.items():
            by_prompt[key].append(score)
        if taken:
            means.append(statistics.fmean(taken.values()))
    margin = 0.0
    if len(means) > 1 and not are_samples_of_one_model(seeds):
        margin = float(stdtrit(len(means) - 1, 0.975)) * statistics.stdev(means) / math.sqrt(len(means))
    return _Sample({key: statistics.fmean(scores) for key, scores in by_prompt.items()}, margin)


def _interval(values: Iterable[float], least: float, seed_margin: float) -> Interval:
    mean = Mean(least, 100)
    for value in values:
        mean.add(value)
    low, high = (math.hypot(end - mean.value, seed_margin) for end in mean.interval)
    return mean.value - low, mean.value + high


def _column(rows: Rows, measure: str) -> dict[str, Estimate]:
    """Estimate one measure for each row. Among the complete rows, mark the leader and those that are close to it."""
    samples = {
        name: _sample(seeds, lambda it: measure in (ALL, EXACT, it.split, it.group), measure == EXACT)
        for name, seeds in rows.items()
    }
    estimates = {name: sample.estimate() for name, sample in samples.items() if sample.scores}
    ranked = [name for name in estimates if all(it.is_complete for it in rows[name])]
    if len(ranked) < 2:
        return estimates
    leader = max(ranked, key=lambda name: estimates[name].value)
    shared = set.intersection(*(set(samples[name].scores) for name in ranked))
    totals = {name: math.fsum(samples[name].scores[key] for key in shared) for name in ranked}
    if not math.isclose(totals[leader], max(totals.values())):  # it leads only because its prompts are easier
        return estimates
    close = {name for name in ranked if name != leader and not _is_ahead(samples[leader], samples[name])}
    close |= {leader} if close else set()
    for name in ranked:
        leads = math.isclose(estimates[name].value, estimates[leader].value)
        estimates[name] = replace(estimates[name], leads=leads, is_close=name in close)
    return estimates


def _is_ahead(first: _Sample, second: _Sample) -> bool:
    """Say whether a lead is clear. The differences are paired if both models have the same prompts."""
    if first.scores.keys() == second.scores.keys():
        gaps = (score - second.scores[key] for key, score in first.scores.items())
        return _interval(gaps, -100, math.hypot(first.seed_margin, second.seed_margin))[0] > 0
    a, b = first.estimate(), second.estimate()
    return bool(difference(a.value, a.interval, b.value, b.interval)["verdict"] == "above")


def _references(rows: Rows, measures: Sequence[str], with_copier: bool) -> dict[str, dict[str, float]]:
    """List the scores to beat. If the models' prompts differ in them, each row names the model that it goes with."""
    variants: dict[str, dict[tuple[tuple[str, float], ...], str]] = defaultdict(dict)
    complete = {model: seeds for model, seeds in rows.items() if all(it.is_complete for it in seeds)}
    for model, seeds in (complete or rows).items():
        fullest = max(seeds, key=lambda it: len(it.prompts))
        wanted = [it for it in measures if fullest.answers or it in (SEEN, HELD_OUT, ALL)]
        found = {measure: fullest.references(None if measure == ALL else measure) for measure in wanted}
        for name in _REFERENCES:
            values = tuple((it, round(value, 6)) for it in found if (value := found[it].get(name)) is not None)
            if values and (with_copier or name != "copier"):
                variants[name].setdefault(values, model)
    return {
        _REFERENCES[name] + f", on the prompts of {model}" * (len(each) > 1): dict(values)
        for name, each in variants.items()
        for values, model in each.items()
    }
