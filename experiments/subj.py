"""Subjectivity (Pang and Lee 2004): review or plot summary, by ten-fold cross-validation."""

from functools import cache

from dcnet.pipeline.datasets import require
from dcnet.text.trees import Tree
from experiments.parsing import from_files
from experiments.protocol import Experiment, cross_validation
from experiments.recipes import GENTLE_RECNNS
from experiments.runner import main


@cache
def read() -> list[Tree]:
    folder = require("subj")
    return from_files(
        subjective=folder / "quote.tok.gt9.5000", objective=folder / "plot.tok.gt9.5000"
    )


EXPERIMENT = Experiment(
    "subj",
    lambda run: cross_validation(read(), run),
    paper={
        "nbow": 91.3,
        "cnn": 93.4,
        "recnn": 90.6,
        "mv-recnn": 90.9,
        "rntn": 92.1,
        "treelstm": 91.0,
        "dc-recnn": 93.5,
        "dc-treelstm": 93.7,
    },
    sizes=lambda _: {"meta": 20, "z": 20},
    recipes={
        "tuned": {"epochs": 6},
        **GENTLE_RECNNS,
        "paper": {"epochs": 6},
        "best": {"epochs": 8},
    },
    folds=10,
)

if __name__ == "__main__":
    main(EXPERIMENT)
