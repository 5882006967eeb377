"""Check a built folder against its manifest, and read every image again.

An image that today's reader misreads is a fault only if that reader confirmed it. Where an earlier one did, the folder
is still as it was built, and the image is only noted.
"""

import functools
import hashlib
import io
import os
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow.parquet as pq
from tqdm.auto import tqdm

from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.language.parsing import to_target
from infinite_world_evaluator.reading.methods import read
from infinite_world_evaluator.reading.tolerances import METRIC_VERSION
from infinite_world_evaluator.scoring.grading import grade
from infinite_world_evaluator.support.parallel import run_jobs

from ..worlds.published import published_attempt
from .card import CARD
from .folder import Folder
from .manifest import Config
from .shards import ROW_GROUP, Shard, row_digest


class Verification(NamedTuple):
    """This holds the number of rows that a folder's manifest lists, and the faults and notes in words."""

    rows: int
    faults: list[str]
    notes: list[str]


def verify(folder: str | os.PathLike[str], workers: int | None = None, progress: bool = True) -> Verification:
    """Check a built folder."""
    root, faults, notes = Folder(folder), list[str](), list[str]()
    configs, card = root.built_configs(), root.read(CARD) or b""
    for name, config in configs.items():
        if config.digest.encode() not in card:
            faults.append(f"README.md does not list the manifest's build of {name}")
        strays = set(root.names_in(name)) - {shard.path for shard in config.shards}
        ending = config.shards[0].path.rpartition("-")[2]  # the card's patterns would load any file that has it
        faults += [f"{path} is not in the manifest" for path in sorted(strays) if path.endswith(ending)]
        images = bytearray()
        with tqdm(desc=name, total=sum(config.rows.values()), unit=" rows", disable=not progress) as bar:
            outcomes = run_jobs(
                functools.partial(_check_shard, root, replace(config, shards=())), config.shards, workers
            )
            for (shard_faults, shard_notes, hashes), shard in zip(outcomes, config.shards, strict=True):
                faults += shard_faults
                notes += shard_notes
                images += hashes
                bar.update(shard.rows)
        if repeats := len(images) // 16 - len(np.unique(np.frombuffer(images, "V16"))):
            faults.append(f"{repeats} images of {name} occur twice")
    return Verification(sum(sum(config.rows.values()) for config in configs.values()), faults, notes)


def _check_shard(root: Folder, config: Config, shard: Shard) -> tuple[list[str], list[str], bytes]:
    """Return a shard's faults, its notes, and a hash of each of its images."""
    content = root.read(shard.path)
    if content is None or hashlib.sha256(content).hexdigest() != shard.sha256:
        return [f"{shard.path} is {'missing' if content is None else 'changed or damaged'}"], [], b""
    faults, notes, hashes, digest = list[str](), list[str](), list[bytes](), hashlib.sha256()
    for batch in pq.ParquetFile(io.BytesIO(content)).iter_batches(ROW_GROUP):
        for row in batch.to_pylist():
            pixels = load_image(row["image"])
            digest.update(row_digest(row, pixels))
            hashes.append(hashlib.sha256(pixels.data).digest()[:16])
            if reason := grade(read(pixels), to_target(row)).reason:
                attempt = published_attempt(config.world, config.seed, shard.split, shard.start + len(hashes) - 1)
                is_todays = config.metric_version == METRIC_VERSION and attempt is None
                (faults if is_todays else notes).append(f"{row['id']} in {shard.path} reads as {reason}")
    if digest.hexdigest() != shard.digest:
        faults.append(f"the rows of {shard.path} are not those of the manifest")
    return faults, notes, b"".join(hashes)
