"""Cutting a chunk, which is text between white space, into tokens.

A chunk is read as atoms: addresses, runs of letters, runs of digits and single other characters.
A linear model says, from left to right, whether a token ends between two atoms.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Self

import regex

from dcnet.text.gold import GoldToken
from dcnet.text.linear import Features, Weights, decide, fit

# Chinese, Japanese and Thai put no space between words, so each of their letters is an atom.
_LETTER = r"[\p{L}--[\p{Han}\p{Hiragana}\p{Thai}]]"
_PLAIN = rf"{_LETTER}[{_LETTER}\p{{M}}\u00ad\u200c\u200d]*+|\d++(?!\p{{M}})|\X"
_ADDRESS = r"""
    (?:(?:https?|ftp)://|www\.|mailto:) (?:[^<>"“”()\[\]]|\(\w{1,64}+\))+ (?<![.,;:!?'’…*])
  | \w[\w.+-]{0,63}+ @ \w[\w-]{0,63}+ (?:\.\w[\w-]{0,63}+){0,8}+
  | (?:\w[\w-]{0,63}+\.){1,8} (?:com|org|net|edu|gov|io|co\.uk)\b
    (?:/[^<>"“”()\[\]]*(?<![.,;:!?'’…*]))?
"""
_ATOMS = regex.compile(_PLAIN, regex.V1)
_ATOMS_AND_ADDRESSES = regex.compile(f"(?ix:{_ADDRESS})|{_PLAIN}", regex.V1)
_EMOJI = regex.compile(r"[\p{Emoji_Presentation}\p{Extended_Pictographic}]|.\ufe0f")
_SAME_MARK = {"’": "'", "‘": "'", "´": "'", "“": '"', "”": '"', "‐": "-", "‑": "-"}

EMOJI = "☺"
_EDGE = ("^", "^^")
_PRIOR = {"mark": 4.0, "": -1.0}  # unless the treebank differs, punctuation stands alone


@dataclass(frozen=True)
class Cutter:
    """Finds the tokens of a chunk, whatever its context."""

    weights: Weights

    @classmethod
    def train(cls, sentences: Sequence[Sequence[GoldToken]]) -> Self:
        """Learn from the chunks that the tokens were written in."""
        chunks = Counter(chunk for tokens in sentences for chunk in _gold_chunks(tokens))
        # Text that is already tokenised has chunks such as `n't`, and must stay as it is.
        chunks.update((w,) for tokens in sentences for t in tokens for w in t.words[1:])
        examples = (
            example for chunk, count in chunks.items() for example in list(_examples(chunk)) * count
        )
        return cls(fit(examples, _PRIOR, l1=0.03, l2=0.03))

    def cut(self, chunk: str) -> list[str]:
        """The tokens, which join to give the chunk."""
        if chunk.isascii() and chunk.isalpha():
            return [chunk]
        atoms, views = _atoms(chunk)
        tokens, size = atoms[:1], 1
        for i in range(1, len(atoms)):
            if EMOJI in (views[i + 1][1], views[i + 2][1]) or decide(
                self.weights, _features(views, i + 2, size)
            ):
                tokens.append(atoms[i])
                size = 1
            else:
                tokens[-1] += atoms[i]
                size += 1
        return tokens


def _atoms(chunk: str) -> tuple[list[str], list[tuple[str, str]]]:
    """The atoms, and their views with two more for each edge."""
    pattern = _ATOMS_AND_ADDRESSES if "@" in chunk or "." in chunk[:-2] or "//" in chunk else _ATOMS
    atoms = pattern.findall(chunk)
    return atoms, [_EDGE, _EDGE, *map(_view, atoms), _EDGE, _EDGE]


@lru_cache(maxsize=1 << 12)
def _view(atom: str) -> tuple[str, str]:
    """What the model sees of an atom: its text in a standard form, and its shape."""
    first = atom[0]
    if atom.isdecimal():
        return (shape := f"9{min(len(atom), 5)}"), shape
    if len(atom) > 2 and not atom.isalpha() and any(mark in atom for mark in "@./"):
        return "url", "@@"
    if first.isalpha():
        case = "x" if not first.isupper() else "X" if atom.isupper() else "T"
        return atom.lower(), f"{case}{min(len(atom), 5)}"
    if _EMOJI.match(atom):
        return EMOJI, EMOJI
    mark = "$" if unicodedata.category(first) == "Sc" else _SAME_MARK.get(first, first)
    return mark, mark


def _features(views: list[tuple[str, str]], i: int, size: int) -> Features:
    """Describe the gap before `views[i]`, where the token so far has `size` atoms."""
    (a, A), (b, B), (c, C), (d, D), (_, E) = views[i - 2 : i + 3]
    before = views[i - 3][1]
    joined = size > 1
    kinds = f"{B[0]} {C[0]}"
    return (
        "",
        "same" if b == c else "mark" if len(B) == 1 or len(C) == 1 else "word",
        f"a{kinds}",
        f"b{joined:d}{A[0]} {kinds}",
        f"c{kinds} {D[0]}",
        f"d{joined:d}{A[0]} {kinds} {D[0]}",
        f"e{joined:d}{before} {A} {B} {C}",
        f"f{B} {C} {D} {E}",
        f"g{A} {B} {C} {D}",
        f"h{b} {C[0]}",
        f"i{B[0]} {c}",
        f"j{a} {b} {c}",
        f"k{b} {c} {d}",
        f"l{B[0]} {c} {d}",
        f"m{a} {b} {C[0]}",
        f"n{b[-1]} {C[0]} {D[0]}",
        f"o{B} {c} {D[0]}",
    )


def _gold_chunks(tokens: Sequence[GoldToken]) -> Iterator[tuple[str, ...]]:
    text = "".join(token.form + (" " if token.spaced else "\0") for token in tokens)
    return (tuple(chunk.strip("\0").split("\0")) for chunk in text.split())


def _examples(tokens: tuple[str, ...]) -> Iterator[tuple[Features, bool]]:
    ends = set(accumulate(map(len, tokens)))
    atoms, views = _atoms("".join(tokens))
    size = 1
    for i, end in enumerate(accumulate(map(len, atoms[:-1])), 1):
        yield _features(views, i + 2, size), end in ends
        size = 1 if end in ends else size + 1
