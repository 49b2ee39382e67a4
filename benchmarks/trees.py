"""The tree models beside hand-batched PyTorch, in trees a second on one thread.

The peer needs `pip install torch==2.13.0`. Both sides take SST's training trees with a five-way
loss at every node and 100-d vectors. Our training figure is the mean of the first three epochs of
`dcnet train classifier`, each with its scoring, model file and checkpoint. Our default sizes are a
little smaller than the peer's, so we are timed at both.
"""

import json
import re
import sys
import tempfile
from itertools import product
from pathlib import Path

import click

from benchmarks.measure import compared, run
from dcnet.pipeline.datasets import require, vector_file

PEER = Path(__file__).with_name("treelstm_torch.py")
TREES = 8544
SIZES = {"default": (), "the peer's": ("--hidden", 100, "--meta", 30, "--z", 30)}
CLASSIFY = """
import sys, time, dcnet
model, trees = dcnet.load(sys.argv[1]), list(dcnet.read_trees(sys.argv[2]))
list(model.classify(trees[:256]))
started = time.perf_counter()
labels = [prediction.label for prediction in model.classify(trees)]
print(len(trees) / (time.perf_counter() - started))
"""


def ours(cell: str, sizes: str, sst: Path, model: Path) -> dict[str, float]:
    """Our rates, and the peak memory of training."""
    training = run(
        *(sys.executable, "-m", "dcnet", "train", "classifier", "--cell", cell),
        *("--train", sst / "train.txt", "--dev", sst / "dev.txt"),
        *("--vectors", vector_file(100), "--epochs", 3, "-o", model, *SIZES[sizes]),
    )
    epochs = [float(s) for s in re.findall(r"^epoch .* ([\d.]+) s$", training.output, re.M)]
    predicting = run(sys.executable, "-c", CLASSIFY, model, sst / "train.txt")
    return {
        "train": TREES * len(epochs) / sum(epochs),
        "predict": float(predicting.output),
        "megabytes": training.megabytes,
    }


@click.command(help=__doc__)
@click.option("--rounds", default=7, show_default=True)
@click.option("--cell", "cells", multiple=True, default=["dc-treelstm", "treelstm"])
def main(rounds: int, cells: list[str]) -> None:
    sst = require("sst")
    click.echo("| Cell | Sizes | Work | dcnet | PyTorch | Ratio |\n" + "| --- " * 6 + "|")
    for cell in cells:
        peer = []
        own: dict[str, list[dict[str, float]]] = {sizes: [] for sizes in SIZES}
        for _ in range(rounds):
            for sizes, found in own.items():
                with tempfile.TemporaryDirectory() as folder:
                    found.append(ours(cell, sizes, sst, Path(folder) / "model.dcnet"))
            theirs = run(sys.executable, PEER, sst / "train.txt", cell)
            peer.append(
                json.loads(theirs.output.splitlines()[-1]) | {"megabytes": theirs.megabytes}
            )
        for sizes, work in product(SIZES, ("train", "predict", "megabytes")):
            sides = ([figures[work] for figures in side] for side in (own[sizes], peer))
            click.echo(f"| {cell} | {sizes} | {work} | {compared(*sides)} |")


if __name__ == "__main__":
    main()
