"""Paired differences between reports, prompt by prompt."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InfiniteWorldError
from ..intervals import Interval, Mean
from .tables import read_table
from .writing import REPORT_FORMAT, SCORES, SUMMARY


class Difference(NamedTuple):
    name: str
    prompts: int
    first: float
    second: float
    interval: Interval  # of the second less the first

    @property
    def is_clear(self) -> bool:
        return not self.interval[0] <= 0 <= self.interval[1]


def report_folder(path: Path) -> Path:
    return path.parent if path.is_file() else path


def read_summary(report: Path) -> dict[str, Any]:
    path = report_folder(report) / SUMMARY
    try:
        summary: dict[str, Any] = json.loads(path.read_bytes())
        version = summary["format"]
    except FileNotFoundError:
        raise InfiniteWorldError(f"{report} is not a report of `infinite-world score`: it has no {SUMMARY}") from None
    except (ValueError, LookupError, TypeError):
        raise InfiniteWorldError(f"{path} is not a summary that `infinite-world score` wrote") from None
    if version != REPORT_FORMAT:
        raise InfiniteWorldError(f"{path} has format {version!r}, and this release reads {REPORT_FORMAT}; upgrade it")
    return summary


def check_comparable(reports: list[Path]) -> None:
    versions = {read_summary(report)["version"]: report for report in reports}
    if len(versions) > 1:
        found = " and ".join(f"{version} ({report})" for version, report in versions.items())
        raise InfiniteWorldError(f"scores of different metric versions cannot be compared: {found}")


def compare(first: Path, second: Path) -> tuple[list[Difference], int]:
    """ZSI, the exact rate in percent and ZSI by figure; and how many prompts only one report has."""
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
    return [_difference(name, pairs) for name, pairs in groups.items()], len(ours.keys() ^ theirs.keys())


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
