"""Finding where sentences end, with a linear model of the tokens around each likely gap."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

from dcnet.text.abbreviations import ABBREVIATIONS
from dcnet.text.accents import composed
from dcnet.text.gold import GoldToken
from dcnet.text.linear import Features, Weights, decide, fit

Paragraph = list[tuple[str, bool, bool]]  # each token, if space follows, if it ends a sentence

REACH = 3  # how many tokens the model sees on each side of a gap

_STOPS = frozenset(".!?")
_SAME_MARK = dict.fromkeys(["“", "”", "``", "''"], '"') | dict(zip("’‘`。।！？؟", "'''..!??"))
_SAME_MARK["…"] = "..."
_PAIRS = {'"': 1, "(": 2, ")": 2, "[": 2, "]": 2}  # a bit each, flipped by each such mark
# Unless the treebank differs, a full stop ends a sentence, but not in pre-split `mr . bean`.
_PRIOR = {"": -2.0, "stop": 8.0} | {f"m{word} .": -8.0 for word in ABBREVIATIONS}
_RARELY = 0.01  # the share of sentence ends below which a kind of gap is not worth a look
_LENGTHS = "0123445556666777777778888888888"  # the class of each length of sentence


@dataclass(slots=True)
class Cue:
    """What the model sees of a token."""

    word: str  # in lower case
    shape: str  # its case, or its marks; and `_` if white space follows
    kind: str  # the shape and the word's commonest tag
    quiet: frozenset[str]  # the shapes before which no sentence ends
    pair: int  # its bit if it is a bracket or a quotation mark


EDGE = Cue("¶", "¶", "¶", frozenset(), 0)  # stands beyond both ends of a paragraph


@dataclass(frozen=True)
class Splitter:
    """Decides, from left to right, whether a sentence ends between two tokens."""

    tags: dict[str, str]  # of the words that are not rare
    quiet: dict[str, list[str]]  # pairs of shapes between which the model need not be asked
    weights: Weights

    @classmethod
    def train(cls, sentences: Sequence[Sequence[GoldToken]], paragraphs: list[Paragraph]) -> Self:
        """Learn the ends from `paragraphs`, and the words' tags from `sentences`."""
        tags = _common_tags(sentences)
        cue = cls(tags, {}, {}).cue
        paragraphs = [*paragraphs, *_final_abbreviations(paragraphs)]
        texts = [
            (
                [EDGE] * REACH + [cue(form, spaced) for form, spaced, _ in tokens] + [EDGE] * REACH,
                [False] * (REACH + 1) + [ends for _, _, ends in tokens],
            )
            for tokens in paragraphs
        ]
        quiet = _quiet_gaps(texts)
        examples = (example for text in texts for example in _examples(*text, quiet))
        return cls(tags, quiet, fit(examples, _PRIOR, l1=0.4, l2=0.5))

    def cue(self, form: str, spaced: bool) -> Cue:
        """Describe a token."""
        form = composed(form)
        word = _SAME_MARK.get(form) or form.lower()
        shape = _shape(form, word) + "_" * spaced
        kind = f"{shape}{self.tags.get(word, '')}"
        return Cue(word, shape, kind, self._quiet.get(shape, EDGE.quiet), _PAIRS.get(word, 0))

    def find_end(self, cues: list[Cue], lengths: range, inside: int) -> tuple[int | None, int]:
        """The first of `lengths` at which the sentence that starts at `cues[REACH]` ends.

        `inside` has a bit for each kind of bracket that is open. It is returned up to date.
        """
        for i in range(REACH + lengths.start, REACH + lengths.stop):
            last = cues[i - 1]
            inside ^= last.pair
            if cues[i].shape not in last.quiet and decide(
                self.weights, _features(cues, REACH, i, inside)
            ):
                return i - REACH, inside
        return None, inside

    @cached_property
    def _quiet(self) -> dict[str, frozenset[str]]:
        return {shape: frozenset(following) for shape, following in self.quiet.items()}


