import contextlib
import errno
import os
import signal
import subprocess
from pathlib import Path

import datasets
import pytest
from helpers import COMMAND, environment, wait_for

import infinite_world
from infinite_world_generator.storage.verifying import verify

LONG = 140  # rows a class: time enough to stop a build midway


@contextlib.contextmanager
def building(*arguments):
    line = [*COMMAND, "build", *map(str, arguments)]
    with subprocess.Popen(
        line, env=environment(), stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def staged():
    return list(Path("infinite_world/.building").glob("*/*.record"))


def train_rows():
    return datasets.load_dataset("infinite_world", "3-9")["train"].num_rows


@pytest.mark.parametrize(("stop", "had_one"), [(signal.SIGKILL, False), (signal.SIGKILL, True), (signal.SIGINT, True)])
def test_a_stopped_build_loses_nothing_and_resumes(stop, had_one):
    if had_one:
        infinite_world.build(per_class=1, workers=1)
    with building("--per-class", LONG, "--overwrite", "--workers", 2) as process:
        wait_for(staged)
        os.killpg(process.pid, stop)
        assert "Traceback" not in process.communicate()[1] and process.returncode != 0
    if had_one:
        assert train_rows() == 90
    else:
        with pytest.raises(FileNotFoundError, match="unfinished"):
            train_rows()
    resumed = infinite_world.build(per_class=LONG, overwrite=True, workers=1)
    assert 0 < resumed.drawn < sum(resumed.rows.values()) and train_rows() == 90 * LONG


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
    options = ("--per-class", 20, "--workers", 1)
    with building(*options) as one, building("3-5", *options) as other:
        assert [process.wait(180) for process in (one, other)] == [0, 0]
    assert train_rows() == 1800 and datasets.load_dataset("infinite_world", "3-5")["train"].num_rows == 840
    assert verify("infinite_world", 1)[1] == []
