"""A built folder, or the metric's Space, is uploaded to the Hugging Face Hub.

The card goes up after the files that it names, and replaced files are removed after that. So a repository that loaded
before still loads at every moment, and an upload that was cut short can be resumed.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..storage.card import CARD, UNFINISHED, Card, updated_card
from ..storage.folder import Folder
from ..storage.manifest import MANIFEST, Manifest, manifest_text, parse_manifest
from ..storage.shipped import ROOT
from .card_merging import dataset_card, merge_cards
from .repository import COMMIT_FILES, Files, Repository, update_repository
from .space import SDK_KEYS, SHIPPED_CARD, SHIPPED_METRIC, space_files, space_settings

MOST_FOLDER_FILES = 10_000  # the Hub's limit
# Until a new repository has its card, `load_dataset` would serve whichever shards had arrived. It also reads this
# file, which makes it fail and say why.
GUARD = ".huggingface.yaml"
_GUARD_TEXT = f"configs:\n- config_name: default\n  data_files: {UNFINISHED.replace('build', 'publish')}\n".encode()


class Upload(NamedTuple):
    """An upload lists the files that were sent to a repository, or would be, and those that were removed."""

    repo: str
    files: Files
    removed: list[str]
    url: str | None  # None after a dry run
    overruled: Sequence[str] = ()  # lines of our card that gave way to edits on the Hub


def publish_dataset(folder: Path, repo: str, private: bool = False, dry_run: bool = False) -> Upload:
    """Upload a built folder to a dataset repository, which is created if it does not exist.

    Configs that only the repository has stay in it, and so do edits to its card. Replaced shards are removed.
    """
    check_repo(repo, "dataset")
    built = Folder(folder)
    configs, local_card = built.built_configs(), built.card()
    shards: Files = {}
    for name, config in configs.items():
        _check_room(name, len(config.shards))
        for shard in config.shards:
            shards[shard.path] = path = folder / shard.path
            if not built.holds(shard.path, shard.sha256):
                raise InfiniteWorldError(f"{path} is missing or damaged; run the same build again to mend it")
    if dry_run:
        index = {CARD: updated_card(local_card, configs).text().encode(), MANIFEST: manifest_text(configs).encode()}
        return Upload(repo, {**shards, **index}, [], None)

    def update(remote: Repository) -> Upload:
        published, their_card, guard = _published(remote), Card.parse(remote.read(CARD) or b""), remote.read(GUARD)
        for name in configs:
            _check_room(name, sum(path.startswith(f"{name}/") for path in {*remote.files, *shards}))
        is_published = bool(published and CARD in remote.files)
        card, overruled = dataset_card(local_card, their_card, published | configs, is_published)
        index = {MANIFEST: manifest_text(published | configs).encode(), CARD: card.text().encode()}
        removed = [path for path in remote.files if _config_of_shard(path) in configs and path not in shards]
        if (
            guard is None
            and "configs" not in their_card.metadata
            and len(shards) + len(index) + len(removed) > COMMIT_FILES
        ):
            remote.change({GUARD: (guard := _GUARD_TEXT)}, {}, [])
        remote.change(shards, {**index, **({GUARD: None} if guard == _GUARD_TEXT else {})}, removed)
        return Upload(repo, {**shards, **index}, removed, remote.url, overruled)

    return update_repository(repo, "dataset", private, update)


def publish_metric(repo: str, private: bool = False, dry_run: bool = False, app: bool = False) -> Upload:
    """Upload the metric to a Space, from which `evaluate.load("USER/zsi")` can load it.

    The Space is static, which is free. With `app`, or if it already does, it runs the web app, which needs a paid plan.
    """
    check_repo(repo, "space")
    files = space_files()
    shipped = (ROOT / "zsi" / CARD).read_bytes()
    if dry_run:
        return Upload(repo, files, [], None)

    def update(remote: Repository) -> Upload:
        base, theirs = (Card.parse(remote.read(path) or b"") for path in (SHIPPED_CARD, CARD))
        ours = Card.parse(shipped)
        settings = space_settings(app or theirs.metadata.get("sdk") in ("docker", "gradio"))
        card, overruled = merge_cards(base if theirs.body else Card({}, ""), ours, theirs)
        overruled = [line for line in overruled if line.partition(":")[0] not in SDK_KEYS]
        card = Card({key: value for key, value in card.metadata.items() if key not in SDK_KEYS} | settings, card.body)
        # The Space has a copy of zsi/, which tells what an earlier upload put at its top level.
        sources = [path for path in remote.files if re.match(r"infinite_world_\w+/", path)]
        uploaded = {*sources, *(path.removeprefix(SHIPPED_METRIC) for path in sources)}
        removed = sorted(uploaded & remote.files.keys() - files.keys())
        # The shipped card is the base of the next merge, so it changes together with the card itself.
        index = {SHIPPED_CARD: shipped, CARD: card.text().encode()}
        remote.change({path: files[path] for path in files if path not in index}, index, removed)
        return Upload(repo, {**files, **index}, removed, remote.url, overruled)

    return update_repository(repo, "space", private, update, str(space_settings(app)["sdk"]))


def check_repo(repo: str, kind: str) -> None:
    """Raise unless `repo` is a usable name for a repository of this kind, which is "dataset" or "space"."""
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", repo, re.ASCII):
        raise InfiniteWorldError(f"a repository is named USER/REPO, not {repo!r}")
    if kind == "space" and not repo.endswith("/zsi"):
        raise InfiniteWorldError(f"`evaluate` finds zsi.py only in a Space named USER/zsi, not {repo}")


def _check_room(config: str, files: int) -> None:
    if files > MOST_FOLDER_FILES:
        raise InfiniteWorldError(
            f"the folder {config} would hold {files:,} files on the Hub, counting those that it replaces, and the "
            f"limit is {MOST_FOLDER_FILES:,}; build fewer rows, or give the world another name"
        )


def _config_of_shard(path: str) -> str | None:
    """Return the config of a file that is named as our shards are, or None for any other file."""
    shard = re.fullmatch(r"([^/]+)/\w+-\d{5,}-of-\d{5,}-[0-9a-f]{10}\.parquet", path)
    return shard[1] if shard else None


def _published(remote: Repository) -> Manifest:
    """Return the configs that the repository's manifest lists."""
    content = remote.read(MANIFEST)
    return {} if content is None else parse_manifest(content, f"the {MANIFEST} of {remote.name}")
