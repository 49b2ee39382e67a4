"""The English Web Treebank: a parser's scores from raw text, and the tagger's four losses.

Scores come from the official CoNLL 2018 scorer, in the package udtools. Each loss trains the
tutorial's tagger on gold words, and finished runs are skipped.
"""

import io
import logging
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

import dcnet
from dcnet.cli import options
from dcnet.cli.endings import reported
from dcnet.pipeline.datasets import require
from dcnet.pipeline.workers import separate_processes
from dcnet.text.conllu import format_conllu, plain_text
from dcnet.text.sentences import Sentence
from experiments.protocol import Run
from experiments.records import RESULTS, Record, add_record, read_records, summary
from parsers.settings import LOSSES

METRICS = ("Words", "Sentences", "UPOS", "XPOS", "UFeats", "Lemmas", "UAS", "LAS")
EPOCHS = 5


def part_of_ewt(part: str) -> Path:
    return require("ewt") / f"en_ewt-ud-{part}.conllu"


def official_scores(model: Any, gold: Path, beam: int = 1) -> dict[str, float]:
    """The F1 of each of `METRICS`, from the raw text of a CoNLL-U file."""
    from udtools.udeval import evaluate, load_conllu

    sentences = model.parse(plain_text(dcnet.read_conllu(gold)), beam=beam)
    output = "".join(format_conllu(sentence, n) for n, sentence in enumerate(sentences, 1))
    texts = gold.read_text(encoding="utf-8"), output
    scores = evaluate(*(load_conllu(io.StringIO(text), str(gold), {}) for text in texts))
    return {name: 100 * scores[name].f1 for name in METRICS}


def train_with_loss(loss: str, seed: int) -> dict[str, float]:
    """The tutorial's tagger, which has one column of tags: here UPOS."""
    started = time.process_time()
    train, dev, test = (_upos_only(part) for part in ("train", "dev", "test"))
    model = dcnet.train_tagger(train, dev, recipe="tutorial", loss=loss, seed=seed, epochs=EPOCHS)
    return {
        "dev": round(max(model.scores), 2),
        "test": round(model.evaluate(test)["upos"], 2),
        "parameters": model.params.count(),
        "seconds": round(time.process_time() - started, 1),
    }


def recorded(results: Path, run: Run, train: Callable[[str, int], Record], choice: str) -> Record:
    """The record of a run, which is done first, in a process of its own, if it has none."""
    path = results / "ewt.jsonl"
    if run not in read_records(path):
        with separate_processes(1) as workers:
            add_record(path, run._asdict() | workers.submit(train, choice, run.seed).result())
    return read_records(path)[run]


def _upos_only(part: str) -> Sequence[Sentence]:
    return [Sentence(s.forms, upos=s.upos) for s in dcnet.read_conllu(part_of_ewt(part))]


@click.command(help=__doc__)
@click.option("-m", "--model", default="en", show_default=True, help="The parser to score.")
@options.choice("--part", ["dev", "test"], "test", "The part to score it on.")
@options.beam
@click.option("--seeds", default=1, show_default=True, help="For each loss; 0 trains none.")
@click.option("--results", type=Path, default=RESULTS, help="The folder of records.")
def main(model: str, part: str, beam: int, seeds: int, results: Path) -> None:
    logging.basicConfig(format="%(message)s")
    with reported():
        scores = official_scores(dcnet.load(model), part_of_ewt(part), beam)
        click.echo("\n".join(f"{name:10} {score:.2f}" for name, score in scores.items()))
        for loss in LOSSES if seeds else ():
            runs = [Run("tagger", "tutorial", s, None, f"loss={loss}") for s in range(1, seeds + 1)]
            records = [recorded(results, run, train_with_loss, loss) for run in runs]
            dev, test = (summary([record[name] for record in records]) for name in ("dev", "test"))
            click.echo(f"{loss:10} UPOS dev {dev}, test {test}")


if __name__ == "__main__":
    main()
