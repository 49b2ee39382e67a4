from itertools import product

import numpy as np
import pytest

from experiments.neurons import auc, detector


def test_auc_counts_the_pairs_in_order():
    z, members = np.random.default_rng(0).integers(5, size=(12, 3)), np.arange(12) < 4
    wins = [(a > b) + (a == b) / 2 for a, b in product(z[members], z[~members])]
    assert auc(z, members) == pytest.approx(np.mean(wins, axis=0))


def test_a_planted_neuron_is_found_and_noise_scores_as_chance():
    z, members = np.random.default_rng(0).normal(size=(2000, 30)), np.arange(2000) % 4 == 0
    assert detector(z, members).auc == pytest.approx(0.5, abs=0.06)
    z[members, 7] -= 10
    assert detector(z, members) == (7, -1, 1.0, 500)
