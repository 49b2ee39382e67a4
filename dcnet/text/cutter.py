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
from math import isqrt
from typing import Self

import regex

from dcnet.text.abbreviations import ABBREVIATIONS
from dcnet.text.accents import composed
from dcnet.text.gold import GoldToken
from dcnet.text.linear import Features, Weights, decide, fit

# Chinese, Japanese and Thai put no space between words, so each of their letters is an atom.
_LETTER = r"[\p{L}--[\p{Han}\p{Hiragana}\p{Thai}]]"
_PLAIN = rf"{_LETTER}[{_LETTER}\p{{M}}\u00ad\u200c\u200d]*+|\d++(?!\p{{M}})|\X"
_ADDRESS = r"""
    (?:(?:https?|ftp)://|www\.|mailto:) (?:[^<>"“”()\[\]]|\(\w{1,64}+\))+ (?<![.,;:!?'’…*])
  | (?<!\w) [@\#]\p{L}\w{1,63}+ (?!\.\w)
  | \w[\w.+-]{0,63}+ @ \w[\w-]{0,63}+ (?:\.\w[\w-]{0,63}+){0,8}+
  | (?:\w[\w-]{0,63}+\.){1,8} (?:com|org|net|edu|gov|io|co\.uk)\b
    (?:/[^<>"“”()\[\]]*(?<![.,;:!?'’…*]))?
"""
_ATOMS = regex.compile(_PLAIN, regex.V1)
_ATOMS_AND_ADDRESSES = regex.compile(f"(?ix:{_ADDRESS})|{_PLAIN}", regex.V1)
_EMOJI = regex.compile(r"[\p{Emoji_Presentation}\p{Extended_Pictographic}]|.\ufe0f")
_SAME_MARK = dict(zip("’‘´“”„«»‐‑。।，、！？：；（）", "'''" + '"""""' + "--..,,!?:;()"))

_PICTURE = "☺"  # the view of every emoji; each is a token
_BRACKETS = frozenset('()[]{}"')
_CUT, _JOIN = "|", "+"
_EDGE = ("^", "^^")
# Unless the treebank differs, punctuation stands alone, but for the stop of an abbreviation.
_PRIOR = {"": -1.0, "mark": 2.0, "edge": 4.0} | {f"h{word} .": -14.0 for word in ABBREVIATIONS}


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
        # Few treebanks have enough shouting to show that `DON'T` is cut as `don't` is.
        chunks.update([tuple(map(str.upper, chunk)) for chunk in chunks if "'" in "".join(chunk)])
        # The model is needed most for rare chunks, so the common ones count for less.
        examples = (
            example
            for chunk, count in chunks.items()
            for example in list(_examples(chunk)) * isqrt(count)
        )
        return cls(fit(examples, _PRIOR, l1=0.05, l2=0.3))

    def cut(self, chunk: str) -> list[str]:
        """The tokens, which join to give the chunk."""
        if chunk.isascii():  # most chunks are one of these two kinds, which leave no choice
            if chunk.isalpha():
                return [chunk]
            if chunk[-1] == "," and chunk[:-1].isalpha():
                return [chunk[:-1], ","]
        atoms, views = _atoms(chunk)
        tokens, last = atoms[:1], _CUT
        for i in range(1, len(atoms)):
            if _PICTURE in (views[i + 1][1], views[i + 2][1]) or decide(
                self.weights, _features(views, i + 2, last)
            ):
                tokens.append(atoms[i])
                last = _CUT
            else:
                tokens[-1] += atoms[i]
                last = _JOIN
        return tokens


def _atoms(chunk: str) -> tuple[list[str], list[tuple[str, str]]]:
    """The atoms, and their views with two more for each edge."""
    may_hold_address = "@" in chunk or "#" in chunk or "." in chunk[:-2] or "//" in chunk
    atoms = (_ATOMS_AND_ADDRESSES if may_hold_address else _ATOMS).findall(chunk)
    return atoms, [_EDGE, _EDGE, *map(_view, atoms), _EDGE, _EDGE]


@lru_cache(maxsize=1 << 12)
def _view(atom: str) -> tuple[str, str]:
    """What the model sees of an atom: its text in a standard form, and its shape."""
    atom = composed(atom)
    first = atom[0]
    if atom.isdecimal():
        return (shape := f"9{min(len(atom), 5)}"), shape
    if len(atom) > 2 and not atom.isalpha() and any(mark in atom for mark in "@#./"):
        return "@@", "@@"
    if first.isalpha():
        case = "x" if not first.isupper() else "X" if atom.isupper() else "T"
        return atom.lower(), f"{case}{min(len(atom), 5)}"
    if _EMOJI.match(atom):
        return _PICTURE, _PICTURE
    mark = "$" if unicodedata.category(first) == "Sc" else _SAME_MARK.get(first, first)
    return mark, mark


def _features(views: list[tuple[str, str]], i: int, last: str) -> Features:
    """Describe the gap between the atoms b and c, which is `views[i]`. Capitals are shapes.

    `last` is what was done at the gap before.
    """
    (_, Z), (a, A), (b, B), (c, C), (d, D), (_, E) = views[i - 3 : i + 3]
    kinds = f"{B[0]} {C[0]}"
    return (
        "",
        "same" if b == c else "mark" if len(B) == 1 or len(C) == 1 else "word",
        "edge" if b != c and ((A, len(B)) == ("^^", 1) or (D, len(C)) == ("^^", 1)) else "inner",
        "bracket" if B in _BRACKETS or C in _BRACKETS else "plain",
        f"a{kinds}",
        f"b{last}{A[0]} {kinds}",
        f"c{kinds} {D[0]}",
        f"d{last}{A[0]} {kinds} {D[0]}",
        f"e{last}{Z} {A} {B} {C}",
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
        f"p{A[0]} {kinds} {D[0]}".lower().replace("t", "x"),  # whatever the case
    )


def _gold_chunks(tokens: Sequence[GoldToken]) -> Iterator[tuple[str, ...]]:
    text = "".join(token.form + (" " if token.spaced else "\0") for token in tokens)
    return (tuple(chunk.strip("\0").split("\0")) for chunk in text.split())


def _examples(tokens: tuple[str, ...]) -> Iterator[tuple[Features, bool]]:
    ends = set(accumulate(map(len, tokens)))
    atoms, views = _atoms("".join(tokens))
    last = _CUT
    for i, end in enumerate(accumulate(map(len, atoms[:-1])), 1):
        yield _features(views, i + 2, last), end in ends
        last = _CUT if end in ends else _JOIN
