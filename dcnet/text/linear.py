"""Sparse logistic regression over named features, for yes-or-no choices about text."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain, repeat

Features = tuple[str, ...]
Weights = dict[str, int]  # log odds in units of 1/SCALE, so that sums are exact and files small

SCALE = 20
STEPS = 150


def decide(weights: Weights, features: Features) -> bool:
    """Whether yes is the likelier answer."""
    return sum(map(weights.get, features, repeat(0))) > 0


def fit(
    examples: Iterable[tuple[Features, bool]], prior: Mapping[str, float], *, l1: float, l2: float
) -> Weights:
    """Minimise log loss plus penalties on each weight's distance from its `prior`, or from 0.

    The prior decides whatever the examples are silent on, which is a lot in a small treebank.
    """
    import numpy as np  # only training needs it

    counts = Counter(examples)
    names = chain(prior, chain.from_iterable(features for features, _ in counts))
    ids = {name: i for i, name in enumerate(dict.fromkeys(names))}
    columns = np.array([ids[name] for features, _ in counts for name in features], dtype=np.intp)
    rows = np.repeat(np.arange(len(counts)), [len(features) for features, _ in counts])
    answers = np.array([answer for _, answer in counts], dtype=float)
    repeats = np.array(list(counts.values()), dtype=float)
    centre = np.array([prior.get(name, 0.0) for name in ids])

    # Accelerated proximal gradient descent, with AdaGrad's step for each feature.
    offset, ahead, squares = np.zeros(len(ids)), np.zeros(len(ids)), np.ones(len(ids))
    for _ in range(STEPS):
        scores = np.bincount(rows, (centre + ahead)[columns], len(counts))
        errors = repeats * (0.5 + 0.5 * np.tanh(scores / 2) - answers)
        gradient = np.bincount(columns, errors[rows], len(ids)) + l2 * ahead
        squares += gradient**2
        step = 0.5 / np.sqrt(squares)
        moved = ahead - step * gradient
        moved = np.sign(moved) * np.maximum(np.abs(moved) - step * l1, 0)
        offset, ahead = moved, moved + 0.9 * (moved - offset)
    weights = np.rint(SCALE * (centre + offset)).astype(int).tolist()
    return {name: weight for name, weight in zip(ids, weights) if weight}
