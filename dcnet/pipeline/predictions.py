"""What classifiers and matchers answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from dcnet.nn.graph import Array
from dcnet.pipeline.deferred import Deferred
from dcnet.text.sentences import Sentence
from dcnet.text.trees import Tree


@dataclass(frozen=True, slots=True)
class Phrase:
    """The prediction at one node, which covers `tree.words[start:end]`."""

    start: int
    end: int
    text: str
    label: str
    probabilities: dict[str, float]


class Pair(NamedTuple):
    """The two texts that a matcher was given."""

    first: str
    second: str


class Prediction:
    """The class of a text or of a pair. For an input without words, `label` is None."""

    __slots__ = ("_item", "_labels", "_nodes", "_row", "label", "tree")

    def __init__(
        self,
        item: Any,
        tree: Tree | None = None,
        labels: Sequence[str] = (),
        row: Sequence[float] = (),
        nodes: Callable[[], Array] | None = None,
    ) -> None:
        self._item, self._labels, self._row, self._nodes = item, labels, row, nodes
        self.tree = tree  # the binary tree that a classifier read
        self.label = labels[row.index(max(row))] if row else None

    @property
    def text(self) -> str:
        """The text as given, or the words joined by spaces; a tab separates the two of a pair."""
        return "\t".join(self.texts)

    @property
    def texts(self) -> tuple[str, ...]:
        """The text, or each of the two."""
        if isinstance(self._item, Pair):
            return tuple(self._item)
        if isinstance(self._item, str):
            return (self._item,)
        if isinstance(self._item, Sentence) and self._item.text:
            return (self._item.text,)
        return (self.tree.text if self.tree else "",)

    @property
    def probabilities(self) -> dict[str, float]:
        """The probability of each label."""
        return dict(zip(self._labels, self._row))

    @property
    def phrases(self) -> list[Phrase]:
        """The prediction at every node of `tree`, the root last. Made when first asked for."""
        if not self.tree or not self._nodes:
            return []
        words, labels, rows = self.tree.words, self._labels, self._nodes()
        return [
            Phrase(start, end, " ".join(words[start:end]), labels[best], dict(zip(labels, row)))
            for (start, end), best, row in zip(self.tree.spans(), rows.argmax(1), rows.tolist())
        ]

    def __reduce__(self) -> tuple[Any, ...]:
        nodes = self._nodes and Deferred(self._nodes)
        return Prediction, (self._item, self.tree, self._labels, self._row, nodes)

    def __repr__(self) -> str:
        return f"Prediction(label={self.label!r}, probabilities={self.probabilities!r})"
