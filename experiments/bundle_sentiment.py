"""Rebuild the bundled model `en-sentiment`. Its card is dcnet/bundled/en-sentiment.md."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

import dcnet
from dcnet.pipeline.datasets import data_folder, require, vector_file
from dcnet.pipeline.loading import BUNDLED
from dcnet.text.tables import read_table
from dcnet.text.trees import Tree
from dcnet.text.vocabulary import key
from experiments.bundle_en import RANKED_VECTORS
from experiments.parsing import parsed
from experiments.protocol import words_of
from experiments.recipes import BEST
from experiments.sst import BINARY, as_binary, raw_text, read
from experiments.teacher import taught_trees


def phrases(tree: Tree) -> Iterator[str]:
    """Each node's text without spaces, which is the same however it was cut into words."""
    return tree.fold(lambda _, word: key(word), lambda _, parts: "".join(parts))


def with_parser_trees(part: str) -> tuple[list[Tree], list[Tree]]:
    """SST's own trees, and ours, with a label on each phrase that SST has too."""
    gold = list(map(as_binary, dcnet.read_trees(require("sst") / f"{part}.txt")))
    unseen = set(map(words_of, read("test")))
    gold = [tree for tree in gold if words_of(tree) not in unseen]
    labels = {text: label for tree in gold for text, label in zip(phrases(tree), tree.labels)}
    ours = [
        replace(tree, labels=(*map(labels.get, list(phrases(tree))[:-1]), twin.label))
        for tree, twin in zip(parsed(list(map(raw_text, gold))), gold)
    ]
    return gold, ours


def taught() -> list[Tree]:
    """The teacher's trees, less any sentence that a score is taken on."""
    reviews = data_folder() / "reviews/dev.tsv"
    scored = [tree.text for part in ("dev", "test") for tree in read(part, "five-way")]
    scored += (
        [row.texts[0] for row in read_table(reviews, labelled=True)] if reviews.exists() else []
    )
    unseen = set(map(_letters, scored))
    return [tree for tree in taught_trees() if _letters(tree.text) not in unseen]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


@click.command(help=__doc__)
@click.option("--work", type=Path, default="en-sentiment.dcnet", help="The model while it trains.")
@click.option("--epochs", default=10)
@click.option("--teacher/--no-teacher", default=True, help="Add the model-labelled reviews.")
@click.option("--joint", is_flag=True, help="Train a joint model, which needs no parser.")
@click.option("-o", "--output", type=Path, default=BUNDLED / "en-sentiment.dcnet")
@click.option("--resume", is_flag=True)
def main(work: Path, epochs: int, teacher: bool, joint: bool, output: Path, resume: bool) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("dcnet").setLevel(logging.INFO)
    (gold, ours), dev = with_parser_trees("train"), with_parser_trees("dev")
    model = dcnet.train_classifier(
        # A joint model must learn one way to parse, and raw text will have our tokens.
        (ours if joint else gold) + ours + (taught() if teacher else []),
        dev[1] if joint else dev[0] + dev[1],
        output=work,
        resume=resume,
        vectors=vector_file(300),
        max_vectors=RANKED_VECTORS,
        parser="en" if joint else None,
        joint=joint,
        label_map=BINARY,
        **{**BEST, "hidden": 100, "meta": 30, "z": 30, "epochs": epochs, "decay": 0.12},
    )
    if not joint:
        model.about["parser"] = "en"  # by name, since a copy would be larger than the model
    model.save(output, compact=True)


if __name__ == "__main__":
    main()
