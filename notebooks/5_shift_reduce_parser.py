# %% [markdown]
# # 5. Stack RNNs and shift-reduce parsing
#
# Lessons 1 and 2 were given their trees. A *parser* makes them. A shift-reduce parser does so with
# a *buffer* of words still to be read, a *stack* of subtrees built so far, and three moves:
#
# | Move | Effect |
# |---|---|
# | `SHIFT` | Moves the buffer's first word onto the stack |
# | `REDUCE_L` | Joins the top two subtrees; the left one depends on the right one |
# | `REDUCE_R` | Joins the top two subtrees; the right one depends on the left one |
#
# Parsing is then a string of small choices, which a network can learn. We follow Dyer, Goldberg
# and Neubig's tutorial, "Practical Neural Networks for NLP".

# %%
from dataclasses import replace

import _dynet as dy
import numpy as np

import dcnet
from parsers import dependencies
from parsers.transitions import REDUCE_L, REDUCE_R, SHIFT, Action

import plots
import toy

# %% [markdown]
# ## The data
#
# We use the toy language of [lesson 3](3_bilstm_tagger.ipynb), whose trees come from the rules in
# [toy.py](toy.py). In a dependency tree each word but one has a *head*, the word that it depends
# on. `heads` counts words from 1, and gives the root 0.

# %%
train, test = toy.sentences(200, seed=1), toy.sentences(100, seed=2)
example = next(s for s in test if len(s) == 6 and {"amod", "obl"} <= set(s.deprels))
print("heads:", example.heads)
dcnet.draw(example, caption="The rules' tree")

# %% [markdown]
# Each arrow runs from a head to a dependent. No two cross, and our three moves can build any tree
# of that kind.
#
# ## From a tree to its moves
#
# To train, we need the right move at each step. An *oracle* reads them off the tree: join the top
# two words as soon as one is the other's head, provided that the dependent has no dependents left
# to collect. Otherwise, shift.


# %%
def oracle(sentence, show=False):
    head = dict(enumerate(sentence.heads, 1))  # of the words that are not yet attached
    stack, buffer, actions = [], list(head), []

    def ready(dependent, other):
        return head[dependent] == other and dependent not in head.values()

    while buffer or len(stack) > 1:
        before = [" ".join(sentence.forms[i - 1] for i in part) for part in (stack, buffer)]
        if len(stack) > 1 and ready(stack[-2], stack[-1]):
            move, dependent = REDUCE_L, stack.pop(-2)
        elif len(stack) > 1 and ready(stack[-1], stack[-2]):
            move, dependent = REDUCE_R, stack.pop()
        else:
            move, dependent = SHIFT, None
            stack.append(buffer.pop(0))
        head.pop(dependent, None)
        actions.append(Action(move, (sentence.deprels[dependent - 1],) if dependent else ()))
        if show:
            print(f"{before[0]:>28} | {before[1]:38}{actions[-1]}")
    return actions


assert all(oracle(s) == dependencies.oracle(s.heads, s.deprels) for s in train)
print(f"{'STACK':>28} | {'BUFFER':38}ACTION")
actions = oracle(example, show=True)

# %% [markdown]
# Every word is shifted once, and every word but the root is reduced once, so $n$ words take
# $2n - 1$ actions. The assertion checks our oracle against dcnet's on all the training trees.
#
# ## A stack RNN
#
# To choose an action, the network needs a vector that sums up the stack. An LSTM sums up a sequence
# that only grows, but a stack shrinks too. The cure is to keep *all* the LSTM's states in a list.
# A push takes a step from the last state, and a pop drops that state. Nothing is computed again.


# %%
class StackRNN:
    def __init__(self, lstm):
        self.lstm, self.values = lstm, []
        self.states = [(dy.zeros(lstm.size), dy.zeros(lstm.size))]  # (h, c) of the empty stack

    def push(self, x, value=None):
        self.states.append(self.lstm.step(self.states[-1], self.lstm.read(x)))
        self.values.append(value)

    def pop(self):
        self.states.pop()
        return self.values.pop()

    def embedding(self):
        return self.states[-1][0]


lstm = dcnet.Lstm(dcnet.Parameters(seed=1), inputs=[3], size=6)
letters = dict(zip("abc", 3 * np.eye(3)))
script = ["push a", "push b", "push c", "pop", "pop", "push c", "pop", "push b"]


def play(kind):
    dy.renew_cg()
    stack, embeddings = kind(lstm), []
    for line in script:
        if line == "pop":
            stack.pop()
        else:
            stack.push(dy.inputTensor(letters[line[-1]]))
        embeddings.append(stack.embedding().value())
    return np.array(embeddings)


embeddings = play(StackRNN)
np.testing.assert_allclose(embeddings, play(dcnet.StackRNN), atol=1e-6)
columns = map("{}\n[{}]".format, script, ["a", "a b", "a b c", "a b", "a", "a c", "a", "a b"])
plots.heat_map(embeddings.T, range(6), list(columns), "embedding", ylabel="unit")

