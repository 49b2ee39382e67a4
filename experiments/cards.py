"""The scores on the bundled models' cards."""

import click

import dcnet
from dcnet.cli import options
from dcnet.cli.main import reported
from dcnet.pipeline.datasets import data_folder, require
from experiments import sst
from experiments.ewt import METRICS, official_scores, part_of_ewt
from experiments.treebanks import constituency_treebanks


def english(part: str) -> None:
    model, data = dcnet.load("en"), data_folder()
    click.echo(f"| Raw text | {' | '.join(METRICS)} |")
    files = {"EWT": part_of_ewt(part), "GUM": require("ud-gum") / f"{part}.conllu"}
    for name, beam in ("EWT", 1), ("EWT", 8), ("GUM", 1):
        scores = official_scores(model, files[name], beam).values()
        click.echo(f"| {name}, beam {beam} | {' | '.join(f'{score:.2f}' for score in scores)} |")
    masc = constituency_treebanks(data)["masc"][part]
    for name, gold in ("GUM", data / f"gum-const/{part}.ptb"), ("MASC", masc):
        click.echo(f"{name} bracket F1, gold words: {model.evaluate(gold)['f1']:.2f}")


def sentiment(part: str) -> None:
    model, trees = dcnet.load("en-sentiment"), sst.read(part)
    sets = {"SST, gold trees": trees, "SST, raw text": [(sst.raw_text(t), t.label) for t in trees]}
    for name, gold in sets.items():
        click.echo(f"{name}: {model.evaluate(gold)['accuracy']:.2f}")
    if (reviews := data_folder() / "reviews/dev.tsv").exists():
        click.echo(f"Reviews, raw text: {model.evaluate(reviews)['accuracy']:.2f}")


@click.command(help=__doc__)
@click.argument("model", type=click.Choice(["en", "en-sentiment"]))
@options.choice("--part", ["dev", "test"], "test", "The part of each set to score.")
def main(model: str, part: str) -> None:
    with reported():
        (english if model == "en" else sentiment)(part)


if __name__ == "__main__":
    main()
