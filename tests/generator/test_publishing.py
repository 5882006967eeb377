import json
import subprocess
import sys
import zipfile
from pathlib import Path

from helpers import COMMAND, run
from hub import FENCE

import infinite_world

LOAD = """
import datasets, evaluate, json
from infinite_world_cli.main import cli
datasets.config.USE_PARQUET_EXPORT = False
data = datasets.load_dataset("user/repo", "3-9")["zero_shot"]
streamed = list(datasets.load_dataset("user/repo", "3-9", streaming=True)["zero_shot"])
zsi = evaluate.load("user/zsi").compute(predictions=[row["image"] for row in streamed], references=data["caption"])
cli("score user/repo --config 3-9 --split zero_shot --workers 1".split(), standalone_mode=False)
print(json.dumps([zsi["zsi"], zsi["n"], data[0]["vertices"], datasets.get_dataset_config_names("user/repo")]))
"""


def refusal(hub, *arguments, **changes):
    done = subprocess.run([*COMMAND, "publish", *arguments], env=hub.env | changes, capture_output=True, text=True)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    return done.stderr


def test_publish_replace_and_load(hub):
    for world in ("3-9", "3-4"):
        infinite_world.build(world, "old", per_class=1, workers=1)
    run(*COMMAND, "publish", "user/repo", "--folder", "old", "--metric", "user/zsi", "--private", env=hub.env)
    assert hub.private == {"datasets/user/repo": True, "spaces/user/zsi": True}
    infinite_world.build(out="new", per_class=2, seed=1, workers=1)
    assert "removed 3 old" in run(*COMMAND, "publish", "user/repo", "--folder", "new", env=hub.env)
    assert len(hub.repos["datasets/user/repo"]) == 2 + 2 * 3

    vertices = infinite_world.sample("3-9", "zero_shot", seed=1)["vertices"]
    printed = run(sys.executable, "-c", LOAD, env=hub.env)
    assert json.loads(printed.splitlines()[-1]) == [100, 72, vertices, ["3-9", "3-4"]]
    assert json.loads(Path("report/summary.json").read_text())["zsi"] == 100

    for name, content in hub.repos["spaces/user/zsi"].items():
        Path("space", name).parent.mkdir(parents=True, exist_ok=True)
        Path("space", name).write_bytes(content)
    code = "import infinite_world as w; print(w.__file__, w.metric_path())"
    assert run(sys.executable, "-c", code, cwd="space", env=hub.env | {"PYTHONPATH": str(FENCE)}).count("/space/") == 2
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "space")
    names = zipfile.ZipFile(next(Path("space/dist").iterdir())).namelist()
    assert {"infinite_world.py", "infinite_world_generator/files/zsi/zsi.py"} <= set(names)


def test_refusals(hub, built):
    line = ("user/repo", "--folder", built)
    assert "hf auth login" in refusal(hub, *line, HF_TOKEN="")
    assert "check that the token may write" in refusal(hub, *line, HF_TOKEN="hf_other")
    hub.repos["datasets/user/repo"], hub.private["datasets/user/repo"] = {}, False
    assert "exists and is public" in refusal(hub, *line, "--private")
    assert hub.repos == {"datasets/user/repo": {}}


def test_a_dry_run_needs_no_token_and_no_network(cli, built):
    printed = cli("publish", "user/repo", "--folder", built, "--metric", "user/zsi", "--dry-run")
    assert "Would upload 5 files to user/repo" in printed and "\n  zsi.py" in printed
