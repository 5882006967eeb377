"""A bench folder is opened here, and its result is put in words.

Beside a run's replies, it has `bench.json`, the problems in `prompts.jsonl`, and their verdicts in `verdicts.jsonl`.
"""

import functools
import json
import math
import os
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BaseModel, Field, PositiveInt

from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..output.overviews import Overview, to_html
from ..sources.saved_replies import Entry, SavedReplies, validated
from ..sources.tables import read_table
from .judging import CUT_OFF, NO_ANSWER, TOO_FINE, UNSUPPORTED
from .suite import SUITE, Problem, digest, rung_problems, top_rung, tracks_of

BENCH_FORMAT = 1
SUMMARY, PROMPTS, VERDICTS, PAGE = "bench.json", "prompts.jsonl", "verdicts.jsonl", "bench.html"
_FAILURE_NOTES = {
    CUT_OFF: "they reached the token limit, so a ceiling may be the limit's",
    TOO_FINE: "their detail is too small to read, whether or not it is right",
    NO_ANSWER: "they hold no drawing that can be shown, or no single count",
    UNSUPPORTED: "their SVG needs what the renderer lacks, such as a script",
}
_Level = Annotated[float, Field(ge=1, le=1e6)]


class _Rung(BaseModel):
    band: tuple[PositiveInt, PositiveInt]
    asked: int
    passed: int
    failures: dict[str, int]
    chance: float | None = None


class _Curve(BaseModel):
    ceiling: _Level
    slope: float
    lapse: float


class _Track(BaseModel):
    ceiling: _Level | None
    interval: tuple[_Level | None, _Level | None]
    censored: Literal["above", "below"] | None
    curve: _Curve | None
    top: int
    complete: bool
    rungs: list[_Rung]


class _Run(BaseModel, extra="allow"):
    sent: dict[str, Any]
    failed: dict[str, str]
    tokens: int | None
    prompt_tokens: int | None
    notes: list[str]


class _Summary(BaseModel):
    suite: str
    digest: str
    task: str
    model: str
    complete: bool
    prompt_seed: int
    metric_version: str
    tracks: dict[str, _Track]
    run: _Run


class Attempt(NamedTuple):
    """An attempt is a problem with the reply as it was judged, which is text or an image's path, and its verdict."""

    problem: Problem
    reply: str | Path
    outcome: str
    reason: str