# %% [markdown]
# The three columns for `[a b]` are the same, and so are the three for `[a]`. The embedding depends
# on what the stack holds, and not on how it came to hold it.
#
# ## The parser
#
# One stack RNN holds the stack. Another holds the buffer, pushed from right to left so that its
# first word is on top. A hidden layer reads both embeddings and scores the actions. A reduction
# pushes one vector for the new subtree,
#
# $$c = \tanh(W [\text{head}; \text{dependent}] + b)$$
#
# which is lesson 1's RecNN, run on a tree that is still being built. To keep things short, a word's
# vector stands for its tag; lesson 3 shows how to do without given tags.

# %%
D = 16
ACTIONS = sorted({action for sentence in train for action in oracle(sentence)})

params = dcnet.Parameters(seed=1)
vectors = params.table("tags", params.random.uniform(-1, 1, (len(toy.TAGS), D)))
stack_lstm, buffer_lstm = (dcnet.Lstm(params[name], [D], D) for name in ("stack", "buffer"))
compose, hidden = (dcnet.Affine(params[name], [D, D], D) for name in ("compose", "hidden"))
output = dcnet.Affine(params["output"], [D], len(ACTIONS))


def run(sentence, gold=None):
    """Follow `gold`, or else the best legal actions. Returns those taken, and all the scores."""
    dy.renew_cg()
    stack, buffer, actions, steps = StackRNN(stack_lstm), StackRNN(buffer_lstm), [], []
    for tag in reversed(sentence.upos):
        x = vectors[toy.TAGS.index(tag)]
        buffer.push(x, value=x)
    while buffer.values or len(stack.values) > 1:
        legal = [buffer.values if a.move == SHIFT else len(stack.values) > 1 for a in ACTIONS]
        scores = output(dy.tanh(hidden(stack.embedding(), buffer.embedding())))
        scores += dy.inputVector([0 if allowed else -1e4 for allowed in legal])
        action = gold[len(actions)] if gold else ACTIONS[scores.npvalue().argmax()]
        if action.move == SHIFT:
            x = buffer.pop()
        else:
            right, left = stack.pop(), stack.pop()
            x = dy.tanh(compose(right, left) if action.move == REDUCE_L else compose(left, right))
        stack.push(x, value=x)
        actions.append(action)
        steps.append(scores)
    return actions, steps


# %% [markdown]
# When it parses, `run` asks for the scores' values in the middle of building the graph, and what it
# builds next depends on them. Nobody knows the network's shape until the sentence has been parsed.
#
# In training we follow the oracle, and add up the cross-entropy of its actions. We measure the
# *labelled attachment score* (LAS): the share of words with the right head and relation.


# %%
def parse(sentence):
    heads, relations = dependencies.build(run(sentence)[0], len(sentence), root="root")
    return replace(sentence, heads=heads, deprels=relations)


def las(sentences):
    return np.mean([a == b for s in sentences for a, b in zip(parse(s).words, s.words)])


trainer = dy.AdamTrainer(params.collection, alpha=0.005)
history = [las(test)]
for low in range(0, len(train), 20):
    for sentence in train[low : low + 20]:
        gold, steps = run(sentence, oracle(sentence))
        losses = map(dy.pickneglogsoftmax, steps, map(ACTIONS.index, gold))
        dy.esum(list(losses)).backward()
        trainer.update()
    history.append(las(test))

assert history[-1] > 0.95
plots.curves({"new sentences": history}, "training sentences seen", "LAS", x=range(0, 201, 20))

# %% [markdown]
# One pass is enough, because in the toy language the tags settle the tree. Here is what the
# parser thinks at each step of our example.

# %%
assert parse(example) == example
_, steps = run(example)
probabilities = np.array([dy.softmax(scores).value() for scores in steps])
plots.heat_map(probabilities.T, ACTIONS, range(1, len(steps) + 1), "probability", xlabel="step")

# %% [markdown]
# The dark squares, from left to right, are the oracle's actions in the table above.
#
# ## A real parser
#
# The bundled `en` runs the same kind of loop, over the outputs of a BiLSTM. `dcnet.steps` shows it
# at work on real English.

# %%
english = dcnet.load("en")
dcnet.steps(english, "She ate noodles with chopsticks.")

# %% [markdown]
# Find the step at which "noodles" is on top of the stack and "with" is first in the buffer. To
# reduce there is to rule out that the chopsticks belong to the noodles, before "chopsticks" has
# been shifted. That is why a parser needs a summary of the buffer.

# %%
(sentence,) = english.parse("She ate noodles with chopsticks.")
dcnet.draw(sentence, caption="The parse of the bundled model en")

# %% [markdown]
# See which word the arrow to "chopsticks" starts from. A greedy parser cannot take such a choice
# back; `english.parse(text, beam=8)` keeps eight parses in hand until the end.
#
# ## Exercises
#
# 1. Hide the buffer from the hidden layer. Which decisions can no longer be made?
# 2. Push the head's vector in place of the composition. Does the toy language need composition?
#    Add a rule to `toy.py` that does.
# 3. The tutorial's parser has a third stack RNN, over the actions taken so far. Add it.
# 4. In "A letter arrived today about rent", "rent" depends on "letter", and two arcs cross. What
#    does our oracle do? See how `dependencies.oracle` manages with a fourth move, `SWAP`.
#
# Next: [6. Your own cell](6_your_own_cell.ipynb).
