"""The tagger's own layers: an MLP over each encoded word, with an output for each tag column."""

from collections.abc import Iterable, Mapping

import _dynet as dy
import numpy as np

from dcnet.models.heads import cross_entropy
from dcnet.nn.graph import Array, Expression, best_rows, to_rows
from dcnet.nn.layers import Affine
from dcnet.nn.parameters import Parameters
from parsers import structured
from parsers.encoder import Encoded
from parsers.settings import TaggerSettings
from parsers.viterbi import viterbi

_STRUCTURED = {
    "perceptron": structured.perceptron,
    "margin": structured.margin,
    "crf": structured.crf,
}


class TagNetwork:
    """`columns` gives the number of tags in each. A structured loss applies to the first."""

    def __init__(
        self, params: Parameters, settings: TaggerSettings, columns: Mapping[str, int]
    ) -> None:
        self.hidden = Affine(params["hidden"], [settings.hidden] * 2, settings.mlp)
        self.outputs = {
            name: Affine(params[name], [settings.mlp], n) for name, n in columns.items()
        }
        self.loss_name, self.bigrams = settings.loss, {}
        if settings.loss in _STRUCTURED and columns:
            name, tags = next(iter(columns.items()))
            self.bigrams[name] = params.add("bigrams", np.zeros((tags + 1, tags + 1)))

    def loss(self, encoded: Encoded, gold: Mapping[str, Array]) -> Expression:
        """The loss of the columns in `gold`, summed over words."""
        losses = []
        for name, scores in self._scores(encoded, gold).items():
            if name in self.bigrams:
                loss = _STRUCTURED[self.loss_name]
                losses.append(loss(scores, self.bigrams[name], gold[name], encoded.packing))
            else:
                losses.append(cross_entropy(scores, gold[name]))
        return dy.esum(losses)

    def predict(self, encoded: Encoded, columns: Iterable[str]) -> dict[str, Array]:
        """The number of every word's tag, in each of `columns`."""
        tags = {}
        for name, scores in self._scores(encoded, columns).items():
            if name in self.bigrams:
                bigrams = structured.bigram_values(self.bigrams[name])
                tags[name] = viterbi(to_rows(scores), bigrams, encoded.packing)
            else:
                tags[name] = best_rows(scores)
        return tags

    def _scores(self, encoded: Encoded, columns: Iterable[str]) -> dict[str, Expression]:
        hidden = dy.tanh(self.hidden(*encoded.words))
        return {name: self.outputs[name](hidden) for name in columns}
