"""Running a command on one thread, reading its time and memory, and comparing two sides."""

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Run(NamedTuple):
    """A finished command. `output` has both its streams."""

    output: str
    seconds: float
    megabytes: float  # at the peak


def run(*command: object, stdin: Path | None = None) -> Run:
    """Run a command to its end, which must be a success."""
    with tempfile.TemporaryFile() as out, (stdin or Path(os.devnull)).open("rb") as source:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdin=source,
            stdout=out,
            stderr=out,
            env=os.environ | ONE_THREAD,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, status
        out.seek(0)
        output = out.read().decode()
    if status:
        raise SystemExit(f"{command} failed:\n{output[-2000:]}")
    return Run(output, seconds, usage.ru_maxrss / 1024)


def compared(ours: Sequence[float], theirs: Sequence[float]) -> str:
    """Table cells: each side's median over the rounds, and the median and range of their ratios.

    The sides take turns, so a machine whose speed drifts slows both in any one round.
    """
    ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
    cells = [f"{x:,.{int(x < 100)}f}" for x in (median(ours), median(theirs))]
    return " | ".join([*cells, f"{median(ratios):.2f} ({min(ratios):.2f}-{max(ratios):.2f})"])
