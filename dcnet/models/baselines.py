"""The baselines of Liu, Qiu and Huang (2017) that use no tree."""

import operator
from collections.abc import Sequence

import _dynet as dy
import numpy as np

from dcnet.models.cells import Projection, Sizes
from dcnet.models.convolution import FoldedConvolution, MaxOverTime, k_max
from dcnet.models.spans import SpanEncoder, Spans, ranges, reduce_spans
from dcnet.nn.embedding import Embedding
from dcnet.nn.graph import Expression, pick
from dcnet.nn.lstm import Lstm, Packing
from dcnet.nn.parameters import Parameters
from dcnet.text.vocabulary import Pretrained, Vocabulary


class NBOW(SpanEncoder):
    """The neural bag of words: `h = tanh(Σ x)`, with `x` projected if `d ≠ e`."""

    def build(self, params: Parameters, pretrained: Pretrained, d: int) -> None:
        self.size, self.word = d, Projection(params["word"], Sizes(pretrained.size, d))

    def encode(self, xs: Sequence[Expression], spans: Spans) -> Expression:
        return dy.tanh(reduce_spans(operator.add, self.word(*xs), spans))


class LSTM(SpanEncoder):
    """An LSTM's `h` after it has read the span from left to right."""

    def build(self, params: Parameters, pretrained: Pretrained, d: int) -> None:
        self.size, self.lstm = d, Lstm(params, [pretrained.size], d)

    def encode(self, xs: Sequence[Expression], spans: Spans) -> Expression:
        # Spans with one start are prefixes of the longest of them, so one run serves them all.
        starts, run = np.unique(spans.starts, return_inverse=True)
        lengths = np.zeros_like(starts)
        np.maximum.at(lengths, run, spans.lengths)
        packing = Packing(lengths)
        order = packing.orders[0]
        read = spans.rows[ranges(starts, lengths)[order]]
        outputs = self.lstm.transduce_batch(tuple(xs), [read[step] for step in packing.steps])
        return pick(outputs, order.argsort()[packing.starts[run] + spans.lengths - 1])


class CNN(SpanEncoder):
    """Kim (2014): `d` maps for each width, over a tuned and a frozen channel of word vectors."""

    widths = (3, 4, 5)

    def build(self, params: Parameters, pretrained: Pretrained, d: int) -> None:
        self.channels.append(Embedding(params, Vocabulary([]), pretrained, rate=0))
        self.size, inputs = len(self.widths) * d, [pretrained.size] * len(self.channels)
        self.filters = [MaxOverTime(params[f"width{w}"], inputs, d, w) for w in self.widths]

    def encode(self, xs: Sequence[Expression], spans: Spans) -> Expression:
        # The rectifier keeps order, so it can wait until after the maximum.
        return dy.rectify(dy.concatenate([pooled(xs, spans) for pooled in self.filters]))


class DCNN(SpanEncoder):
    """Kalchbrenner et al. (2014), at their sizes for binary SST.

    Each layer is a wide convolution, folding, dynamic k-max pooling and `tanh`. Words are
    projected to `d` rows, rounded up so that they can be folded twice.
    """

    usual_size = 48
    widths, maps, k_top = (7, 5), (6, 14), 4

    def build(self, params: Parameters, pretrained: Pretrained, d: int) -> None:
        rows, below = d + -d % 2 ** len(self.widths), 1
        self.word = Projection(params["word"], Sizes(pretrained.size, rows))
        self.layers = []
        for level, (width, maps) in enumerate(zip(self.widths, self.maps), 1):
            self.layers.append(FoldedConvolution(params[f"layer{level}"], rows, below, maps, width))
            rows, below = rows // 2, maps
        self.size = rows * below * self.k_top

    def encode(self, xs: Sequence[Expression], spans: Spans) -> Expression:
        order = spans.lengths.argsort(kind="stable")  # pooling takes equal lengths together
        x, words, depth = self.word(*xs), spans.lengths[order], len(self.layers)
        spans = Spans(spans.rows, spans.starts[order], words)
        for level, layer in enumerate(self.layers, 1):
            k = np.ceil(words * (depth - level) / depth).astype(np.intp).clip(self.k_top)
            x = dy.tanh(k_max(*layer(x, spans), k) + layer.bias)
            spans = Spans(np.arange(k.sum()), k.cumsum() - k, k)
        return pick(dy.reshape(x, (self.size,), len(order)), order.argsort())


BASELINES: dict[str, type[SpanEncoder]] = {"nbow": NBOW, "lstm": LSTM, "dcnn": DCNN, "cnn": CNN}
