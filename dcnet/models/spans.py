"""What the encoders without a tree share: to them, a node is only the words that it covers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

import _dynet as dy
import numpy as np

from dcnet.models.settings import ClassifierSettings
from dcnet.nn.embedding import Embedding
from dcnet.nn.graph import Array, Expression, pick
from dcnet.nn.layers import dropout
from dcnet.nn.parameters import Parameters
from dcnet.text.trees import Tree
from dcnet.text.vocabulary import Pretrained, Vocabulary, distinct, key


class Spans(NamedTuple):
    """Stretches of a sequence whose items are rows of a batch: `rows[start : start + length]`."""

    rows: Array
    starts: Array
    lengths: Array


class SpanEncoder(ABC):
    """An encoder that ignores the shape of trees. It is called as `TreeEncoder` is."""

    usual_size: ClassVar[int] = 100  # `d`, unless the settings give another
    size: int

    def __init__(
        self,
        params: Parameters,
        settings: ClassifierSettings,
        known: Vocabulary,
        pretrained: Pretrained,
    ) -> None:
        self.input_dropout = settings.input_dropout
        self.channels = [Embedding(params["words"], known, pretrained, settings.vector_rate)]
        self.build(params["encoder"], pretrained, settings.hidden or self.usual_size)

    @abstractmethod
    def build(self, params: Parameters, pretrained: Pretrained, d: int) -> None:
        """Make the weights, and set `size`."""

    @abstractmethod
    def encode(self, xs: Sequence[Expression], spans: Spans) -> Expression:
        """A batch with a vector for each span. `xs` has a batch of word vectors per channel."""

    def __call__(
        self, trees: Sequence[Tree], nodes: Array, *, train: bool, per_sentence: bool = False
    ) -> Expression:
        """A batch with a vector for each of `nodes`, which count through the trees end to end."""
        words: list[str] = []
        bounds: list[Array] = []
        for tree in trees:
            bounds.append(np.add(tree.spans(), len(words)))
            words += tree.words
        spans = np.concatenate(bounds)[nodes]
        if not per_sentence:
            return self._read(words, spans, train)
        alone = [self._read(words[i:j], np.array([[0, j - i]]), train) for i, j in spans]
        return dy.concatenate_to_batch(alone)

    def _read(self, words: Sequence[str], bounds: Array, train: bool) -> Expression:
        different, rows = distinct(words)  # a word that repeats is projected once
        keys = list(map(key, different))
        xs = [dropout(embed(keys), self.input_dropout, train) for embed in self.channels]
        starts, ends = bounds.T
        return self.encode(xs, Spans(rows, starts, ends - starts))


def ranges(starts: Array, lengths: Array) -> Array:
    """`start, start + 1, ...` for `length` numbers, for each start in turn."""
    return np.repeat(starts - lengths.cumsum() + lengths, lengths) + np.arange(lengths.sum())


def reduce_spans(
    join: Callable[[Expression, Expression], Expression], values: Expression, spans: Spans
) -> Expression:
    """Each span's values combined by an associative `join`, such as a sum or a maximum.

    A span is cut after the greatest power of two below its length, and equal parts are made
    once. So the recursion is logarithmic in depth, and a lone span of n takes n - 1 joins.
    """
    rows, starts, lengths = spans
    long, stride = lengths > 1, len(rows) + 1
    singles = [pick(values, rows[starts[~long]])] if not long.all() else []
    if not long.any():
        return singles[0]
    codes, copies = np.unique(starts[long] * stride + lengths[long], return_inverse=True)
    start, length = np.divmod(codes, stride)
    cut = 1 << np.log2(length - 1).astype(np.intp)
    parts = Spans(rows, np.concatenate([start, start + cut]), np.concatenate([cut, length - cut]))
    halves, own = reduce_spans(join, values, parts), np.arange(len(codes))
    joined = join(pick(halves, own), pick(halves, own + len(codes)))
    places = len(codes) + np.cumsum(~long) - 1
    places[long] = copies
    return pick(dy.concatenate_to_batch([joined, *singles]), places)
