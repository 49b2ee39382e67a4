"""Rebuild the bundled model `en-sentiment`. Its card is dcnet/bundled/en-sentiment.md."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

import dcnet
from dcnet.pipeline.datasets import require, vector_file
from dcnet.pipeline.loading import BUNDLED
from dcnet.text.trees import Tree
from dcnet.text.vocabulary import key
from experiments.bundle_en import RANKED_VECTORS
from experiments.parsing import parsed
from experiments.protocol import words_of
from experiments.recipes import BEST
from experiments.sst import BINARY, as_binary, raw_text, read


def phrases(tree: Tree) -> Iterator[str]:
    """Each node's text without spaces, which is the same however it was cut into words."""
    return tree.fold(lambda _, word: key(word), lambda _, parts: "".join(parts))


def with_parser_trees(part: str) -> list[Tree]:
    """SST's own trees, and then ours, with a label on each phrase that SST has too."""
    gold = list(map(as_binary, dcnet.read_trees(require("sst") / f"{part}.txt")))
    unseen = set(map(words_of, read("test")))
    gold = [tree for tree in gold if words_of(tree) not in unseen]
    labels = {text: label for tree in gold for text, label in zip(phrases(tree), tree.labels)}
    ours = [
        replace(tree, labels=(*map(labels.get, list(phrases(tree))[:-1]), twin.label))
        for tree, twin in zip(parsed(list(map(raw_text, gold))), gold)
    ]
    return gold + ours


@click.command(help=__doc__)
@click.option("--work", type=Path, default="en-sentiment.dcnet", help="The model while it trains.")
@click.option("--epochs", default=10)
@click.option("--resume", is_flag=True)
def main(work: Path, epochs: int, resume: bool) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    model = dcnet.train_classifier(
        with_parser_trees("train"),
        with_parser_trees("dev"),
        output=work,
        resume=resume,
        vectors=vector_file(300),
        max_vectors=RANKED_VECTORS,
        parser=None,
        label_map=BINARY,
        **{**BEST, "epochs": epochs, "decay": 0.12},
    )
    model.about["parser"] = "en"  # by name, since a copy would be larger than the model
    model.save(BUNDLED / "en-sentiment.dcnet", compact=True)


if __name__ == "__main__":
    main()
