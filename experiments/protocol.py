"""What an experiment is: a data set's splits, the paper's sizes and accuracies, and its runs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from dcnet.text.trees import Tree

TWINS = {"dc-recnn": "recnn", "dc-treelstm": "treelstm"}
MAIN = ("recnn", "treelstm", "dc-recnn", "dc-treelstm")
Z_SIZES = range(5, 55, 5)  # of Figure 4


class Split(NamedTuple):
    """Labelled trees, or `(tree, tree, label)` rows."""

    train: list[Any]
    dev: list[Any]
    test: list[Any]


class Run(NamedTuple):
    """One line of results. `variant` is empty for the runs in the paper's tables."""

    model: str
    recipe: str
    seed: int
    fold: int | None
    variant: str = ""


@dataclass(frozen=True)
class Experiment:
    """One data set."""

    name: str
    split: Callable[[Run], Split]
    paper: Mapping[str, float]  # the accuracy of each model in Table 3 or 4
    sizes: Callable[[str], dict[str, int]]  # the paper's, for a model
    recipes: Mapping[str, Mapping[str, Any]]  # what this set changes in a recipe
    pairs: bool = False  # SICK, which has 50-d vectors where the others have 100-d
    folds: int = 0  # of cross-validation, which take the place of seeds
    variants: Sequence[str] = ()  # other labels or trees, which `split` knows
    extra: Sequence[tuple[str, str]] = ()  # each a model and a variant that changes its settings

    def runs(self, model: str, recipe: str, count: int | None, variant: str = "") -> list[Run]:
        """`count` seeds or folds; None means as many as the tables use."""
        if count is None:
            count = self.folds or 5 if model in MAIN else 3
            count = 1 if recipe == "paper" else 3 if variant else count
        if self.folds:
            return [
                Run(model, recipe, 1 + i // self.folds, i % self.folds, variant)
                for i in range(count)
            ]
        return [Run(model, recipe, seed, None, variant) for seed in range(1, count + 1)]

    def plan(self) -> Iterator[Run]:
        """Every run that docs/results.md reports."""
        for model in self.paper:
            yield from self.runs(model, "tuned", None)
        for model in MAIN:
            yield from self.runs(model, "paper", None)
        for model in ("treelstm", "dc-treelstm"):
            yield from self.runs(model, "best", None)
        for model, variant in [*(("dc-treelstm", own) for own in self.variants), *self.extra]:
            yield from self.runs(model, "tuned", None, variant)
        if not self.pairs:  # Figure 4 has the five classification sets
            for z in Z_SIZES:
                yield from self.runs("dc-recnn", "tuned", 1, f"meta={z},z={z}")


def words_of(example: Any) -> tuple[str, ...]:
    """An example's words in lower case, by which equal examples are known."""
    trees = [example] if isinstance(example, Tree) else example[:2]
    return tuple(tree.text.casefold() for tree in trees)


def deal(examples: Sequence[Any], seed: int) -> list[list[Any]]:
    """The examples in random order, with equal ones together in a group."""
    groups: dict[tuple[str, ...], list[Any]] = {}
    for example in examples:
        groups.setdefault(words_of(example), []).append(example)
    ordered = list(groups.values())
    return [ordered[i] for i in np.random.default_rng(seed).permutation(len(ordered))]


def around(test: list[Any], rest: Sequence[Any], seed: int, dev: list[Any] | None = None) -> Split:
    """A split with no test example in its other parts. Without `dev`, a tenth is held out."""
    unseen = set(map(words_of, test))
    train = [example for example in rest if words_of(example) not in unseen]
    if dev is None:
        groups = deal(train, seed)
        dev = [example for group in groups[::10] for example in group]
        del groups[::10]
        train = [example for group in groups for example in group]
    return Split(train, [example for example in dev if words_of(example) not in unseen], test)


def cross_validation(examples: Sequence[Tree], run: Run) -> Split:
    """One of ten folds, which are the same for every seed and model."""
    test = [example for group in deal(examples, 0)[run.fold :: 10] for example in group]
    return around(test, examples, run.seed)
