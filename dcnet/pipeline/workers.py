"""Other processes to do the work: a pool on this machine, or a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from dcnet.errors import WorkerError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Workers:
    """`submit(function, *arguments)` gives a future, and `count` tasks can run at once.

    An argument that many tasks need goes through `share`, which spares sending it to each.
    """

    submit: Callable[..., Any]
    share: Callable[[Any], Any]
    count: int


@dataclass(frozen=True)
class _Shared:
    """Stands for the value that a pool's processes were given as they started."""


_shared: list[Any] = []


@contextmanager
def local_pool(jobs: int, shared: Any = None) -> Iterator[Workers]:
    """`jobs` new processes. Only `shared` itself can be shared."""
    context = multiprocessing.get_context("spawn")  # a fork would inherit a graph in use
    pool = ProcessPoolExecutor(jobs, context, _start, (shared,))
    try:
        yield Workers(
            lambda *task: pool.submit(_call, *task),
            lambda value: _Shared() if value is shared else value,
            jobs,
        )
    except BrokenExecutor:
        raise WorkerError("a worker process died; it may have run out of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def separate_processes(jobs: int) -> Iterator[Workers]:
    """A new process for each task: DyNet never frees weights, and a crash then ends one task."""

    def alone(*task: Any) -> Any:
        with local_pool(1) as process:
            return process.submit(*task).result()

    threads = ThreadPoolExecutor(jobs)
    try:
        yield Workers(lambda *task: threads.submit(alone, *task), _same, jobs)
    finally:
        threads.shutdown(cancel_futures=True)


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    """The workers of a Dask scheduler, which need dcnet installed but no file of ours."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise WorkerError("--scheduler needs Dask: pip install 'dask[distributed]'") from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise WorkerError(f"{address}: no Dask scheduler answers there ({error})") from None

    def submit(*task: Any) -> Any:
        return client.submit(*task, pure=False)

    def share(value: Any) -> Any:
        """As a task's result, and not scattered as Dask advises, it outlives any worker's death."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return submit(_same, value)

    with client:
        if not (count := len(client.nthreads())):
            log.warning("%s has no workers yet; waiting for one", address)
        try:
            yield Workers(submit, share, max(1, count))
        except KilledWorker:
            raise WorkerError("a task killed each worker that tried it") from None
        except CancelledError:
            # Closing the client would log its failed reconnection, with a traceback.
            logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
            raise WorkerError(f"{address}: the scheduler went away or cancelled a task") from None


def _start(shared: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # die quietly; the parent reports a Ctrl-C
    threading.Thread(target=_follow_parent, daemon=True).start()
    _shared.append(shared)


def _follow_parent() -> None:
    """A pool's process would otherwise wait for ever if its parent were killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*(_shared[0] if isinstance(a, _Shared) else a for a in arguments))


def _same(value: Any) -> Any:
    return value
