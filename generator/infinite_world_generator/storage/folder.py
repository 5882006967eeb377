"""A dataset folder is changed so that a crash at any moment leaves it either loading whole or not at all.

Shards gather in a hidden stage that `datasets` ignores. When all are there they move into place, under names that no
other build shares. Replacing the card then switches readers to them in one step, and only after that are the shards of
the replaced build deleted. An object store has no cheap move, so there only the shards' records are staged.
"""

import json
from dataclasses import asdict

from infinite_world_evaluator.support.errors import InfiniteWorldError

from .card import CARD, Card, unfinished_card, updated_card
from .files import Files
from .manifest import MANIFEST, Config, Manifest, manifest_text, parse_manifest
from .shards import Shard

STAGE = ".building"


class Folder(Files):
    """This is a dataset's folder, with its card, its manifest and its stage."""

    def configs(self) -> Manifest:
        """Return the finished builds, of which there may be none."""
        content = self.read(MANIFEST)
        return {} if content is None else parse_manifest(content, f"{self.place}/{MANIFEST}")

    def built_configs(self) -> Manifest:
        """Return the finished builds, or raise an error if there is none."""
        if not self.has(MANIFEST):
            raise InfiniteWorldError(
                f"{self.place} holds no finished build: it has no {MANIFEST}; run `infinite-world build`"
            )
        return self.configs()

    def card(self) -> Card:
        """Return the folder's README.md, and refuse one that is not our card."""
        card = Card.parse(self.read(CARD) or b"", place := f"{self.place}/{CARD}")
        if not card.has_table:
            raise InfiniteWorldError(f"{place} is not an Infinite World card; move it, or build elsewhere")
        return card

    def check(self, name: str) -> Manifest:
        """Check that a build of `name` would replace nothing of a user's, and return the folder's builds."""
        for path in ("", name):
            if self.has(path):
                raise InfiniteWorldError(f"cannot use {f'{self.place}/{path}'.rstrip('/')}: it is a file")
        configs = self.configs()
        if self.has(CARD) and name in self.card().users_configs() - configs.keys():
            raise InfiniteWorldError(
                f"{self.place}/{CARD} has a config {name} that we did not build; rename it, or the world"
            )
        return configs

    def claim(self, name: str) -> Manifest:
        """Check the folder as `check` does, give it a card if it has none, and return its builds."""
        configs = self.check(name)
        if not self.has(CARD):
            card = updated_card(Card.of_template(), configs) if configs else unfinished_card(name)
            self.write(CARD, card.text().encode())
        return configs

    def stage(self, shard: Shard, content: bytes) -> None:
        """Write a new shard and then its record, where a resumed build will find them."""
        self.write(f"{STAGE}/{shard.path}.data" if self.is_local else shard.path, content)
        self.write(f"{STAGE}/{shard.path}.record", json.dumps(asdict(shard)).encode())

    def staged(self, path: str) -> Shard | None:
        """Return the shard that an earlier run left for this path, or None if there is no whole one."""
        try:
            shard = Shard(**json.loads(self.read(f"{STAGE}/{path}.record") or b""))
        except (ValueError, TypeError):
            return None
        return shard if any(self.holds(name, shard.sha256) for name in (f"{STAGE}/{path}.data", path)) else None

    def finish(self, configs: Manifest, config: Config) -> None:
        """Move a config's shards into place, list it beside `configs`, and delete the shards that it replaces."""
        name, paths = config.world.name, {shard.path for shard in config.shards}
        staged, card = set(self.names_in(f"{STAGE}/{name}")), self.card()
        if not staged and configs.get(name) == config and config.digest in card.text():
            return
        replaced = {shard.path for shard in configs[name].shards} if name in configs else set()
        abandoned = {it.removeprefix(f"{STAGE}/").removesuffix(".record") for it in staged if it.endswith(".record")}
        configs = configs | {name: config}
        # Both drafts are written first, so a full disk cannot leave the card ahead of the manifest.
        drafts = {CARD: updated_card(card, configs).text(), MANIFEST: manifest_text(configs)}
        for path, text in drafts.items():
            self.write(f"{STAGE}/{name}/{path}.data", text.encode())
        for path in paths:
            if f"{STAGE}/{path}.data" in staged:
                self.move(f"{STAGE}/{path}.data", path)
        for path in drafts:
            self.move(f"{STAGE}/{name}/{path}.data", path)
        for path in [*(replaced | abandoned) - paths, *self.names_in(f"{STAGE}/{name}")]:
            self.remove(path)
