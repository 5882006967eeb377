"""A shard is one Parquet file of rows. Making it touches no disk, so the job can run anywhere, and twice."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from infinite_world_evaluator.reading.tolerances import METRIC_VERSION
from infinite_world_evaluator.support.arrays import Bytes
from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.parallel import in_batches

from ..drawing.rows import DATASET_VERSION, make_row
from ..worlds.world import World

# A figure is drawn again if the reader rejects it, so another reader may give other rows. No config mixes the two.
VERSIONS = f"dataset version {DATASET_VERSION} and metric version {METRIC_VERSION}"
ROW_GROUP = 100  # rows; what the Hub's viewer wants of image datasets
SHARD_ROWS = ((128, 2000), (1024, 500), (2**31, 100))  # up to this size, this many rows: a few seconds of work


@dataclass(frozen=True)
class Job:
    """A job holds all that a worker needs to make one shard. One that mends a build has the `digest` to match."""

    world: World
    seed: int
    split: str
    indices: range
    path: str
    schema: pa.Schema
    versions: str
    digest: str | None = None


@dataclass(frozen=True)
class Shard:
    """This is the manifest's record of one Parquet file.

    `sha256` is of the file, whose compression may differ between library releases. `digest` is of
    the pixels and the other columns, which may not. `redrawn` counts rejected first tries by class.
    """

    path: str
    split: str
    start: int
    rows: int
    bytes: int
    sha256: str
    digest: str
    redrawn: dict[str, int]

    @property
    def indices(self) -> range:
        """These are the places of its rows in their split."""
        return range(self.start, self.start + self.rows)


def build_id(world: World, seed: int) -> str:
    """Return a short hash of all that decides a build's rows. It ends the name of each of its shards."""
    return hashlib.sha256(json.dumps([VERSIONS, world.settings(), seed]).encode()).hexdigest()[:10]


def plan_jobs(world: World, seed: int, schema: pa.Schema) -> Iterator[Job]:
    """Yield a job for each shard of a build. Their bounds depend on the world alone, never on the workers."""
    step = next(rows for size, rows in SHARD_ROWS if int(world.size or 0) <= size)
    identity = build_id(world, seed)
    for split in world.splits:
        starts = range(0, world.rows(split), step)
        for number, start in enumerate(starts):
            path = f"{world.name}/{split}-{number:05d}-of-{len(starts):05d}-{identity}.parquet"
            yield Job(world, seed, split, range(start, min(start + step, starts.stop)), path, schema, VERSIONS)


def make_shard(job: Job) -> tuple[Shard, bytes]:
    """Draw a job's rows, and return the shard's record and the bytes of its Parquet file."""
    if job.versions != VERSIONS:
        raise InfiniteWorldError(f"a worker has {VERSIONS}, not {job.versions}")
    sink, digest, redrawn = pa.BufferOutputStream(), hashlib.sha256(), Counter[str]()
    with pq.ParquetWriter(sink, job.schema, compression="zstd", write_page_index=True) as writer:
        for indices in in_batches(job.indices, ROW_GROUP):
            group = []
            for index in indices:
                row = make_row(job.world, job.seed, job.split, index)
                group.append(row.columns())
                digest.update(row_digest(group[-1], row.pixels))
                if row.tries > 1:
                    redrawn[" ".join(map(str, row.text[2:]))] += 1
            writer.write_table(pa.Table.from_pylist(group, job.schema))
    if job.digest not in (None, digest.hexdigest()):
        raise InfiniteWorldError(
            f"{job.path} is missing or damaged, and this release draws some of its rows differently; "
            f"restore the file, or pass --overwrite to draw all of {job.world.name} again"
        )
    content = sink.getvalue().to_pybytes()
    digests = hashlib.sha256(content).hexdigest(), digest.hexdigest()
    return Shard(job.path, job.split, job.indices.start, len(job.indices), len(content), *digests, {**redrawn}), content


def row_digest(columns: Mapping[str, Any], pixels: Bytes) -> bytes:
    """Hash a row's pixels and its other columns, so that the PNG encoder has no effect on the result."""
    text = json.dumps([value for key, value in columns.items() if key != "image"])
    digest = hashlib.sha256(text.encode())
    digest.update(pixels.data)
    return digest.digest()
