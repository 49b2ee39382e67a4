"""SICK (Marelli et al. 2014): entailment, contradiction or neutral, for a pair of sentences."""

from functools import cache
from pathlib import Path

from dcnet.pipeline.datasets import require
from dcnet.text.files import read_lines
from dcnet.text.trees import Tree, TreeBuilder
from experiments.parsing import parsed
from experiments.protocol import Experiment, Run, Split, around
from experiments.recipes import GENTLE_RECNNS
from experiments.runner import main

FILES = {"train": "SICK_train.txt", "dev": "SICK_trial.txt", "test": "SICK_test_annotated.txt"}


@cache
def read(part: str, variant: str) -> list[tuple[Tree, Tree, str]]:
    _, *rows = (line.split("\t") for _, line in read_lines(require("sick") / FILES[part]) if line)
    _, a, b, _, labels = zip(*rows)
    if variant == "stanford-trees":
        sides = [stanford_trees(require("sick-parsed") / part / side) for side in "ab"]
    else:
        sides = [parsed(a), parsed(b)]
    return list(zip(*sides, labels, strict=True))


def stanford_trees(stem: Path) -> list[Tree]:
    """The format of Tai et al. (2015): each node's parent, counted from 1, with the words first."""
    trees = []
    files = (read_lines(stem.with_suffix(suffix)) for suffix in (".toks", ".cparents"))
    for (_, tokens), (_, numbers) in zip(*files):
        parents, builder = [0, *map(int, numbers.split())], TreeBuilder()
        stack: list[int] = []
        for node, word in enumerate(tokens.split(), 1):
            builder.leaf(None, word)
            while stack and parents[stack[-1]] == parents[node]:
                builder.node(None, 2)
                node = parents[stack.pop()]
            stack.append(node)
        trees.append(builder.tree())
    return trees


def split(run: Run) -> Split:
    train, dev, test = (read(part, run.variant) for part in FILES)
    return around(test, train, run.seed, dev)


def sizes(model: str) -> dict[str, int]:
    hidden = {"nbow": 30, "recnn": 30, "dc-recnn": 30, "lstm": 100, "mv-recnn": 25, "rntn": 25}
    meta = 20 if model == "dc-recnn" else 40
    return {"hidden": hidden.get(model, 50), "meta": meta, "z": meta}


EXPERIMENT = Experiment(
    "sick",
    split,
    paper={
        "nbow": 73.4,
        "lstm": 71.3,
        "recnn": 74.9,
        "mv-recnn": 75.5,
        "rntn": 76.9,
        "treelstm": 77.5,
        "dc-recnn": 77.9,
        "dc-treelstm": 80.2,
    },
    sizes=sizes,
    recipes={
        "paper": {"compare": "concat"},
        "tuned": {"input_dropout": 0.25, "dropout": 0.1},
        **GENTLE_RECNNS,
        "best": {"input_dropout": 0.2, "dropout": 0.1, "epochs": 12},
    },
    pairs=True,
    variants=("stanford-trees",),
)

if __name__ == "__main__":
    main(EXPERIMENT)
