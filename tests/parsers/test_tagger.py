from functools import partial
from itertools import pairwise, product

import _dynet as dy
import numpy as np
import pytest

from dcnet.errors import SettingsError
from dcnet.nn.graph import new_graph
from dcnet.nn.parameters import Parameters
from parsers.network import SyntaxNetwork, inventories
from parsers.settings import LOSSES, RECIPES, TaggerSettings
from tests.models import reference
from tests.nn.probes import assert_all_close, assert_close, gradients, values
from tests.parsers.samples import EXAMPLES, GIVEN, SENTENCES, only, tiny

TAGGED = only(["upos", "xpos"])


def expected_outputs(settings, weights, forms):
    """The encoder in NumPy: the last BiLSTM's pair of outputs at each word."""
    w, about = reference.under(weights, "encoder"), inventories(EXAMPLES, settings)
    vectors = dict(zip(GIVEN.vocabulary.entries, GIVEN.codes[1:] / 127))

    def row(table, entries, entry):
        return w[f"{table}/table"][entries.index(entry) + 1 if entry in entries else 0]

    def word(form):
        ends = form if len(form) <= 20 else form[:10] + form[-10:]
        characters = [(row("spelling", about["characters"], c),) for c in ends]
        outputs = reference.bilstm(reference.under(w, "spelling"), characters)
        spelt = outputs[-1][0], outputs[0][1]
        if settings.words == "fallback":
            common = form in about["words"]
            return row("words", about["words"], form) if common else np.concatenate(spelt)
        given = vectors.get(form.lower(), np.zeros(GIVEN.size))
        learned = row("words", about["words"], form.lower())
        return learned + reference.affine(w, "words/project", given, *spelt)

    xs = [(word(form),) for form in forms]
    for layer in range(settings.layers):
        xs = reference.bilstm(reference.under(w, f"layer{layer}"), xs)
    return xs


@pytest.mark.parametrize("words", ["both", "fallback"])
@pytest.mark.parametrize(
    ("sentences", "per_sentence"),
    [(SENTENCES, False), ([["cat"]], False), ([["née", "x"]], False), (SENTENCES[2:3], True)],
)
def test_the_encoder_follows_its_description(words, sentences, per_sentence):
    network, _, weights = tiny(words=words)
    encode = partial(network.encoder, sentences, train=False, per_sentence=per_sentence)
    outputs = [x for forms in sentences for x in expected_outputs(network.settings, weights, forms)]
    assert_close(values(lambda: dy.concatenate([*encode().words])), list(map(np.hstack, outputs)))


@pytest.mark.parametrize("words", ["both", "fallback"])
@pytest.mark.parametrize("loss", LOSSES)
def test_batched_and_per_sentence_losses_and_gradients_agree(words, loss):
    network, params, _ = tiny(words=words, loss=loss)
    value, batched = gradients(params, partial(network.loss, TAGGED))
    network, params, _ = tiny(words=words, loss=loss, per_sentence=True)
    total, singly = gradients(params, *(partial(network.loss, [example]) for example in TAGGED))
    assert_close(value, total)
    assert_all_close(batched, singly)


@pytest.mark.parametrize("loss", LOSSES)
def test_bigrams_decide_the_first_column_alone(loss):
    network, _, weights = tiny(loss=loss)
    w, sentences = reference.under(weights, "tagger"), [s for s in SENTENCES if len(s) <= 5]

    def best(forms, column):
        outputs = expected_outputs(network.settings, weights, forms)
        emit = [
            reference.affine(w, column, np.tanh(reference.affine(w, "hidden", *x))) for x in outputs
        ]
        bigrams = w["bigrams"] if column == "upos" and loss != "softmax" else np.zeros((4, 4))

        def score(tags):
            steps = sum(bigrams[b, a] for a, b in pairwise((-1, *tags, -1)))
            return steps + sum(row[tag] for row, tag in zip(emit, tags))

        names = network.choices[column]
        return [names[i] for i in max(product(range(len(names)), repeat=len(forms)), key=score)]

    with new_graph():
        found = network.predict(sentences, ["upos", "xpos"])
    assert found == [{name: best(forms, name) for name in ("upos", "xpos")} for forms in sentences]


def test_the_tutorial_recipe_has_the_tutorials_sizes():
    def bilstm(inputs, size):
        return 2 * 4 * size * (inputs + size + 1)

    settings, params = TaggerSettings.of(RECIPES["tutorial"]), Parameters()
    about = {"words": ["a"], "characters": ["a", "b"], "tags": {"upos": "ABC"}, "actions": {}}
    SyntaxNetwork(params, settings, about, GIVEN)
    assert params.count() == bilstm(20, 64) + bilstm(128, 50) + 32 * (100 + 1) + 3 * (32 + 1)
    assert params.count(tables=True) - params.count() == 2 * 128 + 3 * 20


def test_the_tutorial_recipe_gives_vectors_to_words_seen_more_than_five_times():
    example = TAGGED[0]._replace(forms=["five"] * 5 + ["six"] * 6)
    assert inventories([example], TaggerSettings.of(RECIPES["tutorial"]))["words"] == ["six"]


def test_a_spelling_must_be_the_size_of_the_vector_it_replaces():
    with pytest.raises(SettingsError, match="word_size must be twice char_hidden"):
        tiny(words="fallback", word_size=5)
