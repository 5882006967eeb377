"""A dataset folder is changed so that a crash at any moment leaves it either loading whole or not at all.

Shards gather in a hidden folder that `datasets` ignores. When all are there they move into place,
under names that no other build shares. Replacing the card then switches readers to them in one
step, and only after that are the shards of the replaced build deleted.
"""

import contextlib
import json
import shutil
from dataclasses import asdict
from pathlib import Path

from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.saving import replacing, save

from .card import Card, unfinished_card, updated_card
from .manifest import MANIFEST, Config, Manifest, is_whole, manifest_text, parse_manifest
from .shards import Shard

STAGE = ".building"


class Folder:
    """This is a dataset's folder on disk, with its card and the hidden stage in which new shards gather."""

    def __init__(self, path: Path) -> None:
        self.path, self.stage, self.card = path, path / STAGE, path / "README.md"

    def check(self, name: str) -> Manifest:
        """Check that a build of `name` would replace nothing of a user's, and return the folder's builds."""
        for path in (self.path, self.path / name):
            if path.is_file():
                raise InfiniteWorldError(f"cannot use {path}: it is a file")
        manifest = self.path / MANIFEST
        configs = parse_manifest(manifest.read_bytes(), manifest) if manifest.exists() else {}
        if self.card.exists() and name in self.read_card().users_configs() - configs.keys():
            raise InfiniteWorldError(f"{self.card} has a config {name} that we did not build; rename it, or the world")
        return configs

    def claim(self, name: str) -> Manifest:
        """Check the folder as `check` does, give it a card if it has none, and return its builds."""
        configs = self.check(name)
        if not self.card.exists():
            save(self.card, (updated_card(Card.of_template(), configs) if configs else unfinished_card(name)).text())
        return configs

    def read_card(self) -> Card:
        """Return the folder's README.md, and refuse one that is not our card."""
        card = Card.parse(self.card.read_bytes(), self.card)
        if not card.has_table:
            raise InfiniteWorldError(f"{self.card} is not an Infinite World card; move it, or build elsewhere")
        return card

    def stage_shard(self, shard: Shard, content: bytes) -> None:
        """Put a new shard and its record in the stage, where a resumed build will find them."""
        save(self.stage / f"{shard.path}.data", content)
        save(self.stage / f"{shard.path}.record", json.dumps(asdict(shard)))

    def staged(self, path: str) -> Shard | None:
        """Return the shard that an earlier run left for this path, or None if there is no whole one."""
        try:
            shard = Shard(**json.loads((self.stage / f"{path}.record").read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return None
        return shard if is_whole(self.stage / f"{path}.data", shard) or is_whole(self.path / path, shard) else None

    def finish(self, configs: Manifest, config: Config) -> None:
        """Move a config's shards into place, list it beside `configs`, and delete the shards that it replaces."""
        name = config.world.name
        replaced = {shard.path for shard in configs[name].shards} if name in configs else set()
        configs = configs | {name: config}
        (self.path / name).mkdir(exist_ok=True)
        # Both drafts are written first, so a full disk cannot leave the card ahead of the manifest.
        with replacing(self.path / MANIFEST) as manifest, replacing(self.card) as new_card:
            manifest.write_bytes(manifest_text(configs).encode())
            new_card.write_bytes(updated_card(self.read_card(), configs).text().encode())
            for shard in config.shards:
                with contextlib.suppress(FileNotFoundError):  # it is in place already
                    (self.stage / f"{shard.path}.data").replace(self.path / shard.path)
        for path in replaced - {shard.path for shard in config.shards}:
            (self.path / path).unlink(missing_ok=True)
        shutil.rmtree(self.stage / name, ignore_errors=True)
