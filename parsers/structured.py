"""The tutorial's global losses, over whole taggings. Each is summed over the sentences.

`emissions` is a batch with a score per tag for every word, and `bigrams` is as in `viterbi`.
"""

import _dynet as dy
import numpy as np

from dcnet.nn.graph import Array, Expression, batch_size, pick, to_rows
from dcnet.nn.lstm import Packing
from parsers.viterbi import viterbi


def perceptron(
    emissions: Expression, bigrams: Expression, gold: Array, packing: Packing
) -> Expression:
    """How far the best tagging's score is above the gold one's."""
    return margin(emissions, bigrams, gold, packing, cost=0)


def margin(
    emissions: Expression, bigrams: Expression, gold: Array, packing: Packing, cost: float = 1
) -> Expression:
    """The same, with `cost` added to a tagging's score for each tag that is wrong."""
    augmented = to_rows(emissions) + cost
    augmented[np.arange(len(gold)), gold] -= cost
    rival = viterbi(augmented, bigram_values(bigrams), packing)
    gap = score(emissions, bigrams, rival, packing) - score(emissions, bigrams, gold, packing)
    return gap + float(cost * (rival != gold).sum())


def crf(emissions: Expression, bigrams: Expression, gold: Array, packing: Packing) -> Expression:
    """The negative log-probability of the gold tagging among all taggings."""
    return log_partition(emissions, bigrams, packing) - score(emissions, bigrams, gold, packing)


def score(emissions: Expression, bigrams: Expression, tags: Array, packing: Packing) -> Expression:
    """The emission and bigram scores of one tagging, from the start to the stop."""
    edge = emissions.dim()[0][0]
    previous = np.roll(tags, 1)
    previous[packing.starts] = edge
    used = np.concatenate(
        [previous * (edge + 1) + tags, tags[packing.ends - 1] * (edge + 1) + edge]
    )
    singly = dy.reshape(bigrams, (1,), (edge + 1) ** 2)  # column by column
    emitted = dy.pick_batch(emissions, tags.tolist())
    return dy.sum_batches(emitted) + dy.sum_batches(pick(singly, used))


def log_partition(emissions: Expression, bigrams: Expression, packing: Packing) -> Expression:
    """`log Z`, by the forward algorithm.

    Each step's scores are normalised, so that the sum over previous tags is a matrix product,
    which is many times quicker than `logsumexp`. The normalisers add up to `log Z`.
    """
    tags, order = emissions.dim()[0][0], packing.orders[0]
    to_tags = dy.pick_range(bigrams, 0, tags)
    inner, start = dy.exp(dy.pick_range(to_tags, 0, tags, 1)), dy.pick(to_tags, tags, 1)
    stop, zero = dy.pick_range(dy.pick(bigrams, tags), 0, tags), dy.zeros(tags)
    forward: list[Expression] = []
    for step in packing.steps:
        arriving = start
        if forward:
            before = dy.pick_batch_elems(forward[-1], range(step.stop - step.start))
            arriving = dy.log(dy.affine_transform([zero, inner, dy.softmax(before)]))
        forward.append(pick(emissions, order[step]) + arriving)
    stops = pick(
        dy.concatenate_to_batch([zero, stop]), np.isin(order, packing.ends - 1).astype(int)
    )
    return dy.sum_batches(_logsumexp(dy.concatenate_to_batch(forward) + stops))


def bigram_values(bigrams: Expression) -> Array:
    """The bigram scores as a matrix."""
    return to_rows(bigrams).reshape(bigrams.dim()[0], order="F")


def _logsumexp(x: Expression) -> Expression:
    """Several times quicker than `dy.logsumexp_dim` in the backward pass."""
    return dy.pickneglogsoftmax_batch(x, [0] * batch_size(x)) + dy.pick(x, 0)
