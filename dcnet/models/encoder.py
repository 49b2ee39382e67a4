"""From trees to a vector for each node that is asked for."""

from collections.abc import Sequence
from itertools import chain
from typing import TypeAlias

import _dynet as dy
import numpy as np

from dcnet.models.baselines import BASELINES
from dcnet.models.cells import Cell, Sizes, cell_named
from dcnet.models.settings import ClassifierSettings
from dcnet.models.spans import SpanEncoder
from dcnet.models.traversal import encode_forest, encode_tree
from dcnet.nn.embedding import Embedding
from dcnet.nn.graph import Array, Expression, State, pick
from dcnet.nn.layers import Affine, dropout
from dcnet.nn.lstm import BiLstm, Packing
from dcnet.nn.parameters import Parameters
from dcnet.text.trees import Tree
from dcnet.text.vocabulary import Pretrained, Vocabulary, distinct, key


class TreeEncoder:
    """Eq. 17: word vectors, an optional BiLSTM over them, and a cell over the tree."""

    def __init__(
        self,
        params: Parameters,
        settings: ClassifierSettings,
        known: Vocabulary,
        pretrained: Pretrained,
    ) -> None:
        kind, e = cell_named(settings.cell), pretrained.size
        self.size, self.input_dropout = settings.hidden or kind.usual_size, settings.input_dropout
        sizes = Sizes(e, self.size, settings.meta, settings.z, settings.z_bias)
        self.cell = kind(params["cell"], sizes)
        extra = self.cell.word_extra
        self.embed = Embedding(params["words"], known, pretrained, settings.vector_rate, extra)
        self.context = None
        if settings.context:
            self.context = BiLstm(params["context"], [e + extra], settings.context)
            self.mix = Affine(params["mix"], [settings.context] * 2, e + extra, bias=False)

    def __call__(
        self, trees: Sequence[Tree], nodes: Array, *, train: bool, per_sentence: bool = False
    ) -> Expression:
        """A batch with `h` for each of `nodes`, which count through the trees laid end to end."""
        if per_sentence:
            states = [state for tree in trees for state in self.states(tree, train)]
            return dy.concatenate_to_batch([states[node][0] for node in nodes])
        x, rows = self.inputs([tree.words for tree in trees], train)
        store, handles = encode_forest(self.cell, trees, self.cell.leaf(x), rows)
        return store.gather(handles[nodes], parts=1)[0][0]

    def inputs(self, sentences: Sequence[Sequence[str]], train: bool) -> tuple[Expression, Array]:
        """A batch of the leaves' `x`, and the row in it of each word of the sentences."""
        words, rows = distinct(list(chain.from_iterable(sentences)))
        x = self._vectors(words, train)  # a word that repeats is computed once
        if not self.context:
            return x, rows
        around = self.context.transduce_batch((x,), Packing(list(map(len, sentences))), rows)
        return self.mix(*around, onto=pick(x, rows)), np.arange(len(rows))

    def states(self, tree: Tree, train: bool = False) -> list[State]:
        """The state of every node of one tree, the tutorial's way."""
        xs = [self._vectors([word], train) for word in tree.words]
        if self.context:
            contexts = self.context.transduce([(x,) for x in xs])
            xs = [self.mix(*around, onto=x) for x, around in zip(xs, contexts)]
        return encode_tree(self.cell, tree, [self.cell.leaf(x) for x in xs])

    def _vectors(self, words: Sequence[str], train: bool) -> Expression:
        return dropout(self.embed(list(map(key, words))), self.input_dropout, train)


Encoder: TypeAlias = TreeEncoder | SpanEncoder  # both are made and called in the same way


def encoder_named(name: str) -> type[Encoder]:
    """The class of encoder that the setting `cell` asks for."""
    if name in BASELINES and name not in Cell.named:
        return BASELINES[name]
    cell_named(name, others=BASELINES)
    return TreeEncoder
