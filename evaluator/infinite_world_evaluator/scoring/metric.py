"""ZSI over many images, and the same score as a reward."""

import functools
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from ..inputs import ValueRange, is_reply, split_batch
from ..language.columns import as_column, bears_on_target
from ..language.parsing import to_target
from ..language.targets import Target
from ..language.vocabulary import ALL_FIGURES, FIGURES
from ..reading.methods import Reader, method_of
from ..reading.record import Reading
from ..reading.tolerances import METRIC_VERSION, Tolerances
from ..support.errors import ImageError, InfiniteWorldError, TargetError
from ..support.parallel import count_workers, in_batches, run_jobs
from ..support.replies import THINK, opens_reasoning
from ..svg.errors import SvgError, UnsupportedSvgError, warn_of_unsupported
from .grading import Grade, grade
from .intervals import Interval, Mean

_TARGET_KEYS = ("figure", "count", "color", "caption")


@dataclass(frozen=True)
class Result:
    """The score of a set of images.

    Attributes:
        zsi: The mean score, from 0 to 100.
        zsi_parallel_lines: The mean over targets that ask for parallel lines, or just for lines.
        zsi_regular_polygon: The mean over targets that ask for one. Each of the three is None without such a target.
        zsi_irregular_polygon: Likewise.
        zsi_ci: A 95% interval for `zsi`.
        exact: The share of images that score 100.
        exceptions: The share in which no figure was read.
        n: The number of images.
        version: The metric's version, with any departure from its default method and tolerances. It is that of the
            readings, if they were given in place of images, and ends in `+given` if `read` did not make them.
        doubtful: The share whose reading has a `doubt`. They keep their score.
        grades: Each image's `target`, `reading`, `score` and `reason`, in order.
        zsi_others: The mean for each other figure that a target asks for. It is an attribute too, such as
            `zsi_circles`, which is None without such a target.
    """

    zsi: float
    zsi_parallel_lines: float | None
    zsi_regular_polygon: float | None
    zsi_irregular_polygon: float | None
    zsi_ci: Interval
    exact: float
    exceptions: float
    n: int
    version: str
    grades: tuple[Grade, ...] = field(default=(), repr=False)
    doubtful: float = 0.0
    zsi_others: Mapping[str, float] = field(default_factory=dict, hash=False)

    def __getattr__(self, name: str) -> float | None:
        if name.startswith("zsi_") and (figure := name.removeprefix("zsi_")) in ALL_FIGURES:
            return self.zsi_others.get(figure)
        raise AttributeError(f"'Result' object has no attribute {name!r}")

    def summary(self) -> dict[str, Any]:
        """Return everything but the grades, flat and ready for JSON."""
        flat = {it.name: getattr(self, it.name) for it in fields(self) if it.name not in ("grades", "zsi_others")}
        return flat | {"zsi_ci": list(self.zsi_ci)} | {f"zsi_{figure}": zsi for figure, zsi in self.zsi_others.items()}


class Tally:
    """Running means over prompts. A prompt with several samples weighs the same as one with one."""

    def __init__(self) -> None:
        self.zsi, self.exact, self.exceptions = Mean(), Mean(high=1), Mean(high=1)
        self.doubtful = Mean(high=1)
        self.by_figure = {figure: Mean() for figure in ALL_FIGURES}
        self.images = 0

    def add(self, samples: Sequence[Grade]) -> None:
        """Count one prompt, from the grades of its samples."""
        mean = sum(each.score for each in samples) / len(samples)
        self.images += len(samples)
        self.zsi.add(mean)
        self.exact.add(sum(each.score == 100 for each in samples) / len(samples))
        self.exceptions.add(sum(each.reading.exception is not None for each in samples) / len(samples))
        self.doubtful.add(sum(each.reading.doubt is not None for each in samples) / len(samples))
        figure = samples[0].target.figure
        self.by_figure.get("parallel_lines" if figure == "lines" else figure, Mean()).add(mean)

    def join(self, other: "Tally") -> None:
        """Count all the prompts of another tally."""
        self.images += other.images
        self.zsi.join(other.zsi)
        self.exact.join(other.exact)
        self.exceptions.join(other.exceptions)
        self.doubtful.join(other.doubtful)
        for figure, mean in self.by_figure.items():
            mean.join(other.by_figure[figure])

    def result(self, version: str, grades: tuple[Grade, ...] = ()) -> Result:
        """Return the means so far."""
        means = {figure: mean.value for figure, mean in self.by_figure.items() if mean.n}
        lines, regular, irregular = (means.pop(figure, None) for figure in FIGURES)
        scores = self.zsi.value, lines, regular, irregular, self.zsi.interval
        shares = self.exact.value, self.exceptions.value
        return Result(*scores, *shares, self.images, version, grades, doubtful=self.doubtful.value, zsi_others=means)


def _summarize(grades: Iterable[Grade]) -> Result:
    tally, kept = Tally(), tuple(grades)
    if not kept:
        raise InfiniteWorldError("nothing to score: the images and the targets are empty")
    version, *others = sorted({each.reading.version or f"{METRIC_VERSION}+given" for each in kept})
    if others:
        raise InfiniteWorldError(f"the readings were made in different ways: versions {version} and {others[0]}")
    if version.partition("+")[0] != METRIC_VERSION:
        raise InfiniteWorldError(f"the readings are of metric version {version}; read the images again")
    for each in kept:
        tally.add([each])
    return tally.result(version, kept)


