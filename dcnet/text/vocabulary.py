"""How words are looked up: their key, the words seen in training, and those with a vector."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, repeat
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from dcnet.text.accents import composed

if TYPE_CHECKING:
    from dcnet.text.vectors import Vectors

_SPELLINGS = dict.fromkeys(["``", "''", "“", "”", "„"], '"') | {
    "`": "'",
    "‘": "'",
    "…": "...",
    "—": "--",
    "-lrb-": "(",
    "-rrb-": ")",
    "-lsb-": "[",
    "-rsb-": "]",
    "-lcb-": "{",
    "-rcb-": "}",
}


def key(word: str) -> str:
    """A word in lower case, with treebank escapes undone and one spelling of accents and quotes."""
    word = word.lower() if word.isascii() else composed(word.lower())
    if word.isalpha():
        return word
    return _SPELLINGS.get(word) or word.replace("’", "'").replace("\\/", "/").replace("\\*", "*")


class Vocabulary:
    """Strings numbered from 1. Any other string is number 0."""

    def __init__(self, entries: Sequence[str]) -> None:
        self.entries = list(entries)

    @classmethod
    def count(cls, seen: Iterable[str], min_count: int = 1) -> Vocabulary:
        """The strings that occur at least `min_count` times, commonest first."""
        return cls([entry for entry, n in Counter(seen).most_common() if n >= min_count])

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self.entries, range(1, len(self))))

    def __len__(self) -> int:
        return len(self.entries) + 1

    def numbers(self, strings: Iterable[str]) -> list[int]:
        """The number of each string."""
        return list(map(self._numbers.get, strings, repeat(0)))


@dataclass(frozen=True)
class Pretrained:
    """Word vectors by key, in 8 bits with a scale for each. Row 0, for other words, is zero."""

    vocabulary: Vocabulary
    codes: NDArray[np.int8]  # (words, size)
    scales: NDArray[np.float32]  # (words, 1)

    @classmethod
    def from_vectors(cls, vectors: Vectors) -> Pretrained:
        """Key the vectors. Of words with one key, the one spelt as the key wins, else the first."""
        rows: dict[str, int] = {}
        for row, word in enumerate(vectors.words):
            if (own := key(word)) == word or own not in rows:
                rows[own] = row
        order = np.fromiter(rows.values(), np.intp)
        table = cls.zeros(vectors.matrix.shape[1], list(rows))
        for low in range(0, len(order), 4096):  # in blocks, to hold no second copy in 32 bits
            block, place = vectors.matrix[order[low : low + 4096]], slice(1 + low, 1 + low + 4096)
            table.scales[place] = np.abs(block).max(axis=1, keepdims=True).clip(1e-9) / 127
            table.codes[place] = np.rint(block / table.scales[place])
        return table

    @classmethod
    def zeros(cls, size: int, keys: Sequence[str] = ()) -> Pretrained:
        """A blank table; without `keys`, that of a model which learns all its own vectors."""
        codes = np.zeros((len(keys) + 1, size), np.int8)
        return cls(Vocabulary(keys), codes, np.zeros((len(codes), 1), np.float32))

    @property
    def size(self) -> int:
        """The size of a vector."""
        return self.codes.shape[1]

    def scaled(self, length: float) -> Pretrained:
        """The same directions, all at one length."""
        norms = np.sqrt(np.einsum("ij,ij->i", self.codes, self.codes, dtype=np.float32))
        return replace(self, scales=(length / norms.clip(1))[:, None])

    def rows(self, keys: Iterable[str]) -> NDArray[np.float32]:
        """The vector of each key."""
        numbers = np.array(self.vocabulary.numbers(keys), np.intp)
        return self.codes.take(numbers, axis=0) * self.scales.take(numbers, axis=0)


def distinct(words: Sequence[str]) -> tuple[list[str], NDArray[np.intp]]:
    """Each different word once, and for each of `words` its position among them."""
    places: dict[str, int] = defaultdict(count().__next__)
    rows = np.fromiter(map(places.__getitem__, words), np.intp, len(words))
    return list(places), rows
