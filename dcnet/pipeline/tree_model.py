"""What classifiers and matchers share: labels, an encoder, and a parser to make trees of text."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

import _dynet as dy
import numpy as np

from dcnet.errors import DataError
from dcnet.models.encoder import encoder_named
from dcnet.models.settings import ClassifierSettings
from dcnet.nn.graph import Array, Expression, new_graph, to_rows
from dcnet.nn.parameters import Parameters
from dcnet.pipeline.examples import Data, Example, name_of_data, read_examples, respell
from dcnet.pipeline.inputs import Reading
from dcnet.pipeline.model import Model
from dcnet.pipeline.streaming import batches
from dcnet.pipeline.tree_maker import TreeMaker
from dcnet.text.files import parts_of
from dcnet.text.scores import label_scores
from dcnet.text.vocabulary import Pretrained, Vocabulary

GRAPH_WORDS = 6_000  # to a graph in prediction; DC-TreeLSTM needs about 25 kB for each


class TreeModel(Model):
    """A model that gives one of `labels` to each example of `texts` trees."""

    texts: ClassVar[int]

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
        make_encoder = encoder_named(settings.cell)
        self.encoder = make_encoder(params, settings, Vocabulary(about["words"]), pretrained)

    @cached_property
    def make_trees(self) -> TreeMaker:
        """Turns texts, token lists and trees of any shape into binary trees."""
        return TreeMaker(self.attachments.get("attached/parser", self.about["parser"]))

    @abstractmethod
    def loss(self, batch: Sequence[Example]) -> Expression:
        """The cross-entropy of every gold label in a training batch."""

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
        rows = self._probabilities(self._root_scores, rooted, per_sentence)
        gold = [example[0].label or "" for example in rooted]
        scores = label_scores(gold, [self.labels[best] for best in rows.argmax(1)])
        return {**scores, "examples": len(rooted)}

    @abstractmethod
    def _root_scores(self, batch: Sequence[Example], per_sentence: bool) -> Expression:
        """The scores of the labels for each example, before the softmax."""

    def _other_scores(self, examples: Sequence[Example], per_sentence: bool) -> dict[str, float]:
        return {}

    def _probabilities(
        self,
        scores: Callable[[Sequence[Example], bool], Expression],
        examples: Sequence[Example],
        per_sentence: bool,
    ) -> Array:
        rows = [np.empty((0, len(self.labels)), np.float32)]
        budget = 1 if per_sentence else GRAPH_WORDS
        for batch in batches(examples, lambda trees: len(trees[0].words) * len(trees), budget):
            with new_graph():
                rows.append(to_rows(dy.softmax(scores(batch, per_sentence))))
        return np.concatenate(rows)

    def _summary(self) -> dict[str, Any]:
        parser = "its own copy" if "attached/parser" in self.attachments else self.about["parser"]
        return {"cell": self.settings.cell, "labels": self.labels, "parser": parser}
