# %% [markdown]
# # 4. Whole taggings: Viterbi, perceptron, margin and CRF
#
# The tagger of [lesson 3](3_bilstm_tagger.ipynb) chooses each tag on its own, so nothing stops it
# from putting a verb straight after "the". In this lesson we score *whole taggings*, find the best
# one without trying them all, and train with three losses that compare whole taggings.

# %%
from collections import Counter
from itertools import product

import _dynet as dy
import numpy as np

import dcnet
from dcnet.nn.graph import from_rows
from dcnet.nn.lstm import Packing
from dcnet.text.vocabulary import Vocabulary
from parsers import structured, viterbi as dcnet_viterbi

import plots
import toy

# %% [markdown]
# ## The score of a tagging
#
# A tagging $y$ earns an *emission* score for each word's tag, and a *bigram* score for each pair of
# neighbouring tags. The sentence's edge counts as one more tag, before the first word and after the
# last.
#
# $$s(y) = \sum_{t=1}^{n} E[t, y_t] + \sum_{t=1}^{n+1} B[y_t, y_{t-1}]$$
#
# To begin with, we make up the scores for a sentence that trips up people too: "the old man the
# boats", in which old people are the crew.

# %%
words, tags = ["the", "old", "man", "the", "boats"], ["DET", "ADJ", "NOUN", "VERB"]
DET, ADJ, NOUN, VERB = range(4)
EDGE = -1  # the last row and column of B
E = np.array([[4, 0, 0, 0], [0, 3, 2, 0], [0, 0, 3, 2], [4, 0, 0, 0], [0, 0, 3, 1]], float)
B = np.zeros((5, 5))  # B[next, previous]
B[NOUN, DET] = B[ADJ, DET] = B[NOUN, ADJ] = B[VERB, NOUN] = B[DET, VERB] = 1
B[DET, NOUN] = B[VERB, DET] = B[VERB, ADJ] = B[EDGE, DET] = -1.5


def score(E, B, y):
    emitted = sum(E[t, tag] for t, tag in enumerate(y))
    return emitted + sum(B[tag, previous] for tag, previous in zip([*y, EDGE], [EDGE, *y]))


taggings = list(product(range(len(tags)), repeat=len(words)))
best = list(max(taggings, key=lambda y: score(E, B, y)))
print("The best of", len(taggings), "taggings:", *(tags[tag] for tag in best))

# %% [markdown]
# ## Viterbi
#
# Trying every tagging will not do for long: 17 tags and 20 words make $17^{20}$ of them. But a
# bigram looks back only one word. So of all the paths that reach a tag at a word, only the best can
# be part of the winner. Keep that one, note where it came from, and walk back from the end.


# %%
def viterbi(E, B):
    best, came_from = B[:-1, EDGE] + E[0], []
    for emission in E[1:]:
        paths = B[:-1, :-1] + best  # paths[next, previous]
        came_from.append(paths.argmax(axis=1))
        best = paths.max(axis=1) + emission
    y = [(best + B[EDGE, :-1]).argmax()]
    for previous in reversed(came_from):
        y.append(previous[y[-1]])
    return [int(tag) for tag in reversed(y)]


one_sentence = Packing([len(words)])  # dcnet takes many sentences, laid end to end
assert viterbi(E, B) == best == dcnet_viterbi.viterbi(E, B, one_sentence).tolist()
paths = {"Viterbi": viterbi(E, B), "word by word": E.argmax(axis=1)}
plots.heat_map(E.T, tags, words, "emission score", paths=paths)

# %% [markdown]
# Choosing word by word takes the darkest square of each column, and leaves the sentence without a
# verb. Viterbi gives up a point at "old" and another at "man", and the bigrams more than repay it.
#
# ## Three losses
#
# To *learn* the scores, we need a loss that is small when the gold tagging $y^*$ beats the others.
#
# | Loss | Formula | Is content when |
# |---|---|---|
# | Perceptron | $\max_y s(y) - s(y^*)$ | gold is on top |
# | Margin | $\max_y [s(y) + \text{mistakes}(y)] - s(y^*)$ | gold wins by a point per mistake |
# | CRF | $\log \sum_y e^{s(y)} - s(y^*)$ | never: gold can always be more probable |
#
# The first two need no gradient through Viterbi. We find the rival in NumPy, and then build only
# two scores in the graph. From here on, `E` is a list with an expression for each word, and `B` is
# an expression too.


# %%
def graph_score(E, B, y):
    edge = B.dim()[0][0] - 1
    emitted = [emission[tag] for emission, tag in zip(E, y)]
    return dy.esum(emitted + [B[tag][previous] for tag, previous in zip([*y, edge], [edge, *y])])


def margin(E, B, gold, cost=1):
    values = np.array([emission.value() for emission in E]) + cost
    values[range(len(gold)), gold] -= cost  # every wrong tag has a head start
    rival = viterbi(values, B.npvalue())
    mistakes = sum(a != b for a, b in zip(rival, gold))
    return graph_score(E, B, rival) + cost * mistakes - graph_score(E, B, gold)


def perceptron(E, B, gold):
    return margin(E, B, gold, cost=0)


# %% [markdown]
# A conditional random field (CRF) gives each tagging the probability $e^{s(y)} / Z$, where $Z$ sums
# over them all. The *forward algorithm* finds $\log Z$. It is Viterbi with `logsumexp`, a soft
# maximum, in place of `max`.


# %%
def log_partition(E, B):
    n = B.dim()[0][0] - 1
    into = dy.transpose(B)  # into[previous, next], since we sum down the columns
    total = into[n][:n] + E[0]
    for emission in E[1:]:
        total = dy.logsumexp_dim(dy.colwise_add(into[:n, :n], total), d=0) + emission
    return dy.logsumexp_dim(total + B[n][:n], d=0)


