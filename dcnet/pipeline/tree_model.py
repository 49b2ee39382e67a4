"""What classifiers and matchers share: labels, an encoder, and a parser to make trees of text."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

import _dynet as dy
import numpy as np

from dcnet.errors import DataError
from dcnet.models.encoder import encoder_named
from dcnet.models.heads import cross_entropy
from dcnet.models.settings import ClassifierSettings
from dcnet.models.traversal import root_nodes
from dcnet.nn.graph import Array, Expression, new_graph, to_rows
from dcnet.nn.parameters import Parameters
from dcnet.pipeline.examples import Data, Example, name_of_data, read_examples, respell
from dcnet.pipeline.inputs import Reading
from dcnet.pipeline.model import Model
from dcnet.pipeline.streaming import batches
from dcnet.pipeline.tree_maker import TreeMaker
from dcnet.text.files import parts_of
from dcnet.text.scores import label_scores
from dcnet.text.trees import Tree
from dcnet.text.vocabulary import Pretrained, Vocabulary


class TreeModel(Model):
    """A model that gives one of `labels` to each example of `texts` trees."""

    texts: ClassVar[int]
    graph_words = 6_000  # to a graph in prediction; DC-TreeLSTM needs about 25 kB for each
    encoder_class: Callable[[str], Any] = staticmethod(encoder_named)
    head: Callable[[Expression, bool], Expression]  # scores the labels from the encoder's vectors

    def __init__(
        self,
        settings: ClassifierSettings,
        about: dict[str, Any],
        pretrained: Pretrained,
        params: Parameters,
    ) -> None:
        super().__init__(settings, about, pretrained, params)
        self.labels: list[str] = about["labels"]
        self.numbers = {label: number for number, label in enumerate(self.labels)}
        make_encoder = self.encoder_class(settings.cell)
        self.encoder = make_encoder(params, settings, Vocabulary(about["words"]), pretrained)

    @cached_property
    def make_trees(self) -> TreeMaker:
        """Turns texts, token lists and trees of any shape into binary trees."""
        return TreeMaker(self.attachments.get("attached/parser", self.about["parser"]))

    def loss(self, batch: Sequence[Example]) -> Expression:
        """The cross-entropy of every gold label in a training batch."""
        nodes, gold = self._targets(batch)
        h = self.encoder(flat(batch), nodes, train=True, per_sentence=self.settings.per_sentence)
        return cross_entropy(self.head(h, True), gold)

    def trees_of(self, items: Sequence[Any]) -> Example:
        """The binary trees that the model reads for one example's texts; none if one is empty."""
        trees = tuple(filter(None, self.make_trees(items)))
        return self._answer([trees], False)[1][0] if len(trees) == len(items) else ()

    def evaluate(
        self,
        gold: Data,
        *,
        label_map: Mapping[str, str] | None = None,
        per_sentence: bool = False,
        **reading: Any,
    ) -> dict[str, Any]:
        """Accuracy, F1 by label and the confusion matrix, over the examples with a root label.

        Gold labels go through the label map of training, unless another is given.
        """
        renaming = self.about["label_map"] if label_map is None else label_map
        parts = parts_of(gold)
        examples = read_examples(parts, self.texts, Reading(**reading), self.make_trees, renaming)
        examples = respell(examples, self.labels, name_of_data(parts))
        return self.score(examples, per_sentence) | self._other_scores(examples, per_sentence)

    def score(self, examples: Sequence[Example], per_sentence: bool = False) -> dict[str, Any]:
        """The scores at the roots of examples that are ready to be read."""
        rooted = [example for example in examples if example[0].label]
        if not rooted:
            raise DataError("no example to be scored has a label at its root")
        rows, _ = self._answer(rooted, per_sentence)
        gold = [example[0].label or "" for example in rooted]
        scores = label_scores(gold, [self.labels[best] for best in rows.argmax(1)])
        return {**scores, "examples": len(rooted)}

    @abstractmethod
    def _targets(self, batch: Sequence[Example]) -> tuple[Array, list[int]]:
        """The nodes that the loss reads, in the trees laid end to end, and the gold labels."""

    def _answer(
        self, examples: Sequence[Example], per_sentence: bool
    ) -> tuple[Array, Sequence[Example]]:
        """The probabilities of the labels for each example, and the trees that were read."""

        def roots(trees: Sequence[Tree]) -> Expression:
            return self.encoder(trees, root_nodes(trees), train=False, per_sentence=per_sentence)

        return self._probabilities(roots, examples, per_sentence), examples

    def _other_scores(self, examples: Sequence[Example], per_sentence: bool) -> dict[str, float]:
        return {}

    def _probabilities(
        self,
        encode: Callable[[Sequence[Tree]], Expression],
        examples: Sequence[Example],
        per_sentence: bool,
    ) -> Array:
        rows = [np.empty((0, len(self.labels)), np.float32)]
        budget = 1 if per_sentence else self.graph_words
        for batch in batches(examples, lambda trees: len(trees[0].words) * len(trees), budget):
            with new_graph():
                rows.append(to_rows(dy.softmax(self.head(encode(flat(batch)), False))))
        return np.concatenate(rows)

    def _summary(self) -> dict[str, Any]:
        parser = "its own copy" if "attached/parser" in self.attachments else self.about["parser"]
        return {"cell": self.settings.cell, "labels": self.labels, "parser": parser}


def flat(examples: Sequence[Example]) -> list[Tree]:
    """The trees of the examples, in order."""
    return [tree for example in examples for tree in example]
