from functools import partial

import _dynet as dy
import numpy as np
import pytest

from dcnet.errors import ModelError, TrainingError
from dcnet.models.heads import ClassifierHead, cross_entropy
from dcnet.models.settings import ClassifierSettings
from dcnet.nn.checkpoint import Checkpoint
from dcnet.nn.graph import from_rows
from dcnet.nn.modelfile import Stored, read_model, write_model
from dcnet.nn.training import Task, fit, shuffled
from tests.models.forests import all_nodes, forest, tiny
from tests.nn.probes import assert_all_close, assert_identical, gradients

RISING = [1, 2, 3, 4]
TREES = forest()


class Run:
    """A tiny classifier whose development scores are given; `scored` has each epoch's weights."""

    def __init__(self, path, scores=RISING, data="trees", **changes):
        usual = {"cell": "dc-treelstm", "optimizer": "adagrad", "batch_size": 4, "dropout": 0.3}
        usual |= {"epochs": len(scores), "patience": 0, "average": 0.0}
        self.settings, self.encoder, self.params = tiny(ClassifierSettings, **usual | changes)
        self.head = ClassifierHead(self.params, self.settings, self.encoder.size, 3)
        self.checkpoint = Checkpoint(path, self.settings, data)
        self.path, self.scores, self.scored = path, scores, []

    def loss(self, trees):
        gold = [arity for tree in trees for arity in tree.arities]
        per_sentence = self.settings.per_sentence
        h = self.encoder(trees, all_nodes(trees), train=True, per_sentence=per_sentence)
        return cross_entropy(self.head(h, True), gold)

    def score(self):
        self.scored.append(self.params.arrays())
        return self.scores[len(self.scored) - 1]

    def keep(self, weights, _):
        write_model(self.path, Stored("classifier", {}, weights))

    def fit(self, resume=False):
        batches = partial(shuffled, TREES, self.settings.batch_size)
        task = Task(self.params, batches, self.loss, self.score, self.keep)
        self.history = fit(task, self.settings, self.checkpoint, resume=resume)
        self.weights = self.params.arrays()
        return self


class Interrupted(Run):
    def loss(self, trees):
        if len(self.scored) == 2:
            raise KeyboardInterrupt
        return super().loss(trees)


class Diverging(Run):
    def loss(self, trees):
        if len(self.scored) == 2:
            flood = from_rows(np.full((1, 100_000), np.nan))  # covers the memory of later graphs
            return flood[0] + super().loss(trees)
        return super().loss(trees)


class Singular(Run):
    def loss(self, trees):
        if len(self.scored) == 2:  # the norm of zero is finite, and its gradient is not
            return dy.l2_norm(self.params.named["output/b"] * 0) + super().loss(trees)
        return super().loss(trees)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.dcnet"


def test_an_epoch_has_each_example_once():
    batches = shuffled(range(10), 4, np.random.default_rng(0))
    order = [example for batch in batches for example in batch]
    assert sorted(map(len, batches)) == [2, 4, 4]
    assert sorted(order) == list(range(10)) != order


def test_batches_by_length_keep_long_examples_apart_from_short_ones():
    batches = shuffled(range(8), 4, np.random.default_rng(0), lengths=[2, 20] * 4)
    assert sorted(map(sorted, batches)) == [[0, 2, 4, 6], [1, 3, 5, 7]]


@pytest.mark.parametrize("optimizer", ["adagrad", "adam"])
def test_training_lowers_the_loss(path, optimizer):
    run = Run(path, optimizer=optimizer, rate=0.1, dropout=0.0)
    before, _ = gradients(run.params, partial(run.loss, TREES))
    assert gradients(run.fit().params, partial(run.loss, TREES))[0] < before / 2


def test_two_epochs_are_adagrad_on_the_mean_loss_plus_the_penalty(path):
    changes = {"batch_size": len(TREES), "dropout": 0.0, "clip": 0, "rate": 0.1, "decay": 0.5}
    run, by_hand = (Run(path, [1, 2], cell="recnn", l2=0.01, **changes) for _ in range(2))
    weights, sums = by_hand.params.arrays(), {}
    for rate in 0.1, 0.05:
        for name, total in gradients(by_hand.params, partial(by_hand.loss, TREES))[1].items():
            g = total / len(TREES) + (0 if name.startswith("words/") else 0.01 * weights[name])
            sums[name] = sums.get(name, 0) + g**2
            weights[name] = weights[name] - rate * g / np.sqrt(sums[name] + 1e-8)
        by_hand.params.assign(weights)
    assert_all_close(run.fit().weights, weights)


