"""The moves of the shift-reduce machine, as data and plain functions that need no network.

The stack and the buffer hold items: words, or subtrees that reductions have made.

    SHIFT     moves the buffer's first item onto the stack
    REDUCE_L  joins the top two items; the upper one, on the right, is the head
    REDUCE_R  joins the top two items; the lower one, on the left, is the head
    SWAP      moves the second item back to the buffer, so that arcs can cross

A parse ends with one item on the stack and none in the buffer, so it always has one root.
"""

from typing import Any, NamedTuple

import numpy as np

MOVES = ("SHIFT", "REDUCE_L", "REDUCE_R", "SWAP")
SHIFT, REDUCE_L, REDUCE_R, SWAP = range(4)
SWAPS_PER_WORD = 2  # at most, in decoding, which keeps its time linear

# Row `situation(...)` says which moves are legal. The parse is over in situation 0.
LEGAL = np.array([[s & 1, s & 2, s & 2, s & 4] for s in range(8)], bool)


class Action(NamedTuple):
    """A move and what it labels: an arc's relation, or a chain of phrases from the lowest up."""

    move: int
    labels: tuple[str, ...] = ()

    def __str__(self) -> str:
        return MOVES[self.move] + (f"({' '.join(self.labels)})" if self.labels else "")


class Item(NamedTuple):
    """The positions of a subtree's first word, head and last word, as integers or arrays."""

    first: Any
    head: Any
    last: Any


def situation(s1: Item, s0: Item, b0: Item, swaps_left: Any, absent: int) -> Any:
    """The row of `LEGAL` for the stack's top two items and the buffer's first.

    A missing item has the position `absent`, which is past every word. Only items that are
    still in their original order may swap.
    """
    can_swap = (s1.head < s0.head) & (swaps_left > 0)
    return (b0.head != absent) + 2 * (s1.head != absent) + 4 * can_swap


class Configuration:
    """The stack and the buffer of one sentence."""

    def __init__(self, words: int) -> None:
        self.words, self.swaps_left = words, SWAPS_PER_WORD * words
        self.stack: list[Item] = []
        self.buffer = [Item(i, i, i) for i in reversed(range(words))]  # its first item is last

    def view(self) -> tuple[Item, Item, Item]:
        """The items `s1`, `s0` and `b0`."""
        absent = Item(self.words, self.words, self.words)
        s1, s0 = [absent, absent, *self.stack[-2:]][-2:]
        return s1, s0, self.buffer[-1] if self.buffer else absent

    def situation(self) -> int:
        """The row of `LEGAL` that applies."""
        return situation(*self.view(), self.swaps_left, self.words)

    def apply(self, move: int) -> None:
        """Make a move."""
        if move == SHIFT:
            self.stack.append(self.buffer.pop())
        elif move == SWAP:
            self.buffer.append(self.stack.pop(-2))
            self.swaps_left -= 1
        else:
            s0, s1 = self.stack.pop(), self.stack.pop()
            self.stack.append(Item(s1.first, (s0 if move == REDUCE_L else s1).head, s0.last))
