import _dynet as dy
import numpy as np
import pytest

from dcnet.nn.graph import from_rows
from dcnet.nn.lstm import BiLstm, Lstm, Packing
from dcnet.nn.parameters import Parameters
from tests.models import reference
from tests.nn.probes import assert_close, assert_finite_differences, gradients, randomise, values

LENGTHS = [[1], [4], [1, 1], [2, 5, 1, 5, 3]]


def inputs(count):
    random = np.random.default_rng(count)
    return random.normal(size=(count, 2)), random.normal(size=(count, 3))


def singly(xs):
    return [tuple(from_rows(part[None]) for part in x) for x in zip(*xs)]


def expected_outputs(weights, xs, lengths):
    items, outputs = list(zip(*xs)), []
    for length in lengths:
        outputs += reference.bilstm(weights, items[len(outputs) : len(outputs) + length])
    return np.array([np.concatenate(pair) for pair in outputs])


def batched(lstm, xs, lengths, rows=None):
    outputs = lstm.transduce_batch(tuple(map(from_rows, xs)), Packing(lengths), rows)
    return dy.concatenate(list(outputs))


@pytest.fixture
def bilstm():
    params = Parameters()
    return BiLstm(params, [2, 3], 4), params, randomise(params)


@pytest.mark.parametrize("lengths", LENGTHS)
def test_packing_reads_the_longest_sequences_first_from_each_end(lengths):
    sequences = np.split(np.arange(sum(lengths)), np.cumsum(lengths)[:-1])
    sequences.sort(key=len, reverse=True)
    packing = Packing(lengths)
    for order, way in zip(packing.orders, (1, -1), strict=True):
        expected = [[s[::way][t] for s in sequences if t < len(s)] for t in range(max(lengths))]
        assert [order[step].tolist() for step in packing.steps] == expected


def test_an_lstm_follows_its_equations():
    params, xs = Parameters(), inputs(5)
    lstm = Lstm(params, [2, 3], 4)
    expected = reference.lstm(randomise(params), zip(*xs))
    assert_close(values(lambda: dy.concatenate_to_batch(lstm.transduce(singly(xs)))), expected)


def test_a_bilstm_reads_one_sequence_both_ways(bilstm):
    (lstm, _, weights), xs = bilstm, inputs(5)

    def outputs():
        return dy.concatenate_to_batch([dy.concatenate([*p]) for p in lstm.transduce(singly(xs))])

    assert_close(values(outputs), expected_outputs(weights, xs, [5]))


@pytest.mark.parametrize("lengths", LENGTHS)
def test_a_bilstm_reads_each_sequence_of_a_batch_alone(bilstm, lengths):
    (lstm, _, weights), xs = bilstm, inputs(sum(lengths))
    assert_close(values(lambda: batched(lstm, xs, lengths)), expected_outputs(weights, xs, lengths))


def test_positions_can_share_an_input(bilstm):
    (lstm, _, weights), xs, rows = bilstm, inputs(3), np.array([2, 0, 0, 1, 2, 2])
    expected = expected_outputs(weights, [x[rows] for x in xs], [2, 4])
    assert_close(values(lambda: batched(lstm, xs, [2, 4], rows)), expected)


def test_batched_gradients_match_finite_differences(bilstm):
    (lstm, params, weights), xs, lengths = bilstm, inputs(8), [2, 5, 1]
    _, found = gradients(
        params, lambda: dy.sum_batches(dy.squared_norm(batched(lstm, xs, lengths)))
    )
    assert_finite_differences(
        found, lambda w: np.sum(expected_outputs(w, xs, lengths) ** 2), weights
    )
