"""Write docs/neurons.md and its pictures: our own Table 5 and Figure 5."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

import click
import numpy as np
from scipy.stats import rankdata

import dcnet
from dcnet.cli.endings import reported
from dcnet.nn.graph import Array
from dcnet.pipeline.datasets import vector_file
from dcnet.pipeline.excitations import Excitation, Neurons
from dcnet.pipeline.probe import z_of
from dcnet.pipeline.streaming import batches
from dcnet.text.trees import Tree
from experiments import sick, sst
from experiments.protocol import Run
from experiments.recipes import settings_of

DOCS = Path(__file__).parents[1] / "docs"
MAX_WORDS = 4
FIRST_SCREEN = "Not a bad film, but far too long."
NEGATIONS = {"not", "n't", "no", "never", "nobody", "nothing"}


class Phrase(NamedTuple):
    """A node of a tree: its words in lower case, their tags, and its class or category."""

    words: tuple[str, ...]
    tags: tuple[str, ...]
    label: str | None


Patterns = dict[str, Callable[[Phrase], bool]]

SEMANTIC: Patterns = {
    "Positive phrases": lambda phrase: phrase.label in ("3", "4"),
    "Negative phrases": lambda phrase: phrase.label in ("0", "1"),
    "A negation": lambda phrase: not NEGATIONS.isdisjoint(phrase.words),
    "*too* …": lambda phrase: phrase.words[0] == "too",
    "… *but*": lambda phrase: phrase.words[-1] == "but",
}
SYNTACTIC: Patterns = {
    "Noun phrases": lambda phrase: phrase.label == "NP",
    "Verb phrases": lambda phrase: phrase.label == "VP",
    "Prepositional phrases": lambda phrase: phrase.label == "PP",
    "A verb with a particle": lambda phrase: phrase.tags[0][:2] == "VB" and "RP" in phrase.tags,
    "A negation": SEMANTIC["A negation"],
}


class Detector(NamedTuple):
    """The neuron and sign that best tell a pattern's phrases, and how well on other phrases."""

    neuron: int
    sign: int
    auc: float
    examples: int


def auc(z: Array, members: Array) -> Array:
    """For each column, how often a member has a higher value than another row has."""
    inside, outside = members.sum(), (~members).sum()
    return (rankdata(z, axis=0)[members].sum(0) - inside * (inside + 1) / 2) / (inside * outside)


def detector(z: Array, members: Array) -> Detector:
    """Choose on half of the rows and score on the rest, as the best of many flatters itself."""
    order = members.argsort(kind="stable")  # so that each half gets half of the members
    choosing, scoring = order[::2], order[1::2]
    leads = auc(z[choosing], members[choosing]) - 0.5
    neuron = int(np.abs(leads).argmax())
    sign = 1 if leads[neuron] > 0 else -1
    score = auc(sign * z[scoring], members[scoring])[neuron]
    return Detector(neuron, sign, float(score), int(members.sum()))


def detectors(model: Any, trees: Sequence[Tree], patterns: Patterns) -> dict[str, Detector]:
    """Each pattern's neuron, over the distinct phrases of two to `MAX_WORDS` words."""
    found: dict[tuple[str, ...], tuple[Phrase, Array]] = {}
    for batch in batches(trees, lambda tree: len(tree.words), model.graph_words):
        phrases = (phrase for tree in batch for phrase in _phrases(tree))
        for phrase, row in zip(phrases, z_of(model, [tree.binarize() for tree in batch])):
            if 1 < len(phrase.words) <= MAX_WORDS:
                found.setdefault(phrase.words, (phrase, row))
    z = np.array([row for _, row in found.values()])
    return {
        name: detector(z, np.array([matches(phrase) for phrase, _ in found.values()]))
        for name, matches in patterns.items()
    }


def pattern_table(found: dict[str, Detector], neurons: Neurons) -> str:
    """Table 5: a row for each pattern."""
    rows = ["| Pattern | Phrases | Neuron | AUC | What most excites that end of the neuron |"]
    rows.append("| --- | ---: | --- | ---: | --- |")
    for name, (number, sign, score, examples) in found.items():
        end, best = (
            ("high", neurons[number].highest) if sign > 0 else ("low", neurons[number].lowest)
        )
        rows.append(f"| {name} | {examples:,} | {number}, {end} | {score:.2f} | {_quoted(best)} |")
    return "\n".join(rows)


