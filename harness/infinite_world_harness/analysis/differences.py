"""Two reports are compared by the paired differences of their scores, prompt by prompt."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from infinite_world_evaluator.scoring.intervals import Interval, Mean
from infinite_world_evaluator.support.errors import InfiniteWorldError

from .comparability import mismatches, shortfalls
from .saved_reports import SavedReport


class Difference(NamedTuple):
    """A difference holds one measure's mean in two reports, and a 95% interval for the second less the first."""

    name: str
    prompts: int
    first: float
    second: float
    interval: Interval  # of the second less the first

    @property
    def is_clear(self) -> bool:
        """Say whether the interval leaves out 0, so that the sample separates the two reports."""
        return not self.interval[0] <= 0 <= self.interval[1]


class Pairing(NamedTuple):
    """A pairing sets two reports side by side. `unpaired` counts the prompts that only one of them has."""

    first: Path
    second: Path
    differences: tuple[Difference, ...]
    unpaired: int
    complete: bool
    warnings: tuple[str, ...]


def pair_reports(first: SavedReport, second: SavedReport) -> Pairing:
    """Compare two reports on the prompts that both have: in all, and by figure or by kind of question."""
    measure = "accuracy" if first.answers else "ZSI"
    groups: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for name in (name for name in first.prompts if name in second.prompts):
        a, b = first.prompts[name], second.prompts[name]
        if a.asked != b.asked:
            one, other = (" ".join(map(str, filter(None, it.asked))) for it in (a, b))
            raise InfiniteWorldError(f"{name} asks for {one} in {first.folder}, but {other} in {second.folder}")
        groups[measure].append((a.score, b.score))
        if not first.answers:
            groups["exact, %"].append((a.exact, b.exact))
        groups[f"{measure}, {a.group.replace('_', ' ')}"].append((a.score, b.score))
    if not groups:
        raise InfiniteWorldError(f"{first.folder} and {second.folder} have no prompt's id in common")
    differences = tuple(_difference(name, pairs) for name, pairs in groups.items())
    unpaired = len(first.prompts.keys() ^ second.prompts.keys())
    rows, complete = {"A": [first], "B": [second]}, first.is_complete and second.is_complete
    return Pairing(first.folder, second.folder, differences, unpaired, complete, (*shortfalls(rows), *mismatches(rows)))


def _difference(name: str, pairs: list[tuple[float, float]]) -> Difference:
    gaps = Mean(-100, 100)
    for a, b in pairs:
        gaps.add(b - a)
    first, second = (sum(side) / len(pairs) for side in zip(*pairs, strict=True))
    return Difference(name, len(pairs), first, second, gaps.interval)
