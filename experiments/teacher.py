"""Model-labelled reviews for `en-sentiment`, from a larger model that only this script needs.

The text is the reviews of shops and services in EWT's training part: each sentence, its clauses,
each whole review, and made-up contrasts of two sentences. It needs `torch` and `transformers`.
"""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from platformdirs import user_cache_path

import dcnet
from dcnet.text.trees import Tree
from dcnet.text.writing import replacing
from experiments.ewt import part_of_ewt
from experiments.parsing import parsed
from experiments.sst import raw_text

TEACHER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
SURE = 0.98  # the teacher has no neutral class, so an answer less sure than this is no label
CONTRASTS = 3000
JOINS = ("{}, but {}.", "{} but {}", "{}. But {}.", "{}. However, {}.", "Although {}, {}.")
_REVIEW = re.compile(r"# sent_id = (reviews-\d+)")


def taught_trees() -> list[Tree]:
    """Our parser's trees of the texts, with the teacher's labels on roots and larger phrases."""
    reviews = _reviews()
    sentences = [sentence for review in reviews for sentence in review]
    whole = [" ".join(review) for review in reviews if 1 < len(review) <= 6]
    trees = parsed(sentences)
    phrases = [phrase for tree in trees for phrase in _phrases(tree) if phrase]
    labels = teacher_labels(list(dict.fromkeys(phrases)))
    result = [replace(tree, labels=tuple(map(labels.get, _phrases(tree)))) for tree in trees]
    short = [(text, tree.label) for text, tree in zip(sentences, result) if len(tree.words) <= 10]
    sides = ([text for text, label in short if label == side] for side in ("negative", "positive"))
    longer = whole + _contrasts(*sides)
    roots = teacher_labels(longer)
    result += [tree.with_label(roots[text]) for tree, text in zip(parsed(longer), longer)]
    return [tree for tree in result if any(tree.labels)]


def teacher_labels(texts: Sequence[str]) -> dict[str, str | None]:
    """The teacher's label for each text, or None where it is unsure. Its answers are cached."""
    digest = hashlib.sha256(ascii([TEACHER, texts]).encode()).hexdigest()
    path = user_cache_path("dcnet") / "teacher" / f"{digest[:24]}.json"
    if not path.exists():
        from transformers import pipeline

        ordered = sorted(texts, key=len)
        answers = pipeline("text-classification", TEACHER)(ordered, batch_size=64, truncation=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(json.dumps(dict(zip(ordered, answers))).encode())
    answers = json.loads(path.read_bytes())
    return {text: a["label"].lower() if a["score"] >= SURE else None for text, a in answers.items()}


def _reviews() -> list[list[str]]:
    sentences = dcnet.read_conllu(part_of_ewt("train"))
    named = ((_REVIEW.search("\n".join(s.comments)), s.text) for s in sentences)
    pairs = [(match[1], text) for match, text in named if match]
    return [[text for _, text in review] for _, review in groupby(pairs, lambda pair: pair[0])]


def _phrases(tree: Tree) -> list[str]:
    """The text of the root and of each phrase of three to eight words; other nodes get none."""
    texts = [
        raw_text(Tree.branching(tree.words[start:end])) if 3 <= end - start <= 8 else ""
        for start, end in tree.spans()
    ]
    return [*texts[:-1], raw_text(tree)]


def _contrasts(negative: list[str], positive: list[str]) -> list[str]:
    """Two sentences of opposite feeling, joined in either order."""
    random, texts = np.random.default_rng(1), []
    for number in range(CONTRASTS):
        parts = [side[random.integers(len(side))].rstrip(".!? ") for side in (negative, positive)]
        first, second = parts[:: 1 if number % 2 else -1]
        second = second if second.startswith(("I ", "I'")) else second[:1].lower() + second[1:]
        texts.append(JOINS[random.integers(len(JOINS))].format(first, second))
    return list(dict.fromkeys(texts))
