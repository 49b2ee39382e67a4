import nltk
import pytest
from hypothesis import given, settings, strategies as st

from dcnet.errors import DataError
from dcnet.text.trees import Tree

quick = settings(derandomize=True, database=None, deadline=None, max_examples=60)
words = st.text("ab()é\u00a0 /\\_", min_size=1, max_size=4)
labels = st.sampled_from(["S", "VP", "NP", "3", "_", "very good", "NON-TOXIC"])
nltk_trees = st.recursive(
    st.builds(nltk.Tree, labels, st.lists(words, min_size=1, max_size=1)),
    lambda below: st.builds(nltk.Tree, labels, st.lists(below, min_size=1, max_size=4)),
    max_leaves=12,
)


@quick
@given(nltk_trees)
def test_nltk_exchange(theirs):
    tree = Tree.from_nltk(theirs)
    assert list(tree.words) == theirs.leaves()
    assert tree.to_nltk() == theirs


@quick
@given(nltk_trees.map(Tree.from_nltk))
def test_brackets_read_back(tree):
    assert Tree.from_string(str(tree)) == tree


@quick
@given(nltk_trees.map(Tree.from_nltk))
def test_binarising_keeps_words_and_spans_and_adds_no_label(tree):
    binary = tree.binarize()
    assert binary.is_binary
    assert binary.words == tree.words
    assert set(tree.spans()) <= set(binary.spans())
    labelled = {(label, span) for label, span in zip(binary.labels, binary.spans()) if label}
    assert labelled <= set(zip(tree.labels, tree.spans()))


@pytest.mark.parametrize(
    ("label", "expected"),
    [("VP", "(VP (_ (X a) (X b)) (X c))"), ("NP", "(NP (X a) (_ (X b) (X c)))")],
)
def test_only_a_verb_phrase_is_binarised_from_the_left(label, expected):
    assert str(Tree.from_string(f"({label} (X a) (X b) (X c))").binarize()) == expected


def test_spans_are_in_post_order():
    tree = Tree.from_string("(S (X a) (VP (X b) (X c)))")
    assert tree.spans() == [(0, 1), (1, 2), (2, 3), (1, 3), (0, 3)]


def test_dropping_leaves_drops_the_nodes_they_leave_empty():
    tree = Tree.from_string("(S (NP (X a)) (Y b))")
    assert str(tree.without(lambda label: label == "X")) == "(S (Y b))"
    assert tree.without(lambda label: True) is None


def test_relabelling():
    tree = Tree.from_string("(3 (2 not) (1 bad))")
    assert str(tree.relabel({"3": "pos", "1": "neg"}.get)) == "(pos (_ not) (neg bad))"
    assert str(tree.with_label("x")) == "(x (_ not) (_ bad))"


@pytest.mark.parametrize("left", [True, False])
def test_a_chain_of_2000_words_needs_no_recursion(left):
    chain = Tree.branching([f"w{i}" for i in range(2000)], left=left)
    assert Tree.from_string(str(chain)) == chain
    assert Tree.from_nltk(chain.to_nltk()) == chain
    assert ((0, 1999) if left else (1, 2000)) in chain.spans()


@pytest.mark.parametrize("child", [nltk.Tree("NP", []), ("word", "NN")])
def test_an_nltk_tree_must_end_in_strings(child):
    with pytest.raises(DataError, match="expected a word"):
        Tree.from_nltk(nltk.Tree("S", [child]))
