"""Sentences with idioms (Williams et al. 2015): positive, negative or other."""

from functools import cache

from dcnet.pipeline.datasets import require
from dcnet.text.tables import read_table
from dcnet.text.trees import Tree
from experiments.parsing import labelled
from experiments.protocol import Experiment, Run, Split, around, deal
from experiments.recipes import GENTLE_RECNNS
from experiments.runner import main

TEST_SIZE = 300


@cache
def read() -> list[Tree]:
    table = read_table(require("ie") / "sentences.csv", labelled=True)
    return labelled((row.texts[0], row.label or "") for row in table)


def split(run: Run) -> Split:
    """The set has no official split, so each seed makes its own."""
    test: list[Tree] = []
    for group in deal(read(), run.seed):
        if len(test) + len(group) <= TEST_SIZE:
            test += group
    return around(test, read(), run.seed)


EXPERIMENT = Experiment(
    "ie",
    split,
    paper={
        "nbow": 54.6,
        "recnn": 52.0,
        "mv-recnn": 54.8,
        "rntn": 55.7,
        "treelstm": 56.0,
        "dc-recnn": 58.2,
        "dc-treelstm": 60.2,
    },
    sizes=lambda _: {"meta": 40, "z": 40},
    recipes={
        "tuned": {"epochs": 12},
        **GENTLE_RECNNS,
        "best": {"epochs": 12, "vector_rate": 1.0, "input_dropout": 0.5},
    },
)

if __name__ == "__main__":
    main(EXPERIMENT)
