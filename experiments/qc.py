"""Question classification (Li and Roth 2002): the six coarse kinds of answer."""

from functools import cache

from dcnet.pipeline.datasets import require
from dcnet.text.files import read_lines
from dcnet.text.trees import Tree
from experiments.parsing import labelled
from experiments.protocol import Experiment, around
from experiments.recipes import GENTLE_RECNNS
from experiments.runner import main


@cache
def read(name: str) -> list[Tree]:
    rows = (line.partition(" ") for _, line in read_lines(require("qc") / name, "latin-1"))
    return labelled((question, label.partition(":")[0]) for label, _, question in rows)


EXPERIMENT = Experiment(
    "qc",
    lambda run: around(read("TREC_10.label"), read("train_5500.label"), run.seed),
    paper={
        "nbow": 88.2,
        "dcnn": 93.0,
        "cnn": 93.6,
        "recnn": 88.8,
        "mv-recnn": 89.2,
        "rntn": 88.9,
        "treelstm": 91.6,
        "dc-recnn": 91.2,
        "dc-treelstm": 93.8,
    },
    sizes=lambda _: {"meta": 40, "z": 40},
    recipes=GENTLE_RECNNS,
)

if __name__ == "__main__":
    main(EXPERIMENT)
