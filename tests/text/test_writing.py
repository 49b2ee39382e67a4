import pytest

from dcnet.text.writing import replacing


def test_a_file_is_replaced_whole_or_not_at_all(write):
    path = write("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    with replacing(path) as stream:
        stream.write(b"new")
    assert path.read_text() == "new"
    assert list(path.parent.iterdir()) == [path]
