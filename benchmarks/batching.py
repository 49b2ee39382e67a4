"""Training in batches beside our own per-sentence path, in words a second on one thread.

Each figure is the epoch of a `dcnet train` run, with its scoring, on every sixth training sentence
and every twentieth development sentence of EWT.
"""

import re
import sys
import tempfile
from itertools import islice
from pathlib import Path

import click

import dcnet
from benchmarks.measure import compared, run
from dcnet.text.conllu import format_conllu
from experiments.ewt import part_of_ewt
from parsers.settings import LOSSES

MODELS = {f"Tagger, `{loss}`": ("tagger", "--loss", loss) for loss in LOSSES}
MODELS["Parser"] = ("parser", "--cell", "tanh")


def sample(part: str, step: int, path: Path) -> int:
    """Write every `step`th sentence, and count the words."""
    sentences = list(islice(dcnet.read_conllu(part_of_ewt(part)), 0, None, step))
    path.write_text("".join(format_conllu(s, 0) for s in sentences), encoding="utf-8")
    return sum(map(len, sentences))


def epoch_seconds(*options: object) -> float:
    """The time that `dcnet train` reports for one epoch of the tutorial's recipe."""
    command = (sys.executable, "-m", "dcnet", "train", *options)
    output = run(*command, "--recipe", "tutorial", "--epochs", 1).output
    return float(re.findall(r"^epoch .* ([\d.]+) s$", output, re.M)[0])


@click.command(help=__doc__)
@click.option("--rounds", default=3, show_default=True)
def main(rounds: int) -> None:
    click.echo("| Model | Batched | Per sentence | Ratio |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        train, dev, model = (Path(name) / file for file in ("train.conllu", "dev.conllu", "model"))
        words, _ = sample("train", 6, train), sample("dev", 20, dev)
        for title, options in MODELS.items():
            command = (*options, "--train", train, "--dev", dev, "-o", model)
            turns = [(), ("--per-sentence",)] * rounds
            rates = [words / epoch_seconds(*command, *more) for more in turns]
            click.echo(f"| {title} | {compared(rates[::2], rates[1::2])} |")


if __name__ == "__main__":
    main()
