"""Classifiers and matchers that make their own trees, with no separate parser."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from dcnet.errors import ModelError, SettingsError
from dcnet.models.encoder import TreeEncoder, encoder_named
from dcnet.models.heads import cross_entropy
from dcnet.models.traversal import root_nodes
from dcnet.nn.graph import Array, Expression, new_graph
from dcnet.pipeline.classifier import Classifier
from dcnet.pipeline.examples import Example
from dcnet.pipeline.matcher import Matcher
from dcnet.pipeline.streaming import batches
from dcnet.pipeline.tree_maker import TreeMaker, size_of
from dcnet.pipeline.tree_model import TreeModel, flat
from dcnet.text.sentences import Sentence
from dcnet.text.tokenizer import Tokenizer
from dcnet.text.trees import Tree
from parsers.joint import JointEncoder, tree_of

PARSING_WEIGHT = 0.1  # of the actions' loss, which would otherwise take over the shared weights


class WordsOnly(TreeMaker):
    """Holds each text's words in a chain, whose shape a joint model ignores."""

    def __init__(self, tokenizer: dict[str, Any] | None) -> None:
        self._stored = tokenizer

    @cached_property
    def tokenizer(self) -> Tokenizer:
        if not self._stored:
            raise ModelError(
                "this model holds no tokenizer, so it takes only --input tokens or trees"
            )
        return Tokenizer.from_json(self._stored)

    def _trees(self, texts: Sequence[Sequence[Sentence]]) -> list[Tree | None]:
        words = ([form for sentence in own for form in sentence.forms] for own in texts)
        return [Tree.branching(own) if own else None for own in words]


class Joint(TreeModel):
    """Trains on the shapes of its examples, and predicts from their words alone."""

    graph_words = 3_000

    @staticmethod
    def encoder_class(cell: str) -> Any:
        if encoder_named(cell) is not TreeEncoder:
            raise SettingsError(f"{cell} reads no tree, so it cannot be trained with --joint")
        return JointEncoder

    @cached_property
    def make_trees(self) -> TreeMaker:
        return WordsOnly(self.about["tokenizer"])

    def loss(self, batch: Sequence[Example]) -> Expression:
        nodes, gold = self._targets(batch)
        options = {"train": True, "per_sentence": self.settings.per_sentence}
        h, _, parsing = self.encoder.follow(flat(batch), nodes, **options)
        return cross_entropy(self.head(h, True), gold) + parsing * PARSING_WEIGHT

    def _answer(
        self, examples: Sequence[Example], per_sentence: bool
    ) -> tuple[Array, Sequence[Example]]:
        made: list[Tree] = []

        def roots(trees: Sequence[Tree]) -> Expression:
            sentences = [tree.words for tree in trees]
            h, actions, _ = self.encoder.parse(
                sentences, root_nodes(trees), per_sentence=per_sentence
            )
            made.extend(map(tree_of, sentences, actions))
            return h

        # Lock step wastes least on sentences of one length.
        order = np.argsort([size_of(example) for example in examples], kind="stable")
        rows = self._probabilities(roots, [examples[i] for i in order.tolist()], per_sentence)
        back, n = order.argsort(), self.texts
        return rows[back], [tuple(made[i * n : (i + 1) * n]) for i in back.tolist()]

    def _other_scores(self, examples: Sequence[Example], per_sentence: bool) -> dict[str, float]:
        """With gold trees: the next action's accuracy, and the F1 of unlabelled brackets."""
        gold = flat(examples)
        if all(tree.arities == Tree.branching(tree.words).arities for tree in gold):
            return {}
        right = []
        for batch in batches(gold, size_of, self.graph_words):
            with new_graph():
                right.append(self.encoder.agreement(batch))
        made = flat(self._answer(examples, per_sentence)[1])
        shared = sum(len({*a.spans()} & {*b.spans()}) - len(a.words) for a, b in zip(gold, made))
        return {
            "transition_accuracy": 100 * float(np.concatenate(right).mean()),
            # Binary trees over the same words have as many brackets, so precision equals recall.
            "bracket_f1": 100 * shared / sum(len(tree.words) - 1 for tree in gold),
        }

    def _summary(self) -> dict[str, Any]:
        return super()._summary() | {"parser": "joint"}


class JointClassifier(Joint, Classifier):
    """A classifier that goes from words to tree and label in one pass."""


class JointMatcher(Joint, Matcher):
    """A matcher that goes from words to trees and label in one pass."""


JOINT: dict[Any, Any] = {Classifier: JointClassifier, Matcher: JointMatcher}
