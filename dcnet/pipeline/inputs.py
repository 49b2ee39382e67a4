"""The input modes: how a file is cut into the items that a model answers one by one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

from dcnet.errors import DataError, SettingsError
from dcnet.text.brackets import parse_tree, read_trees
from dcnet.text.conllu import read_conllu
from dcnet.text.files import (
    Source,
    extension_of,
    is_stream,
    name_of,
    read_lines,
    read_text,
    split_lines,
)
from dcnet.text.headers import opens_table
from dcnet.text.limits import MAX_TEXT_WORDS, check_length
from dcnet.text.sentences import Sentence

if TYPE_CHECKING:
    from dcnet.text.tokenizer import Tokenizer

MODES = ("text", "lines", "tokens", "conllu", "trees", "table")
_BY_EXTENSION = {
    ".conllu": "conllu",
    **dict.fromkeys([".ptb", ".mrg", ".tree", ".trees"], "trees"),
    **dict.fromkeys([".csv", ".tsv", ".tab", ".jsonl", ".ndjson"], "table"),
    **dict.fromkeys([".json", ".xlsx", ".xls", ".ods", ".parquet"], "table"),  # for its advice
}
# A no-break space stays inside its word, and a BOM is white space.
_TOKEN = re.compile(r"[^\s\ufeff]++(?:[\xa0\u2007\u202f][^\s\ufeff]++)*+")
# Two opening brackets, and then a word that closes one or a line that ends by closing one.
_NESTED = re.compile(r"\s*(?:\([^\s()]*+\s*+){2,}+(?:[^\s()]+\)|.*\)\s*$)", re.MULTILINE)
_CONLLU = re.compile(r"\s*(?:#.*\n)*1(?:-\d+)?(?:\t[^\t\n]+){9}")
_ONE_WORD = re.compile(r"\s*\([^\s()]+ [^\s()]+\)\s*")


@dataclass(frozen=True)
class Reading:
    """How to read files. `input` is one of `MODES`, or None to go by each file's extension."""

    input: str | None = None
    text_columns: tuple[str, ...] = ()
    label_column: str | None = None
    encoding: str = "utf-8"

    def check_input(self, modes: Sequence[str]) -> None:
        """Refuse an `input` that is not among the `modes` of the job at hand."""
        if self.input and self.input not in modes:
            raise SettingsError(f"--input must be {' or '.join(modes)} here, not {self.input!r}")

    def mode(self, source: Source) -> str | None:
        """The mode that was asked for, or that the options or the extension tell."""
        if self.input:
            return self.input
        if self.text_columns or self.label_column:
            return "table"
        return _BY_EXTENSION.get(extension_of(source))

    def first_lines(self, source: Source) -> list[str]:
        """Up to 50 lines that are not blank, by which to tell what a file of gold data holds.

        A pipe gives none, since what is read from it is gone.
        """
        if is_stream(source):
            return []
        lines: Any = read_lines(source, self.encoding)
        with closing(lines):
            return list(islice(filter(None, (line.strip() for _, line in lines)), 50))

    def sentences(self, source: Source, tokenizer: Tokenizer) -> Iterator[Sentence]:
        """The sentences to tag or parse. A line, a cell or a tree is one, even if it is empty."""
        mode = self.mode(source) or "text"
        if mode == "text":
            yield from tokenizer.sentences(self._raw_text(source))
            return
        for line, item in self._items(source, mode):
            if isinstance(item, str):
                if len(item) > MAX_TEXT_WORDS:  # counting is cheaper than holding them all
                    check_length(tokenizer.count(item), f"{name_of(source)}:{line}")
                item = tokenizer.tokens(item)
                check_length(len(item), f"{name_of(source)}:{line}")
            elif not isinstance(item, Sentence):
                item = Sentence(list(item.words), item.text)
            item.line = item.line or line
            yield item

    def texts(self, source: Source, make_trees: Any) -> Iterator[Any]:
        """The texts, sentences or trees to classify."""
        mode = self.mode(source) or "lines"
        if mode == "text":
            yield from self.sentences(source, make_trees.tokenizer)
            return
        for line, item in self._items(source, mode):
            if isinstance(item, str):
                _check_text(item, make_trees, source, line)
            yield item

    def rows(
        self, source: Source, texts: int, labelled: bool, make_trees: Any = None
    ) -> Iterator[tuple[int, Any, Any]]:
        """Each table row's line, texts and label. If the first row has trees, all must.

        With `make_trees`, a text that is too long for one label is refused here, by its line.
        """
        from dcnet.text.tables import read_table

        table = read_table(
            source,
            texts=texts,
            labelled=labelled,
            text_columns=self.text_columns,
            label_column=self.label_column,
            encoding=self.encoding,
        )
        name = name_of(source)
        trees: bool | None = self.input == "trees" or None
        for line, cells, label in table:
            if trees is None and any(cells):
                one_word_each = texts > 1 and all(map(_ONE_WORD.fullmatch, cells))
                trees = one_word_each or any(map(_NESTED.match, cells))
            if trees:
                yield line, [parse_tree(cell, name, line) for cell in cells], label
            elif not self.input and any(_NESTED.match(c) and _ONE_WORD.search(c) for c in cells):
                raise DataError(
                    f"{name}:{line}: this row has a bracketed tree, but the first had text; "
                    "give --input trees, or --input table to read it as text"
                )
            else:
                for cell in cells if make_trees else ():
                    _check_text(cell, make_trees, source, line)
                yield line, list(cells), label

    def is_table(self, source: Source) -> bool:
        """Whether the file has cells, which may hold trees."""
        return self.input == "table" or Reading(None, self.text_columns).mode(source) == "table"

    def _raw_text(self, source: Source) -> Iterator[str]:
        """The text in pieces. Trees, CoNLL-U and tables are read as raw text only on request."""
        doubtful, line = not self.input, 1
        for piece in read_text(source, self.encoding):
            if doubtful:
                line += piece.removesuffix(piece.lstrip()).count("\n")
                if mode := _looks_like(piece):
                    raise DataError(
                        f"{name_of(source)}:{line}: this does not look like raw text; give "
                        f"--input {mode}, or --input text or lines to read it as it is"
                    )
                doubtful = not piece.strip()
            yield piece

    def _items(self, source: Source, mode: str) -> Iterator[tuple[int | None, Any]]:
        name = name_of(source)
        if mode == "table" or (mode == "trees" and self.is_table(source)):
            yield from ((line, cell) for line, (cell,), _ in self.rows(source, 1, labelled=False))
        elif mode == "conllu":
            yield from ((None, sentence) for sentence in read_conllu(source, self.encoding))
        elif mode == "trees":
            yield from ((None, tree) for tree in read_trees(source, self.encoding))
        else:
            for number, line in split_lines(self._raw_text(source), name):
                yield number, _split(line, f"{name}:{number}") if mode == "tokens" else line


def _looks_like(start: str) -> str | None:
    """The mode of a file that starts so, unless it may be raw text."""
    if _NESTED.match(start):
        return "trees"
    if _CONLLU.match(start):
        return "conllu"
    return "table" if opens_table(start.lstrip().partition("\n")[0]) else None


def _check_text(text: str, make_trees: Any, source: Source, line: int | None) -> None:
    if len(text) > MAX_TEXT_WORDS and make_trees.tokenizer.count(text) > MAX_TEXT_WORDS:
        raise DataError(
            f"{name_of(source)}:{line}: the text is over {MAX_TEXT_WORDS:,} words, "
            "the limit for one label"
        )


def _split(line: str, where: str) -> Sentence:
    spans = [match.span() for match in islice(_TOKEN.finditer(line), MAX_TEXT_WORDS + 1)]
    check_length(len(spans), where)
    forms = [line[start:end] for start, end in spans]
    return Sentence(forms, line, [start for start, _ in spans], [end for _, end in spans])
