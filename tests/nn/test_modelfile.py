import re

import numpy as np
import pytest
import safetensors.numpy

from dcnet.errors import ModelError
from dcnet.nn import modelfile
from dcnet.nn.modelfile import Stored, decode_model, read_model, write_model

STORED = Stored(
    "classifier",
    {"labels": ["süß", "🎉"], "scores": [50.5]},
    {
        "cell/W": np.arange(6, dtype=np.float32).reshape(3, 2).T,
        "codes": np.array([[-127, 3]], np.int8),
        "half": np.array([0.5], np.float16),
    },
)


def contents(stored):
    return stored.kind, stored.about, {n: (a.dtype, a.tolist()) for n, a in stored.arrays.items()}


@pytest.fixture
def path(tmp_path):
    write_model(tmp_path / "model.dcnet", STORED)
    return tmp_path / "model.dcnet"


def test_a_model_reads_back(path):
    assert contents(read_model(path)) == contents(STORED)


def test_another_format_is_refused_with_both_versions(path, monkeypatch):
    old = modelfile.FORMAT
    monkeypatch.setattr(modelfile, "FORMAT", 77)
    with pytest.raises(ModelError, match=rf"model\.dcnet: .*version {old}, .*version 77"):
        read_model(path)


def test_a_file_cut_off_anywhere_is_refused(path):
    data = path.read_bytes()
    for length in range(len(data)):
        with pytest.raises(ModelError, match=r"^mine: .*cut off"):
            decode_model(data[:length], "mine")


@pytest.mark.parametrize("bits", [0x01, 0x04, 0xFF])
def test_a_flipped_byte_anywhere_is_found(path, bits):
    data = path.read_bytes()
    for i, byte in enumerate(data):
        with pytest.raises(ModelError, match=r"^mine: .*(damaged|format version)"):
            decode_model(data[:i] + bytes([byte ^ bits]) + data[i + 1 :], "mine")


@pytest.mark.parametrize(
    "content",
    [b"(3 (2 not) (1 bad))\n", safetensors.numpy.save({"W": np.ones(2)})],
    ids=["text", "safetensors"],
)
def test_another_kind_of_file_is_not_a_model(write, content):
    with pytest.raises(ModelError, match=r"input\.txt: not a dcnet model"):
        read_model(write(content))


@pytest.mark.parametrize("name", ["absent.dcnet", "."])
def test_a_missing_file_is_named(tmp_path, name):
    with pytest.raises(ModelError, match=re.escape(f"{tmp_path / name}: there is no such")):
        read_model(tmp_path / name)


def test_a_file_over_the_limit_is_refused(path, monkeypatch):
    monkeypatch.setattr(modelfile, "MAX_BYTES", 100)
    with pytest.raises(ModelError, match="over 100 bytes"):
        read_model(path)


def test_a_failed_write_leaves_the_old_model_and_nothing_else(path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))  # stands in for a full disk
    try:
        with pytest.raises(OSError, match=r"model\.dcnet"):
            write_model(path, Stored("tagger", {}, {"W": np.zeros(10_000, np.float32)}))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(read_model(path)) == contents(STORED)
    assert list(path.parent.iterdir()) == [path]
