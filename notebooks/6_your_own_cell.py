# %% [markdown]
# # 6. Your own cell, and why batching is fast
#
# In this lesson you invent a composition function, and hand it to dcnet to train. Then you see how
# the library runs that same code on hundreds of nodes at once, and why that pays.

# %%
from collections import Counter, defaultdict
from timeit import repeat

import _dynet as dy
import numpy as np

import dcnet
from dcnet.models.traversal import encode_forest, encode_tree, root_nodes

import plots
import toy

# %% [markdown]
# ## A cell
#
# Many phrases mean much the same as one of their parts: "is good" says what "good" says. So let a
# node *choose*, unit by unit, among its left child, its right child and something new. A softmax
# over three scores makes shares that sum to one:
#
# $$h = s_l \odot h_l + s_r \odot h_r + s_n \odot \tanh(g)$$
#
# `dcnet.Gates` makes $g$ and the three scores, each an affine map of both children. The class's
# `name` makes the cell known to the rest of the library.


# %%
class Chooser(dcnet.Cell, name="chooser"):
    def __init__(self, params, sizes):
        self.word = dcnet.Affine(params["word"], [sizes.e], sizes.d)
        self.pair = dcnet.Gates(params["pair"], [sizes.d, sizes.d], sizes.d, count=4)

    def leaf(self, x):
        return (dy.tanh(self.word(x)),)

    def compose(self, left, right):
        g, *scores = self.pair(left[0], right[0])
        weights = [dy.exp(score) for score in scores]
        mixed = map(dy.cmult, weights, [left[0], right[0], dy.tanh(g)])
        return (dy.cdiv(dy.esum(list(mixed)), dy.esum(weights)),)


# %% [markdown]
# That is all that dcnet needs. We train it on the toy reviews of
# [lesson 1](1_graph_per_sentence.ipynb), whose labels come from the rules in [toy.py](toy.py).

# %%
train, dev = toy.reviews(400, seed=1), toy.reviews(50, seed=2)
test = [tree for tree in toy.reviews(500, seed=3) if tree not in train + dev][:256]
small = {"hidden": 24, "vector_size": 16, "vectors": None, "dropout": 0.0, "input_dropout": 0.0}
model = dcnet.train_classifier(train, dev, cell="chooser", parser=None, rate=0.1, seed=1, **small)

accuracy = model.evaluate(test)["accuracy"]
assert accuracy > 90
example = next(tree for tree in test if "though" in tree.words and tree.words.count("not") == 1)
shares = [phrase.probabilities for phrase in next(model.classify([example])).phrases]
leaning = [share["positive"] - share["negative"] for share in shares]
caption = f"P(positive) - P(negative). Accuracy on new reviews: {accuracy:.0f}%"
dcnet.draw(example.with_label(None), leaning, caption=caption)

# %% [markdown]
# The colour flips above "not", and the root sides with the clause before "though".
#
# ## An expression can hold a batch
#
# We wrote `compose` for one node, but `train_classifier` called it on many at a time. A DyNet
# expression has a shape and a *batch size*, and every operation is applied to each item of the
# batch. Our code cannot tell the difference.

# %%
D = 100
params = dcnet.Parameters(seed=1)
vectors = params.table("words", params.random.uniform(-1, 1, (len(toy.REVIEW_WORDS), D)))
cell = Chooser(params, dcnet.Sizes(e=D, d=D))


def leaves(words):
    return cell.leaf(dy.lookup_batch(vectors, [toy.REVIEW_WORDS.index(word) for word in words]))


dy.renew_cg()
(one,) = cell.compose(leaves(["not"]), leaves(["good"]))
(three,) = cell.compose(leaves(["not", "very", "the"]), leaves(["good", "dull", "plot"]))
np.testing.assert_allclose(one.value(), dy.pick_batch_elem(three, 0).value(), atol=1e-5)
print("(shape, batch size):", one.dim(), "and", three.dim())

# %% [markdown]
# ## Which nodes can go together?
#
# Trees differ in shape, so we cannot stack them as we would images. But a node needs only its two
# children. Give each word the height 0, and each phrase one more than its taller child.


# %%
def heights(tree):
    return list(tree.fold(lambda *_: 0, lambda _, children: max(children) + 1))


dcnet.draw(example.with_label(None), heights(example), caption="The height of each node")

# %% [markdown]
# No node depends on another of the same height, in its own tree or in any other. So one call of
# `compose` can make a whole level of a whole forest.
#
# Below, `store` is a batch that holds every vector made so far, level after level. For each new
# level we pick out the left children and the right children, and compose them.


