"""Other processes to do the work: a pool on this machine, or a Dask cluster."""

import logging
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any

from dcnet.errors import WorkerError
from dcnet.pipeline.process import Process, Shared

log = logging.getLogger(__name__)

TIMEOUT = 10.0  # seconds for a scheduler to answer
PATIENCE = 60.0  # seconds for a cluster that has lost every worker to get another


@dataclass(frozen=True)
class Workers:
    """`submit(function, *arguments)` gives a future, and `count` tasks can run at once.

    An argument that many tasks need goes through `share`, which spares sending it to each.
    """

    submit: Callable[..., Any]
    share: Callable[[Any], Any]
    count: int


@contextmanager
def local_pool(jobs: int, shared: Any = None, *, reuse: bool = True) -> Iterator[Workers]:
    """Up to `jobs` processes at work, which end with the block. Only `shared` can be shared."""
    alive: set[Process] = set()
    idle: SimpleQueue[Process] = SimpleQueue()
    threads = ThreadPoolExecutor(jobs)

    def call(*task: Any) -> Any:
        process = idle.get()
        try:
            return process.call(*task)
        finally:
            if reuse:
                idle.put(process)
            else:
                process.end()
                alive.remove(process)

    def submit(*task: Any) -> Any:
        if len(alive) < jobs or not reuse:
            alive.add(process := Process(shared))
            idle.put(process)
        return threads.submit(call, *task)

    try:
        yield Workers(submit, lambda value: Shared() if value is shared else value, jobs)
    finally:
        for process in alive.copy():
            process.end()
        threads.shutdown(cancel_futures=True)


def separate_processes(jobs: int) -> AbstractContextManager[Workers]:
    """A new process for each task: DyNet never frees weights, and a crash then ends one task."""
    return local_pool(jobs, reuse=False)


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    """The workers of a Dask scheduler, which need dcnet installed but no file of ours."""
    try:
        from distributed.client import Client, ClosedClientError
        from distributed.scheduler import KilledWorker
    except ImportError:
        raise WorkerError("--scheduler needs Dask: pip install 'dask[distributed]'") from None
    try:
        client = Client(address, timeout=TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WorkerError(f"{address}: no Dask scheduler answers there ({error})") from None

    pending: set[Any] = set()

    def submit(*task: Any) -> Any:
        if deserted.is_set():
            raise CancelledError
        pending.add(future := client.submit(*task, pure=False))
        future.add_done_callback(pending.discard)
        return future

    def share(value: Any) -> Any:
        """As a task's result, and not scattered as Dask advises, it outlives any worker's death."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return submit(_same, value)

    # A client logs a lost scheduler with tracebacks, which the message below replaces.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    with client, _watched(client, pending) as deserted:
        try:
            if not (count := len(client.nthreads())):
                log.warning("%s has no workers yet; waiting for one", address)
            yield Workers(submit, share, max(1, count))
        except KilledWorker:
            raise WorkerError("a task killed each worker that tried it") from None
        except (CancelledError, ClosedClientError):
            if deserted.is_set():
                raise WorkerError(f"{address}: every worker died, and no other came") from None
            raise WorkerError(f"{address}: the scheduler went away or cancelled a task") from None


@contextmanager
def _watched(client: Any, pending: set[Any]) -> Iterator[threading.Event]:
    """Cancel the tasks if the cluster loses every worker, as Dask would wait for ever."""
    finished, deserted = threading.Event(), threading.Event()

    def watch() -> None:
        staffed, misses = False, 0
        with suppress(Exception):  # a lost scheduler fails the tasks themselves
            while not finished.is_set():
                present = bool(client.nthreads())
                staffed |= present
                misses = misses + 1 if staffed and not present else 0
                if misses > 10:
                    deserted.set()
                    client.cancel(list(pending))
                finished.wait(PATIENCE / 10)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield deserted
    finally:
        finished.set()


def _same(value: Any) -> Any:
    return value
