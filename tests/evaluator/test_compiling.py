"""A kernel is compiled once, with a notice, and later processes load it."""

import subprocess
import sys
from pathlib import Path

from helpers import environment

PROGRAM = """
from infinite_world_evaluator.support.jit import kernel

@kernel
def inner(x):
    return x + 1

@kernel
def outer(x):
    return 2 * inner(x)

print(outer(3), len(outer.stats.cache_misses) + len(inner.stats.cache_misses))
"""


def test_the_first_process_compiles_and_says_so(tmp_path):
    def run():
        env = environment(NUMBA_CACHE_DIR=str(tmp_path / "cache"))
        done = subprocess.run([sys.executable, "program.py"], env=env, text=True, capture_output=True)
        return done.stdout.strip(), done.stderr.count("compiling its inner loops")

    Path("program.py").write_text(PROGRAM)
    assert run() == ("8 2", 1)
    next(tmp_path.rglob("notice")).unlink()
    assert run() == ("8 0", 0)
