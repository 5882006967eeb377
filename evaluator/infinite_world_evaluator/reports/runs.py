"""Match samples to prompts by id, and read them on all cores."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tqdm.auto import tqdm

from ..errors import ImageError, InfiniteWorldError
from ..grading import Grade, grade
from ..parallel import run_jobs
from ..reader import Reader
from ..reading import Reading
from .prompts import Prompt, id_of, id_of_file, prompt_of
from .sources import Content, Sample, Source

BATCH_IMAGES, BATCH_BYTES = 256, 2**23


class Scored(NamedTuple):
    id: str
    file: str
    content: Content | None
    grade: Grade
    status: str  # read, exception, unreadable or missing


@dataclass
class Run:
    """The prompts and what became of them. It grows by a few hundred bytes a prompt, and holds no image."""

    reader: Reader
    prompts: dict[str, Prompt]
    grades: dict[str, list[Grade]] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)
    extra: list[str] = field(default_factory=list)


def score_source(run: Run, source: Source, workers: int | None, progress: bool) -> Iterator[Scored]:
    """Every image, then every prompt that has none. If the run has no prompts, the source brings its own."""
    shared: dict[tuple[object, ...], Grade] = {}
    outcomes = run_jobs(functools.partial(_read_batch, run.reader), _batches(run, source), workers)
    with tqdm(desc="Scoring", total=source.total, unit=" images", disable=not progress, delay=0.5) as bar:
        for batch in outcomes:
            for scored in batch:
                seen = scored.grade.reading
                key = (scored.grade.target, seen.figure, seen.count, seen.color, seen.exception, scored.grade.score)
                if key not in shared:
                    shared[key] = replace(scored.grade, reading=replace(seen, vertices=(), measurements={}))
                run.grades.setdefault(scored.id, []).append(shared[key])
                if scored.status == "unreadable":
                    run.unreadable[scored.file] = scored.grade.reason
                yield scored
            bar.update(len(batch))
        bar.total = bar.n
    if not run.grades:
        raise InfiniteWorldError(_why_nothing_matched(run))
    for name, prompt in run.prompts.items():
        if name not in run.grades:
            run.missing.append(name)
            run.grades[name] = [Grade(prompt.target, Reading(), 0.0, "no image")]
            yield Scored(name, "", None, run.grades[name][0], "missing")


_Item = tuple[str, str, Content, Prompt]


def _batches(run: Run, source: Source) -> Iterator[list[_Item]]:
    own_prompts, size = not run.prompts, 0
    batch: list[_Item] = []
    for sample in source.samples:
        name = sample.load and (_own_id(sample, run.prompts) if own_prompts else _matched_id(sample, run, source))
        if not name or not sample.load:
            run.extra.append(sample.name)
            continue
        content = sample.load()
        batch.append((name, sample.name, content, run.prompts[name]))
        size += len(content) if isinstance(content, bytes) else _size_of(content)
        if len(batch) >= BATCH_IMAGES or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _size_of(content: Content) -> int:
    try:
        return content.stat().st_size if isinstance(content, Path) else 0
    except OSError:  # reading it will say why
        return 0


def _matched_id(sample: Sample, run: Run, source: Source) -> str | None:
    name = id_of(sample.row or {}) or id_of_file(sample.name, run.prompts, source.has_folders)
    return name if name in run.prompts else None


def _own_id(sample: Sample, prompts: dict[str, Prompt]) -> str | None:
    if sample.row is None:
        return None
    name, prompt = id_of(sample.row) or sample.name, prompt_of(sample.row, sample.name)
    if prompts.setdefault(name, prompt).target != prompt.target:
        raise InfiniteWorldError(f"{sample.name}: another row with the id {name!r} asks for something else")
    return name


def _read_batch(reader: Reader, batch: list[_Item]) -> list[Scored]:
    scored = []
    for name, file, content, prompt in batch:
        try:
            if isinstance(content, ImageError):
                raise content
            graded = grade(reader(content), prompt.target, reader.method)
            status = "exception" if graded.reading.exception else "read"
            scored.append(Scored(name, file, content if graded.reason else None, graded, status))
        except ImageError as error:
            cause = str(error).removeprefix(f"{content}: ") if isinstance(content, Path) else str(error)
            scored.append(Scored(name, file, None, Grade(prompt.target, Reading(), 0.0, cause), "unreadable"))
    return scored


def _why_nothing_matched(run: Run) -> str:
    if not run.prompts and run.extra:
        return "these images bring no captions: give --prompts, or add a metadata.csv with file_name and caption"
    found = f"found {PurePosixPath(run.extra[0]).name}" if run.extra else "found no files"
    expected = next(iter(run.prompts), "ID")
    return f"no image matches a prompt's id: expected a name like {expected}.png, or an id column, and {found}"
