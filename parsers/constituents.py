"""Labelled constituents, in one SHIFT for each word and one REDUCE_R for each join.

An action carries the labels of every phrase over exactly the span that it makes: none while a
wide phrase is still taking in children, and several for a unary chain.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from dcnet.text.trees import Tree, TreeBuilder
from parsers.transitions import REDUCE_R, SHIFT, Action, Item

ROOT = "ROOT"
BASIC = (Action(SHIFT), Action(REDUCE_R))  # with these, any sentence can be parsed


def anchors(s1: Item, s0: Item, b0: Item) -> tuple[Any, ...]:
    """The words that the network looks at: those that open each item, and so bound its span."""
    return s1.first, s0.first, s0.last, b0.first


def oracle(tree: Tree) -> list[Action]:
    """The actions that build a tree. Its top node is left out if it is `ROOT` or `TOP`."""

    def inner(label: str | None, children: list[list[Action]]) -> list[Action]:
        actions, *others = children
        for child in others:
            actions += [*child, Action(REDUCE_R)]
        if label and label not in (ROOT, "TOP"):
            actions[-1] = Action(actions[-1].move, (*actions[-1].labels, label))
        return actions

    *_, actions = tree.fold(lambda _, __: [Action(SHIFT)], inner)
    return actions


def build(actions: Iterable[Action], words: Sequence[str], tags: Sequence[str | None]) -> Tree:
    """The tree that the actions make, under `ROOT`."""
    builder, leaves = TreeBuilder(), zip(tags, words)
    stack: list[int] = []  # for each item, how many of its nodes still lack a parent
    for move, labels in actions:
        if move == SHIFT:
            builder.leaf(*next(leaves))
            stack.append(1)
        else:
            stack.append(stack.pop() + stack.pop())
        for label in labels:
            builder.node(label, stack[-1])
            stack[-1] = 1
    builder.node(ROOT, stack[0])
    return builder.tree()
