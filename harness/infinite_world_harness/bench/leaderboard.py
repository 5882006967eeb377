"""A leaderboard puts bench results side by side. It ranks only the complete runs of one suite."""

import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..output.overviews import Overview
from ..output.table_files import latex_table, latex_text, markdown_table, markdown_text, save_table
from ..sources.tables import csv_text
from .judging import CUT_OFF
from .pages import fill
from .results import Bench, ceiling_text, failures, suite_of
from .suite import digest
from .tracks import TRACKS

Track = Mapping[str, Any]


class Entrant(NamedTuple):
    """An entrant is a result with its name in the table. `bar` says why it is not ranked, or is empty."""

    name: str
    result: Bench
    bar: str


class Leaderboard:
    """A leaderboard has a row for each bench folder, and a column for each track.

    Attributes:
        entrants: The ranked results, by the geometric mean of the ceilings that they all have; then the others.
        legend: What the table shows, with the suite and its digest.
        warnings: What a reader must know besides.
    """

    def __init__(self, folders: Iterable[str | os.PathLike[str]]) -> None:
        results = [Bench.load(folder) for folder in folders]
        if len(tasks := sorted({it.task for it in results})) != 1:
            raise InfiniteWorldError(f"a leaderboard is of one task, and these results are of {tasks}")
        reference = min(results, key=lambda it: (not it.complete, it.summary["digest"] != digest()))
        suite, names = suite_of(reference.summary), Counter(it.model for it in results)
        self.entrants = [
            Entrant(
                it.model + f" in {it.folder.resolve().name}" * (names[it.model] > 1),
                it,
                f"suite {suite_of(it.summary)}" if suite_of(it.summary) != suite else "incomplete" * (not it.complete),
            )
            for it in results
        ]
        self.tracks = [it for it in {**TRACKS, **reference.tracks} if any(it in each.tracks for each in results)]
        shared = [it for it in self.tracks if len(self.ranked_on(it)) == sum(not each.bar for each in self.entrants)]
        self.entrants.sort(key=lambda it: math.inf if it.bar else -sum(_height(it.result.tracks[t]) for t in shared))
        self.header = ["Model", "Seed", *map(str.capitalize, self.tracks)]
        self.legend = (
            f"Ceilings with 95% intervals on the suite {suite}, task {tasks[0]}. Seed is the prompt seed. Rows are in "
            "order of the geometric mean of the tracks that all have, and each track's highest ceiling is in bold. "
            "† The sample cannot separate the leader from the others that have this mark."
        )
        self.warnings = [f"{it.name} is not ranked: {it.bar}." for it in self.entrants if it.bar]
        if len({it.summary["prompt_seed"] for it in results}) > 1:
            self.warnings.append("The prompt seeds differ, so the models had different problems of the same kinds.")
        for name, result, _ in self.entrants:
            if count := sum(failures(track)[CUT_OFF] for track in result.tracks.values()):
                self.warnings.append(f"{name} had {count} replies cut off, so a ceiling may be its token limit's.")

    def ranked_on(self, track: str) -> list[tuple[str, Track]]:
        """List the ranked entrants that have a ceiling on a track, from the highest."""
        found = [(name, result.tracks.get(track, {})) for name, result, bar in self.entrants if not bar]
        return sorted((each for each in found if each[1].get("ceiling")), key=lambda each: -_height(each[1]))

    def lead(self, entrant: Entrant, track: str) -> tuple[bool, bool]:
        """Say whether an entrant has a track's highest ceiling, and whether it is part of a lead that is unclear."""
        ranked, own = [each for _, each in self.ranked_on(track)], entrant.result.tracks.get(track)
        if len(ranked) < 2 or not any(own is each for each in ranked):
            return False, False
        close = [each for each in ranked[1:] if not _is_above(ranked[0], each)]
        leads = _height(own or {}) == _height(ranked[0])
        return leads, bool(close) and any(own is each for each in [ranked[0], *close])

    def cells(self) -> list[list[tuple[str, bool]]]:
        """Return each row's texts, each with whether it is bold."""

        def cell(entrant: Entrant, name: str) -> tuple[str, bool]:
            track, (leads, is_close) = entrant.result.tracks.get(name), self.lead(entrant, name)
            value, bracket, rest = (ceiling_text(track) if track else "").partition(" (")
            return value + "†" * is_close + bracket + rest, leads

        return [
            [
                (it.name + " (not ranked)" * bool(it.bar), False),
                (str(it.result.summary["prompt_seed"]), False),
                *(cell(it, name) for name in self.tracks),
            ]
            for it in self.entrants
        ]

    def overview(self) -> Overview:
        """Give the table as plain text."""
        rows = [[text for text, _ in row] for row in self.cells()]
        legend = self.legend.replace(", and each track's highest ceiling is in bold", "")
        return Overview(self.header, rows, [legend, *self.warnings])

    def html(self) -> str:
        """Return a page that needs no other file. As `index.html`, it is a static Space."""
        return fill("leaderboard.html", board=self, about=TRACKS)

    def write(self, path: Path, overwrite: bool = False) -> None:
        """Write the table in the format that the suffix names. Without `overwrite`, only one of ours is replaced."""
        writers: dict[str, Callable[[], str]] = {".tex": self._latex, ".md": self._markdown, ".csv": self._csv}
        if not (writer := (writers | {".html": self.html}).get(path.suffix.lower())):
            raise InfiniteWorldError(f"cannot write a table to {path}: end its name with .html, .tex, .md or .csv")
        save_table(path, writer(), overwrite)

    def _latex(self) -> str:
        def escaped(words: str) -> str:
            return latex_text(words).replace("≥", r"$\geq$")

        def cell(words: str, leads: bool) -> str:
            value, _, interval = escaped(words).partition(" (")
            value = rf"\textbf{{{value}}}" if leads else value
            return rf"\shortstack{{\strut {value}\\\scriptsize {interval[:-1]}}}" if interval else value

        rows = [[escaped(name), *(cell(*each) for each in rest)] for (name, _), *rest in self.cells()]
        return latex_table([*map(escaped, self.header)], [rows], escaped(" ".join([self.legend, *self.warnings])))

    def _markdown(self) -> str:
        rows = [
            [f"**{markdown_text(it)}**" if leads else markdown_text(it) for it, leads in row] for row in self.cells()
        ]
        caption = markdown_text(" ".join([self.legend, *self.warnings]))
        return markdown_table([*map(markdown_text, self.header)], rows, caption)

    def _csv(self) -> str:
        """Give each track five columns: its ceiling, the interval's ends, how it is censored, and its lead."""
        parts, facts = (
            ("", "_low", "_high", "_censored", "_lead"),
            ("suite", "digest", "task", "prompt_seed", "complete"),
        )
        columns = [
            "model",
            "ranked",
            *facts,
            *(name + part for name in self.tracks for part in parts),
            "metric_version",
        ]
        rows = []
        for entrant in self.entrants:
            row = {key: entrant.result.summary[key] for key in (*facts, "metric_version")}
            for name in entrant.result.tracks.keys() & self.tracks:
                track, (leads, is_close) = entrant.result.tracks[name], self.lead(entrant, name)
                cells = track["ceiling"], *track["interval"], track["censored"], "unclear" * is_close or "clear" * leads
                row |= {name + part: cell for part, cell in zip(parts, cells, strict=True)}
            rows.append(row | {"model": entrant.name, "ranked": not entrant.bar})
        return csv_text(columns, rows)


def _height(track: Track) -> float:
    """Return the log of a ceiling. One below the first rung counts as 2."""
    return math.log(2 if track["censored"] == "below" else track["ceiling"])


def _is_above(leader: Track, other: Track) -> bool:
    """Say whether a lead in log level exceeds the two intervals' inner arms, added as independent errors."""
    low, high = leader["interval"][0], other["interval"][1]
    if low is None or high is None:
        return False
    return _height(leader) - _height(other) > math.hypot(
        _height(leader) - math.log(low), math.log(high) - _height(other)
    )
