"""Labelled examples for classifiers and matchers, from files or from memory."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from dcnet.errors import DataError
from dcnet.pipeline.inputs import Reading
from dcnet.pipeline.streaming import batches
from dcnet.pipeline.tree_maker import TEXT_WORDS, TreeMaker, size_of
from dcnet.text.brackets import read_trees
from dcnet.text.files import Source, is_source, name_of, parts_of
from dcnet.text.labels import fold, spellings
from dcnet.text.trees import Tree, is_tree

log = logging.getLogger(__name__)

# One binary tree, or the two of a pair. The first one's labels are the gold labels.
Example = tuple[Tree, ...]
# A file; or any mix of files, labelled trees, and tuples (text, label) or (text, text, label).
Data = Source | Iterable[Any]


def read_examples(
    data: Data, texts: int, reading: Reading, make_trees: TreeMaker, label_map: Mapping[str, str]
) -> list[Example]:
    """The examples that have any label left after `label_map`, with `texts` trees in each."""
    reading.check_input(("trees", "table"))
    parts = parts_of(data)
    name = name_of_data(parts)
    rows = (row for part in parts for row in _rows(part, texts, reading, make_trees))
    examples: list[Example] = []
    for batch in batches(rows, lambda row: sum(map(size_of, row[:-1])), TEXT_WORDS):
        columns = [make_trees([row[side] for row in batch]) for side in range(texts)]
        for row, trees in zip(batch, zip(*columns)):
            if not all(trees):
                raise DataError(f"{name}: example {len(examples) + 1} has no words: {row!r:.60}")
            first, *others = trees
            examples.append((first if row[-1] is None else first.with_label(str(row[-1])), *others))
    if renaming := {fold(old): new or None for old, new in as_label_map(label_map).items()}:
        names = {label: renaming.get(fold(label), label) for label in set(labels_in(examples))}
        examples = relabel(examples, names)
    labelled = [example for example in examples if any(example[0].labels)]
    if not labelled:
        raise DataError(f"{name}: there is no labelled example in it")
    if len(labelled) < len(examples):
        log.info("%s: left out %d examples without a label", name, len(examples) - len(labelled))
    return labelled


def name_of_data(parts: Sequence[Any]) -> str:
    """What messages call some files or examples."""
    return ", ".join(name_of(part) for part in parts if is_source(part)) or "the data"


def as_label_map(label_map: Mapping[Any, Any] | None) -> dict[str, str]:
    """The renaming in strings, as labels are; None is the empty name."""
    return {str(old): "" if new is None else str(new) for old, new in (label_map or {}).items()}


def labels_in(examples: Iterable[Example]) -> Iterator[str]:
    """Every gold label, at roots and phrases alike."""
    return (label for example in examples for label in example[0].labels if label)


def relabel(examples: list[Example], names: Mapping[str, str | None]) -> list[Example]:
    """The examples with each label replaced by its entry in `names`."""
    if all(old == new for old, new in names.items()):
        return examples
    return [(first.relabel(names.__getitem__), *others) for first, *others in examples]


def label_set(examples: Sequence[Example]) -> list[str]:
    """The labels, each spelt the commonest way. One that may be a slip gets a warning."""
    names = spellings(labels_in(examples))
    counts = Counter(map(names.__getitem__, labels_in(examples)))
    lone = [label for label, count in counts.items() if count == 1]
    if lone and counts.total() >= 10 * len(counts):
        log.warning("labels used only once, which --label-map can rename or drop: %.200s", lone)
    return sorted(counts)


def respell(examples: list[Example], labels: Sequence[str], name: str) -> list[Example]:
    """Spell the labels of the data `name` as in `labels`, and warn of any not among them."""
    known, counts = {fold(label): label for label in labels}, Counter(labels_in(examples))
    unseen = sorted(label for label in counts if fold(label) not in known)
    if 1 < len(unseen) == len(counts):  # not a stray label, but another set of them
        raise DataError(
            f"{name}: its labels are {unseen!s:.80}, but the model's are {labels!s:.80}; "
            "rename them with --label-map"
        )
    for label in unseen:
        log.warning(
            "%s: label %r (%d times) was not seen in training: scored as wrong",
            *(name, label, counts[label]),
        )
    return relabel(examples, {label: known.get(fold(label), label) for label in counts})


def hold_out(examples: list[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Training and development parts, nine to one, at random.

    Equal texts stay on one side, and every label keeps a training example.
    """
    texts = [tuple(tree.text.casefold() for tree in example) for example in examples]
    labels: dict[tuple[str, ...], set[str]] = {}
    for text, example in zip(texts, examples):
        labels.setdefault(text, set()).update(labels_in([example]))
    left = Counter(label for own in labels.values() for label in own)
    different, held = list(labels), set()
    for i in np.random.default_rng(seed).permutation(len(different)):
        if all(left[label] > 1 for label in labels[different[i]]):
            left.subtract(labels[different[i]])
            held.add(different[i])
            if len(held) >= len(different) // 10:
                break
    if not held:
        raise DataError(
            "each label has one text, too few to hold some out; give development data (--dev), "
            "or check --label-column"
        )
    train = [example for example, text in zip(examples, texts) if text not in held]
    dev = [example for example, text in zip(examples, texts) if text in held]
    log.info("held out %d of %d examples for development", len(dev), len(examples))
    return train, dev


def _rows(
    part: Any, texts: int, reading: Reading, make_trees: TreeMaker
) -> Iterator[tuple[Any, ...]]:
    """The texts or trees of each example and then its label, which is None if a tree has it."""
    if not is_source(part):
        if texts == 1 and is_tree(part):
            yield part, None
        elif isinstance(part, tuple | list) and len(part) == texts + 1 and part[-1] is not None:
            yield tuple(part)
        else:
            raise DataError(f"expected ({'text, ' * texts}label), found {part!r:.60}")
    elif texts == 1 and _holds_trees(part, reading):
        yield from ((tree, None) for tree in read_trees(part, reading.encoding))
    else:
        rows = reading.rows(part, texts, labelled=True, make_trees=make_trees)
        yield from ((*cells, label) for _, cells, label in rows)


def _holds_trees(source: Source, reading: Reading) -> bool:
    if reading.is_table(source) or reading.label_column:
        return False
    if mode := reading.mode(source):
        return mode == "trees"
    return any(line[0] == "(" for line in reading.first_lines(source)[:1])
