"""Raw text to sentences of words, in the manner of the treebank that it was learned from."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import accumulate
from operator import add
from typing import Any, NamedTuple, Self

from dcnet.text.chunks import CHUNK, stretches
from dcnet.text.cutter import Cutter
from dcnet.text.gold import GoldToken, gold_tokens
from dcnet.text.limits import MAX_WORDS
from dcnet.text.multiwords import MAX_PARTS, Expander
from dcnet.text.sentences import Multiword, Sentence
from dcnet.text.splitter import EDGE, REACH, Cue, Splitter

MAX_TOKENS = MAX_WORDS // MAX_PARTS  # in a sentence, so that its words are within the limit

_CACHED_CHUNKS = 50_000
_CACHED_LENGTH = 32

log = logging.getLogger(__name__)


class _Token(NamedTuple):
    form: str
    offset: int  # in its chunk
    words: list[str] | None  # only for a multiword token
    cue: Cue


class Tokenizer:
    """Cuts text into tokens, expands multiword tokens and finds the ends of sentences."""

    def __init__(self, cutter: Cutter, expander: Expander, splitter: Splitter) -> None:
        self.cutter, self.expander, self.splitter = cutter, expander, splitter
        self._cache: dict[str, list[_Token]] = {}

    @classmethod
    def train(cls, sentences: Sequence[Sentence]) -> Self:
        """Learn from gold sentences in their running order."""
        gold = gold_tokens(sentences)
        cutter = Cutter.train(gold)
        opens = [sentence.opens_paragraph for sentence in sentences]
        splitter = Splitter.train(gold, _paragraphs(gold, opens, cutter))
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

    def sentences(self, text: str | Iterable[str]) -> Iterator[Sentence]:
        """Yield the sentences of a string, or of a stream of pieces, as they become certain."""
        # The lists hold REACH tokens of context and then the sentences that are not yet out.
        tokens, starts = _MARGIN * REACH, [-1] * REACH
        held, base = "", 0  # the text from the offset `base` on
        gap, inside, opens, warned = REACH + 1, 0, True, False
        for stretch, closes in stretches(text):
            new_tokens, new_starts = self._scan(stretch, base + len(held))
            held += stretch
            tokens += new_tokens
            starts += new_starts
            size = len(tokens)
            if closes:
                tokens += _MARGIN * REACH
                starts.append(-1)
            cues = [token.cue for token in tokens]
            first, known = REACH, size if closes else size - REACH + 1
            while first < size:
                limit = first + MAX_TOKENS
                gaps = range(gap, min(known, limit + 1))
                end, inside = self.splitter.find_end(cues, first, gaps, inside)
                if end is None and limit < known:
                    end, inside = limit, 0
                    if not warned:
                        log.warning("no sentence end in %d tokens; splitting there", MAX_TOKENS)
                    warned = True
                if end is None and not closes:
                    gap = max(gap, known)
                    break
                end = end or size
                stop = starts[end - 1] + len(tokens[end - 1].form)
                written = held[starts[first] - base : stop - base]
                sentence = _sentence(tokens[first:end], starts[first:end], written, starts[end])
                sentence.opens_paragraph = opens
                yield sentence
                first, gap, opens = end, end + 1, False
            if closes:
                tokens, starts = _MARGIN * REACH, [-1] * REACH
                gap, inside, opens = REACH + 1, 0, True
            else:
                del tokens[: first - REACH], starts[: first - REACH]
                gap -= first - REACH
            keep = starts[REACH] if len(starts) > REACH else base + len(held)
            held, base = held[keep - base :], keep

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
        if len(chunk) <= _CACHED_LENGTH:
            if len(self._cache) >= _CACHED_CHUNKS:
                self._cache.clear()
            self._cache[chunk] = tokens
        return tokens


_MARGIN = [_Token("", 0, None, EDGE)]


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


def _paragraphs(
    gold: list[list[GoldToken]], opens: list[bool], cutter: Cutter
) -> Iterator[list[tuple[str, bool, bool]]]:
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
