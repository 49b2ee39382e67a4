"""The classifier: a label for each text, and for each of its phrases."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, compress, count, repeat
from typing import Any

import numpy as np

from dcnet.models.heads import ClassifierHead
from dcnet.models.settings import ClassifierSettings
from dcnet.models.traversal import root_nodes
from dcnet.nn.graph import Array, Expression
from dcnet.pipeline.examples import Example
from dcnet.pipeline.predictions import Prediction
from dcnet.pipeline.streaming import batches
from dcnet.pipeline.tree_maker import TEXT_WORDS, as_items, size_of
from dcnet.pipeline.tree_model import TreeModel, flat
from dcnet.text.trees import Tree


class Classifier(TreeModel):
    """A cell over each text's tree, and a softmax layer over any of its nodes."""

    kind = "classifier"
    settings_class = ClassifierSettings
    texts = 1

    def __init__(self, *parts: Any) -> None:
        super().__init__(*parts)
        self.head = ClassifierHead(self.params, self.settings, self.encoder.size, len(self.labels))

    def classify(
        self, items: Iterable[Any], *, batch_size: int | None = None, per_sentence: bool = False
    ) -> Iterator[Prediction]:
        """Yield a prediction for each text, list of words, `Tree` or `nltk.Tree`, in order."""
        for batch in batches(as_items(items), size_of, TEXT_WORDS, batch_size):
            yield from self._classify(batch, per_sentence)

    def _classify(self, items: Sequence[Any], per_sentence: bool) -> Iterator[Prediction]:
        trees = self.make_trees(items)
        rows, read = self._answer([(tree,) for tree in trees if tree], per_sentence)

        @cache
        def all_nodes() -> list[Array]:
            return np.split(self._at_every_node(read, per_sentence), root_nodes(flat(read)) + 1)

        def nodes_of(number: int) -> Array:
            return all_nodes()[number]

        answers = zip(count(), read, rows.tolist())
        for item, given in zip(items, trees):
            if given:
                number, (tree,), row = next(answers)
                yield Prediction(item, tree, self.labels, row, partial(nodes_of, number))
            else:
                yield Prediction(item)

    def _at_every_node(self, examples: Sequence[Example], per_sentence: bool) -> Array:
        def encode(trees: Sequence[Tree]) -> Expression:
            nodes = np.arange(root_nodes(trees)[-1] + 1)
            return self.encoder(trees, nodes, train=False, per_sentence=per_sentence)

        return self._probabilities(encode, examples, per_sentence)

    def _other_scores(self, examples: Sequence[Example], per_sentence: bool) -> dict[str, float]:
        if not any(any(tree.labels[:-1]) for (tree,) in examples):
            return {}
        nodes, gold = self._targets(examples)
        rows = self._at_every_node(examples, per_sentence)
        return {"phrase_accuracy": 100 * float(np.mean(rows[nodes].argmax(1) == gold))}

    def _targets(self, batch: Sequence[Example]) -> tuple[Array, list[int]]:
        labels = list(chain.from_iterable(tree.labels for (tree,) in batch))
        nodes = np.fromiter(compress(count(), labels), np.intp)
        return nodes, list(map(self.numbers.get, filter(None, labels), repeat(-1)))
