"""Trees as flat arrays in post-order, so that nothing has to recurse on their depth."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from dcnet.errors import DataError

if TYPE_CHECKING:
    import nltk

T = TypeVar("T")

NO_LABEL = "_"  # how a node without a label is spelt in brackets and in NLTK trees


@dataclass(frozen=True, slots=True)
class Tree:
    """A tree over words, with children before their parents and the root last.

    Node `i` has `labels[i]` and `arities[i]` children. A node with none is a leaf: it holds the
    next of `words`, and its label is the word's tag or class.
    """

    words: tuple[str, ...]
    labels: tuple[str | None, ...]
    arities: tuple[int, ...]

    @property
    def label(self) -> str | None:
        """The root's label."""
        return self.labels[-1]

    @property
    def text(self) -> str:
        """The words, joined by spaces."""
        return " ".join(self.words)

    @property
    def is_binary(self) -> bool:
        """Whether every inner node has two children."""
        return self.arities.count(2) + len(self.words) == len(self.arities)

    def fold(
        self, leaf: Callable[[str | None, str], T], inner: Callable[[str | None, list[T]], T]
    ) -> Iterator[T]:
        """Yield `leaf(label, word)` or `inner(label, children's values)` for each node in turn."""
        stack: list[T] = []
        words = iter(self.words)
        for label, arity in zip(self.labels, self.arities):
            if arity:
                stack[-arity:] = [inner(label, stack[-arity:])]
            else:
                stack.append(leaf(label, next(words)))
            yield stack[-1]

    def tags(self) -> list[str]:
        """The label above each word."""
        return [label or NO_LABEL for label, arity in zip(self.labels, self.arities) if not arity]

    def spans(self) -> list[tuple[int, int]]:
        """For each node, the `start` and `end` such that it covers `words[start:end]`."""
        starts: list[int] = []
        spans, end = [], 0
        for arity in self.arities:
            if arity:
                del starts[len(starts) - arity + 1 :]
            else:
                starts.append(end)
                end += 1
            spans.append((starts[-1], end))
        return spans

    def relabel(self, rename: Callable[[str], str | None]) -> Tree:
        """The same tree with `rename` applied to every label."""
        return replace(self, labels=tuple(old and rename(old) for old in self.labels))

    def with_label(self, label: str | None) -> Tree:
        """The same shape with `label` at the root and no other label."""
        return replace(self, labels=(None,) * (len(self.labels) - 1) + (label,))

    def binarize(self) -> Tree:
        """A binary tree with the same spans, and unlabelled nodes added to wider ones.

        A verb phrase takes its children from the left, where its head is; any other node takes
        them from the right. A unary chain becomes one node, with the highest label in it.
        """
        if self.is_binary:
            return self
        # For each original node that survives: its label, its arity and the nodes added after it.
        kept: list[list[Any]] = []
        stack: list[list[Any]] = []
        for label, arity in zip(self.labels, self.arities):
            if arity == 1:
                stack[-1][0] = label or stack[-1][0]
                continue
            if arity and label == "VP":
                for child in stack[1 - arity : -1]:
                    child[2] += 1
            elif arity:
                stack[-1][2] += arity - 2
            kept.append([label, min(arity, 2), 0])
            stack[len(stack) - arity :] = [kept[-1]]
        nodes = [node for *own, added in kept for node in [own] + [[None, 2]] * added]
        return Tree(self.words, *zip(*nodes))

    def without(self, unwanted: Callable[[str | None], bool]) -> Tree | None:
        """Drop the leaves whose label is `unwanted` and the nodes that this empties, if not all."""
        builder = TreeBuilder()

        def leaf(label: str | None, word: str) -> bool:
            return not unwanted(label) and builder.leaf(label, word)

        def inner(label: str | None, kept: list[bool]) -> bool:
            return any(kept) and builder.node(label, sum(kept))

        *_, anything = self.fold(leaf, inner)
        return builder.tree() if anything else None

    @classmethod
    def branching(cls, words: Sequence[str], *, left: bool = True) -> Tree:
        """The unlabelled chain over `words`: `((a b) c)` or, if not `left`, `(a (b c))`."""
        joins = len(words) - 1
        arities = (0,) + (0, 2) * joins if left else (0,) * len(words) + (2,) * joins
        return cls(tuple(words), (None,) * len(arities), arities)

    @classmethod
    def from_string(cls, brackets: str) -> Tree:
        """The one tree in a string such as `(3 (2 not) (1 bad))`."""
        from dcnet.text.brackets import parse_tree

        return parse_tree(brackets)

    @classmethod
    def from_nltk(cls, tree: nltk.Tree) -> Tree:
        """The same tree as an `nltk.Tree`, whose leaves must be strings."""
        builder = TreeBuilder()
        pending = [(tree, False)]
        while pending:
            node, closing = pending.pop()
            if isinstance(node, str):
                builder.leaf(None, node)
            elif not hasattr(node, "label") or not len(node):
                raise DataError(f"expected a word or a tree with children, found {node!r}")
            elif len(node) == 1 and isinstance(node[0], str):
                builder.leaf(str(node.label()), node[0])
            elif closing:
                builder.node(str(node.label()), len(node))
            else:
                pending += [(node, True), *((child, False) for child in reversed(node))]
        return builder.tree()

    def to_nltk(self) -> nltk.Tree:
        """The same tree as an `nltk.Tree`."""
        import nltk

        *_, root = self.fold(
            lambda label, word: nltk.Tree(label or NO_LABEL, [word]),
            lambda label, children: nltk.Tree(label or NO_LABEL, children),
        )
        return root

    def __str__(self) -> str:
        from dcnet.text.brackets import format_tree

        return format_tree(self)

    def __repr__(self) -> str:
        return f"Tree.from_string({str(self)!r})"


def is_tree(item: object) -> bool:
    """Whether `item` is a `Tree` or an `nltk.Tree`, and not just a row with a field `label`."""
    return isinstance(item, Tree) or callable(getattr(item, "label", None))


def as_tree(item: Tree | nltk.Tree) -> Tree:
    """Either kind of tree as a `Tree`."""
    return item if isinstance(item, Tree) else Tree.from_nltk(item)


class TreeBuilder:
    """Collects nodes in post-order. Adding one returns True, for use in a `fold`."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.labels: list[str | None] = []
        self.arities: list[int] = []

    def leaf(self, label: str | None, word: str) -> bool:
        """Add a word."""
        self.words.append(word)
        return self.node(label, 0)

    def node(self, label: str | None, arity: int) -> bool:
        """Add the parent of the last `arity` nodes that have none yet."""
        self.labels.append(label if label and label != NO_LABEL else None)
        self.arities.append(arity)
        return True

    def tree(self) -> Tree:
        """The finished tree."""
        return Tree(tuple(self.words), tuple(self.labels), tuple(self.arities))