# %%
def by_node(trees):
    """The root of each tree, the way of lesson 1."""
    roots = [encode_tree(cell, t, [leaves([word]) for word in t.words])[-1][0] for t in trees]
    return dy.concatenate_to_batch(roots)


def by_level(trees):
    """The root of each tree, with one call of `compose` for each height."""
    levels = defaultdict(list)  # a node is known by its height and its place in that level

    def add(height, content):
        levels[height].append(content)
        return height, len(levels[height]) - 1

    def plan(tree):
        *_, root = tree.fold(lambda _, w: add(0, w), lambda _, two: add(max(two)[0] + 1, two))
        return root

    roots = [plan(tree) for tree in trees]
    starts = np.cumsum([0, *(len(levels[height]) for height in range(len(levels)))]).tolist()

    def pick(nodes):
        return dy.pick_batch_elems(store, [starts[height] + place for height, place in nodes])

    (store,) = leaves(levels[0])
    for height in range(1, len(levels)):
        lefts, rights = zip(*levels[height])
        (made,) = cell.compose((pick(lefts),), (pick(rights),))
        store = dy.concatenate_to_batch([store, made])
    return pick(roots)


# %% [markdown]
# dcnet's `encode_forest` has the same plan, with refinements: it computes a repeated word once, and
# does not copy the store at each level. All three ways must give the same roots, and the same
# gradients.


# %%
def by_dcnet(trees):
    rows = np.array([toy.REVIEW_WORDS.index(word) for tree in trees for word in tree.words])
    store, handles = encode_forest(cell, trees, leaves(toy.REVIEW_WORDS), rows)
    return store.gather(handles[root_nodes(trees)])[0][0]


def forward_and_backward(way, trees):
    dy.renew_cg()
    roots = way(trees)
    dy.sum_batches(dy.sum_elems(roots)).backward()
    return roots


def results(way):
    weight = params.named["pair/W0"]
    weight.scale_gradient(0)  # gradients add up until a trainer uses them
    return forward_and_backward(way, test[:32]).npvalue(), weight.grad_as_array()


ways = {"node by node": by_node, "level by level": by_level, "dcnet": by_dcnet}
for way in by_level, by_dcnet:
    for batched, plain in zip(results(way), results(by_node)):
        np.testing.assert_allclose(batched, plain, atol=1e-4)
print("The roots and the gradients agree.")

# %% [markdown]
# ## What it saves
#
# First count the calls of `compose`.

# %%
batches = [1, 4, 16, 64, 256]
nodes = [Counter(h for tree in test[:n] for h in heights(tree) if h) for n in batches]
calls = {"node by node": [n.total() for n in nodes], "level by level": [len(n) for n in nodes]}
plots.curves(calls, "trees in the batch", "calls of compose", x=batches, log="xy")

# %% [markdown]
# Node by node, the calls grow with the number of trees. Level by level, they grow only with the
# height of the tallest.
#
# Now the clock. These times are those of whichever computer last ran this notebook.


# %%
def trees_per_second(way, n):
    def job():
        for low in range(0, len(test), n):
            forward_and_backward(way, test[low : low + n])

    return len(test) / min(repeat(job, repeat=3, number=1))


speeds = {name: [trees_per_second(way, n) for n in batches] for name, way in ways.items()}
plots.curves(speeds, "trees in the batch", "trees a second, with gradients", x=batches, log="x")

# %% [markdown]
# With one tree in a batch, there is little to gain. With dozens, levels win several times over,
# although each node needs the same multiplications as before. There are two reasons.
#
# - **Less overhead.** Python and DyNet spend time on each operation, however small it is. A level
#   pays that once.
# - **Less fetching.** A matrix times a vector fetches each weight from memory to use it once. A
#   matrix times a batch uses each weight many times while the processor has it at hand.
#
# Once the levels are wide, both savings have been had, and larger batches bring little more.
#
# ## Exercises
#
# 1. Remove the third choice, so that a node can only mix its children. Which rule suffers?
# 2. Add a second part to the state, as the TreeLSTM does with $c$. What must change in `by_level`?
# 3. Time `D = 10` and `D = 400`. Which of the two reasons matters more in each case?
# 4. Time chains, made with `dcnet.Tree.branching(tree.words)`. Why does one chain gain so little
#    from levels, while many chains gain a lot?
# 5. Put `Chooser` in a file with its imports, and try it on data of your own:
#    `dcnet --plugin chooser.py train classifier --cell chooser --train reviews.csv -o my.dcnet`.
#    [A cell of your own](../docs/models.md#a-cell-of-your-own) has the rules that cells must keep.
