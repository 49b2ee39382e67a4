"""A process that runs tasks one at a time, and whose death at any moment is noticed.

`ProcessPoolExecutor` waits for ever if a worker dies as it starts or while it sends a result,
and cannot stop a task under way.
"""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from tqdm import tqdm

from dcnet.errors import WorkerError


class Shared:
    """Stands for the value that a process is sent only once."""


class Process:
    """A new interpreter at the end of a pipe. Among a task's arguments, `Shared()` is `shared`."""

    def __init__(self, shared: Any) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would inherit a graph in use
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=[theirs], daemon=True)
        with theirs:
            self._process.start()
        self._unsent = [shared]

    def call(self, *task: Any) -> Any:
        """The result of `function(*arguments)` there."""
        try:
            if self._unsent:
                self._pipe.send(self._unsent.pop())
            self._pipe.send(task)
            result, error = self._pipe.recv()
        except (EOFError, OSError):
            raise WorkerError("a worker process died; it may have run out of memory") from None
        if error:
            raise error
        return result

    def end(self) -> None:
        """Stop it at once."""
        self._process.kill()
        self._process.join()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports a Ctrl-C, and ends us
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, whose leak Python would report
    threading.Thread(target=_follow_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        shared = pipe.recv()
        while True:
            function, *arguments = pipe.recv()
            outcome = _outcome(function, [shared if type(a) is Shared else a for a in arguments])
            pipe.send(outcome)


def _outcome(function: Callable[..., Any], arguments: list[Any]) -> tuple[Any, Exception | None]:
    try:
        return function(*arguments), None
    except Exception as error:
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        return None, error


def _follow_parent() -> None:
    """A task would otherwise run to its end after the parent was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
