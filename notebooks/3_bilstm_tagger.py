# %% [markdown]
# # 3. A BiLSTM tagger that can spell
#
# A tagger gives each word its part of speech. Two things make that hard. A word can have several
# tags ("she saw the saw"), so the tagger needs *context*. And many words are new to it ("she
# glorped"), so it needs *spelling*.
#
# In this lesson you build the tagger of Dyer, Goldberg and Neubig's tutorial, "Practical Neural
# Networks for NLP", which meets both needs with LSTMs.

# %%
from collections import Counter

import _dynet as dy
import numpy as np

import dcnet
from dcnet.nn.lstm import BiLstm
from dcnet.text.vocabulary import Pretrained, Vocabulary
from parsers.network import Annotated, SyntaxNetwork

import plots
import toy

# %% [markdown]
# ## The data
#
# The sentences are in a toy language, written for these lessons in [toy.py](toy.py), and their
# tags come from its rules. Like English, it has a few common words and a long tail of rare ones,
# whose endings give them away.

# %%
train, test = toy.sentences(200, seed=1), toy.sentences(100, seed=2)
for sentence in train[:4]:
    print(*(f"{word.form}/{word.upos}" for word in sentence.words))

counts = Counter(form for sentence in train for form in sentence.forms)
common = Vocabulary([form for form, count in counts.items() if count > 5])
letters = Vocabulary(sorted(set("".join(counts))))  # both number from 1; 0 means "unknown"
print(f"\n{len(common.entries)} of {len(counts)} different words occur more than five times.")

# %% [markdown]
# ## An LSTM is a loop
#
# An LSTM is the TreeLSTM of [lesson 1](1_graph_per_sentence.ipynb) on a chain. At each step it
# reads an input $x$ and its own last output $h$, forgets part of its memory $c$, and adds to it.
# We borrow the weights of a `dcnet.Lstm`, so that we can check our loop against it.

# %%
lstm_params = dcnet.Parameters(seed=1)
lstm = dcnet.Lstm(lstm_params, inputs=[3], size=4)
Wx, Wh, b = (lstm_params.named[name] for name in ("input/W0", "state/W0", "b"))


def transduce(xs, size=4):
    """The output after each input."""
    h, c, outputs = dy.zeros(size), dy.zeros(size), []
    for x in xs:
        gates = Wx * x + Wh * h + b
        g, o, i, f = (gates[k * size : (k + 1) * size] for k in range(4))
        c = dy.cmult(dy.logistic(i), dy.tanh(g)) + dy.cmult(dy.logistic(f), c)
        h = dy.cmult(dy.logistic(o), dy.tanh(c))
        outputs.append(h)
    return outputs


dy.renew_cg()
xs = [dy.inputTensor(row) for row in np.random.default_rng(1).normal(size=(5, 3))]
for mine, theirs in zip(transduce(xs), lstm.transduce([(x,) for x in xs]), strict=True):
    np.testing.assert_allclose(mine.value(), theirs.value(), atol=1e-5)
print("They agree at all", len(xs), "steps.")

# %% [markdown]
# An LSTM's output knows only what came before it. A **BiLSTM** runs a second one from right to
# left, so that each position gets a pair of outputs, which between them have seen everything. From
# here on we use the library's `BiLstm`, and `Affine(...)(x, y)` for `W0 * x + W1 * y + b`.
#
# ## The tagger
#
# A common word has a vector in a table. A rare word is read letter by letter by a small BiLSTM,
# whose two final outputs make a vector of the same size. A second BiLSTM reads the sentence, and a
# hidden layer turns each pair of outputs into a score for each tag.

# %%
WORD, LETTER, HIDDEN = 16, 8, 16


