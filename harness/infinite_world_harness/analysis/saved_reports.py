"""A saved report, of drawings or of answers, is opened whole: its summary, its rows and its verdicts.

The rows are checked against the summary, so that a table never shows figures that the report itself does not.
"""

import functools
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from infinite_world_evaluator.language.targets import Target, count_of
from infinite_world_evaluator.reading.record import Reading
from infinite_world_evaluator.scoring.grading import Grade
from infinite_world_evaluator.scoring.metric import Result
from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_generator.worlds.configs import CONFIGS

from ..sources.review_sheets import key_of, regraded, verdicts_in
from ..sources.stored_reports import ACCURACY, GRADED, SCORES, SHEET, SUMMARY, read_summary, report_folder
from ..sources.tables import read_table
from . import findings
from .accuracy import chance_of
from .batches import shared_grade
from .splits import Splits, seen_classes, split_in_id, split_of

ROUNDING = 0.005  # points of 100; a spreadsheet may save scores with two decimals
_Row = TypeVar("_Row")


class PromptScore(NamedTuple):
    """This is a prompt's outcome in one report. `score` and `exact` are means over its samples, from 0 to 100."""

    asked: tuple[Any, ...]  # the figure, count and colour; or the kind of question and its true answer
    caption: str
    split: str | None
    true_count: int | None
    score: float
    exact: float

    @property
    def group(self) -> str:
        """The group is the figure that was asked for, or the kind of question."""
        return str(self.asked[0])


class SavedImage(NamedTuple):
    """This is a row of `scores.csv`. `key` names the image's copy in the review sheets, and is empty without one."""

    grade: Grade
    caption: str
    key: str


@dataclass(frozen=True)
class SavedReport:
    """A saved report holds its summary, and by prompt either its `answers` or its `images` with their `verdicts`."""

    folder: Path
    summary: Mapping[str, Any]
    answers: Mapping[str, Sequence[PromptScore]] = field(default_factory=dict)
    images: Mapping[str, Sequence[SavedImage]] = field(default_factory=dict)
    verdicts: Mapping[str, Reading | None] = field(default_factory=dict)

    @property
    def run(self) -> Mapping[str, Any]:
        """This says how the replies were made. It is empty unless `run` made them."""
        return self.summary["run"] or {}

    @property
    def world(self) -> str | None:
        """This is the name of the world that the prompts come from, if it is known."""
        return self.run["world"].get("name") if self.run else self.summary.get("world")

    @property
    def is_complete(self) -> bool:
        """This is false for a run in which some requests have no reply."""
        return bool(self.run.get("complete", True))

    @property
    def judged(self) -> int:
        """This is the number of images that have a verdict."""
        return sum(it.key in self.verdicts for samples in self.images.values() for it in samples)

    @functools.cached_property
    def splits(self) -> Splits:
        """These say of each target whether it is seen or held out."""
        classes = self.summary["classes"]
        found = {Target(it["figure"], it["count"], color): it["split"] for it in classes for color in it["colors"]}
        return defaultdict(type(None), found)

    def grades(self, reviewed: bool = False) -> findings.Grades:
        """Give the grades of each prompt's images: the evaluator's, or with the verdicts in place of its readings."""
        verdicts = self.verdicts if reviewed else {}
        return {
            name: [regraded(it.grade, verdicts[it.key]) if it.key in verdicts else it.grade for it in samples]
            for name, samples in self.images.items()
        }

    def result(self, reviewed: bool = False) -> Result:
        """Give the score of those grades."""
        return findings.tally_of(self.grades(reviewed).values()).result(self.summary["version"])

    @functools.cached_property
    def prompts(self) -> dict[str, PromptScore]:
        """These are the outcomes by id, after review."""
        found = {}
        for name, rows in self.answers.items():
            mean = statistics.fmean(it.score for it in rows)
            found[name] = rows[0]._replace(score=mean, exact=mean)
        for name, grades in self.grades(reviewed=True).items():
            it, scores = grades[0].target, [each.score for each in grades]
            means = statistics.fmean(scores), 100 * scores.count(100) / len(scores)
            asked, caption = (it.figure, it.count, it.color), self.images[name][0].caption
            found[name] = PromptScore(asked, caption, self.splits[it], it.count, *means)
        return found

    def references(self, part: str | None) -> dict[str, float | None]:
        """Give the scores to beat on one split, on one kind of question, or on all. One that is unknown is None."""
        asked = [each.asked for each in self.prompts.values() if part in (None, each.split, each.group)]
        if not asked or self.answers:
            return {"chance": 100 * chance_of(asked)} if asked else {}
        found = findings.references([Target(*each) for each in asked], {})
        stored = self.summary["references"]["by_split"][part] if part else self.summary["references"]
        return {"constant": found["constant"], "count_blind": found["count_blind"], "copier": stored["copier"]}


def open_reports(reports: Sequence[Path]) -> list[SavedReport]:
    """Open reports for a comparison. They must be of one kind, and of one version of the metric."""
    opened = [open_report(report) for report in reports]
    if len(kinds := {bool(each.answers): each.folder for each in opened}) > 1:
        raise InfiniteWorldError(f"{kinds[True]} grades answers and {kinds[False]} drawings; compare each kind apart")
    if len(versions := {each.summary["version"]: each.folder for each in opened}) > 1:
        found = " and ".join(f"{version} ({report})" for version, report in versions.items())
        raise InfiniteWorldError(
            f"scores of different metric versions cannot be compared: {found}. Score them again with one release and "
            "one method; for a run, `infinite-world score FOLDER --out FOLDER` grades its kept replies"
        )
    return opened


