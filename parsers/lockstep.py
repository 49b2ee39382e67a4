"""The shift-reduce machine on many sentences at once: one call of the network for each step."""

from __future__ import annotations

from typing import NamedTuple

import _dynet as dy
import numpy as np

from dcnet.nn.graph import Array, Expression, pick
from dcnet.nn.store import Ledger, Store
from parsers.encoder import Encoded
from parsers.machine import Machine
from parsers.stack import StackRNNs
from parsers.transitions import REDUCE_L, SHIFT, SWAP, SWAPS_PER_WORD, Item, situation


class Parses(NamedTuple):
    """Partial parses, with an entry for each in every array. All are handles but the last two."""

    stack: Array
    buffer: Array
    history: Array
    swaps_left: Array
    sentence: Array

    def take(self, rows: Array) -> Parses:
        """Those at `rows`, which may repeat: a copy of a parse is five integers."""
        return Parses(*[column[rows] for column in self])


class Lockstep:
    """What the parses of some sentences share, in one graph. `start` is where they begin."""

    def __init__(self, machine: Machine, encoded: Encoded, train: bool) -> None:
        self.machine, self.train = machine, train
        starts, ends = encoded.packing.starts, encoded.packing.ends
        self.absent = int(ends[-1])  # a position, an item and a buffer, all past the last word
        leaves, self.shares = machine.read(encoded.words)
        self.states, self.items = Store(), Ledger(3)  # an item's state and its `Item`, by handle
        words = self.states.add(leaves)
        self.items.append(words, words, words)
        self.buffers = Ledger(2)  # linked lists, like the stacks: the rest, and the first item
        rest = np.minimum(words + 1, self.absent)
        rest[ends - 1] = self.absent
        self.buffers.append(rest, words)
        self.stacks = StackRNNs(machine.stack, nothing=self.absent)
        self.histories = StackRNNs(machine.history, nothing=-1)
        self._pushed: list[tuple[Array, Array]] = []
        empty, swaps = np.full_like(starts, StackRNNs.EMPTY), SWAPS_PER_WORD * (ends - starts)
        self.start = Parses(empty, starts, empty, swaps, np.arange(len(starts)))

    def scores(self, parses: Parses) -> tuple[Expression, Array]:
        """For each parse, the scores of all actions, and its row of `LEGAL`."""
        below, s0 = self.stacks.pop(parses.stack)
        handles = self.stacks.pop(below)[1], s0, self.buffers[parses.buffer][1]
        s1, s0, b0 = [Item(*self.items[handle]) for handle in handles]
        anchors = list(map(pick, self.shares, self.machine.anchors(s1, s0, b0)))
        summaries = self.stacks.embedding(parses.stack), self.histories.embedding(parses.history)
        scores = self.machine.scores(*summaries, anchors, self.train)
        return scores, situation(s1, s0, b0, parses.swaps_left, self.absent)

    def advance(self, parses: Parses, actions: Array) -> tuple[Parses, Array]:
        """The parses after an action each, and which of them that ends.

        Every move pops none or two items and pushes one, so one LSTM step serves them all.
        """
        moves = self.machine.moves[actions]
        shifting, swapping = moves == SHIFT, moves == SWAP
        below, s0 = self.stacks.pop(parses.stack)
        under, s1 = self.stacks.pop(below)
        rest, b0 = self.buffers[parses.buffer]
        base = np.where(shifting, parses.stack, under)
        buffer = np.where(shifting, rest, parses.buffer)
        item = np.where(shifting, b0, s0)
        if len(rows := swapping.nonzero()[0]):
            buffer[rows] = self.buffers.append(buffer[rows], s1[rows])
        if len(rows := (~(shifting | swapping)).nonzero()[0]):
            item[rows] = self._reduce(s1[rows], s0[rows], moves[rows] == REDUCE_L)

        action = dy.lookup_batch(self.machine.action, actions.tolist())
        (pushed,) = self.states.gather(item, parts=1)
        stack = self.stacks.push(base, pushed[0], action, values=item)
        history = self.histories.push(parses.history, action, values=actions)
        self._pushed.append((parses.sentence, item))
        ended = (base == StackRNNs.EMPTY) & (buffer == self.absent)
        return Parses(stack, buffer, history, parses.swaps_left - swapping, parses.sentence), ended

    def actions(self, histories: Array) -> list[list[int]]:
        """The numbers of the actions in each history, from the first."""
        steps = []
        while histories.any():
            histories, actions = self.histories.pop(histories)
            steps.append(actions)
        return [row[row.count(-1) :] for row in np.array(steps[::-1]).T.tolist()]

    def pushed(self) -> Array:
        """The handle in `states` of every item pushed, sentence by sentence, without a beam."""
        sentences, items = map(np.concatenate, zip(*self._pushed))
        return items[sentences.argsort(kind="stable")]

    def _reduce(self, s1: Array, s0: Array, leftward: Array) -> Array:
        head, modifier = np.where(leftward, s0, s1), np.where(leftward, s1, s0)
        self.items.append(self.items[s1][0], self.items[head][1], self.items[s0][2])
        return self.states.add(self.machine.cell.compose(*self.states.gather(head, modifier)))
