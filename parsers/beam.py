"""Beam search, and global training with early update (Andor et al. 2016)."""

from collections.abc import Sequence

import _dynet as dy
import numpy as np

from dcnet.nn.graph import Array, Expression, from_rows, pick, to_rows
from dcnet.nn.store import Store
from parsers.greedy import by_step
from parsers.lockstep import Lockstep
from parsers.machine import ILLEGAL


def decode(run: Lockstep, width: int, normalise: bool) -> list[list[int]]:
    """The numbers of the actions in each sentence's best parse.

    A locally trained machine needs `normalise`, to add up log-probabilities and not raw scores.
    """
    parses, masks = run.start, from_rows(run.machine.masks)
    totals = np.zeros(len(parses.sentence))
    best, histories = np.full_like(totals, -np.inf), np.empty_like(parses.history)
    while len(totals):
        scores, situations = run.scores(parses)
        scores += pick(masks, situations)
        table = totals[:, None] + to_rows(dy.log_softmax(scores) if normalise else scores)
        parents, actions = _prune(table, parses.sentence, width)
        totals = table[parents, actions]
        parses, ended = run.advance(parses.take(parents), actions)
        for row in ended.nonzero()[0]:
            if totals[row] > best[sentence := parses.sentence[row]]:
                best[sentence], histories[sentence] = totals[row], parses.history[row]
        parses, totals = parses.take(~ended), totals[~ended]
    return run.actions(histories)


def global_loss(run: Lockstep, gold: Sequence[Sequence[int]], width: int) -> Expression:
    """The negative log-probability of the gold path among the paths that the beam kept.

    A sentence stops at the step where its gold path falls off the beam: the early update.
    """
    parses, oracle, step = run.start, iter(by_step(gold)), np.full(len(gold), -1)
    totals, is_gold = dy.zeros(1, batch_size=len(gold)), np.ones(len(gold), bool)
    store, finals = Store(), []  # the last total of each path, with its sentence and if it is gold
    while len(is_gold):
        step = next(oracle, step)
        scores, situations = run.scores(parses)
        table = to_rows(totals) + to_rows(scores) + run.machine.masks[situations]
        parents, actions = _prune(table, parses.sentence, width)
        on_path = is_gold[parents] & (actions == step[parses.sentence[parents]])
        fallen = np.setdiff1d(is_gold.nonzero()[0], parents[on_path])
        stopping = parses.sentence[fallen]
        parents, actions = np.append(parents, fallen), np.append(actions, step[stopping])
        is_gold = np.append(on_path, np.ones(len(fallen), bool))
        totals = pick(totals, parents) + dy.pick_batch(pick(scores, parents), actions.tolist())
        parses, ended = run.advance(parses.take(parents), actions)
        ended |= np.isin(parses.sentence, stopping)
        finals.append(np.stack([store.add((totals,)), parses.sentence, is_gold])[:, ended])
        going = (~ended).nonzero()[0]
        parses, is_gold, totals = (
            parses.take(going),
            is_gold[going],
            pick(totals, going) if len(going) else None,
        )
    handles, sentences, golden = np.concatenate(finals, axis=1)
    losses = []
    for own in (sentences == number for number in range(len(gold))):
        ((rivals,),) = store.gather(handles[own])
        rivals = dy.reshape(rivals, (int(own.sum()),), 1)
        losses.append(dy.pickneglogsoftmax(rivals, int(golden[own].argmax())))
    return dy.esum(losses)


def _prune(table: Array, sentences: Array, width: int) -> tuple[Array, Array]:
    """The rows and columns of each sentence's `width` highest legal entries."""
    few = min(width, table.shape[1])
    actions = np.argpartition(-table, few - 1, axis=1)[:, :few].ravel()
    parents = np.arange(len(table)).repeat(few)
    totals, owners = table[parents, actions], sentences[parents]
    order = np.lexsort((-totals, owners))
    rank = np.arange(len(order)) - np.searchsorted(owners[order], owners[order])
    kept = order[(rank < width) & (totals[order] > ILLEGAL / 2)]
    return parents[kept], actions[kept]
