"""The results on disk: a JSON line for each run, in a file for each data set."""

import json
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from dcnet.errors import DataError
from dcnet.text.files import read_lines
from experiments.protocol import Run

RESULTS = Path(__file__).with_name("results")

Record = dict[str, Any]


def read_records(path: Path) -> dict[Run, Record]:
    """The record of each run. Of two lines for one run, the later counts."""
    records = {}
    for number, line in read_lines(path) if path.exists() else ():
        try:
            record = json.loads(line) if line.strip() else None
            if record:
                records[Run(*(record[name] for name in Run._fields))] = record
        except (ValueError, KeyError, TypeError):
            raise DataError(f"{path}:{number}: this is not the record of a run") from None
    return records


def add_record(path: Path, record: Record) -> None:
    """Append a line, in one write, so that two sweeps can share a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab", buffering=0) as file:
        file.write(json.dumps(record).encode() + b"\n")


def summary(values: list[float]) -> str:
    """The mean and, of several values, their standard deviation."""
    return f"{mean(values):.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")
