"""Two reports are compared by the paired differences of their scores, prompt by prompt."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from infinite_world_evaluator.scoring.intervals import Interval, Mean
from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..sources.stored_reports import SCORES, read_summary, report_folder
from ..sources.tables import read_table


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


def check_comparable(reports: list[Path]) -> None:
    """Raise an error unless all the reports were scored by the same version of the metric."""
    versions = {read_summary(report)["version"]: report for report in reports}
    if len(versions) > 1:
        found = " and ".join(f"{version} ({report})" for version, report in versions.items())
        raise InfiniteWorldError(f"scores of different metric versions cannot be compared: {found}")


def pair_reports(first: Path, second: Path) -> Pairing:
    """Compare two reports on the prompts that both have: in ZSI, in the exact rate, and in ZSI by figure."""
    check_comparable([first, second])
    ours, theirs = _scores(first), _scores(second)
    groups: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for name in (name for name in ours if name in theirs):
        (target, a), (other, b) = ours[name], theirs[name]
        if target != other:
            raise InfiniteWorldError(
                f"{name} asks for {' '.join(target)} in {first}, but {' '.join(other)} in {second}"
            )
        means = sum(a) / len(a), sum(b) / len(b)
        groups["ZSI"].append(means)
        groups["exact, %"].append((100 * a.count(100) / len(a), 100 * b.count(100) / len(b)))
        groups[f"ZSI, {target[0].replace('_', ' ')}"].append(means)
    if not groups:
        raise InfiniteWorldError(f"{first} and {second} have no prompt's id in common")
    differences = tuple(_difference(name, pairs) for name, pairs in groups.items())
    return Pairing(first, second, differences, len(ours.keys() ^ theirs.keys()))


def _difference(name: str, pairs: list[tuple[float, float]]) -> Difference:
    gaps = Mean(-100, 100)
    for a, b in pairs:
        gaps.add(b - a)
    first, second = (sum(side) / len(pairs) for side in zip(*pairs, strict=True))
    return Difference(name, len(pairs), first, second, gaps.interval)


def _scores(report: Path) -> dict[str, tuple[tuple[str, ...], list[float]]]:
    path = report_folder(report) / SCORES
    prompts: dict[str, tuple[tuple[str, ...], list[float]]] = {}
    for number, row in read_table(path):
        try:
            target = (row["figure"], row["count"], row["color"])
            prompts.setdefault(row["id"], (target, []))[1].append(float(row["score"].replace(",", ".")))
        except (KeyError, ValueError) as error:
            raise InfiniteWorldError(
                f"{path}, line {number} is not as `infinite-world score` wrote it: {error}"
            ) from None
    return prompts
