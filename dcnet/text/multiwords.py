"""Expanding a token such as `won't` or `du` into its words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from dcnet.text.accents import composed, decomposed
from dcnet.text.gold import GoldToken

MAX_PARTS = 4  # words in a token


@dataclass(frozen=True)
class Expander:
    """Endings that are words of their own, such as `n't`, and the tokens they get wrong."""

    endings: list[str]  # longest first
    listed: dict[str, list[str]]

    @classmethod
    def train(cls, sentences: Sequence[Sequence[GoldToken]]) -> Self:
        """Keep each token's commonest reading, and the endings that most tokens split off."""
        readings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for tokens in sentences:
            for token in tokens:
                if len(token.words) <= MAX_PARTS:
                    form, *parts = map(_plain, map(composed, [token.form, *token.words]))
                    readings[form][tuple(parts)] += 1
        best = {form: list(counts.most_common(1)[0][0]) for form, counts in readings.items()}
        split = Counter(
            words[-1] for form, words in best.items() if words[1:] and "".join(words) == form
        )
        endings: list[str] = []
        for ending in sorted(split, key=len, reverse=True):
            longer = tuple(endings)
            chances = sum(form.endswith(ending) and not form.endswith(longer) for form in best)
            if split[ending] >= 2 and split[ending] > chances / 2:
                endings.append(ending)
        by_rule = cls(endings, {})
        listed = {
            form: words
            for form, words in best.items()
            if by_rule.words(form) != words and _credible(form, words, readings[form].total())
        }
        # In text that is already tokenised, an ending comes alone and stays whole.
        return cls(endings, listed | {e: [e] for e in endings if by_rule.words(e) != [e]})

    def words(self, token: str, limit: int = MAX_PARTS) -> list[str]:
        """The token's words, at most `limit`, in its own spelling if they are parts of it."""
        if (usual := composed(token)) != token:
            return _as_typed(self.words(usual, limit), token)
        plain = _plain(token)
        words = self.listed.get(plain)
        if words and len(words) <= limit:
            return _respell(words, token)
        if limit > 1 and plain.endswith(self._endings):
            size = len(next(filter(plain.endswith, self.endings)))
            if any(map(str.isalnum, token[:-size])):
                return [*self.words(token[:-size], limit - 1), token[-size:]]
        return [token]

    @cached_property
    def _endings(self) -> tuple[str, ...]:
        return tuple(self.endings)


def _plain(form: str) -> str:
    return form.lower().replace("’", "'")


def _credible(form: str, words: list[str], count: int) -> bool:
    """Whether an exception was seen too often to be a slip, as `baker s` for `baker's` is."""
    if "".join(words) != form:
        return True
    return count >= (1 if form.isalpha() and len(words[-1]) > 1 else 6)


def _as_typed(words: list[str], token: str) -> list[str]:
    """The words of a token whose accents are not composed, with their accents as it has them."""
    parts = list(map(decomposed, words))
    return [token] if len(words) == 1 else parts if "".join(parts) == token else words


def _respell(words: list[str], token: str) -> list[str]:
    if len(words) == 1:
        return [token]
    if "".join(words) != _plain(token) or len(_plain(token)) != len(token):
        return [words[0].capitalize(), *words[1:]] if token[0].isupper() else list(words)
    parts = []
    for word in words:
        parts.append(token[: len(word)])
        token = token[len(word) :]
    return parts
