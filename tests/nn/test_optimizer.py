import _dynet as dy
import numpy as np
import pytest

from dcnet.nn.graph import from_rows, new_graph
from dcnet.nn.optimizer import Optimizer
from dcnet.nn.parameters import Parameters
from dcnet.nn.settings import TrainingSettings
from tests.nn.probes import assert_all_close, assert_close, gradients, randomise

SHAPES = {"W": (2, 3), "b": (4,), "table": (3, 2)}


def optimizer(**changes):
    params = Parameters()
    for name, shape in SHAPES.items():
        (params.table if name == "table" else params.add)(name, np.zeros(shape))
    made = Optimizer(params, TrainingSettings.of({"rate": 0.1, "clip": 0, "decay": 0}, changes))
    made.start_epoch(0)
    return made


def step(optimizer, seed):
    """Update on random gradients, none of them for the table's first row, and return them."""
    random, named = np.random.default_rng(seed), optimizer.params.named
    given = {name: random.normal(size=shape) for name, shape in SHAPES.items()}
    given["table"][0] = 0
    with new_graph():
        products = [dy.cmult(named[name], dy.inputTensor(given[name])) for name in ("W", "b")]
        rows = dy.cmult(dy.lookup_batch(named["table"], [1, 2]), from_rows(given["table"][1:]))
        loss = dy.esum([dy.sum_elems(part) for part in [*products, dy.sum_batches(rows)]])
        loss.forward()
        loss.backward()
    optimizer.update()
    return given


def test_the_state_is_the_root_of_the_summed_squared_gradients():
    adagrad = optimizer()
    steps = [step(adagrad, seed) for seed in range(4)]
    expected = {name: np.sqrt(sum(given[name] ** 2 for given in steps)) for name in SHAPES}
    assert_all_close(adagrad.take_state(), expected)


@pytest.mark.parametrize("used", [False, True])
def test_a_restored_state_sizes_the_next_step(used):
    adagrad = optimizer(decay=0.5)
    if used:
        step(adagrad, 5)
    roots = {name: 1 + np.arange(np.prod(s)).reshape(s) for name, s in SHAPES.items()}
    before = randomise(adagrad.params)
    adagrad.restore(roots)
    adagrad.start_epoch(2)
    given = step(adagrad, 0)
    expected = {n: before[n] - 0.025 * g / np.hypot(roots[n], g) for n, g in given.items()}
    assert_all_close(adagrad.params.arrays(), expected)


def test_clipping_bounds_the_norm_of_the_whole_gradient():
    adagrad = optimizer(clip=0.5)
    step(adagrad, 0)
    assert_close(sum(np.sum(root**2) for root in adagrad.take_state().values()), 0.5**2)


def test_adams_first_step_moves_each_weight_by_the_rate():
    adam = optimizer(optimizer="adam")
    expected = {name: -0.1 * np.sign(given) for name, given in step(adam, 1).items()}
    assert_all_close(adam.params.arrays(), expected)


def test_the_penalty_pulls_on_every_weight_outside_the_tables():
    adagrad = optimizer(l2=0.3)
    weights = randomise(adagrad.params) | {"table": np.zeros(SHAPES["table"])}
    penalty, found = gradients(adagrad.params, adagrad.penalty)
    assert_close(penalty, 0.15 * sum(np.sum(weight**2) for weight in weights.values()))
    assert_all_close(found, {name: 0.3 * weight for name, weight in weights.items()})
