import _dynet as dy
import numpy as np
import pytest

from dcnet.nn.graph import from_rows, new_graph, to_rows
from dcnet.nn.parameters import Parameters
from dcnet.nn.store import Ledger, Store
from tests.nn.probes import gradients


def test_a_ledger_is_a_list_of_rows_however_far_it_grows():
    random, ledger, rows = np.random.default_rng(0), Ledger(3), []
    for mark, size in enumerate([1, 1023, 1, 5000, 7]):
        first, second = random.integers(-9, 99, (2, size))
        assert ledger.append(first, second, mark).tolist() == [len(rows) + i for i in range(size)]
        rows += [[a, b, mark] for a, b in zip(first, second)]
    asked = random.permutation(len(rows)).repeat(2)
    assert ledger[asked].T.tolist() == [rows[i] for i in asked]


@pytest.mark.parametrize("sizes", [[1], [6], [1, 1], [3, 1, 5, 2]])
@pytest.mark.parametrize("parts", [None, 1])
def test_a_store_is_a_list_of_states(sizes, parts):
    random, store, states = np.random.default_rng(0), Store(), []
    with new_graph():
        for size in sizes:
            h, c = random.integers(99, size=(size, 2)), random.integers(99, size=(size, 3))
            handles = store.add((from_rows(h), from_rows(c)))
            assert handles.tolist() == [len(states) + i for i in range(size)]
            states += zip(h.tolist(), c.tolist())
            for lengths in [1], [9], [4, 4], [2, 1, 7]:
                groups = [random.integers(len(states), size=n) for n in lengths]
                for group, found in zip(groups, store.gather(*groups, parts=parts), strict=True):
                    rows = list(zip(*(to_rows(part).tolist() for part in found)))
                    assert rows == [states[handle][:parts] for handle in group]


def test_a_state_gets_a_gradient_for_each_time_it_is_gathered():
    params = Parameters()
    table = params.table("table", np.ones((5, 1)))

    def loss():
        store = Store()
        for rows in [0, 1], [2], [3, 4]:
            store.add((dy.lookup_batch(table, rows),))
        (left,), (right,) = store.gather(np.array([4, 0, 4]), np.array([2, 4, 0]))
        return dy.sum_batches(left + right * 10)

    assert gradients(params, loss)[1]["table"].ravel().tolist() == [11, 0, 10, 0, 12]
