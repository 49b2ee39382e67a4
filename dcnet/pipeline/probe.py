"""Reading the meta network's `z` at every node of a model's trees."""

from collections.abc import Sequence
from copy import copy
from itertools import chain
from typing import Any

import numpy as np

from dcnet.errors import ModelError, SettingsError
from dcnet.models.cells import Cell
from dcnet.models.dynamic import Dynamic
from dcnet.nn.graph import Array, Expression, State, new_graph, to_rows
from dcnet.pipeline.loading import load
from dcnet.pipeline.tree_model import TreeModel
from dcnet.text.files import is_source
from dcnet.text.trees import Tree


class _Probe(Cell):
    """A dynamic cell with `z` in front of its state, where an encoder looks for `h`."""

    def __init__(self, cell: Dynamic) -> None:
        self.cell = cell

    def leaf(self, x: Expression) -> State:
        return self._with_z(self.cell.leaf(x))

    def compose(self, left: State, right: State) -> State:
        return self._with_z(self.cell.compose(left[1:], right[1:]))

    def _with_z(self, state: State) -> State:
        return self.cell.z(state[len(state) // 2 :]), *state


def tree_model(model: Any) -> Any:
    """A classifier or matcher, given as itself or by its name or path."""
    loaded = load(model) if is_source(model) else model
    if not isinstance(loaded, TreeModel):
        kind = getattr(loaded, "kind", type(loaded).__name__)
        raise ModelError(f"only a classifier or a matcher can be explained, and this is a {kind}")
    return loaded


def is_dynamic(model: Any) -> bool:
    """Whether the model has a meta network."""
    return isinstance(getattr(model.encoder, "cell", None), Dynamic)


def no_neurons(cell: str) -> ModelError:
    """The error for asking a static cell or a baseline about `z`."""
    return ModelError(
        f"the cell {cell} has no meta network, and so no neurons; dc-treelstm and dc-recnn have"
    )


def check_neuron(neuron: int, size: int) -> None:
    """Refuse a number that no neuron has."""
    if not 0 <= neuron < size:
        raise SettingsError(f"neuron must be from 0 to {size - 1}, not {neuron}")


def z_of(model: Any, trees: Sequence[Tree]) -> Array:
    """A row for each node of the trees laid end to end, from one graph; NaN where there is none."""
    encoder = copy(model.encoder)
    encoder.cell = _Probe(encoder.cell)
    leaves = np.fromiter(chain.from_iterable(tree.arities for tree in trees), np.intp) == 0
    with new_graph():
        z = to_rows(encoder(trees, np.arange(len(leaves)), train=False)).copy()
    if not z[leaves].any():  # as in DC-RecNN, whose meta network starts above the words
        z[leaves] = np.nan
    return z
