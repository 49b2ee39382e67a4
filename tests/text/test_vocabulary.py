import numpy as np
import pytest

from dcnet.text.vectors import Vectors
from dcnet.text.vocabulary import Pretrained, Vocabulary, distinct, key


def keyed(words, matrix):
    return Pretrained.from_vectors(Vectors(words, np.array(matrix, np.float32)))


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("Café", "café"),
        ("-LRB-", "("),
        ("``", '"'),
        ("”", '"'),
        ("N’T", "n't"),
        ("’", "'"),
        ("1\\/2", "1/2"),
        ("\\*", "*"),
        ("…", "..."),
        ("U.S.", "u.s."),
    ],
)
def test_spellings_of_a_word_share_a_key(word, expected):
    assert key(word) == key(expected) == expected


def test_entries_count_from_one_and_anything_else_is_zero():
    vocabulary = Vocabulary(["b", "a"])
    assert (vocabulary.numbers("abxa"), len(vocabulary)) == ([2, 1, 0, 2], 3)


def test_counting_puts_the_commonest_first_and_leaves_out_the_rare():
    assert Vocabulary.count("cabbacbd", min_count=2).entries == ["b", "c", "a"]


def test_vectors_are_kept_to_half_a_step_of_8_bits():
    matrix = np.random.default_rng(0).normal(size=(5000, 4)) * np.logspace(-3, 3, 5000)[:, None]
    words = [f"w{i}" for i in range(5000)]
    error = abs(keyed(words, matrix).rows(words) - matrix).max(1)
    assert (error < 0.501 * abs(matrix).max(1) / 127).all()


def test_the_word_spelt_as_its_key_wins_and_otherwise_the_first():
    table = keyed(["Apple", "apple", "APPLE", "Rome", "ROME"], [[1], [2], [3], [4], [5]])
    assert table.rows(["apple", "rome"]).ravel() == pytest.approx([2, 4])


def test_scaling_keeps_directions_and_leaves_zero_vectors_zero():
    rows = keyed(["a", "b", "c"], [[3, -3], [0, 0.1], [0, 0]]).scaled(2).rows("abcx")
    assert rows == pytest.approx(np.array([[2**0.5, -(2**0.5)], [0, 2], [0, 0], [0, 0]]))


def test_distinct_gives_each_word_once_and_where_to_find_it():
    words, rows = distinct(["b", "a", "b", "c", "a"])
    assert (words, rows.tolist()) == (["b", "a", "c"], [0, 1, 0, 2, 1])
