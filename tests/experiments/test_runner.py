import hashlib
import json
import os
import signal
import sys
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest

from dcnet.pipeline.runs import train_and_score
from dcnet.pipeline.workers import Workers, separate_processes
from dcnet.text.trees import Tree
from experiments import runner, sweep
from experiments.protocol import Experiment, Split, around

WORDS = ["good", "bad", "not", "very", "film"]
TREES = [
    Tree.branching(words).with_label("yes" if ("good" in words) != ("not" in words) else "no")
    for words in product(WORDS, repeat=3)
]
TINY = Experiment(
    "tiny",
    lambda run: around(TREES[::3], TREES, run.seed),
    paper={"recnn": 12.3},
    sizes=lambda _: {"hidden": 6, "meta": 3, "z": 3},
    recipes={"tuned": {"epochs": 3, "rate": 0.2}, "paper": {"epochs": 1}},
)


class Outcome(NamedTuple):
    code: int
    output: str
    records: list[dict]  # that this command added


def at_once(function, *arguments):
    future = Future()
    try:
        future.set_result(function(*arguments))
    except Exception as error:
        future.set_exception(error)
    return future


@pytest.fixture
def vectors(tmp_path):
    """Tiny stand-ins for the vectors of size 50 and 100. Those of `best` are missing."""
    folder = tmp_path / "data" / "vectors"
    folder.mkdir(parents=True)
    rows = np.random.default_rng(0).normal(size=(len(WORDS), 4)).round(2)
    text = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(WORDS, rows))
    for size in (50, 100):
        (folder / f"glove.6B.{size}d.txt").write_text(text)
    return folder / "glove.6B.100d.txt"


@pytest.fixture
def script(vectors, tmp_path, monkeypatch, capsys):
    """Run a script's command line. For speed, a single job runs in this process."""
    monkeypatch.setattr(
        runner,
        "separate_processes",
        lambda jobs: separate_processes(jobs) if jobs > 1 else nullcontext(Workers(at_once, id, 1)),
    )

    def call(options, experiment=TINY, file="tiny.jsonl"):
        path = tmp_path / "results" / file

        def lines():
            return path.read_text().splitlines() if path.exists() else []

        before = len(lines())
        results = ["--results", str(tmp_path / "results")]
        monkeypatch.setattr(sys, "argv", ["tiny", *results, *options.split()])
        with pytest.raises(SystemExit) as end:
            runner.main(experiment)
        output = "".join(capsys.readouterr())
        return Outcome(end.value.code, output, list(map(json.loads, lines()[before:])))

    return call


def numbers(outcome):
    """The records in a fixed order, without the one field that may differ."""
    assert outcome.code == 0 and outcome.records
    records = [record | {"seconds": None} for record in outcome.records]
    return sorted(records, key=lambda record: (record["model"], record["seed"]))


def seeds(outcome):
    return [record["seed"] for record in outcome.records]


def raising(error, seed):
    def run(*arguments):
        if arguments[-1]["seed"] == seed:
            raise error
        return train_and_score(*arguments)

    return run


def test_a_record_describes_its_run(script, vectors):
    code, output, [record] = script("--cell recnn --seeds 1")
    expected = {"model": "recnn", "recipe": "tuned", "seed": 1, "fold": None, "variant": ""}
    expected["vectors"] = vectors.name
    expected["vectors_sha256"] = hashlib.sha256(vectors.read_bytes()).hexdigest()
    assert code == 0 and expected.items() <= record.items()
    assert 1 < record["dev"] <= 100 and 1 < record["test"] <= 100 and record["seconds"] >= 0
    assert record["parameters"] == 6 * (4 + 1) + 6 * (12 + 1) + 2 * (6 + 1)  # leaf, cell, softmax
    assert record["curve"][record["epoch"] - 1] == pytest.approx(record["dev"], abs=0.06)
    row = ["recnn", "tuned", "1", f"{record['dev']:.1f}", f"{record['test']:.1f}", "12.3"]
    assert output.splitlines()[1].split() == row


def test_pairs_also_record_their_training_accuracy(script):
    pairs = [(a, b, a.label) for a, b in zip(TREES, reversed(TREES))]
    parts = Split(pairs[::2], pairs[1::4], pairs[3::4])
    experiment = replace(TINY, split=lambda _: parts, pairs=True)
    [record] = script("--cell recnn --seeds 1", experiment).records
    assert 1 < record["train"] <= 100 and record["vectors"] == "glove.6B.50d.txt"


