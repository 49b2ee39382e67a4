"""Lemmas from a lexicon by form and tag, and for other words from edits learned by suffix."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import repeat, takewhile
from operator import eq
from typing import Any, Self

from dcnet.text.accents import composed
from dcnet.text.sentences import Sentence

Table = dict[str, dict[str, str]]  # by tag, and then by form, suffix or case

ANY = ""  # the tag of the entries that hold whatever the tag is
SUFFIX = 5  # the most letters that choose an edit
SAME = ""  # in the lexicon, a lemma that is its form

_CASES: dict[str, Callable[[str], str]] = {
    "keep": str,
    "lower": str.lower,
    "title": str.capitalize,
}
LEMMATIZER_SHAPE = {  # of `to_json`
    "lexicon": {str: {str: str}},
    "edits": {str: {str: re.compile(r"[0-9]\S*( [0-9]\S*)*")}},
    "cases": {str: {str: re.compile("|".join(_CASES))}},
}


class Lemmatizer:
    """Gives each tagged word a lemma. Each table is tried by fine tag and then by UPOS."""

    def __init__(self, lexicon: Table, edits: Table, cases: Table) -> None:
        self.lexicon = lexicon  # form -> lemma
        self.edits = edits  # suffix -> edits such as `3y`, which drops 3 letters and adds `y`
        self.cases = cases  # the form's case -> what to do to it
        self._cached = lru_cache(maxsize=1 << 15)(self._lemma)

    @classmethod
    def train(cls, sentences: Sequence[Sentence]) -> Self:
        """Learn from gold lemmas; words without one are passed over."""
        words = Counter(
            (composed(w.form), composed(w.lemma), w.upos or "_", _fine(w.upos, w.xpos, w.feats))
            for sentence in sentences
            for w in sentence.words
            if w.lemma and w.lemma != "_"
        )
        return cls(_learn_lexicon(words), *_learn_rules(words))

    def to_json(self) -> dict[str, Any]:
        """The model as plain data."""
        return {"lexicon": self.lexicon, "edits": self.edits, "cases": self.cases}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        """The model that `to_json` gave."""
        return cls(data["lexicon"], data["edits"], data["cases"])

    def lemmas(
        self,
        forms: Sequence[str],
        upos: Sequence[str],
        xpos: Sequence[str] | None = None,
        feats: Sequence[str] | None = None,
    ) -> list[str]:
        """A lemma for each form, never empty."""
        return list(map(self._cached, forms, upos, xpos or repeat("_"), feats or repeat("_")))

    def _lemma(self, form: str, upos: str, xpos: str, feats: str) -> str:
        form, tags = composed(form), (_fine(upos, xpos, feats), upos)
        if (lemma := _find(self.lexicon, tags, form)) is not None:
            return lemma or form
        cased = _CASES[_find(self.cases, tags, _case(form)) or "keep"](form)
        for spelling in (cased, form.lower()):
            if (lemma := _find(self.lexicon, tags, spelling)) is not None:
                return lemma or spelling
        return _find(self.lexicon, (ANY,), cased) or self._guess(cased, tags)

    def _guess(self, form: str, tags: tuple[str, str]) -> str:
        """Apply the edit of the longest suffix, unless another gives a lemma that is known."""
        edits = self.edits.get(tags[0]) or self.edits.get(tags[1], {})
        lower, guess = form.lower(), ""
        for start in range(max(len(form) - SUFFIX, 1), len(form) + 1):
            for edit in edits.get(lower[start:], "").split():
                lemma = form[: len(form) - int(edit[0])] + edit[1:]
                if lemma in self._known.get(tags[1], ()):
                    return lemma
                guess = guess or lemma
        return guess or form

    @cached_property
    def _known(self) -> dict[str, set[str]]:
        return {
            tag: {lemma or form for form, lemma in entries.items()}
            for tag, entries in self.lexicon.items()
        }


Words = Counter[tuple[str, str, str, str]]  # form, lemma, UPOS, fine tag
Votes = dict[tuple[str, str], Counter[str]]


def _fine(upos: str | None, xpos: str | None, feats: str | None) -> str:
    return f"{upos or '_'} {xpos if xpos and xpos != '_' else feats or '_'}"


def _case(form: str) -> str:
    if not form.replace("-", "").isalpha():
        return "other"
    if form.isupper():
        return "upper" if len(form) > 4 else "initials"
    return "title" if form.istitle() else "lower" if form.islower() else "mixed"


def _find(table: Table, tags: tuple[str, ...], key: str) -> str | None:
    for tag in tags:
        if tag in table and key in table[tag]:
            return table[tag][key]
    return None


def _learn_lexicon(words: Words) -> Table:
    votes: Votes = defaultdict(Counter)
    for (form, lemma, upos, fine), count in words.items():
        for tag in (upos, fine, ANY):
            votes[tag, form][lemma] += count
    best = {key: lemmas.most_common(1)[0][0] for key, lemmas in votes.items()}
    lexicon: Table = defaultdict(dict)
    for (tag, form), lemma in best.items():
        if tag == ANY:
            # A word that is common and has one lemma keeps it under a tag it never had.
            if lemma != form and len(votes[tag, form]) == 1 and votes[tag, form][lemma] >= 5:
                lexicon[tag][form] = lemma
        elif " " not in tag or lemma != best[tag.partition(" ")[0], form]:
            lexicon[tag][form] = SAME if lemma == form else lemma
    return dict(lexicon)


def _learn_rules(words: Words) -> tuple[Table, Table]:
    """The edits and the cases. Each distinct word has one vote, since new words are rare ones."""
    edit_votes: Votes = defaultdict(Counter)
    case_votes: Votes = defaultdict(Counter)
    for form, lemma, upos, fine in words:
        lower = form.lower()
        stem = sum(takewhile(bool, map(eq, lower, lemma.lower())))
        dropped, added = len(lower) - stem, lemma[stem:].lower()
        if not stem or dropped > SUFFIX or any(map(str.isspace, added)):
            continue
        for tag in (upos, fine):
            for name, change in _CASES.items():
                case_votes[tag, _case(form)][name] += change(form)[:stem] == lemma[:stem]
            for size in range(dropped, min(SUFFIX, len(lower) - 1) + 1):
                edit_votes[tag, lower[len(lower) - size :]][f"{dropped}{added}"] += 1

    edits: Table = defaultdict(dict)
    for (tag, suffix), votes in sorted(edit_votes.items(), key=lambda item: len(item[0][1])):
        likely = [edit for edit, n in votes.most_common(3) if n >= max(2, votes.total() / 20)]
        shorter = (edits[tag].get(suffix[i:]) for i in range(1, len(suffix) + 1))
        if likely and " ".join(likely) != next(filter(None, shorter), None):
            edits[tag][suffix] = " ".join(likely)
    cases: Table = defaultdict(dict)
    for (tag, case), votes in case_votes.items():
        cases[tag][case] = votes.most_common(1)[0][0]
    return dict(edits), dict(cases)
