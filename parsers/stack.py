"""Stack RNNs: an LSTM with a stack pointer. `push`, `pop` and `embedding` take constant time."""

from typing import Any

import _dynet as dy
import numpy as np

from dcnet.nn.graph import Array, Expression, State
from dcnet.nn.lstm import Lstm
from dcnet.nn.store import Ledger, Store


class StackRNN:
    """One stack, in the current graph. Each entry can carry a `value` of any kind."""

    def __init__(self, lstm: Lstm) -> None:
        self.lstm = lstm
        self.states: list[State] = [(dy.zeros(lstm.size),) * 2]
        self.values: list[Any] = []

    def __len__(self) -> int:
        return len(self.values)

    def push(self, *inputs: Expression, value: Any = None) -> None:
        """Read an input on top of what the stack holds."""
        self.states.append(self.lstm.step(self.states[-1], self.lstm.read(*inputs)))
        self.values.append(value)

    def pop(self) -> Any:
        """Forget the last input, and return its value."""
        value = self.values.pop()
        self.states.pop()
        return value

    def embedding(self) -> Expression:
        """A summary of all that the stack holds; zero if it is empty."""
        return self.states[-1][0]


class StackRNNs:
    """Any number of stacks in lock step. A stack is the handle of its top entry.

    Nothing is ever overwritten, so the hypotheses of a beam share what lies under their tops.
    Values are integers, and `EMPTY` pops to itself with the value `nothing`.
    """

    EMPTY = 0

    def __init__(self, lstm: Lstm, nothing: int) -> None:
        self.lstm, self.states, self.links = lstm, Store(), Ledger(2)
        self.states.add((dy.zeros(lstm.size),) * 2)
        self.links.append(np.array([self.EMPTY]), nothing)

    def push(self, stacks: Array, *inputs: Expression, values: Array) -> Array:
        """The stacks with one more entry each."""
        (states,) = self.states.gather(stacks)
        self.links.append(stacks, values)
        return self.states.add(self.lstm.step(states, self.lstm.read(*inputs)))

    def pop(self, stacks: Array) -> Array:
        """The stacks without their tops, and the tops' values."""
        return self.links[stacks]

    def embedding(self, stacks: Array) -> Expression:
        """A batch with the summary of each stack."""
        return self.states.gather(stacks, parts=1)[0][0]
