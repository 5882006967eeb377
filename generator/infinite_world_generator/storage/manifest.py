"""`manifest.json` records the world, seed, versions and shards of each config in a folder."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, PlainSerializer, PlainValidator, TypeAdapter

from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..worlds.checks import checked
from ..worlds.configs import world_of
from ..worlds.world import World
from .shards import Shard

MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Config:
    """A config is one finished build of a world, as the manifest records it.

    `metric_version` is that of the reader which confirmed its rows. Manifests from before version 3 do not state it.
    """

    world: Annotated[World, PlainValidator(world_of), PlainSerializer(World.settings)]
    seed: int
    dataset_version: str
    shards: tuple[Shard, ...]
    metric_version: str | None = None

    @property
    def digest(self) -> str:
        """Return a short hash of all the rows, which does not depend on how their files are compressed."""
        return hashlib.sha256("".join(shard.digest for shard in self.shards).encode()).hexdigest()[:16]

    @property
    def rows(self) -> dict[str, int]:
        """Return the number of rows in each split."""
        return {split: sum(shard.rows for shard in self.shards if shard.split == split) for split in self.world.splits}

    @property
    def first_try(self) -> tuple[float, float]:
        """Return the share of figures that the evaluator confirmed at once: of all, and in the worst class."""
        world, redrawn = self.world, sum((Counter(shard.redrawn) for shard in self.shards), Counter[str]())
        worst = 0.0
        for name, times in redrawn.items():
            figure, count, color = name.split()
            is_held_out = (figure, int(count), color) in world.held_out_classes
            rows = sum(world.per_class[split] for split in world.splits if (split == "zero_shot") == is_held_out)
            worst = max(worst, times / rows)
        return 1 - redrawn.total() / sum(self.rows.values()), 1 - worst


Manifest = dict[str, Config]


class _ManifestFile(BaseModel):
    format: Literal[1]
    configs: Manifest


def manifest_text(configs: Mapping[str, Config]) -> str:
    """Return the JSON of a manifest that lists these configs."""
    stored = _ManifestFile.model_construct(format=1, configs=dict(sorted(configs.items())))
    return json.dumps(stored.model_dump(exclude_none=True), indent=1) + "\n"


def parse_manifest(content: bytes, place: object) -> Manifest:
    """Return a manifest's configs by name, and refuse a malformed one or one whose paths leave their folder."""
    try:
        configs = checked(TypeAdapter(_ManifestFile), json.loads(content)).configs
        for name, config in configs.items():  # these paths get deleted and uploaded
            if name != config.world.name or not config.shards:
                raise ValueError(f"{name} has no shards of its own")
            for shard in config.shards:
                if not re.fullmatch(rf"{name}/[\w-]+\.parquet", shard.path):
                    raise ValueError(f"{shard.path!r} is not a shard of {name}")
    except (ValueError, RecursionError) as error:
        raise InfiniteWorldError(f"{place} is not a usable manifest: {error}") from None
    return configs
