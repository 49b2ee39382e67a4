"""How much of our time the matrix products would take at DyNet's best rate for one large product.

The rest is Python, element-wise operations, copying, and products too small for that rate. Training
counts three products for each one forward. Each share is the median of the rounds.
"""

import time
import timeit
from collections import deque
from collections.abc import Callable
from statistics import median
from typing import Any
from unittest.mock import patch

import _dynet as dy
import click

import dcnet
from dcnet.pipeline.datasets import require, vector_file
from dcnet.text.conllu import plain_text
from experiments.ewt import part_of_ewt


def operations(work: Callable[[], object]) -> int:
    """The multiplications and additions in the work's forward products."""
    total, affine = 0, dy.affine_transform

    def counting(terms: list[Any]) -> Any:
        nonlocal total
        for weight, x in zip(terms[1::2], terms[2::2]):
            (rows, columns), _ = weight.dim()
            total += 2 * rows * columns * x.dim()[1]
        return affine(terms)

    with patch.object(dy, "affine_transform", counting):
        work()
    return total


def best_rate() -> float:
    """Operations a second in a product of a 480 by 240 matrix with 1,000 vectors."""
    with dcnet.new_graph():
        terms = [dy.zeros(480), dy.ones((480, 240)), dy.ones(240, batch_size=1000)]
        times = timeit.repeat(lambda: dy.affine_transform(terms).forward(), number=1, repeat=50)
    return 2 * 480 * 240 * 1000 / median(times)


@click.command(help=__doc__)
@click.option("--rounds", default=5, show_default=True)
def main(rounds: int) -> None:
    trees = list(dcnet.read_trees(require("sst") / "train.txt"))
    text = plain_text(dcnet.read_conllu(part_of_ewt("test")))
    model = dcnet.train_classifier(trees[:64], trees[:8], vectors=vector_file(100), epochs=1)
    english, batches = dcnet.load("en"), [trees[i : i + 32] for i in range(0, len(trees), 32)]

    def gradients() -> None:
        for batch in batches:
            with dcnet.new_graph():
                (loss := model.loss([(tree,) for tree in batch])).forward()
                loss.backward()

    works: dict[str, tuple[Callable[[], object], int]] = {
        "DC-TreeLSTM's gradients": (gradients, 3),
        "DC-TreeLSTM's predictions": (lambda: deque(model.classify(trees), 0), 1),
        "Raw text to tags": (lambda: deque(english.tag(text), 0), 1),
        "Raw text to dependencies": (lambda: deque(english.parse(text), 0), 1),
    }
    click.echo("| Work | GFLOP | Best rate, GFLOPS | Share |\n| --- | --- | --- | --- |")
    for title, (work, passes) in works.items():
        count, rates, shares = passes * operations(work), [], []
        for _ in range(rounds):
            rates.append(best_rate())
            started = time.perf_counter()
            work()
            shares.append(count / rates[-1] / (time.perf_counter() - started))
        click.echo(
            f"| {title} | {count / 1e9:.0f} | {median(rates) / 1e9:.0f} | {median(shares):.0%} |"
        )


if __name__ == "__main__":
    main()
