import contextlib
import errno
import functools
import multiprocessing
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import datasets
import pytest
from helpers import COMMAND, environment, wait_for

import infinite_world
from infinite_world_generator.storage import building
from infinite_world_generator.storage.verifying import verify


def train_rows(name="3-4"):
    return datasets.load_dataset("infinite_world", name)["train"].num_rows


@pytest.mark.parametrize("had_one", [False, True])
def test_a_killed_build_loses_nothing_and_resumes(had_one):
    def die_at_the_second_shard():
        real = building.make_shard
        building.make_shard = lambda job: real(job) if job.split == "train" else os.kill(os.getpid(), signal.SIGKILL)
        infinite_world.build("3-4", per_class=2, overwrite=True, workers=1)

    if had_one:
        infinite_world.build("3-4", per_class=1, workers=1)
    process = multiprocessing.get_context("fork").Process(target=die_at_the_second_shard)
    process.start(), process.join()
    assert process.exitcode == -signal.SIGKILL
    if had_one:
        assert train_rows() == 30
    else:
        with pytest.raises(FileNotFoundError, match="unfinished"):
            train_rows()
    assert infinite_world.build("3-4", per_class=2, overwrite=True, workers=1).drawn == 72 and train_rows() == 60


def test_ctrl_c_stops_the_workers_quietly_and_their_shards_are_those_of_one_process():
    line = [*COMMAND, "build", "--per-class", "200", "--workers", "2"]
    heed = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores it
    options = {"env": environment(), "stderr": subprocess.PIPE, "text": True, "preexec_fn": heed}
    with subprocess.Popen(line, start_new_session=True, **options) as process:
        try:
            wait_for(lambda: list(Path("infinite_world/.building").glob("*/train-00000-*.record")))
            os.killpg(process.pid, signal.SIGINT)
            assert "Traceback" not in process.communicate()[1] and process.returncode != 0
        finally:
            process.kill()
    infinite_world.build(out="alone", per_class=200, shard=(0, 100), workers=1)
    ours, theirs = (next(Path(it, ".building").glob("*/train-00000-*.data")) for it in ("alone", "infinite_world"))
    assert ours.read_bytes() == theirs.read_bytes()


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failure_at_any_write_leaves_the_old_build_or_the_new(monkeypatch, step):
    world, real = infinite_world.World(counts="3-4", colors=["red"]), getattr(os, step)
    for fails_at in range(100):
        folder, calls = f"data{fails_at}", iter(range(1000))
        infinite_world.build(world, folder, per_class=1, workers=1)

        def failing(*arguments, calls=calls, fails_at=fails_at):
            if next(calls) >= fails_at:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments)

        with monkeypatch.context() as patch, contextlib.suppress(OSError):
            patch.setattr(os, step, failing)
            infinite_world.build(world, folder, per_class=2, workers=1, overwrite=True)
            break
        assert tuple(datasets.load_dataset(folder).num_rows.values()) in [(5, 5, 1), (10, 10, 2)]
        infinite_world.build(world, folder, per_class=2, workers=1, overwrite=True)
        assert verify(folder, 1) == (22, [], []) and len(list(Path(folder, "3-4").iterdir())) == 3
    assert 6 <= fails_at < 99


def test_two_builds_at_once():
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda name: infinite_world.build(name, per_class=1, workers=1), ["3-4", "3-5"]))
    assert (train_rows(), train_rows("3-5")) == (30, 42) and verify("infinite_world", 1).faults == []
