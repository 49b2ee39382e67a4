"""Signals, full disks, dead workers and careless paths: a message, a status, and no file harmed."""

import os
import signal
from pathlib import Path

import pytest

from tests.pipeline import samples

USES = [
    "tag -m tagger.dcnet a.txt",
    "parse -m parser.dcnet a.txt",
    "classify -m classifier.dcnet a.txt",
    "match -m matcher.dcnet a.tsv",
    "explain -m classifier.dcnet --corpus a.txt",
]
PARSE = f"{USES[1]} -o out"
DATA = {
    "classifier": samples.LABELLED,
    "matcher": "".join(f"{a}\t{b}\t{a.label}\n" for a, b in zip(samples.TREES, samples.TREES[1:])),
    "tagger": samples.CONLLU,
    "parser": samples.CONLLU,
}
# Holds still whichever process does the work, until a signal comes.
PAUSE = """
import os, time
import dcnet

def pause(*_, **__):
    os.write(2, b"%d\\n" % os.getpid())
    time.sleep(600)

dcnet.Tagger.annotate = dcnet.Classifier.classify = dcnet.Matcher.match = pause
"""
FULL = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
NAN = """
from dcnet.nn.optimizer import Optimizer

start_epoch = Optimizer.start_epoch

def spoil(self, finished):
    start_epoch(self, finished)
    self.params.assign({name: w * float("nan") for name, w in self.params.arrays().items()})

Optimizer.start_epoch = spoil
"""


@pytest.fixture(autouse=True)
def files(local_models, write, tmp_path):
    """Gives the name and contents of every file, hidden ones included."""
    for name, text in {"pause.py": PAUSE, "full.py": FULL, "nan.py": NAN, "out": "old"}.items():
        write(text, name)
    return lambda: {path.name: path.read_bytes() for path in tmp_path.iterdir()}


def ending(process):
    """The messages and the status. Workers hold the pipe too, so an orphan makes this time out."""
    return process.communicate(timeout=120)[1].decode(), process.returncode


@pytest.mark.parametrize("line", [*USES, f"{USES[1]} --jobs 2"])
def test_ctrl_c(start, files, line):
    before, process = files(), start(f"--plugin pause.py {line} -o out")
    process.stderr.readline()
    os.killpg(process.pid, signal.SIGINT)
    assert ending(process) == ("Interrupted.\n", 130) and files() == before


@pytest.mark.parametrize(
    ("sign", "message"), [(signal.SIGINT, "Interrupted.\n"), (signal.SIGTERM, "Terminated.\n")]
)
def test_a_signal_to_the_command_alone_ends_its_workers(start, files, sign, message):
    before, process = files(), start(f"--plugin pause.py {PARSE} --jobs 2 --batch-size 5")
    assert process.stderr.readline() != process.stderr.readline()
    process.send_signal(sign)
    assert ending(process) == (message, 128 + sign) and files() == before


def test_kill_9_leaves_no_worker_and_the_next_run_clears_its_draft(start, run, files):
    before, process = files(), start(f"--plugin pause.py {PARSE} --jobs 2")
    process.stderr.readline()
    process.kill()
    assert ending(process) == ("", -9) and files() == before | {".out.part": b""}
    run(PARSE)
    assert files().keys() == before.keys()


def test_a_killed_worker(start, files):
    before, process = files(), start(f"--plugin pause.py {PARSE} --jobs 2")
    os.kill(int(process.stderr.readline()), signal.SIGKILL)
    message = "Error: a worker process died; it may have run out of memory\n"
    assert ending(process) == (message, 1) and files() == before


@pytest.mark.parametrize("line", USES)
def test_a_full_disk_leaves_the_old_output(start, files, line):
    before = files()
    assert ending(start(f"--plugin full.py {line} -o out")) == ("Error: out: File too large\n", 1)
    assert files() == before


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("line", [USES[0], "info tagger.dcnet"])
def test_a_full_disk_under_standard_output_is_noticed(start, tmp_path, line, unbuffered):
    with (tmp_path / "out").open("w") as out:
        process = start(f"--plugin full.py {line}", stdout=out, PYTHONUNBUFFERED=unbuffered)
    assert ending(process) == ("Error: output: File too large\n", 1)


@pytest.mark.parametrize("kind", DATA)
def test_a_full_disk_or_a_nan_leaves_the_last_good_model(start, run, write, files, small, kind):
    write(DATA[kind], name := "data.tsv" if kind == "matcher" else "data")
    line = f"{small[kind]} --train {name} -q -o m --resume --epochs"
    run(f"{line} 1")
    before = files()
    message, status = ending(start(f"--plugin full.py {line} 2"))
    assert status == 1 and message.replace(".checkpoint", "") == "Error: m: File too large\n"
    message, status = ending(start(f"--plugin nan.py {line} 2"))
    assert status == 1 and message.endswith(" in epoch 2; try a lower --rate\n")
    assert message.count("\n") == 1 and files() == before


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize("line", [*USES, *(f"train {kind} --train a.txt" for kind in DATA)])
def test_a_link_to_an_input_is_no_output(refused, files, line, link):
    link(Path("link"), "a.tsv" if line.endswith("a.tsv") else "a.txt")
    before = files()
    assert refused(f"{line} -o link", status=2).startswith("link: the output would overwrite an")
    assert files() == before


def test_the_plugin_and_a_bundled_model_are_inputs(refused, write, monkeypatch, tmp_path):
    write("", "cell.py")
    assert "overwrite an input" in refused(f"--plugin cell.py {USES[0]} -o cell.py", status=2)
    monkeypatch.setattr("dcnet.pipeline.loading.BUNDLED", tmp_path)
    assert "overwrite an input" in refused("tag -m tagger a.txt -o tagger.dcnet", status=2)


@pytest.mark.parametrize(
    ("line", "redirected"),
    [
        ("tag -o a.txt", "stdin"),
        ("explain -o a.txt", "stdin"),
        ("train tagger --train - -o a.txt", "stdin"),
        ("tag a.txt", "stdout"),
        ("evaluate en a.txt", "stdout"),
    ],
)
def test_the_shell_s_redirections_are_seen_through(start, files, tmp_path, line, redirected):
    before = files()
    with (tmp_path / "a.txt").open("r" if redirected == "stdin" else "a") as file:
        message, status = ending(start(line, **{redirected: file}))
    assert status == 2 and "a.txt: the output would overwrite an input" in message
    assert files() == before


def test_standard_output_by_name_is_added_to(start, run, tmp_path):
    with (tmp_path / "out").open("a") as out:
        assert ending(start(f"{USES[0]} -o /dev/stdout", stdout=out)) == ("", 0)
    assert (tmp_path / "out").read_text() == "old" + run(USES[0]).out
