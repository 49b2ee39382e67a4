"""Whatever a classifier is given, as a binary tree. Training and prediction both come here."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Sized
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from dcnet.errors import DataError, ModelError
from dcnet.nn.graph import Array
from dcnet.nn.modelfile import decode_model
from dcnet.pipeline.loading import build, load
from dcnet.text.limits import MAX_TEXT_WORDS, check_length
from dcnet.text.sentences import Sentence
from dcnet.text.trees import Tree, as_tree, is_tree

if TYPE_CHECKING:
    from dcnet.pipeline.annotator import Parser
    from dcnet.text.tokenizer import Tokenizer


TEXT_WORDS = 18_000  # taken from the input at a time, so that the parser has plenty to batch


class TreeMaker:
    """`parser` is the bytes of a parser's file, a bundled name, or None to take trees alone."""

    def __init__(self, parser: Array | str | None) -> None:
        self._source = parser

    @cached_property
    def parser(self) -> Parser:
        """The parser, which is opened only if some input is not a tree."""
        if self._source is None:
            raise ModelError("this model holds no parser, so it takes only trees (--input trees)")
        if isinstance(self._source, str):
            return load(self._source)
        return build(decode_model(self._source.tobytes(), "its parser"), "its parser")

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """What cuts raw text into sentences and words."""
        return self.parser.tokenizer

    def __call__(self, items: Sequence[Any]) -> list[Tree | None]:
        """A tree for each text, token list, `Tree` or `nltk.Tree`; None for one without words."""
        trees: list[Tree | None] = [None] * len(items)
        unparsed: dict[int, list[Sentence]] = {}
        for i, item in enumerate(items):
            if is_tree(item):
                trees[i] = as_tree(item).binarize()
            else:
                unparsed[i] = list(self._sentences(item))
        for i, tree in zip(unparsed, self._trees(list(unparsed.values()))):
            trees[i] = tree
        return trees

    def _trees(self, texts: Sequence[Sequence[Sentence]]) -> list[Tree | None]:
        sentences = [sentence for own in texts for sentence in own]
        parsed = self.parser.trees(sentences) if sentences else iter(())
        return [join(list(islice(parsed, len(own)))) if own else None for own in texts]

    def _sentences(self, item: Any) -> Iterator[Sentence]:
        if isinstance(item, str):
            words = 0
            for sentence in self.tokenizer.sentences(item):
                if (words := words + len(sentence)) > MAX_TEXT_WORDS:
                    raise DataError(
                        f"the text {item[:30]!r}... is over {MAX_TEXT_WORDS:,} words, "
                        "the limit for one label"
                    )
                yield sentence
        elif len(forms := item.forms if isinstance(item, Sentence) else as_tokens(item)):
            yield Sentence(forms)


def as_items(given: Any) -> Iterable[Any]:
    """Many inputs as they are, and a lone text, sentence or tree as a list of one."""
    return [given] if isinstance(given, str | Sentence) or is_tree(given) else given


def as_tokens(item: Any) -> list[str]:
    """A checked copy of a list of words."""
    if not isinstance(item, Sequence) or not all(word and isinstance(word, str) for word in item):
        raise DataError(f"expected a text, a list of words or a tree, found {item!r:.60}")
    check_length(len(item), repr(" ".join(item[:5])))
    return list(item)


def size_of(item: Any) -> int:
    """Roughly how many words an input has."""
    if isinstance(item, Tree):
        return len(item.words)
    if isinstance(item, tuple):  # a pair, or perhaps words
        return sum(size_of(part) or 1 for part in item)
    return len(item) // 5 if isinstance(item, str) else len(item) if isinstance(item, Sized) else 1


def join(sentences: Sequence[Tree]) -> Tree:
    """One unlabelled binary tree over the sentences of a text, balanced so that all count alike."""
    if len(sentences) == 1:
        return sentences[0].binarize().with_label(None)
    left, right = join(sentences[: len(sentences) // 2]), join(sentences[len(sentences) // 2 :])
    arities = (*left.arities, *right.arities, 2)
    return Tree(left.words + right.words, (None,) * len(arities), arities)