def crf(E, B, gold):
    return log_partition(E, B) - graph_score(E, B, gold)


# %% [markdown]
# We check $\log Z$ against the sum over all taggings, and each loss against dcnet's. As gold we
# take the word-by-word tagging, which is not the best one, so that no loss is zero.

# %%
gold = E.argmax(axis=1)
losses = {"perceptron": perceptron, "margin": margin, "crf": crf}

with dcnet.new_graph():  # starts DyNet, and renews the graph
    emissions, bigrams = [dy.inputTensor(row) for row in E], dy.inputTensor(B)
    log_z = np.logaddexp.reduce([score(E, B, y) for y in taggings])
    np.testing.assert_allclose(log_partition(emissions, bigrams).value(), log_z, rtol=1e-5)
    for name, loss in losses.items():
        ours = loss(emissions, bigrams, gold.tolist()).value()
        theirs = getattr(structured, name)(from_rows(E), bigrams, gold, one_sentence).value()
        np.testing.assert_allclose(ours, theirs, atol=1e-4)
        print(f"{name:10}  ours {ours:.3f}  dcnet's {theirs:.3f}")

# %% [markdown]
# ## A gradient that means something
#
# The derivative of $\log Z$ with respect to $E[t, \text{tag}]$ is the probability that word $t$ has
# that tag, summed over all taggings. Textbooks find it by a second algorithm, run backward. For us,
# `backward()` is that algorithm.

# %%
dy.renew_cg()
emissions = [dy.inputTensor(row) for row in E]
log_partition(emissions, dy.inputTensor(B)).backward(full=True)
marginals = np.array([emission.gradient() for emission in emissions])

man_is_a_verb = sum(np.exp(score(E, B, y) - log_z) for y in taggings if y[2] == VERB)
np.testing.assert_allclose(marginals[2, VERB], man_is_a_verb, atol=1e-4)
plots.heat_map(marginals.T, tags, words, "probability")

# %% [markdown]
# Each column sums to one. The model is sure of "the", and torn over "old" and "man".
# Viterbi's single answer hides that doubt.
#
# ## Learning the scores
#
# We go back to the toy language of lesson 3, whose tags come from the rules in [toy.py](toy.py). To
# see what the bigrams add, we use the weakest emissions there are: a table with a row for each
# common word, and one row for all the rest. There is no BiLSTM, and no spelling. The baseline,
# `softmax`, is the word-by-word loss, which leaves `B` at zero.

# %%
train, test = toy.sentences(200, seed=1), toy.sentences(100, seed=2)
counts = Counter(form for sentence in train for form in sentence.forms)
common = Vocabulary([form for form, count in counts.items() if count > 5])


def softmax(E, B, gold):
    return dy.esum([dy.pickneglogsoftmax(emission, tag) for emission, tag in zip(E, gold)])


def accuracy(table, bigrams):
    right = []
    for sentence in test:
        y = viterbi(table[common.numbers(sentence.forms)], bigrams)
        right += [toy.TAGS[tag] == gold for tag, gold in zip(y, sentence.upos)]
    return np.mean(right)


def fit(loss, epochs=6):
    params, n = dcnet.Parameters(seed=1), len(toy.TAGS)
    table = params.table("E", np.zeros((len(common), n)))
    bigrams = params.add("B", np.zeros((n + 1, n + 1)))
    trainer, history = dy.AdagradTrainer(params.collection, 0.3, eps=1e-8), []
    for _ in range(epochs):
        for sentence in train:
            dy.renew_cg()
            emissions = [table[number] for number in common.numbers(sentence.forms)]
            loss(emissions, bigrams, [toy.TAGS.index(tag) for tag in sentence.upos]).backward()
            trainer.update()
        history.append(accuracy(table.as_array(), bigrams.as_array()))
    return history, bigrams.as_array()


history, learned = {}, {}
for name, loss in (losses | {"softmax": softmax}).items():
    history[name], learned[name] = fit(loss)
assert all(history[name][-1] > history["softmax"][-1] for name in losses)
plots.curves(history, "epoch", "accuracy on new sentences", x=range(1, 7))

# %% [markdown]
# All three whole-tagging losses beat the baseline, which must give "saw" the same tag everywhere.
# Expect a far smaller gap over a BiLSTM, whose emissions already know the context.
#
# Here are the bigram scores that the CRF learned.

# %%
rows, columns = [*toy.TAGS, "start"], [*toy.TAGS, "stop"]
plots.heat_map(learned["crf"].T, rows, columns, "bigram score", xlabel="next", ylabel="previous")

# %% [markdown]
# Read a row to see what may follow a tag; dark red all but forbids a pair. It is a small grammar:
# after a determiner comes an adjective or a noun, and after an adjective a noun.
#
# ## Exercises
#
# 1. Raise the emission score of "man" as a noun until Viterbi changes its mind. Work out the
#    tipping point first.
# 2. Multiply `E` and `B` by 10. What happens to the best tagging, to the probabilities, and to each
#    loss when gold is already on top?
# 3. Forbid a verb after a determiner when decoding. Use `-1e4`, not `-inf`, if the score can reach
#    a DyNet graph: there, infinity turns into NaN.
# 4. Feed lesson 3's `Tagger.scores` to `crf`. Then compare with
#    `dcnet.train_tagger(train, test, recipe="tutorial", loss="crf")`.
#
# Next: [5. Stack RNNs and shift-reduce parsing](5_shift_reduce_parser.ipynb).
