"""A track is climbed rung by rung. What is asked next follows from the verdicts alone, never from timing."""

import statistics
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .ceilings import fit_ceiling
from .judging import PASSED, Verdict
from .suite import ALL_BUT_FAILED, PER_RUNG, RUNGS, Problem, rung_problems, top_rung

Rung = dict[Problem, Verdict]  # a problem whose request failed has no entry


@dataclass
class Climb:
    """A climb holds one track's verdicts so far."""

    task: str
    track: str
    seed: int = 0
    rungs: list[Rung] = field(default_factory=list)

    @property
    def top(self) -> int:
        """The number of certified rungs. For the task `image`, it follows the pictures' median size."""
        sizes = [min(it.size) for rung in self.rungs for it in rung.values() if it.size and self.task == "image"]
        return top_rung(self.task, self.track, statistics.median_low(sizes) if sizes else None)

    def next_problems(self) -> Sequence[Problem]:
        """Return the next rung's problems, or none if the track is over.

        A missing reply may halt the climb, but never adds to it: only known passes lead on.
        """
        passes = [sum(map(bool, rung.values())) for rung in self.rungs[-2:]]
        is_over = len(self.rungs) >= self.top or (len(passes) == 2 and max(passes) <= ALL_BUT_FAILED)
        return () if is_over else rung_problems(self.task, self.track, len(self.rungs), self.seed)

    def asked(self) -> list[Problem]:
        """List the problems of the rungs so far, with or without a reply."""
        return [it for rung in range(len(self.rungs)) for it in rung_problems(self.task, self.track, rung, self.seed)]

    def result(self) -> dict[str, Any]:
        """Return the track's entry in `bench.json`. Rungs above the top do not count."""
        rungs = self.rungs[: self.top]
        judged = [(problem.level, verdict.passed) for rung in rungs for problem, verdict in rung.items()]
        fit: dict[str, Any] = {"ceiling": None, "interval": [None, None], "censored": None, "curve": None}
        if judged:
            highest = max(high for (_, high), rung in zip(RUNGS, rungs, strict=False) if rung)
            fit = fit_ceiling([level for level, _ in judged], [passed for _, passed in judged], highest)
        return fit | {
            "top": RUNGS[self.top - 1][1] if self.top else 0,
            "complete": all(len(rung) == PER_RUNG for rung in rungs),
            "rungs": [self._tally(band, rung) for band, rung in zip(RUNGS, rungs, strict=False)],
        }

    def _tally(self, band: tuple[int, int], rung: Rung) -> dict[str, Any]:
        outcomes = Counter(verdict.outcome for verdict in rung.values())
        tally = {"band": list(band), "asked": len(rung), "passed": outcomes.pop(PASSED, 0), "failures": dict(outcomes)}
        if self.task == "questions" and rung:  # the pass rate of always giving the rung's commonest answer
            tally["chance"] = round(max(Counter(problem.level for problem in rung).values()) / len(rung), 3)
        return tally


def climb_all(climbs: Sequence[Climb], attempt: Callable[[list[Problem]], Mapping[Problem, Verdict]]) -> None:
    """Take the tracks up side by side. `attempt` is given one rung of each at a time, and judges those that it can."""
    while steps := [(climb, problems) for climb in climbs if (problems := climb.next_problems())]:
        verdicts = attempt([problem for _, problems in steps for problem in problems])
        for climb, problems in steps:
            climb.rungs.append({problem: verdicts[problem] for problem in problems if problem in verdicts})