def open_report(report: Path) -> SavedReport:
    """Open a report of any release. If a folder has one of drawings and one of answers, `report` may name a file."""
    folder = report_folder(report)
    if report.name in (ACCURACY, GRADED) or ((folder / ACCURACY).exists() and not (folder / SUMMARY).exists()):
        saved = SavedReport(report, read_summary(folder, ACCURACY), answers=_rows_by_id(folder / GRADED, _answer))
        _check_rows(folder / GRADED, ACCURACY, _figures_of_answers(saved))
        return saved
    summary, images = read_summary(report), _rows_by_id(folder / SCORES, _image)
    if not summary["classes"]:
        _migrate_first_release(folder, summary, images)
    saved = SavedReport(report, summary, images=images, verdicts=verdicts_in(folder))
    _check_rows(folder / SCORES, SUMMARY, _figures_of_images(saved))
    return saved


def _rows_by_id(path: Path, parse: Callable[[Mapping[str, str]], _Row]) -> dict[str, list[_Row]]:
    samples = defaultdict(list)
    for number, row in read_table(path):
        try:
            samples[row["id"]].append(parse(row))
        except (KeyError, ValueError) as error:
            raise InfiniteWorldError(f"{path}, line {number} is not as it was written: {error}") from None
    if not samples:
        raise InfiniteWorldError(f"{path} has no rows")
    return dict(samples)


def _image(row: Mapping[str, str]) -> SavedImage:
    asked = (row["figure"], count_of(row["count"]), row["color"] or None)
    figure, color, exception = (row[key] or None for key in ("read_figure", "read_color", "exception"))
    read = (figure, count_of(row["read_count"]), color, exception)
    graded = shared_grade(asked, read, row.get("doubt") or None, float(row["score"].replace(",", ".")))
    return SavedImage(graded, row["caption"], key_of(row.get("copy", "")))


def _answer(row: Mapping[str, str]) -> PromptScore:
    count, score = count_of(row["truth"]) if row["kind"] == "count" else None, 100 * float(row["right"])
    return PromptScore((row["kind"], row["truth"]), "", split_in_id(row["id"]), count, score, score)


_Figures = Iterator[tuple[str, float, float]]  # each with its name, its value in the rows, and that in the summary


def _figures_of_images(saved: SavedReport) -> _Figures:
    summary, tallies = saved.summary, findings.tallies_by_target(saved.grades())
    result = findings.joined(tallies.values()).result(summary["version"])
    yield "the number of images", result.n, summary["n"]
    yield "the number of prompts", len(saved.images), summary["prompts"]
    yield "the ZSI", result.zsi, summary["zsi"]
    yield "the exact share", 100 * result.exact, 100 * summary["exact"]
    by = findings.breakdown(tallies, saved.splits)
    for group in ("figure", "count", "color"):
        found = {part["name"]: part["zsi"] for part in by.get(group, ())}
        for part in summary["by"].get(group, ()):
            yield f"the ZSI for {group} {part['name']}", found.get(part["name"], 0), part["zsi"]


def _figures_of_answers(saved: SavedReport) -> _Figures:
    yield "the number of questions", len(saved.prompts), saved.summary["n"]
    yield "the accuracy", statistics.fmean(it.score for it in saved.prompts.values()), 100 * saved.summary["accuracy"]


def _check_rows(path: Path, summary_name: str, figures: _Figures) -> None:
    for name, found, stated in figures:
        if not abs(found - stated) <= ROUNDING:
            raise InfiniteWorldError(
                f"{path} was changed: by its rows {name} is {found:.6g}, but {summary_name} says {stated:.6g}. "
                "Score it again"
            )


def _migrate_first_release(folder: Path, summary: dict[str, Any], images: dict[str, list[SavedImage]]) -> None:
    """Add what the first release did not store: each class's split, the references by split, and the copies' keys.

    It copied only exceptions, which all score 0, so a prompt's can be paired with its rows of the sheet in any order.
    Equal images shared a row. Where that leaves the pairing unknown, the images get no key.
    """
    seen = seen_classes(CONFIGS[summary["world"]]) if summary["world"] in CONFIGS else {}
    targets = {name: samples[0].grade.target for name, samples in images.items()}
    splits = {
        it: split_of(it, seen) if seen else summary["world"] and split_in_id(name) for name, it in targets.items()
    }
    grades = {name: [it.grade for it in samples] for name, samples in images.items()}
    summary["classes"] = findings.by_class(findings.tallies_by_target(grades), splits)
    summary["references"]["by_split"] = findings.references_by_split(targets.values(), splits, seen)
    listed = defaultdict(list)
    for _, row in read_table(folder / SHEET) if (folder / SHEET).exists() else ():
        listed[row.get("id")].append(key_of(row.get("image", "")))
    for name, samples in images.items():
        places, keys = [place for place, it in enumerate(samples) if it.grade.reading.exception], listed[name]
        if len(keys) in (1, len(places)):
            for place, key in zip(places, keys * len(places), strict=False):
                samples[place] = samples[place]._replace(key=key)
