"""The Stanford Sentiment Treebank: positive or negative, with a label on every phrase."""

import re
from functools import cache

import dcnet
from dcnet.models.settings import TUNED_BY_CELL
from dcnet.pipeline.datasets import require
from dcnet.text.trees import Tree
from experiments.parsing import parsed
from experiments.protocol import Experiment, Run, Split, around
from experiments.recipes import as_variant
from experiments.runner import main

BINARY = {"0": "negative", "1": "negative", "2": "", "3": "positive", "4": "positive"}


@cache
def read(part: str, variant: str = "") -> list[Tree]:
    """The trees of `train`, `dev` or `test`.

    Other trees have other phrases, so they are compared with `gold-trees` on root labels alone.
    """
    trees = list(dcnet.read_trees(require("sst") / f"{part}.txt"))
    if variant == "five-way":
        return trees
    trees = [binary for tree in trees if (binary := as_binary(tree)).label]
    if variant in ("", "joint"):
        return trees
    shapes = trees
    if variant == "parser-trees":
        shapes = parsed([raw_text(tree) for tree in trees])
    elif variant == "left-branching":
        shapes = [Tree.branching(tree.words) for tree in trees]
    return [shape.with_label(tree.label) for shape, tree in zip(shapes, trees)]


def as_binary(tree: Tree) -> Tree:
    """The tree with two classes, and no label on neutral phrases."""
    return tree.relabel(lambda label: BINARY[label] or None)


def raw_text(tree: Tree) -> str:
    """The sentence as its author typed it, as nearly as its tokens tell."""
    text = tree.text.replace("\\/", "/").replace("\\*", "*").replace("`` ", '"').replace(" ''", '"')
    text = re.sub(r"(?<=[($`#]) | (?=[.,;:!?%)]|n't\b|'(?:s|re|ve|ll|d|m)\b|'(?: |$))", "", text)
    return text.replace("`", "'")


def split(run: Run) -> Split:
    train, dev, test = (read(part, run.variant) for part in ("train", "dev", "test"))
    return around(test, train, run.seed, dev)


EXPERIMENT = Experiment(
    "sst",
    split,
    paper={
        "nbow": 80.5,
        "dcnn": 86.8,
        "cnn": 88.1,
        "recnn": 82.4,
        "mv-recnn": 82.9,
        "rntn": 85.4,
        "treelstm": 86.9,
        "dc-recnn": 86.1,
        "dc-treelstm": 87.8,
    },
    # A DCNN reads each labelled phrase anew, at ten times the cost of the others.
    sizes=lambda model: {"meta": 30, "z": 30} | ({"epochs": 4} if model == "dcnn" else {}),
    recipes={"best": {"epochs": 12}},
    variants=("five-way", "gold-trees", "parser-trees", "left-branching", "joint"),
    extra=[(cell, as_variant(TUNED_BY_CELL[cell])) for cell in ("treelstm", "dc-treelstm")],
)

if __name__ == "__main__":
    main(EXPERIMENT)