def score(
    images: Any,
    targets: Any,
    method: str = "robust",
    *,
    tolerances: Tolerances | Mapping[str, float] | None = None,
    value_range: ValueRange | None = None,
    workers: int | None = 1,
    strict: bool = True,
) -> Result:
    """Score images against what they were asked to show.

    Args:
        images: A sequence, an iterator or a batch of whatever `read` takes, or of its readings.
        targets: As many captions, dataset rows, or mappings with `figure`, `count` and `color`.
            A `Dataset` or a batch of its columns will do.
        method: As for `read`, and so are `tolerances` and `value_range`.
        workers: The number of processes; None for one a core.
        strict: Whether a reply or an SVG file that gives no picture raises. If not, it scores 0 with its reason.
    """
    reader = Reader.of(method, tolerances, value_range)
    batches = in_batches(_pairs(images, targets), 1 if count_workers(workers) == 1 else 64)
    graded = run_jobs(functools.partial(_grade_batch, reader, strict), batches, workers)
    result = _summarize(each for grades in graded for each in grades)
    for reason in {each.reason for each in result.grades if each.is_unsupported}:
        warn_of_unsupported(reason)
    return result


def reward(
    images: Any,
    prompts: Any,
    *,
    exact: bool = False,
    tolerances: Tolerances | Mapping[str, float] | None = None,
    value_range: ValueRange | None = None,
) -> list[float]:
    """Return each image's score over 100, for reinforcement learning. It is safe to call from several threads.

    An image that is blank, holds a NaN, or is text or a file that cannot be drawn earns 0.
    So does SVG that only a whole browser could draw, with a warning that names what it uses.
    An array of the wrong shape and a prompt that names no figure are the caller's faults, and raise.
    With `exact`, there is no partial credit: a match earns 1, and anything else 0.
    """
    reader = Reader.of("robust", tolerances, value_range)
    rewards = []
    for _, image, target in _pairs(images, prompts):
        try:
            earned = _grade(reader, image, target).score / 100
        except UnsupportedSvgError as error:
            warn_of_unsupported(error)
            earned = 0.0
        except ImageError:
            is_file = hasattr(image, "read") or (isinstance(image, os.PathLike) and os.path.isfile(image))
            if not (is_file or isinstance(image, str | bytes)):
                raise
            earned = 0.0
        rewards.append(float(earned == 1) if exact else earned)
    return rewards


def _grade(reader: Reader, image: Any, target: Target) -> Grade:
    reading = reader(image)
    return grade(reading, target, reader.method if reading.version is None else method_of(reading.version))


def _grade_batch(reader: Reader, strict: bool, batch: list[tuple[int, Any, Target]]) -> list[Grade]:
    grades = []
    for index, image, target in batch:
        try:
            grades.append(_grade(reader, image, target))
        except ImageError as error:
            if strict or not isinstance(error, SvgError):
                raise type(error)(f"image {index}: {error}") from None
            is_unsupported = isinstance(error, UnsupportedSvgError)
            grades.append(Grade(target, Reading(version=reader.version), 0.0, str(error), is_unsupported))
    return grades


def _pairs(images: Any, targets: Any) -> Iterator[tuple[int, Any, Target]]:
    """Yield each image with its index and its target. A reply is told of reasoning that its prompt opened."""
    asked = _targets(targets)
    images = split_batch(images, len(asked))
    given = len(images) if isinstance(images, Sized) else None
    if given in (None, len(asked)):
        given = 0
        for given, image in enumerate(images, start=1):
            if given > len(asked):
                raise InfiniteWorldError(f"there are more images than the {len(asked)} targets")
            target, is_reasoning = asked[given - 1]
            is_continued = is_reasoning and isinstance(image, str) and is_reply(image)
            yield given - 1, THINK + image if is_continued else image, target
    if given != len(asked):
        raise InfiniteWorldError(f"unequal lengths: {given} images and {len(asked)} targets")


def _targets(targets: Any) -> list[tuple[Target, bool]]:
    """Return each target, and whether its caption ends by opening the model's reasoning."""
    if targets is None:
        raise TargetError("the targets are missing")
    if hasattr(targets, "select_columns") and targets.column_names:  # a Dataset, whose images need no decoding
        targets = targets.select_columns([key for key in targets.column_names if bears_on_target(key)])
    if isinstance(targets, Mapping) or hasattr(targets, "to_records"):  # one target, or columns of them
        columns = {key: targets[key] for key in _TARGET_KEYS if key in targets}
        if columns and all(np.ndim(column) == 1 for column in columns.values()):
            rows = len(next(iter(columns.values())))
            misnamed = (key for key in targets.keys() if key not in columns and bears_on_target(key))
            columns |= {key: as_column(targets[key], rows) for key in misnamed}
            if len({len(column) for column in columns.values()}) > 1:
                raise TargetError(f"the columns {', '.join(columns)} have unequal lengths")
            targets = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    if isinstance(targets, str | Mapping | Target) or not isinstance(targets, Iterable):
        targets = [targets]
    asked = []
    for index, target in enumerate(targets):
        try:
            caption = target.get("caption") if isinstance(target, Mapping) else target
            asked.append((to_target(target), isinstance(caption, str) and opens_reasoning(caption)))
        except TargetError as error:
            raise TargetError(f"target {index}: {error}") from None
    return asked
