import gzip
import io

import pytest

from dcnet.errors import DataError, SettingsError
from dcnet.text.files import extension_of, read_lines, read_text
from dcnet.text.limits import MAX_LINE


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_bom_and_line_ends_make_no_difference(write, end):
    path = write(f"\ufeff Rain fell.{end}{end}We left.{end}")
    assert list(read_lines(path)) == [(1, " Rain fell."), (2, ""), (3, "We left.")]


def test_standard_input_is_read_like_a_file(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\ufeffcafé\r\nb".encode())))
    assert list(read_lines("-")) == [(1, "café"), (2, "b")]


def test_files_with_a_bom_can_be_joined(write):
    assert list(read_lines(write("\ufeffa\n\ufeffb\n\ufeffc"))) == [(1, "a"), (2, "b"), (3, "c")]


def test_only_line_ends_end_lines(write):
    assert list(read_lines(write("a\x85b\u2028c\x0cd"))) == [(1, "a\x85b\u2028c\x0cd")]


@pytest.mark.parametrize("pair", ["é", "\r\n"])
def test_two_bytes_across_a_block_boundary(write, pair):
    text = "a" * (2**16 - 1) + pair + "b"
    assert "".join(read_text(write(text))) == text.replace("\r", "")


def test_wrong_encoding_names_the_byte_and_the_option(write):
    path = write(b"The caf\xe9 shut.\n")
    with pytest.raises(DataError, match=r"input.txt:1: byte 7 .*--encoding"):
        list(read_lines(path))
    assert list(read_lines(path, "cp1252")) == [(1, "The café shut.")]


def test_a_late_bad_byte_is_placed_exactly(write):
    with pytest.raises(DataError, match=":50001: byte 100000 "):
        list(read_lines(write(b"a\n" * 50_000 + b"\xff")))


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_unknown_encoding(write, encoding):
    with pytest.raises(SettingsError, match=encoding):
        list(read_lines(write("a"), encoding))


def test_gzip(write):
    path = write(gzip.compress(b"a\nb\n"), "Table.CSV.gz")
    assert list(read_lines(path)) == [(1, "a"), (2, "b")]
    assert extension_of(path) == ".csv"


def test_unreadable_files_are_named(write, tmp_path):
    cut = write(gzip.compress(b"a\n" * 100)[:-10], "cut.gz")
    for path in (cut, write("plain", "plain.gz"), tmp_path / "absent", tmp_path):
        with pytest.raises(DataError, match=path.name):
            list(read_lines(path))


def test_an_endless_line_is_refused(write):
    with pytest.raises(DataError, match=":2: the line is over"):
        list(read_lines(write("a\n" + "b" * (MAX_LINE + 1))))
