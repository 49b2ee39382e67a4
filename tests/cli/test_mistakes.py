"""Mistaken models, paths and options get a line and a status."""

import os
from pathlib import Path

import pytest

from dcnet.nn import modelfile
from tests.pipeline import samples

USES = ["tag -m", "parse -m", "classify -m", "match -m", "info", "evaluate {} gold.txt"]


def files():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("use", USES)
def test_r5_a_damaged_model_is_named(refused, write, models, monkeypatch, use):
    def message(name):
        return refused(use.format(name) if "{" in use else f"{use} {name}", "Good.")

    data = (models / "tagger.dcnet").read_bytes()
    write(data[: len(data) // 2], "cut")
    write(data[:-1] + bytes([data[-1] ^ 1]), "flipped")
    write(data, "old")
    assert message("absent").startswith("absent: there is no such model file")
    assert message("cut").startswith("cut: not a dcnet model, or cut off")
    assert message("flipped").startswith("flipped: the model is damaged")
    monkeypatch.setattr(modelfile, "FORMAT", 2)
    assert message("old") == "old: the model has format version 1, and this dcnet reads version 2"


@pytest.mark.parametrize(
    ("command", "kind"),
    [("parse", "tagger"), ("tag", "classifier"), ("classify", "matcher"), ("match", "parser")],
)
def test_a_model_of_the_wrong_kind_is_named(refused, models, command, kind):
    path = models / f"{kind}.dcnet"
    assert (
        refused(f"{command} -m {path}", "") == f"{path}: this is a {kind}, which cannot {command}"
    )


def test_a_checkpoint_is_not_a_model(refused, models):
    assert "this is a checkpoint" in refused(f"info {models}/tagger.dcnet.checkpoint")


@pytest.mark.parametrize(
    "line", ["parse a.txt", "classify -m a.txt", "train parser --train a.txt", "tag link.txt"]
)
def test_an_input_is_never_overwritten(refused, write, line):
    path = write("Keep this.", "a.txt")
    path.with_name("link.txt").symlink_to(path)
    assert "would overwrite an input" in refused(f"{line} -o ./a.txt", status=2)
    assert path.read_text() == "Keep this."


def test_a_failed_run_leaves_the_old_output(run, refused, write):
    path = write("old", "out.txt")
    assert refused("tag - absent.txt -o out.txt", "Hi.") == "absent.txt: No such file or directory"
    assert files() == ["out.txt"] and path.read_text() == "old"
    assert run("tag --format tagged -o out.txt", "It rained").out == ""
    assert path.read_text() == "It/PRON rained/VERB\n"


def test_output_can_go_to_a_pipe_by_name(run):
    out, into = os.pipe()
    run(f"tag --format tagged -o /dev/fd/{into}", "It rained")
    os.close(into)
    with os.fdopen(out) as pipe:
        assert pipe.read() == "It/PRON rained/VERB\n"


@pytest.mark.parametrize("kind", ["classifier", "matcher", "tagger", "parser"])
def test_empty_training_data_is_named(refused, write, small, kind):
    write("\n", "a.txt")
    assert refused(f"{small[kind]} --train a.txt -o m").startswith("a.txt: there is no ")
    assert files() == ["a.txt"]


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("parse -o no/where", 2, "its folder does not exist"),
        ("parse .", 1, ".: Is a directory"),
        ("parse --encoding nope", 2, "unknown --encoding 'nope'"),
        ("classify a.xlsx", 1, "a.xlsx: a table must be text"),
        ("evaluate en a.ptb --label-map a=b", 2, "--label-map does not apply to a parser"),
        ("evaluate en a.ptb --input table", 2, "--input must be conllu or trees or columns"),
        ("evaluate en a.ptb --raw", 2, "--raw needs CoNLL-U"),
        ("evaluate en-sentiment a.ptb --input conllu", 2, "--input must be trees or table"),
        ("train classifier --train a.ptb -o m --cell gru", 2, "no cell is called 'gru'"),
        ("train classifier --train a.ptb -o m --dropout 1", 2, "dropout must be at least 0"),
        ("train classifier --train a.ptb -o m --label-map pos=neg", 1, "a.ptb: there is one label"),
        ("train classifier --train a.csv -o m --parser none", 1, "holds no parser"),
        ("train classifier --train a.csv -o m --parser en-sentiment", 1, "no constituency trees"),
        ("train parser --train a.ptb -o m --beam 65", 2, "beam must be from 1 to 64"),
        ("train parser --train a.csv -o m", 1, "a.csv:1: expected "),
    ],
)
def test_a_mistake_gets_a_line(refused, write, line, status, message):
    write(samples.LABELLED, "a.ptb")
    write(samples.CSV, "a.csv")
    assert message in refused(line, "", status)
    assert files() == ["a.csv", "a.ptb"]
