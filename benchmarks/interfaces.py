"""Every model, reader and writer on one sentence, a usual file, and ten times that.

The text is EWT's training set, of which the usual file is every tenth sentence, 10,000 words. The
last column compares a sentence of 1,900 words with the mean of its tenths. Each figure is the best
of the rounds, in processor time. A WORD limits the table to the rows whose titles contain it.
"""

import csv
import io
import json
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import click
import numpy as np

import dcnet
from dcnet.models.baselines import BASELINES
from dcnet.pipeline.inputs import Reading
from dcnet.pipeline.outputs import PREDICTION_FORMATS, SENTENCE_FORMATS
from dcnet.text.conllu import format_conllu
from dcnet.text.sentences import Sentence
from experiments.ewt import part_of_ewt
from parsers.settings import LOSSES

Sample = tuple[tuple[str, ...], ...]  # the words of some sentences
Work = Callable[[], Iterable[Any]]
Row = tuple[str, Callable[[Sample], Work]]  # a title, and what prepares the work to be timed

english = cache(partial(dcnet.load, "en"))
sentiment = cache(partial(dcnet.load, "en-sentiment"))


@cache
def parsed(sample: Sample) -> list[Sentence]:
    """With every layer."""
    return list(english().annotate(sample, english().layers))


@cache
def trees(sample: Sample) -> list[Any]:
    """Binary, with arbitrary labels."""
    own = english().trees(sample)
    return [tree.binarize().with_label("ab"[i % 2]) for i, tree in enumerate(own)]


def text(sample: Sample) -> str:
    """A sentence to a line."""
    return "".join(" ".join(words) + "\n" for words in sample)


def model_rows(training: Sample) -> Iterator[Row]:
    """Prediction. A model that is not bundled has the default sizes, and barely any training."""

    @cache
    def trained(kind: str, **settings: Any) -> Any:
        data: list[Any] = parsed(training) if kind == "tagger" else trees(training)
        if kind == "matcher":
            data = [(tree, tree, tree.label) for tree in data]
        return getattr(dcnet, f"train_{kind}")(data, data, epochs=1, **settings)

    def classify(sample: Sample, **settings: Any) -> Work:
        return partial(trained("classifier", **settings).classify, trees(sample))

    def tag(sample: Sample, loss: str) -> Work:
        return partial(trained("tagger", recipe="tutorial", loss=loss).tag, sample)

    yield "`tag`, words", lambda s: partial(english().tag, s)
    yield "`parse`, words", lambda s: partial(english().parse, s)
    yield "`parse`, words, beam of 4", lambda s: partial(english().parse, s, beam=4)
    yield "`trees`, words", lambda s: partial(english().trees, s)
    yield "`classify`, words, `en-sentiment`", lambda s: partial(sentiment().classify, s)
    yield "`classify`, words, joint", partial(classify, joint=True)
    for cell in [*dcnet.Cell.named, *BASELINES]:
        yield f"`classify`, trees, `{cell}`", partial(classify, cell=cell)
    yield "`match`, trees", lambda s: partial(trained("matcher").match, [(t, t) for t in trees(s)])
    for loss in LOSSES:
        yield f"`tag`, words, tutorial's `{loss}`", partial(tag, loss=loss)


