"""Doing the runs that have no record yet, on local processes or a cluster."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import dcnet
from dcnet.errors import DcnetError
from dcnet.pipeline.datasets import vector_file
from dcnet.pipeline.runs import train_and_score
from dcnet.pipeline.workers import Workers
from dcnet.text.trees import Tree
from dcnet.text.vocabulary import Pretrained, key
from experiments.protocol import Experiment, Run, Split
from experiments.recipes import settings_of
from experiments.records import Record, add_record, read_records

log = logging.getLogger("dcnet.experiments")


def sweep(
    experiment: Experiment,
    runs: Sequence[Run],
    path: Path,
    workers: Workers,
    *,
    test: bool = True,
    again: bool = False,
) -> list[Run]:
    """Record each run in `path` as it ends, and return those that failed.

    A run is skipped if its record has the same settings, vectors and data, unless `again`.
    """
    done: SimpleQueue[tuple[Run, Record, Any]] = SimpleQueue()
    failed, running = [], 0

    def record_next() -> None:
        run, inputs, future = done.get()
        name = " ".join(str(part) for part in (experiment.name, *run) if part not in (None, ""))
        try:
            result = future.result()
        except Exception as error:  # whatever the cause, the other runs go on
            log.error("%s failed: %s", name, str(error) or repr(error))
            failed.append(run)
        else:
            add_record(path, run._asdict() | result | inputs)
            log.info(
                "%s: dev %s, test %s, %.0f s",
                name,
                result["dev"],
                result["test"],
                result["seconds"],
            )

    records, fault = {} if again else read_records(path), None
    try:
        for run, inputs, split, vectors in _unfinished(experiment, runs, records):
            parts = split.train, split.dev, split.test if test else None
            future = workers.submit(train_and_score, *parts, vectors, inputs["settings"])
            future.add_done_callback(
                lambda own, run=run, inputs=inputs: done.put((run, inputs, own))
            )
            if (running := running + 1) > workers.count:
                record_next()
                running -= 1
    except DcnetError as error:  # such as missing vectors; the runs under way are still wanted
        fault = error
    for _ in range(running):
        record_next()
    if fault:
        raise fault
    return failed


def _unfinished(
    experiment: Experiment, runs: Sequence[Run], records: dict[Run, Record]
) -> Iterator[tuple[Run, Record, Split, Pretrained]]:
    """Each run to do, with a description of all that it depends on, and its data."""

    @cache
    def prepared(seed: int, fold: int | None, variant: str) -> tuple[Split, str, frozenset[str]]:
        split = experiment.split(Run("", "", seed, fold, variant))
        trees = [
            t for part in split for row in part for t in ([row] if isinstance(row, Tree) else row)
        ]
        plain = [(t.words, t.labels, t.arities) if isinstance(t, Tree) else t for t in trees]
        words = {word for tree in trees if isinstance(tree, Tree) for word in tree.words}
        return split, _digest(ascii(plain).encode()), frozenset(map(key, words))

    for run in runs:
        settings, size = settings_of(experiment, run)
        named = ",".join(part for part in run.variant.split(",") if "=" not in part)
        split, data, keys = prepared(run.seed, run.fold, named)
        file = vector_file(size)
        inputs: Record = {
            "vectors": file.name,
            "vectors_sha256": _file_digest(file),
            "data_sha256": data,
        }
        inputs |= {"settings": settings}
        if not inputs.items() <= records.get(run, {}).items():
            yield run, inputs, split, _vectors(file, keys)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


@cache
def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _vectors(path: Path, keys: frozenset[str]) -> Pretrained:
    """Only the data set's words, which keeps what is sent to each worker small."""
    return Pretrained.from_vectors(dcnet.read_vectors(path, limit=0, keep=keys))
