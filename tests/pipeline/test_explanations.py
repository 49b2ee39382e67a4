from functools import cache

import numpy as np
import pytest

import dcnet
from dcnet import DataError, ModelError, SettingsError, Tree
from parsers import constituents, dependencies
from tests.pipeline import samples

TREE = Tree.from_string("(_ (_ (_ the) (_ soup)) (_ (_ was) (_ (_ the) (_ good))))")
QUICK = samples.SMALL_CLASSIFIER | {"parser": None, "epochs": 1}


@cache
def classifier(**settings):
    return dcnet.train_classifier(samples.TREES, **QUICK | settings)


@cache
def matcher(**settings):
    rows = [(Tree.branching(a.split()), Tree.branching(b.split()), y) for a, b, y in samples.PAIRS]
    return dcnet.train_matcher(rows, **QUICK | settings)


@pytest.fixture(scope="module")
def english():
    return dcnet.load("en")


def plain_z(model, tree):
    """Eq. 6 and 12 on the states of the node-by-node traversal."""
    with dcnet.new_graph():
        states = model.encoder.states(tree)
        return np.array([model.encoder.cell.z(s[len(s) // 2 :]).npvalue() for s in states])


@pytest.mark.parametrize("settings", [{}, {"context": 4}, {"joint": True}])
def test_z_and_the_phrases_are_the_model_s_own(settings):
    model = classifier(**settings)
    why, prediction = dcnet.explain(model, TREE), next(model.classify(TREE))
    assert why.trees == (prediction.tree,) and why.phrases == prediction.phrases
    assert why.z == pytest.approx(plain_z(model, why.tree), abs=1e-5)


def test_dc_recnn_has_no_z_at_a_word():
    model = classifier(cell="dc-recnn")
    why, inner = dcnet.explain(model, TREE), np.array(TREE.arities) > 0
    assert np.isnan(why.z[~inner]).all()
    assert why.z[inner] == pytest.approx(plain_z(model, TREE)[inner], abs=1e-5)
    assert why.picture(0).svg.count(">–<") == 5
    assert all(" " in found.text for found in dcnet.neurons(model, [TREE])[0].highest)


@pytest.mark.parametrize("cell", ["treelstm", "nbow"])
def test_a_model_without_a_meta_network_still_shows_predictions(cell):
    why = dcnet.explain(classifier(cell=cell), TREE)
    assert why.z is None and why.html().count("<option>") == 1
    assert why._repr_svg_().count('class="node"') == len(str(why).split("\n")) - 1 == 9
    for ask in lambda: why.picture(0), lambda: dcnet.neurons(classifier(cell=cell), [TREE]):
        with pytest.raises(ModelError, match=f"{cell} has no meta network"):
            ask()


def test_of_many_labels_each_node_names_its_own():
    trees = [tree.with_label(tree.words[-1]) for tree in samples.TREES]
    why = dcnet.explain(dcnet.train_classifier(trees, **QUICK), TREE)
    assert f"probability of {why.prediction.label}" in why.picture().svg
    for phrase in why.phrases:
        shown = f">{phrase.label} {phrase.probabilities[why.prediction.label]:.2f}<"
        assert shown in why.picture().svg


@pytest.mark.parametrize("settings", [{}, {"joint": True}])
def test_a_matcher_s_nodes_count_through_both_trees(settings):
    model, pair = matcher(**settings), (TREE, samples.TREES[0])
    why = dcnet.explain(model, pair)
    assert why.trees == model.trees_of(pair) and why.phrases == []
    assert why.z == pytest.approx(np.vstack([plain_z(model, t) for t in why.trees]), abs=1e-5)
    assert why.picture(1).svg.count('class="node"') == why.html().count('class="node"') == 14
    assert "soup" in why.picture().svg and str(why).startswith(why.prediction.label)
    highest = [neuron.highest[0].value for neuron in dcnet.neurons(model, [pair])]
    assert highest == pytest.approx(why.z.max(0), abs=1e-5)


def test_a_chain_of_2000_words_is_explained():
    why = dcnet.explain(classifier(), Tree.branching(["good", "soup"] * 1000))
    assert why.html().count('class="node"') == why.text(0).count("\n") == 3999


@pytest.mark.parametrize("max_words", [None, 2])
def test_neurons_equal_a_sort_of_every_phrase(max_words, monkeypatch):
    model, rows = classifier(), {}
    for tree in samples.TREES:
        for (start, end), row in zip(tree.spans(), plain_z(model, tree)):
            if end - start <= (max_words or 3):
                rows[" ".join(tree.words[start:end])] = row
    monkeypatch.setattr(model, "graph_words", 20)  # so that there are several batches
    found = dcnet.neurons(model, iter(samples.TREES), 4, max_words=max_words)
    assert [neuron.number for neuron in found] == [0, 1, 2, 3]
    for number, highest, lowest in found:
        values = sorted(row[number] for row in rows.values())
        for end, expected in (lowest, values[:4]), (highest, values[::-1][:4]):
            assert [value for _, value in end] == pytest.approx(expected, abs=1e-5)
            assert [rows[text][number] for text, _ in end] == pytest.approx(expected, abs=1e-5)


def test_tables_show_markup_as_text(english):
    for table in (
        dcnet.neurons(classifier(), [Tree.branching(["<b>"])]),
        dcnet.steps(english, ["<b>"]),
    ):
        assert "&lt;b&gt;" in table._repr_html_() and "<b>" not in table._repr_html_()
        assert "<b>" in str(table)


def test_the_steps_build_the_parse(english):
    text = "A letter arrived today about the rent."
    sentence, steps = next(english.parse(text)), dcnet.steps(english, text)
    actions = [step.action for step in steps]
    assert dependencies.build(actions, 8, "root") == (sentence.heads, sentence.deprels)
    assert steps[0][:2] == ((), tuple(sentence.forms))
    assert steps[2][:2] == (("A", "letter"), tuple(sentence.forms[2:]))
    assert (str(steps[2].action), steps[2].made) == ("REDUCE_L(det)", "A ← letter")
    steps = dcnet.steps(english, sentence, "constituents")
    actions = [step.action for step in steps]
    assert constituents.build(actions, sentence.forms, sentence.xpos) == sentence.tree
    assert steps[3].stack == ("[NP A letter]",)
    assert dcnet.steps(english, " ") == []


def test_mistakes_are_named(english):
    with pytest.raises(SettingsError, match="from 0 to 3, not 4"):
        dcnet.explain(classifier(), TREE).picture(4)
    with pytest.raises(DataError, match="without words"):
        dcnet.explain(classifier(), [])
    with pytest.raises(DataError, match="expected a pair"):
        dcnet.explain(matcher(), TREE)
    with pytest.raises(ModelError, match="this is a parser"):
        dcnet.explain(english, TREE)
    with pytest.raises(DataError, match="no phrase"):
        dcnet.neurons(classifier(), [])
    with pytest.raises(SettingsError, match="at least 1"):
        dcnet.neurons(classifier(), [TREE], top=0)
    with pytest.raises(SettingsError, match="dependencies or constituents"):
        dcnet.steps(english, "Hello", "upos")
    with pytest.raises(ModelError, match="classifier was not trained on dependencies"):
        dcnet.steps(classifier(), "Hello")
