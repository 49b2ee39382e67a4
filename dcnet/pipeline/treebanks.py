"""Gold sentences and trees for taggers and parsers, from files or from memory."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from dcnet.errors import DataError
from dcnet.pipeline.inputs import Reading
from dcnet.text.brackets import read_trees
from dcnet.text.columns import read_columns
from dcnet.text.conllu import check_tree, read_conllu
from dcnet.text.files import Source, is_source, is_stream, name_of, parts_of
from dcnet.text.sentences import Sentence
from dcnet.text.trees import Tree, as_tree, is_tree

Gold = Source | Iterable[Any]  # a file, or any mix of files, sentences and trees

_MODES = ("conllu", "trees", "columns")


@dataclass
class Treebank:
    """Sentences with tags and perhaps dependencies, and constituency trees."""

    sentences: list[Sentence] = field(default_factory=list)
    trees: list[Tree] = field(default_factory=list)

    def blank_columns(self) -> set[str]:
        """The columns of tags and lemmas that no sentence fills."""
        names = ("upos", "xpos", "feats", "lemmas")
        return {n for n in names if not any(is_given(getattr(s, n)) for s in self.sentences)}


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
    treebank, reading = Treebank(), Reading(input, encoding=encoding)
    reading.check_input(_MODES)
    for part in parts_of(gold):
        name, items = "the data", [part]
        if is_source(part):
            name, kind = name_of(part), _kind(part, reading)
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
            elif is_tree(item):
                treebank.trees.append(as_tree(item))
            else:
                raise DataError(f"expected a file, a Sentence or a tree, found {item!r:.60}")
    if not treebank.sentences and not treebank.trees:
        raise DataError("the data has no sentence in it")
    return treebank


def is_given(column: Sequence[str] | None) -> bool:
    """Whether a sentence's column holds anything but `_`."""
    return column is not None and column.count("_") < len(column)


def _kind(source: Source, reading: Reading) -> str:
    if (mode := reading.mode(source)) in _MODES:
        return str(mode)
    if is_stream(source):
        return "conllu"
    lines = reading.first_lines(source)
    if any(line.startswith(("1", '"1')) and line.count("\t") == 9 for line in lines):
        return "conllu"
    # A column file can begin with the word `(` too, but then few of its lines have brackets.
    trees = lines and lines[0][0] == "(" and all("(" in line or ")" in line for line in lines)
    return "trees" if trees else "columns"