def reader_rows(folder: Path) -> Iterator[Row]:
    """Reading files, raw text as far as its words."""
    numbers = count()

    def saved(content: Iterable[str], extension: str) -> Path:
        path = folder / f"{next(numbers)}.{extension}"
        path.write_text("".join(content), encoding="utf-8")
        return path

    def sentences(sample: Sample, mode: str) -> Work:
        return partial(Reading(mode).sentences, saved(text(sample), "txt"), english().tokenizer)

    def table(sample: Sample, extension: str) -> Work:
        rows, file = [{"text": " ".join(words), "label": "a"} for words in sample], io.StringIO()
        if extension == "jsonl":
            file.writelines(json.dumps(row) + "\n" for row in rows)
        else:
            csv.writer(file).writerows([rows[0].keys(), *map(dict.values, rows)])
        return partial(Reading().rows, saved(file.getvalue(), extension), 1, labelled=True)

    def vectors(sample: Sample) -> Work:
        values = " ".join(f"{x:.5f}" for x in np.random.default_rng(1).normal(size=100))
        path = saved((f"{w}{i} {values}\n" for i, w in enumerate(chain(*sample))), "txt")
        return lambda: dcnet.read_vectors(path).words

    for mode in ("text", "lines", "tokens"):
        yield f"Read {mode}", partial(sentences, mode=mode)
    for extension in ("csv", "jsonl"):
        yield f"Read a table, {extension}", partial(table, extension=extension)
    yield (
        "Read trees",
        lambda s: partial(dcnet.read_trees, saved(map("{}\n".format, trees(s)), "t")),
    )
    yield (
        "Read CoNLL-U",
        lambda s: partial(dcnet.read_conllu, saved(map(format_conllu, parsed(s), count(1)), "c")),
    )
    yield "Read vectors, 100-d", vectors


def writer_rows() -> Iterator[Row]:
    """Formatting answers that are ready."""

    @cache
    def predictions(sample: Sample) -> list[Any]:
        return list(sentiment().classify(trees(sample)))

    def sentences(sample: Sample, write: Callable[[Sentence, int], str]) -> Work:
        return partial(map, write, parsed(sample), count(1))

    def labels(sample: Sample, write: Callable[[Any, bool], str]) -> Work:
        return partial(map, write, predictions(sample), [False] * len(sample))

    for name, own in SENTENCE_FORMATS.items():
        yield f"Write a parse, `{name}`", partial(sentences, write=own.write)
    for name, write in PREDICTION_FORMATS.items():
        yield f"Write a label, `{name}`", partial(labels, write=write)


def seconds(works: Sequence[Work], rounds: int) -> list[float]:
    """The least time to produce all of each work's results. The works take turns."""

    def once(work: Work) -> float:
        started = time.process_time()
        deque(work(), maxlen=0)
        return time.process_time() - started

    return list(map(min, zip(*(list(map(once, works)) for _ in range(rounds)))))


def samples() -> Sequence[Sample]:
    """One sentence, the usual file, ten times that, a very long sentence, and its tenths."""
    large = tuple(tuple(s.forms) for s in islice(dcnet.read_conllu(part_of_ewt("train")), 5500))
    words = tuple(chain(*large))
    one = next(sentence for sentence in large if len(sentence) == 12)
    tenths = [(words[low : low + 190],) for low in range(0, 1900, 190)]
    return (one,), large[::10], large, (words[:1900],), *tenths


@click.command(help=__doc__)
@click.argument("word", default="")
@click.option("--rounds", default=3, show_default=True)
def main(word: str, rounds: int) -> None:
    click.echo("| Work | One sentence, ms | Words a second | Ten times the input | The length |")
    click.echo("| --- | --- | --- | --- | --- |")
    sizes = samples()
    words, more_words = (sum(map(len, sample)) for sample in sizes[1:3])
    with tempfile.TemporaryDirectory() as folder:
        for title, prepare in chain(
            model_rows(sizes[1][:100]), reader_rows(Path(folder)), writer_rows()
        ):
            if word in title:
                one, usual, large, long, *tenths = seconds(list(map(prepare, sizes)), rounds)
                click.echo(
                    f"| {title} | {1000 * one:.2f} | {float(f'{words / usual:.2g}'):,.0f} "
                    f"| {10 * large / more_words * words / usual:.1f} "
                    f"| {10 * long / sum(tenths):.1f} |"
                )
    for name in ("en", "en-sentiment"):
        (loading,) = seconds([partial(map, dcnet.load, [name])], rounds)
        click.echo(f"Loading `{name}`: {1000 * loading:.0f} ms")


if __name__ == "__main__":
    main()
