"""Match samples to prompts by id, and read them on all cores or on a cluster."""

import functools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from infinite_world_evaluator.reading.methods import Reader
from infinite_world_evaluator.reading.record import Reading
from infinite_world_evaluator.reading.tolerances import METRIC_VERSION
from infinite_world_evaluator.scoring.grading import Grade
from infinite_world_evaluator.support.errors import ImageError, InfiniteWorldError
from infinite_world_evaluator.support.parallel import run_jobs
from infinite_world_evaluator.support.replies import opens_reasoning
from infinite_world_generator.storage.cluster import run_on_cluster

from ..sources.naming import Ids, id_of_sample, match_names
from ..sources.prompt_files import Prompt, id_of, prompt_of
from ..sources.samples import Content, Sample, Source, size_of
from .batches import Item, Scored, Sight, brief, grade_batch

BATCH_IMAGES, BATCH_BYTES = 256, 2**23
REPLY_BYTES = 2**18  # what a reply adds to a batch, besides its text, since it takes as long as a large image
LONE_BATCH_IMAGES = 16  # with one worker nothing is sent between processes, so progress can move in small steps
CLUSTER_BATCHES = 256  # in flight, which bounds the images that a cluster holds, and the cores that it can use

Progress = bool | Callable[[int, int | None], object]


@dataclass
class Evaluation:
    """An evaluation holds the prompts and their grades. It takes a few hundred bytes a prompt, and holds no image."""

    reader: Reader
    workers: int | None
    scheduler: str | None  # the address of the Dask cluster that reads the images, if one does
    progress: Progress
    prompts: dict[str, Prompt] = field(default_factory=dict)
    naming: str | None = None  # as the user chose it, and then as it was found
    rival_naming: str | None = None
    grades: dict[str, list[Grade]] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)
    faults: Counter[str] = field(default_factory=Counter)
    extra: list[str] = field(default_factory=list)
    run: Mapping[str, Any] | None = None  # how the images were made, if `run` made them
    sights: dict[Content, Sight] = field(default_factory=dict)  # of the images that `run` has read already


def score_source(evaluation: Evaluation, source: Source, keep_all: bool) -> Iterator[Scored]:
    """Grade and yield every image, then every prompt that has none, and record the grades in `evaluation`.

    If the evaluation has no prompts, they are taken from the source's own rows. With `keep_all`, every outcome brings
    its image's content, and not only those that are wrong or doubtful, and a few right ones for the gallery.
    """
    workers, progress = evaluation.workers, evaluation.progress
    read_batch = functools.partial(_grade_with_version, METRIC_VERSION, evaluation.reader, keep_all)
    if evaluation.scheduler is None:
        batches = _batches(evaluation, source, LONE_BATCH_IMAGES if workers == 1 else BATCH_IMAGES)
        outcomes = run_jobs(read_batch, batches, workers)
    else:
        batches = (list(map(_portable, batch)) for batch in _batches(evaluation, source, BATCH_IMAGES))
        outcomes = run_on_cluster(read_batch, batches, evaluation.scheduler, CLUSTER_BATCHES, in_order=True)
    done, has_bar = 0, progress and not callable(progress)
    with tqdm(desc="Scoring", total=source.total, unit=" images", disable=not has_bar, delay=0.5) as bar:
        for batch in outcomes:
            for scored in batch:
                evaluation.grades.setdefault(scored.id, []).append(brief(scored.grade))
                if scored.status == "unreadable":
                    evaluation.unreadable[scored.file] = scored.grade.reason
                if scored.fault:
                    evaluation.faults[scored.fault] += 1
                yield scored
            bar.update(len(batch))
            done += len(batch)
            if callable(progress):
                progress(done, source.total)
        bar.total = bar.n
    if not evaluation.grades:
        raise InfiniteWorldError(
            "these images bring no captions: give --prompts, or add a metadata.csv with file_name and caption"
            if evaluation.extra
            else "there are no images to score"
        )
    for name, prompt in evaluation.prompts.items():
        if name not in evaluation.grades:
            evaluation.missing.append(name)
            evaluation.grades[name] = [Grade(prompt.target, Reading(), 0.0, "no image")]
            yield Scored(name, "", None, evaluation.grades[name][0], "missing")


def _batches(evaluation: Evaluation, source: Source, most: int) -> Iterator[list[Item]]:
    size = 0
    batch: list[Item] = []
    for sample, name in _matched(evaluation, source):
        if not name or not sample.load:
            evaluation.extra.append(sample.name)
            continue
        content, participant = sample.load(), (sample.row or {}).get("participant")
        if isinstance(content, str) and opens_reasoning(evaluation.prompts[name].caption):
            content = "<think>" + content
        who = str(participant) if participant else None
        sight = evaluation.sights.get(content) if evaluation.sights else None
        batch.append(Item(name, sample.name, content, evaluation.prompts[name], who, sight))
        size += size_of(content) + REPLY_BYTES * (isinstance(content, str) and not sight)
        if len(batch) >= most or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _matched(evaluation: Evaluation, source: Source) -> Iterator[tuple[Sample, str | None]]:
    """Yield each sample with its prompt's id. The names are judged first, except a stream's, which are judged last."""
    if not evaluation.prompts:
        yield from ((sample, _own_id(sample, evaluation.prompts)) for sample in source.samples)
        return
    if source.listing is not None:
        matching = match_names(source.listing, evaluation.prompts, evaluation.naming)
        yield from ((sample, matching.ids.get(sample.name)) for sample in source.samples)
    else:
        ids, listing = Ids(evaluation.prompts), {}
        for sample in source.samples:
            listing[sample.name] = id_of(sample.row or {})
            yield sample, id_of_sample(sample.name, listing[sample.name], ids, evaluation.naming or "file")
        matching = match_names(listing, evaluation.prompts, evaluation.naming)
    evaluation.naming, evaluation.rival_naming = matching.naming, matching.rival


def _own_id(sample: Sample, prompts: dict[str, Prompt]) -> str | None:
    if sample.row is None:
        return None
    name, prompt = id_of(sample.row) or sample.name, prompt_of(sample.row, sample.name)
    if prompts.setdefault(name, prompt).target != prompt.target:
        raise InfiniteWorldError(f"{sample.name}: another row with the id {name!r} asks for something else")
    return name


def _portable(item: Item) -> Item:
    """Put a file's bytes in place of its path, since a cluster's workers may not share this disk."""
    try:
        return item._replace(content=item.content.read_bytes()) if isinstance(item.content, Path) else item
    except OSError as error:
        return item._replace(content=ImageError(str(error.strerror or error)))


def _grade_with_version(version: str, reader: Reader, keep_all: bool, batch: list[Item]) -> list[Scored]:
    if version != METRIC_VERSION:
        raise InfiniteWorldError(f"a worker has metric version {METRIC_VERSION}, not {version}; install one release")
    return grade_batch(reader, keep_all, batch)
