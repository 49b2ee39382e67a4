"""Scores, as percentages, for tags and dependencies, brackets, classes and entities."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, compress
from operator import and_, eq
from typing import TypedDict

from dcnet.text.accents import composed
from dcnet.text.alignment import align
from dcnet.text.sentences import Sentence
from dcnet.text.trees import Tree

log = logging.getLogger(__name__)

NO_ANSWER = "(none)"  # the confusion matrix's column for items that got no label

_SCORED_FEATURES = re.compile(
    r"(PronType|NumType|Poss|Reflex|Foreign|Abbr|Gender|Animacy|Number|Case|Definite|Degree"
    r"|VerbForm|Mood|Tense|Aspect|Voice|Evident|Polarity|Person|Polite)(=|$)"
)
_FUNCTION_TAGS = re.compile(r"(?<=.)[-=].*")


@dataclass(frozen=True)
class Evalb:
    """The settings of an EVALB parameter file."""

    deleted: frozenset[str]  # phrases that are not counted, and tags whose words are not
    same_labels: Mapping[str, str] = field(default_factory=dict)
    same_words: Mapping[str, str] = field(default_factory=dict)


COLLINS = Evalb(frozenset({"ROOT", "TOP", "-NONE-", ",", ":", "``", "''", "."}), {"PRT": "ADVP"})


class LabelScores(TypedDict):
    """What `label_scores` returns."""

    accuracy: float
    macro_f1: float
    labels: dict[str, dict[str, float]]  # precision, recall, f1, and the gold count
    confusion: dict[str, dict[str, int]]  # [gold][predicted]


def conll_scores(gold: Sequence[Sentence], system: Sequence[Sentence]) -> dict[str, float]:
    """The F1 scores of the CoNLL 2018 shared task, for the columns that both sides have.

    The two may split the same text into different sentences and words.
    """
    gold, system = list(filter(len, gold)), list(filter(len, system))
    gold_spans, system_spans, aligned = align(gold, system)
    total = sum(map(len, gold)) + sum(map(len, system))

    def overlap(a: set[tuple[int, int]], b: set[tuple[int, int]]) -> float:
        return _percent(2 * len(a & b), len(a) + len(b))

    def compare(column: str, same: Callable[[str, str], bool]) -> list[bool] | None:
        if not all(getattr(sentence, column) for sentence in (*gold, *system)):
            return None
        golds = [value for sentence in gold for value in getattr(sentence, column)]
        systems = [value for sentence in system for value in getattr(sentence, column)]
        return [same(golds[g], systems[s]) for s, g in aligned.items()]

    right = {
        "upos": compare("upos", eq),
        "xpos": compare("xpos", eq),
        "feats": compare("feats", lambda g, s: g == s or _features(g) == _features(s)),
        "lemmas": compare("lemmas", lambda g, s: g in (s, "_") or composed(g) == s),
    }
    if all(sentence.heads for sentence in (*gold, *system)):
        golds, systems, heads = _heads(gold), _heads(system), aligned | {-1: -1}
        right["uas"] = attached = [golds[g] == heads.get(systems[s]) for s, g in aligned.items()]
        named = compare("deprels", lambda g, s: g == s or g.split(":")[0] == s.split(":")[0])
        right["las"] = named and list(map(and_, attached, named))
    return {
        "tokens": overlap(gold_spans.tokens, system_spans.tokens),
        "sentences": overlap(gold_spans.sentences, system_spans.sentences),
        "words": _percent(2 * len(aligned), total),
    } | {name: _percent(2 * sum(hits), total) for name, hits in right.items() if hits is not None}


def bracket_scores(
    gold: Iterable[Tree], system: Iterable[Tree], parameters: Evalb = COLLINS
) -> dict[str, float]:
    """EVALB's labelled `precision`, `recall` and `f1`, `exact` matches and `tagging` accuracy.

    As in EVALB, a pair of trees over different words is left out. Unlike there, the gold tags say
    which words are punctuation, so that a tagging error does not leave a sentence out.
    """
    count: Counter[str] = Counter()
    for truth, guess in zip(gold, system, strict=True):
        true_words, true_tags, true_brackets = _evalb_view(truth, truth, parameters)
        judge = truth if len(truth.words) == len(guess.words) else guess
        words, tags, brackets = _evalb_view(guess, judge, parameters)
        if words != true_words:
            count["left out"] += 1
            continue
        count.update(
            sentences=1,
            exact=brackets == true_brackets,
            matched=(brackets & true_brackets).total(),
            gold=true_brackets.total(),
            system=brackets.total(),
            words=len(words),
            tagged=sum(map(eq, tags, true_tags)),
        )
    if count["left out"]:
        log.warning("%d trees are not scored: their words differ from the gold", count["left out"])
    return _f_scores(count["matched"], count["gold"], count["system"]) | {
        "exact": _percent(count["exact"], count["sentences"]),
        "tagging": _percent(count["tagged"], count["words"]),
    }


def label_scores(gold: Sequence[str], system: Sequence[str | None]) -> LabelScores:
    """Accuracy, and scores for each label of either side; `macro_f1` is the mean of their F1.

    An answer of None is wrong.
    """
    pairs = Counter(zip(gold, system, strict=True))
    golds, systems = Counter(gold), Counter(system)
    names = sorted({*golds, *(label for label in systems if label is not None)})
    labels = {
        name: _f_scores(pairs[name, name], golds[name], systems[name]) | {"count": golds[name]}
        for name in names
    }
    answers = [*names, None] if None in systems else names
    return {
        "accuracy": _percent(sum(pairs[name, name] for name in names), len(gold)),
        "macro_f1": sum(scores["f1"] for scores in labels.values()) / max(len(labels), 1),
        "labels": labels,
        "confusion": {
            name: {NO_ANSWER if other is None else other: pairs[name, other] for other in answers}
            for name in names
        },
    }


def entity_scores(
    gold: Iterable[Sequence[str]], system: Iterable[Sequence[str]]
) -> dict[str, float]:
    """`precision`, `recall` and `f1` of whole entities, given each sentence's BIO or BIOES tags."""
    pairs = [(set(_entities(g)), set(_entities(s))) for g, s in zip(gold, system, strict=True)]
    return _f_scores(
        sum(len(g & s) for g, s in pairs),
        sum(len(g) for g, _ in pairs),
        sum(len(s) for _, s in pairs),
    )


