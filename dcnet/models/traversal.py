"""The two ways to run a cell over binary trees: node by node, or many trees level by level."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from dcnet.models.cells import Cell
from dcnet.nn.graph import Array, State
from dcnet.nn.store import Store
from dcnet.text.trees import Tree


def encode_tree(cell: Cell, tree: Tree, leaves: Sequence[State]) -> list[State]:
    """The state of every node of one tree, in post-order, with a call of the cell for each."""
    words = iter(leaves)
    return list(tree.fold(lambda _, __: next(words), lambda _, parts: cell.compose(*parts)))


def encode_forest(
    cell: Cell, trees: Sequence[Tree], leaves: State, rows: Array
) -> tuple[Store, Array]:
    """The states of all nodes of all trees, with a call of the cell for each level.

    Word `i` of the trees laid end to end has the state `rows[i]` of the batch `leaves`. Returns
    a store and each node's handle in it.

    Levels count down from the roots, so a child is either a word or in the level just made,
    and a gather draws on two batches at most.
    """
    arities = np.frombuffer(bytes(chain.from_iterable(tree.arities for tree in trees)), np.int8)
    inner, left = arities > 0, _left_children(arities)
    # Parents of (word, word), (word, phrase), (phrase, phrase), (phrase, word), in that order,
    # make each side's children a few runs, which the store gathers without shuffling.
    kinds = 2 * inner[left] + (inner[left] ^ np.roll(inner, 1))
    levels, nodes = [], root_nodes(trees)
    while len(nodes := nodes[inner[nodes]]):
        levels.append(nodes := nodes[kinds[nodes].argsort(kind="stable")])
        nodes = np.concatenate([left[nodes], nodes - 1])

    store, handles = Store(), np.empty(len(arities), np.intp)
    handles[~inner] = store.add(leaves)[rows]
    for nodes in reversed(levels):
        children = store.gather(handles[left[nodes]], handles[nodes - 1])
        handles[nodes] = store.add(cell.compose(*children))
    return store, handles


def root_nodes(trees: Sequence[Tree]) -> Array:
    """Where each root is among the nodes of the trees laid end to end."""
    return np.cumsum([len(tree.arities) for tree in trees]) - 1


def _left_children(arities: Array) -> Array:
    """Read post-order with a stack: a parent takes the slot that its left child held last."""
    order = (1 - arities).cumsum().argsort(kind="stable")
    left = np.zeros(len(arities), np.intp)
    left[order[1:]] = order[:-1]
    return left
