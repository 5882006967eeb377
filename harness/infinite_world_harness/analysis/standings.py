"""Models are ranked on each measure, and a lead is marked if the sample cannot separate it.

Seeds are averaged within each prompt, and an interval is taken over prompts. Where the seeds may be those of training,
Student's interval for their mean is added to it in quadrature. A lead is tested on paired differences.
"""

import itertools
import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from scipy.special import stdtrit

from infinite_world_evaluator.language.answers import KINDS
from infinite_world_evaluator.language.targets import TARGET_FIGURES
from infinite_world_evaluator.scoring.intervals import Interval, Mean

from .contenders import Contender, group_seeds
from .headline import HELD_OUT, SEEN, difference
from .report_scores import PromptScore, ReportScores

ALL, EXACT = "all", "exact"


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
    measures: Mapping[str, Estimate]
    by_count: Mapping[int, Estimate]


@dataclass(frozen=True)
class Standings:
    """The standings hold a table of models.

    Attributes:
        of_answers: Whether the scores are accuracies on questions, and not ZSI.
        version: The metric's version.
        measures: The columns: `seen` and `held out`, or `all`; `exact`; and each figure or kind of question.
        models: A row for each model.
        references: The rows of scores to beat, each with its name and its value by measure.
        warnings: What makes the rows less than comparable.
    """

    of_answers: bool
    version: str
    measures: Sequence[str]
    models: Sequence[Standing]
    references: Sequence[tuple[str, Mapping[str, float]]]
    warnings: Sequence[str]


class _Sample(NamedTuple):
    """This is a model's score on each prompt of a measure, and the half-width that its training seeds add."""

    scores: Mapping[tuple[str, ...], float]
    seed_margin: float

    def estimate(self) -> Estimate:
        value = statistics.fmean(self.scores.values())
        low, high = _interval(self.scores.values(), 0, self.seed_margin)
        return Estimate(value, (max(0, low), min(100, high)))


def rank(reports: Sequence[ReportScores]) -> Standings:
    """Set the models of some reports side by side."""
    contenders, of_answers = group_seeds(reports), reports[0].is_of_answers
    prompts = [each for report in reports for each in report.prompts.values()]
    splits, groups = {each.split for each in prompts}, {each.group for each in prompts}
    wholes = [name for name in (SEEN, HELD_OUT) if name in splits] + [ALL] * (None in splits)
    order = list(KINDS if of_answers else TARGET_FIGURES)
    measures = [*wholes, *[EXACT] * (not of_answers), *sorted(groups, key=[*order, *sorted(groups)].index)]
    columns = {measure: _marked([_measured(each, measure) for each in contenders]) for measure in measures}
    models = [
        Standing(
            contender.name,
            len(contender.reports),
            len({name for report in contender.reports for name in report.prompts}),
            all(report.run.get("complete", True) for report in contender.reports),
            {measure: column[row] for measure, column in columns.items() if row in column},
            _by_count(contender),
        )
        for row, contender in enumerate(contenders)
    ]
    version, references = reports[0].summary["version"], _references(contenders, measures if of_answers else wholes)
    return Standings(of_answers, version, measures, models, references, _warnings(reports))


def _measured(contender: Contender, measure: str) -> _Sample:
    return _sample(contender, lambda it: measure in (ALL, EXACT, it.split, it.group), measure == EXACT)


def _by_count(contender: Contender) -> dict[int, Estimate]:
    def at(count: int) -> Estimate:
        return _sample(contender, lambda it: it.true_count == count).estimate()

    counts = {each.true_count for report in contender.reports for each in report.prompts.values() if each.true_count}
    return {count: at(count) for count in sorted(counts)}


def _sample(contender: Contender, is_taken: Callable[[PromptScore], bool], exact: bool = False) -> _Sample:
    by_prompt, means = defaultdict(list), []
    for report in contender.reports:
        taken = {
            (name, *it.asked): it.exact if exact else it.score for name, it in report.prompts.items() if is_taken(it)
        }
        for key, score in taken.items():
            by_prompt[key].append(score)
        if taken:
            means.append(statistics.fmean(taken.values()))
    margin = 0.0
    if len(means) > 1 and not contender.is_one_model:
        margin = float(stdtrit(len(means) - 1, 0.975)) * statistics.stdev(means) / math.sqrt(len(means))
    return _Sample({key: statistics.fmean(scores) for key, scores in by_prompt.items()}, margin)


