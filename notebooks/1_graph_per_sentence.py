# %% [markdown]
# # 1. A graph per sentence
#
# "not very good" does not mean "not" plus "very" plus "good". A recursive network follows the
# sentence's tree instead: each word gets a vector, and one small network joins two vectors into
# the vector of their phrase, again and again, up to the root.
#
# Each sentence has its own tree, so each needs a network of its own shape. DyNet makes that easy:
# you run ordinary Python, and it records what you compute in a *graph*, which you throw away
# before the next sentence.
#
# In this lesson you write a recursive network, train it, and turn it into a TreeLSTM. Equation
# numbers are those of Liu, Qiu and Huang (2017), "Dynamic Compositional Neural Networks over Tree
# Structure".

# %%
import _dynet as dy  # DyNet itself; `import dynet` would also start it, which dcnet does for us
import numpy as np

import dcnet
from dcnet.models.cells import RecNN, TreeLSTM
from dcnet.models.traversal import encode_tree

import plots
import toy

params = dcnet.Parameters(seed=1)  # starts DyNet, and keeps our weights by name

# %% [markdown]
# ## Weights last, graphs do not
#
# An operation such as `w * x` computes nothing yet. It adds a node to the graph and returns an
# *expression*. `.value()` runs the graph forward, and `.backward()` finds the gradient of each
# weight. Here `y = w x²`, with `w = 3` and `x = 2`.

# %%
w = dcnet.Parameters().add("w", np.array([3.0]))

dy.renew_cg()  # a new, empty computation graph
x = dy.scalarInput(2)
y = w * x * x
print("y =", y.value())
y.backward()
print("dy/dw =", w.grad_as_array())

# %% [markdown]
# One rule follows from this: **an expression dies with its graph**. Calls such as
# `dcnet.train_classifier` and `model.classify` start graphs of their own, so read the numbers that
# you need before you make one.
#
# ## The data
#
# Our reviews are in a toy language, written for these lessons in [toy.py](toy.py). Its rules label
# every phrase: "not" flips an opinion, "very" keeps it, the clause after "but" wins, and the clause
# after "though" loses.

# %%
train = toy.reviews(200, seed=1)
test = [tree for tree in toy.reviews(100, seed=2) if tree not in train]
example = next(tree for tree in test if "but" in tree.words and "not very" in tree.text)
signs = [toy.LABELS.index(label) - 1 for label in example.labels]
caption = "The rules' labels: -1 is negative, 0 neutral and 1 positive"
dcnet.draw(example.with_label(None), signs, caption=caption)

# %% [markdown]
# Notice where the colour changes on the way up: at "not", and at the root, which sides with the
# clause after "but".
#
# ## A recursive network
#
# The RecNN (eq. 1) joins the vectors $h_l$ and $h_r$ of two children with one layer:
#
# $$h = \tanh(W_l h_l + W_r h_r + b)$$

# %%
D = 16  # the size of every word's and phrase's vector
vectors = params.table("words", params.random.uniform(-0.5, 0.5, (len(toy.REVIEW_WORDS), D)))
Wl, Wr, b = params.matrix("Wl", D, D), params.matrix("Wr", D, D), params.add("b", np.zeros(D))


def embed(word):
    return vectors[toy.REVIEW_WORDS.index(word)]


def encode(node):
    """The vector of every node at or under `node`, children before parents."""
    if isinstance(node[0], str):
        return [embed(node[0])]
    left, right = encode(node[0]), encode(node[1])
    return [*left, *right, dy.tanh(Wl * left[-1] + Wr * right[-1] + b)]


# %% [markdown]
# That is the whole model. `encode` takes an NLTK tree, which is a nested list, and the graph gets
# the shape of the recursion. The same three weights serve at every node.
#
# ## Training
#
# A softmax layer scores the three labels at each node, and a tree's loss is the sum of its nodes'
# cross-entropies. The loop is the same for any DyNet model: renew the graph, build the loss, go
# backward, update.

# %%
V = params.matrix("V", len(toy.LABELS), D)


def scores(tree):
    dy.renew_cg()
    return [V * h for h in encode(tree.to_nltk())]


def accuracy(trees):
    return np.mean([toy.LABELS[scores(t)[-1].npvalue().argmax()] == t.label for t in trees])


trainer = dy.AdamTrainer(params.collection, alpha=0.005)
history = {"training reviews": [accuracy(train)], "new reviews": [accuracy(test)]}
for _ in range(10):
    for tree in train:
        gold = map(toy.LABELS.index, tree.labels)
        loss = dy.esum([dy.pickneglogsoftmax(s, label) for s, label in zip(scores(tree), gold)])
        loss.backward()
        trainer.update()
    history["training reviews"].append(accuracy(train))
    history["new reviews"].append(accuracy(test))

assert history["new reviews"][-1] > 0.9
plots.curves(history, "epoch", "accuracy at the root")

# %% [markdown]
# The network does about as well on new reviews as on those it was trained on, so it has learned
# more than a list of answers. Since it predicts at every node, we can watch it apply the rules.

# %%
probabilities = np.array([dy.softmax(s).value() for s in scores(example)])
leaning = probabilities[:, 2] - probabilities[:, 0]
dcnet.draw(example.with_label(None), leaning, caption="Our RecNN: P(positive) - P(negative)")

