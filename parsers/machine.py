"""The shift-reduce machine's network, and the tutorial's way to run it on one sentence."""

from collections.abc import Callable, Sequence
from typing import Any

import _dynet as dy
import numpy as np

from dcnet.models.cells import Cell, Sizes, cell_named
from dcnet.nn.graph import Expression, State, best_rows, from_rows
from dcnet.nn.layers import Affine, dropout
from dcnet.nn.lstm import Lstm
from dcnet.nn.parameters import Parameters
from parsers.settings import ParserSettings
from parsers.stack import StackRNN
from parsers.transitions import LEGAL, REDUCE_L, SHIFT, SWAP, Action, Configuration, Item

ILLEGAL = -1e30  # not -inf, which DyNet would carry into later graphs as NaN


class KeepHead(Cell):
    """No composition: a subtree is represented by its head word."""

    def __init__(self, params: Parameters, sizes: Sizes) -> None:
        pass

    def leaf(self, x: Expression) -> State:
        return (x,)

    def compose(self, left: State, right: State) -> State:
        return left


def composition_named(name: str) -> type[Cell]:
    """The cell that composes `(head, modifier)`. `tanh`, the tutorial's, is the RecNN's."""
    return KeepHead if name == "none" else cell_named("recnn" if name == "tanh" else name)


class Machine:
    """Scores `actions` from summaries of the stack, the buffer and the history of actions.

    The buffer's summary is the BiLSTM's output at its first word, which is one of the words that
    `anchors` picks out. No method but `run` knows whether it is given one sentence or many.

    A machine that borrows a `cell` is given each word's state too, after the BiLSTM's outputs.
    """

    def __init__(
        self,
        params: Parameters,
        settings: ParserSettings,
        actions: Sequence[Action],
        anchors: Callable[[Item, Item, Item], tuple[Any, ...]],
        cell: Cell | None = None,
    ) -> None:
        self.actions, self.anchors, self.dropout = list(actions), anchors, settings.dropout
        self.moves = np.array([action.move for action in actions])
        self.masks = np.where(LEGAL[:, self.moves], 0, ILLEGAL).astype(np.float32)  # by situation
        encoded, size, past = [settings.hidden] * 2, settings.stack, settings.history
        self.absent = [params.add(f"absent{i}", np.zeros(n)) for i, n in enumerate(encoded)]
        self.cell = cell or composition_named(settings.cell)(params["cell"], Sizes(size, size))
        if not cell:
            self.leaf = Affine(params["leaf"], encoded, size + self.cell.word_extra)
        self.action = params.table("action", params.uniform(0.5, len(actions), past))
        self.stack = Lstm(params["stack"], [size, past], size)
        self.history = Lstm(params["history"], [past], past)
        self.views = [
            Affine(params[f"anchor{i}"], encoded, settings.mlp, bias=False)
            for i in range(len(anchors(*[Item(0, 0, 0)] * 3)))
        ]
        self.hidden = Affine(params["hidden"], [size, past], settings.mlp)
        self.output = Affine(params["output"], [settings.mlp], len(actions))

    def read(self, words: State) -> tuple[State, list[Expression]]:
        """Each word as an item, and its share of the hidden layer as each of the anchors.

        That is made once per word, not at each step. A last entry stands for an absent item.
        """
        padded = [dy.concatenate_to_batch(list(parts)) for parts in zip(words, self.absent)]
        given = tuple(dy.concatenate_to_batch([x, dy.pick_batch_elem(x, 0)]) for x in words[2:])
        leaves = given or self.cell.leaf(dy.tanh(self.leaf(*padded)))
        return leaves, [view(*padded) for view in self.views]

    def scores(
        self, stack: Expression, history: Expression, anchors: list[Expression], train: bool
    ) -> Expression:
        """A score for each action, legal or not."""
        hidden = dy.rectify(dy.esum([self.hidden(stack, history), *anchors]))
        return self.output(dropout(hidden, self.dropout, train))

    def run(
        self, words: State, gold: Sequence[int] | None = None, pushed: list[State] | None = None
    ) -> tuple[list[int], list[Expression]]:
        """Parse one sentence greedily or, in training, follow `gold`.

        Returns the number of each action taken, and the scores among which it was chosen.
        The state that each action pushes is added to `pushed`.
        """
        leaves, shares = self.read(words)
        config, masks = Configuration(words[0].dim()[1]), from_rows(self.masks)
        stack, history = StackRNN(self.stack), StackRNN(self.history)
        buffer = [tuple(dy.pick_batch_elem(part, i.head) for part in leaves) for i in config.buffer]
        all_scores = []
        while situation := config.situation():
            anchors = list(map(dy.pick_batch_elem, shares, self.anchors(*config.view())))
            scores = self.scores(stack.embedding(), history.embedding(), anchors, bool(gold))
            all_scores.append(scores)
            if gold:
                number = gold[len(history)]
            else:
                number = best_rows(scores + dy.pick_batch_elem(masks, situation)).item()
            move = self.actions[number].move
            if move == SHIFT:
                item = buffer.pop()
            elif move == SWAP:
                item = stack.pop()
                buffer.append(stack.pop())
            else:
                s0, s1 = stack.pop(), stack.pop()
                item = self.cell.compose(s0, s1) if move == REDUCE_L else self.cell.compose(s1, s0)
            stack.push(item[0], self.action[number], value=item)
            history.push(self.action[number], value=number)
            config.apply(move)
            if pushed is not None:
                pushed.append(item)
        return history.values, all_scores
