"""One experimental run, as a pure function that any worker with dcnet installed can call."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from dcnet.pipeline.train_labels import train_classifier, train_matcher
from dcnet.text.trees import Tree
from dcnet.text.vocabulary import Pretrained

_PARSING = ("transition_accuracy", "bracket_f1")  # of a joint model, on the test set


def train_and_score(
    train: Sequence[Any],
    dev: Sequence[Any],
    test: Sequence[Any] | None,
    vectors: Pretrained,
    settings: Mapping[str, Any],
) -> dict[str, Any]:
    """Train on labelled trees or on `(tree, tree, label)` rows, and score the best epoch."""
    started = time.process_time()
    pairs = not isinstance(train[0], Tree)
    model = (train_matcher if pairs else train_classifier)(
        train, dev, vectors=vectors, parser=None, **settings
    )
    scores = model.evaluate(test) if test else {}
    parsing = {name: round(scores[name], 2) for name in _PARSING if name in scores}
    return {
        "dev": round(max(model.scores), 2),
        "test": round(scores["accuracy"], 2) if test else None,
        "train": round(model.evaluate(train)["accuracy"], 2) if test and pairs else None,
        **parsing,
        "parameters": model.params.count(),
        "epoch": len(model.scores) - model.scores[::-1].index(max(model.scores)),
        "curve": [round(score, 1) for score in model.scores],
        "seconds": round(time.process_time() - started, 1),
    }
