import json
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

import pytest


@pytest.fixture
def write(tmp_path):
    """Save text or bytes exactly as given, and return the path."""

    def save(content, name="input.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def data():
    """The folder of public data sets, which is not part of the repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the data sets are absent")
    return folder


@dataclass
class Cluster:
    """A Dask scheduler and its workers: processes on loopback, each in its own empty folder."""

    folders: pytest.TempPathFactory
    address: str = ""
    workers: list[subprocess.Popen] = field(default_factory=list)
    processes: list[subprocess.Popen] = field(default_factory=list)

    def start(self, *arguments):
        folder = self.folders.mktemp("dask")
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with folder.with_suffix(".log").open("w") as log:
            self.processes.append(subprocess.Popen(command, cwd=folder, stdout=log, stderr=log))
        return self.processes[-1]

    def start_scheduler(self):
        file = self.folders.mktemp("address") / "scheduler.json"
        scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", file)
        while not (file.exists() and file.read_text().rstrip().endswith("}")):
            assert scheduler.poll() is None, "the Dask scheduler did not start"
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def fill(self):
        """Have two workers. Without a nanny, one that is killed stays dead."""
        from distributed import Client

        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < 2:
            self.workers.append(self.start("worker", self.address, "--no-nanny", "--nthreads", "1"))
        with Client(self.address) as client:
            client.wait_for_workers(2, timeout=120)

    def kill_worker(self):
        """End one worker without warning."""
        worker = self.workers.pop()
        worker.kill()
        worker.wait()


@pytest.fixture(scope="session")
def _cluster(tmp_path_factory):
    pytest.importorskip("distributed")
    cluster = Cluster(tmp_path_factory)
    try:
        cluster.start_scheduler()
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()


@pytest.fixture
def dask_cluster(_cluster):
    """A `Cluster` with two live workers: use its `address`, and `kill_worker()` at will."""
    _cluster.fill()
    return _cluster
