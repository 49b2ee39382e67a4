"""Accents typed as separate characters are looked up as composed ones, and written as typed."""

import pytest

from dcnet.text.accents import composed, decomposed
from dcnet.text.labels import spellings
from dcnet.text.lemmas import Lemmatizer
from dcnet.text.scores import conll_scores
from dcnet.text.sentences import Multiword, Sentence
from dcnet.text.tokenizer import Tokenizer
from dcnet.text.vocabulary import key

SPELLINGS = pytest.mark.parametrize("spell", [composed, decomposed])


def gold(spell):
    forms = spell("Él vio al niño y dá selo é . a Cádiz .").split()
    misc = ["SpaceAfter=No" if i in (7, 10) else "_" for i in range(len(forms))]
    return [Sentence(forms, misc=misc, multiwords=[Multiword(6, 7, spell("dáselo"))])] * 8


@pytest.mark.parametrize("word", ["Café", "l’été", "한국", "が"])
def test_a_word_has_one_key(word):
    assert key(decomposed(word)) == key(word) == word.lower().replace("’", "'")


@SPELLINGS
def test_a_token_is_split_into_words_as_typed(spell):
    text = spell("Él dáselo")
    sentence = Tokenizer.train(gold(composed)).tokens(text)
    assert sentence.forms == spell("Él dá selo").split()
    assert [text[word.start : word.end] for word in sentence.words] == sentence.forms


def test_a_treebank_gives_one_tokenizer():
    assert Tokenizer.train(gold(decomposed)).to_json() == Tokenizer.train(gold(composed)).to_json()


@SPELLINGS
def test_lemmas_are_learned_found_and_scored(spell):
    sentence = Sentence([spell("étés")], lemmas=[spell("été")], upos=["NOUN"])
    lemmas = Lemmatizer.train([sentence]).lemmas(["étés", decomposed("étés")], ["NOUN"] * 2)
    assert lemmas == ["été"] * 2
    assert conll_scores([sentence], [Sentence(sentence.forms, lemmas=["été"])])["lemmas"] == 100


def test_a_label_is_one_label():
    assert set(spellings(["négatif", decomposed("négatif"), "négatif"]).values()) == {"négatif"}