def _percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def _f_scores(matched: int, gold: int, system: int) -> dict[str, float]:
    return {
        "precision": _percent(matched, system),
        "recall": _percent(matched, gold),
        "f1": _percent(2 * matched, gold + system),
    }


@lru_cache(maxsize=4096)
def _features(feats: str) -> list[str]:
    return sorted(filter(_SCORED_FEATURES.match, feats.split("|")))


def _heads(sentences: Sequence[Sentence]) -> list[int]:
    """Each word's head, counted from 0 through the whole text; -1 for the root."""
    starts = accumulate(map(len, sentences), initial=0)
    return [
        start + head - 1 if head else -1
        for start, sentence in zip(starts, sentences)
        for head in sentence.heads or ()
    ]


def _evalb_view(
    tree: Tree, judge: Tree, parameters: Evalb
) -> tuple[list[str], list[str], Counter[tuple[str, int, int]]]:
    """The words, tags and brackets that count, where the tags of `judge` say which words do."""

    def tags_of(tree: Tree) -> list[str]:
        return [label or "" for label, arity in zip(tree.labels, tree.arities) if not arity]

    counted = [tag not in parameters.deleted for tag in tags_of(judge)]
    before = list(accumulate(counted, initial=0))
    brackets: Counter[tuple[str, int, int]] = Counter()
    for label, arity, (start, end) in zip(tree.labels, tree.arities, tree.spans()):
        if arity and label and before[start] < before[end]:
            category = _FUNCTION_TAGS.sub("", label)
            if category not in parameters.deleted:
                category = parameters.same_labels.get(category, category)
                brackets[category, before[start], before[end]] += 1
    words = [parameters.same_words.get(word, word) for word in compress(tree.words, counted)]
    tags = [parameters.same_labels.get(tag, tag) for tag in compress(tags_of(tree), counted)]
    return words, tags, brackets


def _entities(tags: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """Yield each entity's type and span. As in conlleval, a stray `I-` opens an entity."""
    opened: tuple[str, int] | None = None
    for position, tag in enumerate([*tags, "O"]):
        mark, _, kind = tag.partition("-")
        if opened and (mark not in ("I", "E", "L") or kind != opened[0]):
            yield *opened, position
            opened = None
        if mark in ("B", "I", "E", "S", "L", "U"):
            opened = opened or (kind, position)
            if mark not in ("B", "I"):
                yield *opened, position + 1
                opened = None
