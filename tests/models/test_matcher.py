from functools import partial

import pytest

from dcnet.models.heads import MatcherHead, cross_entropy
from dcnet.models.settings import MatcherSettings
from dcnet.models.traversal import root_nodes
from tests.models import reference
from tests.models.forests import forest, reference_states, tiny
from tests.nn.probes import (
    assert_all_close,
    assert_close,
    assert_finite_differences,
    gradients,
    randomise,
    values,
)

PAIRS = list(zip(forest()[:4], forest()[4:]))
GOLD = [0, 2, 1, 2]


class Case:
    def __init__(self, cell, compare):
        self.settings, self.encoder, self.params = tiny(
            MatcherSettings, cell=cell, compare=compare, mlp=6
        )
        self.head = MatcherHead(self.params, self.settings, self.encoder.size, 3)
        self.weights = randomise(self.params, limit=0.5)

    def scores(self, pairs, train, per_sentence):
        trees = [tree for pair in pairs for tree in pair]
        roots = self.encoder(trees, root_nodes(trees), train=train, per_sentence=per_sentence)
        return self.head(roots, train)

    def loss(self, pairs, gold, per_sentence=False):
        return cross_entropy(self.scores(pairs, True, per_sentence), gold)

    def expected(self, weights):
        roots = [[reference_states(weights, self.settings, t)[-1] for t in pair] for pair in PAIRS]
        return [reference.match(weights, a, b, self.settings.compare) for a, b in roots]


@pytest.fixture(scope="module", params=["full", "concat"])
def compare(request):
    return request.param


@pytest.fixture(scope="module", params=reference.CELLS)
def case(request, compare):
    return Case(request.param, compare)


@pytest.mark.parametrize("per_sentence", [False, True])
def test_scores_follow_the_equations(case, per_sentence):
    scores = values(lambda: case.scores(PAIRS, train=False, per_sentence=per_sentence))
    assert_close(scores, case.expected(case.weights))


def test_batched_and_per_sentence_gradients_agree(case):
    _, batched = gradients(case.params, partial(case.loss, PAIRS, GOLD))
    singly = [partial(case.loss, [pair], [label], True) for pair, label in zip(PAIRS, GOLD)]
    assert_all_close(batched, gradients(case.params, *singly)[1])


def test_gradients_match_finite_differences(compare):
    case = Case("dc-recnn", compare)
    _, found = gradients(case.params, partial(case.loss, PAIRS, GOLD))
    assert_finite_differences(
        found, lambda weights: reference.cross_entropy(case.expected(weights), GOLD), case.weights
    )