def _interval(values: Iterable[float], least: float, seed_margin: float) -> Interval:
    mean = Mean(least, 100)
    for value in values:
        mean.add(value)
    low, high = (math.hypot(end - mean.value, seed_margin) for end in mean.interval)
    return mean.value - low, mean.value + high


def _marked(samples: Sequence[_Sample]) -> dict[int, Estimate]:
    """Estimate one column, by row, and mark its leader and those that are close to it."""
    estimates = {row: sample.estimate() for row, sample in enumerate(samples) if sample.scores}
    if len(estimates) < 2:
        return estimates
    leader = max(estimates, key=lambda row: estimates[row].value)
    close = {row for row in estimates if row != leader and not _is_ahead(samples[leader], samples[row])}
    close |= {leader} if close else set()
    return {
        row: replace(it, leads=math.isclose(it.value, estimates[leader].value), is_close=row in close)
        for row, it in estimates.items()
    }


def _is_ahead(first: _Sample, second: _Sample) -> bool:
    """Say whether a lead is clear. The differences are paired if both models have the same prompts."""
    if first.scores.keys() == second.scores.keys():
        gaps = (score - second.scores[key] for key, score in first.scores.items())
        return _interval(gaps, -100, math.hypot(first.seed_margin, second.seed_margin))[0] > 0
    a, b = first.estimate(), second.estimate()
    return bool(difference(a.value, a.interval, b.value, b.interval)["verdict"] == "above")


def _references(contenders: Sequence[Contender], measures: Sequence[str]) -> list[tuple[str, dict[str, float]]]:
    """List the scores to beat. If the models' prompts differ in them, each row names the model that it goes with."""
    rows: dict[str, dict[tuple[tuple[str, float], ...], str]] = defaultdict(dict)
    for contender in contenders:
        fullest = max(contender.reports, key=lambda it: len(it.prompts))
        found = {measure: fullest.references(None if measure == ALL else measure) for measure in measures}
        for name in dict.fromkeys(name for each in found.values() for name in each):
            values = tuple((it, round(value, 6)) for it in measures if (value := found[it].get(name)) is not None)
            if values:
                rows[name].setdefault(values, contender.name)
    titles = {"constant": "Best constant image", "copier": "Copier of the nearest seen class", "chance": "Chance"}
    return [
        (titles[name] + f", on the prompts of {model}" * (len(variants) > 1), dict(values))
        for name, variants in rows.items()
        for values, model in variants.items()
    ]


def _warnings(reports: Sequence[ReportScores]) -> list[str]:
    """Set each report against the first one that it disagrees with, so that many reports give few sentences."""
    warnings = [f"{it.folder} is incomplete." for it in reports if not it.run.get("complete", True)]
    for key, fate in (("cut_off", "Cut off at the token limit"), ("refused", "Refused by the model")):
        if counts := [f"{it.run[key]:,} of {it.run['replies']:,} in {it.folder}" for it in reports if it.run.get(key)]:
            warnings.append(f"{fate}: {', '.join(counts)}.")
    for place, report in enumerate(reports):
        found = (caution for earlier in reports[:place] for caution in mismatches(earlier, report))
        warnings += itertools.islice(found, 1)
    return warnings


def mismatches(first: ReportScores, second: ReportScores) -> list[str]:
    """Say in one sentence how two reports' prompts differ, or give an empty list if they are the same."""
    faults = []
    if differing := first.differing_prompts(second):
        faults.append(
            f"the {'questions or images' if first.is_of_answers else 'captions'} of {differing:,} prompts differ"
        )
    if lone := len(first.prompts.keys() ^ second.prompts.keys()):
        faults.append(f"{lone:,} prompts are in only one")
    if first.run and second.run and first.run["template"] != second.run["template"]:
        faults.append("the templates differ")
    if any(first.prompts[it].split != second.prompts[it].split for it in first.prompts.keys() & second.prompts.keys()):
        faults.append("the classes that are held out differ")
    return [f"Between {first.folder} and {second.folder}, {' and '.join(faults)}."] if faults else []
