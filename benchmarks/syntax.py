"""Raw text to tags and dependencies beside spaCy's `en_core_web_sm`, on one thread.

The peer needs spaCy and that model, in this environment or in the one that `--spacy-python`
names. Named entities are off, and it gets the best of three batch sizes. Each side counts its own
words. The text is that of EWT's test set unless a file is given. Each figure is the best of the
rounds.
"""

import sys
import tempfile
from pathlib import Path

import click

import dcnet
from benchmarks.measure import run
from dcnet.pipeline.datasets import require
from dcnet.text.conllu import plain_text

SENTENCE = "The committee will meet again on Friday to discuss the budget."
TIMED = """
import sys, time
text = open(sys.argv[1], encoding="utf-8").read()
{load}
words({sentence!r})
started = time.perf_counter()
print(words(text) / (time.perf_counter() - started))
started = time.perf_counter()
for _ in range(100):
    words({sentence!r})
print((time.perf_counter() - started) * 10)
"""
OURS = """
import dcnet
english = dcnet.load("en")
def words(text):
    return len([(w.upos, w.lemma, w.head, w.deprel) for s in english.parse(text) for w in s.words])
"""
SPACY = """
import spacy
english = spacy.load("en_core_web_sm", exclude=["ner"])
def words(text):
    documents = english.pipe(text.split("\\n\\n"), batch_size={size})
    return len([(w.pos_, w.lemma_, w.head.i, w.dep_) for d in documents for w in d])
"""


def warm(python: str, load: str, text: Path) -> tuple[float, float, float]:
    """Words a second, milliseconds for one sentence, and peak megabytes."""
    timed = run(python, "-c", TIMED.format(load=load, sentence=SENTENCE), text)
    rate, latency = map(float, timed.output.split()[-2:])
    return rate, latency, timed.megabytes


@click.command(help=__doc__)
@click.argument("text", type=Path, required=False)
@click.option("--spacy-python", default=sys.executable, help="The Python that has spaCy.")
@click.option("--rounds", default=3, show_default=True)
def main(text: Path | None, spacy_python: str, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if not text:
            gold = dcnet.read_conllu(require("ewt") / "en_ewt-ud-test.conllu")
            (text := Path(folder) / "ewt.txt").write_text(plain_text(gold), encoding="utf-8")
        (sentence := Path(folder) / "sentence.txt").write_text(SENTENCE)
        once = SPACY.format(size=1) + f"words({SENTENCE!r})"
        own, peer, own_cold, peer_cold = [], [], [], []
        for _ in range(rounds):
            own.append(warm(sys.executable, OURS, text))
            peer += [warm(spacy_python, SPACY.format(size=size), text) for size in (16, 64, 256)]
            own_cold.append(run(sys.executable, "-m", "dcnet", "parse", sentence).seconds)
            peer_cold.append(run(spacy_python, "-c", once).seconds)
    ours, theirs = max(own), max(peer)
    rows = {
        "Words a second": (ours[0], theirs[0]),
        "Peak memory, MB": (ours[2], theirs[2]),
        "One sentence warm, ms": (min(r[1] for r in own), min(r[1] for r in peer)),
        "One sentence cold, ms": (1000 * min(own_cold), 1000 * min(peer_cold)),
    }
    click.echo("| Measure | dcnet | spaCy | Ratio |\n| --- | --- | --- | --- |")
    for name, (a, b) in rows.items():
        click.echo(f"| {name} | {a:,.{int(a < 100)}f} | {b:,.{int(b < 100)}f} | {a / b:.2f} |")


if __name__ == "__main__":
    main()
