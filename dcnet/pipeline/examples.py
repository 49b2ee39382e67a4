"""Labelled examples for classifiers and matchers, from files or from memory."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np

from dcnet.errors import DataError
from dcnet.pipeline.streaming import batches
from dcnet.pipeline.tree_maker import TEXT_WORDS, TreeMaker, size_of
from dcnet.text.brackets import parse_tree, read_trees
from dcnet.text.files import Source, extension_of, name_of, read_lines
from dcnet.text.labels import spellings
from dcnet.text.tables import read_table
from dcnet.text.trees import Tree

log = logging.getLogger(__name__)

# One binary tree, or the two of a pair. The first one's labels are the gold labels.
Example = tuple[Tree, ...]
# A file; or labelled trees; or tuples of (text, label) or (text, text, label).
Data = Source | Iterable[Any]

TABLES = (".csv", ".tsv", ".tab", ".jsonl", ".ndjson")
_NESTED = re.compile(r"\s*\([^\s()]*\s*\(")
_ONE_WORD = re.compile(r"\s*\([^\s()]+ [^\s()]+\)\s*")


@dataclass(frozen=True)
class Reading:
    """How to read a file. `input` is `trees`, `table`, or None to go by its name and first line."""

    input: str | None = None
    text_columns: Sequence[str] = ()
    label_column: str | None = None
    encoding: str = "utf-8"

    def rows(self, source: Source, texts: int, labelled: bool) -> Iterator[tuple[Any, ...]]:
        """Each row's texts or bracketed trees, and then its label. The first row decides which."""
        table = read_table(
            source,
            texts=texts,
            labelled=labelled,
            text_columns=self.text_columns,
            label_column=self.label_column,
            encoding=self.encoding,
        )
        trees = self.input == "trees" or None
        for line, cells, label in table:
            if trees is None and any(cells):
                one_word_each = texts > 1 and all(map(_ONE_WORD.fullmatch, cells))
                trees = one_word_each or any(map(_NESTED.match, cells))
            if trees:
                yield *(parse_tree(cell, name_of(source), line) for cell in cells), label
            else:
                yield *cells, label

    def holds_trees(self, source: Source) -> bool:
        """Whether a file is bare bracketed trees, and not a table."""
        if extension_of(source) in TABLES or self.text_columns or self.label_column:
            return False
        if self.input or source == "-":
            return self.input != "table"
        with closing(read_lines(source, self.encoding)) as lines:  # type: ignore[type-var]
            return next((line for _, line in lines if line.strip()), "(").lstrip().startswith("(")


def read_examples(
    data: Data, texts: int, reading: Reading, make_trees: TreeMaker, label_map: Mapping[str, str]
) -> list[Example]:
    """The examples that have any label left after `label_map`, with `texts` trees in each."""
    name = "the data"
    if isinstance(data, str | os.PathLike):
        name = name_of(data)
        if texts == 1 and reading.holds_trees(data):
            data = read_trees(data, reading.encoding)
        else:
            data = reading.rows(data, texts, labelled=True)
    rows = (_as_row(item, texts) for item in data)
    examples: list[Example] = []
    for batch in batches(rows, lambda row: sum(map(size_of, row[:-1])), TEXT_WORDS):
        columns = [make_trees([row[side] for row in batch]) for side in range(texts)]
        for row, trees in zip(batch, zip(*columns)):
            if None in trees:
                raise DataError(f"{name}: example {len(examples) + 1} has no words: {row!r:.60}")
            first, *others = trees
            examples.append((first if row[-1] is None else first.with_label(str(row[-1])), *others))
    renaming = {old.strip().casefold(): new or None for old, new in label_map.items()}
    if renaming:
        examples = relabel(
            examples, {x: renaming.get(_fold(x), x) for x in set(labels_in(examples))}
        )
    labelled = [example for example in examples if any(example[0].labels)]
    if not labelled:
        raise DataError(f"{name}: there is no labelled example in it")
    if len(labelled) < len(examples):
        log.info("%s: left out %d examples without a label", name, len(examples) - len(labelled))
    return labelled


def labels_in(examples: Iterable[Example]) -> Iterator[str]:
    """Every gold label, at roots and phrases alike."""
    return (label for example in examples for label in example[0].labels if label)


def relabel(examples: list[Example], names: Mapping[str, str | None]) -> list[Example]:
    """The examples with each label replaced by its entry in `names`."""
    if all(old == new for old, new in names.items()):
        return examples
    return [(first.relabel(names.__getitem__), *others) for first, *others in examples]


def label_set(examples: Sequence[Example]) -> list[str]:
    """The labels, each spelt the commonest way."""
    return sorted(set(spellings(labels_in(examples)).values()))


def respell(examples: list[Example], labels: Sequence[str]) -> list[Example]:
    """Spell labels as in `labels`, and warn of any that are not among them."""
    known, counts = {_fold(label): label for label in labels}, Counter(labels_in(examples))
    for label, count in counts.items():
        if _fold(label) not in known:
            log.warning(
                "label %r (%d times) was not seen in training: scored as wrong", label, count
            )
    return relabel(examples, {label: known.get(_fold(label), label) for label in counts})


def hold_out(examples: list[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Training and development parts, nine to one. Equal texts stay on one side."""
    texts = [tuple(tree.text.casefold() for tree in example) for example in examples]
    different = list(dict.fromkeys(texts))
    if len(different) < 2:
        raise DataError("one example is too few to hold some out; give development data (--dev)")
    order = np.random.default_rng(seed).permutation(len(different))
    held = {different[i] for i in order[: max(1, len(different) // 10)]}
    train = [example for example, text in zip(examples, texts) if text not in held]
    dev = [example for example, text in zip(examples, texts) if text in held]
    log.info("held out %d of %d examples for development", len(dev), len(examples))
    return train, dev


def _as_row(item: Any, texts: int) -> tuple[Any, ...]:
    if texts == 1 and hasattr(item, "label"):
        return item, None
    if not isinstance(item, tuple | list) or len(item) != texts + 1:
        raise DataError(f"expected ({'text, ' * texts}label), found {item!r:.60}")
    return tuple(item)


def _fold(label: str) -> str:
    return label.strip().casefold()
