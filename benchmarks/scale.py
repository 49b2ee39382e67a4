"""Two processes beside one, and the time to train on a table of 5,000 raw sentences."""

import csv
import sys
import tempfile
from pathlib import Path

import click

import dcnet
from benchmarks.measure import compared, run
from dcnet.text.conllu import plain_text
from experiments import sst
from experiments.ewt import part_of_ewt

DCNET = (sys.executable, "-m", "dcnet")


@click.command(help=__doc__)
@click.option("--rounds", default=3, show_default=True)
def main(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        text = plain_text(dcnet.read_conllu(part_of_ewt("train")))
        (large := folder / "large.txt").write_text("\n".join([text] * 4), encoding="utf-8")
        commands = {
            "`dcnet parse`, 800,000 words": (*DCNET, "parse", large, "-o", folder / "out.conllu"),
            "A sweep of four runs on SST": (
                *(sys.executable, "-m", "experiments.sst", "--cell", "dc-recnn", "--seeds", 4),
                *("--dev-only", "--again", "--results", folder),
            ),
        }
        click.echo("| Work | One job, s | Two jobs, s | Ratio | Peak of one, MB |")
        click.echo("| --- | --- | --- | --- | --- |")
        for title, command in commands.items():
            runs = [run(*command, "--jobs", jobs) for jobs in (1, 2) * rounds]
            seconds, peak = [one.seconds for one in runs], max(one.megabytes for one in runs[::2])
            click.echo(f"| {title} | {compared(seconds[::2], seconds[1::2])} | {peak:.0f} |")
        with (table := folder / "table.csv").open("w", encoding="utf-8", newline="") as file:
            rows = [(sst.raw_text(tree), tree.label) for tree in sst.read("train")[:5000]]
            csv.writer(file).writerows([("text", "label"), *rows])
        own = run(*DCNET, "train", "classifier", "--train", table, "-o", folder / "my.dcnet")
        click.echo(f"Training on 5,000 sentences: {own.seconds:.0f} s, {own.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
