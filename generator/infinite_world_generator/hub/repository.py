"""A repository on the Hub is read at one revision, and changed only if nobody has changed it since."""

import contextlib
import hashlib
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import huggingface_hub as hub
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.hf_api import RepoFile

from infinite_world_evaluator.support.errors import InfiniteWorldError
from infinite_world_evaluator.support.parallel import in_batches

Files = dict[str, Path | bytes]
Outcome = TypeVar("Outcome")

COMMIT_FILES = 100  # what the Hub's docs advise for one commit
ATTEMPTS = 3  # at a repository that others keep changing
_RESUME = "run the same command again to go on from there"
_ADVICE = {
    401: "check that the token may write to it",
    402: "a Space with the web app needs a paid plan, so drop --app",
    403: "check that the token may write to it",
    412: f"others keep changing it; {_RESUME}",
}


class Repository:
    """This is a repository as it was when it was read, or after our own last commit."""

    def __init__(self, api: hub.HfApi, name: str, kind: str) -> None:
        self.api, self.name, self.kind, self.url = api, name, kind, f"{api.endpoint}/{kind}s/{name}"
        self.revision = api.repo_info(name, repo_type=kind).sha
        tree = api.list_repo_tree(name, repo_type=kind, revision=self.revision, recursive=True)
        self.files = {each.path: each for each in tree if isinstance(each, RepoFile)}

    def read(self, path: str) -> bytes | None:
        """Return a file's content, or None if it is not listed. A failed download is never taken for absence."""
        if path not in self.files:
            return None
        with tempfile.TemporaryDirectory() as scratch:
            try:
                copy = self.api.hf_hub_download(
                    self.name, path, repo_type=self.kind, revision=self.revision, local_dir=scratch
                )
            except EntryNotFoundError as error:  # the client's word for a 5xx or a time-out, too
                cause = " ".join(str(error.__cause__ or error).split())
                raise InfiniteWorldError(f"cannot read {path} of {self.name}; try again later ({cause})") from None
            return Path(copy).read_bytes()

    def holds(self, path: str, content: Path | bytes) -> bool:
        """Say whether a file with this content is already there."""
        file = self.files.get(path)
        if file is None or file.size != (len(content) if isinstance(content, bytes) else content.stat().st_size):
            return False
        data = content if isinstance(content, bytes) else content.read_bytes()
        if file.lfs:
            return file.lfs.sha256 == hashlib.sha256(data).hexdigest()
        return file.blob_id == hashlib.sha1(b"blob %d\0%b" % (len(data), data)).hexdigest()  # as git names it

    def change(self, first: Files, last: Mapping[str, bytes | None], removed: Sequence[str]) -> None:
        """Upload `first` in batches, then `last` in one commit, and only then delete `removed`.

        In `last`, None deletes a file. Files that are already there are skipped, so a change that was cut short
        goes on from where it stopped. A change that is small enough is a single commit.
        """
        first = {path: content for path, content in first.items() if not self.holds(path, content)}
        last = {path: content for path, content in last.items() if content is None or not self.holds(path, content)}
        if len(first) + len(last) + len(removed) > COMMIT_FILES:
            for batch in in_batches(first.items(), COMMIT_FILES):
                self._commit(dict(batch), "Upload files of Infinite World")
            self._commit(last, "Publish Infinite World")
            for paths in in_batches(removed, COMMIT_FILES):
                self._commit(dict.fromkeys(paths), "Remove replaced files of Infinite World")
        else:
            self._commit({**first, **last, **dict.fromkeys(removed)}, "Publish Infinite World")

    def _commit(self, changes: Mapping[str, Path | bytes | None], message: str) -> None:
        operations = [
            hub.CommitOperationDelete(path) if content is None else hub.CommitOperationAdd(path, content)
            for path, content in changes.items()
        ]
        if operations:
            commit = self.api.create_commit(
                self.name, operations, commit_message=message, repo_type=self.kind, parent_commit=self.revision
            )
            self.revision = commit.oid


def update_repository(
    name: str, kind: str, private: bool, update: Callable[[Repository], Outcome], sdk: str | None = None
) -> Outcome:
    """Create a repository if need be, and call `update` on it. If someone commits meanwhile, read it and call again."""
    if hub.get_token() is None:
        raise InfiniteWorldError(
            "publishing needs a Hugging Face token with write access: run `hf auth login`, or set HF_TOKEN"
        )
    api = hub.HfApi()
    with _plain_errors(api, name):
        api.create_repo(name, repo_type=kind, private=private or None, exist_ok=True, space_sdk=sdk)
        if private and not api.repo_info(name, repo_type=kind).private:
            raise InfiniteWorldError(f"{name} exists and is public; make it private on the Hub, or drop --private")
        for _ in range(ATTEMPTS - 1):
            try:
                return update(Repository(api, name, kind))
            except HfHubHTTPError as error:
                if _status(error) != 412:
                    raise
        return update(Repository(api, name, kind))


def _status(error: HfHubHTTPError) -> int:
    return int(getattr(error.response, "status_code", 0))


@contextlib.contextmanager
def _plain_errors(api: hub.HfApi, name: str) -> Iterator[None]:
    """Turn the client's errors into one line that says what to do."""
    try:
        yield
    except Exception as raised:
        error = raised.__cause__ if isinstance(raised, RuntimeError) else raised  # a failed upload is wrapped
        if isinstance(error, HfHubHTTPError):
            status, message = _status(error), " ".join(str(error.server_message).split())
            raise InfiniteWorldError(
                f"the Hub refused {name} ({status}: {message}); {_ADVICE.get(status, _RESUME)}"
            ) from None
        # Releases of huggingface_hub use different HTTP libraries, whose errors share no base class.
        if isinstance(error, OfflineModeIsEnabled) or type(error).__module__.startswith(("http", "requests")):
            raise InfiniteWorldError(f"cannot reach the Hub at {api.endpoint} ({error}); {_RESUME}") from None
        raise
