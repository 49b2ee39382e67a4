import pytest

from dcnet.errors import DataError
from dcnet.text.brackets import format_tree, parse_tree, read_trees
from dcnet.text.trees import Tree


def test_traces_function_tags_and_the_outer_bracket_go(write):
    [tree] = read_trees(write("( (S (NP-SBJ-1 (-NONE- *))\n  (VP-TPC=2 (VB Wait))) )"))
    assert format_tree(tree) == "(S (VP (VB Wait)))"


def test_class_labels_on_nodes_of_any_width():
    tree = parse_tree("(3 (2 (2 2\u00a01/2)) (2 hours) (4 flew))")
    assert tree.words == ("2\u00a01/2", "hours", "flew")
    assert str(tree.binarize()) == "(3 (2 2\u00a01/2) (_ (2 hours) (4 flew)))"


def test_brackets_and_spaces_in_words_are_escaped():
    tree = Tree.branching(["form(s)", ":)", "12 500"])
    assert format_tree(tree) == "(_ (_ (_ form-LRB-s-RRB-) (_ :-RRB-)) (_ 12-SPC-500))"
    assert parse_tree(format_tree(tree)) == tree


def test_layout_makes_no_difference(write):
    path = write("\ufeff(S (A a)\u00a0 (B b)) (S\r\n\t(A\r\n a)\r\n\r\n(B b)\r\n)")
    assert list(map(str, read_trees(path))) == ["(S (A a) (B b))"] * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(S (A a)\n(S (B b))\n", "opens here is not closed"),
        ("(S (A a)))", "closes nothing"),
        ("Plain words.", "found 'Plain'"),
        ("(S (NP) (A a))", r"`\(NP\)` has no word"),
        ("(S (-NONE- *))", "only traces"),
        (str(Tree.branching(["w"] * 2001)), "2,001 words; the limit is 2,000"),
        ("(A " * 20_001 + "a" + ")" * 20_001, "20,001 nodes"),
        ("(" * 100_000, "not closed within the limits"),
        ("(S " + "(A a)" * 50_000 + ")", "not closed within the limits"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_tree_is_placed(write, text, message):
    with pytest.raises(DataError, match=f"input.txt:2: .*{message}"):
        list(read_trees(write("(A fine)\n" + text)))


def test_a_string_holds_one_tree():
    with pytest.raises(DataError, match=r"pairs.tsv:7: expected one bracketed tree, found 2"):
        parse_tree("(A a) (B b)", "pairs.tsv", 7)


def test_many_trees_can_share_a_long_line(write):
    trees = list(read_trees(write("(S (A a) (B (C c) d))" * 5000)))
    assert list(map(str, trees)) == ["(S (A a) (B (C c) (_ d)))"] * 5000
