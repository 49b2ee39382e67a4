# %% [markdown]
# # 2. The meta network, and what its neurons learn
#
# The RecNN of [lesson 1](1_graph_per_sentence.ipynb) uses the same weights at every node. Yet
# "not good" and "very good" call for opposite treatment of "good". Liu, Qiu and Huang (2017) let a
# second, smaller network look at each node and *generate* the weights to use there. They call it
# the meta network, and the whole a dynamic compositional network (DC-RecNN).
#
# In this lesson you build one, and look inside it.

# %%
import _dynet as dy
import numpy as np

import dcnet
from dcnet.models.dynamic import DCRecNN
from dcnet.models.traversal import encode_tree

import plots
import toy

D, M, Z = 16, 8, 4  # the sizes of a phrase's vector, the meta network's state, and z

# %% [markdown]
# ## A matrix with knobs
#
# To generate all $d^2$ entries of a matrix would take a huge network. The meta network produces
# only a short vector $z$, and the matrix is
#
# $$W(z) = P \, \mathrm{diag}(z) \, Q$$
#
# where $P$ and $Q$ are ordinary weights. Each entry of $z$, or *neuron*, is a knob: it sets how
# much of one fixed pattern, a column of $P$ times a row of $Q$, goes into the matrix.

# %%
random = np.random.default_rng(1)
P, Q = random.uniform(-1, 1, (6, 2)), random.uniform(-1, 1, (2, 6))
plots.matrices({f"z = {z}": P @ np.diag(z) @ Q for z in [(1, 0), (0, 1), (1, 1), (-1, 0)]})

# %% [markdown]
# The third matrix is the sum of the first two. The fourth is the first with its colours reversed:
# one knob can turn a map into its opposite, which is just what "not" needs.
#
# We never have to build $W(z)$. To multiply a vector by it, apply $Q$, scale by $z$, and apply $P$.

# %%
z, h = random.normal(size=2), random.normal(size=6)
np.testing.assert_allclose(P @ np.diag(z) @ Q @ h, P @ (z * (Q @ h)))

# %% [markdown]
# ## DC-RecNN
#
# Each node now has two vectors: $h$, and the meta network's $\hat h$, which is zero at a word. The
# meta network is a plain RecNN that reads all four of its children's vectors (eq. 5-8):
#
# $$\hat h = \tanh(W_m [h_l; h_r; \hat h_l; \hat h_r] + b_m) \qquad z = W_z \hat h$$
#
# $$h = \tanh(P_l (z \odot Q_l h_l) + P_r (z \odot Q_r h_r) + B z)$$

# %%
params = dcnet.Parameters(seed=1)
vectors = params.table("words", params.random.uniform(-1, 1, (len(toy.REVIEW_WORDS), D)))
Wm, bm = params.matrix("Wm", M, 2 * D + 2 * M), params.add("bm", np.zeros(M))
Wz = params.matrix("Wz", Z, M)
Pl, Pr, B = (params.matrix(name, D, Z) for name in ("Pl", "Pr", "B"))
Ql, Qr = (params.matrix(name, Z, D) for name in ("Ql", "Qr"))


def embed(word):
    return vectors[toy.REVIEW_WORDS.index(word)]


def compose(left, right):
    (hl, meta_l), (hr, meta_r) = left, right
    meta = dy.tanh(Wm * dy.concatenate([hl, hr, meta_l, meta_r]) + bm)
    z = Wz * meta
    return dy.tanh(Pl * dy.cmult(z, Ql * hl) + Pr * dy.cmult(z, Qr * hr) + B * z), meta


def encode(tree):
    """The state of every node, children before parents. `fold` does lesson 1's recursion."""
    dy.renew_cg()
    states = tree.fold(lambda _, word: (embed(word), dy.zeros(M)), lambda _, pair: compose(*pair))
    return list(states)


# %% [markdown]
# We train it as before, on the toy reviews whose labels come from the rules in [toy.py](toy.py).
# Nothing tells the meta network what $z$ should be. Its only teacher is the gradient that flows
# back through the weights that it generated.

# %%
train = toy.reviews(200, seed=1)
test = [tree for tree in toy.reviews(100, seed=2) if tree not in train]
V = params.matrix("V", len(toy.LABELS), D)


def accuracy(trees):
    roots = [(V * encode(tree)[-1][0]).npvalue().argmax() for tree in trees]
    return np.mean([toy.LABELS[root] == tree.label for root, tree in zip(roots, trees)])


trainer = dy.AdamTrainer(params.collection, alpha=0.005)
history = {"training reviews": [accuracy(train)], "new reviews": [accuracy(test)]}
for _ in range(10):
    for tree in train:
        nodes = zip(encode(tree), map(toy.LABELS.index, tree.labels))
        dy.esum([dy.pickneglogsoftmax(V * h, label) for (h, _), label in nodes]).backward()
        trainer.update()
    history["training reviews"].append(accuracy(train))
    history["new reviews"].append(accuracy(test))

assert history["new reviews"][-1] > 0.9
plots.curves(history, "epoch", "accuracy at the root")

# %% [markdown]
# It learns the rules. So did the plain RecNN: a toy cannot show which model is better, and on real
# data that takes [many runs](../docs/results.md). What a toy can show is how this one works.
#
# ## The same in dcnet
#
# The library's cell keeps $W_m$ as four blocks, one for each input. By default it also adds 1 to
# $z$ where it scales, which makes training steadier; `z_bias=0` gives the paper's equation.

