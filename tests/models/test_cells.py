import re
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import dcnet
from dcnet.errors import SettingsError
from dcnet.models.cells import Cell, Sizes, cell_named
from dcnet.models.heads import ClassifierHead, cross_entropy
from dcnet.models.settings import ClassifierSettings
from dcnet.nn.graph import from_rows
from dcnet.nn.parameters import Parameters
from dcnet.text.trees import Tree
from tests.models import reference
from tests.models.forests import E, all_nodes, forest, reference_states, tiny
from tests.nn.probes import (
    assert_all_close,
    assert_close,
    assert_finite_differences,
    gradients,
    randomise,
    values,
)

VARIANTS = {
    "d=e": {"hidden": E, "z_bias": 0.0},
    "projected": {"hidden": 3},
    "context": {"hidden": 5, "context": 2},
}


class Case:
    """A classifier with random weights, and a gold label for each node."""

    def __init__(self, **changes):
        self.settings, self.encoder, self.params = tiny(ClassifierSettings, **changes)
        self.head = ClassifierHead(self.params, self.settings, self.encoder.size, 3)
        self.weights = randomise(self.params, limit=0.5)

    def states(self, trees, per_sentence=False):
        encode = partial(self.encoder, train=False, per_sentence=per_sentence)
        return values(lambda: encode(trees, all_nodes(trees)))

    def scores(self, trees, train, per_sentence=False):
        h = self.encoder(trees, all_nodes(trees), train=train, per_sentence=per_sentence)
        return self.head(h, train)

    def loss(self, trees, per_sentence=False):
        return cross_entropy(self.scores(trees, True, per_sentence), self.gold(trees))

    def expected_states(self, trees, weights):
        return [h for tree in trees for h in reference_states(weights, self.settings, tree)]

    def expected_loss(self, trees, weights):
        scores = [
            reference.affine(weights, "output", h) for h in self.expected_states(trees, weights)
        ]
        return reference.cross_entropy(scores, self.gold(trees))

    @staticmethod
    def gold(trees):
        return [node % 3 for tree in trees for node in range(len(tree.arities))]

    def assert_modes_agree(self, trees):
        loss, batched = gradients(self.params, partial(self.loss, trees))
        total, singly = gradients(self.params, *(partial(self.loss, [t], True) for t in trees))
        assert_close(loss, total)
        assert_all_close(batched, singly)
        return batched


@pytest.fixture(scope="module", params=reference.CELLS)
def cell(request):
    return request.param


@pytest.fixture(scope="module", params=VARIANTS)
def case(request, cell):
    return Case(cell=cell, **VARIANTS[request.param])


@pytest.mark.parametrize("per_sentence", [False, True])
def test_every_state_follows_the_equations(case, per_sentence):
    trees = forest()
    assert_close(case.states(trees, per_sentence), case.expected_states(trees, case.weights))


@pytest.mark.parametrize("seed", [0, 1])
def test_batched_and_per_sentence_gradients_agree(case, seed):
    found = case.assert_modes_agree(forest(seed))
    assert [name for name, gradient in found.items() if not gradient.any()] == []


@pytest.mark.parametrize("texts", [["a"], ["a", "a", "e"], ["aa"], ["ab", "ab"]])
def test_modes_agree_where_a_level_has_one_node_or_none(case, texts):
    case.assert_modes_agree([Tree.branching(text) for text in texts])


def test_gradients_match_finite_differences(case):
    trees = forest()[:3]
    _, found = gradients(case.params, partial(case.loss, trees))
    assert_finite_differences(found, partial(case.expected_loss, trees), case.weights)


def test_nodes_can_be_asked_for_in_any_order():
    case, trees, nodes = Case(cell="treelstm"), forest(), np.array([30, 0, 11, 11, 4])
    chosen = values(lambda: case.encoder(trees, nodes, train=False))
    assert_close(chosen, np.array(case.expected_states(trees, case.weights))[nodes])


