import itertools
import json
import sys
import zipfile
from pathlib import Path

import datasets
import evaluate
from helpers import run
from hub import FENCE

import infinite_world


def test_publish_replace_and_load(hub, cli, monkeypatch):
    settings = {"HF_ENDPOINT": hub.url, "HF_HUB_OFFLINE": False, "USE_PARQUET_EXPORT": False}
    settings |= {"HF_EVALUATE_OFFLINE": False, "HUB_EVALUATE_URL": hub.url + "/spaces/{path}/resolve/{revision}/{name}"}
    for config, name in itertools.product((datasets.config, evaluate.config), settings):
        monkeypatch.setattr(config, name, settings[name], raising=False)
    for world in ("3-9", "3-4"):
        infinite_world.build(world, "old", per_class=1, workers=1)
    cli("publish", "user/repo", "--folder", "old", "--metric", "user/zsi", "--private")
    assert hub.private == {"datasets/user/repo": True, "spaces/user/zsi": True}
    infinite_world.build(out="new", per_class=1, seed=1, workers=1)
    assert "removed 3 old" in cli("publish", "user/repo", "--folder", "new")
    assert len(hub.repos["datasets/user/repo"]) == 2 + 2 * 3

    data = datasets.load_dataset("user/repo", "3-9")["zero_shot"]
    assert data[0]["vertices"] == infinite_world.sample("3-9", "zero_shot", seed=1)["vertices"]
    assert datasets.get_dataset_config_names("user/repo") == ["3-9", "3-4"]
    streamed = [row["image"] for row in datasets.load_dataset("user/repo", "3-9", streaming=True)["zero_shot"]]
    assert evaluate.load("user/zsi").compute(predictions=streamed, references=data["caption"])["zsi"] == 100
    cli("score", "user/repo", "--config", "3-9", "--split", "zero_shot", "--workers", 1)
    assert json.loads(Path("report/summary.json").read_text())["zsi"] == 100

    for name, content in hub.repos["spaces/user/zsi"].items():
        Path("space", name).parent.mkdir(parents=True, exist_ok=True)
        Path("space", name).write_bytes(content)
    code = "from infinite_world_generator.storage.shipped import metric_path; print(metric_path())"
    assert "/space/" in run(sys.executable, "-c", code, cwd="space", env=hub.env | {"PYTHONPATH": str(FENCE)})
    python, option, module, *arguments = json.loads(Path("space/Dockerfile").read_text().partition("CMD ")[2])
    assert (python, option) == ("python", "-m") and Path("space", module, "__main__.py").exists()
    assert "--host" in cli(*arguments, "--help")  # an unknown option would be refused first
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "space")
    wheel = zipfile.ZipFile(next(Path("space/dist").iterdir()))
    names = wheel.namelist()
    assert b'extra == "app"' in wheel.read(next(name for name in names if name.endswith("/METADATA")))
    assert {"infinite_world.py", "infinite_world_generator/files/zsi/zsi.py"} <= set(names)


def test_refusals(hub, cli, built, monkeypatch):
    line = ("publish", "user/repo", "--folder", built)
    for token, advice in (("", "hf auth login"), ("hf_other", "check that the token may write")):
        with monkeypatch.context() as patch:
            patch.setenv("HF_TOKEN", token)
            assert advice in cli(*line, fails=True)
    hub.repos["datasets/user/repo"], hub.private["datasets/user/repo"] = {}, False
    assert "exists and is public" in cli(*line, "--private", fails=True)
    assert hub.repos == {"datasets/user/repo": {}}


def test_a_dry_run_needs_no_token_and_no_network(cli, built):
    printed = cli("publish", "user/repo", "--folder", built, "--metric", "user/zsi", "--dry-run")
    assert "Would upload 5 files to user/repo" in printed and "\n  zsi.py" in printed
