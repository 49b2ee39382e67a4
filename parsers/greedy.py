"""One parse for each sentence: the best action at each step, or in training the oracle's."""

from collections.abc import Iterator, Sequence

import _dynet as dy
import numpy as np

from dcnet.models.heads import cross_entropy
from dcnet.nn.graph import Array, Expression, best_rows, from_rows, pick
from parsers.lockstep import Lockstep


def decode(run: Lockstep) -> list[list[int]]:
    """The numbers of each sentence's actions."""
    parses, masks = run.start, from_rows(run.machine.masks)
    histories = np.empty_like(parses.history)
    while len(parses.sentence):
        scores, situations = run.scores(parses)
        parses, ended = run.advance(parses, best_rows(scores + pick(masks, situations)))
        if ended.any():
            histories[parses.sentence] = parses.history
            parses = parses.take(~ended)
    return run.actions(histories)


def local_loss(run: Lockstep, gold: Sequence[Sequence[int]]) -> Expression:
    """The cross-entropy of each of the oracle's actions, given those before it."""
    return dy.esum([cross_entropy(scores, actions) for scores, _, actions in _follow(run, gold)])


def agreement(run: Lockstep, gold: Sequence[Sequence[int]]) -> Array:
    """For each of the oracle's actions, whether it is the best legal one after those before it."""
    masks = from_rows(run.machine.masks)
    steps = _follow(run, gold)
    return np.concatenate([best_rows(s + pick(masks, rows)) == own for s, rows, own in steps])


def _follow(
    run: Lockstep, gold: Sequence[Sequence[int]]
) -> Iterator[tuple[Expression, Array, Array]]:
    """Take the oracle's actions, and yield each step's scores, situations and actions."""
    parses = run.start
    for step in by_step(gold):
        actions = step[parses.sentence]
        yield *run.scores(parses), actions
        parses, ended = run.advance(parses, actions)
        parses = parses.take(~ended)


def by_step(gold: Sequence[Sequence[int]]) -> Array:
    """The actions as a (steps, sentences) array, with -1 after a sentence's last."""
    table = np.full((max(map(len, gold)), len(gold)), -1)
    for sentence, actions in enumerate(gold):
        table[: len(actions), sentence] = actions
    return table
