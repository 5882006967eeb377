"""`manifest.json` records the world, seed, dataset version and shards of each config in a folder."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..worlds.configs import world_of
from ..worlds.world import World
from .shards import Shard

MANIFEST = "manifest.json"
MANIFEST_FORMAT = 1


@dataclass(frozen=True)
class Config:
    """A config is one finished build of a world, as the manifest records it."""

    world: World
    seed: int
    dataset_version: str
    shards: tuple[Shard, ...]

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
            rows = (
                world.per_class["zero_shot"]
                if is_held_out
                else world.per_class["train"] + world.per_class["validation"]
            )
            worst = max(worst, times / rows)
        return 1 - redrawn.total() / sum(self.rows.values()), 1 - worst


Manifest = dict[str, Config]


def manifest_text(configs: Mapping[str, Config]) -> str:
    """Return the JSON of a manifest that lists these configs."""
    stored = {name: asdict(config) | {"world": config.world.settings()} for name, config in sorted(configs.items())}
    return json.dumps({"format": MANIFEST_FORMAT, "configs": stored}, indent=1) + "\n"


def read_manifest(path: Path) -> Manifest:
    """Read a manifest's configs by name, and refuse a malformed one or one whose paths leave their folder."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != MANIFEST_FORMAT:
            raise InfiniteWorldError(f"it has format {stored['format']!r}, and this release reads {MANIFEST_FORMAT}")
        configs = {
            name: Config(
                world_of(it["world"]), it["seed"], it["dataset_version"], tuple(Shard(**each) for each in it["shards"])
            )
            for name, it in stored["configs"].items()
        }
        for name, config in configs.items():  # these paths get deleted and uploaded
            for shard in config.shards:
                if not re.fullmatch(rf"{config.world.name}/[\w-]+\.parquet", shard.path) or name != config.world.name:
                    raise InfiniteWorldError(f"{shard.path!r} is not a shard of {name}")
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InfiniteWorldError(f"{path} is not a usable manifest: {cause}") from None
    return configs


def built_configs(folder: Path) -> Manifest:
    """Return the configs of a built folder, or raise an error if it holds no finished build."""
    if not (folder / MANIFEST).is_file():
        raise InfiniteWorldError(f"{folder} holds no finished build: it has no {MANIFEST}; run `infinite-world build`")
    return read_manifest(folder / MANIFEST)


def is_whole(path: Path, shard: Shard) -> bool:
    """Say whether the file at `path` exists and has the bytes that the shard's record names."""
    if not path.is_file():
        return False
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == shard.sha256
