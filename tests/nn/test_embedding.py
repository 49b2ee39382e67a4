import _dynet as dy
import numpy as np
import pytest

from dcnet.nn.embedding import Embedding
from dcnet.nn.graph import new_graph
from dcnet.nn.parameters import Parameters
from dcnet.text.vocabulary import Vocabulary
from tests.nn.probes import assert_close, pretrained, values

GIVEN = pretrained(["tea", "jam"], 3)
TEA, JAM = GIVEN.codes[1:] / 127
KNOWN = Vocabulary(["scone", "tea"])


def trained(rate):
    """An embedding after one AdaGrad step of 0.1 that lowers the training words' vectors."""
    params = Parameters()
    embed, trainer = (
        Embedding(params, KNOWN, GIVEN, rate),
        dy.AdagradTrainer(params.collection, 0.1),
    )
    with new_graph():
        loss = dy.sum_batches(dy.sum_elems(embed(KNOWN.entries)))
        loss.forward()
        loss.backward()
        trainer.update()
    return embed


def test_words_start_at_their_pretrained_vectors():
    embed = Embedding(Parameters(), KNOWN, GIVEN)
    assert_close(values(lambda: embed(["tea", "jam", "tea"])), [TEA, JAM, TEA])


@pytest.mark.parametrize("rate", [1, 0.01])
def test_a_training_word_without_a_vector_starts_small_and_random(rate):
    embed = Embedding(Parameters(), KNOWN, GIVEN, rate)
    assert 0.01 < abs(values(lambda: embed(["scone"]))).max() <= 0.1


@pytest.mark.parametrize("rate", [1, 0.25])
def test_the_rate_scales_each_step(rate):
    embed = trained(rate)
    assert_close(values(lambda: embed(["tea"])), [TEA - 0.1 * rate])


def test_an_unseen_word_keeps_its_pretrained_vector_or_else_is_zero():
    embed = trained(1)
    assert_close(values(lambda: embed(["jam", "toast"])), [JAM, np.zeros(3)])


def test_frozen_vectors_have_no_weights():
    params = Parameters()
    Embedding(params, KNOWN, GIVEN, rate=0)
    assert params.count(tables=True) == 0


def test_extra_numbers_follow_the_vector():
    params = Parameters()
    embed = Embedding(params, KNOWN, GIVEN, extra=2)
    expected = [[*TEA, *params.arrays()["extra"][2]], [*JAM, 0, 0]]
    assert_close(values(lambda: embed(["tea", "jam"])), expected)
