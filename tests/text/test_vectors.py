import gzip

import numpy as np
import pytest

from dcnet.errors import DataError
from dcnet.text.vectors import read_vectors


def test_the_last_fields_are_the_vector_and_the_rest_is_the_word(write):
    path = write("tea 0.1 0.2\nby the way 0.3 0.4\n-\u00a0- 0.5 0.6\nroute 66 0.7 0.8\n")
    vectors = read_vectors(path)
    assert vectors.words == ["tea", "by the way", "-\u00a0-", "route 66"]
    assert vectors.matrix.dtype == np.float32
    np.testing.assert_allclose(vectors.matrix, np.arange(1, 9).reshape(4, 2) / 10)


@pytest.mark.parametrize(
    "text",
    [
        "2 3\ntea 0.1 0.2 0.3 \njam 0.4 0.5 0.6 \n",
        "tea 0.1 0.2 0.3 \njam 0.4 0.5 0.6 \n",
        "\ufeff2 3\r\ntea\t1e-1\t.2\t0.3\r\n\r\n jam  0.4  0.5 0.6",
    ],
)
def test_header_and_spacing_make_no_difference(write, text):
    vectors = read_vectors(write(text))
    assert vectors.words == ["tea", "jam"]
    np.testing.assert_allclose(vectors.matrix, [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6]])


def test_a_long_gzip_file_is_read_exactly(write):
    matrix = np.random.default_rng(1).normal(size=(2500, 3)).astype(np.float32)
    text = "".join(f"#{i} {' '.join(map(str, row))}\n" for i, row in enumerate(matrix))
    vectors = read_vectors(write(gzip.compress(text.encode()), "vectors.txt.gz"))
    assert vectors.words[-1] == "#2499"
    np.testing.assert_array_equal(vectors.matrix, matrix)


def test_limit_keep_and_repeats(write):
    path = write("6 1\na 1\na 2\nb 3\nc 4\nTea 5\nd 6\n")
    vectors = read_vectors(path, limit=2, keep={"tea", "d"})
    assert dict(zip(vectors.words, vectors.matrix[:, 0])) == {"a": 1, "b": 3, "Tea": 5, "d": 6}
    assert read_vectors(path, limit=1).words == ["a"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("2 3\ntea 0.1 0.2 0.3 \njam 0.4", ":3: expected a word and 3 numbers, found 1"),
        ("tea 0.1 0.2 0.3 \njam 0.4", ":2: expected a word and 3 numbers, found 1"),
        ("a 1 2\nb 1 2\nc 1 2 3 4", ":3: expected a word and 2 numbers, found 4"),
        ("a 1 2\nb 1 2\nc 1 x", ":3: expected 2 numbers, found 'x'"),
        ("a 1 2\nb 1 nan", ":2: expected a finite .* 'nan'"),
        ("a 1 2\nb 1e99 1", ":2: expected a finite .* '1e99'"),
        ("3 2\na 1 2\n", ":1: the header promises 3 vectors, but the file has 1; is it cut off"),
        ("1 2\na 1 2 3\n", ":2: expected 2 numbers as the header says, found 3"),
        ("Some plain words.\n", ":1: expected a word and its numbers"),
        (b"1 2\ntea " + np.float32([0.1, -0.7]).tobytes(), ":2: .*binary word2vec"),
        (b"1 2\ntea " + np.float32([2, 0]).tobytes(), ":2: .*binary word2vec"),
        ("", ": the file has no word vectors"),
    ],
)
def test_a_wrong_file_is_explained(write, content, message):
    with pytest.raises(DataError, match="input.txt" + message):
        read_vectors(write(content))
