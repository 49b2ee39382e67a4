import os

import pytest

from dcnet.errors import SettingsError
from dcnet.text.writing import check_output, replacing


def test_a_file_is_replaced_whole_or_not_at_all(write):
    path = write("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert path.read_text() == "old" and list(path.parent.iterdir()) == [path]
    with replacing(path) as stream:
        stream.write(b"new")
    assert path.read_text() == "new" and list(path.parent.iterdir()) == [path]


def test_a_link_is_followed_and_the_mode_is_kept(write, tmp_path):
    (path := write("old")).chmod(0o600)
    (link := tmp_path / "link").symlink_to(path)
    with replacing(link) as stream:
        stream.write(b"new")
    assert link.is_symlink() and path.read_text() == "new" and path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_writers_the_last_to_finish_wins(tmp_path, order):
    path, writers = tmp_path / "out", []
    for text in b"first\nwriter", b"second":
        writers.append((writer := replacing(path), text))
        writer.__enter__().write(text)
    for writer, text in writers[::order]:
        writer.__exit__(None, None, None)
        assert path.read_bytes() == text
    assert list(tmp_path.iterdir()) == [path]


def test_an_error_names_the_file_at_fault(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent'"), replacing(tmp_path / "out"):
        (tmp_path / "absent").read_text()
    with pytest.raises(FileNotFoundError, match="no/out'"), replacing(tmp_path / "no" / "out"):
        pass


@pytest.mark.parametrize(("name", "cause"), [("input.txt", "it"), ("new", "its folder")])
def test_what_is_read_only_is_refused(write, monkeypatch, name, cause):
    path = write("old").with_name(name)
    monkeypatch.setattr(os, "access", lambda *_: False)  # no mode would stop root
    with pytest.raises(SettingsError, match=f"as {cause} is read-only"):
        check_output(path, [])
