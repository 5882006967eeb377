import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import distributed
from helpers import wait_for

import infinite_world


def test_a_cluster_that_loses_a_worker_draws_the_same_rows():
    settings = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **settings) as cluster,
        distributed.Client(cluster) as client,
        ThreadPoolExecutor(1) as thread,
    ):
        workers = client.run(os.getpid)
        remote = thread.submit(infinite_world.build, out="remote", per_class=100, scheduler=cluster.scheduler_address)
        wait_for(lambda: remote.done() or list(Path("remote/.building").glob("*/*.record")))
        busy = [address for address, jobs in client.processing().items() if jobs]
        os.kill(workers[busy[0]], signal.SIGKILL)
        assert remote.result(240).rows["train"] == 9000
    infinite_world.build(out="local", per_class=100, workers=1)
    assert Path("remote/manifest.json").read_text() == Path("local/manifest.json").read_text()


def test_a_scheduler_that_is_not_there(cli, monkeypatch):
    monkeypatch.setattr("infinite_world_generator.storage.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert f"cannot reach a Dask scheduler at {address}" in cli("build", "--scheduler", address, fails=True)
