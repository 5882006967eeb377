import os
import pickle
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import distributed
import fsspec
import pytest
from helpers import circle, lines, svg_of, wait_for

import infinite_world
from infinite_world_generator.storage import building, shards
from infinite_world_harness.analysis import evaluation


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """The client of two workers. They run in a folder of their own, so they cannot open a test's relative paths."""
    settings = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("workers"))
        cluster = distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **settings)
    with cluster, distributed.Client(cluster) as client:
        yield client


def kill_a_busy_worker(client, workers):
    """A worker is busy if it has jobs to run, or outcomes to hand over."""
    busy = [address for address, jobs in (*client.processing().items(), *client.has_what().items()) if jobs]
    os.kill(workers[busy[0]], signal.SIGKILL)


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_cluster_that_loses_a_worker_writes_the_same_report(client, monkeypatch):
    monkeypatch.setattr(evaluation, "BATCH_IMAGES", 5)
    monkeypatch.setattr(evaluation, "CLUSTER_BATCHES", 20)
    Path("images").mkdir()
    rows = [{"id": f"p{number}", "caption": f"{3 + number % 3} red lines"} for number in range(300)]
    for number in range(4, 300):
        (lines(3 + number % 2) if number % 50 else circle()).save(f"images/p{number}.png")
    Path("images/p1.png").write_bytes(b"no image")
    Path("images/p2.png").symlink_to("nowhere")
    Path("images/p3.svg").write_text(svg_of("parallel_lines", 3, "red"))
    client.wait_for_workers(2)
    workers, address = client.run(os.getpid), client.scheduler.address

    def progress(done, total):
        if done == 5:
            kill_a_busy_worker(client, workers)

    remote = infinite_world.report("images", rows, "remote", scheduler=address, progress=progress)
    infinite_world.report("images", rows, "local", workers=1)
    assert (len(remote.summary["unreadable"]), remote.summary["flagged"]) == (2, 5)
    assert files_in("remote") == files_in("local")


def test_a_worker_with_another_metric_is_refused(client, cli, monkeypatch):
    monkeypatch.setattr(evaluation, "METRIC_VERSION", "0")
    Path("images").mkdir()
    lines(3).save("images/a.png")
    Path("images/metadata.csv").write_text("file_name,caption\na.png,three lines\n")
    assert "a worker has metric version" in cli("score", "images", "--scheduler", client.scheduler.address, fails=True)
    assert not Path("report/summary.json").exists()


@pytest.fixture
def relayed(monkeypatch):
    """The sizes of what the workers send back, shard by shard."""
    sizes, real = [], building.run_on_cluster

    def counting(*arguments):
        for outcome in real(*arguments):
            sizes.append(len(pickle.dumps(outcome)))
            yield outcome

    monkeypatch.setattr(building, "run_on_cluster", counting)
    monkeypatch.setattr(shards, "SHARD_ROWS", ((2**31, 100),))
    return sizes


def test_workers_that_cannot_see_the_destination_send_the_shards_back(client, relayed, cli):
    url = "memory://only-in-this-process/data"
    assert f"{url}/3-4/zero_shot-*" in cli(
        "build", "3-4", "--per-class", 1, "--out", url, "--scheduler", client.scheduler.address
    )
    assert min(relayed) > 5000 and "is whole" in cli("verify", url, "--workers", 1)
    assert not any(client.run(lambda: len(fsspec.filesystem("memory").store)).values())


def test_workers_write_the_shards_and_a_killed_one_loses_nothing(client, relayed):
    client.wait_for_workers(2)
    with ThreadPoolExecutor(1) as thread:
        workers = client.run(os.getpid)
        remote = thread.submit(infinite_world.build, out="remote", per_class=10, scheduler=client.scheduler.address)
        wait_for(lambda: remote.done() or list(Path("remote/.building").glob("*/*.record")))
        kill_a_busy_worker(client, workers)
        assert remote.result(240).rows["train"] == 900
    assert len(relayed) == 22 and max(relayed) < 1000
    infinite_world.build(out="local", per_class=10, workers=1)
    assert files_in("remote") == files_in("local")


def test_a_scheduler_that_is_not_there(cli, monkeypatch):
    monkeypatch.setattr("infinite_world_generator.storage.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert f"cannot reach a Dask scheduler at {address}" in cli("build", "--scheduler", address, fails=True)
