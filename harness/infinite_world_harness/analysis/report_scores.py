"""A stored report, of drawings or of answers, is opened as the scores of its prompts."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from infinite_world_evaluator.language.targets import Target, count_of
from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_generator.worlds.configs import CONFIGS, world_of

from ..sources.stored_reports import GRADED, SCORES, read_any_summary, report_folder
from ..sources.tables import read_table
from .accuracy import chance_of
from .findings import references
from .splits import seen_classes, split_in_id, split_of


class PromptScore(NamedTuple):
    """This is a prompt's outcome in one report. `score` and `exact` are means over its samples, from 0 to 100."""

    asked: tuple[str, ...]  # the figure, count and colour; or the kind of question and its true answer
    caption: str
    split: str | None
    true_count: int | None
    score: float
    exact: float

    @property
    def group(self) -> str:
        """The group is the figure that was asked for, or the kind of question."""
        return self.asked[0]


@dataclass(frozen=True)
class ReportScores:
    """These are a report's summary and the outcome of each prompt, by id."""

    folder: Path
    summary: Mapping[str, Any]
    prompts: Mapping[str, PromptScore]

    @property
    def is_of_answers(self) -> bool:
        """This says whether the report grades answers to questions, and not drawings."""
        return "accuracy" in self.summary

    @property
    def run(self) -> Mapping[str, Any]:
        """This says how the replies were made. It is empty unless `run` made them."""
        return self.summary.get("run") or {}

    def references(self, part: str | None) -> dict[str, float | None]:
        """Give the scores to beat on one split, on one kind of question, or on all. One that is unknown is None."""
        prompts = [each for each in self.prompts.values() if part in (None, each.split, each.group)]
        if not prompts:
            return {}
        if self.is_of_answers:
            return {"chance": 100 * chance_of([(each.asked[0], each.asked[1]) for each in prompts])}
        found = self.summary["references"]
        if part and "by_split" in found:
            found = found["by_split"][part]
        elif part:  # the first release stored them only for all prompts
            world = CONFIGS.get(self.summary["world"])
            found = references([_target_of(each.asked) for each in prompts], seen_classes(world) if world else {})
        return {name: found[name] for name in ("constant", "copier")}

    def differing_prompts(self, other: "ReportScores") -> int:
        """Count the ids that both reports have, but with another caption, question or image behind them."""
        shared = self.prompts.keys() & other.prompts.keys()
        if self.is_of_answers and self.run and other.run:
            ours, theirs = ((it.run["prompt_seed"], world_of(it.run["world"])) for it in (self, other))
            if ours != theirs:
                return len(shared)
        return sum(self.prompts[name][:2] != other.prompts[name][:2] for name in shared)


def open_reports(reports: Sequence[Path]) -> list[ReportScores]:
    """Open reports for a comparison. They must be of one kind, and of one version of the metric."""
    opened = [_open(report) for report in reports]
    if len(kinds := {each.is_of_answers: each.folder for each in opened}) > 1:
        raise InfiniteWorldError(f"{kinds[True]} grades answers and {kinds[False]} drawings; compare each kind apart")
    check_versions({each.folder: each.summary for each in opened})
    return opened


def check_versions(summaries: Mapping[Path, Mapping[str, Any]]) -> None:
    """Raise an error unless all the reports were scored by the same version of the metric."""
    versions = {summary["version"]: report for report, summary in summaries.items()}
    if len(versions) > 1:
        found = " and ".join(f"{version} ({report})" for version, report in versions.items())
        raise InfiniteWorldError(f"scores of different metric versions cannot be compared: {found}")


def _open(report: Path) -> ReportScores:
    summary = read_any_summary(report)
    path = report_folder(report) / (GRADED if "accuracy" in summary else SCORES)
    split_of_prompt, samples = _splitter(summary), defaultdict(list)
    for number, row in read_table(path):
        try:
            samples[row["id"]].append(_answer(row) if "accuracy" in summary else _drawing(row, split_of_prompt))
        except (KeyError, ValueError) as error:
            raise InfiniteWorldError(
                f"{path}, line {number} is not as `infinite-world score` wrote it: {error}"
            ) from None
    if not samples:
        raise InfiniteWorldError(f"{path} has no rows")
    prompts = {
        name: rows[0]._replace(
            score=statistics.fmean(it.score for it in rows), exact=statistics.fmean(it.exact for it in rows)
        )
        for name, rows in samples.items()
    }
    return ReportScores(report, summary, prompts)


_Splitter = Callable[[str, Target], str | None]


def _drawing(row: Mapping[str, str], split_of_prompt: _Splitter) -> PromptScore:
    asked, score = (row["figure"], row["count"], row["color"]), float(row["score"].replace(",", "."))
    target = _target_of(asked)
    split = split_of_prompt(row["id"], target)
    return PromptScore(asked, row.get("caption", ""), split, target.count, score, 100.0 * (score == 100))


def _answer(row: Mapping[str, str]) -> PromptScore:
    count, score = int(row["truth"]) if row["kind"] == "count" else None, 100 * float(row["right"])
    return PromptScore((row["kind"], row["truth"]), "", split_in_id(row["id"]), count, score, score)


def _target_of(asked: Sequence[str]) -> Target:
    return Target(asked[0], count_of(asked[1]), asked[2] or None)


def _splitter(summary: Mapping[str, Any]) -> _Splitter:
    """Return the rule that gives a prompt's split. The first release stored only the name of the world."""
    if "classes" in summary:
        splits = {
            (it["figure"], it["count"], color): it["split"] for it in summary["classes"] for color in it["colors"]
        }
        return lambda _, target: splits.get((target.figure, target.count, target.color))
    if summary.get("world") in CONFIGS:
        seen = seen_classes(CONFIGS[summary["world"]])
        return lambda _, target: split_of(target, seen)
    return lambda name, _: split_in_id(name) if summary.get("world") else None
