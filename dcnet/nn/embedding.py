"""Word vectors: tuned for the words seen in training, and pretrained for the rest."""

from collections.abc import Sequence
from itertools import compress

import _dynet as dy
import numpy as np

from dcnet.nn.graph import Expression, from_rows, pick
from dcnet.nn.parameters import Parameters
from dcnet.text.vocabulary import Pretrained, Vocabulary


class Embedding:
    """A vector for each key, followed by `extra` more learned numbers.

    A `known` word has `rate * learned[key]`, which starts at its pretrained vector. AdaGrad and
    Adam take steps of much the same size whatever a gradient's scale, so `rate` multiplies the
    vectors' learning rate. Any other word keeps its pretrained vector, plus the shared row 0.
    That table stays in NumPy, where it needs no gradient and no place in a checkpoint.
    """

    def __init__(
        self,
        params: Parameters,
        known: Vocabulary,
        pretrained: Pretrained,
        rate: float = 1.0,
        extra: int = 0,
    ) -> None:
        self.known, self.pretrained, self.rate = known, pretrained, rate
        self.learned = self.extra = None
        if rate:
            first = pretrained.rows(["", *known.entries])
            bare = np.flatnonzero(~first[1:].any(axis=1)) + 1
            first[bare] = params.uniform(0.1, len(bare), pretrained.size)
            self.learned = params.table("learned", first / rate)
        if extra:
            first = np.zeros((len(known), extra), np.float32)
            first[1:] = params.uniform(0.1, *first[1:].shape)
            self.extra = params.table("extra", first)

    def __call__(self, keys: Sequence[str]) -> Expression:
        """A batch with the vector of each key."""
        rows = self.known.numbers(keys)
        if self.learned is None:
            x = from_rows(self.pretrained.rows(keys))
        else:
            x = dy.lookup_batch(self.learned, rows) * self.rate
            if 0 in rows:
                unknown = np.equal(rows, 0)
                given = from_rows(self.pretrained.rows(["", *compress(keys, unknown)]))
                x += pick(given, unknown.cumsum() * unknown)
        if self.extra is not None:
            x = dy.concatenate([x, dy.lookup_batch(self.extra, rows)])
        return x