def test_the_later_of_two_best_epochs_is_kept_in_memory_and_on_disk(path):
    run = Run(path, [1, 5, 5, 2]).fit()
    assert run.history == [1, 5, 5, 2]
    assert_identical(run.weights, run.scored[2])
    assert_identical(read_model(path).arrays, run.scored[2])


def test_patience_counts_epochs_since_the_best(path):
    assert Run(path, [3, 1, 4, 4, 2, 9], patience=2).fit().history == [3, 1, 4, 4, 2]


def test_averaging_keeps_a_running_mean_and_leaves_training_alone(path):
    plain = Run(path).fit().scored
    mean = plain[0]
    for past, new in zip([1 / 3, 2 / 4, 0.55], plain[1:], strict=True):
        mean = {name: past * mean[name] + (1 - past) * new[name] for name in new}
    assert_all_close(Run(path, average=0.55).fit().weights, mean)


def test_the_seed_decides_the_weights(path):
    first, other, again = (Run(path, [1], seed=seed).fit().weights for seed in (0, 1, 0))
    assert_identical(again, first)
    assert not np.array_equal(other["output/W0"], first["output/W0"])


@pytest.mark.parametrize("optimizer", ["adagrad", "adam"])
def test_per_sentence_training_equals_batched(path, optimizer):
    changes = {"optimizer": optimizer, "dropout": 0.0, "l2": 0.01}
    batched, singly = (Run(path, [1, 2], per_sentence=p, **changes).fit() for p in (False, True))
    assert_all_close(singly.weights, batched.weights)


@pytest.mark.parametrize("changes", [{}, {"average": 0.5, "decay": 0.1, "l2": 0.01}])
def test_adagrad_resumes_bit_for_bit(path, changes):
    with pytest.raises(KeyboardInterrupt):
        Interrupted(path, **changes).fit()
    resumed = Run(path, RISING[2:], epochs=4, **changes).fit(resume=True)
    assert resumed.history == RISING
    assert_identical(resumed.weights, Run(path, **changes).fit().weights)


def test_adam_resumes_from_the_last_weights(path):
    first = Run(path, [2, 1], optimizer="adam").fit()
    resumed, starts = Run(path, [3], epochs=3, optimizer="adam"), []
    loss = resumed.loss

    def watched(trees):
        starts.append(resumed.params.named["output/W0"].as_array())
        return loss(trees)

    resumed.loss = watched
    assert resumed.fit(resume=True).history == [2, 1, 3]
    assert np.array_equal(starts[0], first.scored[1]["output/W0"])


@pytest.mark.parametrize("epochs", [2, 3])
def test_a_resumed_run_keeps_the_earlier_best(path, epochs):
    first = Run(path, [9, 1]).fit()
    assert_identical(Run(path, [5], epochs=epochs).fit(resume=True).weights, first.scored[0])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"batch_size": 5}, "had batch_size = 4"), ({"data": "more"}, "had other examples")],
)
def test_another_run_cannot_be_resumed(path, changes, cause):
    Run(path, [1]).fit()
    with pytest.raises(ModelError, match=rf"model\.dcnet\.checkpoint: .*{cause}"):
        Run(path, **changes).fit(resume=True)


def test_resuming_does_not_overwrite_a_model_without_a_checkpoint(path):
    run = Run(path, [1]).fit()
    run.checkpoint.path.unlink()
    with pytest.raises(ModelError, match="no checkpoint"):
        Run(path).fit(resume=True)
    assert_identical(read_model(path).arrays, run.weights)


def test_resuming_nothing_starts_from_the_beginning(path, caplog):
    assert Run(path, [1]).fit(resume=True).history == [1]
    assert "from the beginning" in caplog.text


def test_a_nan_loss_stops_training_with_the_last_good_model_intact(path):
    run = Diverging(path)
    with pytest.raises(TrainingError, match=r"nan in epoch 3.*--rate"):
        run.fit()
    assert_identical(read_model(path).arrays, run.scored[1])


@pytest.mark.parametrize("clip", [0, 5])
def test_a_nan_gradient_under_a_finite_loss_does_the_same(path, clip):
    run = Singular(path, clip=clip, batch_size=len(TREES))
    with pytest.raises(TrainingError, match=r"in epoch 3.*--rate"):
        run.fit()
    assert_identical(read_model(path).arrays, run.scored[1])


@pytest.mark.parametrize("cell", ["dc-treelstm", "mv-recnn", "rntn"])
def test_graphs_after_a_nan_are_clean(path, cell):
    clean = Run(path, [1], cell=cell, context=2, l2=0.01).fit()
    with pytest.raises(TrainingError):
        Diverging(path).fit()
    assert_identical(Run(path, [1], cell=cell, context=2, l2=0.01).fit().weights, clean.weights)
