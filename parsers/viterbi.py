"""The best tagging under tag-bigram scores. Nothing here knows of networks."""

import numpy as np

from dcnet.nn.graph import Array
from dcnet.nn.lstm import Packing


def viterbi(emissions: Array, bigrams: Array, packing: Packing) -> Array:
    """The tag of every word in the best tagging of each sentence.

    `emissions` is (words, tags), over the sentences laid end to end. `bigrams[next, previous]`
    has one more row for the stop, and one more column for the start.
    """
    inner, start, stop = bigrams[:-1, :-1], bigrams[:-1, -1], bigrams[-1, :-1]
    steps = [packing.orders[0][step] for step in packing.steps]
    best = emissions.copy()  # becomes the score of the best path to each word and tag
    best[steps[0]] += start
    for words in steps[1:]:
        best[words] += (best[words - 1, None, :] + inner).max(axis=2)

    tags = np.empty(len(emissions), np.intp)
    last = packing.ends - 1
    tags[last] = (best[last] + stop).argmax(axis=1)
    for words in reversed(steps[1:]):
        tags[words - 1] = (best[words - 1] + inner[tags[words]]).argmax(axis=1)
    return tags
