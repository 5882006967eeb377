"""Build on a Dask cluster of two worker processes, and count the bytes that the main process sends and receives.

python -m benchmarks.cluster_build [FOLDER_OR_URL]

The main process reaches the scheduler through a relay on 127.0.0.1, which does the counting. The last build loses a
worker after its first shard. Each is compared with a local build.
"""

import contextlib
import os
import signal
import socket
import socketserver
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import distributed

import infinite_world
from infinite_world_generator.storage.folder import STAGE, Folder


class Relay(socketserver.ThreadingTCPServer):
    """This server passes each connection on to the scheduler, and keeps the size of each piece."""

    daemon_threads = True

    def __init__(self, scheduler_port: int) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.scheduler_port, self.sizes = scheduler_port, list[int]()

    def finish_request(self, request: Any, client_address: Any) -> None:
        """Copy bytes both ways, until the main process hangs up."""
        with socket.create_connection(("127.0.0.1", self.scheduler_port)) as scheduler:
            threading.Thread(target=self._copy, args=(scheduler, request), daemon=True).start()
            self._copy(request, scheduler)

    def _copy(self, source: socket.socket, sink: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while piece := source.recv(2**16):
                self.sizes.append(len(piece))
                sink.sendall(piece)


def measure(client: Any, relay: Relay, out: str, size: int, per_class: int, kills: bool) -> str:
    """Build once on the cluster and once here, and describe the result."""
    relay.sizes.clear()
    settings: dict[str, Any] = {"size": size, "per_class": per_class, "progress": False}
    with ThreadPoolExecutor(1) as thread, tempfile.TemporaryDirectory() as local:
        workers, address = client.run(os.getpid), f"tcp://127.0.0.1:{relay.server_address[1]}"
        building = thread.submit(infinite_world.build, "3-4", out, scheduler=address, **settings)
        while kills and not any(name.endswith(".record") for name in Folder(out).names_in(f"{STAGE}/3-4")):
            time.sleep(0.05)
        if kills:
            os.kill(next(workers[it] for it, jobs in client.processing().items() if jobs), signal.SIGKILL)
        building.result()
        infinite_world.build("3-4", local, workers=1, **settings)
        config, is_same = Folder(out).configs()["3-4"], Folder(out).configs() == Folder(local).configs()
    is_same &= all(Folder(out).holds(shard.path, shard.sha256) for shard in config.shards)
    return (
        f"{sum(config.rows.values()):,} images of {size} px, {sum(it.bytes for it in config.shards):,} bytes in "
        f"{len(config.shards)} shards{', a worker killed' * kills}: {sum(relay.sizes):,} bytes through the main "
        f"process; {'equal to' if is_same else 'DIFFERENT FROM'} a local build"
    )


def main() -> None:
    """Run three builds of growing size."""
    dask: Any = distributed  # its client has no annotations
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        tempfile.TemporaryDirectory() as scratch,
        dask.LocalCluster(n_workers=2, processes=True, **options) as cluster,
        dask.Client(cluster) as client,
        Relay(cluster.scheduler.port) as relay,
    ):
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        for number, case in enumerate([(64, 2, False), (64, 60, False), (64, 300, True)]):
            print(measure(client, relay, f"{(sys.argv[1:] or [scratch])[0]}/{number}", *case), flush=True)


if __name__ == "__main__":
    main()
