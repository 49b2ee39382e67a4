"""What saves time on a large input or a lone sentence changes no answer."""

import pytest

import dcnet
from dcnet.pipeline import annotator
from parsers import encoder
from tests.pipeline.samples import STORY, TREES


def test_words_read_ahead_and_lone_sentences_get_the_answers_of_one_graph(monkeypatch):
    english = dcnet.load("en")

    def answers(**options):
        return [(s.words, s.tree) for s in english.parse(STORY, **options)]

    expected = answers()
    assert answers(batch_size=1) == expected
    monkeypatch.setattr(annotator, "GRAPH_WORDS", 60)
    monkeypatch.setattr(encoder, "_GRAPH_FORMS", 7)
    assert answers() == expected


@pytest.mark.parametrize(
    ("given", "sizes"),
    [
        ({}, (96, 24, 24)),
        ({"z": 5}, (96, 24, 5)),
        ({"recipe": "paper"}, (100, 30, 30)),
        ({"cell": "dc-recnn"}, (100, 30, 30)),
    ],
)
def test_the_quicker_sizes_yield_to_an_option_and_to_the_papers_recipe(given, sizes):
    model = dcnet.train_classifier(TREES, TREES, vectors=None, parser=None, epochs=1, **given)
    assert (model.encoder.size, model.settings.meta, model.settings.z) == sizes