@dataclass(frozen=True)
class Bench:
    """This is the result of `bench`. `summary` is the content of `bench.json` in `folder`."""

    folder: Path
    summary: Mapping[str, Any]

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        """Open a folder that `bench` wrote. Only `bench.json` is needed, unless attempts are asked for."""
        try:
            summary = json.loads((path := Path(folder, SUMMARY)).read_bytes())
            version = summary["version"]
        except (OSError, ValueError, RecursionError, KeyError, TypeError):
            raise InfiniteWorldError(f"{folder} has no {SUMMARY} as `bench` writes it at the end of a run") from None
        if version != BENCH_FORMAT:
            raise InfiniteWorldError(f"{path} has version {version!r}, and this release reads {BENCH_FORMAT}; upgrade")
        return cls(
            Path(folder), summary | validated(_Summary, summary, path).model_dump(mode="json", exclude_unset=True)
        )

    @property
    def model(self) -> str:
        """The model's name."""
        return str(self.summary["model"])

    @property
    def task(self) -> str:
        """`svg`, `image` or `questions`."""
        return str(self.summary["task"])

    @property
    def complete(self) -> bool:
        """Whether every request got a reply."""
        return bool(self.summary["complete"])

    @property
    def tracks(self) -> Mapping[str, Mapping[str, Any]]:
        """Each track's `ceiling`, `interval`, `censored` and `rungs`, by its name."""
        return dict(self.summary["tracks"])

    def check_suite(self) -> None:
        """Raise an error unless the result is of the suite that this release has."""
        if (theirs := suite_of(self.summary)) != f"{SUITE} ({digest()})":
            raise InfiniteWorldError(
                f"{self.folder} is of the suite {theirs}, and this release has {SUITE} ({digest()}); "
                "use the release that made it"
            )

    def attempts(self, track: str, rung: int) -> list[Attempt]:
        """Return the answered problems of a rung, which counts from 0, with their stored verdicts."""
        self.check_suite()
        if not 0 <= rung < top_rung(self.task, tracks_of(self.task, [track])[0]):
            raise InfiniteWorldError(f"the track {track} has no rung {rung}")
        problems, (replies, verdicts) = rung_problems(self.task, track, rung, self.summary["prompt_seed"]), self._kept
        return [
            Attempt(it, reply_of(replies[it.id, 0], self.folder), str(row.get("outcome")), str(row.get("reason")))
            for it in problems
            if (it.id, 0) in replies and (row := verdicts.get(it.id))
        ]

    def overview(self) -> Overview:
        """Give each track's ceiling, and what a reader must know to trust it."""
        rows = [
            (
                name + " (incomplete)" * (not track["complete"]),
                ceiling_text(track),
                *(str(sum(rung[key] for rung in track["rungs"])) for key in ("asked", "passed")),
            )
            for name, track in self.tracks.items()
        ]
        return Overview(
            ("Track", "Ceiling (95% interval)", "Asked", "Passed"), rows, [*self.cautions(), self.setting()]
        )

    def cautions(self) -> list[str]:
        """Say what besides the model may have set a ceiling."""
        failed, notes = self.summary["run"]["failed"], list(self.summary["run"]["notes"])
        if not self.complete:
            cause = f" ({len(failed):,} failed, as with: {next(iter(failed.values()))})" if failed else ""
            notes.insert(0, f"Incomplete: some requests have no reply{cause}. The same command asks them again.")
        for outcome, why in _FAILURE_NOTES.items():
            counts = +Counter({name: failures(track)[outcome] for name, track in self.tracks.items()})
            if counts:
                where = ", ".join(f"{name} {count}" for name, count in counts.items())
                notes.append(f"{outcome.capitalize()}, and failed ({where}): {why}.")
        for name, track in self.tracks.items():
            if not track["top"]:
                notes.append(f"The pictures are too small for the judge on {name}; ask the model for larger ones.")
            elif self.task == "image" and track["censored"] != "below" and track["interval"][1] is None:
                notes.append(f"At the size of the model's pictures, {name} is certified up to {track['top']}.")
            rungs = [rung for rung in track["rungs"] if rung.get("chance")]
            if rungs and all(rung["passed"] / rung["asked"] <= rung["chance"] for rung in rungs):
                notes.append(f"On {name}, no rung is above chance, which is to give its commonest answer every time.")
        return notes

    def setting(self) -> str:
        """Name the suite and the seed, and count the tokens."""
        run = self.summary["run"]
        tokens = f" Tokens: {run['prompt_tokens'] or 0:,} in, {run['tokens']:,} out." if run["tokens"] else ""
        return f"Suite {suite_of(self.summary)}, task {self.task}, prompt seed {self.summary['prompt_seed']}.{tokens}"

    @functools.cached_property
    def _kept(self) -> tuple[Mapping[Any, Entry], Mapping[Any, Mapping[str, Any]]]:
        verdicts = {str(row.get("id")): row for _, row in read_table(self.folder / VERDICTS)}
        return SavedReplies.of(self.folder).replies, verdicts

    def _repr_html_(self) -> str:
        return to_html(self.overview())


def is_bench(folder: Path) -> bool:
    """Say whether a folder has a benchmark's result."""
    return (folder / SUMMARY).is_file()


def suite_of(summary: Mapping[str, Any]) -> str:
    """Name a result's suite with its digest."""
    return f"{summary['suite']} ({summary['digest']})"


def reply_of(entry: Entry, folder: Path) -> str | Path:
    """Return what is judged of a stored reply."""
    return folder / entry.file if entry.file else entry.answer


def failures(track: Mapping[str, Any]) -> Counter[str]:
    """Count a track's failures by their outcome."""
    return sum((Counter(rung["failures"]) for rung in track["rungs"]), Counter())


def value_of(track: Mapping[str, Any]) -> float:
    """Return a ceiling as one number, for tools that take no more. One below 3 is 0."""
    return 0.0 if track["censored"] == "below" else float(track["ceiling"])


def ceiling_text(track: Mapping[str, Any]) -> str:
    """Word a ceiling, as in "41 (36 to 47)", "≥ 199" or "< 3". From 10 on, its numbers are made whole."""
    ceiling, (low, high) = track["ceiling"], track["interval"]
    if ceiling is None:
        return "none"
    if track["censored"]:
        return f"{'≥' if track['censored'] == 'above' else '<'} {ceiling:.0f}"
    top = max((rung["band"][1] for rung in track["rungs"]), default=0)

    def rounded(level: float, way: Callable[[float], int]) -> str:
        return f"{level if ceiling < 10 else way(level):g}"

    ends = rounded(low, math.floor) if low else "< 3", rounded(high, math.ceil) if high else f"≥ {top}"
    return f"{rounded(ceiling, math.floor)} ({ends[0]} to {ends[1]})"
