"""The joint model against the tree encoder, whose states it must reproduce."""

import numpy as np
import pytest

import dcnet
from dcnet.models.traversal import root_nodes
from dcnet.nn.graph import new_graph, to_rows
from dcnet.text.trees import Tree

TREES = [
    Tree.from_string(text)
    for text in [
        "(good (_ (_ a) (_ film)) (good (_ is) (good fine)))",
        "(bad (_ (_ the) (_ (_ long) (_ film))) (bad (_ is) (bad dull)))",
        "(good fine)",
        "(bad (bad (bad dull) (bad dull)) (_ film))",
    ]
]
CELLS = ["recnn", "mv-recnn", "rntn", "treelstm", "dc-recnn", "dc-treelstm"]
SMALL = {"vectors": None, "vector_size": 6, "hidden": 5, "meta": 3, "z": 3, "joint": True}
NODES = np.arange(root_nodes(TREES)[-1] + 1)


def trained(**changes):
    return dcnet.train_classifier(TREES, TREES, **{**SMALL, "parser": None, "epochs": 1, **changes})


@pytest.fixture(scope="module")
def model():
    fast = {"optimizer": "adam", "rate": 0.02, "dropout": 0, "input_dropout": 0, "average": 0}
    return trained(epochs=60, parser="en", **fast)


@pytest.mark.parametrize("per_sentence", [False, True])
@pytest.mark.parametrize("changes", [*({"cell": cell} for cell in CELLS), {"context": 4}], ids=str)
def test_given_a_tree_its_states_are_the_tree_encoders(changes, per_sentence):
    encoder = trained(**changes).encoder
    with new_graph():
        expected = to_rows(encoder(TREES, NODES, train=False))
        joint = to_rows(encoder.follow(TREES, NODES, train=False, per_sentence=per_sentence).h)
    np.testing.assert_allclose(joint, expected, atol=1e-5)


def test_batched_and_per_sentence_training_agree():
    plain = {"dropout": 0, "input_dropout": 0, "optimizer": "adam", "epochs": 2}
    batched, singly = (trained(per_sentence=one, **plain).params.arrays() for one in (False, True))
    for name, weights in batched.items():
        np.testing.assert_allclose(singly[name], weights, atol=2e-4, err_msg=name)


@pytest.mark.parametrize("per_sentence", [False, True])
def test_it_learns_the_trees_and_labels_and_needs_only_words(model, per_sentence):
    predictions = list(model.classify([[], *(t.words for t in TREES)], per_sentence=per_sentence))
    assert [p.label for p in predictions] == [None, *(tree.label for tree in TREES)]
    assert [p.tree.arities for p in predictions[1:]] == [tree.arities for tree in TREES]


def test_a_given_shape_is_ignored_and_the_root_phrase_is_the_prediction(model):
    prediction = next(model.classify(Tree.branching(TREES[1].words)))
    assert prediction.tree.arities == TREES[1].arities
    assert prediction.phrases[-1].probabilities == pytest.approx(prediction.probabilities, abs=1e-5)


def test_parsing_scores_count_brackets_and_actions(model):
    assert (
        model.evaluate(TREES)["transition_accuracy"] == model.evaluate(TREES)["bracket_f1"] == 100
    )
    other = Tree.branching(TREES[0].words, left=False).with_label("good")
    assert model.evaluate([other])["bracket_f1"] == pytest.approx(100 * 2 / 3)
    assert "bracket_f1" not in model.evaluate([("a film is fine", "good")])


def test_a_saved_model_reads_raw_text_without_a_parser(model, tmp_path):
    model.save(path := tmp_path / "joint.dcnet")
    prediction = next(dcnet.load(path).classify("The long film is dull"))
    assert (prediction.label, prediction.tree.arities) == ("bad", TREES[1].arities)
    assert path.stat().st_size < 2_000_000


def test_a_matcher_learns_its_trees_from_the_parser(tmp_path):
    rows = [("A cat sat.", "It sat.", "yes"), ("A dog ran.", "Nobody ran.", "no")]
    dcnet.train_matcher(rows, rows, output=(path := tmp_path / "m.dcnet"), epochs=1, **SMALL)
    matcher, pairs = dcnet.load(path), [row[:2] for row in rows]
    together, alone = matcher.match(pairs), matcher.match(pairs, per_sentence=True)
    for a, b in zip(together, alone, strict=True):
        assert a.probabilities == pytest.approx(b.probabilities, abs=1e-5)
    assert [tree.text for tree in matcher.trees_of(pairs[0])] == ["A cat sat .", "It sat ."]


def test_a_baseline_cannot_be_joint():
    with pytest.raises(dcnet.SettingsError, match="reads no tree"):
        trained(cell="nbow")
