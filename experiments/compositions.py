"""Does it matter how a parser composes? LAS and speed on EWT, on one modest training budget."""

import time
from pathlib import Path

import click

import dcnet
from dcnet.cli.endings import reported
from experiments.ewt import part_of_ewt, recorded
from experiments.protocol import Run
from experiments.records import RESULTS

CELLS = ("none", "tanh", "treelstm", "dc-recnn", "dc-treelstm")
BUDGET = {"epochs": 2, "rate": 0.003, "decay": 0.6, "dropout": 0.1}


def train_with_cell(cell: str, seed: int) -> dict[str, float]:
    """LAS from gold words, and words parsed in a second of processor time."""
    started = time.process_time()
    model = dcnet.train_parser(
        part_of_ewt("train"), part_of_ewt("dev"), cell=cell, seed=seed, **BUDGET
    )
    seconds, test = time.process_time() - started, list(dcnet.read_conllu(part_of_ewt("test")))
    las = model.evaluate(test)["las"]
    started = time.process_time()
    words = sum(map(len, model.parse(sentence.forms for sentence in test)))
    return {
        "dev": round(max(model.scores), 2),
        "test": round(las, 2),
        "words_per_second": round(words / (time.process_time() - started)),
        "parameters": model.params.count(),
        "seconds": round(seconds, 1),
    }


@click.command(help=__doc__)
@click.option("--seed", default=1, show_default=True)
@click.option("--results", type=Path, default=RESULTS, help="The folder of records.")
def main(seed: int, results: Path) -> None:
    with reported():
        for cell in CELLS:
            run = Run("parser", "tuned", seed, None, f"cell={cell}")
            own = recorded(results, run, train_with_cell, cell)
            click.echo(
                f"{cell:12} LAS dev {own['dev']:.2f}, test {own['test']:.2f}, "
                f"{own['words_per_second']:,} words a second"
            )


if __name__ == "__main__":
    main()
