"""Parsing and composing in one pass: each REDUCE builds a node of the tree and its meaning."""

from collections.abc import Sequence
from typing import NamedTuple

import _dynet as dy

from dcnet.models.encoder import TreeEncoder
from dcnet.models.heads import cross_entropy
from dcnet.models.settings import ClassifierSettings
from dcnet.nn.graph import Array, Expression, State, pick
from dcnet.nn.lstm import BiLstm, Packing
from dcnet.nn.parameters import Parameters
from dcnet.text.trees import Tree
from dcnet.text.vocabulary import Pretrained, Vocabulary
from parsers import constituents, greedy
from parsers.encoder import Encoded
from parsers.lockstep import Lockstep
from parsers.machine import Machine
from parsers.settings import ParserSettings

_READER = 48  # the size of the BiLSTM that the machine looks at; the cell does not see it


class Pass(NamedTuple):
    """The `h` of the nodes asked for, and the actions taken or else the loss of the gold ones."""

    h: Expression
    actions: Sequence[Sequence[int]]
    loss: Expression | None


class JointEncoder(TreeEncoder):
    """A tree encoder whose cell is also a shift-reduce machine's composition function.

    The actions are SHIFT (0) and REDUCE (1), so those of a binary tree are its nodes in
    post-order, and the state that an action pushes is that node's.
    """

    def __init__(
        self,
        params: Parameters,
        settings: ClassifierSettings,
        known: Vocabulary,
        pretrained: Pretrained,
    ) -> None:
        super().__init__(params, settings, known, pretrained)
        self.reader = BiLstm(params["reader"], [pretrained.size + self.cell.word_extra], _READER)
        sizes = ParserSettings(hidden=_READER, stack=self.size, history=8, mlp=_READER, dropout=0)
        system = constituents.BASIC, constituents.anchors
        self.machine = Machine(params["machine"], sizes, *system, self.cell)

    def follow(
        self, trees: Sequence[Tree], nodes: Array, *, train: bool, per_sentence: bool = False
    ) -> Pass:
        """Take the actions that build the given trees."""
        gold = [actions_of(tree) for tree in trees]
        return self._run([tree.words for tree in trees], gold, nodes, train, per_sentence)

    def parse(
        self, sentences: Sequence[Sequence[str]], nodes: Array, *, per_sentence: bool = False
    ) -> Pass:
        """Take the machine's own actions. Any binary tree has as many nodes, the root last."""
        return self._run(sentences, None, nodes, False, per_sentence)

    def agreement(self, trees: Sequence[Tree]) -> Array:
        """For each action that builds the trees, whether the machine would take it next."""
        run = Lockstep(self.machine, self._encode([tree.words for tree in trees], False), False)
        return greedy.agreement(run, [actions_of(tree) for tree in trees])

    def _run(
        self,
        sentences: Sequence[Sequence[str]],
        gold: list[list[int]] | None,
        nodes: Array,
        train: bool,
        per_sentence: bool,
    ) -> Pass:
        if not per_sentence:
            run = Lockstep(self.machine, self._encode(sentences, train), train)
            loss, actions = (
                greedy.local_loss(run, gold) if gold else None,
                gold or greedy.decode(run),
            )
            return Pass(run.states.gather(run.pushed()[nodes], parts=1)[0][0], actions, loss)
        pushed: list[State] = []
        runs = [
            self.machine.run(self._encode([words], train).words, gold[i] if gold else None, pushed)
            for i, words in enumerate(sentences)
        ]
        losses = [cross_entropy(dy.concatenate_to_batch(scores), own) for own, scores in runs]
        h = dy.concatenate_to_batch([pushed[node][0] for node in nodes])
        return Pass(h, [own for own, _ in runs], dy.esum(losses) if gold else None)

    def _encode(self, sentences: Sequence[Sequence[str]], train: bool) -> Encoded:
        x, rows = self.inputs(sentences, train)
        packing = Packing(list(map(len, sentences)))
        leaves = (pick(part, rows) for part in self.cell.leaf(x))
        return Encoded((*self.reader.transduce_batch((x,), packing, rows), *leaves), packing)


def actions_of(tree: Tree) -> list[int]:
    """The actions that build a binary tree."""
    return [arity // 2 for arity in tree.arities]


def tree_of(words: Sequence[str], actions: Sequence[int]) -> Tree:
    """The unlabelled tree that the actions build."""
    return Tree(tuple(words), (None,) * len(actions), tuple(2 * action for action in actions))
