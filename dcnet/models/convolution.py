"""Convolution and pooling over many spans at once.

A filter is applied one column, or tap, at a time: each tap multiplies each distinct input once,
and a window is the sum of its taps' products. No span is padded to another's length.
"""

from collections.abc import Sequence
from itertools import accumulate, groupby

import _dynet as dy
import numpy as np

from dcnet.models.spans import Spans, ranges, reduce_spans
from dcnet.nn.graph import Array, Expression, batch_size, pick
from dcnet.nn.layers import Affine
from dcnet.nn.parameters import Parameters


class MaxOverTime:
    """`max_i (W x[i : i + width] + b)` (Kim 2014). A span narrower than that ends in zeros."""

    def __init__(self, params: Parameters, inputs: Sequence[int], maps: int, width: int) -> None:
        self.taps = [Affine(params[f"tap{t}"], inputs, maps, bias=not t) for t in range(width)]

    def __call__(self, xs: Sequence[Expression], spans: Spans) -> Expression:
        rows, starts, lengths = spans
        width = len(self.taps)
        products = [pick(tap(*xs), np.roll(rows, -t)) for t, tap in enumerate(self.taps)]
        # The windows at every position, cut to 1, 2, ... words. None that leaves a span is read.
        windows = dy.concatenate_to_batch(list(accumulate(products)))
        first = (lengths.clip(max=width) - 1) * len(rows) + starts
        own = Spans(np.arange(width * len(rows)), first, (lengths - width + 1).clip(1))
        return reduce_spans(dy.bmax, windows, own)


class FoldedConvolution:
    """A wide convolution of each row by itself, then the sum of each two rows (Kalchbrenner 2014).

    An input has `rows` rows of `below` maps, and an output `rows / 2` rows of `maps`.
    """

    def __init__(self, params: Parameters, rows: int, below: int, maps: int, width: int) -> None:
        self.maps, self.inputs, self.size = maps, rows * below, rows // 2 * maps
        fans = width * (2 * below + maps)
        self.taps = [params.matrix(f"tap{t}", maps, self.inputs, fans) for t in range(width)]
        self.bias = params.add("b", np.zeros(self.size))  # for the caller to add after pooling
        column, row = np.indices((self.inputs, rows // 2)).reshape(2, -1)
        self.blocks = np.where(column // (2 * below) == row, column, self.inputs).tolist()

    def __call__(self, x: Expression, spans: Spans) -> tuple[Expression, Array]:
        """The windows of all spans, end to end, and how many each span has."""
        rows, starts, lengths = spans
        reach, zero = len(self.taps) - 1, dy.zeros(self.size)
        counts = lengths + reach
        leftmost = ranges(starts - reach, counts)
        low, high = starts.repeat(counts), (starts + lengths).repeat(counts)
        terms = []
        for t, tap in enumerate(self.taps):
            products = dy.affine_transform([zero, self._block_diagonal(tap), x])
            at = leftmost + t
            read = np.where((low <= at) & (at < high), rows.take(at, mode="clip"), batch_size(x))
            terms.append(pick(dy.concatenate_to_batch([products, zero]), read))
        return dy.esum(terms), counts

    def _block_diagonal(self, tap: Expression) -> Expression:
        """One matrix for all rows: a large product is quicker than a small one for each row."""
        columns = [dy.reshape(tap, (self.maps,), self.inputs), dy.zeros(self.maps)]
        blocks = dy.pick_batch_elems(dy.concatenate_to_batch(columns), self.blocks)
        return dy.reshape(blocks, (self.size, self.inputs), 1)


def k_max(x: Expression, lengths: Array, ks: Array) -> Expression:
    """For sequences laid end to end, the `k` greatest values of each row, in their order.

    DyNet keeps the first `k` that reach the `k`th greatest. So if that value occurs twice, which
    takes two identical windows, its copy can displace a greater value further on.
    """
    (size, *_), _ = x.dim()
    pooled, low = [], 0
    for (length, k), alike in groupby(zip(lengths.tolist(), ks.tolist())):
        count = len(list(alike))
        own = dy.pick_batch_elems(x, range(low, low + count * length))
        best = dy.kmax_pooling(dy.reshape(own, (size, length), count), k)
        pooled.append(dy.reshape(best, (size,), count * k))
        low += count * length
    return dy.concatenate_to_batch(pooled)