class Tagger:
    def __init__(self, spell):
        self.spell = spell
        self.params = p = dcnet.Parameters(seed=1)  # its names are those of dcnet's tagger

        def table(name, rows, size):
            return p.table(name, p.random.uniform(-0.1, 0.1, (rows, size)))

        self.words = table("encoder/words/table", len(common), WORD)
        self.letters = table("encoder/spelling/table", len(letters), LETTER)
        self.word_reader = BiLstm(p["encoder/spelling"], [LETTER], WORD // 2)
        self.sentence_reader = BiLstm(p["encoder/layer0"], [WORD], HIDDEN)
        self.hidden = dcnet.Affine(p["tagger/hidden"], [HIDDEN, HIDDEN], HIDDEN)
        self.output = dcnet.Affine(p["tagger/upos"], [HIDDEN], len(toy.TAGS))

    def vector(self, form):
        (number,) = common.numbers([form])
        if number or not self.spell:
            return self.words[number]
        outputs = self.word_reader.transduce([(self.letters[n],) for n in letters.numbers(form)])
        return dy.concatenate([outputs[-1][0], outputs[0][1]])

    def scores(self, forms):
        dy.renew_cg()
        outputs = self.sentence_reader.transduce([(self.vector(form),) for form in forms])
        return [self.output(dy.tanh(self.hidden(*pair))) for pair in outputs]

    def loss(self, sentence):
        pairs = zip(self.scores(sentence.forms), map(toy.TAGS.index, sentence.upos))
        return dy.esum([dy.pickneglogsoftmax(scores, tag) for scores, tag in pairs])


# %% [markdown]
# Look at the `if` in `vector`. It is plain Python, and it decides, word by word, whether the graph
# gets one lookup or a whole BiLSTM. With `spell=False`, all rare words share row 0 of the table.
#
# ## Does spelling help?
#
# We train a tagger of each kind, and test them on the words that training never saw.


# %%
def accuracy_on_new_words(tagger):
    right = []
    for sentence in test:
        for word, scores in zip(sentence.words, tagger.scores(sentence.forms)):
            if word.form not in counts:
                right.append(toy.TAGS[scores.npvalue().argmax()] == word.upos)
    return np.mean(right)


def fit(tagger, epochs=4):
    trainer = dy.AdamTrainer(tagger.params.collection, alpha=0.01)
    history = [accuracy_on_new_words(tagger)]
    for _ in range(epochs):
        for sentence in train:
            tagger.loss(sentence).backward()
            trainer.update()
        history.append(accuracy_on_new_words(tagger))
    return history


tagger = Tagger(spell=True)
history = {"context and spelling": fit(tagger), "context alone": fit(Tagger(spell=False))}
assert history["context and spelling"][-1] > history["context alone"][-1]
plots.curves(history, "epoch", "accuracy on new words")

# %% [markdown]
# Context alone gets a long way, since a new word after "the" is hardly a verb. But it cannot tell
# "she left Glorpia" from "she left glorply", and spelling can.
#
# ## Context at work

# %%
forms = ["the", "blivous", "saw", "saw", "her", "near", "her", "garden"]
probabilities = np.array([dy.softmax(scores).value() for scores in tagger.scores(forms)])
tags = [toy.TAGS[tag] for tag in probabilities.argmax(axis=1)]
assert tags[2:7] == ["NOUN", "VERB", "PRON", "ADP", "DET"]
plots.heat_map(probabilities.T, toy.TAGS, forms, "probability")

# %% [markdown]
# "saw" has one vector, yet it is a noun and then a verb; "her" is a pronoun and then a determiner.
# The sentence's BiLSTM makes the difference.
#
# ## Spelling at work
#
# Now we hold the context still and change one word's ending. Training never saw the stem "glorp".

# %%
words = ["glorply", "Glorpia", "glorped", "glorpment", "glorpous"]
frames = [["she", word] for word in words]
probabilities = np.array([dy.softmax(tagger.scores(frame)[1]).value() for frame in frames])
plots.heat_map(probabilities.T, toy.TAGS, words, "probability", xlabel='the word after "she"')

# %% [markdown]
# The tag moves with the spelling, although nobody told the network what a suffix is.
#
# ## The same in dcnet
#
# The library's tagger has the same weights under the same names, but it reads many sentences in one
# graph ([lesson 6](6_your_own_cell.ipynb) shows how). Given our weights, it must give our loss.

# %%
sizes = {"word_size": WORD, "char_size": LETTER, "char_hidden": WORD // 2, "hidden": HIDDEN}
settings = dcnet.TaggerSettings(words="fallback", layers=1, mlp=HIDDEN, dropout=0.0, **sizes)
inventory = {
    "words": common.entries,
    "characters": letters.entries,
    "tags": {"upos": toy.TAGS},
    "actions": {},
}
weights = dcnet.Parameters(stored=tagger.params.arrays())
network = SyntaxNetwork(weights, settings, inventory, Pretrained.zeros(1))

ours = sum(tagger.loss(sentence).value() for sentence in test)
dy.renew_cg()
theirs = network.loss([Annotated(s.forms, {"upos": s.upos}) for s in test]).value()
np.testing.assert_allclose(ours, theirs, rtol=1e-3)
print(f"The loss on {len(test)} sentences: ours {ours:.2f}, dcnet's {theirs:.2f}")

# %% [markdown]
# `dcnet.train_tagger(data, recipe="tutorial")` trains this model at the tutorial's sizes. The
# bundled model `en` is a larger relative, trained on real English, which reads *every* word both
# ways. Here are its tags for some nonsense.

# %%
(sentence,) = dcnet.load("en").tag("The glorpous snargs were blivvily frumping near Zandria.")
print(*(f"{word.form}/{word.upos}" for word in sentence.words))

# %% [markdown]
# ## Exercises
#
# 1. Let the hidden layer see the forward LSTM alone. Which words of the "saw" sentence suffer?
# 2. Give a vector to *every* training word, by changing `count > 5` to `count > 0`. Accuracy on new
#    words falls. What is the letter BiLSTM now trained on?
# 3. Add a word's vector to its spelling, as `en` does, in place of choosing between them.
# 4. Which matters more for "Glorpia", its capital or its ending? Design a test.
#
# Next: [4. Whole taggings](4_viterbi_and_crf.ipynb).