def neuron_table(neurons: Neurons) -> str:
    """A row for every neuron."""
    rows = [f"| {n} | {_quoted(high[:3])} | {_quoted(low[:3])} |" for n, high, low in neurons]
    return "\n".join(["| Neuron | Highest | Lowest |", "| ---: | --- | --- |", *rows])


def figure(explanation: dcnet.Explanation, chosen: Detector, phrase: str, path: Path) -> str:
    """Save a heat map, and say where the neuron peaks and how the paper's `phrase` ranks."""
    explanation.picture(chosen.neuron).save(path)
    assert explanation.z is not None
    texts = [" ".join(tree.words[i:j]) for tree in explanation.trees for i, j in tree.spans()]
    ranked = [texts[node] for node in np.argsort(-chosen.sign * explanation.z[:, chosen.neuron])]
    rank = "is not a node here"
    if phrase in ranked:
        rank = f"ranks {ranked.index(phrase) + 1} of the {len(ranked)} nodes"
    end = "highest" if chosen.sign > 0 else "lowest"
    return f"Neuron {chosen.neuron} is {end} at “{ranked[0]}”. The paper's “{phrase}” {rank}."


def train_matcher() -> Any:
    """The model of seed 1 in the recipe `tuned`, with a parser so that it takes text."""
    run = Run("dc-treelstm", "tuned", 1, None)
    settings, size = settings_of(sick.EXPERIMENT, run)
    split = sick.split(run)
    return dcnet.train_matcher(split.train, split.dev, vectors=vector_file(size), **settings)


def _phrases(tree: Tree) -> Iterator[Phrase]:
    words, tags, binary = tuple(map(str.lower, tree.words)), tuple(tree.tags()), tree.binarize()
    for (start, end), label in zip(binary.spans(), binary.labels):
        yield Phrase(words[start:end], tags[start:end], label)


def _quoted(found: Sequence[Excitation]) -> str:
    escapes = str.maketrans({mark: f"\\{mark}" for mark in "\\`*_|<[$"})
    return " · ".join(one.text.translate(escapes) for one in found)


@click.command(help=__doc__)
@click.option("--docs", type=Path, default=DOCS, help="The folder to write to.")
def main(docs: Path) -> None:
    with reported():
        (figures := docs / "figures").mkdir(parents=True, exist_ok=True)
        sentiment, matcher = dcnet.load("en-sentiment"), train_matcher()
        dcnet.explain(sentiment, FIRST_SCREEN).picture().save(figures / "sentiment.svg")
        pairs = sick.read("dev", "")
        sentences = dict.fromkeys(tree.words for pair in pairs for tree in pair[:2])
        parts = {"sick_accuracy": f"{matcher.evaluate(pairs)['accuracy']:.1f}"}
        found = {}
        for name, model, trees, patterns in (
            ("sst", sentiment, sst.read("dev", "five-way"), SEMANTIC),
            ("sick", matcher, list(dcnet.load("en").trees(sentences)), SYNTACTIC),
        ):
            neurons = dcnet.neurons(model, trees, max_words=MAX_WORDS)
            found[name] = detectors(model, trees, patterns)
            parts[f"{name}_patterns"] = pattern_table(found[name], neurons)
            parts[f"{name}_neurons"] = neuron_table(neurons)
        parts["sst_figure"] = figure(
            dcnet.explain(sentiment, "She had everyone in stitches."),
            found["sst"]["Positive phrases"],
            "in stitches",
            figures / "neuron-sentiment.svg",
        )
        parts["sick_figure"] = figure(
            dcnet.explain(matcher, ("An airplane is taking off", "A plane is landing")),
            found["sick"]["A verb with a particle"],
            "taking off",
            figures / "neuron-matcher.svg",
        )
        template = Template(Path(__file__).with_suffix(".md").read_text(encoding="utf-8"))
        (docs / "neurons.md").write_text(template.substitute(parts), encoding="utf-8")


if __name__ == "__main__":
    main()
