import math

import pytest

from dcnet.text.linear import SCALE, decide, fit


def test_without_penalties_a_weight_is_the_log_odds():
    weights = fit([(("a",), True)] * 30 + [(("a",), False)] * 10, {}, l1=0, l2=0)
    assert weights["a"] / SCALE == pytest.approx(math.log(3), abs=1 / SCALE)


def test_the_prior_holds_only_where_the_examples_are_silent():
    weights = fit([(("seen",), False)] * 50, {"seen": 2, "unseen": 2}, l1=0.1, l2=0.1)
    assert not decide(weights, ("seen",))
    assert decide(weights, ("unseen", "unknown"))


def test_a_feature_that_tells_nothing_is_left_out():
    examples = [((signal, noise), signal == "yes") for signal in ("yes", "no") for noise in "ab"]
    assert set(fit(examples * 9, {}, l1=0.1, l2=0.1)) == {"yes", "no"}
