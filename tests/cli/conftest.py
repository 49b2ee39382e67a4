import json
import logging
import os
import shutil
import signal
import sys
from subprocess import PIPE, Popen
from typing import NamedTuple

import pytest
from click.testing import CliRunner

import dcnet
from dcnet.cli.main import main
from dcnet.pipeline import commands, probe, tree_maker
from dcnet.pipeline.loading import build, load
from tests.pipeline import samples


class Result(NamedTuple):
    out: str
    err: str

    @property
    def lines(self):
        return self.out.split("\n")[:-1]

    @property
    def records(self):
        return [json.loads(line) for line in self.lines]

    @property
    def rows(self):
        return [line.split("\t") for line in self.lines if line and line[0] != "#"]


@pytest.fixture(scope="session")
def _bundled():
    return {name: dcnet.load(name) for name in ("en", "en-sentiment")}


@pytest.fixture
def run(tmp_path, monkeypatch, caplog, _bundled):
    """Run a command line in this process and in `tmp_path`, and check its exit status."""
    monkeypatch.chdir(tmp_path)
    # DyNet never frees weights, so the bundled models are built once for all tests.
    monkeypatch.setattr(commands, "build", lambda s, name: _bundled.get(name) or build(s, name))
    monkeypatch.setattr(tree_maker, "load", _bundled.__getitem__)
    monkeypatch.setattr(probe, "load", lambda name: _bundled.get(name) or load(name))

    def invoke(line, stdin=None, status=0):
        caplog.clear()
        result = CliRunner().invoke(main, line, input=stdin, catch_exceptions=False)
        err = "".join(f"{message}\n" for message in caplog.messages) + result.stderr
        assert result.exit_code == status, err
        return Result(result.stdout_bytes.decode(), err)

    yield invoke
    logging.getLogger("dcnet").setLevel(logging.NOTSET)


@pytest.fixture
def refused(run):
    """The one line with which a command is refused."""

    def message(line, stdin=None, status=1):
        result = run(line, stdin, status)
        assert result.out == ""
        assert result.err.splitlines()[-1].startswith("Error: ")
        return result.err.splitlines()[-1].removeprefix("Error: ")

    return message


@pytest.fixture
def start(tmp_path):
    """Start a command line in `tmp_path`, as a shell would: in a process group of its own."""
    started = []

    def process(line, stdin=PIPE, stdout=PIPE, **environment):
        streams = {"stdin": stdin, "stdout": stdout, "stderr": PIPE}
        environment = os.environ | {"PYTHONUNBUFFERED": ""} | environment
        command = [sys.executable, "-m", "dcnet", *line.split()]
        started.append(Popen(command, cwd=tmp_path, env=environment, process_group=0, **streams))
        return started[-1]

    # A test run in the background ignores Ctrl-C, and its children would inherit that.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield process
    signal.signal(signal.SIGINT, handler)
    for one in started:
        with one:
            one.kill()


@pytest.fixture(scope="session")
def small():
    """For each kind of model, the start of a command that trains a small one."""

    def options(settings):
        pairs = ((name.replace("_", "-"), str(value).lower()) for name, value in settings.items())
        return " ".join(f"--{name} {value}" for name, value in pairs)

    return {
        "classifier": f"train classifier --parser none {options(samples.SMALL_CLASSIFIER)}",
        "matcher": f"train matcher --parser none {options(samples.SMALL_CLASSIFIER)}",
        "tagger": f"train tagger {options(samples.SMALL_TAGGER)}",
        "parser": f"train parser {options(samples.SMALL_PARSER)}",
    }


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    """A folder of small models. The classifier and the matcher hold the small parser."""
    folder = tmp_path_factory.mktemp("models")
    (conllu := folder / "train.conllu").write_text(samples.CONLLU)
    (brackets := folder / "train.ptb").write_text(samples.BRACKETS)
    parser = folder / "parser.dcnet"
    dcnet.train_parser([conllu, brackets], output=parser, **samples.SMALL_PARSER)
    dcnet.train_tagger(conllu, output=folder / "tagger.dcnet", **samples.SMALL_TAGGER)
    options = samples.SMALL_CLASSIFIER | {"parser": parser}
    dcnet.train_classifier(samples.REVIEWS, output=folder / "classifier.dcnet", **options)
    dcnet.train_matcher(samples.PAIRS, output=folder / "matcher.dcnet", **options)
    return folder


@pytest.fixture
def local_models(models, write, tmp_path):
    """Models and input with relative paths, which no worker of a cluster can open."""
    shutil.copytree(models, tmp_path, dirs_exist_ok=True)
    write(samples.STORY, "a.txt")
    write("".join(f"{a}\t{b}\n" for a, b, _ in samples.PAIRS), "a.tsv")
