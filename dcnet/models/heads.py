"""The layers over an encoder in the paper's two applications: classifying and matching."""

from collections.abc import Sequence

import _dynet as dy
import numpy as np

from dcnet.models.settings import ClassifierSettings, MatcherSettings
from dcnet.nn.graph import Array, Expression, batch_size
from dcnet.nn.layers import Affine, dropout
from dcnet.nn.parameters import Parameters


class ClassifierHead:
    """Eq. 18: a softmax layer over a node's `h`, which is `size` long."""

    def __init__(
        self, params: Parameters, settings: ClassifierSettings, size: int, classes: int
    ) -> None:
        self.dropout, self.output = settings.dropout, Affine(params["output"], [size], classes)

    def __call__(self, h: Expression, train: bool) -> Expression:
        """The scores of the classes at each node, before the softmax."""
        return self.output(dropout(h, self.dropout, train))


class MatcherHead:
    """Eq. 19-20: an MLP that compares the roots of two sentences, which are `size` long."""

    def __init__(
        self, params: Parameters, settings: MatcherSettings, size: int, classes: int
    ) -> None:
        self.dropout, self.full = settings.dropout, settings.compare == "full"
        self.hidden = Affine(params["hidden"], [size] * (4 if self.full else 2), settings.mlp)
        self.output = Affine(params["output"], [settings.mlp], classes)

    def __call__(self, roots: Expression, train: bool) -> Expression:
        """The scores of the classes for each pair, given its two roots in turn."""
        a, b = (dy.pick_batch_elems(roots, range(side, batch_size(roots), 2)) for side in (0, 1))
        features = [a, b, dy.cmult(a, b), dy.abs(a - b)] if self.full else [a, b]
        return self.output(dropout(dy.rectify(self.hidden(*features)), self.dropout, train))


def cross_entropy(scores: Expression, gold: Array | Sequence[int]) -> Expression:
    """The summed negative log-probability of the gold classes."""
    numbers = gold.tolist() if isinstance(gold, np.ndarray) else gold
    return dy.sum_batches(dy.pickneglogsoftmax_batch(scores, numbers))
