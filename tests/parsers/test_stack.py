import re
from pathlib import Path

import numpy as np
import pytest

from dcnet.nn.graph import from_rows, new_graph, to_rows
from dcnet.nn.lstm import Lstm
from dcnet.nn.parameters import Parameters
from parsers.stack import StackRNN, StackRNNs
from tests.models import reference
from tests.nn.probes import assert_close, randomise

XS = np.random.default_rng(0).normal(size=(9, 2))


@pytest.fixture
def params():
    return Parameters()


@pytest.fixture
def lstm(params):
    return Lstm(params, [2], 3)


def test_the_embedding_is_an_lstm_over_what_the_stack_holds(params, lstm):
    weights, random, held = randomise(params), np.random.default_rng(0), []
    with new_graph():
        stack = StackRNN(lstm)
        for _ in range(60):
            outputs = [np.zeros(3), *reference.lstm(weights, [(XS[i],) for i in held])]
            assert_close(to_rows(stack.embedding())[0], outputs[-1])
            assert len(stack) == len(held)
            if held and random.random() < 0.45:
                assert stack.pop() == held.pop()
            else:
                held.append(random.integers(len(XS)))
                stack.push(from_rows(XS[held[-1:]]), value=held[-1])


def test_popping_an_empty_stack_fails_and_leaves_it_usable(lstm):
    with new_graph():
        stack = StackRNN(lstm)
        with pytest.raises(IndexError):
            stack.pop()
        assert stack.embedding().vec_value() == [0, 0, 0]


def test_stacks_in_lock_step_are_single_stacks_even_when_they_branch(lstm):
    random = np.random.default_rng(0)
    moves = "pop push push branch push pop pop push branch push push pop pop pop pop"

    def single(values):
        stack = StackRNN(lstm)
        for value in values:
            stack.push(from_rows(XS[[value]]))
        return stack.embedding().vec_value()

    with new_graph():
        stacks, tops, held = StackRNNs(lstm, nothing=-1), np.full(4, StackRNNs.EMPTY), [[]] * 4
        for move in moves.split():
            if move == "branch":
                tops, held = (
                    np.append(tops[[1, 1, 3]], StackRNNs.EMPTY),
                    [held[1], held[1], held[3], []],
                )
            elif move == "push":
                values = random.integers(len(XS), size=4)
                tops = stacks.push(tops, from_rows(XS[values]), values=values)
                held = [[*old, value] for old, value in zip(held, values)]
            else:
                tops, values = stacks.pop(tops)
                assert values.tolist() == [old[-1] if old else -1 for old in held]
                held = [old[:-1] for old in held]
            assert_close(to_rows(stacks.embedding(tops)), list(map(single, held)))


def test_the_manuals_example_runs():
    manual = (Path(__file__).parents[2] / "docs" / "parsers.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names := {})
    assert names["stack"].values == ["saw"]
