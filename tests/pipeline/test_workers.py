"""Pools and clusters whose processes die at awkward moments."""

import multiprocessing
import os
import socket
import struct
import subprocess
import sys
import time
from multiprocessing.connection import Connection
from queue import SimpleQueue

import pytest

from dcnet.errors import WorkerError
from dcnet.pipeline import workers
from dcnet.pipeline.workers import cluster, local_pool, separate_processes
from tests.conftest import Cluster

UNGUARDED = """
from dcnet.pipeline.workers import local_pool

with local_pool(1, shared := bytes(10**7)) as pool:
    pool.submit(len, pool.share(shared)).result()
"""
WITH_A_BAR = """
from tqdm import tqdm
from dcnet.pipeline.workers import separate_processes

def task():
    return sum(tqdm([1, 2], disable=True))

if __name__ == "__main__":
    with separate_processes(1) as pool:
        print(pool.submit(task).result())
"""


def die_while_answering():
    def half(pipe, _):
        os.write(pipe.fileno(), struct.pack("!i", 100) + bytes(50))
        os._exit(1)

    Connection.send = half


def test_a_pool_reuses_its_processes_and_ends_them():
    with local_pool(2, shared := [1, 2]) as pool:
        futures = [pool.submit(os.getpid) for _ in range(8)]
        assert pool.submit(sum, pool.share(shared), 4).result() == 7
        assert len({future.result() for future in futures} - {os.getpid()}) == 2
        with pytest.raises(ZeroDivisionError):
            pool.submit(divmod, 1, 0).result()
        endless = pool.submit(time.sleep, 10**6)
    assert endless.done() and not multiprocessing.active_children()


def test_a_death_in_the_middle_of_an_answer_is_noticed():
    with local_pool(1) as pool, pytest.raises(WorkerError, match="died"):
        pool.submit(die_while_answering).result(timeout=120)


def test_a_death_at_the_start_is_noticed(write):
    command = [sys.executable, write(UNGUARDED, "script.py")]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 1 and "WorkerError: a worker process died" in result.stderr


def test_a_process_that_had_a_progress_bar_ends_quietly(write):
    result = subprocess.run([sys.executable, write(WITH_A_BAR, "script.py")], capture_output=True)
    assert (result.stdout, result.stderr) == (b"3\n", b"")


def test_separate_processes_lose_one_task_to_a_death():
    with separate_processes(1) as pool:
        first, fatal, last = (
            pool.submit(os.getpid),
            pool.submit(os._exit, 1),
            pool.submit(os.getpid),
        )
        assert isinstance(fatal.exception(), WorkerError) and first.result() != last.result()


@pytest.fixture
def doomed(tmp_path_factory, monkeypatch):
    """A cluster with one worker, for this test alone."""
    distributed = pytest.importorskip("distributed")
    own = Cluster(tmp_path_factory)
    try:
        own.start_scheduler()
        own.workers.append(own.start("worker", own.address, "--no-nanny", "--nthreads", "1"))
        with distributed.Client(own.address) as client:
            client.wait_for_workers(1, timeout=120)
        monkeypatch.setattr(workers, "TIMEOUT", 3.0)
        monkeypatch.setattr(workers, "PATIENCE", 0.5)
        yield own
    finally:
        for process in own.processes:
            process.kill()
            process.wait()


def test_a_scheduler_that_does_not_answer(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "TIMEOUT", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(WorkerError, match=f"{address}: no Dask scheduler"), cluster(address):
            pass


@pytest.mark.parametrize(("victim", "cause"), [(0, "scheduler went away"), (1, "every worker")])
def test_a_cluster_that_dies(doomed, capfd, victim, cause):
    done = SimpleQueue()
    with pytest.raises(WorkerError, match=cause), cluster(doomed.address) as pool:
        assert pool.submit(abs, -1).result() == 1
        pool.submit(time.sleep, 10**6).add_done_callback(done.put)  # as a sweep waits
        doomed.processes[victim].kill()
        done.get(timeout=120).result()
    assert capfd.readouterr() == ("", "")
