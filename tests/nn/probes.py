"""Ways to set a network's weights, and to read and compare its values and gradients."""

import numpy as np

from dcnet.nn.graph import new_graph, to_rows
from dcnet.text.vocabulary import Pretrained


def pretrained(keys, size):
    """Random vectors for `keys`."""
    table = Pretrained.zeros(size, keys)
    table.codes[1:] = np.random.default_rng(0).integers(-127, 128, (len(keys), size))
    table.scales[1:] = 1 / 127
    return table


def randomise(params, seed=0, limit=0.7):
    """Set every weight at random, so that no zero hides a term. Returns them in float64."""
    random = np.random.default_rng(seed)
    params.assign({n: random.uniform(-limit, limit, w.shape()) for n, w in params.named.items()})
    return {name: array.astype(float) for name, array in params.arrays().items()}


def values(make):
    """The rows of the batch that `make` builds, in a graph of its own."""
    with new_graph():
        return to_rows(make())


def gradients(params, *losses):
    """The sum of the losses, each built in a graph of its own, and each weight's gradient."""
    total = 0.0
    for make in losses:
        with new_graph():
            loss = make()
            total += loss.value()
            loss.backward()
    found = {n: w.grad_as_array().reshape(w.shape()) for n, w in params.named.items()}
    for weight in params.named.values():
        weight.scale_gradient(0)
    return total, found


def assert_close(actual, expected, name=""):
    """Equal but for the rounding of float32."""
    assert np.shape(actual) == np.shape(expected), name
    np.testing.assert_allclose(actual, expected, 1e-4, 2e-5, equal_nan=False, err_msg=name)


def assert_all_close(actual, expected):
    assert actual.keys() == expected.keys()
    for name in expected:
        assert_close(actual[name], expected[name], name)


def assert_identical(actual, expected):
    assert actual.keys() == expected.keys()
    for name in expected:
        np.testing.assert_array_equal(actual[name], expected[name], err_msg=name)


def assert_finite_differences(found, loss, weights, step=1e-6):
    """Each gradient predicts how `loss(weights)` changes along a random direction."""
    random = np.random.default_rng(0)
    for name, weight in weights.items():
        way = random.normal(size=weight.shape)
        way /= np.linalg.norm(way)
        above, below = (loss(weights | {name: weight + s * way}) for s in (step, -step))
        assert_close(np.sum(found[name] * way), (above - below) / (2 * step), name)
