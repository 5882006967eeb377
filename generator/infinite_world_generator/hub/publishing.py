"""Upload a built folder, or the metric's Space, to the Hugging Face Hub in one commit."""

import contextlib
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import huggingface_hub as hub
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError

from infinite_world_evaluator.support.errors import InfiniteWorldError

from ..storage.card import updated_card
from ..storage.folder import Folder
from ..storage.manifest import MANIFEST, Manifest, built_configs, is_whole, manifest_text, read_manifest
from .space import space_files


class Upload(NamedTuple):
    """An upload lists the files that were sent to a repository, or would be, and those that were removed."""

    repo: str
    files: dict[str, Path | bytes]
    removed: list[str]
    url: str | None  # None after a dry run


def publish_dataset(folder: Path, repo: str, private: bool = False, dry_run: bool = False) -> Upload:
    """Upload a built folder to a dataset repository, which is created if it does not exist.

    Configs that only the repository has stay in it. The shards of those that are replaced are removed.
    """
    check_repo(repo, "dataset")
    configs, card = built_configs(folder), Folder(folder).card_text()
    shards = [shard for config in configs.values() for shard in config.shards]
    for shard in shards:
        if not is_whole(folder / shard.path, shard):
            raise InfiniteWorldError(
                f"{folder / shard.path} is missing or damaged; run the same build again to mend it"
            )

    def upload(configs: Manifest, removed: list[str]) -> Upload:
        files = {"README.md": updated_card(card, configs).encode(), MANIFEST: manifest_text(configs).encode()}
        return Upload(repo, {**files, **{shard.path: folder / shard.path for shard in shards}}, removed, None)

    if dry_run:
        return upload(configs, [])
    with _repository(repo, "dataset", private) as api:
        published = _published(api, repo)
        replaced = {shard.path for name in configs if name in published for shard in published[name].shards}
        present = set(api.list_repo_files(repo, repo_type="dataset"))
        removed = sorted(replaced & present - {shard.path for shard in shards})
        return _commit(api, upload(published | configs, removed), "dataset")


def publish_metric(repo: str, private: bool = False, dry_run: bool = False) -> Upload:
    """Upload the metric to a Space, from which `evaluate.load("USER/zsi")` can load it."""
    check_repo(repo, "space")
    files = space_files()
    if dry_run:
        return Upload(repo, files, [], None)
    with _repository(repo, "space", private) as api:
        present = api.list_repo_files(repo, repo_type="space")
        removed = [path for path in present if re.match(r"infinite_world_\w+/", path) and path not in files]
        return _commit(api, Upload(repo, files, removed, None), "space")


def check_repo(repo: str, kind: str) -> None:
    """Raise unless `repo` is a usable name for a repository of this kind, which is "dataset" or "space"."""
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", repo, re.ASCII):
        raise InfiniteWorldError(f"a repository is named USER/REPO, not {repo!r}")
    if kind == "space" and not repo.endswith("/zsi"):
        raise InfiniteWorldError(f"`evaluate` finds zsi.py only in a Space named USER/zsi, not {repo}")


@contextlib.contextmanager
def _repository(repo: str, kind: str, private: bool) -> Iterator[hub.HfApi]:
    if hub.get_token() is None:
        raise InfiniteWorldError(
            "publishing needs a Hugging Face token with write access: run `hf auth login`, or set HF_TOKEN"
        )
    api = hub.HfApi()
    try:
        sdk = "gradio" if kind == "space" else None
        api.create_repo(repo, repo_type=kind, private=private or None, exist_ok=True, space_sdk=sdk)
        if private and not api.repo_info(repo, repo_type=kind).private:
            raise InfiniteWorldError(f"{repo} exists and is public; make it private on the Hub, or drop --private")
        yield api
    except HfHubHTTPError as error:
        status = getattr(error.response, "status_code", None)
        advice = "; check that the token may write to it" if status in (401, 403) else ""
        raise InfiniteWorldError(f"the Hub refused {repo} ({status}: {error.server_message}){advice}") from None
    except Exception as error:
        # Releases of huggingface_hub use different HTTP libraries, whose errors share no base class.
        if not type(error).__module__.startswith(("http", "requests")):
            raise
        raise InfiniteWorldError(f"cannot reach the Hub at {api.endpoint}: {error}") from None


def _published(api: hub.HfApi, repo: str) -> Manifest:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            return read_manifest(Path(api.hf_hub_download(repo, MANIFEST, repo_type="dataset", local_dir=scratch)))
        except EntryNotFoundError:
            return {}


def _commit(api: hub.HfApi, upload: Upload, kind: str) -> Upload:
    additions = [hub.CommitOperationAdd(path, content) for path, content in upload.files.items()]
    removals = [hub.CommitOperationDelete(path) for path in upload.removed]
    api.create_commit(upload.repo, [*additions, *removals], commit_message="Publish Infinite World", repo_type=kind)
    return upload._replace(url=f"{api.endpoint}/{kind}s/{upload.repo}")
