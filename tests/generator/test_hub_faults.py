"""Publishing loses nothing when the Hub fails, or when the owner edits the repository."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import datasets
import pytest
from hub import serving

import infinite_world
from infinite_world_generator.hub import publishing, repository
from infinite_world_generator.storage import shards
from infinite_world_generator.storage.card import Card

REPO, SPACE = "datasets/user/repo", "spaces/user/zsi"


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """A small build of 3-4, and two builds of 3-9 with 12 shards each."""
    root = tmp_path_factory.mktemp("folders")
    infinite_world.build("3-4", root / "small", per_class=1, workers=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shards, "SHARD_ROWS", ((2**31, 18),))
        for seed in (0, 1):
            infinite_world.build("3-9", root / f"large{seed}", seed=seed, per_class=1, workers=1)
    return root


@pytest.fixture(autouse=True)
def with_small_commits_and_no_pauses_between_retries(monkeypatch, hub):
    hub.commit_files = 10
    for module in (publishing, repository):
        monkeypatch.setattr(module, "COMMIT_FILES", 10)
    monkeypatch.setattr("time.sleep", lambda _: None)


@pytest.fixture
def publish(hub, cli, folders):
    return lambda name, **options: cli("publish", "user/repo", "--folder", folders / name, **options)


def card_of(hub, repo=REPO):
    return Card.parse(hub.repos[repo]["README.md"])


def edit(hub, old, new, repo=REPO):
    card = hub.repos[repo]["README.md"].decode()
    assert old in card
    hub.repos[repo]["README.md"] = card.replace(old, new, 1).encode()


def listed_shards(files):
    configs = json.loads(files["manifest.json"])["configs"]
    assert all(config["shards"][0]["path"][-18:].encode() in files["README.md"] for config in configs.values())
    return {shard["path"] for config in configs.values() for shard in config["shards"]}


def test_the_clients_can_reach_only_the_stand_in(hub):
    with serving() as other:
        with pytest.raises(PermissionError):
            socket.create_connection(other.server_address)
        code = f"import socket; socket.socket().connect({other.server_address})"
        assert (
            b"not the stand-in" in subprocess.run([sys.executable, "-c", code], env=hub.env, capture_output=True).stderr
        )
    assert hub.refused.read_text().split() == [other.url] * 2
    hub.refused.write_text("")


@pytest.mark.parametrize("unreadable", ["manifest.json", "README.md", "/tree/"])
@pytest.mark.parametrize("status", [503, 404])
def test_what_cannot_be_read_is_not_taken_for_absent(hub, publish, unreadable, status):
    publish("small")
    before, hub.interfere = dict(hub.repos[REPO]), lambda _, path: unreadable in path and status
    assert str(status) in publish("large0", fails=True)
    assert hub.repos[REPO] == before


def test_every_commit_leaves_a_whole_dataset_and_an_upload_resumes(hub, publish):
    publish("large0")
    hub.repos[REPO]["3-9/notes.parquet"] = b"the owner's"
    uploads, failures = [], []

    def fail_each_commit_once(method, path):
        uploads.extend([path] * (method == "PUT"))
        if "/commit/" in path and len(hub.commits) not in failures:
            failures.append(len(hub.commits))
            return 500

    hub.interfere = fail_each_commit_once
    for _ in range(5):  # two batches of shards, the card, and two batches of removals
        assert "run the same command again" in publish("large1", fails=True)
        assert listed_shards(hub.repos[REPO]) <= hub.repos[REPO].keys()
    publish("large1")
    assert [len(paths) for paths in hub.commits[-5:]] == [10, 2, 2, 10, 2] and "README.md" in hub.commits[-3]
    assert hub.repos[REPO].keys() - listed_shards(hub.repos[REPO]) == {
        "README.md",
        "manifest.json",
        "3-9/notes.parquet",
    }
    assert len(uploads) == 2 * 12  # each batch twice, since its first commit failed, and never a third time
    commits = len(hub.commits)
    publish("large1")
    assert len(hub.commits) == commits


def test_a_first_upload_that_is_cut_short_serves_no_part_of_the_rows(hub, publish, monkeypatch):
    for name, value in {"HF_ENDPOINT": hub.url, "HF_HUB_OFFLINE": False, "USE_PARQUET_EXPORT": False}.items():
        monkeypatch.setattr(datasets.config, name, value)
    hub.interfere = lambda method, _: method == "PUT" and len(hub.commits) == 2 and 503
    assert "503" in publish("large0", fails=True)
    with pytest.raises(FileNotFoundError, match="publish-is-unfinished"):
        datasets.load_dataset("user/repo", streaming=True)
    hub.interfere = lambda *_: None
    publish("large0")
    assert (
        next(iter(datasets.load_dataset("user/repo", streaming=True)["train"]))["id"] == infinite_world.sample()["id"]
    )


def test_the_owners_edits_stay(hub, publish):
    publish("small")
    edit(hub, "license: mit", "license: cc-by-4.0\ngated: true")
    edit(hub, "configs:\n", "configs:\n- config_name: mine\n  data_files: mine.csv\n")
    edit(hub, "- geometry\n", "- geometry\n- our-lab\n")
    edit(hub, "## Splits", "## Our results\n\nWe score 71.\n\n## The splits")
    hub.repos[REPO]["README.md"] = hub.repos[REPO]["README.md"].replace(b"\n", b"\r\n")
    body = card_of(hub).body
    publish("large0")
    card = card_of(hub)
    assert (card.metadata["license"], card.metadata["gated"]) == ("cc-by-4.0", True)
    assert "our-lab" in card.metadata["tags"]
    assert [each["config_name"] for each in card.metadata["configs"]] == ["3-9", "3-4", "mine"]
    assert [line for line in card.body.split("\n") if not line.startswith("| `3-9` | 64 | 0 |")] == body.split("\n")


def test_the_owners_default_config_stays(hub, publish):
    publish("small")
    publish("large0")
    assert [each["config_name"] for each in card_of(hub).metadata["configs"] if each.get("default")] == ["3-9"]
    edit(hub, "  default: true\n", "")
    edit(hub, "configs:\n", "configs:\n- {config_name: mine, data_files: mine.csv, default: true}\n")
    publish("small")
    assert [each["config_name"] for each in card_of(hub).metadata["configs"] if each.get("default")] == ["mine"]


def test_edits_here_and_there_are_merged(hub, cli):
    infinite_world.build("3-4", per_class=1, workers=1)
    cli("publish", "user/repo")
    edit(hub, "# Infinite World\n", "# Their title\n")
    hub.repos[REPO]["README.md"] += b"\nTheir note.\n"
    local = Path("infinite_world/README.md")
    text = local.read_text().replace("# Infinite World\n", "# Our title\n").replace("## Splits", "## Our splits")
    local.write_text(text + "\nOur note.\n")
    assert "was kept:\n  # Our title" in cli("publish", "user/repo")
    card = card_of(hub)
    assert "# Their title" in card.body and "## Our splits" in card.body and "Our title" not in card.body
    assert card.body.endswith("\nTheir note.\n\nOur note.\n")
    cli("publish", "user/repo")
    assert card_of(hub) == card


@pytest.mark.parametrize("card", [b"Ours alone.", b"---\nlicense: apache-2.0\n---\nOurs alone.\n"])
def test_a_card_from_before_the_first_upload_stays(hub, publish, card):
    hub.repos[REPO], hub.private[REPO] = {"README.md": card}, False
    for _ in range(2):
        publish("small")
        body, metadata = card_of(hub).body, card_of(hub).metadata
        assert body.startswith("Ours alone.\n") and body.count("# Infinite World\n") == 1 and "| `3-4` |" in body
        assert metadata["license"] == ("apache-2.0" if b"apache" in card else "mit")


def test_an_edit_during_the_upload_stays(hub, publish):
    publish("small")
    notes = [b"\nWritten meanwhile.\n"]

    def edit_before_a_commit(_, path):
        if "/commit/" in path and notes:
            hub.repos[REPO]["README.md"] += notes.pop()

    hub.interfere = edit_before_a_commit
    publish("large0")
    assert card_of(hub).body.endswith("Written meanwhile.\n") and "| `3-9` |" in card_of(hub).body
    notes += [b"Again.\n"] * 3
    assert "others keep changing it" in publish("large1", fails=True)


def test_a_folder_past_the_hubs_limit_is_refused_before_any_upload(hub, publish, monkeypatch):
    monkeypatch.setattr(publishing, "MOST_FOLDER_FILES", 20)
    publish("large0")
    before = dict(hub.repos[REPO])
    assert "24 files" in publish("large1", fails=True) and hub.repos[REPO] == before


def test_the_space_is_free_unless_the_app_is_asked_for(hub, cli, monkeypatch):
    hub.commit_files = 100
    monkeypatch.setattr(repository, "COMMIT_FILES", 100)
    assert "needs a paid plan, so drop --app" in cli("publish", "--metric", "user/zsi", "--app", fails=True)
    cli("publish", "--metric", "user/zsi")
    settings = card_of(hub, SPACE).metadata
    assert settings["sdk"] == "static" and {settings["app_file"], "zsi.py"} <= hub.repos[SPACE].keys()

    hub.is_paid = True
    cli("publish", "--metric", "user/zsi", "--app")
    for path in ("README.md", publishing.SHIPPED_CARD):  # as an older release left them
        hub.repos[SPACE][path] = hub.repos[SPACE][path].replace(b"## Limits", b"## An old heading")
    edit(hub, "sdk: docker\napp_port: 7860", "sdk: gradio\napp_file: app.py", SPACE)
    hub.repos[SPACE] |= dict.fromkeys(("app.py", f"{publishing.SHIPPED_METRIC}app.py", "mine.py"), b"")
    edit(hub, "## Use", "Ask us for help.\n\n## Use", SPACE)
    cli("publish", "--metric", "user/zsi")
    card = card_of(hub, SPACE)
    assert (card.metadata["sdk"], card.metadata["app_port"]) == ("docker", 7860) and "app_file" not in card.metadata
    assert hub.repos[SPACE].keys() & {"app.py", "mine.py", "Dockerfile"} == {"mine.py", "Dockerfile"}
    assert "Ask us for help." in card.body and "## Limits" in card.body and "An old heading" not in card.body