# %% [markdown]
# Compare this with the first picture. The colours now come from the weights alone.
#
# ## The same in dcnet
#
# dcnet calls a composition function a *cell*. A cell has `leaf(x)` and `compose(left, right)`,
# which return a *state*: a tuple with `h` first. Given our weights, the library's `RecNN` must give
# our vectors.

# %%
ours = params.arrays()
stored = {"pair/W0": ours["Wl"], "pair/W1": ours["Wr"], "pair/b": ours["b"]}
recnn = RecNN(dcnet.Parameters(stored=stored), dcnet.Sizes(e=D, d=D))

dy.renew_cg()
states = encode_tree(recnn, example, [recnn.leaf(embed(word)) for word in example.words])
for h, state in zip(encode(example.to_nltk()), states, strict=True):
    np.testing.assert_allclose(h.value(), state[0].value(), atol=1e-5)
print("They agree at all", len(states), "nodes.")

# %% [markdown]
# ## From RecNN to TreeLSTM
#
# A RecNN rewrites the whole vector at each node, so a word far below the root has trouble being
# heard. A TreeLSTM (eq. 2-4) gives each node a memory $c$, which is *added* up the tree. Five
# vectors are computed from the children, each as in eq. 1 but without the tanh. $g$ is new content,
# and the other four are gates, which $\sigma$ squeezes between 0 (shut) and 1 (open).
#
# $$c = \sigma(i) \odot \tanh(g) + \sigma(f_l) \odot c_l + \sigma(f_r) \odot c_r$$
#
# $$h = \sigma(o) \odot \tanh(c)$$
#
# This time we borrow the weights of the library's cell, and check our arithmetic against its own.

# %%
lstm_params = dcnet.Parameters(seed=1)
treelstm = TreeLSTM(lstm_params, dcnet.Sizes(e=D, d=D))
Ul, Ur, bias = (lstm_params.named[name] for name in ("pair/W0", "pair/W1", "pair/b"))


def lstm_compose(left, right, forget_bias=0):
    (hl, cl), (hr, cr) = left, right
    gates = Ul * hl + Ur * hr + bias  # five vectors, end to end
    g, o, i, fl, fr = (gates[k * D : (k + 1) * D] for k in range(5))
    c = dy.cmult(dy.logistic(i), dy.tanh(g))
    c += dy.cmult(dy.logistic(fl + forget_bias), cl) + dy.cmult(dy.logistic(fr + forget_bias), cr)
    return dy.cmult(dy.logistic(o), dy.tanh(c)), c


dy.renew_cg()
children = treelstm.leaf(embed("not")), treelstm.leaf(embed("good"))
for mine, theirs in zip(lstm_compose(*children), treelstm.compose(*children), strict=True):
    np.testing.assert_allclose(mine.value(), theirs.value(), atol=1e-5)
print("They agree on h and c.")

# %% [markdown]
# ## What the memory is for
#
# Put a word at the bottom of a deep tree, and ask how much the root depends on it: the size of the
# gradient that reaches the word. A word that gets no gradient cannot be learned from. All three
# cells here are untrained. `forget_bias` props the forget gates open, as training can learn to do.

# %%
fresh = RecNN(dcnet.Parameters(seed=1), dcnet.Sizes(e=D, d=D))
noise = np.random.default_rng(1).uniform(-0.5, 0.5, (21, D))


def influence(leaf, compose, depth):
    dy.renew_cg()
    deepest, *others = [dy.inputTensor(row) for row in noise[: depth + 1]]
    state = leaf(deepest)
    for x in others:
        state = compose(state, leaf(x))
    dy.sum_elems(state[0]).backward(full=True)  # `full` keeps the gradients of inputs too
    return np.linalg.norm(deepest.gradient())


cells = {
    "RecNN": (fresh.leaf, fresh.compose),
    "TreeLSTM, gates half open": (treelstm.leaf, lstm_compose),
    "TreeLSTM, forget gates open": (treelstm.leaf, lambda a, b: lstm_compose(a, b, forget_bias=4)),
}
heard = {name: [influence(*cell, depth) for depth in range(21)] for name, cell in cells.items()}
assert max(heard, key=lambda name: heard[name][-1]) == "TreeLSTM, forget gates open"
plots.curves(heard, "depth of the word", "size of its gradient", log="y")

# %% [markdown]
# The scale is logarithmic, so a falling straight line is an exponential decay. A TreeLSTM does not
# remember by magic: with its gates half open, it forgets too. What it has is a *switch*. With the
# forget gates open, the gradient comes through twenty levels.
#
# ## Exercises
#
# 1. Train on the root's label alone. How many epochs does the RecNN need now, and why?
# 2. Replace the composition by `left[-1] + right[-1]`, a bag of words. Which of the four rules can
#    it still learn? Guess first.
# 3. Make `encode` use `lstm_compose`, and train it. Its weights are in `lstm_params`, so they need
#    a trainer too. Test both networks on "good" under ten "very"s.
# 4. Real language is harder. Run `dcnet.explain(dcnet.load("en-sentiment"), "It is not bad.")`,
#    then look for a sentence that the model gets wrong, and for the node where it goes astray.
#
# Next: [2. The meta network](2_meta_network.ipynb).
