"""Sentences and their words, with the fields of CoNLL-U."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

from dcnet.text.trees import Tree


class Word(NamedTuple):
    """One syntactic word. A field that was neither given nor predicted is None."""

    id: int  # counted from 1
    form: str
    lemma: str | None
    upos: str | None
    xpos: str | None
    feats: str | None  # as CoNLL-U writes them: `Number=Sing|Person=3`, or `_`
    head: int | None  # the head's id, or 0 for the root
    deprel: str | None
    start: int | None  # offsets into the text given, in code points
    end: int | None


class Multiword(NamedTuple):
    """A token such as `won't` that stands for the words with ids `first` to `last`."""

    first: int
    last: int
    form: str
    misc: str = "_"
    feats: str = "_"


@dataclass(slots=True)
class Sentence:
    """A sentence as parallel columns with an entry per word; `words` gives them row by row."""

    forms: list[str]
    text: str = ""  # exactly as given, line breaks included
    starts: list[int] | None = None
    ends: list[int] | None = None
    lemmas: list[str] | None = None
    upos: list[str] | None = None
    xpos: list[str] | None = None
    feats: list[str] | None = None
    heads: list[int] | None = None
    deprels: list[str] | None = None
    deps: list[str] | None = None
    misc: list[str] | None = None  # holds `SpaceAfter=No`
    multiwords: list[Multiword] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)  # whole lines of CoNLL-U input, with `#`
    empty_nodes: list[str] = field(default_factory=list)  # likewise
    opens_paragraph: bool = False
    line: int | None = None  # where it starts in its file, if it came from a line-based one
    make_tree: Callable[[], Tree] | None = field(default=None, repr=False, compare=False)

    @property
    def words(self) -> list[Word]:
        """The words in order."""
        columns = (self.lemmas, self.upos, self.xpos, self.feats, self.heads, self.deprels)
        optional = (column or repeat(None) for column in (*columns, self.starts, self.ends))
        return list(map(Word._make, zip(range(1, len(self) + 1), self.forms, *optional)))

    @property
    def tree(self) -> Tree | None:
        """The constituency tree, made when first asked for; None if the model makes none."""
        return self.make_tree() if self.make_tree else None

    def __len__(self) -> int:
        return len(self.forms)
