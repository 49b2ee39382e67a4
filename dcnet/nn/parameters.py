"""Named weights, drawn from a seed or taken from a model file."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any, Literal

import _dynet as dy
import numpy as np

from dcnet.errors import ModelError
from dcnet.nn import graph
from dcnet.nn.graph import Array, Expression, to_rows

Initial = Literal["glorot", "uniform"]

# A weight that outlives its collection crashes DyNet, which never frees a weight's memory anyway.
_collections: list[Any] = []


class Parameters:
    """The weights of one model. `params["gates"]` is a view that adds names under `gates/`.

    With `stored`, each weight takes the array of its name in place of a first value.
    `initial="uniform"` draws every weight from [-0.1, 0.1], as the paper does.
    """

    def __init__(
        self, seed: int = 1, initial: Initial = "glorot", stored: Mapping[str, Array] | None = None
    ) -> None:
        with graph.lock:
            graph.start()
            self.collection = dy.ParameterCollection()
            self.collection.set_weight_decay(0)  # a program's own would scale the weights unseen
            _collections.append(self.collection)
        self.named: dict[str, Any] = {}
        self.random = np.random.default_rng(seed)
        self._initial, self._stored, self._prefix = initial, stored, ""

    def __getitem__(self, name: str) -> Parameters:
        view = copy.copy(self)
        view._prefix = f"{self._prefix}{name}/"
        return view

    def uniform(self, limit: float, *shape: int) -> Array:
        """Random first values within `limit` of zero; none are drawn for a stored model."""
        if self._stored is not None:
            return np.zeros(shape, np.float32)
        return self.random.uniform(-limit, limit, shape)

    def matrix(
        self, name: str, rows: int, columns: int, fans: int = 0, identity: float | None = None
    ) -> Expression:
        """A random matrix or, given `identity`, one close to that multiple of the identity.

        `fans` is inputs plus outputs, if the matrix is one block of a larger map.
        """
        first = self.uniform((6 / (fans or rows + columns)) ** 0.5, rows, columns)
        if identity is not None:
            first = identity * np.eye(rows, columns) + first / 10
        return self.add(name, first)

    def add(self, name: str, first: Array) -> Expression:
        """A weight that starts at `first`. It can be used as an expression in any graph."""
        if self._initial == "uniform":
            first = self.uniform(0.1, *first.shape)
        with graph.lock:
            return self._register(name, self.collection.add_parameters(first.shape, 0.0), first)

    def table(self, name: str, first: Array) -> Any:
        """A table for `dy.lookup_batch`; an update touches only the rows that were looked up."""
        with graph.lock:
            table = self.collection.add_lookup_parameters(first.shape, init=0.0)
            return self._register(name, table, first)

    def count(self, *, tables: bool = False) -> int:
        """The number of weights outside the tables or, with `tables`, in all."""
        weights = (p for p in self.named.values() if tables or not is_table(p))
        return sum(int(np.prod(p.shape())) for p in weights)

    def arrays(self) -> dict[str, Array]:
        """A copy of every weight. This ends the current graph."""
        with graph.new_graph():
            return {name: read(weight) for name, weight in self.named.items()}

    def assign(self, arrays: Mapping[str, Array]) -> None:
        """Set every weight to the array of its name. This ends the current graph."""
        with graph.new_graph():
            for name, weight in self.named.items():
                _write(weight, arrays[name])

    def _register(self, name: str, weight: Any, first: Array) -> Any:
        name = self._prefix + name
        if name in self.named:
            raise ValueError(f"two weights are called {name!r}")
        if self._stored is not None:
            if name not in self._stored or self._stored[name].shape != first.shape:
                raise ModelError(f"it has no weights {name!r} of shape {first.shape}")
            first = self._stored[name]
        _write(weight, first)
        self.named[name] = weight
        return weight


def is_table(weight: Any) -> bool:
    """Whether a weight was made by `Parameters.table`."""
    return isinstance(weight, dy.LookupParameters)


def as_batch(weight: Any) -> Expression:
    """A table as the batch of its rows; any other weight as one long vector, column by column."""
    if is_table(weight):
        return dy.lookup_batch(weight, range(weight.shape()[0]))
    return dy.reshape(weight, (int(np.prod(weight.shape())),))


def read(weight: Any) -> Array:
    """The values of a weight, through the current graph."""
    if not is_table(weight):
        return to_rows(as_batch(weight)).reshape(weight.shape(), order="F")
    rows = range(weight.shape()[0])  # values pass through a list, so a short one stays in cache
    blocks = (dy.lookup_batch(weight, rows[low : low + 256]) for low in rows[::256])
    return np.concatenate([to_rows(block) for block in blocks])


def _write(weight: Any, values: Array) -> None:
    if is_table(weight):
        flat, size = np.ascontiguousarray(values, np.float32).ravel().data, values.shape[1]
        for row in range(len(values)):  # several times as quick as `init_from_array`
            weight.init_row(row, flat[row * size : (row + 1) * size])
    else:
        weight.set_value(values.astype(float))  # it reads other types more slowly
