"""The one batching mechanism: states go in by the batch and come out by handle."""

from itertools import pairwise

import _dynet as dy
import numpy as np

from dcnet.nn.graph import Array, State, batch_size


class Store:
    """Batched states of one graph, each known by an integer handle.

    A tree level is `compose(*store.gather(lefts, rights))`. A stack RNN's push is
    `step(*store.gather(tops), x)`, and its pop only moves a handle.
    """

    def __init__(self) -> None:
        self._blocks: list[State] = []
        self._places = np.empty((2, 1024), np.intp)  # each handle's block, and its row there
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def add(self, states: State) -> Array:
        """Keep a batch of states and return their handles, which count up from 0."""
        first, size = self._count, batch_size(states[0])
        self._count += size
        if self._count > self._places.shape[1]:
            self._places = np.pad(self._places, ((0, 0), (0, self._count)))
        rows = np.arange(size)
        self._places[0, first : self._count] = len(self._blocks)
        self._places[1, first : self._count] = rows
        self._blocks.append(states)
        return rows + first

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
        blocks, rows = self._places.take(handles[order], axis=1)
        if blocks[0] == blocks[-1]:
            return self._blocks[blocks[0]][:parts], self._places[1].take(handles).tolist()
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
