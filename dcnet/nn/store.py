"""The one batching mechanism: states go in by the batch and come out by handle."""

import _dynet as dy
import numpy as np

from dcnet.nn.graph import Array, State, batch_size, inverse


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
        return [self._gather(handles, parts) for handles in groups]

    def _gather(self, handles: Array, parts: int | None, ordered: bool = False) -> State:
        """Pick from the blocks a run of handles at a time. Scattered handles are sorted first."""
        places = self._places[handles]
        blocks = places[1]
        cuts = (blocks[1:] != blocks[:-1]).nonzero()[0]
        if len(cuts) > 2 and not ordered:
            order = handles.argsort()
            pool, back = self._gather(handles[order], parts, True), inverse(order).tolist()
            return tuple([dy.pick_batch_elems(part, back) for part in pool])
        pieces, row_list, low = [], places[0].tolist(), 0
        for last in [*cuts.tolist(), len(handles) - 1]:
            run, low = row_list[low : last + 1], last + 1
            block = self._blocks[blocks[last]][:parts]
            pieces.append([dy.pick_batch_elems(part, run) for part in block])
        if len(pieces) == 1:
            return tuple(pieces[0])
        return tuple([dy.concatenate_to_batch(list(part)) for part in zip(*pieces)])
