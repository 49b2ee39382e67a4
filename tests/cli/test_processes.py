"""What only a real process shows: signals, pipes, locales, hash seeds and workers."""

import gc
import signal
import sys
import tracemalloc
from itertools import count, islice

import pytest

import dcnet
from dcnet.pipeline.commands import Job, run as run_job
from dcnet.pipeline.inputs import Reading
from tests.pipeline import samples

CELL = """
import _dynet as dy
from dcnet import Affine, Cell

class Mean(Cell, name="mean"):
    def __init__(self, params, sizes):
        self.word = Affine(params["word"], [sizes.e], sizes.d)

    def leaf(self, x):
        return (dy.tanh(self.word(x)),)

    def compose(self, left, right):
        return ((left[0] + right[0]) / 2,)
"""
# Holds training still, part of the way through epoch 3, until a signal comes.
PAUSE = """
import time
from dcnet.nn.optimizer import Optimizer

update, updates = Optimizer.update, []

def pausing(self):
    updates.append(update(self))
    if len(updates) == 22:
        print("paused", flush=True)
        time.sleep(600)

Optimizer.update = pausing
"""


@pytest.mark.parametrize(("kind", "text"), [("classifier", "LABELLED"), ("parser", "CONLLU")])
def test_r2_the_hash_seed_changes_nothing(start, write, small, tmp_path, kind, text):
    write(getattr(samples, text), "a.txt")
    for seed in "12":
        line = f"{small[kind]} --train a.txt --dropout 0.2 --epochs 4 -q -o {seed}"
        assert start(line, PYTHONHASHSEED=seed).communicate() == (b"", b"")
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


@pytest.mark.parametrize("sign", [signal.SIGKILL, signal.SIGINT])
def test_r2_an_interrupted_run_resumes_exactly(run, start, write, small, tmp_path, sign):
    write(samples.LABELLED, "a.txt")
    write(PAUSE, "pause.py")
    line = f"{small['classifier']} --train a.txt --dropout 0.2 --rate 0.01 --epochs 4"
    process = start(f"--plugin pause.py {line} -q -o cut")
    assert process.stdout.readline() == b"paused\n"
    process.send_signal(sign)
    ending = process.communicate()[1], process.returncode
    assert ending == ((b"Interrupted.\n", 130) if sign == signal.SIGINT else (b"", -9))
    assert len(dcnet.load("cut").scores) in (1, 2)
    assert "resuming after epoch 2" in run(f"{line} -o cut --resume").err
    run(f"{line} -o whole")
    for suffix in "", ".checkpoint":
        assert (tmp_path / f"cut{suffix}").read_bytes() == (
            tmp_path / f"whole{suffix}"
        ).read_bytes()


def test_r3_output_starts_before_input_ends(start, models):
    process = start(f"tag -m {models}/tagger.dcnet --input lines --format tagged --batch-size 1")
    for i in range(3):
        process.stdin.write(f"Order x{i} shipped.\n".encode())
        process.stdin.flush()
        assert process.stdout.readline().startswith(b"Order/")
    assert process.communicate() == (b"", b"")


@pytest.mark.parametrize(("command", "kind"), [("parse", "parser"), ("classify", "classifier")])
def test_r3_memory_levels_off_on_an_endless_stream(models, monkeypatch, command, kind):
    class Endless:
        numbers = count()

        def read1(self, _):
            return "".join(f"Order x{next(self.numbers)} shipped.\n" for _ in range(50)).encode()

    monkeypatch.setattr(sys, "stdin", type("Stdin", (), {"buffer": Endless()}))
    # Tokens and this format avoid the caches of words, which take far longer to fill.
    job, model = Job(command, "tree"), models / f"{kind}.dcnet"
    chunks = run_job(job, model, ["-"], Reading("tokens"), batch_size=200)
    next(chunks)
    tracemalloc.start()
    sizes = []
    for _ in islice(chunks, 8):
        gc.collect()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[-1] - sizes[2] < 30_000  # keeping the 1,000 new words would take more


def test_r4_t7_output_is_results_alone_and_in_utf_8(run, start):
    text, locale = "A lovely café.\n", {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    found = start("classify", **locale).communicate(text.encode())
    assert found == (run("classify", text).out.encode(), b"")


def test_t7_reports_are_in_utf_8(run, start, write, small):
    write(samples.LABELLED.replace("pos", "好"), "a.txt")
    run(f"{small['classifier']} --train a.txt -o m")
    assert "好" in start("info m", PYTHONIOENCODING="ascii").communicate()[0].decode()


@pytest.mark.parametrize("jobs", [1, 2])
def test_r4_a_closed_pipe_ends_the_run_quietly(start, write, models, jobs):
    write(samples.STORY * 20, "a.txt")
    process = start(f"parse -m {models}/parser.dcnet a.txt --batch-size 50 --jobs {jobs}")
    assert process.stdout.readline() == b"# newpar\n"
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 0)


LINES = [
    "tag -m tagger.dcnet a.txt",
    "parse -m parser.dcnet a.txt",
    "classify -m classifier.dcnet a.txt --format jsonl --phrases",
    "match -m matcher.dcnet a.tsv --format jsonl",
]


@pytest.mark.parametrize("line", LINES[:3])
def test_jobs_give_the_same_output(run, local_models, line):
    assert run(f"{line} --batch-size 7 --jobs 2") == run(f"{line} --batch-size 7")


@pytest.mark.parametrize(
    "line", [*LINES, "parse train.conllu", "classify train.ptb --format brackets", "classify a.txt"]
)
@pytest.mark.filterwarnings("error::UserWarning")
def test_a_cluster_gives_the_same_output(run, local_models, dask_cluster, line):
    line += " --batch-size 7"
    assert run(f"{line} --scheduler {dask_cluster.address}") == run(line)


def test_a_cluster_outlives_a_killed_worker(run, local_models, dask_cluster):
    job, options = Job("parse", "conllu"), {"batch_size": 3, "scheduler": dask_cluster.address}
    chunks = run_job(job, "parser.dcnet", ["a.txt"], Reading(), **options)
    first = next(chunks)
    dask_cluster.kill_worker()
    assert first + "".join(chunks) == run("parse -m parser.dcnet a.txt --batch-size 3").out


def test_answers_before_a_fault_still_come_out(run, local_models, write, dask_cluster):
    write(samples.LABELLED + "(pos", "a.ptb")
    line = "classify -m classifier.dcnet a.ptb --batch-size 7"
    local = run(line, status=1)
    assert len(local.lines) == 40 and local.err.startswith("Error: a.ptb:41: ")
    assert run(f"{line} --scheduler {dask_cluster.address}", status=1) == local


def test_a_plugin_reaches_every_process(start, refused, write, small, dask_cluster):
    write(CELL, "cell.py")
    write(samples.LABELLED, "a.ptb")
    assert (
        start(f"--plugin cell.py {small['classifier']} --cell mean --train a.ptb -o m").wait() == 0
    )
    assert "--plugin" in refused("classify -m m a.ptb")
    ways = ["--jobs 2", f"--scheduler {dask_cluster.address}"]
    found = {start(f"--plugin cell.py classify -m m a.ptb {way}").communicate() for way in ways}
    [(out, err)] = found
    assert [row[:3].decode() for row in out.splitlines()] == [t.label for t in samples.TREES]
    assert err == b""
