"""The one batching mechanism: states go in by the batch and come out by handle."""

from itertools import pairwise

import _dynet as dy
import numpy as np

from dcnet.nn.graph import Array, State, batch_size


class Ledger:
    """Integer columns that only grow. `ledger[rows]` gives each column at those rows."""

    def __init__(self, columns: int) -> None:
        self._table = np.empty((columns, 1024), np.intp)
        self._count = 0

    def __getitem__(self, rows: Array) -> Array:
        return self._table.take(rows, axis=1)

    def append(self, first: Array, *others: Array | int) -> Array:
        """Add a row for each entry of `first`, and return the rows' numbers."""
        low, high = self._count, self._count + len(first)
        if high > self._table.shape[1]:
            self._table = np.pad(self._table, ((0, 0), (0, high)))
        for number, column in enumerate((first, *others)):
            self._table[number, low:high] = column
        self._count = high
        return np.arange(low, high)


class Store:
    """Batched states of one graph, each known by an integer handle.

    A tree level is `compose(*store.gather(lefts, rights))`. A stack RNN's push is
    `step(*store.gather(tops), x)`, and its pop only moves a handle.
    """

    def __init__(self) -> None:
        self._blocks: list[State] = []
        self._places = Ledger(2)  # each handle's row in its block, and that block

    def add(self, states: State) -> Array:
        """Keep a batch of states and return their handles, which count up from 0."""
        self._blocks.append(states)
        return self._places.append(np.arange(batch_size(states[0])), len(self._blocks) - 1)

    def gather(self, *groups: Array, parts: int | None = None) -> list[State]:
        """For each group of handles, those states as one batch; `parts=1` takes `h` alone."""
        handles = np.concatenate(groups) if len(groups) > 1 else groups[0]
        pool, rows = self._pool(handles, parts)
        gathered, low = [], 0
        for group in groups:
            own, low = rows[low : low + len(group)], low + len(group)
            gathered.append(tuple([dy.pick_batch_elems(part, own) for part in pool]))
        return gathered

    def _pool(self, handles: Array, parts: int | None) -> tuple[State, list[int]]:
        """One batch that holds all these states, and each one's row in it."""
        order = handles.argsort()
        rows, blocks = self._places[handles[order]]
        if blocks[0] == blocks[-1]:
            return self._blocks[blocks[0]][:parts], self._places[handles][0].tolist()
        cuts = [0, *((blocks[1:] != blocks[:-1]).nonzero()[0] + 1).tolist(), len(handles)]
        block_list, row_list = blocks.tolist(), rows.tolist()
        pieces = []
        for low, high in pairwise(cuts):
            own = row_list[low:high]
            pieces.append(
                [dy.pick_batch_elems(p, own) for p in self._blocks[block_list[low]][:parts]]
            )
        pool = tuple([dy.concatenate_to_batch(list(part)) for part in zip(*pieces)])
        return pool, order.argsort().tolist()
