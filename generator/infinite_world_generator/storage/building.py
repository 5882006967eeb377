"""Build one config into a folder: plan its shards, make those that are missing, and finish the card."""

import contextlib
import os
import sys
import uuid
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import filelock
from tqdm.auto import tqdm

from infinite_world_evaluator.reading.tolerances import METRIC_VERSION
from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.parallel import count_workers, run_jobs

from ..drawing.rows import DATASET_VERSION
from ..worlds import checks
from ..worlds.configs import WorldLike, to_world
from ..worlds.features import features_of
from ..worlds.world import World
from .cluster import run_on_cluster
from .folder import STAGE, Folder
from .manifest import Config
from .shards import Job, Shard, make_shard, plan_jobs
from .shipped import place_metric

DEFAULT_FOLDER = "infinite_world"
MOST_ROWS = 10**9  # of a build; a stream has no limit


@dataclass(frozen=True)
class Build:
    """This result says what `build` did, and where it put the dataset.

    Attributes:
        path: The dataset's folder, for `load_dataset`; or its URL, as text.
        name: The config's name.
        rows: The rows of each split. Empty after one part of a job array, which finishes nothing.
        drawn: The rows that this call drew. The others were there already.
        first_try: The share of figures that the evaluator confirmed at once.
        worst_first_try: The same in the worst class.
        metric: The folder that holds the metric beside the dataset, if one does.
    """

    path: Path | str
    name: str
    rows: dict[str, int]
    drawn: int
    first_try: float | None = None
    worst_first_try: float | None = None
    metric: Path | None = None


def build(
    world: WorldLike = "3-9",
    out: str | os.PathLike[str] = DEFAULT_FOLDER,
    *,
    seed: int = 0,
    size: int | None = None,
    per_class: int | None = None,
    workers: int | None = None,
    overwrite: bool = False,
    scheduler: str | None = None,
    shard: tuple[int, int] | None = None,
    progress: bool = True,
) -> Build:
    """Write a world's rows as Parquet files that `load_dataset(out, name)` reads. An interrupted build resumes.

    Args:
        world: A config's name, a range of counts such as `"3-15"`, a TOML file or a `World`.
        out: The dataset's folder, or a URL that fsspec can write. Beside a folder that is named `infinite_world`, the
            metric is put in `zsi`.
        seed: Each seed gives other rows.
        size: The image's side in pixels, in place of the world's.
        per_class: The train rows of each class. The other splits get no more than this.
        workers: The number of processes; None for one a core.
        overwrite: Whether to replace a build of the same name that differs, or that an earlier release confirmed.
        scheduler: The address of a Dask scheduler whose workers draw the rows, and write them if they can.
        shard: `(i, n)` to draw only part `i` of `n`, from 0. A last call without it finishes the build.
        progress: Whether to show a progress bar.
    """
    world, seed, workers = to_world(world, size, per_class), checks.whole("seed", seed), count_workers(workers)
    if sum(map(world.rows, world.splits)) > MOST_ROWS:
        raise InfiniteWorldError(f"per_class makes more than a build's limit of {MOST_ROWS:,} rows; use `stream`")
    parts = 1 if shard is None else checks.whole("the number of parts", shard[1], 1)
    part = 0 if shard is None else checks.whole("the part", shard[0], 0, parts - 1)
    folder, jobs = Folder(out), list(plan_jobs(world, seed, features_of(world).arrow_schema))
    folder.check(world.name)  # before the lock, which is a file in the folder
    with contextlib.ExitStack() as lock:
        if isinstance(folder.place, Path):  # an object store has no locks
            lock.enter_context(_locked(folder.place, progress))
        configs = folder.claim(world.name)
        kept, shards = _build_to_keep(folder, configs.get(world.name), world, seed, overwrite)
        if kept:  # its missing shards are drawn again under their own names, and must come out as they were
            jobs = [
                replace(jobs[0], split=it.split, indices=it.indices, path=it.path, digest=it.digest)
                for it in kept.shards
            ]
        jobs = jobs[part::parts]
        shards |= {job.path: it for job in jobs if job.path not in shards and (it := folder.staged(job.path))}
        if shard is not None:  # the parts of a job array write different files, side by side
            lock.close()
        missing = [job for job in jobs if job.path not in shards]
        total, drawn = (sum(len(job.indices) for job in each) for each in (jobs, missing))
        if missing:
            with tqdm(desc=world.name, total=total, initial=total - drawn, unit=" rows", disable=not progress) as bar:
                for made in _drawn(folder, missing, workers, scheduler):
                    shards[made.path] = made
                    bar.update(made.rows)
        if shard is not None:
            return Build(folder.place, world.name, {}, drawn)
        confirmed_by = kept.metric_version if kept else METRIC_VERSION
        config = Config(world, seed, DATASET_VERSION, tuple(shards[job.path] for job in jobs), confirmed_by)
        folder.finish(configs, config)
    place = folder.place
    metric = place.parent / "zsi" if isinstance(place, Path) and place.name == DEFAULT_FOLDER else None
    return Build(
        place, world.name, config.rows, drawn, *config.first_try, metric if metric and place_metric(metric) else None
    )


def _locked(folder: Path, progress: bool) -> contextlib.AbstractContextManager[filelock.BaseFileLock]:
    (folder / STAGE).mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / STAGE / "lock")
    try:
        return lock.acquire(timeout=2)
    except filelock.Timeout:
        if progress:
            print(f"Waiting for another build in {folder} to finish.", file=sys.stderr)
        return lock.acquire()


def _build_to_keep(
    folder: Folder, old: Config | None, world: World, seed: int, overwrite: bool
) -> tuple[Config | None, dict[str, Shard]]:
    """Return the folder's earlier build if it is to stay, and those of its shards that are whole."""
    if old is None:
        return None, {}
    was = asdict(old.world) | {"seed": old.seed, "dataset version": old.dataset_version}
    asked = asdict(world) | {"seed": seed, "dataset version": DATASET_VERSION}
    if was != asked and not overwrite:
        differences = ", ".join(key for key in was if was[key] != asked[key])
        raise InfiniteWorldError(
            f"{folder.place} holds a build of {world.name} that differs in {differences}; "
            "pass --overwrite to replace it, or --out to build elsewhere"
        )
    if overwrite and (was != asked or old.metric_version != METRIC_VERSION):
        return None, {}
    whole = {shard.path: shard for shard in old.shards if folder.holds(shard.path, shard.sha256)}
    return (None, {}) if overwrite and len(whole) < len(old.shards) else (old, whole)


def _drawn(folder: Folder, jobs: list[Job], workers: int, scheduler: str | None) -> Iterator[Shard]:
    """Have the jobs' shards drawn and staged, and yield their records."""
    folder.write(token := f"{STAGE}/{jobs[0].world.name}/{uuid.uuid4().hex}.token", b"token")
    draw = partial(_draw_into, folder, token)
    outcomes = (
        run_jobs(draw, jobs, min(workers, len(jobs))) if scheduler is None else run_on_cluster(draw, jobs, scheduler)
    )
    for shard, content in outcomes:
        if content is not None:
            folder.stage(shard, content)
        yield shard


def _draw_into(folder: Folder, token: str, job: Job) -> tuple[Shard, bytes | None]:
    """Draw a shard in a worker, and write it there. A worker that cannot sends the content back with the record.

    Another machine may have a disk of its own under the same path, so a worker writes only where it sees the token.
    """
    shard, content = make_shard(job)
    with contextlib.suppress(OSError):
        if folder.has(token):
            folder.stage(shard, content)
            return shard, None
    return shard, content
