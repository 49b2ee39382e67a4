"""Movie reviews (Pang and Lee 2005): positive or negative, by ten-fold cross-validation."""

from functools import cache

from dcnet.pipeline.datasets import require
from dcnet.text.trees import Tree
from experiments.parsing import from_files
from experiments.protocol import Experiment, cross_validation
from experiments.recipes import GENTLE_RECNNS
from experiments.runner import main


@cache
def read() -> list[Tree]:
    folder = require("mr")
    return from_files(positive=folder / "rt-polarity.pos", negative=folder / "rt-polarity.neg")


EXPERIMENT = Experiment(
    "mr",
    lambda run: cross_validation(read(), run),
    paper={
        "nbow": 77.2,
        "cnn": 81.5,
        "recnn": 76.4,
        "mv-recnn": 76.8,
        "rntn": 75.8,
        "treelstm": 78.7,
        "dc-recnn": 80.2,
        "dc-treelstm": 81.7,
    },
    sizes=lambda _: {"meta": 30, "z": 30},
    recipes={
        "tuned": {"epochs": 8, "vector_rate": 0.5, "input_dropout": 0.3},
        **GENTLE_RECNNS,
        "tuned cnn": {"vector_rate": 6.0, "input_dropout": 0.1},
        "paper": {"epochs": 8},
        "best": {"epochs": 12},
    },
    folds=10,
)

if __name__ == "__main__":
    main(EXPERIMENT)
