"""The card is a built folder's README.md. Its YAML tells `load_dataset` and the viewer which files make each split.

Only our own configs and the table of builds are rewritten, so whatever a user adds to the card stays.
"""

import re
from collections.abc import Collection, Mapping
from typing import Any

import datasets
import yaml

from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..worlds.features import features_of
from ..worlds.holding_out import held_out_in_words
from .manifest import Config
from .shipped import ROOT

START, END = "<!-- infinite-world: builds -->", "<!-- infinite-world: end of builds -->"
UNFINISHED = "this-build-is-unfinished--run-infinite-world-build-again"
_DESCRIPTION = "Dataset version"  # the start of the description of each config that we list


def template() -> str:
    """Return the text of the card that a new folder starts from, without the pictures that only a clone has."""
    text = (ROOT / "dataset_card.md").read_text(encoding="utf-8")
    return re.sub(r"^!\[.*\]\(docs/.*\)\n\n", "", text, flags=re.MULTILINE)


def split_card(text: str) -> tuple[dict[str, Any], str]:
    """Split a card into its YAML metadata and its Markdown body, and refuse a README.md that is not our card."""
    parts = re.fullmatch(r"---\n(.*?)\n---\n(.*)", text, re.DOTALL)
    if not parts or not re.search(f"{START}.*{END}", parts[2], re.DOTALL):
        raise InfiniteWorldError("it has a README.md that is not an Infinite World card; move that, or build elsewhere")
    try:
        return dict(yaml.safe_load(parts[1])), parts[2]
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise InfiniteWorldError(f"the YAML of its README.md is malformed: {' '.join(str(error).split())}") from None


def unfinished_card(name: str) -> str:
    """Return the card for a folder whose first build is under way.

    Without a card, `load_dataset` would serve whatever files it found. This one makes it fail, and say why.
    """
    metadata, body = split_card(template())
    return _joined(metadata | {"configs": [{"config_name": name, "data_files": UNFINISHED}]}, body)


def updated_card(text: str, configs: Mapping[str, Config]) -> str:
    """Return the card `text` with its configs and its table of builds rewritten to list `configs`."""
    metadata, body = split_card(text)
    names = sorted(configs, key=lambda name: (name != "3-9", name))
    metadata.pop("dataset_info", None)
    datasets.info.DatasetInfosDict({name: _info(configs[name]) for name in names}).to_dataset_card_data(metadata)
    metadata["configs"] = [_entry(configs[name]) for name in names]
    metadata["configs"][0]["default"] = True
    lines = ["| Config | Size | Seed | Dataset version | Rows | Held out | Digest |", "|---" * 7 + "|"]
    lines += [_table_row(configs[name]) for name in names]
    before, after = body.partition(START)[0], body.rpartition(END)[2]
    return _joined(metadata, "\n".join([before + START, "", *lines, "", END + after]))


def users_configs(text: str, built: Collection[str]) -> dict[str, dict[str, Any]]:
    """Return by name the configs that a user added to a card. `built` names those that the manifest lists."""
    return {
        str(entry.get("config_name")): entry
        for entry in _entries(split_card(text)[0], "configs")
        if entry.get("config_name") not in built
        and entry.get("data_files") != UNFINISHED
        and not str(entry.get("description")).startswith(_DESCRIPTION)
    }


def rebuilt_card(text: str, configs: Mapping[str, Config]) -> str:
    """Return a local folder's card as `updated_card` does, but with the configs that a user added to it still there."""
    own, (metadata, body) = users_configs(text, configs), split_card(updated_card(text, configs))
    if any(entry.get("default") for entry in own.values()):
        del metadata["configs"][0]["default"]
    metadata["configs"] += own.values()
    if infos := [it for it in _entries(split_card(text)[0], "dataset_info") if it.get("config_name") in own]:
        metadata["dataset_info"] = _entries(metadata, "dataset_info") + infos
    return _joined(metadata, body)


def _entries(metadata: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    """Return the entries under a key of a card's YAML, which holds either a list of them or just one."""
    found = metadata.get(key)
    return [entry for entry in (found if isinstance(found, list) else [found]) if isinstance(entry, dict)]


def _joined(metadata: Mapping[str, Any], body: str) -> str:
    return f"---\n{yaml.safe_dump(dict(metadata), sort_keys=False, allow_unicode=True, width=200)}---\n{body}"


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
