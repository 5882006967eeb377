"""`report` and `compare` return these typed results, which show themselves as tables in a notebook."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from infinite_world_evaluator.scoring.intervals import Interval

from .analysis.differences import Pairing
from .analysis.ranking import Standings
from .bench.leaderboard import Leaderboard
from .output import overviews, paper_tables


@dataclass(frozen=True)
class Part:
    """A part is the score of some of a report's images, such as those of one figure. Its fields are as in `Report`."""

    name: str | int
    n: int
    zsi: float
    zsi_ci: Interval
    exact: float
    exact_ci: Interval
    doubtful: float = 0.0


@dataclass(frozen=True)
class Report:
    """A report holds the score of a model's images, and says where its files lie.

    Attributes:
        folder: The folder that holds `report.html`, `summary.json` and `scores.csv`.
        zsi: The mean score over prompts, from 0 to 100.
        zsi_ci: A 95% interval for `zsi`.
        exact: The share of images that score 100.
        exceptions: The share in which no figure was read.
        n: The number of images.
        version: The metric's version, with any departure from its default method and tolerances.
        by: The parts of the score, by `split`, `figure`, `count` and `color`, as in `by["split"]["held out"].zsi`.
        summary: All of `summary.json`.
        doubtful: The share of images that keep their score, but that a person should look at.
    """

    folder: Path
    zsi: float
    zsi_ci: Interval
    exact: float
    exceptions: float
    n: int
    version: str
    by: Mapping[str, Mapping[str | int, Part]] = field(repr=False)
    summary: Mapping[str, Any] = field(repr=False)
    doubtful: float = 0.0

    @classmethod
    def of(cls, summary: Mapping[str, Any], folder: Path) -> Self:
        """Make the result from the contents of `summary.json`."""
        by = {group: {part["name"]: part for part in parts} for group, parts in summary["by"].items()}
        return TypeAdapter(cls).validate_python({**summary, "folder": folder, "by": by, "summary": summary})

    @property
    def headline(self) -> Mapping[str, Any]:
        """The headline holds `seen`, `held_out`, their `gap`, `over_copier` and the verdict on `generalization`.

        If the report was reviewed, these are the figures after review, and `reviewed` is true.
        """
        return {**self.summary.get("reviewed", self.summary)["headline"], "reviewed": "reviewed" in self.summary}

    @property
    def reviewed(self) -> Self | None:
        """This is the report with a reviewer's verdicts in place of the evaluator's readings, if there are any."""
        if "reviewed" not in self.summary:
            return None
        return replace(self.of({**self.summary, **self.summary["reviewed"]}, self.folder), summary=self.summary)

    @property
    def complete(self) -> bool:
        """This is false if the report is of a run in which some requests have no reply yet."""
        return not self.summary.get("run") or bool(self.summary["run"]["complete"])

    def _repr_html_(self) -> str:
        return overviews.to_html(overviews.of_images(self.summary))


@dataclass(frozen=True)
class AnswerReport:
    """An answer report holds the accuracy of a model's answers to questions, and says where its files lie.

    Attributes:
        folder: The folder that holds `accuracy.json` and `graded_answers.csv`.
        accuracy: The share of questions that were answered rightly.
        accuracy_ci: A 95% interval for `accuracy`.
        unparsed: The number of answers in which no claim was found.
        n: The number of questions.
        version: The metric's version.
        summary: All of `accuracy.json`.
    """

    folder: Path
    accuracy: float
    accuracy_ci: Interval
    unparsed: int
    n: int
    version: str
    summary: Mapping[str, Any] = field(repr=False)

    @classmethod
    def of(cls, summary: Mapping[str, Any], folder: Path) -> Self:
        """Make the result from the contents of `accuracy.json`."""
        return TypeAdapter(cls).validate_python({**summary, "folder": folder, "summary": summary})

    @property
    def complete(self) -> bool:
        """This is false if the report is of a run in which some requests have no reply yet."""
        return not self.summary.get("run") or bool(self.summary["run"]["complete"])

    def _repr_html_(self) -> str:
        return overviews.to_html(overviews.of_answers(self.summary))


@dataclass(frozen=True)
class Comparison:
    """A comparison holds the differences or the standings that `compare` found, and names the files that it wrote.

    Attributes:
        pairings: For each report after the first, its `differences` from the first.
        plot: The plot that was written, if one was asked for.
        table: The table that was written, likewise.
        standings: The figures in that table, with its `warnings`.
        leaderboard: The ranking of results of `bench`, in place of the pairings and the standings.
    """

    pairings: tuple[Pairing, ...] = ()
    plot: Path | None = None
    table: Path | None = None
    standings: Standings | None = None
    leaderboard: Leaderboard | None = None

    def summaries(self) -> list[overviews.Overview]:
        """Give the tables that the terminal and a notebook show."""
        if self.leaderboard:
            return [self.leaderboard.overview()]
        if self.standings:
            return [paper_tables.overview_of(self.standings)]
        return [overviews.of_pairing(it) for it in self.pairings]

    def _repr_html_(self) -> str | None:
        return "".join(map(overviews.to_html, self.summaries())) or None
