from itertools import combinations, product

import numpy as np
import pytest

from dcnet.text.brackets import read_trees
from dcnet.text.conllu import read_conllu
from dcnet.text.trees import Tree
from parsers import constituents, dependencies
from parsers.transitions import LEGAL, SWAP, Configuration
from tests.parsers.samples import is_tree, random_heads, random_phrases


def is_legal(actions, words, limit_swaps=True):
    """Whether a decoder could take each action, and would stop after the last."""
    config = Configuration(words)
    if not limit_swaps:
        config.swaps_left = words**2
    for action in actions:
        if not LEGAL[config.situation(), action.move]:
            return False
        config.apply(action.move)
    return config.situation() == 0


def crosses(heads):
    arcs = [sorted(arc) for arc in enumerate(heads, 1)]
    return any(a < c < b < d or c < a < d < b for (a, b), (c, d) in combinations(arcs, 2))


def all_trees(words):
    return [list(heads) for heads in product(range(words + 1), repeat=words) if is_tree(heads)]


def assert_arcs_rebuilt(heads, deprels=None, limit_swaps=True):
    deprels = deprels or [f"to{i}" if head else "root" for i, head in enumerate(heads)]
    actions = dependencies.oracle(heads, deprels)
    assert dependencies.build(actions, len(heads), "root") == (heads, deprels)
    assert is_legal(actions, len(heads), limit_swaps), heads


def assert_phrases_rebuilt(tree):
    actions = constituents.oracle(tree)
    assert constituents.build(actions, tree.words, tree.tags()) == tree
    assert is_legal(actions, len(tree.words))


@pytest.mark.parametrize("words", [1, 2, 3, 4, 5])
def test_every_small_dependency_tree_is_rebuilt(words):
    trees = all_trees(words)
    assert len(trees) == words ** (words - 1)
    for heads in trees:
        assert_arcs_rebuilt(heads)


def test_random_dependency_trees_are_rebuilt():
    random = np.random.default_rng(0)
    for words in list(range(6, 26)) * 5:
        assert_arcs_rebuilt(random_heads(random, words), limit_swaps=False)


def test_only_crossing_arcs_need_a_swap():
    for heads in all_trees(5):
        moves = [action.move for action in dependencies.oracle(heads, "abcde")]
        assert (SWAP in moves) == crosses(heads), heads


def test_a_crossing_arc_takes_one_swap():
    """A letter arrived today about rent."""
    actions = dependencies.oracle(
        [2, 3, 0, 3, 6, 2], ["det", "nsubj", "root", "obl", "case", "nmod"]
    )
    assert " ".join(map(str, actions)) == (
        "SHIFT SHIFT REDUCE_L(det) SHIFT SHIFT REDUCE_R(obl) SHIFT SHIFT REDUCE_L(case) "
        "SWAP REDUCE_R(nmod) SHIFT REDUCE_L(nsubj)"
    )


def test_random_constituency_trees_are_rebuilt():
    random = np.random.default_rng(0)
    for words in list(range(1, 13)) * 20:
        assert_phrases_rebuilt(random_phrases(random, words))


def test_an_action_carries_the_whole_chain_over_its_span():
    tree = Tree.from_string("(ROOT (S (VP (VB Put) (NP (PRP it)) (RB down))))")
    actions = " ".join(map(str, constituents.oracle(tree)))
    assert actions == "SHIFT SHIFT(NP) REDUCE_R SHIFT REDUCE_R(VP S)"


@pytest.mark.parametrize("brackets", ["(TOP (S (A a) (B b)))", "(S (A a) (B b))"])
def test_every_tree_comes_back_under_root(brackets):
    actions = constituents.oracle(Tree.from_string(brackets))
    assert str(constituents.build(actions, "ab", "AB")) == "(ROOT (S (A a) (B b)))"


def test_chains_of_2000_words_need_no_recursion():
    assert_arcs_rebuilt(list(range(2000)))
    assert_phrases_rebuilt(Tree.from_string("(ROOT " + "(S (A a) " * 1999 + "(A a)" + ")" * 2000))


@pytest.mark.parametrize(
    "name", ["ud-ewt/en_ewt-ud-train.conllu", "other-lang/la_circse-ud-test.conllu"]
)
def test_real_dependency_trees_are_rebuilt_within_the_limit_on_swaps(data, name):
    for sentence in read_conllu(data / name):
        assert_arcs_rebuilt(sentence.heads, sentence.deprels)


def test_real_constituency_trees_are_rebuilt(data):
    for tree in read_trees(data / "gum-const/train.ptb"):
        assert_phrases_rebuilt(tree)
