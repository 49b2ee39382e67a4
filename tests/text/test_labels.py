import pytest

from dcnet.errors import SettingsError
from dcnet.text.labels import parse_label_map, spellings


def test_the_commonest_spelling_wins():
    found = spellings(["Pos", "pos ", "pos", "NEG", "NEG", "neg"])
    assert found == {"Pos": "pos", "pos ": "pos", "pos": "pos", "NEG": "NEG", "neg": "NEG"}


def test_a_tie_does_not_depend_on_order():
    assert spellings(["Pos", "pos"]) == spellings(["pos", "Pos"]) == {"Pos": "pos", "pos": "pos"}


def test_label_map():
    assert parse_label_map("0=negative, 2=,3 = very good") == {
        "0": "negative",
        "2": "",
        "3": "very good",
    }


@pytest.mark.parametrize("text", ["0:negative", "=a", "0=a;1=b", "0=a,0=b"])
def test_a_malformed_label_map(text):
    with pytest.raises(SettingsError, match="--label-map"):
        parse_label_map(text)


def test_wide_letters_and_whole_numbers_with_a_point_are_spellings():
    found = spellings(["pos", "pos", "ｐｏｓ", "1", "1", "1.0", "10", "1.5"])
    assert (found["ｐｏｓ"], found["1.0"], found["10"], found["1.5"]) == ("pos", "1", "10", "1.5")
