"""The product as users get it: a wheel, in an environment that cannot see the clone."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from helpers import ROOT, environment, run

CALLS = """
import datasets, evaluate
data = datasets.load_dataset("infinite_world", "3-9")
zsi = evaluate.load("zsi")
print(zsi.compute(predictions=data["zero_shot"]["image"], references=data["zero_shot"]["caption"])["zsi"])
"""


def test_the_two_calls_from_a_wheel(tmp_path):
    skipped = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "runs", "infinite_world")
    shutil.copytree(ROOT, "clone", ignore=skipped)
    run(sys.executable, "-m", "build", "--no-isolation", "clone")  # the wheel is made from the source archive
    venv.create("clean", symlinks=True)
    python, env = tmp_path / "clean/bin/python", {**os.environ, "PYTHONPATH": ""}
    wheel = next(Path("clone/dist").glob("*.whl"))
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-index", "--no-deps", wheel, env=env)
    # It borrows the dependencies, which come after its own packages.
    next(Path("clean").glob("lib/*/site-packages")).joinpath("borrowed.pth").write_text(sysconfig.get_path("purelib"))
    work = tmp_path / "work"
    work.mkdir()
    for name in ("generator", "evaluator", "cli"):
        (work / f"{name}.py").write_text("raise SystemExit('this is the user\\'s own module')")
    run(tmp_path / "clean/bin/infinite-world", "build", "--per-class", 2, "--workers", 1, cwd=work, env=env)
    printed = run(python, "-c", CALLS + "import infinite_world; print(infinite_world.metric_path())", cwd=work, env=env)
    assert printed.splitlines()[0] == "100.0" and "/clean/" in printed
    run(tmp_path / "clean/bin/infinite-world", "score", "infinite_world", "--split", "zero_shot", cwd=work, env=env)


def test_the_two_calls_beside_the_builder_script(built):
    shutil.copytree(built, "infinite_world")
    shutil.copytree(ROOT / "zsi", "zsi")
    shutil.copy(ROOT / "infinite_world.py", ".")
    assert run(sys.executable, "-c", CALLS).strip() == "100.0"


def test_the_metric_says_how_to_get_the_package():
    code = f"import sys, evaluate; sys.modules['infinite_world'] = None; evaluate.load({str(ROOT / 'zsi')!r})"
    done = subprocess.run([sys.executable, "-c", code], env=environment(), capture_output=True, text=True)
    assert "not on PyPI" in done.stderr.splitlines()[-1]
