import numpy as np
import pytest

from dcnet.errors import ModelError
from dcnet.nn.graph import best_rows, from_rows, new_graph, to_rows
from dcnet.nn.layers import Affine, split
from dcnet.nn.parameters import Parameters
from tests.models import reference
from tests.nn.probes import assert_close, assert_identical, randomise, values


@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (4, 1), (3, 5)])
def test_rows_go_into_a_graph_and_come_back(shape):
    rows = np.arange(np.prod(shape)).reshape(shape[::-1]).T
    assert values(lambda: from_rows(rows)).tolist() == rows.tolist()


@pytest.mark.parametrize("items", [1, 6])
def test_best_rows_is_the_argmax(items):
    rows = np.random.default_rng(0).normal(size=(items, 4))
    with new_graph():
        assert best_rows(from_rows(rows)).tolist() == rows.argmax(1).tolist()


@pytest.mark.parametrize("items", [1, 4])
@pytest.mark.parametrize("count", [1, 2, 3, 6])
def test_split_cuts_each_vector_into_equal_parts(items, count):
    rows = np.arange(6 * items).reshape(items, 6)
    with new_graph():
        parts = [to_rows(part).tolist() for part in split(from_rows(rows), count)]
    assert parts == [part.tolist() for part in np.hsplit(rows, count)]


@pytest.mark.parametrize("bias", [False, True])
def test_affine_is_one_matrix_over_the_joined_inputs(bias):
    params, random = Parameters(), np.random.default_rng(0)
    affine = Affine(params["map"], [2, 3], 4, bias=bias)
    weights, x, y = randomise(params), random.normal(size=(5, 2)), random.normal(size=(5, 3))
    expected = [reference.affine(weights, "map", *inputs) for inputs in zip(x, y)]
    assert_close(values(lambda: affine(from_rows(x), from_rows(y))), expected)


def filled(params):
    params["layer"].add("W", np.arange(6).reshape(2, 3))
    params.table("table", np.arange(8).reshape(4, 2))
    return params


def test_weights_read_back_by_name_in_their_own_shapes():
    expected = {"layer/W": np.arange(6).reshape(2, 3), "table": np.arange(8).reshape(4, 2)}
    assert_identical(filled(Parameters()).arrays(), expected)


def test_a_long_table_reads_back_whole():
    params, first = Parameters(), np.arange(2050).reshape(1025, 2)
    params.table("table", first)
    assert_identical(params.arrays(), {"table": first})


def test_tables_are_counted_only_on_request():
    params = filled(Parameters())
    assert (params.count(), params.count(tables=True)) == (6, 14)


def test_stored_weights_take_the_place_of_first_values():
    stored = {"layer/W": np.ones((2, 3)), "table": -np.ones((4, 2))}
    assert_identical(filled(Parameters(stored=stored)).arrays(), stored)


@pytest.mark.parametrize("stored", [{}, {"layer/W": np.ones((3, 2))}])
def test_stored_weights_that_do_not_fit_are_refused(stored):
    with pytest.raises(ModelError, match=r"'layer/W' of shape \(2, 3\)"):
        filled(Parameters(stored=stored))


def test_two_weights_cannot_share_a_name():
    with pytest.raises(ValueError, match="layer/W"):
        filled(filled(Parameters()))


@pytest.mark.parametrize(("initial", "limit"), [("glorot", (6 / 90) ** 0.5), ("uniform", 0.1)])
def test_first_weights_fill_their_range(initial, limit):
    params = Parameters(initial=initial)
    Affine(params, [20, 30], 40)
    assert 0.95 * limit < abs(params.arrays()["W0"]).max() <= limit


def test_a_layer_outlives_the_parameters_that_made_it():
    affine = Affine(Parameters(stored={"W0": np.eye(2) * 3, "b": np.ones(2)}), [2], 2)
    assert values(lambda: affine(from_rows(np.array([[1, 2]])))).tolist() == [[4, 7]]
