"""Raw text to sentences of words, in the manner of the treebank that it was learned from."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import accumulate
from operator import add
from typing import Any, Self

from dcnet.text.chunks import CHUNK, stretches
from dcnet.text.cutter import Cutter
from dcnet.text.gold import GoldToken, gold_tokens
from dcnet.text.limits import MAX_TEXT_WORDS, MAX_WORDS
from dcnet.text.multiwords import MAX_PARTS, Expander
from dcnet.text.sentences import Multiword, Sentence
from dcnet.text.splitter import EDGE, REACH, Cue, Paragraph, Splitter

MAX_TOKENS = MAX_WORDS // MAX_PARTS  # in a sentence, so that its words are within the limit
TOKENIZER_SHAPE = {  # of `to_json`
    "cutter": {"weights": {str: int}},
    "expander": {"endings": [str], "listed": {str: [re.compile(".+", re.DOTALL)]}},
    "splitter": {"tags": {str: str}, "quiet": {str: [str]}, "weights": {str: int}},
}

_CACHE_SIZE = 500_000  # characters, with each token counted as `_TOKEN_SIZE` more
_TOKEN_SIZE = 5

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Token:
    form: str
    offset: int  # in its chunk
    words: list[str] | None  # only for a multiword token
    cue: Cue


class Tokenizer:
    """Cuts text into tokens, expands multiword tokens and finds the ends of sentences."""

    def __init__(self, cutter: Cutter, expander: Expander, splitter: Splitter) -> None:
        self.cutter, self.expander, self.splitter = cutter, expander, splitter
        self._cache: dict[str, list[_Token]] = {}
        self._cached = 0

    @classmethod
    def train(cls, sentences: Sequence[Sentence]) -> Self:
        """Learn from gold sentences in their running order."""
        gold = gold_tokens(sentences)
        cutter = Cutter.train(gold)
        opens = [sentence.opens_paragraph for sentence in sentences]
        splitter = Splitter.train(gold, list(_examples(gold, opens, cutter)))
        return cls(cutter, Expander.train(gold), splitter)

    def to_json(self) -> dict[str, Any]:
        """The model as plain data."""
        cutter, expander, splitter = self.cutter, self.expander, self.splitter
        return {
            "cutter": asdict(cutter),
            "expander": asdict(expander),
            "splitter": asdict(splitter),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        """The model that `to_json` gave."""
        return cls(
            Cutter(**data["cutter"]), Expander(**data["expander"]), Splitter(**data["splitter"])
        )

    def tokens(self, text: str) -> Sentence:
        """The whole string as one sentence, which may have no words."""
        tokens, starts = self._scan(text, 0)
        return _sentence(tokens, starts, text, -1)

    def count(self, text: str) -> int:
        """The number of words, which is exact up to `MAX_TEXT_WORDS`; counting stops past it."""
        words = 0
        for match in CHUNK.finditer(text):
            for token in self._cache.get(match[0]) or self._analyse(match[0]):
                words += len(token.words) if token.words else 1
            if words > MAX_TEXT_WORDS:
                break
        return words

    def sentences(self, text: str | Iterable[str]) -> Iterator[Sentence]:
        """Yield the sentences of a string, or of a stream of pieces, as they become certain."""
        pending, offset, warned = _Pending(self.splitter, 0), 0, False
        for stretch, closes in stretches(text):
            pending.extend(stretch, *self._scan(stretch, offset))
            offset += len(stretch)
            for sentence, forced in pending.take(closes):
                if forced and not warned:
                    log.warning("found no sentence end in %d tokens, so split there", MAX_TOKENS)
                    warned = True
                yield sentence
            if closes:
                pending = _Pending(self.splitter, offset)

    def _scan(self, text: str, base: int) -> tuple[list[_Token], list[int]]:
        """The tokens of text that starts at the offset `base`, and their offsets."""
        tokens: list[_Token] = []
        starts = []
        cached = self._cache.get
        for match in CHUNK.finditer(text):
            chunk, start = match[0], base + match.start()
            for token in cached(chunk) or self._analyse(chunk):
                tokens.append(token)
                starts.append(start + token.offset)
        return tokens, starts

    def _analyse(self, chunk: str) -> list[_Token]:
        tokens, offset = [], 0
        for form in self.cutter.cut(chunk):
            words = self.expander.words(form)
            cue = self.splitter.cue(form, offset + len(form) == len(chunk))
            tokens.append(_Token(form, offset, words if len(words) > 1 else None, cue))
            offset += len(form)
        if self._cached > _CACHE_SIZE:
            self._cache.clear()
            self._cached = 0
        self._cache[chunk] = tokens
        self._cached += len(chunk) + _TOKEN_SIZE * len(tokens)
        return tokens


class _Pending:
    """The tokens of a paragraph that have been read and are not yet in a sentence."""

    def __init__(self, splitter: Splitter, offset: int) -> None:
        self.splitter = splitter
        self.text, self.offset = "", offset
        self.tokens: list[_Token] = []
        self.starts: list[int] = []
        self.cues = [EDGE] * REACH  # those of the REACH tokens before, and then of `tokens`
        self.gap, self.inside = 1, 0  # the next gap to judge, and the brackets open before it
        self.opens = True

    def extend(self, text: str, tokens: list[_Token], starts: list[int]) -> None:
        self.text += text
        self.tokens += tokens
        self.starts += starts
        self.cues += [token.cue for token in tokens]

    def take(self, closed: bool) -> Iterator[tuple[Sentence, bool]]:
        """Yield the sentences that are certain, each with whether the limit ended it."""
        if closed:
            self.cues += [EDGE] * REACH
        while self.tokens:
            ready = len(self.tokens) if closed else len(self.tokens) - REACH + 1
            gaps = range(self.gap, min(ready, MAX_TOKENS + 1))
            end, self.inside = self.splitter.find_end(self.cues, gaps, self.inside)
            if end:
                yield self._pop(end), False
            elif ready > MAX_TOKENS:
                yield self._pop(MAX_TOKENS), True
            elif closed:
                yield self._pop(ready), False
            else:
                self.gap = max(self.gap, ready)
                start = self.starts[0]
                self.text, self.offset = self.text[start - self.offset :], start
                return

    def _pop(self, count: int) -> Sentence:
        tokens, starts = self.tokens[:count], self.starts[:count]
        del self.tokens[:count], self.starts[:count], self.cues[:count]
        text = self.text[starts[0] - self.offset : starts[-1] + len(tokens[-1].form) - self.offset]
        sentence = _sentence(tokens, starts, text, self.starts[0] if self.starts else -1)
        sentence.opens_paragraph = self.opens
        self.gap, self.inside, self.opens = 1, 0, False
        return sentence


def _sentence(tokens: list[_Token], starts: list[int], text: str, following: int) -> Sentence:
    """Lay the tokens out as words; the next sentence starts at the offset `following`."""
    forms = [token.form for token in tokens]
    ends = list(map(add, starts, map(len, forms)))
    misc = ["SpaceAfter=No" if a == b else "_" for a, b in zip(ends, [*starts[1:], following])]
    multiwords: list[Multiword] = []
    extra = 0
    for i, token in enumerate(tokens):
        if words := token.words:
            at, count = i + extra, len(words)
            multiwords.append(Multiword(at + 1, at + count, token.form, misc[at]))
            if "".join(words) == token.form:
                edges = list(accumulate(map(len, words), initial=starts[at]))
                spans = edges[:-1], edges[1:]
            else:
                spans = [starts[at]] * count, [ends[at]] * count
            starts[at : at + 1], ends[at : at + 1] = spans
            forms[at : at + 1], misc[at : at + 1] = words, ["_"] * count
            extra += count - 1
    return Sentence(forms, text, starts, ends, misc=misc, multiwords=multiwords)


def _examples(
    gold: list[list[GoldToken]], opens: list[bool], cutter: Cutter
) -> Iterator[Paragraph]:
    """The splitter's examples, with the tokens that it will meet rather than the gold ones."""
    texts: list[list[str]] = []
    for tokens, new in zip(gold, opens):
        if new or not texts:
            texts.append([])
        texts[-1].append("".join(token.form + " " * token.spaced for token in tokens))
    for sentences in texts:
        ends = set(accumulate(len("".join(sentence.split())) for sentence in sentences))
        paragraph, offset = [], 0
        for chunk in CHUNK.findall("".join(sentences)):
            forms = cutter.cut(chunk)
            for i, form in enumerate(forms, 1):
                offset += len(form)
                paragraph.append((form, i == len(forms), offset in ends))
        yield paragraph
