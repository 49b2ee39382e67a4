import pytest

from dcnet.text.trees import Tree
from experiments.treebanks import harmonise, hold_out


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("(ROOT (NP (NP (PRP it))))", "(NP (PRP it))"),
        ("(HEADING (NP (NML (NN a) (HYPH /) (NN b)) (NN c)))", "(NP (NN a) (SYM /) (NN b) (NN c))"),
        ("(CAPTION (NP (NN a)) (. .))", "(FRAG (NP (NN a)) (. .))"),
        ("(CIT=3 (-LSB- -LSB-) (CD 1) (-RSB- -RSB-))", "(PRN (-LRB- [) (CD 1) (-RRB- ]))"),
        ("(VP (EDITED (CODE <x>) (VB go)) (VB run) (SU /))", "(VP (VB go) (VB run))"),
        ("(PP (TO to) (NP (NNS-4 towns)))", "(PP (IN to) (NP (NNS towns)))"),
    ],
)
def test_trees_take_gums_conventions(given, expected):
    assert str(harmonise(Tree.from_string(given))) == f"(ROOT {expected})"


def test_mark_up_alone_is_no_tree():
    assert harmonise(Tree.from_string("( (CODE <p>))")) is None


def test_held_out_sentences_are_not_trained_on():
    splits = hold_out([Tree.branching([str(i % 700)]) for i in range(1000)])
    assert len(splits["dev"]) == len(splits["test"]) == 100
    assert splits["train"]
    assert not set(splits["train"]) & {*splits["dev"], *splits["test"]}
