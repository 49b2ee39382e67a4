"""Pairing the words of two tokenisations of one text, as the CoNLL 2018 scorer does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from dcnet.errors import DataError
from dcnet.text.conllu import surface_tokens
from dcnet.text.sentences import Sentence

Span = tuple[int, int]


class _Word(NamedTuple):
    """A word and its token's place in the text without spaces."""

    start: int
    end: int
    form: str
    in_multiword: bool


@dataclass(frozen=True)
class Segmentation:
    """Where a text's sentences and tokens lie."""

    sentences: set[Span]
    tokens: set[Span]


def align(
    gold: Sequence[Sentence], system: Sequence[Sentence]
) -> tuple[Segmentation, Segmentation, dict[int, int]]:
    """Both segmentations, and the gold word for each system word that has one.

    Words are counted from 0 through the whole text.
    """
    if [sentence.forms for sentence in gold] == [sentence.forms for sentence in system]:
        words = range(sum(map(len, gold)))
        return _by_words(gold), _by_words(system), dict(zip(words, words))
    gold_text, gold_spans, gold_words = _by_characters(gold)
    system_text, system_spans, system_words = _by_characters(system)
    if gold_text != system_text:
        start = max(sum(takewhile(bool, map(eq, gold_text, system_text))) - 15, 0)
        raise DataError(
            "the gold and predicted tokens spell different texts: "
            f"{gold_text[start : start + 40]!r} against {system_text[start : start + 40]!r}"
        )
    return gold_spans, system_spans, dict(_pairs(gold_words, system_words))


def _by_words(sentences: Sequence[Sentence]) -> Segmentation:
    spans = Segmentation(set(), set())
    start = 0
    for sentence in filter(len, sentences):
        end = start + len(sentence)
        spans.sentences.add((start, end))
        spans.tokens.update(zip(range(start, end), range(start + 1, end + 1)))
        for token in sentence.multiwords:
            first, last = start + token.first - 1, start + token.last
            spans.tokens.difference_update((word, word + 1) for word in range(first, last))
            spans.tokens.add((first, last))
        start = end
    return spans


def _by_characters(sentences: Sequence[Sentence]) -> tuple[str, Segmentation, list[_Word]]:
    spans = Segmentation(set(), set())
    pieces: list[str] = []
    words: list[_Word] = []
    end = 0
    for sentence in filter(len, sentences):
        opening = end
        for token in surface_tokens(sentence):
            pieces.append("".join(token.form.split()))
            start, end = end, end + len(pieces[-1])
            spans.tokens.add((start, end))
            multiword = token.last > token.first
            forms = sentence.forms[token.first - 1 : token.last] if multiword else pieces[-1:]
            words += [_Word(start, end, form.lower(), multiword) for form in forms]
        spans.sentences.add((opening, end))
    return "".join(pieces), spans, words


def _pairs(gold: list[_Word], system: list[_Word]) -> Iterator[tuple[int, int]]:
    """Yield (system, gold) positions: by place in the text, or by form near multiword tokens."""
    g = s = 0
    while g < len(gold) and s < len(system):
        if gold[g].in_multiword or system[s].in_multiword:
            gold_range, system_range = _tangle(gold, system, g, s)
            golds = [gold[i].form for i in gold_range]
            for i, j in _common_subsequence(golds, [system[j].form for j in system_range]):
                yield system_range[j], gold_range[i]
            g, s = gold_range.stop, system_range.stop
        elif gold[g][:2] == system[s][:2]:
            yield s, g
            g, s = g + 1, s + 1
        elif gold[g].start <= system[s].start:
            g += 1
        else:
            s += 1


def _tangle(gold: list[_Word], system: list[_Word], g: int, s: int) -> tuple[range, range]:
    """The words of each side that lie within a run of overlapping multiword tokens."""
    if gold[g].in_multiword:
        end = gold[g].end
        s += not system[s].in_multiword and system[s].start < gold[g].start
    else:
        end = system[s].end
        g += gold[g].start < system[s].start
    first_g, first_s = g, s

    def within(words: list[_Word], i: int) -> bool:
        return i < len(words) and (
            words[i].start < end if words[i].in_multiword else words[i].end <= end
        )

    while within(gold, g) or within(system, s):
        if g < len(gold) and (s == len(system) or gold[g].start <= system[s].start):
            word, g = gold[g], g + 1
        else:
            word, s = system[s], s + 1
        if word.in_multiword:
            end = max(end, word.end)
    return range(first_g, g), range(first_s, s)


def _common_subsequence(a: list[str], b: list[str]) -> Iterator[tuple[int, int]]:
    """Yield the positions in `a` and `b` of a longest common subsequence."""
    longest = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]  # of a[i:] and b[j:]
    for i in reversed(range(len(a))):
        for j in reversed(range(len(b))):
            both = longest[i + 1][j + 1] + (a[i] == b[j])
            longest[i][j] = max(both, longest[i + 1][j], longest[i][j + 1])
    i = j = 0
    while i < len(a) and j < len(b):
        if a[i] == b[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i][j] == longest[i + 1][j]:
            i += 1
        else:
            j += 1
