"""Raw text to tags and dependencies beside spaCy's `en_core_web_sm`, on one thread.

The peer needs spaCy and that model, in this environment or in the one that `--spacy-python`
names. Its named entities are off, as is its parser for tags alone, and it gets the best of three
batch sizes. Each side counts its own words, and reads every word's results. The text is that of
EWT's test set unless a file is given. The lone sentences are every tenth of its development set.
"""

import sys
import tempfile
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click

import dcnet
from benchmarks.measure import compared, run
from dcnet.text.conllu import plain_text
from experiments.ewt import part_of_ewt

SENTENCE = "The committee will meet again on Friday to discuss the budget."
TIMED = """
import sys, time
text, lines = (open(name, encoding="utf-8").read() for name in sys.argv[1:])
{load}
words({sentence!r})
started = time.perf_counter()
print(words(text) / (time.perf_counter() - started))
started = time.perf_counter()
print(1000 / len([*map(words, lines.splitlines())]) * (time.perf_counter() - started))
"""
OURS = """
import dcnet
english = dcnet.load("en")
def words(text):
    sentences = english.{work}(text)
    return len([(w.upos, w.lemma, w.head, w.deprel) for s in sentences for w in s.words])
"""
SPACY = """
import spacy
english = spacy.load("en_core_web_sm", exclude=["ner"] + ["parser"] * ({work!r} == "tag"))
def words(text):
    documents = english.pipe(text.split("\\n\\n"), batch_size={size})
    return len([(w.pos_, w.lemma_, w.head.i, w.dep_) for d in documents for w in d])
"""


class Figures(NamedTuple):
    """One side's, in one round."""

    words_a_second: float
    megabytes: float
    warm_ms: float  # for one sentence at a time
    cold_ms: float


def measure(python: str, load: str, cold: list[object], text: Path, lines: Path) -> Figures:
    """Time the function `words` that `load` defines, and then the command `cold`."""
    timed = run(python, "-c", TIMED.format(load=load, sentence=SENTENCE), text, lines)
    rate, latency = map(float, timed.output.split()[-2:])
    return Figures(rate, timed.megabytes, latency, 1000 * run(python, *cold).seconds)


@click.command(help=__doc__)
@click.argument("text", type=Path, required=False)
@click.option("--spacy-python", default=sys.executable, help="The Python that has spaCy.")
@click.option("--rounds", default=7, show_default=True)
def main(text: Path | None, spacy_python: str, rounds: int) -> None:
    click.echo("| Work | Measure | dcnet | spaCy | Ratio |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        ewt, lines, sentence = (Path(folder, name) for name in ("ewt", "lines", "sentence"))
        ewt.write_text(plain_text(dcnet.read_conllu(part_of_ewt("test"))), encoding="utf-8")
        others = islice(dcnet.read_conllu(part_of_ewt("dev")), 0, None, 10)
        lines.write_text("".join(f"{other.text}\n" for other in others), encoding="utf-8")
        sentence.write_text(SENTENCE)
        for work in "parse", "tag":
            own, files = [], (text or ewt, lines)
            peers: dict[int, list[Figures]] = {size: [] for size in (16, 64, 256)}
            for _ in range(rounds):
                cold: list[object] = ["-m", "dcnet", work, sentence]
                own.append(measure(sys.executable, OURS.format(work=work), cold, *files))
                for size, found in peers.items():
                    load = SPACY.format(work=work, size=size)
                    cold = ["-c", f"{load}words({SENTENCE!r})"]
                    found.append(measure(spacy_python, load, cold, *files))
            peer = max(peers.values(), key=lambda found: median(f.words_a_second for f in found))
            for name, a, b in zip(Figures._fields, zip(*own), zip(*peer)):
                click.echo(f"| {work} | {name.replace('_', ' ')} | {compared(a, b)} |")


if __name__ == "__main__":
    main()