def test_finished_runs_are_skipped_but_still_printed(script):
    first = script("--cell recnn --seeds 2")
    assert seeds(first) == [1, 2]
    assert script("--cell recnn --seeds 2") == (0, first.output, [])
    assert seeds(script("--cell recnn --seeds 3")) == [3]


@pytest.mark.parametrize(
    "change",
    [{"recipes": {"tuned": {"epochs": 2}}}, {"split": lambda _: around(TREES[::4], TREES, 1)}],
    ids=["settings", "data"],
)
def test_a_changed_run_is_done_again(script, change):
    script("--cell recnn --seeds 1")
    assert seeds(script("--cell recnn --seeds 1", replace(TINY, **change))) == [1]


def test_other_vectors_make_another_run(script, vectors):
    script("--cell recnn --seeds 1")
    vectors.write_text("good 1 2 3 4\n")
    sweep._file_digest.cache_clear()  # as in a new process
    assert seeds(script("--cell recnn --seeds 1")) == [1]


def test_again_gives_the_same_numbers(script):
    first = script("--seeds 2")
    assert numbers(script("--seeds 2 --again")) == numbers(first)
    assert len({(record["test"], *record["curve"]) for record in first.records}) > 4


def test_a_variant_changes_settings_and_is_named_in_the_record(script):
    plain, small = script("--cell dc-recnn --seeds 1 --variant= --variant meta=2,z=2").records
    assert (plain["variant"], small["variant"]) == ("", "meta=2,z=2")
    assert small["settings"] == plain["settings"] | {"meta": 2, "z": 2}


def test_tuning_leaves_the_test_set_and_the_results_alone(script, tmp_path):
    outcome = script("--cell recnn --seeds 1 --dev-only", file="development/tiny.jsonl")
    assert [record["test"] for record in outcome.records] == [None]
    assert not (tmp_path / "results" / "tiny.jsonl").exists()


@pytest.mark.parametrize("option", ["--cell rnn", "--variant rnn", "--variant rnn=1"])
def test_an_unknown_name_is_refused(script, option):
    code, output, records = script(option)
    assert code == 2 and "'rnn'" in output and not records


def test_an_interrupted_sweep_goes_on(script, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sweep, "train_and_score", raising(KeyboardInterrupt, seed=3))
        stopped = script("--cell recnn --seeds 4")
    rest = script("--cell recnn --seeds 4")
    assert stopped.code == 130 and stopped.records
    assert seeds(stopped) + seeds(rest) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("error", "reason"), [(ValueError("no luck"), "no luck"), (MemoryError(), "MemoryError")]
)
def test_a_failed_run_is_reported_and_loses_no_other(script, monkeypatch, caplog, error, reason):
    with monkeypatch.context() as patch:
        patch.setattr(sweep, "train_and_score", raising(error, seed=2))
        outcome = script("--cell recnn --seeds 3")
    assert outcome.code == 1 and "1 of 3 runs failed" in outcome.output
    assert f"tiny recnn tuned 2 failed: {reason}" in caplog.text
    assert seeds(outcome) == [1, 3]
    assert seeds(script("--cell recnn --seeds 3")) == [2]


def test_missing_vectors_lose_no_run_that_had_begun(script):
    code, output, records = script("--all")
    assert code == 1 and "dcnet data fetch glove-840b" in output
    assert [record["recipe"] for record in records] == ["tuned"] * 5 + ["paper"] * 4


def test_two_jobs_give_the_local_numbers(script):
    options = "--cell dc-treelstm --seeds 3 --again"
    assert numbers(script(f"{options} --jobs 2")) == numbers(script(options))


def test_a_cluster_that_loses_a_worker_gives_the_local_numbers(
    script, dask_cluster, tmp_path, monkeypatch
):
    options = "--cell dc-treelstm --seeds 4 --again"
    local = script(options)
    victim = tmp_path / "victim"

    def fatal_once(*arguments):
        """The first worker to train a model dies before it can hand in the result."""
        result = train_and_score(*arguments)
        with suppress(FileExistsError):
            victim.touch(exist_ok=False)
            victim.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    monkeypatch.setattr(sweep, "train_and_score", fatal_once)
    assert numbers(script(f"{options} --scheduler {dask_cluster.address}")) == numbers(local)
    [dead] = [worker for worker in dask_cluster.workers if str(worker.pid) == victim.read_text()]
    assert dead.wait() == -signal.SIGKILL
