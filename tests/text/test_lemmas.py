import json
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from dcnet.text.conllu import read_conllu
from dcnet.text.lemmas import Lemmatizer
from dcnet.text.sentences import Sentence

DATA = Path(__file__).parents[3] / "shared" / "data"

ROWS = """
    saw see VERB VBD; saw saw NOUN NN; found find VERB VBD; found found VERB VB
    walked walk VERB VBD; jumped jump VERB VBD; liked like VERB VBD; moved move VERB VBD
    asked ask VERB VBD; save save VERB VB; was be AUX VBD; Cats cat NOUN NNS; dogs dog NOUN NNS
    hens hen NOUN NNS; cities city NOUN NNS; ladies lady NOUN NNS; Oslo Oslo PROPN NNP
"""
WORDS = [row.split() for row in ROWS.strip().replace("\n", ";").split(";")]
FORMS, LEMMAS, UPOS, XPOS = map(list, zip(*WORDS))
TINY = Lemmatizer.train([Sentence(FORMS, lemmas=LEMMAS, upos=UPOS, xpos=XPOS)] * 5)


def test_a_known_word_is_read_by_its_tags():
    assert TINY.lemmas(FORMS, UPOS, XPOS) == LEMMAS


def test_features_stand_in_for_xpos():
    feats = ["Tense=Past", "VerbForm=Inf"]
    sentence = Sentence(["found"] * 2, lemmas=["find", "found"], upos=["VERB"] * 2, feats=feats)
    trained = Lemmatizer.train([sentence])
    assert trained.lemmas(sentence.forms, sentence.upos, None, feats) == ["find", "found"]


@pytest.mark.parametrize(
    ("form", "upos", "lemma"),
    [
        ("ponies", "NOUN", "pony"),
        ("Frogs", "NOUN", "frog"),
        ("Lagos", "PROPN", "Lagos"),
        ("hunted", "VERB", "hunt"),
        ("saved", "VERB", "save"),  # the less likely edit, but it gives a known lemma
        ("was", "NOUN", "be"),  # a wrong tag
        ("Zork", "NEW", "Zork"),
    ],
)
def test_an_unseen_pair_of_word_and_tag(form, upos, lemma):
    assert TINY.lemmas([form], [upos]) == [lemma]


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("sedieİß_ -", min_size=1, max_size=5), st.sampled_from(UPOS))
def test_a_lemma_is_never_empty(form, upos):
    assert TINY.lemmas([form], [upos])[0]


def test_without_gold_lemmas_a_word_is_its_own():
    trained = Lemmatizer.train([Sentence(["Dogs"], lemmas=["_"], upos=["NOUN"]), Sentence(["a"])])
    assert trained.lemmas(["Dogs"], ["NOUN"]) == ["Dogs"]


def test_json_keeps_the_model():
    loaded = Lemmatizer.from_json(json.loads(json.dumps(TINY.to_json())))
    assert loaded.lemmas(["saw", "Ponies"], ["VERB", "NOUN"]) == ["see", "pony"]


@pytest.mark.skipif(not DATA.is_dir(), reason="the treebanks are not here")
def test_english_reaches_its_target_on_development_text():
    trained = Lemmatizer.train(list(read_conllu(DATA / "ud-ewt" / "en_ewt-ud-train.conllu")))
    right = [
        found == wanted
        for s in read_conllu(DATA / "ud-ewt" / "en_ewt-ud-dev.conllu")
        for found, wanted in zip(trained.lemmas(s.forms, s.upos, s.xpos, s.feats), s.lemmas)
    ]
    assert sum(right) / len(right) > 0.975
