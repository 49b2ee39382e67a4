"""The paper's two applications: classifying a tree's nodes, and matching two trees."""

from collections.abc import Sequence

import _dynet as dy
import numpy as np

from dcnet.models.encoder import Encoder
from dcnet.models.settings import ClassifierSettings, MatcherSettings
from dcnet.models.traversal import root_nodes
from dcnet.nn.graph import Array, Expression, batch_size
from dcnet.nn.layers import Affine, dropout
from dcnet.nn.parameters import Parameters
from dcnet.text.trees import Tree


class ClassifierNetwork:
    """Eq. 18: a softmax layer over a node's `h`."""

    def __init__(
        self, params: Parameters, settings: ClassifierSettings, encoder: Encoder, classes: int
    ) -> None:
        self.encoder, self.dropout = encoder, settings.dropout
        self.output = Affine(params["output"], [encoder.size], classes)

    def __call__(
        self, trees: Sequence[Tree], nodes: Array, *, train: bool, per_sentence: bool = False
    ) -> Expression:
        """The scores of the classes at each of `nodes`, before the softmax."""
        return self.over(self.encoder(trees, nodes, train=train, per_sentence=per_sentence), train)

    def over(self, h: Expression, train: bool) -> Expression:
        """The scores, given the nodes' vectors."""
        return self.output(dropout(h, self.dropout, train))


class MatcherNetwork:
    """Eq. 19-20: one encoder reads both sentences, and an MLP compares their roots."""

    def __init__(
        self, params: Parameters, settings: MatcherSettings, encoder: Encoder, classes: int
    ) -> None:
        self.encoder, self.dropout = encoder, settings.dropout
        self.full = settings.compare == "full"
        inputs = [encoder.size] * (4 if self.full else 2)
        self.hidden = Affine(params["hidden"], inputs, settings.mlp)
        self.output = Affine(params["output"], [settings.mlp], classes)

    def __call__(
        self, pairs: Sequence[Sequence[Tree]], *, train: bool, per_sentence: bool = False
    ) -> Expression:
        """The scores of the classes for each pair, before the softmax."""
        trees = [tree for pair in pairs for tree in pair]
        roots = self.encoder(trees, root_nodes(trees), train=train, per_sentence=per_sentence)
        return self.over(roots, train)

    def over(self, roots: Expression, train: bool) -> Expression:
        """The scores, given the vectors of each pair's two roots in turn."""
        a, b = (dy.pick_batch_elems(roots, range(side, batch_size(roots), 2)) for side in (0, 1))
        features = [a, b, dy.cmult(a, b), dy.abs(a - b)] if self.full else [a, b]
        return self.output(dropout(dy.rectify(self.hidden(*features)), self.dropout, train))


def cross_entropy(scores: Expression, gold: Array | Sequence[int]) -> Expression:
    """The summed negative log-probability of the gold classes."""
    numbers = gold.tolist() if isinstance(gold, np.ndarray) else gold
    return dy.sum_batches(dy.pickneglogsoftmax_batch(scores, numbers))
