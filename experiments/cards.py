"""The scores on the bundled models' cards."""

import time

import click

import dcnet
from dcnet.cli import options
from dcnet.cli.endings import reported
from dcnet.pipeline.datasets import data_folder, require
from experiments import sst
from experiments.ewt import METRICS, official_scores, part_of_ewt
from experiments.treebanks import constituency_treebanks


def english(name: str, part: str) -> None:
    model, data = dcnet.load(name), data_folder()
    click.echo(f"| Raw text | {' | '.join(METRICS)} |")
    files = {"EWT": part_of_ewt(part), "GUM": require("ud-gum") / f"{part}.conllu"}
    for name, beam in ("EWT", 1), ("EWT", 8), ("GUM", 1):
        scores = official_scores(model, files[name], beam).values()
        click.echo(f"| {name}, beam {beam} | {' | '.join(f'{score:.2f}' for score in scores)} |")
    masc = constituency_treebanks(data)["masc"][part]
    for name, gold in ("GUM", data / f"gum-const/{part}.ptb"), ("MASC", masc):
        click.echo(f"{name} bracket F1, gold words: {model.evaluate(gold)['f1']:.2f}")


def sentiment(name: str, part: str) -> None:
    model, trees = dcnet.load(name), sst.read(part)
    sets = {"SST, gold trees": trees, "SST, raw text": [(sst.raw_text(t), t.label) for t in trees]}
    for name, gold in sets.items():
        click.echo(f"{name}: {model.evaluate(gold)['accuracy']:.2f}")
    texts, started = [sst.raw_text(tree) for tree in trees], time.process_time()
    rate = len([one.label for one in model.classify(texts)]) / (time.process_time() - started)
    click.echo(f"Sentences of raw text in a second of processor time: {rate:,.0f}")
    if (reviews := data_folder() / "reviews/dev.tsv").exists():
        click.echo(f"Reviews, raw text: {model.evaluate(reviews)['accuracy']:.2f}")


@click.command(help=__doc__)
@click.argument("model", type=click.Choice(["en", "en-sentiment"]))
@options.choice("--part", ["dev", "test"], "test", "The part of each set to score.")
@click.option("--file", help="Score this model file in place of the bundled one.")
def main(model: str, part: str, file: str | None) -> None:
    with reported():
        (english if model == "en" else sentiment)(file or model, part)


if __name__ == "__main__":
    main()
