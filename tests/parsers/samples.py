"""Random gold trees, and tiny networks with random weights."""

import numpy as np

from dcnet.nn.parameters import Parameters
from dcnet.text.trees import Tree
from parsers import constituents, dependencies
from parsers.network import Annotated, SyntaxNetwork, inventories
from parsers.settings import ParserSettings
from tests.nn.probes import pretrained, randomise

WORDS = ["the", "The", "cat", "sat", "a", "https://example.org/a/long/address"]
GIVEN = pretrained(["the", "cat", "rare1"], 3)
TINY = {
    **{"word_size": 4, "char_size": 3, "char_hidden": 2, "hidden": 3, "layers": 2, "mlp": 8},
    **{"stack": 4, "history": 2, "dropout": 0.0, "word_dropout": 0.0, "min_count": 2},
}


def random_heads(random, words):
    """Any dependency tree, so that most long ones have crossing arcs."""
    order, heads = random.permutation(words).tolist(), [0] * words
    for i, word in enumerate(order[1:], 1):
        heads[word] = order[random.integers(i)] + 1
    return heads


def random_phrases(random, words):
    """A tree under `ROOT`, with unary chains and nodes of up to four children."""

    def children(n):
        if n == 1:
            return f"(T{random.integers(2)} w)"
        cuts = sorted(random.choice(range(1, n), random.integers(1, min(n, 4)), replace=False))
        return " ".join(node(size, least=int(size > 1)) for size in np.diff([0, *cuts, n]))

    def node(n, least):
        chain = random.choice(["NP", "VP"], random.integers(least, 3))
        return "".join(f"({label} " for label in chain) + children(n) + ")" * len(chain)

    return Tree.from_string(f"(ROOT {node(words, least=0)})")


def is_tree(heads):
    """Whether one word is the root and every word leads to it."""
    above = list(heads)
    for _ in heads:
        above = [word and heads[word - 1] for word in above]
    return list(heads).count(0) == 1 and not any(above)


def annotated(lengths, seed=0):
    """Sentences with two tag columns and both kinds of tree."""
    random, examples = np.random.default_rng(seed), []
    for n in lengths:
        layers = {
            "upos": random.choice(["A", "B", "C"], n).tolist(),
            "xpos": random.choice(["x", "y"], n).tolist(),
            "dependencies": dependencies.oracle(
                random_heads(random, n), random.choice(["p", "q"], n).tolist()
            ),
            "constituents": constituents.oracle(random_phrases(random, n)),
        }
        examples.append(Annotated([*random.choice(WORDS, n - 1).tolist(), f"rare{n}"], layers))
    return examples


EXAMPLES = annotated([5, 1, 8, 2, 5, 3])
SENTENCES = [example.forms for example in EXAMPLES]


def only(layers, examples=EXAMPLES):
    return [Annotated(forms, {name: own[name] for name in layers}) for forms, own in examples]


def tiny(seed=0, examples=EXAMPLES, limit=0.7, **changes):
    """A network, its parameters and their values. One seed always gives the same weights."""
    settings, params = ParserSettings.of(TINY, changes), Parameters()
    network = SyntaxNetwork(params, settings, inventories(examples, settings), GIVEN)
    return network, params, randomise(params, seed, limit)
