"""Word vectors: a pretrained part that never changes, plus what training adds to it."""

from collections.abc import Sequence

import _dynet as dy
import numpy as np

from dcnet.nn.graph import Expression, from_rows
from dcnet.nn.parameters import Parameters
from dcnet.text.vocabulary import Pretrained, Vocabulary


class Embedding:
    """`x = pretrained[key] + rate * learned[key]`, followed by `extra` more learned numbers.

    A word that training never saw keeps its pretrained vector. That table stays in NumPy, where
    it needs no gradient and no place in a checkpoint. AdaGrad and Adam take steps of much the
    same size whatever a gradient's scale, so `rate` multiplies the vectors' learning rate.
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
            first = np.zeros((len(known), pretrained.size), np.float32)
            bare = np.flatnonzero(np.equal(pretrained.vocabulary.numbers(known.entries), 0)) + 1
            first[bare] = params.random.uniform(-0.1, 0.1, (len(bare), pretrained.size)) / rate
            self.learned = params.table("learned", first)
        if extra:
            first = np.zeros((len(known), extra), np.float32)
            first[1:] = params.random.uniform(-0.1, 0.1, first[1:].shape)
            self.extra = params.table("extra", first)

    def __call__(self, keys: Sequence[str]) -> Expression:
        """A batch with the vector of each key."""
        x, rows = from_rows(self.pretrained.rows(keys)), self.known.numbers(keys)
        if self.learned is not None:
            x += dy.lookup_batch(self.learned, rows) * self.rate
        if self.extra is not None:
            x = dy.concatenate([x, dy.lookup_batch(self.extra, rows)])
        return x
