"""`dcnet.neurons`: the phrases of a corpus that move each neuron most (the paper's Table 5)."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from dcnet.errors import DataError, SettingsError
from dcnet.nn.graph import Array
from dcnet.pipeline.inputs import Reading
from dcnet.pipeline.joint import Joint
from dcnet.pipeline.probe import is_dynamic, no_neurons, tree_model, z_of
from dcnet.pipeline.streaming import batches
from dcnet.pipeline.tree_maker import TEXT_WORDS, as_items, size_of
from dcnet.text.files import Source, is_source
from dcnet.text.sentences import Sentence
from dcnet.text.trees import Tree, is_tree
from dcnet.views.tables import Table
from dcnet.views.terminal import shortened

Span = tuple[tuple[str, ...], int, int]  # a tree's words, and a phrase's start and end among them


class Excitation(NamedTuple):
    """A phrase, and a neuron's value there."""

    text: str
    value: float


class Neuron(NamedTuple):
    """The phrases at each end of a neuron's range, the furthest first. Its sign is arbitrary."""

    number: int
    highest: list[Excitation]
    lowest: list[Excitation]


class Neurons(list[Neuron]):
    """A list of neurons, which shows itself as a table."""

    def table(self) -> Table:
        """A row for each end of each neuron."""
        rows = [
            [str(neuron.number), end, f"{found[0].value:+.2f}", " | ".join(map(_brief, found))]
            for neuron in self
            for end, found in (("highest", neuron.highest), ("lowest", neuron.lowest))
            if found
        ]
        return Table(["neuron", "end", "z", "phrases"], rows)

    def _repr_html_(self) -> str:
        return self.table().html()

    def __repr__(self) -> str:
        return self.table().text()


def neurons(
    model: Any,
    corpus: Source | Iterable[Any],
    top: int = 5,
    *,
    max_words: int | None = None,
    **reading: Any,
) -> Neurons:
    """For each neuron of `z`, the `top` distinct phrases where it is highest, and lowest.

    `corpus` is a file, or items as for `classify`; a matcher's may be pairs. It is read a batch
    at a time. Phrases that differ only in case are one, and those over `max_words` are left out.
    """
    if top < 1 or (max_words is not None and max_words < 1):
        raise SettingsError(f"top and max_words must be at least 1, not {top} and {max_words}")
    model = tree_model(model)
    if not is_dynamic(model):
        raise no_neurons(model.settings.cell)
    items = _read(model, corpus, Reading(**reading)) if is_source(corpus) else as_items(corpus)
    size = model.settings.z
    highest: list[list[Excitation]] = [[] for _ in range(size)]
    negated: list[list[Excitation]] = [[] for _ in range(size)]
    for trees in batches(_trees(model, items), lambda tree: len(tree.words), model.graph_words):
        z = z_of(model, trees)
        spans = [(tree.words, *span) for tree in trees for span in tree.spans()]
        if max_words:
            z[[end - start > max_words for _, start, end in spans]] = np.nan
        highest = [_best(so_far, values, spans, top) for so_far, values in zip(highest, z.T)]
        negated = [_best(so_far, values, spans, top) for so_far, values in zip(negated, -z.T)]
    if not highest[0]:
        raise DataError("the corpus has no phrase at which to read the neurons")
    lowest = [[Excitation(text, -value) for text, value in found] for found in negated]
    return Neurons(map(Neuron, range(size), highest, lowest))


def _read(model: Any, source: Source, reading: Reading) -> Iterator[Any]:
    if model.texts == 2 and reading.is_table(source) and len(reading.text_columns) != 1:
        rows = reading.rows(source, 2, labelled=False, make_trees=model.make_trees)
        return (pair for _, pair, _ in rows)
    return reading.texts(source, model.make_trees)


def _trees(model: Any, items: Iterable[Any]) -> Iterator[Tree]:
    if model.texts == 1:
        yield from filter(None, (prediction.tree for prediction in model.classify(items)))
        return
    for batch in batches(chain.from_iterable(map(_sides, items)), size_of, TEXT_WORDS):
        for tree in filter(None, model.make_trees(batch)):
            yield model.trees_of((tree, tree))[0] if isinstance(model, Joint) else tree


def _sides(item: Any) -> Sequence[Any]:
    """The texts of a pair, which a matcher encodes apart, or a lone text."""
    if isinstance(item, str | Sentence) or is_tree(item):
        return [item]
    if not isinstance(item, tuple | list) or len(item) != 2:
        raise DataError(f"expected a text, a tree or a pair of them, found {item!r:.60}")
    return item


def _best(so_far: list[Excitation], values: Array, spans: list[Span], top: int) -> list[Excitation]:
    """The `top` distinct phrases with the highest values, among earlier ones and a batch's."""
    nodes = np.flatnonzero(values > (so_far[-1].value if len(so_far) == top else -np.inf))
    fresh: dict[str, Excitation] = {}
    for node in nodes[np.argsort(-values[nodes], kind="stable")]:
        words, start, end = spans[node]
        text = " ".join(words[start:end])
        fresh.setdefault(text.lower(), Excitation(text, float(values[node])))
        if len(fresh) == top:
            break
    best: dict[str, Excitation] = {}
    for found in sorted([*so_far, *fresh.values()], key=lambda found: -found.value):
        best.setdefault(found.text.lower(), found)
    return list(best.values())[:top]


def _brief(found: Excitation) -> str:
    words = found.text.split(" ")
    return shortened(words, 0, len(words))
