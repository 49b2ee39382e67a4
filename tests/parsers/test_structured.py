from itertools import pairwise, product

import _dynet as dy
import numpy as np
import pytest

from dcnet.nn.lstm import Packing
from dcnet.nn.parameters import Parameters
from parsers import structured
from parsers.viterbi import viterbi
from tests.nn.probes import assert_close, assert_finite_differences, gradients, randomise


class Case:
    """Random scores for a batch of sentences, with every tagging of each written out."""

    def __init__(self, tags, lengths):
        self.tags, self.packing, self.params = tags, Packing(lengths), Parameters()
        self.table = self.params.table("emissions", np.zeros((sum(lengths), tags)))
        self.bigrams = self.params.add("bigrams", np.zeros((tags + 1, tags + 1)))
        self.weights = randomise(self.params, sum(lengths), limit=2)
        self.gold = np.random.default_rng(0).integers(tags, size=sum(lengths))
        self.sentences = np.split(np.arange(sum(lengths)), np.cumsum(lengths)[:-1])

    def scores(self, weights, words):
        return {
            tagging: weights["emissions"][words, tagging].sum()
            + sum(weights["bigrams"][b, a] for a, b in pairwise((-1, *tagging, -1)))
            for tagging in product(range(self.tags), repeat=len(words))
        }

    def expected(self, loss, weights):
        total = 0
        for words in self.sentences:
            scores, gold = self.scores(weights, words), self.gold[words]
            log_z, own = np.logaddexp.reduce(list(scores.values())), scores[tuple(gold)]
            total += {
                "log_partition": log_z,
                "crf": log_z - own,
                "perceptron": max(scores.values()) - own,
                "margin": max(s + np.sum(gold != tags) for tags, s in scores.items()) - own,
            }[loss]
        return total

    def found(self, loss):
        def build():
            emissions = dy.lookup_batch(self.table, range(len(self.gold)))
            gold = [] if loss == "log_partition" else [self.gold]
            return getattr(structured, loss)(emissions, self.bigrams, *gold, self.packing)

        return gradients(self.params, build)


@pytest.fixture(
    scope="module",
    params=[(3, [1]), (3, [4]), (2, [1, 1]), (3, [2, 4, 1, 4, 3]), (1, [2, 1])],
    ids=str,
)
def case(request):
    return Case(*request.param)


@pytest.fixture(params=["log_partition", "crf", "perceptron", "margin"])
def loss(request):
    return request.param


def test_viterbi_finds_each_sentences_best_tagging(case):
    tables = [case.scores(case.weights, words) for words in case.sentences]
    best = [tag for scores in tables for tag in max(scores, key=scores.get)]
    assert (
        viterbi(case.weights["emissions"], case.weights["bigrams"], case.packing).tolist() == best
    )


def test_the_loss_equals_an_enumeration(case, loss):
    assert_close(case.found(loss)[0], case.expected(loss, case.weights))


def test_the_gradient_is_that_of_the_enumeration(case, loss):
    assert_finite_differences(case.found(loss)[1], lambda w: case.expected(loss, w), case.weights)


@pytest.mark.parametrize(("lead", "perceptron", "margin"), [(2, 0, 0), (0.25, 0, 3 * 0.75)])
def test_only_the_margin_loss_objects_to_a_narrow_lead(lead, perceptron, margin):
    case = Case(3, [2, 1])
    case.params.assign({"emissions": lead * np.eye(3)[case.gold], "bigrams": np.zeros((4, 4))})
    assert (case.found("perceptron")[0], case.found("margin")[0]) == (perceptron, margin)
