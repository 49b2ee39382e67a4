"""Files of each kind in format 1, trained on `samples`. Every later version must open them."""

import shutil
from pathlib import Path

import pytest

import dcnet
from tests.pipeline import samples

STORED = Path(__file__).with_name("stored")
TEXT = "The soup was awful."


@pytest.mark.parametrize(("name", "chance"), [("classifier", 0.999578), ("joint", 0.999607)])
def test_a_stored_classifier_gives_the_answer_it_gave(name, chance):
    prediction = next(dcnet.load(STORED / f"{name}-1.dcnet").classify(TEXT))
    assert prediction.probabilities["neg"] == pytest.approx(chance, abs=1e-5)
    assert prediction.tree.spans()[2] == (0, 2)


def test_a_stored_matcher_gives_the_answer_it_gave():
    matcher = dcnet.load(STORED / "matcher-1.dcnet")
    prediction = next(matcher.match([("The soup was good.", "It was bad.")]))
    assert prediction.probabilities["same"] == pytest.approx(3.23e-5, rel=0.01)


@pytest.mark.parametrize("name", ["tagger", "parser"])
def test_a_stored_tagger_tags(name):
    sentence = next(dcnet.load(STORED / f"{name}-1.dcnet").tag(TEXT))
    assert sentence.upos == ["DET", "NOUN", "AUX", "ADJ", "PUNCT"]
    assert sentence.lemmas == ["the", "soup", "be", "awful", "."]


def test_a_stored_parser_parses():
    sentence = next(dcnet.load(STORED / "parser-1.dcnet").parse(TEXT))
    assert sentence.heads == [2, 4, 4, 0, 4]
    assert str(sentence.tree) == (
        "(ROOT (S (NP (DT The) (NN soup)) (VP (VBD was) (ADJP (JJ awful))) (. .)))"
    )


def test_a_stored_checkpoint_resumes(tmp_path, caplog):
    shutil.copy(STORED / "resumable-1.dcnet", output := tmp_path / "m")
    shutil.copy(STORED / "checkpoint-1.dcnet", tmp_path / "m.checkpoint")
    settings = dcnet.info(output)["settings"] | {"epochs": 2, "vectors": None, "parser": None}
    caplog.set_level("INFO", "dcnet")
    model = dcnet.train_classifier(samples.TREES, output=output, resume=True, **settings)
    assert "resuming after epoch 1" in caplog.text
    chance = next(model.classify(samples.TREES)).probabilities["neg"]
    assert chance == pytest.approx(0.0016446, rel=0.01)
