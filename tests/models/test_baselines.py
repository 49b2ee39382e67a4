import math

import _dynet as dy
import numpy as np
import pytest

import dcnet
from dcnet.models.baselines import BASELINES
from dcnet.models.encoder import encoder_named
from dcnet.models.settings import ClassifierSettings
from dcnet.nn.graph import from_rows, new_graph, to_rows
from dcnet.nn.parameters import Parameters
from dcnet.text.trees import Tree
from dcnet.text.vocabulary import Pretrained, Vocabulary

WORDS = list("abcdefghijklm")
E, D = 5, 8
TREES = [
    Tree.from_string("(_ (_ (_ a) (_ b)) (_ (_ (_ c) (_ (_ a) (_ unseen))) (_ (_ e) (_ f))))"),
    Tree.branching(["g"]),
    Tree.branching(WORDS),
    Tree.branching(WORDS[::-1][:11], left=False),
    Tree.branching(["b", "a"]),
]
NODES = np.arange(sum(len(tree.arities) for tree in TREES))

each_baseline = pytest.mark.parametrize("name", BASELINES)


class Setup:
    """An encoder with random weights, biases included."""

    def __init__(self, name):
        rng = np.random.default_rng(1)
        codes = rng.integers(-127, 128, (len(WORDS) + 1, E)).astype(np.int8)
        codes[0] = 0
        scales = np.full((len(codes), 1), 1 / 256, np.float32)
        self.frozen, self.params = codes * scales, Parameters()
        settings = ClassifierSettings(cell=name, hidden=D, vector_rate=1.0)
        known = Vocabulary(WORDS)
        self.encoder = encoder_named(name)(
            self.params, settings, known, Pretrained(known, codes, scales)
        )
        self.weights = {n: rng.normal(0, 0.2, w.shape) for n, w in self.params.arrays().items()}
        self.params.assign(self.weights)

    def values(self, trees, nodes, per_sentence=False):
        with new_graph():
            return to_rows(self.encoder(trees, nodes, train=False, per_sentence=per_sentence))

    def gradients(self, per_sentence=False):
        """The gradient of a random projection of every node's vector."""
        with new_graph():
            h = self.encoder(TREES, NODES, train=False, per_sentence=per_sentence)
            loss = dy.sum_batches(dy.dot_product(h, from_rows(self.mix())))
            loss.forward()
            loss.backward()
        return {name: p.grad_as_array() for name, p in self.params.named.items()}

    def mix(self):
        return np.random.default_rng(2).normal(size=(len(NODES), self.encoder.size))

    def reference(self, name, weights, trees=TREES):
        """Every node's vector in NumPy, one span at a time."""
        w = {key.removeprefix("encoder/"): value for key, value in weights.items()}
        vectors = []
        for tree in trees:
            rows = [WORDS.index(word) + 1 if word in WORDS else 0 for word in tree.words]
            frozen = self.frozen[rows]
            tuned = tuned_vectors(w, np.array(rows), frozen)
            vectors += [REFERENCES[name](w, tuned[i:j], frozen[i:j]) for i, j in tree.spans()]
        return np.array(vectors)


def tuned_vectors(w, rows, frozen):
    """A known word's vector is its learned row; another adds row 0 to its pretrained vector."""
    return w["words/learned"][rows] + frozen * (rows == 0)[:, None]


def nbow(w, x, _):
    return np.tanh((x @ w["word/W0"].T + w["word/b"]).sum(0))


def lstm(w, x, _):
    h = c = np.zeros(D)
    for word in x:
        g, *gates = np.split(w["input/W0"] @ word + w["state/W0"] @ h + w["b"], 4)
        o, i, f = 1 / (1 + np.exp(-np.array(gates)))
        c = i * np.tanh(g) + f * c
        h = o * np.tanh(c)
    return h


def cnn(w, tuned, frozen):
    features = []
    for width in (3, 4, 5):
        x = np.pad(np.hstack([tuned, frozen]), ((0, max(width - len(tuned), 0)), (0, 0)))
        filters = np.hstack([w[f"width{width}/tap{t}/W{c}"] for t in range(width) for c in (0, 1)])
        windows = np.array([x[i : i + width].ravel() for i in range(len(x) - width + 1)])
        features.append(np.maximum(windows @ filters.T + w[f"width{width}/tap0/b"], 0).max(0))
    return np.concatenate(features)


