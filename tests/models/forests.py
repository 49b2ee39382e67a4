"""Trees of awkward shapes, and tiny encoders to read them."""

import numpy as np

from dcnet.models.encoder import TreeEncoder
from dcnet.nn.parameters import Parameters
from dcnet.text.trees import Tree
from dcnet.text.vocabulary import Vocabulary
from tests.models import reference
from tests.nn.probes import pretrained

E = 4
KNOWN = ["a", "b", "c", "d"]
GIVEN = pretrained(["c", "a", "b", "e"], E)  # "d" has no vector, "e" is unseen, and "f" is both
VECTORS = dict(zip(GIVEN.vocabulary.entries, GIVEN.codes[1:] / 127))


def random_tree(random, words):
    def brackets(n):
        if n == 1:
            return f"(_ {random.choice(list('abcdef'))})"
        left = random.integers(1, n)
        return f"(_ {brackets(left)} {brackets(n - left)})"

    return Tree.from_string(brackets(words))


def forest(seed=0):
    """One word, both chains, repeated words, subtrees and trees, and some at random."""
    random = np.random.default_rng(seed)
    twice = Tree.from_string("(_ (_ (_ a) (_ b)) (_ (_ a) (_ b)))")
    return [
        Tree.branching("d"),
        Tree.branching("abcdef"),
        twice,
        Tree.branching("aaaa", left=False),
        *(random_tree(random, words) for words in (7, 1, 2, 5)),
        twice,
    ]


def all_nodes(trees):
    return np.arange(sum(len(tree.arities) for tree in trees))


def tiny(kind, **changes):
    """Settings without dropout, an encoder and its weights."""
    sizes = {"hidden": 3, "meta": 2, "z": 5, "vector_rate": 0.5, "z_bias": 1.0, "context": 0}
    settings = kind.of(sizes, {"dropout": 0.0, "input_dropout": 0.0}, changes)
    params = Parameters(settings.seed)
    return settings, TreeEncoder(params, settings, Vocabulary(KNOWN), GIVEN), params


def reference_states(weights, settings, tree):
    return reference.encode(weights, settings, KNOWN, VECTORS, tree)
