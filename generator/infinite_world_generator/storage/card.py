"""The card is a built folder's README.md. Its YAML tells `load_dataset` and the viewer which files make each split.

Only our own configs and the table of builds are rewritten, so whatever a user adds to the card stays.
"""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import datasets
import yaml

from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..worlds.features import features_of
from ..worlds.holding_out import held_out_in_words
from .manifest import Config
from .shipped import ROOT

CARD = "README.md"
START, END = "<!-- infinite-world: builds -->", "<!-- infinite-world: end of builds -->"
UNFINISHED = "this-build-is-unfinished--run-infinite-world-build-again"
TABLE = re.compile(f"{START}.*{END}", re.DOTALL)
BUILT_KEYS = ("dataset_info", "configs")  # of the YAML
_DESCRIPTION = "Dataset version"  # the start of the description of each config that we list


def template() -> str:
    """Return the text of the card that a new folder starts from, without the pictures that only a clone has."""
    text = (ROOT / "dataset_card.md").read_text(encoding="utf-8")
    return re.sub(r"^!\[.*\]\(docs/.*\)\n\n", "", text, flags=re.MULTILINE)


class Card(NamedTuple):
    """A card is a README.md: its YAML metadata, and the Markdown below that."""

    metadata: dict[str, Any]
    body: str

    @classmethod
    def parse(cls, content: bytes, place: object = "the README.md on the Hub") -> "Card":
        """Split a README.md, which may lack either part. `place` is what an error calls it."""
        try:
            text = content.decode("utf-8-sig").replace("\r\n", "\n")
            parts = re.fullmatch(r"\s*---[ \t]*\n(.*?)^---[ \t]*$\n?(.*)", text, re.DOTALL | re.MULTILINE)
            return cls(dict(yaml.safe_load(parts[1]) or {}), parts[2]) if parts else cls({}, text)
        except (yaml.YAMLError, TypeError, ValueError) as error:
            raise InfiniteWorldError(f"{place} is malformed: {' '.join(str(error).split())}") from None

    @classmethod
    def of_template(cls) -> "Card":
        """Return the card that a new folder starts from."""
        return cls.parse(template().encode())

    @property
    def has_table(self) -> bool:
        """A card of ours has a table of builds."""
        return bool(TABLE.search(self.body))

    def text(self) -> str:
        """Join the two parts into a README.md."""
        return f"---\n{yaml.safe_dump(self.metadata, sort_keys=False, allow_unicode=True, width=200)}---\n{self.body}"

    def entries(self, key: str) -> dict[str, dict[str, Any]]:
        """Return by config the entries under a key of the YAML, which holds either a list of them or just one."""
        found = self.metadata.get(key)
        listed = found if isinstance(found, list) else [found]
        return {str(entry.get("config_name", "default")): entry for entry in listed if isinstance(entry, dict)}

    def users_configs(self) -> set[str]:
        """Return the names of the configs that no build wrote."""
        return {
            name
            for name, entry in self.entries("configs").items()
            if entry.get("data_files") != UNFINISHED and not str(entry.get("description")).startswith(_DESCRIPTION)
        }


def unfinished_card(name: str) -> Card:
    """Return the card for a folder whose first build is under way.

    Without a card, `load_dataset` would serve whatever files it found. This one makes it fail, and say why.
    """
    metadata, body = Card.of_template()
    return Card(metadata | {"configs": [{"config_name": name, "data_files": UNFINISHED}]}, body)


def updated_card(card: Card, configs: Mapping[str, Config], on_hub: Card | None = None) -> Card:
    """Return a card whose YAML and table list `configs`.

    The configs that its owner added stay, and so does their choice of a default. For a repository, these are taken from
    its own card, `on_hub`, which loses no config at all.
    """
    names, earlier = sorted(configs, key=lambda name: (name != "3-9", name)), on_hub or card
    listed = earlier.entries("configs")
    ours = {*names, *(() if on_hub else listed.keys() - card.users_configs())}
    metadata = {key: value for key, value in card.metadata.items() if key != "dataset_info"}
    datasets.info.DatasetInfosDict({name: _info(configs[name]) for name in names}).to_dataset_card_data(metadata)
    metadata["configs"] = [_entry(configs[name]) for name in names]
    for key in BUILT_KEYS:
        if others := [entry for name, entry in earlier.entries(key).items() if name not in ours]:
            metadata[key] = [*Card(metadata, "").entries(key).values(), *others]
    default = next((name for name, entry in listed.items() if entry.get("default")), None)
    if default is None or default in ours:
        is_chosen = default in names and default != next(name for name in names if name in listed)
        metadata["configs"][names.index(default) if default and is_chosen else 0]["default"] = True
    lines = ["| Config | Size | Seed | Dataset version | Rows | Held out | Digest |", "|---" * 7 + "|"]
    table = "\n".join([START, "", *lines, *(_table_row(configs[name]) for name in names), "", END])
    return Card(metadata, TABLE.sub(lambda _: table, card.body) if card.has_table else f"{card.body}\n{table}\n")


def _entry(config: Config) -> dict[str, Any]:
    patterns = {shard.split: re.sub(r"-\d+(?=-of-\d+-\w+\.parquet$)", "-*", shard.path) for shard in config.shards}
    return {
        "config_name": config.world.name,
        # The cache of `datasets` is keyed by this text. Without the digest, a rebuilt folder serves its old rows.
        "description": f"{_DESCRIPTION} {config.dataset_version}, seed {config.seed}, digest {config.digest}",
        "data_files": [{"split": split, "path": pattern} for split, pattern in patterns.items()],
    }


def _info(config: Config) -> datasets.DatasetInfo:
    splits = datasets.SplitDict()
    for split, rows in config.rows.items():
        size = sum(shard.bytes for shard in config.shards if shard.split == split)
        splits.add(datasets.SplitInfo(split, num_bytes=size, num_examples=rows))
    size = sum(shard.bytes for shard in config.shards)
    return datasets.DatasetInfo(
        features=features_of(config.world), splits=splits, download_size=size, dataset_size=size
    )


def _table_row(config: Config) -> str:
    world = config.world
    rows = ", ".join(f"{rows:,} {split}" for split, rows in config.rows.items())
    held = held_out_in_words(world.held_out or {})
    cells = f"`{world.name}`", world.size, config.seed, config.dataset_version, rows, held, config.digest
    return f"| {' | '.join(map(str, cells))} |"
