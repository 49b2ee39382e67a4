"""Rebuild the bundled model `en`. Its card is dcnet/bundled/en.md."""

import logging
from pathlib import Path

import click

import dcnet
from dcnet.pipeline.datasets import data_folder, vector_file
from dcnet.pipeline.loading import BUNDLED
from experiments.treebanks import constituency_treebanks

RANKED_VECTORS = 41_743  # the lines of the vector file that were chosen by frequency alone


@click.command(help=__doc__)
@click.option("--work", type=Path, default=Path("en.dcnet"), help="The model while it trains.")
@click.option("--epochs", default=45)
@click.option("--resume", is_flag=True)
def main(work: Path, epochs: int, resume: bool) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("dcnet").setLevel(logging.INFO)
    data = data_folder()
    trees = constituency_treebanks(data)
    # CRAFT is biomedical and five times the size of the others, so it gives a tenth of its trees.
    craft = [tree for tree in trees["craft"]["train"] if len(tree.words) <= 60][::10]
    train, dev = (
        [
            data / f"ud-ewt/en_ewt-ud-{part}.conllu",
            data / f"ud-gum/{part}.conllu",
            *trees["gum"][part],
            *trees["masc"][part],
        ]
        for part in ("train", "dev")
    )
    model = dcnet.train_parser(
        train + craft,
        dev,
        output=work,
        resume=resume,
        vectors=vector_file(300),
        max_vectors=RANKED_VECTORS,
        epochs=epochs,
        rate=0.002,
        decay=0.04,
        average=0.7,
    )
    model.save(BUNDLED / "en.dcnet", compact=True)


if __name__ == "__main__":
    main()
