"""Labelled dependencies: arc-standard with SWAP (Nivre 2009), which can build any tree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from parsers.transitions import REDUCE_L, REDUCE_R, SHIFT, SWAP, Action, Configuration, Item

BASIC = (Action(SHIFT), Action(REDUCE_R, ("dep",)))  # with these, any sentence can be parsed


def anchors(s1: Item, s0: Item, b0: Item) -> tuple[Any, ...]:
    """The words that the network looks at."""
    return s1.head, s0.head, b0.head


def oracle(heads: Sequence[int], deprels: Sequence[str]) -> list[Action]:
    """The actions that build a tree, given as in CoNLL-U.

    A swap waits until the subtree on top can grow no further without one, which keeps swaps few
    (Nivre, Kuhlmann and Hall 2009).
    """
    parents = [head - 1 for head in heads]
    rank, component = _projective_ranks(parents), _components(parents)
    config, waiting, actions = Configuration(len(heads)), Counter(parents), []
    while config.situation():
        s1, s0, b0 = (item.head for item in config.view())
        action = Action(SHIFT)
        if len(config.stack) > 1:
            if reduction := _reduction(s1, s0, parents, waiting):
                action = Action(reduction[0], (deprels[reduction[1]],))
            elif rank[s0] < rank[s1] and (not config.buffer or component[s0] != component[b0]):
                action = Action(SWAP)
        config.apply(action.move)
        actions.append(action)
    return actions


def build(actions: Iterable[Action], words: int, root: str) -> tuple[list[int], list[str]]:
    """The heads and relations that the actions make; the word left over gets `root`."""
    heads, deprels = [0] * words, [root] * words
    stack: list[int] = []
    buffer = list(reversed(range(words)))
    for move, labels in actions:
        if move == SHIFT:
            stack.append(buffer.pop())
        elif move == SWAP:
            buffer.append(stack.pop(-2))
        else:
            dependent = stack.pop(-2 if move == REDUCE_L else -1)
            heads[dependent], deprels[dependent] = stack[-1] + 1, labels[0]
    return heads, deprels


def _reduction(
    s1: int, s0: int, parents: Sequence[int], waiting: Counter[int]
) -> tuple[int, int] | None:
    """The move and dependent of an arc that is ready, which is then counted off `waiting`."""
    for move, head, dependent in (REDUCE_L, s0, s1), (REDUCE_R, s1, s0):
        if parents[dependent] == head and not waiting[dependent]:
            waiting[head] -= 1
            return move, dependent
    return None


def _projective_ranks(parents: Sequence[int]) -> dict[int, int]:
    """Each word's place in the order of words in which no arcs would cross."""
    families: list[list[int]] = [[] for _ in parents]  # a word among its dependents
    for word, parent in enumerate(parents):
        families[word].append(word)
        if parent >= 0:
            families[parent].append(word)
    ranks: dict[int, int] = {}
    pending = [(parents.index(-1), False)]
    while pending:
        word, opened = pending.pop()
        if opened:
            ranks[word] = len(ranks)
        else:
            pending += [(member, member == word) for member in reversed(families[word])]
    return ranks


def _components(parents: Sequence[int]) -> list[int]:
    """For each word, the first word of the largest subtree around it that needs no swap."""
    config, waiting = Configuration(len(parents)), Counter(parents)
    while config.buffer:
        config.apply(SHIFT)
        while len(config.stack) > 1 and (
            reduction := _reduction(config.stack[-2].head, config.stack[-1].head, parents, waiting)
        ):
            config.apply(reduction[0])
    return [item.first for item in config.stack for _ in range(item.first, item.last + 1)]