# %%
ours = params.arrays()
blocks = np.split(ours["Wm"], [D, 2 * D, 2 * D + M], axis=1)
stored = {"meta_pair/b": ours["bm"], "Wz/W0": ours["Wz"]}
stored |= {f"meta_pair/W{i}": block for i, block in enumerate(blocks)}
stored |= {f"pair/Q{i}/W0": ours[name] for i, name in enumerate(["Ql", "Qr"])}
stored |= {f"pair/PB0/W{i}": ours[name] for i, name in enumerate(["Pl", "Pr", "B"])}
cell = DCRecNN(dcnet.Parameters(stored=stored), dcnet.Sizes(e=D, d=D, m=M, z=Z, z_bias=0))

for tree in test:
    mine = encode(tree)[-1]
    theirs = encode_tree(cell, tree, [cell.leaf(embed(word)) for word in tree.words])[-1]
    np.testing.assert_allclose(mine[0].value(), theirs[0].value(), atol=1e-4)
print("They agree on all", len(test), "reviews.")

# %% [markdown]
# ## What the neurons learned
#
# Let us read $z$ at the top of some two-word phrases.

# %%
adjectives = ["good", "lovely", "bad", "dull"]
phrases = [[first, second] for first in ("very", "not") for second in adjectives]
zs = np.array([(Wz * encode(dcnet.Tree.branching(words))[-1][1]).value() for words in phrases])
names = [" ".join(words) for words in phrases]
plots.heat_map(zs.T, range(Z), names, "z", ylabel="neuron")

# %% [markdown]
# Compare the columns for "good" with those for "lovely": phrases that work alike get much the same
# $z$. Now compare "very good" with "not good": the same adjective, but the knobs have moved.
#
# Different knobs make different functions. Here is $P_r \, \mathrm{diag}(z) \, Q_r$, the matrix
# that multiplies the adjective, in three of those phrases.

# %%
W = {name: ours["Pr"] @ np.diag(z) @ ours["Qr"] for name, z in zip(names, zs)}
gaps = [np.linalg.norm(W["very good"] - W[other]) for other in ("very lovely", "not good")]
assert gaps[0] < gaps[1] / 2
plots.matrices({name: W[name] for name in ("very good", "very lovely", "not good")})

# %% [markdown]
# The first two are nearly the same, and the third is another map. A RecNN would have used one
# matrix for all three.
#
# ## A real model
#
# The bundled `en-sentiment` is a DC-TreeLSTM: the same idea, with a TreeLSTM as the meta network
# and all five gates generated. `dcnet.explain` shows its prediction at every node.

# %%
model = dcnet.load("en-sentiment")
explanation = dcnet.explain(model, "The plot is dull, but the music is really lovely.")
assert explanation.prediction.label == "positive"
explanation.picture()

# %% [markdown]
# The two clauses pull in opposite directions, and the root follows the one after "but". This
# model has no neutral label, so it must take a side even on "the".
#
# The explanation also holds $z$ at every node. We pick the neuron that varies most over this tree,
# and colour the tree by it, as the paper's Figure 5 does.

# %%
liveliest = int(explanation.z.std(axis=0).argmax())
explanation.picture(neuron=liveliest)

# %% [markdown]
# These colours show where one knob is turned up or down. Compare them with the picture before: does
# this neuron follow the sentiment, or the shape of the sentence? Its sign means nothing in itself.
#
# One tree is thin evidence of what a neuron does. The paper's Table 5 lists the phrases that excite
# each neuron most, over a corpus. Ours is tiny, and was written for this lesson. We show the first
# six neurons, with both ends of each one's range.

# %%
corpus = [
    "The soup was not bad at all.",
    "A lovely room, but I would never go back.",
    "The battery died after two days.",
    "It is a very clever and moving story.",
    "Nobody on the staff seemed to care.",
    "The second half is too long and much too loud.",
    "We walked to the station in the morning.",
    "I cannot recommend this kettle.",
    "The view from the terrace is wonderful.",
    "Although it starts slowly, the book is hard to put down.",
    "The seats were dirty and the food was cold.",
    "My brother bought the blue one last year.",
]
neurons = dcnet.neurons(model, corpus, top=3, max_words=5)
del neurons[6:]
neurons

# %% [markdown]
# Look for a row whose phrases share a meaning, or a construction. Be sceptical too: with many
# neurons and few phrases, some rows will look meaningful by chance. A guess becomes a finding
# when it predicts the neuron on sentences that you have not yet tried.
#
# ## Exercises
#
# 1. Set `Z = 1`, so that every generated matrix has rank one. Can the model still learn the rules?
# 2. After training, replace `z` by its mean over the training nodes. What breaks?
# 3. Plot $z$ at the roots of reviews with "but" and with "though". Does a neuron tell them apart?
# 4. Change the seed. Which of your observations about the neurons survive, and which were about
#    one run?
# 5. Choose a neuron of `en-sentiment`, say what you think it detects, and write five sentences that
#    could prove you wrong.
#
# Next: [3. A BiLSTM tagger that can spell](3_bilstm_tagger.ipynb).