def _shape(form: str, word: str) -> str:
    first = form[0]
    if first.isalpha():
        case = "x" if not first.isupper() else "X" if form[1:].isupper() else "T"
        return case if form.isalpha() else case + _inner_mark(form)
    if first.isdigit():
        return "9" + _inner_mark(form)
    if word[-1].isalnum():
        return "~"
    return word if len(word) == 1 else word[0] + word[-1]


def _inner_mark(form: str) -> str:
    if form[-1] == ".":
        return "."
    for mark in "@:/":
        if mark in form:
            return mark
    return ""


def _features(cues: list[Cue], start: int, i: int, inside: int) -> Features:
    """Describe the gap between the tokens c and d."""
    a, b, c, d, e, f = cues[i - REACH : i + REACH]
    first = cues[start]
    length = _LENGTHS[i - start] if i - start < len(_LENGTHS) else "9"
    gap = f"{c.shape} {d.shape}"
    stop = c.word in _STOPS and c.shape[-1] == "_" and d.shape[0] not in ".!?)]"
    return (
        "",
        "stop" if stop else "go",
        f"a{gap}",
        f"b{b.shape} {gap}",
        f"c{gap} {e.shape}",
        f"d{a.shape} {b.shape} {gap}",
        f"e{min(len(b.word), 5)} {b.kind == b.shape} {gap}",  # short and unknown: an abbreviation?
        f"f{c.kind} {d.kind}",
        f"g{b.kind} {c.kind}",
        f"h{d.kind} {e.kind}",
        f"i{c.word} {d.shape}",
        f"j{c.shape} {d.word}",
        f"k{c.word}",
        f"l{d.word} {d.shape}",
        f"m{b.word} {c.word}",
        f"n{d.word} {e.word}",
        f"o{c.word} {d.word}",
        f"p{length} {c.shape}",
        f"q{length} {first.kind}",
        f"r{inside} {gap}",
        f"s{first.word} {c.shape}",
        f"t{c.kind}",
        f"u{d.kind}",
        f"v{e.kind} {f.kind}",
        f"w{length} {first.shape} {gap}",
        f"x{c.word[-1]} {d.kind}",
        f"y{b.kind} {gap}",
    )


def _final_abbreviations(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    """Few sentences end as `in the U.S.` does, so make more of them from such as `on TV .`."""
    for tokens in paragraphs:
        for i, ((word, _, _), following) in enumerate(pairwise(tokens)):
            if following == (".", True, True) and word.isupper() and word.isalpha():
                yield [*tokens[max(i - 6, 0) : i], (f"{word}.", True, True), *tokens[i + 2 : i + 6]]


def _common_tags(sentences: Sequence[Sequence[GoldToken]]) -> dict[str, str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for tokens in sentences:
        for token in tokens:
            counts[composed(token.form).lower()][token.tag] += 1
    return {word: tags.most_common(1)[0][0] for word, tags in counts.items() if tags.total() > 1}


def _quiet_gaps(texts: list[tuple[list[Cue], list[bool]]]) -> dict[str, list[str]]:
    seen: Counter[tuple[str, str]] = Counter()
    ended: Counter[tuple[str, str]] = Counter()
    for cues, opens in texts:
        for i in range(REACH + 1, len(cues) - REACH):
            gap = cues[i - 1].shape, cues[i].shape
            seen[gap] += 1
            ended[gap] += opens[i]
    quiet = defaultdict(list)
    for (left, right), count in seen.items():
        if ended[left, right] + 0.2 < _RARELY * count:
            quiet[left].append(right)
    return dict(quiet)


def _examples(
    cues: list[Cue], opens: list[bool], quiet: dict[str, list[str]]
) -> Iterator[tuple[Features, bool]]:
    start, inside = REACH, 0
    for i in range(REACH + 1, len(cues) - REACH):
        inside ^= cues[i - 1].pair
        if cues[i].shape not in quiet.get(cues[i - 1].shape, ()):
            yield _features(cues, start, i, inside), opens[i]
        if opens[i]:
            start, inside = i, 0
