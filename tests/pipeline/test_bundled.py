"""What the bundled models promise."""

import pytest

import dcnet
from dcnet.pipeline.loading import locate


@pytest.mark.parametrize(("name", "megabytes"), [("en", 25), ("en-sentiment", 15)])
def test_each_is_small_and_has_a_card(name, megabytes):
    assert locate(name).stat().st_size <= megabytes * 10**6
    assert "## Sources" in locate(name).with_suffix(".md").read_text(encoding="utf-8")


def test_sentiment_follows_negation_and_contrast():
    expected = {
        "not bad at all": "positive",
        "The food was not good.": "negative",
        "lovely room, but I would never go back": "negative",
        "The staff were rude, but the view was wonderful.": "positive",
    }
    assert {p.text: p.label for p in dcnet.load("en-sentiment").classify(expected)} == expected


def test_sentiment_reaches_the_papers_accuracy_on_gold_trees(data):
    assert dcnet.evaluate("en-sentiment", data / "sst/test.txt")["accuracy"] >= 87.8
