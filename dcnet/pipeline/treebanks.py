"""Gold sentences and trees for taggers and parsers, from files or from memory."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from dcnet.errors import DataError
from dcnet.text.brackets import read_trees
from dcnet.text.columns import read_columns
from dcnet.text.conllu import check_tree, read_conllu
from dcnet.text.files import Source, extension_of, name_of, read_lines
from dcnet.text.sentences import Sentence
from dcnet.text.trees import Tree

Gold = Source | Iterable[Any]  # a file, or any mix of files, sentences and trees

TREE_FILES = (".ptb", ".mrg", ".tree", ".trees")


@dataclass
class Treebank:
    """Sentences with tags and perhaps dependencies, and constituency trees."""

    sentences: list[Sentence] = field(default_factory=list)
    trees: list[Tree] = field(default_factory=list)


def read_treebank(
    gold: Gold,
    *,
    parsed: bool,
    input: str | None = None,
    encoding: str = "utf-8",
    tag_column: int | None = None,
) -> Treebank:
    """Read CoNLL-U, bracketed trees or word-and-tag columns.

    With `parsed`, each sentence must have a dependency tree. `input` is `conllu`, `trees`,
    `columns`, or None to go by each file's name and first lines.
    """
    treebank = Treebank()
    for part in [gold] if isinstance(gold, str | os.PathLike) else gold:
        name, items = "the data", [part]
        if isinstance(part, str | os.PathLike):
            name, kind = name_of(part), input or _kind(part, encoding)
            if kind == "columns":
                items = list(read_columns(part, encoding, tag_column=tag_column))
            else:
                items = list((read_trees if kind == "trees" else read_conllu)(part, encoding))
            if not items:
                raise DataError(f"{name}: there is no sentence in it")
        for item in items:
            if isinstance(item, Sentence):
                if parsed:
                    check_tree(item, name)
                treebank.sentences.append(item)
            elif hasattr(item, "label"):
                treebank.trees.append(item if isinstance(item, Tree) else Tree.from_nltk(item))
            else:
                raise DataError(f"expected a file, a Sentence or a tree, found {item!r:.60}")
    if not treebank.sentences and not treebank.trees:
        raise DataError("the data has no sentence in it")
    return treebank


def _kind(source: Source, encoding: str) -> str:
    if source == "-" or extension_of(source) == ".conllu":
        return "conllu"
    lines = _first_lines(source, encoding)
    if extension_of(source) in TREE_FILES or (lines and _opens_tree(lines)):
        return "trees"
    numbered = any(line.startswith("1\t") and line.count("\t") == 9 for line in lines)
    return "conllu" if numbered else "columns"


def _first_lines(source: Source, encoding: str) -> list[str]:
    stream: Iterator[tuple[int, str]] = read_lines(source, encoding)
    with closing(stream):  # type: ignore[type-var]
        return list(islice(filter(None, (line.strip() for _, line in stream)), 50))


def _opens_tree(lines: list[str]) -> bool:
    """A column file can begin with the word `(` too, but then few of its lines have brackets."""
    return lines[0][0] == "(" and all("(" in line or ")" in line for line in lines)
