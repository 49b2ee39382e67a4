"""LSTMs: one step, run over one sequence or over many of unequal length."""

from collections.abc import Sequence

import _dynet as dy
import numpy as np

from dcnet.nn.graph import Array, Expression, State, inverse, pick
from dcnet.nn.layers import Affine, gated, split
from dcnet.nn.parameters import Parameters


class Lstm:
    """An LSTM whose state is `(h, c)`, over inputs of the sizes `inputs`."""

    def __init__(self, params: Parameters, inputs: Sequence[int], size: int) -> None:
        self.size = size
        self.input = Affine(params["input"], inputs, size, parts=4, bias=False)
        self.bias = params.add("b", np.repeat([0, 0, 0, 1.0], size))  # it starts out remembering
        self.recur = Affine(params["state"], [size], size, parts=4, bias=False)

    def read(self, *inputs: Expression) -> Expression:
        """The input's share of the four gates.

        It does not depend on the state, so it can be made for a whole batch of words in one
        product, and once for a word that repeats.
        """
        return self.input(*inputs, onto=self.bias)

    def step(self, state: State | None, read: Expression) -> State:
        """The state after an input, given as `self.read(x)`. None is the state before any."""
        g, o, i, f = split(self.recur(state[0], onto=read) if state else read, 4)
        c = gated(dy.tanh(g), i)
        if state:
            c += gated(state[1], f)
        return gated(dy.tanh(c), o), c

    def transduce(self, inputs: Sequence[State]) -> list[Expression]:
        """`h` after each input of one sequence."""
        state, outputs = None, []
        for x in inputs:
            state = self.step(state, self.read(*x))
            outputs.append(state[0])
        return outputs

    def transduce_batch(self, inputs: State, steps: Sequence[Array]) -> Expression:
        """`h` after every step, end to end. `steps[t]` lists the rows of `inputs` read at `t`.

        The longest sequence comes first, so those that end drop off the end of the batch.
        """
        read = self.read(*inputs)
        state, outputs, running = None, [], 0
        for rows in steps:
            if state and len(rows) < running:
                state = tuple(dy.pick_batch_elems(part, range(len(rows))) for part in state)
            state, running = self.step(state, pick(read, rows)), len(rows)
            outputs.append(state[0])
        return dy.concatenate_to_batch(outputs)


class Packing:
    """The order in which an LSTM reads sequences whose items are laid end to end."""

    def __init__(self, lengths: Sequence[int] | Array) -> None:
        sizes = np.asarray(lengths)
        self.ends = sizes.cumsum()
        self.starts = self.ends - sizes
        longest_first = np.argsort(-sizes, kind="stable")
        running = len(sizes) - np.bincount(sizes).cumsum()[:-1]
        bounds = running.cumsum()
        time = np.repeat(np.arange(len(running)), running)
        sequence = longest_first[np.arange(len(time)) - (bounds - running)[time]]
        self.orders = self.starts[sequence] + time, self.ends[sequence] - 1 - time
        self.steps = [slice(high - n, high) for high, n in zip(bounds.tolist(), running.tolist())]


class BiLstm:
    """An LSTM in each direction. Their outputs stay a pair, since joining them is slow."""

    def __init__(self, params: Parameters, inputs: Sequence[int], size: int) -> None:
        self.directions = [Lstm(params[name], inputs, size) for name in ("forward", "backward")]

    def transduce(self, inputs: Sequence[State]) -> list[State]:
        """The pair of outputs at each position of one sequence."""
        forward, backward = self.directions
        return list(zip(forward.transduce(inputs), backward.transduce(inputs[::-1])[::-1]))

    def transduce_batch(self, inputs: State, packing: Packing, rows: Array | None = None) -> State:
        """The pair of outputs at every position. Position `i` reads row `rows[i]`, or row `i`."""
        outputs = []
        for lstm, order in zip(self.directions, packing.orders):
            read = order if rows is None else rows[order]
            packed = lstm.transduce_batch(inputs, [read[step] for step in packing.steps])
            outputs.append(pick(packed, inverse(order)))
        return tuple(outputs)