def dcnn(w, x, _):
    maps = (x @ w["word/W0"].T + w["word/b"])[:, :, None]  # [position, row, map]
    for layer, width, k in [("layer1", 7, max(4, math.ceil(len(x) / 2))), ("layer2", 5, 4)]:
        filters = np.array([w[f"{layer}/tap{t}"] for t in range(width)])
        filters = filters.reshape(width, -1, *maps.shape[1:])
        padded = np.pad(maps, ((width - 1, width - 1), (0, 0), (0, 0)))
        windows = np.lib.stride_tricks.sliding_window_view(padded, width, axis=0)
        wide = np.einsum("prmt,torm->pro", windows, filters)
        folded = wide[:, 0::2] + wide[:, 1::2]
        kept = np.sort(np.argsort(-folded, axis=0, kind="stable")[:k], axis=0)
        pooled = np.take_along_axis(folded, kept, axis=0)
        maps = np.tanh(pooled + w[f"{layer}/b"].reshape(pooled.shape[1:]))
    return maps.ravel()


REFERENCES = {"nbow": nbow, "lstm": lstm, "cnn": cnn, "dcnn": dcnn}


@each_baseline
@pytest.mark.parametrize("per_sentence", [False, True])
def test_every_span_has_the_value_that_numpy_gives(name, per_sentence):
    setup = Setup(name)
    expected = setup.reference(name, setup.weights)
    assert expected.shape[1] == setup.encoder.size
    np.testing.assert_allclose(setup.values(TREES, NODES, per_sentence), expected, atol=1e-5)


@each_baseline
def test_a_vector_does_not_depend_on_the_rest_of_the_batch(name):
    setup = Setup(name)
    together = setup.values(TREES, NODES)
    some = np.random.default_rng(3).choice(NODES, 20)
    np.testing.assert_allclose(setup.values(TREES, some), together[some], atol=1e-5)
    alone = [setup.values([tree], np.arange(len(tree.arities))) for tree in TREES]
    np.testing.assert_allclose(np.concatenate(alone), together, atol=1e-5)


@each_baseline
def test_batched_gradients_equal_per_sentence_ones(name):
    batched, plain = Setup(name).gradients(), Setup(name).gradients(per_sentence=True)
    for weight, gradient in batched.items():
        np.testing.assert_allclose(gradient, plain[weight], atol=1e-4, err_msg=weight)


@each_baseline
def test_gradients_match_finite_differences(name):
    setup, rng, step = Setup(name), np.random.default_rng(4), 1e-7
    mix = setup.mix()
    before = np.sum(setup.reference(name, setup.weights) * mix)
    for weight, gradient in setup.gradients().items():
        direction = rng.normal(size=gradient.shape)
        moved = setup.weights | {weight: setup.weights[weight] + step * direction}
        slope = (np.sum(setup.reference(name, moved) * mix) - before) / step
        assert np.sum(gradient * direction) == pytest.approx(slope, rel=1e-3, abs=1e-3), weight


@each_baseline
def test_a_long_root_is_right(name):
    setup = Setup(name)
    rows = np.random.default_rng(5).integers(len(WORDS), size=2000)
    tree = Tree.branching([WORDS[row] for row in rows], left=False)
    w = {key.removeprefix("encoder/"): value for key, value in setup.weights.items()}
    frozen = setup.frozen[rows + 1]
    expected = REFERENCES[name](w, tuned_vectors(w, rows + 1, frozen), frozen)
    (root,) = setup.values([tree], np.array([len(tree.arities) - 1]))
    np.testing.assert_allclose(root, expected, atol=1e-3)


def reviews():
    return [
        Tree.from_string(f"({label} (_ {noun}) ({label} (_ is) ({label} {word})))")
        for noun in ("film", "plot", "cast")
        for word, label in [("good", "pos"), ("bad", "neg")]
    ]


@each_baseline
def test_a_classifier_learns_saves_and_loads(name, tmp_path):
    trees, sizes = reviews(), {"hidden": 6, "vector_size": 10, "batch_size": 2, "rate": 0.1}
    model = dcnet.train_classifier(trees, trees, vectors=None, parser=None, cell=name, **sizes)
    model.save(tmp_path / "model.dcnet")
    loaded = list(dcnet.load(tmp_path / "model.dcnet").classify(trees))
    assert [p.label for p in loaded] == [tree.label for tree in trees]
    assert [p.probabilities for p in loaded] == [p.probabilities for p in model.classify(trees)]


@each_baseline
def test_a_matcher_learns(name):
    good, bad, *_ = reviews()
    pairs = [(a, b, "same" if a is b else "other") for a in (good, bad) for b in (good, bad)]
    sizes = {"hidden": 8, "vector_size": 8, "dropout": 0.0, "input_dropout": 0.0, "epochs": 20}
    model = dcnet.train_matcher(pairs, pairs, vectors=None, parser=None, cell=name, **sizes)
    assert [p.label for p in model.match(pair[:2] for pair in pairs)] == [p[2] for p in pairs]


def test_an_unknown_name_lists_cells_and_baselines():
    with pytest.raises(dcnet.SettingsError, match=r"'cbow'.*dc-treelstm.*nbow, lstm, dcnn, cnn"):
        dcnet.train_classifier(reviews(), vectors=None, parser=None, cell="cbow")
