"""A model whose checksum is right, but whose description or arrays are not."""

from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest

import dcnet
from dcnet.errors import ModelError
from dcnet.nn.modelfile import Stored, read_model, write_model

STORED = Path(__file__).with_name("stored")


def refusal(path, stored):
    write_model(path, stored)
    with pytest.raises(ModelError) as caught:
        dcnet.load(path)
    assert str(caught.value).startswith(f"{path}: ")
    return str(caught.value)


@pytest.mark.parametrize(
    ("kind", "place", "value", "message"),
    [
        ("classifier", ["labels"], [], "in its labels"),
        ("classifier", ["labels"], ["a", "b", "c"], "no weights"),
        ("classifier", ["words", 0], [], "in its words"),
        ("classifier", ["pretrained"], ["extra"], "in its word vectors"),
        ("matcher", ["settings"], None, "in its settings"),
        ("matcher", ["settings", "hidden"], "12", "hidden must be"),
        ("joint", ["tokenizer", "cutter"], {}, "in its tokenizer"),
        ("tagger", ["tags", "upos"], [], "in its tags"),
        ("tagger", ["tokenizer", "expander", "listed"], {"a": ["", ""]}, "in its tokenizer"),
        ("tagger", ["lemmatizer", "edits"], {"NOUN": {"s": "x"}}, "in its lemmatizer"),
        ("parser", ["actions", "dependencies", 0], [1, ["dep"]], "in its actions"),
        ("parser", ["actions", "dependencies", 1], [1, []], "in its actions"),
        ("parser", ["actions", "constituents", 1], [9, []], "in its actions"),
    ],
)
def test_a_wrong_description_is_named(tmp_path, kind, place, value, message):
    stored = read_model(STORED / f"{kind}-1.dcnet")
    reduce(getitem, place[:-1], stored.about)[place[-1]] = value
    assert message in refusal(tmp_path / "m", stored)


def test_no_description(tmp_path):
    assert "no description" in refusal(tmp_path / "m", Stored("parser", [], {}))


@pytest.mark.parametrize("size", [True, 10**15, 10**30])
def test_an_impossible_size(tmp_path, size):
    stored = read_model(STORED / "tagger-1.dcnet")
    stored.about["settings"]["word_size"] = size
    assert refusal(tmp_path / "m", stored)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("pretrained/codes", np.ravel, "in its word vectors"),
        ("dependencies/output/b", lambda array: array[1:], "no weights"),
        ("dependencies/output/b", lambda array: array * np.nan, "in its weights"),
    ],
)
def test_a_wrong_array_is_named(tmp_path, name, change, message):
    stored = read_model(STORED / "parser-1.dcnet")
    stored.arrays[name] = change(stored.arrays[name])
    assert message in refusal(tmp_path / "m", stored)
