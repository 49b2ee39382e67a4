"""Small layers. None knows whether its inputs hold one item or a batch."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import _dynet as dy
import numpy as np

from dcnet.nn.graph import Expression, batch_size
from dcnet.nn.parameters import Parameters

_MASKS = 127


class Affine:
    """`b + W₀ x₀ + W₁ x₁ + ...`, which is `W [x₀; x₁; ...] + b` without the costly joining.

    `inputs` gives the size of each `x`. The result is `parts` vectors of `size`, end to end.
    Each `W` starts at random or, given `identity`, close to its own multiple of the identity.
    """

    def __init__(
        self,
        params: Parameters,
        inputs: Sequence[int],
        size: int,
        *,
        parts: int = 1,
        bias: bool = True,
        identity: Sequence[float] = (),
    ) -> None:
        self.rows, fans = parts * size, sum(inputs) + size
        self.weights = [
            params.matrix(f"W{i}", self.rows, n, fans, identity[i] if identity else None)
            for i, n in enumerate(inputs)
        ]
        self.bias = params.add("b", np.zeros(self.rows)) if bias else None

    def __call__(self, *inputs: Expression, onto: Expression | None = None) -> Expression:
        """Apply the map. `onto`, if given, takes the place of `b`."""
        # `W * x` would start from 0 times old memory, so one NaN would spoil later graphs too.
        start = self.bias if onto is None else onto
        terms = [dy.zeros(self.rows) if start is None else start] * (2 * len(inputs) + 1)
        terms[1::2], terms[2::2] = self.weights, inputs
        return dy.affine_transform(terms)


class Gates:
    """`count` affine maps of the same inputs, made by one product; `options` are `Affine`'s."""

    def __init__(
        self, params: Parameters, inputs: Sequence[int], size: int, count: int, **options: Any
    ) -> None:
        self.affine, self.count = Affine(params, inputs, size, parts=count, **options), count

    def __call__(self, *inputs: Expression) -> list[Expression]:
        return split(self.affine(*inputs), self.count)


def split(wide: Expression, count: int) -> list[Expression]:
    """Cut vectors into `count` equal parts. In a batch, slices would be ten times as slow."""
    if count == 1:
        return [wide]
    (rows, *_), items = wide.dim()
    size = rows // count
    if items == 1:
        return [dy.pick_range(wide, low, low + size) for low in range(0, rows, size)]
    parts = dy.reshape(wide, (size,), items * count)
    numbers = _numbers((items * count).bit_length())
    return [dy.pick_batch_elems(parts, numbers[i : items * count : count]) for i in range(count)]


@cache
def _numbers(bits: int) -> list[int]:
    """DyNet reads a slice of a list five times as quickly as a range."""
    return list(range(1 << bits))


def gated(value: Expression, gate: Expression) -> Expression:
    """`value ⊙ σ(gate)`."""
    return dy.cmult(value, dy.logistic(gate))


def zeros_like(batch: Expression, size: int) -> Expression:
    """A zero vector for each item of `batch`."""
    return dy.zeros(size, batch_size=batch_size(batch))


def dropout(x: Expression, rate: float, train: bool) -> Expression:
    """Dropout in training; nothing in prediction.

    Random numbers cost more than the layers do, so a large batch takes `_MASKS` masks in turn.
    """
    if not train or not rate:
        return x
    shape, items = x.dim()
    if items <= _MASKS:
        return dy.dropout(x, rate)
    masks = dy.dropout(dy.ones(shape, batch_size=_MASKS), rate)
    return dy.cmult(
        x, dy.pick_batch_elems(masks, ([*range(_MASKS)] * (items // _MASKS + 1))[:items])
    )