@pytest.mark.parametrize("left", [False, True])
def test_a_chain_of_2000_words_is_encoded(left):
    case, trees = Case(cell="treelstm"), [Tree.branching("abcde" * 400, left=left)]
    assert_close(case.states(trees), case.expected_states(trees, case.weights))


def test_dropout_acts_in_training_alone():
    case, trees = Case(cell="treelstm", dropout=0.5, input_dropout=0.5), forest()
    hs = case.expected_states(trees, case.weights)
    expected = [reference.affine(case.weights, "output", h) for h in hs]
    scores = partial(case.scores, trees)
    assert_close(values(partial(scores, train=False)), expected)
    assert not np.allclose(values(partial(scores, train=True)), expected, atol=0.01)


@pytest.mark.parametrize("e", [7, 11])
def test_parameter_counts_match_closed_forms(cell, e):
    d, m, z = 7, 3, 5
    projection = d * (e + 1) if e != d else 0
    recnn = d * (2 * d + 1) + projection
    meta_pair, pair = m * (2 * d + 2 * m + 1), 5 * d * z + d
    meta_word, word = m * (e + 1), z * e + 2 * d * z + d
    expected = {
        "recnn": recnn,
        "mv-recnn": recnn + 2 * d**2,
        "rntn": recnn + 4 * d**3,
        "treelstm": 3 * d * (e + 1) + 5 * d * (2 * d + 1),
        "dc-recnn": meta_pair + m * z + pair + projection,
        "dc-treelstm": 5 * (meta_pair + pair) + m * z + 3 * (meta_word + word),
    }
    params = Parameters()
    cell_named(cell)(params, Sizes(e, d, m, z))
    assert params.count() == expected[cell]


def test_an_unknown_cell_is_refused_with_the_choices():
    with pytest.raises(SettingsError, match=r"'tree-lstm'.*dc-treelstm"):
        cell_named("tree-lstm")


@pytest.fixture
def own_cell(monkeypatch):
    """Run the manual's example, and return the name of its cell."""
    monkeypatch.setattr(Cell, "named", dict(Cell.named))
    manual = (Path(__file__).parents[2] / "docs" / "models.md").read_text(encoding="utf-8")
    exec(re.search(r"## A cell of your own.*?```python\n(.*?)```", manual, re.DOTALL)[1], {})
    return "gated-sum"


def test_a_users_cell_computes_what_it_says(own_cell):
    case = Case(cell=own_cell)
    a, b, root = case.states([Tree.branching("ab")])
    left, right = np.split(reference.affine(case.weights, "cell/pair", a, b), 2)
    assert_close(root, np.tanh(a * reference.sigmoid(left) + b * reference.sigmoid(right)))


def test_a_users_cell_runs_in_both_modes(own_cell):
    Case(cell=own_cell).assert_modes_agree(forest())


def test_a_users_cell_trains_saves_and_loads(own_cell, tmp_path):
    rows = [(Tree.branching(["so", word]), word) for word in ("bad", "good")]
    options = {"vectors": None, "parser": None, "dropout": 0.0, "input_dropout": 0.0}
    path = tmp_path / "own.dcnet"
    dcnet.train_classifier(rows, rows, cell=own_cell, hidden=4, rate=0.1, output=path, **options)
    predictions = dcnet.load(path).classify([tree for tree, _ in rows])
    assert [prediction.label for prediction in predictions] == ["bad", "good"]


@pytest.mark.parametrize("name", ["recnn", "dc-recnn"])
def test_an_untrained_recnn_roughly_adds_its_children(name):
    cell = cell_named(name)(Parameters(seed=1), Sizes(e=20, d=20, m=20, z=20))
    left, right = np.random.default_rng(1).uniform(-0.5, 0.5, (2, 8, 20))
    made = values(lambda: cell.compose(cell.leaf(from_rows(left)), cell.leaf(from_rows(right)))[0])
    assert np.abs(made - np.tanh(0.7 * (left + right))).max() < 0.15
