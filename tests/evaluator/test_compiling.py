"""Processes that start together with an empty cache compile each kernel once."""

import subprocess
import sys
from pathlib import Path

from helpers import environment

PROGRAM = """
import sys
from infinite_world_evaluator.support.jit import kernel

@kernel
def inner(x):
    return x + 1

@kernel
def outer(x):
    return 2 * inner(x)

print("ready", flush=True)
sys.stdin.read()
print(outer(3), len(outer.stats.cache_misses) + len(inner.stats.cache_misses))
"""


def run_together(times, cache):
    """Return the number of kernels that the processes compiled in all, and the lines of their notices."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    env = environment(NUMBA_CACHE_DIR=str(cache))
    processes = [subprocess.Popen([sys.executable, "program.py"], env=env, text=True, **pipes) for _ in range(times)]
    assert all(each.stdout.readline() == "ready\n" for each in processes)
    for each in processes:
        each.stdin.close()
    compiled, notices = 0, []
    for each in processes:
        with each:
            answer, misses = each.stdout.read().split()
            assert answer == "8"
            compiled, notices = compiled + int(misses), notices + each.stderr.read().splitlines()
    return compiled, notices


def test_one_process_compiles_and_says_so(tmp_path):
    Path("program.py").write_text(PROGRAM)
    compiled, (notice,) = run_together(2, tmp_path / "cache")
    assert compiled == 2 and "compiling its inner loops" in notice
    next(tmp_path.rglob("notice")).unlink()
    assert run_together(1, tmp_path / "cache") == (0, [])
