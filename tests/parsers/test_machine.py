from functools import partial

import numpy as np
import pytest

from dcnet.nn.graph import new_graph
from parsers import constituents, dependencies
from parsers.transitions import SWAP, SWAPS_PER_WORD
from tests.nn.probes import assert_all_close, assert_close, gradients
from tests.parsers.samples import EXAMPLES, SENTENCES, annotated, is_tree, only, tiny

SYSTEMS = ["dependencies", "constituents"]
CELLS = ["tanh", "none", "dc-treelstm", "mv-recnn"]


def predict(network, sentences, layers=SYSTEMS, **options):
    with new_graph():
        return network.predict(sentences, layers, **options)


def test_the_examples_include_swaps():
    assert SWAP in {a.move for example in EXAMPLES for a in example.layers["dependencies"]}


@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_lock_step_and_per_sentence_losses_and_gradients_agree(system, cell):
    examples = only([system])
    network, params, _ = tiny(examples=examples, cell=cell)
    value, batched = gradients(params, partial(network.loss, examples))
    network, params, _ = tiny(examples=examples, cell=cell, per_sentence=True)
    total, singly = gradients(params, *(partial(network.loss, [example]) for example in examples))
    assert_close(value, total)
    assert_all_close(batched, singly)
    assert all(name.startswith("tagger/") for name, found in batched.items() if not found.any())


@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("seed", range(3))
def test_lock_step_and_per_sentence_parsing_take_the_same_actions(cell, seed):
    network, *_ = tiny(seed, cell=cell)
    singly = [predict(network, [forms], per_sentence=True)[0] for forms in SENTENCES]
    assert predict(network, SENTENCES) == singly


@pytest.mark.parametrize("width", [1, 3])
@pytest.mark.parametrize("seed", range(3))
def test_a_result_does_not_depend_on_the_batch(seed, width):
    network, *_ = tiny(seed, loss="crf")
    parse = partial(predict, network, layers=["upos", "xpos", *SYSTEMS], width=width)
    alone = [parse([forms])[0] for forms in SENTENCES]
    assert parse(SENTENCES + SENTENCES[::-1]) == alone + alone[::-1]


@pytest.mark.parametrize("width", [1, 3])
@pytest.mark.parametrize("seed", range(8))
def test_random_weights_give_trees_with_one_root(seed, width):
    network, *_ = tiny(seed, limit=2)
    for forms, parse in zip(SENTENCES, predict(network, SENTENCES, width=width), strict=True):
        heads, deprels = dependencies.build(parse["dependencies"], len(forms), "root")
        assert is_tree(heads)
        assert [name == "root" for name in deprels] == [head == 0 for head in heads]
        tree = constituents.build(parse["constituents"], forms, ["X"] * len(forms))
        assert (tree.words, tree.spans()[-1]) == (tuple(forms), (0, len(forms)))
        assert sum(tree.arities) == len(tree.arities) - 1


@pytest.mark.parametrize("options", [{}, {"per_sentence": True}, {"width": 2}])
def test_a_network_that_always_swaps_is_stopped_at_the_limit(options):
    network, params, weights = tiny()
    liking = np.array([50, 0, 0, 100])[network.machines["dependencies"].moves]
    params.assign(weights | {"dependencies/output/b": liking})
    actions = predict(network, [["a"] * 20], **options)[0]["dependencies"]
    assert [action.move for action in actions].count(SWAP) == SWAPS_PER_WORD * 20
    assert is_tree(dependencies.build(actions, 20, "root")[0])


def test_a_parser_that_saw_only_one_word_sentences_parses_longer_ones():
    network, *_ = tiny(examples=annotated([1, 1]))
    (parse,) = predict(network, [["a", "cat", "sat"]])
    assert is_tree(dependencies.build(parse["dependencies"], 3, "root")[0])
    assert constituents.build(parse["constituents"], "abc", "XXX").spans()[-1] == (0, 3)


def test_dropout_leaves_prediction_alone():
    noisy, plain = tiny(dropout=0.5, word_dropout=0.5)[0], tiny()[0]
    assert predict(noisy, SENTENCES) == predict(plain, SENTENCES)
